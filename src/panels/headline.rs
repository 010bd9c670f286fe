//! The answer, and under it the counts, the broken rules and the best next step.

use leptos::prelude::*;
use wavefit_engine::text::percent;
use wavefit_engine::{Key, LinkError, Panel, Problem, Report};

use crate::deferred::{deferred, with_rest};
use crate::examples;
use crate::state::{App, app};
use crate::summary::{self, Verdict};
use crate::widgets::*;
use crate::{address, drawing, form};

pub fn headline() -> AnyView {
    let app = app();
    let occupancy = move || {
        or_unknown(app.report.read().occupancy.filter(|_| !app.is_faulty.get()).map(percent))
    };
    let lacks_size = move || {
        !app.is_faulty.get()
            && app.report.with(|report| report.valid && report.items_per_group.is_none())
    };
    view! {
        <section class="card answer" aria-label="Answer">
            <div class="figure"><output name="occupancy" aria-label="occupancy">{occupancy}</output><small>"occupancy"</small></div>
            {live(move || if app.is_faulty.get() { first_fault(app) } else { sentence(&app.report.read()) })}
        </section>
        <section class="card details" id="details" tabindex="-1" aria-label="The whole launch">
            {live(move || counts(&app.report.read(), app.is_faulty.get()))}
            {live(move || if app.is_faulty.get() { faults(app) } else { remarks(&app.report.read()) })}
            {when(lacks_size, || deferred(|rest| (rest.suggested_sizes)()))}
            {when(move || !app.is_embed && !app.is_faulty.get(), move || tools(app))}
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
    lines.extend((!report.valid).then(|| {
        button("quiet jump", "Why, and how to fix it", || crate::browser::reveal("details"))
    }));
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
        let key = Key::find(error.field()).filter(|&key| {
            key != Key::Device
                && (key != Key::Compare || app.view.read().tab != Some(Panel::Compare))
        });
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

fn remarks(report: &Report) -> AnyView {
    let mut lines = Vec::new();
    lines.extend(
        examples::position(&report.link).map(|at| deferred(move |rest| (rest.example_answer)(at))),
    );
    // Problems that the same fixes mend share them.
    lines.extend(report.problems.chunk_by(|a, b| a.fixes == b.fixes).map(problems));
    lines.extend(report.warnings.iter().map(|warning| paragraph("warning", warning)));
    lines.extend(report.register_threshold.iter().map(|threshold| paragraph("", threshold)));
    lines.extend(amd_tools(report));
    if let Some(advice) = report.advice.first() {
        lines.push(offer("offer", vec![prose(&advice.message)], Some(&advice.link)));
    }
    lines.extend(report.notes.iter().map(|remark| note(remark)));
    block("remarks", lines)
}

fn tools(app: App) -> AnyView {
    let markdown = move |copy: Copier| {
        let link = address::permalink(&app.link());
        with_rest(Box::new(move |rest| {
            rest.map_or((), |rest| {
                copy(untrack(|| (rest.markdown)(&app.scenario.read(), &app.report.read(), &link)))
            })
        }));
    };
    let card: Draw = std::rc::Rc::new(move |rest| Some((rest.card)(&app.report.read())));
    let name = live(move || text(app.scenario.read().name.clone().unwrap_or_default()));
    block(
        "tools",
        vec![
            span("name", name),
            late_copy_button("quiet", "Copy as Markdown", Box::new(markdown)),
            saving_button("Save as SVG", "result".into(), card),
        ],
    )
}

fn problems(problems: &[Problem]) -> AnyView {
    let mut lines = Vec::new();
    let mut named = None;
    for problem in problems {
        if std::mem::replace(&mut named, problem.error) != problem.error {
            lines.extend(problem.error.map(|error| span("key", text(error))));
        }
        lines.push(paragraph("", &problem.message));
    }
    let fixes = problems[0].fixes.iter();
    lines.extend(fixes.map(|fix| offer("offer", vec![prose(&fix.message)], Some(&fix.link))));
    block("problem", lines)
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
