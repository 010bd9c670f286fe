//! One unit, drawn, and what each of its resources allows.

use leptos::prelude::*;
use wavefit_engine::text::{capital, number};
use wavefit_engine::{Budget, Report, Terms};

use crate::drawing;
use crate::state::app;
use crate::widgets::*;

/// A resource that allows this many times the limit gets a full bar, so the others stay legible.
const LONGEST_BAR: u32 = 8;

pub fn unit() -> AnyView {
    let report = app().report;
    let title = live(move || text(format!("One {}", report.read().terms.unit)));
    let legend = move || {
        let report = report.read();
        let Terms { wave, group, .. } = report.terms;
        match report.groups_per_unit {
            Some(_) => {
                note(&format!("A cell is a {wave} slot; a number and its colour are one {group}."))
            }
            None => absence(&report),
        }
    };
    let content = results(move || {
        all(vec![live_picture(Box::new(move || drawing::unit::draw(&report.read()))), live(legend)])
    });
    card("unit", title, vec![content])
}

pub fn resources() -> AnyView {
    let report = app().report;
    let title = live(move || {
        text(format!("{}s that each resource allows", capital(report.read().terms.group)))
    });
    let content = results(move || {
        let report = report.read();
        let loosest = report.resources.iter().filter_map(|budget| budget.groups).max().unwrap_or(1);
        let scale = loosest.min(report.groups_per_unit.unwrap_or(1).max(4) * LONGEST_BAR).max(1);
        match report.resources[..] {
            [] => absence(&report),
            _ => all(report.resources.iter().map(|budget| row(&report, budget, scale)).collect()),
        }
    });
    card("", title, vec![content])
}

pub fn absence(report: &Report) -> AnyView {
    note(&match report.wave_slots {
        None => "This needs an occupancy model, and none is public for this device.".into(),
        Some(_) => format!("This needs a {} size.", report.terms.group),
    })
}

fn row(report: &Report, budget: &Budget, scale: u32) -> AnyView {
    let binds = report.limiters.contains(&budget.resource);
    let width =
        budget.groups.map_or(0, |groups| u64::from(groups.min(scale)) * 100 / u64::from(scale));
    view! {
        <div class=if binds { "budget binds" } else if budget.groups.is_none() { "budget unlimited" } else { "budget" }>
            <span>{capital(&report.terms.resource(budget.resource))}</span>
            <div class="track"><div style:width=format!("{width}%")></div></div>
            <b>{budget.groups.map_or("no limit".into(), number)}</b>
            <em>{if binds { "limits" } else { "" }}</em>
            <small>{budget.working.clone()}</small>
        </div>
    }
    .into_any()
}
