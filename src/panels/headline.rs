//! The answer, and under it the counts, the broken rules and the best next step.

use leptos::prelude::*;
use wavefit_engine::text::percent;
use wavefit_engine::{Key, LinkError, Problem, Report, plan};

use crate::examples::EXAMPLES;
use crate::state::{App, app};
use crate::summary::{self, Verdict};
use crate::widgets::*;
use crate::{address, drawing, form, markdown};

pub fn headline() -> AnyView {
    let app = app();
    let occupancy = move || {
        or_unknown(app.report.read().occupancy.filter(|_| !app.is_faulty.get()).map(percent))
    };
    view! {
        <section class="card answer" aria-label="Answer">
            <div class="figure"><output name="occupancy" aria-label="occupancy">{occupancy}</output><small>"occupancy"</small></div>
            {live(move || if app.is_faulty.get() { first_fault(app) } else { sentence(&app.report.read()) })}
        </section>
        <section class="card details" aria-label="The whole launch">
            {live(move || counts(&app.report.read(), app.is_faulty.get()))}
            {live(move || if app.is_faulty.get() { faults(app) } else { remarks(app, &app.report.read()) })}
        </section>
    }
    .into_any()
}

/// Only the occupancy is announced on each change; a screen reader finds the others in place.
pub fn output(field: &'static str, value: String) -> AnyView {
    view! { <output name=field aria-live="off">{value}</output> }.into_any()
}

fn sentence(report: &Report) -> AnyView {
    let phrase = |(field, words)| match field {
        Some(field) => output(field, words),
        None => text(words),
    };
    let mut lines = vec![
        block(
            "verdict",
            vec![span(Verdict::of(report).class(), output("valid", summary::verdict(report)))],
        ),
        block("capacity", summary::capacity(report).into_iter().map(phrase).collect()),
    ];
    lines.extend(report.caveats.iter().map(|caveat| paragraph("note caveat", caveat)));
    block("words", lines)
}

fn first_fault(app: App) -> AnyView {
    let reading = app.reading.read();
    let names: Vec<String> = reading.errors.iter().map(|error| field_name(app, error)).collect();
    let advice = format!("Check {}.", wavefit_engine::text::list(&names, "and"));
    block(
        "words",
        vec![
            block("verdict", vec![span("bad", output("valid", "No result yet.".into()))]),
            block("capacity", vec![text(advice)]),
        ],
    )
}

fn field_name(app: App, error: &LinkError) -> String {
    let label = Key::find(error.field()).map(|key| form::label(key, &app.typed.read()));
    format!("“{}”", label.unwrap_or_default())
}

fn faults(app: App) -> AnyView {
    let fault = |error: &LinkError| {
        let message = block(
            "",
            vec![span("key", text(error.field())), text(format!(" {}", error.message()))],
        );
        let key = Key::find(error.field()).filter(|&key| key != Key::Device);
        block(
            "offer fault",
            vec![
                message,
                key.map_or_else(nothing, |key| button("", "Clear", move || app.edit(key, ""))),
            ],
        )
    };
    block("remarks", app.reading.read().errors.iter().map(fault).collect())
}

fn counts(report: &Report, is_stale: bool) -> AnyView {
    let count = |(field, value, caption): (_, Option<String>, String)| {
        block(
            "",
            vec![
                output(field, or_unknown(value.filter(|_| !is_stale))),
                span("note", text(if is_stale { String::new() } else { caption })),
            ],
        )
    };
    block("counts", summary::counts(report).map(count).into())
}

fn remarks(app: App, report: &Report) -> AnyView {
    let mut lines = Vec::new();
    if let Some(example) = EXAMPLES.iter().find(|example| example.link == report.link) {
        lines.push(block(
            "example",
            vec![span("question", text(example.question)), text(format!(" {}", example.answer))],
        ));
    }
    lines.extend(report.problems.iter().map(problem));
    lines.extend(report.warnings.iter().map(|warning| paragraph("warning", warning)));
    lines.extend(report.register_threshold.iter().map(|threshold| paragraph("", threshold)));
    lines.extend(amd_tools(report));
    if let Some(advice) = report.advice.first() {
        lines.push(offer("offer", vec![prose(&advice.message)], Some(&advice.link)));
    }
    if report.items_per_group.is_none() && report.valid {
        let plan = plan(&app.scenario.read());
        lines.extend(plan.driver_choice.map(|choice| paragraph("", &choice)));
        for candidate in plan.candidates.iter().take(3) {
            lines.push(offer(
                "offer",
                vec![text(format!("{}: {}", candidate.local, candidate.reason))],
                Some(&candidate.link),
            ));
        }
    }
    lines.extend(report.notes.iter().map(|remark| note(remark)));
    if !app.is_embed {
        let markdown = move || {
            markdown::of(&app.scenario.read(), &app.report.read(), &address::permalink(&app.link()))
        };
        let card = move || Some(drawing::card::draw(&app.scenario.read(), &app.report.read()));
        let name = app.scenario.read().name.clone().unwrap_or_default();
        lines.push(block(
            "tools",
            vec![
                span("name", text(name)),
                copy_button("quiet", "Copy as Markdown", markdown),
                svg_button("Save as SVG", "result".into(), card),
            ],
        ));
    }
    block("remarks", lines)
}

fn problem(problem: &Problem) -> AnyView {
    let error = problem.error.map_or_else(nothing, |error| span("key", text(error)));
    let fixes =
        problem.fixes.iter().map(|fix| offer("offer", vec![prose(&fix.message)], Some(&fix.link)));
    block("problem", [error, paragraph("", &problem.message)].into_iter().chain(fixes).collect())
}

fn amd_tools(report: &Report) -> Option<AnyView> {
    let figure = report.compiler_waves_per_simd?;
    let mut words = match &report.compiler_difference {
        Some(why) => format!(
            " waves per SIMD, where the hardware holds {}. {why}",
            drawing::decimal(f64::from(report.waves_per_unit?) / f64::from(report.simds?))
        ),
        None => " waves per SIMD, which agrees.".into(),
    };
    if let Some(groups) =
        report.hip_groups_per_unit.filter(|&groups| Some(groups) != report.groups_per_unit)
    {
        words += &format!(
            " HIP's occupancy query would say {}.",
            wavefit_engine::text::count(groups, "block")
        );
    }
    Some(block(
        "note",
        vec![
            text("LLVM 22 prints "),
            output("compiler_waves_per_simd", figure.to_string()),
            text(words),
        ],
    ))
}
