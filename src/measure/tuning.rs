//! Tune my kernel: a Kernel Tuner script out, its timings back in.

use js_sys::Uint8Array;
use leptos::ev::DragEvent;
use leptos::prelude::*;
use leptos::reactive::graph::ToAnySource;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use wavefit_engine::text::{count, percent};
use wavefit_engine::{Device, Draft, Key, Scenario, occupancy};
use web_sys::File;

use super::module::{self, Fields};
use crate::browser;
use crate::drawing::decimal;
use crate::state::{app, forget_readers_with_view};
use crate::widgets::*;

const INTRODUCTION: &str = "Occupancy narrows the choice; only timing settles it. Export the planner's shortlist as a Kernel Tuner script, fill in your kernel and its arguments, run it, and drop its results file here.";
/// One byte past the reader's limit is enough for it to refuse a file.
const MOST_READ: i32 = 32 * 1024 * 1024 + 1;
const MOST_LISTED: usize = 40;

#[derive(Clone, Copy, Default)]
pub struct State {
    tuning: RwSignal<Option<JsValue>, LocalStorage>,
    error: RwSignal<String>,
}

impl State {
    fn attempt(self, work: impl Future<Output = Result<(), JsValue>> + 'static) {
        spawn_local(async move {
            self.error.set(work.await.err().as_ref().map(browser::message_of).unwrap_or_default())
        });
    }

    fn export(self, link: String) {
        self.attempt(async move {
            browser::download(
                "tune.py",
                "text/x-python",
                &module::load().await?.tuner_script(&link)?,
            );
            Ok(())
        });
    }

    fn read(self, files: Vec<File>) {
        let Some(file) = files.into_iter().next() else { return };
        self.attempt(async move {
            let bytes =
                JsFuture::from(file.slice_with_i32_and_i32(0, MOST_READ)?.array_buffer()).await?;
            self.tuning.set(Some(module::load().await?.read_tuning(&Uint8Array::new(&bytes))?));
            Ok(())
        });
    }
}

pub fn section(state: State) -> AnyView {
    forget_readers_with_view(vec![state.tuning.to_any_source(), state.error.to_any_source()]);
    let app = app();
    let dropped = move |event: DragEvent| {
        event.prevent_default();
        state.read(files_of(event.data_transfer().and_then(|transfer| transfer.files())));
    };
    let controls = vec![
        button("", "Export the script", move || state.export(untrack(|| app.link()))),
        file_button("Open a results file", false, Callback::new(move |files| state.read(files))),
    ];
    view! {
        <div on:drop=dropped>
            {heading("Tune my kernel")}
            {paragraph("", INTRODUCTION)}
            {block("choices", controls)}
            {alert(state.error)}
            {results(move || state.tuning.read().as_ref().map_or_else(nothing, |tuning| timings(tuning, &app.scenario.read())))}
        </div>
    }
    .into_any()
}

fn timings(tuning: &JsValue, scenario: &Scenario) -> AnyView {
    let timing = |timing: &JsValue| {
        let mut size = Draft::from(&Scenario::new(scenario.device));
        size.set(Key::Local, &timing.text("local"));
        Some((scenario.with_local(size.read().scenario?.local?), timing.number("ms")?))
    };
    let timings: Vec<(Scenario, f64)> =
        tuning.list("timings").iter().take(MOST_LISTED).filter_map(timing).collect();
    let size = |sized: &Scenario| or_unknown(sized.local.map(|local| local.to_string()));
    let slowest = timings.iter().map(|&(_, ms)| ms).fold(1e-9, f64::max);
    let row = |(sized, ms): &(Scenario, f64)| {
        let predicted = occupancy(sized).map(|(share, _)| share);
        vec![
            span("value", text(size(sized))),
            bar(ms / slowest, format!("{} ms", decimal(*ms))),
            bar(predicted.unwrap_or(0.0), or_unknown(predicted.map(percent))),
            apply("Apply", &sized.link()),
        ]
    };
    let mut subject: Vec<String> =
        ["kernel", "problem", "device"].map(|name| tuning.text(name)).into();
    subject.extend(
        tuning
            .number("failed")
            .filter(|&failed| failed > 0.0)
            .map(|failed| format!("{} failed", count(failed as u32, "configuration"))),
    );
    subject.retain(|part| !part.is_empty());
    let timed_on = Device::find(&tuning.text("device")).filter(|&device| device != scenario.device);
    let switch = |device: Device| {
        offer(
            "offer",
            vec![text(format!(
                "These times are from another GPU. Compare them with the {}.",
                device.name()
            ))],
            Some(&scenario.on(device).link()),
        )
    };
    let fastest = |(sized, ms): &(Scenario, f64)| {
        offer(
            "offer",
            vec![text(format!("{} was fastest, at {} ms.", size(sized), decimal(*ms)))],
            Some(&sized.link()),
        )
    };
    all(vec![
        block("note", vec![text(subject.join(" · "))]),
        timed_on.map_or_else(nothing, switch),
        timings.first().map_or_else(nothing, fastest),
        table(
            "timings",
            "Measured time and predicted occupancy",
            columns(&[
                "Size",
                "Measured time",
                &format!("Occupancy on {}", scenario.device.name()),
                "Use",
            ]),
            timings.iter().map(row).collect(),
        ),
    ])
}

fn bar(share: f64, label: String) -> AnyView {
    view! { <div class="gauge"><span>{label}</span><div class="track"><div style:width=format!("{}%", (100.0 * share) as u32)></div></div></div> }.into_any()
}
