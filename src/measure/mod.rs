//! The Measure tab. The measuring itself is `crates/probe-web`, which loads on first use.

mod module;
mod probe;
mod tuning;

use leptos::prelude::*;

use crate::widgets::all;

/// What has been measured. It outlives the tab, since a probe takes a while.
#[derive(Clone, Copy)]
pub struct Measurements {
    probe: probe::State,
    tuning: tuning::State,
}

impl Measurements {
    pub fn new() -> Self {
        Self { probe: probe::State::default(), tuning: tuning::State::default() }
    }
}

pub fn measure() -> AnyView {
    let Measurements { probe, tuning } = expect_context();
    all(vec![probe::section(probe), tuning::section(tuning)])
}
