//! The same kernel and launch on up to eight GPUs.

use leptos::prelude::*;
use wavefit_engine::text::{capital, number, percent};
use wavefit_engine::{Comparison, Device, Key, Report, Rival, Scenario, analyze, compare};

use crate::embed::is_editable;
use crate::form::picker::Picker;
use crate::state::{App, app};
use crate::summary::Verdict;
use crate::widgets::*;

/// A rival as typed: a device, and the text of its register count.
type Entry = (String, String);

/// Stands for a comma typed within an entry, where a real one would start the next.
const INNER_COMMA: &str = "，";

fn entries(app: App) -> Vec<Entry> {
    let entry = |text: &str| {
        text.split_once(':').map_or((text.into(), String::new()), |(name, regs)| {
            (name.into(), regs.replace(INNER_COMMA, ","))
        })
    };
    app.text(Key::Compare)
        .split(',')
        .filter(|text| !text.is_empty())
        .take(Rival::MOST)
        .map(entry)
        .collect()
}

fn change(app: App, edit: &dyn Fn(&mut Vec<Entry>)) {
    let mut entries = untrack(|| entries(app));
    edit(&mut entries);
    let text = |(name, regs): &Entry| {
        if regs.is_empty() {
            name.clone()
        } else {
            format!("{name}:{}", regs.replace(',', INNER_COMMA))
        }
    };
    app.edit(Key::Compare, &entries.iter().map(text).collect::<Vec<_>>().join(","));
}

pub fn comparison() -> AnyView {
    let app = app();
    let comparison = Memo::new(move |_| compare(&app.scenario.read()));
    let reports =
        Memo::new(move |_| comparison.read().scenarios.iter().map(analyze).collect::<Vec<_>>());
    let names = move || entries(app).into_iter().map(|(name, _)| name).collect::<Vec<_>>();
    let rows = keyed(names, move |names| {
        let rows = (0..=names.len())
            .map(|at| row(app, at, names.get(at.wrapping_sub(1)).cloned(), comparison, reports));
        table(
            "compare",
            "The kernel on each GPU",
            columns(&[
                "GPU",
                "Registers",
                "Verdict",
                "Occupancy",
                "Limited by",
                "Rounds",
                "Remove",
            ]),
            rows.collect(),
        )
    });
    all(vec![
        rows,
        live(move || {
            app.error(Key::Compare).map_or_else(nothing, |error| block("alert", vec![text(error)]))
        }),
        note(
            "Register counts do not carry between vendors: give each GPU the count that its own compiler reports. Without one, its occupancy is an upper bound.",
        ),
        when(
            move || entries(app).len() < Rival::MOST && is_editable(app, Key::Compare),
            move || adder(app),
        ),
        results(move || common_size(&comparison.read())),
    ])
}

/// Row 0 is the scenario's own GPU.
fn row(
    app: App,
    at: usize,
    name: Option<String>,
    comparison: Memo<Comparison>,
    reports: Memo<Vec<Report>>,
) -> Vec<AnyView> {
    let cell = |show: fn(&Report) -> AnyView| {
        live(move || {
            reports
                .read()
                .get(at)
                .filter(|_| !app.is_faulty.get())
                .map_or_else(|| text(UNKNOWN), show)
        })
    };
    let title = Signal::derive(move || match &name {
        Some(name) => Device::find(name).map_or(name.clone(), |device| device.name().into()),
        None => app.typed.read().device.name().into(),
    });
    let remove = move || {
        app.end_edit();
        change(app, &|entries| _ = entries.remove(at - 1));
    };
    vec![
        all(vec![
            live(move || block("value", vec![text(title.get())])),
            cell(|report| span("note", text(report.api.title()))),
        ]),
        registers(app, at, title, comparison),
        cell(verdict),
        cell(|report| {
            all(vec![
                text(or_unknown(report.occupancy.map(percent))),
                all(report.caveats.iter().map(|caveat| note(caveat)).collect()),
            ])
        }),
        cell(|report| {
            text(or_unknown(
                report.occupancy.map(|_| capital(&report.terms.resources(&report.limiters))),
            ))
        }),
        cell(|report| text(or_unknown(report.rounds.map(number)))),
        if at == 0 || !is_editable(app, Key::Compare) {
            nothing()
        } else {
            button("quiet", "Remove", remove)
        },
    ]
}

fn registers(app: App, at: usize, title: Signal<String>, comparison: Memo<Comparison>) -> AnyView {
    let key = if at == 0 { Key::Regs } else { Key::Compare };
    let typed = Memo::new(move |_| {
        if at == 0 {
            app.text(key)
        } else {
            entries(app).into_iter().nth(at - 1).unwrap_or_default().1
        }
    });
    let edit = move |event| {
        let text = event_target_value(&event);
        if at == 0 {
            app.edit(key, &text)
        } else {
            change(app, &|entries| entries[at - 1].1 = text.clone())
        }
    };
    let is_invalid = move || {
        let mut alone = wavefit_engine::Draft::default();
        alone.set(Key::Regs, &typed.get());
        alone.read().errors.iter().any(|error| error.field() == Key::Regs.name()).then_some("true")
    };
    let placeholder = move || match comparison.read().scenarios.get(at) {
        Some(scenario) if !Key::Regs.applies_to(scenario) => "not used".into(),
        scenario => {
            scenario.and_then(|scenario| scenario.kernel.regs).map_or("unknown".into(), number)
        }
    };
    view! {
        <input inputmode="numeric" aria-label=move || format!("Registers on {}", title.get()) aria-invalid=is_invalid placeholder=placeholder readonly=move || !is_editable(app, key) prop:value=typed on:input=edit on:blur=move |_| app.end_edit() />
    }
    .into_any()
}

fn verdict(report: &Report) -> AnyView {
    let verdict = Verdict::of(report);
    let why = report.problems.first().map_or_else(nothing, |problem| note(&problem.message));
    all(vec![span(verdict.class(), text(verdict.brief())), why])
}

fn adder(app: App) -> AnyView {
    let picker = Picker {
        id: "add-gpu".into(),
        name: Some(Key::Compare.name()),
        described_by: None,
        is_invalid: Signal::derive(move || app.error(Key::Compare).map(|_| "true")),
        resting: Signal::derive(String::new),
        on_focus: Callback::new(|()| {}),
        on_type: Callback::new(|_| {}),
        on_pick: Callback::new(move |device: Device| {
            app.end_edit();
            change(app, &|entries| entries.push((device.id().into(), String::new())));
            app.end_edit();
            if untrack(|| entries(app)).len() == Rival::MOST {
                crate::browser::focus("open-tab");
            }
        }),
    };
    view! { <div class="field adder"><label for="add-gpu">"Add a GPU"</label>{picker.view()}</div> }
        .into_any()
}

fn common_size(comparison: &Comparison) -> AnyView {
    match &comparison.common {
        _ if comparison.scenarios.len() < 2 => nothing(),
        None => paragraph(
            "",
            "No group size is legal on all of these GPUs: something other than the size is in the way.",
        ),
        Some(common) => {
            let is_padded = Scenario::from_link(&common.link)
                .is_ok_and(|sized| sized.problem.is_some() && sized.mapping.is_none());
            let padding = if is_padded { " once the grid is padded" } else { "" };
            let worst = common.worst_occupancy.map_or(String::new(), |share| {
                format!(", and has the best worst case: {}", percent(share))
            });
            offer(
                "offer",
                vec![text(format!(
                    "A size of {} is legal on all of them{padding}{worst}.",
                    common.local
                ))],
                Some(&common.link),
            )
        }
    }
}
