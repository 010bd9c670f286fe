//! Occupancy by group size and registers.

use std::sync::Arc;

use leptos::prelude::*;
use wavefit_engine::{Knob, Scenario, Sweep, Terms, register_map};

use super::explorer::{Chart, Spot, explorer};
use super::what_if::{amount, neighbour, outcome};
use crate::drawing::chart::{self, last_value};
use crate::drawing::{Drawing, Point};
use crate::state::app;

pub fn register_map_chart() -> AnyView {
    let app = app();
    // The map's axes are the inputs that change most, and it depends on neither.
    let backdrop = StoredValue::new(None::<(Scenario, Arc<Backdrop>)>);
    let make = move || {
        let mut scenario = app.scenario.get();
        let regs = scenario.kernel.regs.take();
        (scenario.local, scenario.grid) = (None, None);
        let (report, mut cached) = (app.report.read(), backdrop.write_value());
        cached.take_if(|(drawn_for, _)| *drawn_for != scenario);
        if cached.is_none() {
            let columns = register_map(&scenario);
            let drawing = chart::map(&columns, &report.terms)?;
            *cached = Some((scenario, Arc::new(Backdrop { columns, drawing })));
        }
        let current = (report.items_per_group.unwrap_or(0), regs.unwrap_or(0));
        Some(Box::new(Map { backdrop: cached.as_ref()?.1.clone(), current, terms: report.terms })
            as Box<dyn Chart>)
    };
    explorer("map", Box::new(make))
}

struct Backdrop {
    columns: Vec<(u32, Sweep)>,
    drawing: Drawing,
}

struct Map {
    backdrop: Arc<Backdrop>,
    current: Spot,
    terms: Terms,
}

impl Map {
    /// A column spans the sizes up to its own.
    fn middle(&self, items: u32) -> f64 {
        f64::from(items) - f64::from(self.backdrop.columns[0].0.min(items)) / 2.0
    }

    fn column(&self, items: u32) -> usize {
        self.backdrop
            .columns
            .partition_point(|&(size, _)| size < items)
            .min(self.backdrop.columns.len() - 1)
    }
}

impl Chart for Map {
    fn title(&self) -> String {
        format!("Occupancy by {} size and {}s", self.terms.group, self.terms.register)
    }

    fn drawing(&self) -> Option<Drawing> {
        let mut drawing = self.backdrop.drawing.clone();
        if let (items @ 1.., regs @ 1..) = self.current {
            chart::map_frame(&self.backdrop.columns)?.mark(
                &mut drawing,
                self.middle(items),
                regs.into(),
            );
        }
        Some(drawing)
    }

    fn current(&self) -> Spot {
        self.current
    }

    fn spot_at(&self, place: Point) -> Spot {
        let (items, regs) = chart::map_frame(&self.backdrop.columns)
            .map_or((0.0, 0.0), |frame| frame.values_at(place));
        let (size, sweep) = &self.backdrop.columns[self.column(items.ceil() as u32)];
        (*size, (regs.ceil() as u32).clamp(1, last_value(sweep)))
    }

    fn step(&self, (items, regs): Spot, by: (i32, i32)) -> Spot {
        let column = self
            .column(items)
            .saturating_add_signed(by.0 as isize)
            .min(self.backdrop.columns.len() - 1);
        let (size, sweep) = &self.backdrop.columns[column];
        (*size, neighbour(sweep, regs.max(1), by.1))
    }

    fn read(&self, (items, regs): Spot) -> Option<(Point, String)> {
        let (_, sweep) = self.backdrop.columns.iter().find(|&&(size, _)| size == items)?;
        let at = chart::map_frame(&self.backdrop.columns)?.at(self.middle(items), regs.into());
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
