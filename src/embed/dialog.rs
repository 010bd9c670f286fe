//! The author's side of embedding: choices, a live preview and snippets.

use leptos::html::{Dialog, Iframe};
use leptos::prelude::*;
use wavefit_engine::{Key, Knob, Panel, Theme, View, register_map, sweep};

use super::snippets::Embed;
use super::{EMBEDDABLE_PANELS, USUAL_FIELDS, USUAL_PANELS};
use crate::deferred::deferred;
use crate::state::app;
use crate::widgets::*;
use crate::{address, drawing, form, panels};

const OFFERED_FIELDS: [Key; 14] = [
    Key::Device,
    Key::Api,
    Key::Units,
    Key::Local,
    Key::Global,
    Key::Groups,
    Key::Regs,
    Key::Agprs,
    Key::Sgprs,
    Key::Lds,
    Key::DynLds,
    Key::Wave,
    Key::Mode,
    Key::Grf,
];

pub fn dialog() -> AnyView {
    let dialog = NodeRef::<Dialog>::new();
    let is_open = RwSignal::new(false);
    let open = move || {
        is_open.set(dialog.get_untracked().is_some_and(|dialog| dialog.show_modal().is_ok()))
    };
    let close = move || _ = dialog.get_untracked().inspect(|dialog| dialog.close());
    view! {
        {button("", "Embed", open)}
        <dialog node_ref=dialog aria-labelledby="embed-title" on:close=move |_| is_open.set(false)>
            <div class="bar"><h2 id="embed-title">"Embed this calculator"</h2>{button("", "Close", close)}</div>
            {when(move || is_open.get(), || deferred(|rest| (rest.embed_dialog)()))}
        </dialog>
    }
    .into_any()
}

pub fn content() -> AnyView {
    let app = app();
    if app.is_faulty.get() {
        return paragraph("", "Mend the marked fields first.");
    }
    let view = RwSignal::new(View::default());
    let config = Memo::new(move |_| {
        let mut scenario = app.scenario.get();
        scenario.view = view.get();
        scenario.link()
    });
    let height = RwSignal::new(480);
    let snippets = move || {
        let (page, script) = (address::permalink(""), address::absolute("embed.js"));
        let embed = Embed {
            page: page.trim_end_matches('?'),
            script: &script,
            config: &config.read(),
            height: height.get(),
        };
        all(embed.snippets().map(|(title, code)| code_block(title, code)).into())
    };
    all(vec![
        options(view),
        preview(config, height),
        live(snippets),
        heading("Where frames are not allowed"),
        downloads(),
    ])
}

fn options(view: RwSignal<View>) -> AnyView {
    let scenario = app().scenario.get();
    let panel = |panel: Panel| {
        member(panels::title(panel), panel, &USUAL_PANELS, view, |view| &mut view.panels)
    };
    let field = |key: Key| {
        member(&form::label(key, &scenario), key, &USUAL_FIELDS, view, |view| &mut view.edit)
    };
    let theme = |(title, theme): (&'static str, Option<Theme>)| {
        view! {
            <label class="check">
                <input type="radio" name="embed-theme" prop:checked=theme.is_none() on:change=move |_| view.write().theme = theme />
                {title}
            </label>
        }
        .into_any()
    };
    let group = |legend: &'static str, choices: Vec<AnyView>| {
        view! { <fieldset><legend>{legend}</legend>{choices}</fieldset> }.into_any()
    };
    all(vec![
        group("Panels", EMBEDDABLE_PANELS.map(panel).into()),
        group(
            "Fields that readers may edit",
            OFFERED_FIELDS.into_iter().filter(|key| key.applies_to(&scenario)).map(field).collect(),
        ),
        group(
            "Theme",
            [("Follow the site", None), ("Light", Some(Theme::Light)), ("Dark", Some(Theme::Dark))]
                .map(theme)
                .into(),
        ),
    ])
}

/// A checkbox for whether `item` is in one of the view's lists.
fn member<T: Copy + PartialEq + Send + Sync>(
    label: &str,
    item: T,
    usual: &'static [T],
    view: RwSignal<View>,
    list: fn(&mut View) -> &mut Option<Vec<T>>,
) -> AnyView {
    let toggle = move |is_checked: bool| {
        let mut view = view.write();
        let list = list(&mut view).get_or_insert_with(|| usual.into());
        list.retain(|&other| other != item);
        list.extend(is_checked.then_some(item));
    };
    checkbox(label, usual.contains(&item), Box::new(toggle))
}

/// Setting `src` would add to the history, so the frame is sent on with `location.replace`.
fn preview(config: Memo<String>, height: RwSignal<u32>) -> AnyView {
    let frame = NodeRef::<Iframe>::new();
    let listener = window_event_listener(leptos::ev::message, move |event| {
        let own = frame
            .get_untracked()
            .and_then(|frame| frame.content_window())
            .map(wasm_bindgen::JsValue::from);
        let measured = js_sys::Reflect::get(&event.data(), &"height".into())
            .ok()
            .and_then(|height| height.as_f64());
        if let Some(measured) =
            measured.filter(|_| own.is_some() && own == event.source().map(Into::into))
        {
            height.set(measured.ceil() as u32);
        }
    });
    on_cleanup(move || listener.remove());
    Effect::new(move || {
        let address = address::permalink(&format!("{}&embed=1", config.read()));
        frame
            .get()
            .and_then(|frame| frame.content_window())
            .map(|window| window.location().replace(&address));
    });
    view! { <iframe node_ref=frame title="Preview" height=move || height.get().to_string()></iframe> }.into_any()
}

fn downloads() -> AnyView {
    let app = app();
    let (scenario, terms) = (app.scenario, app.report.read().terms);
    let mut buttons = vec![
        svg_button("Result card", "result".into(), move || {
            Some(drawing::card::draw(&app.report.read()))
        }),
        when(
            move || app.report.read().occupancy.is_some(),
            move || {
                svg_button("One unit", "unit".into(), move || {
                    drawing::unit::draw(&app.report.read())
                })
            },
        ),
    ];
    for sweep in Knob::ALL.iter().filter_map(|&knob| sweep(&scenario.read(), knob)) {
        let title = format!("{} chart", drawing::chart::title(sweep.knob, &terms));
        buttons.push(svg_button(&title, sweep.knob.name().into(), move || {
            Some(drawing::chart::steps(&sweep, &terms))
        }));
    }
    let columns = register_map(&scenario.read());
    if !columns.is_empty() {
        buttons.push(svg_button("Register map", "map".into(), move || {
            drawing::chart::map(&columns, &terms)
        }));
    }
    block("choices", [span("note", text("Save as SVG:"))].into_iter().chain(buttons).collect())
}
