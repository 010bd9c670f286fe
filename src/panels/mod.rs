//! The results. Each panel shows the engine's figures and does no hardware arithmetic.

mod advice;
mod compare;
mod explorer;
mod glossary;
mod headline;
mod latency;
mod launch;
mod map;
mod resources;
mod what_if;

use leptos::prelude::*;
use wavefit_engine::Panel;

pub use launch::suggested_sizes;
pub use map::register_map_chart;

use crate::deferred::deferred;
use crate::widgets::nothing;

pub fn panel(panel: Panel) -> AnyView {
    match panel {
        Panel::Headline => headline::headline(),
        Panel::Unit => resources::unit(),
        Panel::Resources => resources::resources(),
        Panel::WhatIf => what_if::what_if(),
        tab => deferred(move |rest| (rest.tab)(tab)),
    }
}

pub fn later_tab(tab: Panel) -> AnyView {
    match tab {
        Panel::Launch => launch::launch(),
        Panel::Latency => latency::latency(),
        Panel::Compare => compare::comparison(),
        Panel::Kernels => crate::import::kernels(),
        Panel::Measure => crate::measure::measure(),
        Panel::Glossary => glossary::glossary(),
        _ => nothing(),
    }
}

pub fn title(panel: Panel) -> &'static str {
    match panel {
        Panel::Form => "Form",
        Panel::Headline => "Headline",
        Panel::Unit => "One unit",
        Panel::Resources => "Resources",
        Panel::WhatIf => "What if",
        Panel::Launch => "Launch",
        Panel::Latency => "Latency",
        Panel::Compare => "Compare GPUs",
        Panel::Kernels => "Kernels",
        Panel::Measure => "Measure",
        Panel::Glossary => "Glossary",
        _ => panel.name(),
    }
}
