//! The calculator inside someone else's page.

mod bridge;
mod dialog;
mod snippets;

use leptos::prelude::*;
use wavefit_engine::{Draft, Key, Panel, Theme};

pub use dialog::{content as dialog_content, dialog};

use crate::state::{App, app};
use crate::widgets::*;
use crate::{address, form, page, panels};

const USUAL_PANELS: [Panel; 3] = [Panel::Form, Panel::Headline, Panel::Resources];
const EMBEDDABLE_PANELS: [Panel; 8] = [
    Panel::Form,
    Panel::Headline,
    Panel::Unit,
    Panel::Resources,
    Panel::WhatIf,
    Panel::Launch,
    Panel::Latency,
    Panel::Compare,
];
const USUAL_FIELDS: [Key; 6] =
    [Key::Device, Key::Local, Key::Global, Key::Groups, Key::Regs, Key::Lds];

/// Whether a key is an input with a field of its own, as opposed to presentation or bookkeeping.
fn has_field(key: Key) -> bool {
    ![
        Key::Version,
        Key::Assumed,
        Key::Compare,
        Key::Tab,
        Key::Theme,
        Key::Embed,
        Key::Panels,
        Key::Edit,
    ]
    .contains(&key)
}

fn shows(app: App, panel: Panel) -> bool {
    app.view.read().panels.as_deref().unwrap_or(&USUAL_PANELS).contains(&panel)
}

/// Whether readers may change a field. Unless the author has chosen, they may change any.
pub fn is_editable(app: App, key: Key) -> bool {
    !app.is_embed || app.view.read().edit.as_ref().is_none_or(|editable| editable.contains(&key))
}

/// Whether readers may move to this scenario: it must differ only in what they may change.
pub fn allows(app: App, link: &str) -> bool {
    if !app.is_embed {
        return true;
    }
    let (next, current) = (Draft::from_query(link).0, Draft::from(&*app.scenario.read()));
    let follows_grid = |key| matches!(key, Key::Problem | Key::Mapping);
    Key::all().all(|key| {
        !has_field(key)
            || follows_grid(key)
            || next.get(key) == current.get(key)
            || is_editable(app, key)
    })
}

pub fn compact_view(host_theme: RwSignal<Option<Theme>>) -> AnyView {
    let app = app();
    document().document_element().inspect(|root| root.set_class_name("embedded"));
    bridge::connect(app, host_theme);
    let panels = move || {
        EMBEDDABLE_PANELS.into_iter().filter(|&panel| shows(app, panel)).collect::<Vec<_>>()
    };
    let panel = |panel: Panel| match panel {
        Panel::Form => compact_form(),
        tab if Panel::TABS.contains(&tab) => {
            card("", text(panels::title(tab)), vec![panels::panel(tab)])
        }
        _ => panels::panel(panel),
    };
    let full_page = move || {
        let mut draft = Draft::from_query(&app.link()).0;
        [Key::Embed, Key::Panels, Key::Edit, Key::Theme]
            .into_iter()
            .for_each(|key| draft.set(key, ""));
        address::permalink(&draft.query())
    };
    view! {
        <main class="embed">
            <h1 class="unseen">"wavefit"</h1>
            {keyed(panels, move |panels| all(panels.into_iter().map(panel).collect()))}
            {live(move || faults_without_headline(app))}
            {page::ignored_keys()}
            <div class="tools">
                <span class="name">{move || fixed_inputs(app)}</span>
                <a href=full_page target="_blank" rel="noopener">"Open in wavefit ↗"</a>
            </div>
        </main>
    }
    .into_any()
}

fn faults_without_headline(app: App) -> AnyView {
    let has_headline = shows(app, Panel::Headline);
    let reading = app.reading.read();
    all(reading
        .errors
        .iter()
        .filter(|_| !has_headline)
        .map(|error| block("card alert", vec![text(error.to_string())]))
        .collect())
}

fn shown_fields(app: App) -> Vec<Key> {
    let view = app.view.read();
    let has_form = shows(app, Panel::Form);
    let chosen = view.edit.clone().unwrap_or(USUAL_FIELDS.into());
    Key::all().filter(|key| has_form && has_field(*key) && chosen.contains(key)).collect()
}

fn compact_form() -> AnyView {
    let app = app();
    keyed(
        move || shown_fields(app),
        |keys| {
            if keys.is_empty() {
                nothing()
            } else {
                block("card row wide", vec![form::fields(&keys)])
            }
        },
    )
}

/// The inputs that have a value but no field here, so that a reader knows what the result is for.
fn fixed_inputs(app: App) -> String {
    let (scenario, shown) = (app.typed.read(), shown_fields(app));
    let input = |key: Key| match key {
        Key::Device => Some(scenario.device.name().into()),
        Key::Api => Some(scenario.api().title().into()),
        _ => Some(format!("{}: {}", form::label(key, &scenario), scenario.get(key)?)),
    };
    Key::all()
        .filter(|key| has_field(*key) && !shown.contains(key))
        .filter_map(input)
        .collect::<Vec<String>>()
        .join(" · ")
}
