//! One field: its label, its control, and under it what was understood or what is wrong.

use leptos::prelude::*;
use wavefit_engine::Key;

use super::choices::{Choices, choices};
use super::{picker, wording};
use crate::state::{App, app, lists};
use crate::widgets::keyed;

pub fn id(key: Key) -> String {
    format!("field-{key}")
}

pub(super) fn remark_id(key: Key) -> String {
    format!("about-{key}")
}

pub fn field(key: Key) -> AnyView {
    let app = app();
    let error = Memo::new(move |_| app.error(key));
    let is_invalid = Signal::derive(move || error.read().is_some().then_some("true"));
    let is_tick = matches!(key, Key::Cooperative | Key::ArchSpecific);
    let control = match key {
        Key::Device => picker::device_field(is_invalid),
        _ if is_tick => tick(app, key, is_invalid),
        _ => keyed(
            move || choices(key, &app.typed.read()),
            move |choices| match choices {
                Some(choices) => select(app, key, choices, is_invalid),
                None => text_box(app, key, is_invalid),
            },
        ),
    };
    let label = move || {
        let is_assumed = lists(app.draft.read().get(Key::Assumed), key);
        wording::label(key, &app.typed.read()) + if is_assumed { " (assumed)" } else { "" }
    };
    view! {
        <div class=if is_tick { "field tick" } else { "field" }>
            <label for=id(key)>{label}</label>
            {control}
            <small id=remark_id(key)>{move || error.get().unwrap_or_else(|| wording::remark(key, app))}</small>
        </div>
    }
    .into_any()
}

/// It shows the draft's text, never a parsed value, so the caret stays where it is.
fn text_box(app: App, key: Key, is_invalid: Signal<Option<&'static str>>) -> AnyView {
    let text = Memo::new(move |_| app.text(key));
    view! {
        <input
            id=id(key)
            name=key.name()
            autocomplete="off"
            autocapitalize="off"
            spellcheck="false"
            placeholder=move || wording::placeholder(key, app)
            readonly=move || !crate::embed::is_editable(app, key)
            aria-describedby=remark_id(key)
            aria-invalid=is_invalid
            prop:value=text
            on:input=move |event| app.edit(key, &event_target_value(&event))
            on:blur=move |_| app.end_edit()
        />
    }
    .into_any()
}

fn select(
    app: App,
    key: Key,
    Choices { default, options }: Choices,
    is_invalid: Signal<Option<&'static str>>,
) -> AnyView {
    let chosen = Memo::new(move |_| {
        Some(app.text(key)).filter(|text| !text.is_empty()).unwrap_or_else(|| default.clone())
    });
    let options = move || {
        let chosen = chosen.get();
        // A link may bring a value that is not on offer: show it, so that its error makes sense.
        let stray = options
            .iter()
            .all(|(value, _)| *value != chosen)
            .then(|| (chosen.clone(), chosen.clone()));
        let option = |(value, title): (String, String)| {
            let is_chosen = value == chosen;
            view! { <option value=value prop:selected=is_chosen>{title}</option> }
        };
        options.iter().cloned().chain(stray).map(option).collect_view()
    };
    view! {
        <select
            id=id(key)
            name=key.name()
            aria-describedby=remark_id(key)
            aria-invalid=is_invalid
            on:change=move |event| app.edit(key, &event_target_value(&event))
            on:blur=move |_| app.end_edit()
        >
            {options}
        </select>
    }
    .into_any()
}

fn tick(app: App, key: Key, is_invalid: Signal<Option<&'static str>>) -> AnyView {
    view! {
        <input
            type="checkbox"
            id=id(key)
            name=key.name()
            aria-describedby=remark_id(key)
            aria-invalid=is_invalid
            prop:checked=move || app.typed.read().get(key).is_some()
            on:change=move |event| app.edit(key, if event_target_checked(&event) { "1" } else { "" })
        />
    }
    .into_any()
}
