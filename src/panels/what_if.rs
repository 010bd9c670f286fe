//! Occupancy against each input, and the advice that follows.

use leptos::prelude::*;
use wavefit_engine::text::{count, percent};
use wavefit_engine::{Key, Knob, Scenario, Step, Sweep, Terms, sweep};

use super::advice::advice;
use super::explorer::{Chart, Spot, explorer};
use crate::deferred::deferred;
use crate::drawing::chart::{self, last_value};
use crate::drawing::{Drawing, Point};
use crate::state::app;
use crate::widgets::*;

pub fn what_if() -> AnyView {
    let app = app();
    let has_model = move || app.report.read().wave_slots.is_some();
    keyed(has_model, move |has_model| {
        if !has_model {
            return super::resources::absence(&app.report.read());
        }
        let charts = move || {
            let charts = [Knob::GroupSize, Knob::Regs, Knob::Lds, Knob::Sgprs].map(knob_chart);
            all(vec![
                block("charts", charts.into()),
                note(
                    "Point at a chart to read it, or use the arrow keys. A click or Enter adopts the point.",
                ),
            ])
        };
        let has_registers = move || Key::Regs.applies_to(&app.scenario.read());
        let map = || {
            folded(
                "Map of registers against group size",
                Box::new(|| false),
                Box::new(|| results(|| deferred(|rest| (rest.register_map)()))),
            )
        };
        all(vec![
            results(charts),
            when(has_registers, map),
            results(move || advice(&app.report.read())),
        ])
    })
}

fn knob_chart(knob: Knob) -> AnyView {
    let scenario = app().scenario;
    let make = move || {
        let scenario = scenario.read();
        let sweep = sweep(&scenario, knob).filter(|sweep| knob != Knob::Sgprs || varies(sweep))?;
        Some(Box::new(Steps { sweep, terms: scenario.terms() }) as Box<dyn Chart>)
    };
    explorer(knob.name(), Box::new(make))
}

fn varies(sweep: &Sweep) -> bool {
    sweep.steps.iter().any(|step| step.groups != sweep.steps[0].groups)
}

pub fn amount(knob: Knob, value: u32, terms: &Terms) -> String {
    let noun = match knob {
        Knob::GroupSize => terms.item,
        Knob::Regs => terms.register,
        Knob::Sgprs => "SGPR",
        _ => "byte",
    };
    count(value, noun)
}

pub fn outcome(step: &Step, terms: &Terms) -> String {
    if step.launches {
        format!("{}, limited by {}", percent(step.occupancy), terms.resources(&step.limiters))
    } else {
        "does not launch".into()
    }
}

/// The end of the next step in a direction: the most that gives that result.
pub fn neighbour(sweep: &Sweep, value: u32, direction: i32) -> u32 {
    let mut ends = sweep.steps.iter().map(|step| step.to);
    match direction {
        0 => None,
        1.. => ends.find(|&end| end > value),
        _ => ends.rfind(|&end| end < value),
    }
    .unwrap_or(value.min(last_value(sweep)))
}

struct Steps {
    sweep: Sweep,
    terms: Terms,
}

impl Chart for Steps {
    fn title(&self) -> String {
        format!("Occupancy against {}", chart::title(self.sweep.knob, &self.terms))
    }

    fn drawing(&self) -> Option<Drawing> {
        Some(chart::steps(&self.sweep, &self.terms))
    }

    fn current(&self) -> Spot {
        (self.sweep.current.unwrap_or(0), 0)
    }

    fn spot_at(&self, place: Point) -> Spot {
        let value = (chart::frame(&self.sweep).values_at(place).0.round() as u32)
            .clamp(self.sweep.steps[0].from, last_value(&self.sweep));
        let value = match self.sweep.knob {
            Knob::GroupSize => self.sweep.step_at(value).map_or(value, |step| step.to),
            Knob::Lds => value / 256 * 256,
            _ => value,
        };
        (value, 0)
    }

    fn step(&self, (value, _): Spot, by: (i32, i32)) -> Spot {
        (neighbour(&self.sweep, value, by.0 + by.1), 0)
    }

    fn read(&self, (value, _): Spot) -> Option<(Point, String)> {
        let step = self.sweep.step_at(value)?;
        let at = chart::frame(&self.sweep)
            .at(value.into(), if step.launches { step.occupancy } else { 0.0 });
        Some((
            at,
            format!(
                "{}: {}",
                amount(self.sweep.knob, value, &self.terms),
                outcome(step, &self.terms)
            ),
        ))
    }

    fn adopt(&self, (value, _): Spot, scenario: &Scenario) -> Scenario {
        self.sweep.knob.turn(scenario, value)
    }
}
