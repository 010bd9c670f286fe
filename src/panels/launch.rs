//! The counts that people confuse, the planner, and code.

use leptos::prelude::*;
use wavefit_engine::text::{capital, count, number, percent};
use wavefit_engine::{Candidate, Plan, Report, Snippet, Terms, plan, snippets};

use crate::drawing;
use crate::state::{App, app};
use crate::widgets::*;

const ROUNDS: &str = "A round is one batch of resident groups; Nsight calls it a wave. Real groups end at different times, so rounds blur.";

pub fn launch() -> AnyView {
    let App { scenario, report, .. } = app();
    let rounds = move || drawing::rounds::draw(&report.read());
    let about_rounds = move |has_rounds| match has_rounds {
        true => all(vec![note(ROUNDS), svg_button("SVG", "rounds".into(), rounds)]),
        false => note("Rounds need a grid, a group that fits, and the number of units."),
    };
    let code = |snippets: Vec<Snippet>| {
        let missing = (snippets.len() == 1)
            .then(|| note("Host and kernel code follow once the launch is valid and has a grid."));
        all(missing
            .into_iter()
            .chain(snippets.into_iter().map(|snippet| code_block(snippet.title, snippet.code)))
            .collect())
    };
    results(move || {
        let picture = block(
            "",
            vec![
                live_picture(Box::new(rounds)),
                keyed(move || report.read().last_round_fill.is_some(), about_rounds),
            ],
        );
        all(vec![
            heading("Counts"),
            block("split", vec![live(move || counts(&report.read())), picture]),
            heading("Planner"),
            live(move || planner(&plan(&scenario.read()), &report.read())),
            heading("Code"),
            keyed(move || snippets(&scenario.read()), code),
        ])
    })
}

/// For the headline, while the size is left open.
pub fn suggested_sizes() -> AnyView {
    let scenario = app().scenario;
    live(move || {
        let plan = plan(&scenario.read());
        let suggestion = |candidate: &Candidate| {
            way_out(&candidate.local.to_string(), &candidate.reason, Some(&candidate.link))
        };
        let choice = plan.driver_choice.iter().map(|choice| paragraph("", choice));
        block("remarks", choice.chain(plan.candidates.iter().take(3).map(suggestion)).collect())
    })
}

fn counts(report: &Report) -> AnyView {
    let Terms { item, group, unit, .. } = report.terms;
    let groups = capital(group);
    let rows = [
        (format!("{groups}s launched"), report.total_groups),
        (format!("{groups}s that one {unit} holds"), report.groups_per_unit.map(u128::from)),
        (format!("{groups}s that the GPU holds at once"), report.concurrent_groups.map(u128::from)),
        (
            format!("{}s that the GPU holds at once", capital(item)),
            report.concurrent_items.map(u128::from),
        ),
        (format!("{groups}s resident in this launch"), report.resident_groups.map(u128::from)),
        (format!("{groups}s in the last round"), report.last_round_groups.map(u128::from)),
    ];
    let row = |(title, value): (String, Option<u128>)| {
        block("", vec![span("", text(title)), span("value", text(or_unknown(value.map(number))))])
    };
    block("facts", rows.map(row).into())
}

fn planner(plan: &Plan, report: &Report) -> AnyView {
    let Terms { item, group, .. } = report.terms;
    let mut lines: Vec<AnyView> =
        plan.driver_choice.iter().map(|choice| paragraph("", choice)).collect();
    if plan.candidates.is_empty() {
        lines.push(note("No size launches until the problems above are mended."));
    } else {
        lines.push(table(
            "plan",
            "Sizes, best first",
            columns(&["Size", "Occupancy", "Padding", "Idle lanes", "Tail", "Why", "Use"]),
            plan.candidates.iter().map(row).collect(),
        ));
    }
    for (title, way) in [("Pad and guard", &plan.padded), ("Divide exactly", &plan.exact)] {
        if let Some(way) = way {
            let launched = or_unknown(way.launched.map(|size| size.to_string()));
            lines.push(way_out(
                title,
                &format!("{group}s of {} over {launched} {item}s. {}", way.local, way.reason),
                Some(&way.link),
            ));
        }
    }
    if let Some((grid, groups)) =
        plan.persistent.as_ref().and_then(|grid| Some((grid, grid.groups?)))
    {
        let words = format!(
            "{} of {} fill the GPU exactly once.",
            count(groups, group),
            number(grid.items)
        );
        lines.push(way_out("Persistent or grid-stride", &words, grid.link.as_deref()));
    }
    if let Some(suggestion) = &plan.max_potential {
        let grid = suggestion
            .groups
            .map_or(String::new(), |groups| format!(" and a minimum grid of {}", number(groups)));
        let words = format!(
            "returns {}{grid}. It takes the largest of equals, and claims nothing about speed.",
            count(suggestion.items, "thread")
        );
        lines.push(way_out(
            "`cudaOccupancyMaxPotentialBlockSize`",
            &words,
            suggestion.link.as_deref(),
        ));
    }
    all(lines)
}

fn way_out(title: &str, words: &str, link: Option<&str>) -> AnyView {
    offer("offer plain", vec![span("value", prose(title)), text(format!(": {words}"))], link)
}

fn row(candidate: &Candidate) -> Vec<AnyView> {
    let shares =
        [candidate.occupancy, Some(candidate.padding), Some(candidate.idle_lanes), candidate.tail];
    let mut cells = vec![span("value", text(candidate.local.to_string()))];
    cells.extend(shares.map(|share| text(or_unknown(share.map(percent)))));
    cells.extend([span("note", text(&candidate.reason)), apply("Apply", &candidate.link)]);
    cells
}
