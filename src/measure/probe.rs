//! Probe this GPU.

use leptos::prelude::*;
use leptos::reactive::graph::ToAnySource;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use wavefit_engine::text::{count, number};
use wavefit_engine::{Device, Knob, Report, Scenario, analyze, sweep};
use web_sys::AbortController;

use super::module::{self, Fields};
use crate::drawing::plot::{self, Sample};
use crate::drawing::{chart, decimal};
use crate::state::{App, app, forget_readers_with_view};
use crate::widgets::*;

const INTRODUCTION: &str = "Times small shaders through WebGPU to find this computer's wave width, how many groups it holds at once, and its fastest group sizes. No dispatch runs much beyond 100 ms.";
const SOFTWARE: &str = "This is a software adapter: the browser is running shaders on the CPU. The figures describe that emulation, and no GPU.";

#[derive(Clone, Copy, Default)]
pub struct State {
    running: RwSignal<Option<AbortController>, LocalStorage>,
    progress: RwSignal<(f64, String)>,
    outcome: RwSignal<Option<JsValue>, LocalStorage>,
    error: RwSignal<String>,
}

impl State {
    fn start(self) {
        let Ok(controller) = AbortController::new() else { return };
        let signal = controller.signal();
        self.running.set(Some(controller));
        self.progress.set((0.0, "Starting".into()));
        self.outcome.set(None);
        self.error.set(String::new());
        spawn_local(async move {
            let progress = Closure::<dyn Fn(f64, String)>::new(move |fraction, label| {
                self.progress.set((fraction, label))
            });
            let run = async {
                JsFuture::from(
                    module::load().await?.probe(progress.as_ref().unchecked_ref(), &signal),
                )
                .await
            };
            match run.await {
                Ok(outcome) => self.outcome.set(Some(outcome)),
                Err(error) => self.error.set(crate::browser::message_of(&error)),
            }
            self.running.set(None);
        });
    }
}

pub fn section(state: State) -> AnyView {
    forget_readers_with_view(vec![
        state.running.to_any_source(),
        state.progress.to_any_source(),
        state.outcome.to_any_source(),
        state.error.to_any_source(),
    ]);
    let app = app();
    let control = move || match state.running.get() {
        None => button("primary", "Probe this GPU", move || state.start()),
        Some(controller) => button("", "Cancel", move || controller.abort()),
    };
    let progress = move || {
        view! {
            <progress aria-label="Progress" max="100" value=move || ((100.0 * state.progress.read().0) as u32).to_string()></progress>
            <span class="note">{move || state.progress.read().1.clone()}</span>
        }
        .into_any()
    };
    all(vec![
        heading("Probe this GPU"),
        paragraph("", INTRODUCTION),
        block(
            "choices",
            vec![live(control), when(move || state.running.read().is_some(), progress)],
        ),
        alert(state.error),
        results(move || {
            state.outcome.read().as_ref().map_or_else(nothing, |outcome| findings(app, outcome))
        }),
    ])
}

fn findings(app: App, outcome: &JsValue) -> AnyView {
    // The probe's shaders are small, so the model is asked about a kernel that needs next to nothing.
    let chosen = app.scenario.read();
    let mut light = chosen.clone();
    light.kernel = Default::default();
    light.kernel.wave = chosen.kernel.wave;
    (light.local, light.kernel_max, light.cluster) =
        (Some((outcome.number("resident_local").unwrap_or(0.0) as u32).into()), None, None);
    let model = analyze(&light);

    let predictions = [model.wave.map(u64::from), model.concurrent_groups]
        .into_iter()
        .chain(std::iter::repeat(None));
    let row = |(finding, predicted): (JsValue, Option<u64>)| {
        let measured = finding.number("value").map_or("inconclusive".into(), decimal);
        vec![
            text(finding.text("title")),
            span("value", text(measured)),
            text(or_unknown(predicted.map(number))),
            note(&finding.text("explanation")),
        ]
    };
    let rows = outcome.list("findings").into_iter().zip(predictions).map(row).collect();
    let mut plots: Vec<AnyView> =
        outcome.list("series").iter().map(|series| figure(series, &model)).collect();
    plots.extend(sweep(&light, Knob::GroupSize).map(|sweep| {
        captioned(
            &format!("The model's occupancy on {}", light.device.name()),
            picture(chart::steps(&sweep, &model.terms)),
        )
    }));
    all(vec![
        adapter(&outcome.field("adapter"), &chosen),
        table(
            "terms",
            "Findings",
            columns(&["Finding", "Measured", &format!("Model: {}", light.device.name()), "How"]),
            rows,
        ),
        block("charts", plots),
    ])
}

fn adapter(adapter: &JsValue, scenario: &Scenario) -> AnyView {
    let whole = |value: &JsValue| number(value.as_f64().unwrap_or(0.0) as u64);
    let several = |name: &str, separator: &str| {
        adapter.list(name).iter().map(whole).collect::<Vec<_>>().join(separator)
    };
    let subgroups = Some(several("subgroup_sizes", " to "))
        .filter(|sizes| !sizes.is_empty())
        .unwrap_or("not told".into());
    let limits = format!(
        "Up to {} invocations per workgroup ({}), {} workgroups per axis and {} of workgroup memory. Subgroup sizes: {subgroups}. Timer: {}.",
        whole(&adapter.field("max_group")),
        several("max_local", " × "),
        whole(&adapter.field("max_groups")),
        count(adapter.number("max_lds").unwrap_or(0.0) as u64, "byte"),
        adapter.text("timer"),
    );
    let mut lines = vec![block("value", vec![text(adapter.text("description"))]), note(&limits)];
    if adapter.field("software").is_truthy() {
        lines.push(paragraph("warning", SOFTWARE));
    }
    let candidates =
        adapter.list("candidates").into_iter().filter_map(|id| Device::find(&id.as_string()?));
    let candidates: Vec<AnyView> =
        candidates.map(|device| apply(device.name(), &scenario.on(device).link())).collect();
    if !candidates.is_empty() {
        lines.extend([note("Browsers hide the exact model. These fit what this one says; pick yours to compare with the model:"), block("choices", candidates)]);
    }
    all(lines)
}

fn figure(series: &JsValue, model: &Report) -> AnyView {
    let sample = |point: &JsValue| {
        let [x, median, low, high] =
            ["x", "median", "low", "high"].map(|name| point.number(name).unwrap_or(0.0));
        Sample { x, median, low, high }
    };
    let predicted = match series.text("id").as_str() {
        "wave" => model.wave.map(f64::from),
        "residency" => model.concurrent_groups.map(|groups| groups as f64),
        _ => None,
    };
    let title = format!("{}: {}", series.text("title"), series.text("y_label"));
    let samples: Vec<Sample> = series.list("points").iter().map(sample).collect();
    captioned(&title, picture(plot::draw(&title, &series.text("x_label"), &samples, predicted)))
}

fn captioned(title: &str, picture: AnyView) -> AnyView {
    block("", vec![note(title), picture])
}
