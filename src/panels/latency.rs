//! Would more occupancy help?

use leptos::prelude::*;
use wavefit_engine::text::{count, number, percent};
use wavefit_engine::{
    Device, Figure, Key, LatencyEstimate, Report, Scenario, Terms, estimate_latency,
};

use crate::drawing::{self, decimal};
use crate::form;
use crate::state::app;
use crate::widgets::*;

/// Less than this from full occupancy is within the estimate's own error.
const NOTABLE_GAIN: f64 = 0.15;

pub fn latency() -> AnyView {
    let app = app();
    all(vec![
        heading("Would more occupancy help? An estimate"),
        block("row wide", vec![form::fields(&[Key::Latency, Key::Bandwidth, Key::InFlight])]),
        results(move || {
            let (scenario, report) = (app.scenario.read(), app.report.read());
            match estimate_latency(&scenario) {
                Some(estimate) => explanation(&estimate, &report),
                None if report.groups_per_unit.is_none() => super::resources::absence(&report),
                None if report.concurrent_groups.is_none_or(|groups| groups == 0) => {
                    note("This needs a group that fits, and the number of units.")
                }
                None => presets(&scenario),
            }
        }),
    ])
}

fn presets(scenario: &Scenario) -> AnyView {
    let preset = |device: Device| {
        let hardware = device.hardware();
        let (latency, bandwidth) = (
            Some(hardware[Figure::LatencyNs]).filter(|&ns| ns > 0)?,
            hardware[Figure::BandwidthGbPerS],
        );
        let mut borrowed = scenario.clone();
        borrowed.memory.latency_ns.get_or_insert(latency);
        borrowed.memory.bandwidth_gb_per_s.get_or_insert(bandwidth);
        let words = format!(
            "Fill the gaps from the {}, measured at {latency} ns and {} GB/s.",
            device.name(),
            number(bandwidth)
        );
        Some(offer("offer", vec![text(words)], Some(&borrowed.link())))
    };
    let missing = paragraph(
        "",
        "wavefit has no sourced latency or bandwidth for this GPU, and invents none. Type yours above.",
    );
    all([missing].into_iter().chain(Device::all().filter_map(preset)).collect())
}

fn explanation(estimate: &LatencyEstimate, report: &Report) -> AnyView {
    let Terms { item, wave, unit, .. } = report.terms;
    let &LatencyEstimate { gb_per_s, gb_per_s_when_full, waves_needed, waves_resident, .. } =
        estimate;
    let gain = gb_per_s_when_full / gb_per_s.max(1e-9) - 1.0;
    let verdict = match report.wave_slots {
        _ if waves_resident == 0.0 => "Nothing runs, since the grid is empty.".into(),
        _ if gain >= NOTABLE_GAIN => format!(
            "Yes, if memory is what the kernel waits for: with every slot taken, about {} GB/s instead of {}.",
            decimal(gb_per_s_when_full),
            decimal(gb_per_s)
        ),
        Some(slots) if waves_needed > f64::from(slots) => {
            format!("Hardly. Even every slot is too few, so put more bytes in flight per {item}.")
        }
        _ => format!("Hardly. These {wave}s already keep memory busy, and more would only queue."),
    };
    let working = format!(
        "By Little's law, {} ns × {} GB/s means {} must be in flight. At {} per {item}, that takes {} {wave}s per {unit}, and this launch has {}. \
         Expect about {} GB/s, {} of the peak.",
        number(estimate.latency_ns),
        number(estimate.peak_gb_per_s),
        count(estimate.bytes_needed, "byte"),
        count(estimate.in_flight, "byte"),
        decimal(waves_needed),
        decimal(waves_resident),
        decimal(gb_per_s),
        percent(gb_per_s / f64::from(estimate.peak_gb_per_s)),
    );
    let accuracy = "On an H100 this estimate was within 17% up to 16 bytes in flight, and up to 91% too high at 64. It says nothing of a compute-bound kernel.";
    let words =
        block("", vec![paragraph("value", &verdict), paragraph("", &working), note(accuracy)]);
    block(
        "split",
        vec![words, drawing::timeline::draw(report, estimate).map_or_else(nothing, picture)],
    )
}
