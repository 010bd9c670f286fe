//! Occupancy against each input, and the advice that follows.

use leptos::prelude::*;
use wavefit_engine::text::{count, percent};
use wavefit_engine::{Knob, Scenario, Step, Sweep, Terms, register_map, sweep};

use super::advice::advice;
use super::explorer::{Chart, Spot, explorer};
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
        let map = move || {
            let columns = register_map(&app.scenario.read());
            let report = app.report.read();
            (!columns.is_empty()).then(|| {
                Box::new(Map { columns, items: report.items_per_group, terms: report.terms })
                    as Box<dyn Chart>
            })
        };
        let charts = move || {
            let charts = Knob::ALL
                .iter()
                .map(|&knob| knob_chart(knob))
                .chain([explorer("map", Box::new(map))]);
            all(vec![
                block("charts", charts.collect()),
                note(
                    "Point at a chart to read it, or use the arrow keys. A click or Enter adopts the point.",
                ),
            ])
        };
        all(vec![results(charts), results(move || advice(&app.report.read()))])
    })
}

fn knob_chart(knob: Knob) -> AnyView {
    let scenario = app().scenario;
    let make = move || {
        let scenario = scenario.read();
        Some(Box::new(Steps { sweep: sweep(&scenario, knob)?, terms: scenario.terms() })
            as Box<dyn Chart>)
    };
    explorer(knob.name(), Box::new(make))
}

fn amount(knob: Knob, value: u32, terms: &Terms) -> String {
    let noun = match knob {
        Knob::GroupSize => terms.item,
        Knob::Regs => terms.register,
        Knob::Sgprs => "SGPR",
        _ => "byte",
    };
    count(value, noun)
}

fn outcome(step: &Step, terms: &Terms) -> String {
    if step.launches {
        format!("{}, limited by {}", percent(step.occupancy), terms.resources(&step.limiters))
    } else {
        "does not launch".into()
    }
}

/// The end of the next step in a direction: the most that gives that result.
fn neighbour(sweep: &Sweep, value: u32, direction: i32) -> u32 {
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

struct Map {
    columns: Vec<(u32, Sweep)>,
    items: Option<u32>,
    terms: Terms,
}

impl Map {
    fn column(&self, items: u32) -> usize {
        self.columns.partition_point(|&(size, _)| size < items).min(self.columns.len() - 1)
    }
}

impl Chart for Map {
    fn title(&self) -> String {
        format!("Occupancy by {} size and {}s", self.terms.group, self.terms.register)
    }

    fn drawing(&self) -> Option<Drawing> {
        chart::map(&self.columns, self.items, &self.terms)
    }

    fn current(&self) -> Spot {
        (self.items.unwrap_or(0), self.columns[0].1.current.unwrap_or(0))
    }

    fn spot_at(&self, place: Point) -> Spot {
        let (items, regs) =
            chart::map_frame(&self.columns).map_or((0.0, 0.0), |frame| frame.values_at(place));
        let (size, sweep) = &self.columns[self.column(items.ceil() as u32)];
        (*size, (regs.ceil() as u32).clamp(1, last_value(sweep)))
    }

    fn step(&self, (items, regs): Spot, by: (i32, i32)) -> Spot {
        let column =
            self.column(items).saturating_add_signed(by.0 as isize).min(self.columns.len() - 1);
        let (size, sweep) = &self.columns[column];
        (*size, neighbour(sweep, regs.max(1), by.1))
    }

    fn read(&self, (items, regs): Spot) -> Option<(Point, String)> {
        let (_, sweep) = self.columns.iter().find(|&&(size, _)| size == items)?;
        let at = chart::map_frame(&self.columns)?
            .at(f64::from(items) - f64::from(self.columns[0].0) / 2.0, regs.into());
        let [items_text, regs_text] = [(Knob::GroupSize, items), (Knob::Regs, regs)]
            .map(|(knob, value)| amount(knob, value, &self.terms));
        Some((
            at,
            format!("{items_text}, {regs_text}: {}", outcome(sweep.step_at(regs)?, &self.terms)),
        ))
    }

    fn adopt(&self, (items, regs): Spot, scenario: &Scenario) -> Scenario {
        Knob::Regs.turn(&Knob::GroupSize.turn(scenario, items), regs)
    }
}
