//! The parts of the page that the first result does not need.
//!
//! With the `split` feature, which the release build turns on, whatever only [`Rest`] reaches is
//! cut out into a second WebAssembly file. It loads when it is wanted, or at the first touch.

use std::sync::OnceLock;

use leptos::prelude::*;
use leptos::task::spawn_local;
use wavefit_engine::{Panel, Report, Scenario, Theme};

use crate::widgets::{all, button, keyed, note, paragraph};
use crate::{drawing, embed, examples, form, import, markdown, panels};

pub const UNREACHABLE: &str =
    "This part of wavefit could not be downloaded. Check your connection.";

pub struct Rest {
    pub tab: fn(Panel) -> AnyView,
    pub suggested_sizes: fn() -> AnyView,
    pub example_list: fn(Callback<()>) -> AnyView,
    pub example_answer: fn(usize) -> AnyView,
    pub register_map: fn() -> AnyView,
    pub save_svg: fn(&str, drawing::Drawing, &Scenario),
    pub sources: fn() -> AnyView,
    pub compact_view: fn(RwSignal<Option<Theme>>) -> AnyView,
    pub embed_dialog: fn() -> AnyView,
    pub read: fn(import::Imports, &js_sys::Array),
    pub markdown: fn(&Scenario, &Report, &str) -> String,
    pub card: fn(&Report) -> drawing::Drawing,
}

fn rest() -> Rest {
    Rest {
        tab: panels::later_tab,
        suggested_sizes: panels::suggested_sizes,
        example_list: examples::list,
        example_answer: examples::answer,
        register_map: panels::register_map_chart,
        save_svg: drawing::standalone::save,
        sources: form::sources,
        compact_view: embed::compact_view,
        embed_dialog: embed::dialog_content,
        read: import::Imports::send_to_worker,
        markdown: markdown::of,
        card: drawing::card::draw,
    }
}

#[cfg(feature = "split")]
#[leptos::wasm_split::wasm_split(rest, wasm_split_path = leptos::wasm_split, fallible)]
fn download() -> Result<Rest, leptos::wasm_split::SplitLoaderError> {
    Ok(rest())
}

#[cfg(not(feature = "split"))]
async fn download() -> Result<Rest, std::convert::Infallible> {
    Ok(rest())
}

static REST: OnceLock<Rest> = OnceLock::new();

/// Calls back at once if the rest is here, else once it has arrived or failed to.
pub fn with_rest(then: Box<dyn FnOnce(Option<&'static Rest>)>) {
    match REST.get() {
        Some(rest) => then(Some(rest)),
        None => {
            spawn_local(
                async move { then(download().await.ok().map(|rest| REST.get_or_init(|| rest))) },
            )
        }
    }
}

pub fn fetch_at_first_touch() {
    window_event_listener(leptos::ev::focusin, |_| with_rest(Box::new(|_| {})));
}

pub fn deferred(make: impl Fn(&Rest) -> AnyView + Send + 'static) -> AnyView {
    fn boxed(make: Box<dyn Fn(&Rest) -> AnyView + Send>) -> AnyView {
        let has_arrived = RwSignal::new(None);
        let fetch =
            move || with_rest(Box::new(move |rest| _ = has_arrived.try_set(Some(rest.is_some()))));
        fetch();
        keyed(
            move || has_arrived.get(),
            move |has_arrived| match (REST.get(), has_arrived) {
                (Some(rest), Some(true)) => make(rest),
                (_, None) => note("Loading…"),
                _ => all(vec![paragraph("alert", UNREACHABLE), button("", "Try again", fetch)]),
            },
        )
    }
    boxed(Box::new(make))
}
