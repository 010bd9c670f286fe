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
use crate::widgets::{all, block, card, folded, live, note, text, when};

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

/// Nearly every imported kernel has a name, and no barrier or one.
fn is_notable(key: Key, text: &str) -> bool {
    !matches!((key, text), (Key::Name, _) | (Key::Barriers, "0" | "1"))
}

/// Rare fields, which unfold when one has a value.
fn fold(title: &'static str, keys: Vec<Key>, preface: Option<fn() -> AnyView>) -> AnyView {
    let (app, shown) = (app(), keys.clone());
    let has_values = move || {
        app.draft.read().fields().any(|(key, text)| is_notable(key, text) && keys.contains(&key))
    };
    let content =
        move || all(preface.map(|preface| preface()).into_iter().chain([fields(&shown)]).collect());
    folded(title, Box::new(has_values), Box::new(content))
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
