//! What to change, and what can grow for nothing.

use leptos::prelude::*;
use wavefit_engine::text::{count, number};
use wavefit_engine::{Advice, Headroom, Knob, Report};

use crate::widgets::*;

const AT_THE_TOP: &str = "Every slot is taken, and occupancy has no more to tell: it counts waves that could run, not work done. \
    Next, check that the grid fills the GPU, that neighbouring items read neighbouring addresses, and that enough bytes are in flight \
    (the Latency tab). Then profile. A kernel that trades occupancy for registers is often faster.";

pub fn advice(report: &Report) -> AnyView {
    let mut lines = vec![heading("Advice")];
    lines.extend(report.advice.iter().map(piece));
    if report.advice.is_empty() {
        let why = match report.occupancy {
            _ if !report.valid => "Advice follows once the launch is valid.",
            None => "Advice follows once there is a group size.",
            Some(1.0..) => AT_THE_TOP,
            Some(_) => "No single change to this kernel raises its occupancy.",
        };
        lines.push(paragraph("", why));
    }
    if !report.headroom.is_empty() {
        let sentences: Vec<String> =
            report.headroom.iter().map(|room| spare(room, report)).collect();
        lines.extend([heading("Headroom"), paragraph("", &sentences.join(" "))]);
    }
    all(lines)
}

fn piece(advice: &Advice) -> AnyView {
    offer(
        "offer plain",
        vec![paragraph("", &advice.message), note(&format!("{} {}", advice.how, advice.risk))],
        Some(&advice.link),
    )
}

fn spare(room: &Headroom, report: &Report) -> String {
    let (noun, of) = match room.knob {
        Knob::Regs => (report.terms.register, String::new()),
        Knob::Sgprs => ("SGPR", String::new()),
        _ => ("byte", format!(" of {}", report.terms.lds)),
    };
    match room.spare {
        0 => format!("One more {noun}{of} would be one too many."),
        spare => format!(
            "{}{of} (up to {}) would cost nothing.",
            count(spare, &format!("more {noun}")),
            number(room.most)
        ),
    }
}
