//! The inputs. A control's `name` is its link key.

mod choices;
mod field;
pub mod picker;
mod wording;

use leptos::prelude::*;
use wavefit_engine::{Figure, Key};

pub use field::field;
pub use wording::label;

use crate::deferred::deferred;
use crate::state::app;
use crate::widgets::{all, block, card, live, note, text, when};

const KERNEL_RARITIES: [Key; 7] = [
    Key::Name,
    Key::KernelMax,
    Key::Required,
    Key::Barriers,
    Key::Carveout,
    Key::OptIn,
    Key::ArchSpecific,
];
const LAUNCH_RARITIES: [Key; 4] = [Key::Problem, Key::Mapping, Key::Cluster, Key::Cooperative];
const DRIVER_LIMITS: [Key; 8] = [
    Key::Portable,
    Key::MaxGroup,
    Key::MaxLocal,
    Key::MaxGroups,
    Key::MaxLds,
    Key::NonUniform,
    Key::EmptyRange,
    Key::AddressBits,
];

pub fn form() -> AnyView {
    let gpu = vec![fields(&[Key::Device]), row(&[Key::Api, Key::Units])];
    let kernel = vec![
        row(&[Key::Regs, Key::Agprs, Key::Sgprs]),
        row(&[Key::Lds, Key::DynLds]),
        row(&[Key::Wave, Key::Mode, Key::Grf]),
        fold("More about the kernel", KERNEL_RARITIES.to_vec(), None),
    ];
    let launch = vec![
        fields(&[Key::Local]),
        row(&[Key::Global, Key::Groups]),
        fold("More about the launch", LAUNCH_RARITIES.to_vec(), None),
        fold("Driver limits", DRIVER_LIMITS.to_vec(), None),
        fold(
            "Hardware figures",
            Figure::all().map(Key::Hardware).chain([Key::LdsSteps]).collect(),
            Some(|| deferred(|rest| (rest.sources)())),
        ),
    ];
    all(vec![
        card("", text("Device"), gpu),
        card("", text("Kernel"), kernel),
        card("", text("Launch"), launch),
    ])
}

/// The fields among these that apply, or that have a value all the same.
pub fn fields(keys: &[Key]) -> AnyView {
    let app = app();
    let shown = |&key: &Key| {
        // One that is on screen stays while it is emptied, until the GPU or the API changes.
        let is_shown = Memo::new(move |before: Option<&(bool, _)>| {
            let typed = app.typed.read();
            let setting = (typed.device, typed.api());
            let lingers = before.is_some_and(|&(was_shown, then)| was_shown && then == setting)
                && crate::browser::is_focused(&field::id(key));
            (key.applies_to(&typed) || !app.draft.read().get(key).is_empty() || lingers, setting)
        });
        when(move || is_shown.get().0, move || field(key))
    };
    all(keys.iter().map(shown).collect())
}

fn row(keys: &[Key]) -> AnyView {
    block("row", vec![fields(keys)])
}

/// Rare fields, which unfold when one has a value. They are not built until then.
fn fold(title: &'static str, keys: Vec<Key>, preface: Option<fn() -> AnyView>) -> AnyView {
    let app = app();
    let keys = StoredValue::new(keys);
    let is_open = RwSignal::new(false);
    let has_values = Memo::new(move |_| {
        app.draft
            .read()
            .fields()
            .any(|(key, _)| key != Key::Name && keys.read_value().contains(&key))
    });
    let toggled =
        move |event| is_open.set(event_target::<web_sys::HtmlDetailsElement>(&event).open());
    let should_open = move || has_values.get() || is_open.get_untracked();
    let content = move || {
        all(preface
            .map(|preface| preface())
            .into_iter()
            .chain([fields(&keys.read_value())])
            .collect())
    };
    view! {
        <details class="fold" prop:open=should_open on:toggle=toggled>
            <summary>{title}</summary>
            {when(move || is_open.get() || has_values.get(), content)}
        </details>
    }
    .into_any()
}

pub fn sources() -> AnyView {
    let app = app();
    live(move || {
        let sources: Vec<&str> = app.typed.read().device.sources().collect();
        note(&format!(
            "For a GPU that is not listed, pick its nearest relative and change what differs. Sources: {}.",
            sources.join("; ")
        ))
    })
}
