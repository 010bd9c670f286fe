//! The full page: its bar, its two columns and its tabs.

use std::time::Duration;

use leptos::ev::{self, KeyboardEvent};
use leptos::html::Details;
use leptos::prelude::*;
use wavefit_engine::{Key, Panel, Theme};

use crate::address::{self, Entry};
use crate::deferred::{self, deferred};

use crate::state::{App, app};
use crate::widgets::{all, block, button, copy_button, keyed, live, note, when};
use crate::{browser, embed, form, import, measure, panels};

#[component]
pub fn Page() -> AnyView {
    let app = App::new(&address::query());
    provide_context(app);
    let host_theme = RwSignal::new(None);
    Effect::new(move || apply_theme(app.view.read().theme.or(host_theme.get())));
    if app.is_embed {
        return deferred(move |rest| (rest.compact_view)(host_theme));
    }

    provide_context(import::Imports::new());
    provide_context(measure::Measurements::new());
    deferred::fetch_at_first_touch();
    app.record(Entry::Same);
    window_event_listener(ev::popstate, move |_| app.open(&address::query()));
    // The answer is painted first. What explains it goes underneath, so nothing moves.
    let is_painted = RwSignal::new(false);
    request_animation_frame(move || set_timeout(move || is_painted.set(true), Duration::ZERO));
    view! {
        {top_bar()}
        <main class="page">
            <div class="inputs">{import::drop_zone()}{form::form()}</div>
            <div class="outputs">
                {panels::panel(Panel::Headline)}
                {ignored_keys()}
                {when(move || is_painted.get(), explanations)}
            </div>
        </main>
    }
    .into_any()
}

fn explanations() -> AnyView {
    all(vec![
        block("pair", vec![panels::panel(Panel::Unit), panels::panel(Panel::Resources)]),
        tabs(),
    ])
}

fn apply_theme(theme: Option<Theme>) {
    if let Some(root) = document().document_element() {
        _ = match theme {
            Some(theme) => root.set_attribute("data-theme", theme.name()),
            None => root.remove_attribute("data-theme"),
        };
    }
}

fn top_bar() -> AnyView {
    let app = app();
    let switch_theme = move || {
        let system_is_dark = window()
            .match_media("(prefers-color-scheme: dark)")
            .ok()
            .flatten()
            .is_some_and(|query| query.matches());
        let (system, other) =
            if system_is_dark { (Theme::Dark, Theme::Light) } else { (Theme::Light, Theme::Dark) };
        let follows_system = app.view.read_untracked().theme.is_none_or(|theme| theme == system);
        app.edit(Key::Theme, if follows_system { other.name() } else { "" });
    };
    view! {
        <header class="top">
            <h1>"wavefit"</h1>
            <p>"Will my kernel launch, how much of the GPU does it fill, and what should I change?"</p>
            <div class="actions">
                {examples_menu()}
                {button("", "Theme", switch_theme)}
                {embed::dialog()}
                {copy_button("primary", "Copy link", move || address::permalink(&app.link()))}
            </div>
        </header>
    }
    .into_any()
}

fn examples_menu() -> AnyView {
    let was_opened = RwSignal::new(false);
    let menu = NodeRef::<Details>::new();
    let close = move || menu.get_untracked().inspect(|menu| menu.set_open(false));
    let close_from_outside = move |event: &ev::Event| {
        if !menu.get_untracked().is_some_and(|menu| menu.contains(Some(&event_target(event)))) {
            close();
        }
    };
    window_event_listener(ev::click, move |event| close_from_outside(&event));
    window_event_listener(ev::focusin, move |event| close_from_outside(&event));
    let chosen = Callback::new(move |()| {
        close();
        browser::focus("examples");
    });
    let escape = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            chosen.run(());
        }
    };
    view! {
        <details class="menu" node_ref=menu on:keydown=escape on:toggle=move |_| was_opened.set(true)>
            <summary class="button" id="examples">"Examples"</summary>
            <div>{when(move || was_opened.get(), move || deferred(move |rest| (rest.example_list)(chosen)))}</div>
        </details>
    }
    .into_any()
}

pub fn ignored_keys() -> AnyView {
    const MOST_SHOWN: usize = 4;
    let set_aside = app().set_aside;
    live(move || {
        let set_aside = set_aside.read();
        let line = |error: &wavefit_engine::LinkError| {
            let field: String = error.field().chars().take(40).collect();
            note(&format!("Ignored in the link: “{field}”. {}", error.message()))
        };
        block("ignored", set_aside.iter().take(MOST_SHOWN).map(line).collect())
    })
}

fn tabs() -> AnyView {
    let app = app();
    let open = Memo::new(move |_| app.view.read().tab.unwrap_or(Panel::TABS[0]));
    let select =
        move |tab: Panel| app.edit(Key::Tab, if tab == Panel::TABS[0] { "" } else { tab.name() });
    let step = move |event: KeyboardEvent| {
        let (at, last) = (
            Panel::TABS.iter().position(|&tab| tab == open.get_untracked()).unwrap_or(0),
            Panel::TABS.len() - 1,
        );
        let next = match event.key().as_str() {
            "ArrowRight" => (at + 1) % (last + 1),
            "ArrowLeft" => at.checked_sub(1).unwrap_or(last),
            "Home" => 0,
            "End" => last,
            _ => return,
        };
        event.prevent_default();
        select(Panel::TABS[next]);
        browser::focus(&format!("tab-{}", Panel::TABS[next]));
    };
    let tab = move |&tab: &Panel| {
        let is_open = move || open.get() == tab;
        view! {
            <button
                type="button"
                role="tab"
                id=format!("tab-{tab}")
                aria-controls="open-tab"
                aria-selected=move || is_open().to_string()
                tabindex=move || if is_open() { "0" } else { "-1" }
                on:click=move |_| select(tab)
            >
                {panels::title(tab)}
            </button>
        }
    };
    view! {
        <section class="card tabs">
            <h2 class="unseen">"Details"</h2>
            <div role="tablist" on:keydown=step>{Panel::TABS.iter().map(tab).collect_view()}</div>
            <div role="tabpanel" id="open-tab" tabindex="-1" aria-labelledby=move || format!("tab-{}", open.get())>
                {keyed(move || open.get(), panels::panel)}
            </div>
        </section>
    }
    .into_any()
}
