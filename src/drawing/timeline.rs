//! Waves taking turns on one SIMD: each issues a load, then waits while the others issue theirs.

use wavefit_engine::text::percent;
use wavefit_engine::{LatencyEstimate, Report};

use super::{Anchor, Drawing, Ink};

const LEFT: f64 = 76.0;
const SPAN: f64 = 340.0;
const LATENCIES: u32 = 3;
const MOST_ROWS: u32 = 20;

pub fn draw(report: &Report, estimate: &LatencyEstimate) -> Option<Drawing> {
    let (simds, per_group, terms) = (report.simds?, report.waves_per_group?, report.terms);
    let resident = ((estimate.waves_resident / f64::from(simds)).ceil() as u32).clamp(1, MOST_ROWS);
    let needed = (estimate.waves_needed / f64::from(simds)).max(1.0);
    // With more waves than are needed, they queue, and each waits longer than the latency.
    let period = SPAN / f64::from(LATENCIES);
    let turn = period / needed.max(resident.into());
    let busy = percent((estimate.waves_resident / estimate.waves_needed).min(1.0));
    let pitch = (130.0 / f64::from(resident)).clamp(11.0, 18.0);
    let foot = f64::from(resident) * pitch + 6.0;

    let mut drawing = Drawing::new(
        420.0,
        foot + 30.0,
        format!(
            "{}s taking turns on one {}, which issues loads {busy} of the time",
            terms.wave, terms.simd
        ),
    );
    drawing.label((0.0, foot + 9.0), Anchor::Start, "all together");
    drawing.rect((LEFT, foot), (SPAN, 10.0), Ink::Empty);
    for row in 0..resident {
        let (group, top) = (row * simds / per_group, f64::from(row) * pitch);
        let start = LEFT + f64::from(row) * turn;
        drawing.label((0.0, top + pitch - 2.5), Anchor::Start, &format!("group {}", group + 1));
        drawing.line(
            &[(start, top + pitch / 2.0), (LEFT + SPAN, top + pitch / 2.0)],
            1.0,
            Ink::Rule,
        );
        for left in (0..LATENCIES).map(|cycle| start + f64::from(cycle) * period) {
            let width = (turn - 0.6).max(0.6);
            drawing.rect((left, top + 1.0), (width, pitch - 2.0), Ink::Group(group));
            drawing.rect((left, foot), (width, 10.0), Ink::Group(group));
        }
    }
    drawing.label(
        (LEFT, foot + 25.0),
        Anchor::Start,
        &format!("Time →  A row is a {}: it loads, then waits.", terms.wave),
    );
    Some(drawing)
}
