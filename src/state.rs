//! The page's only state, and what follows from it. Only this module writes these signals.

use leptos::prelude::*;
use leptos::reactive::graph::{AnySource, Source};
use wavefit_engine::{Device, Draft, Key, LinkError, Reading, Report, Scenario, View, analyze};

use crate::address::{self, Entry};

/// What a page without a question shows.
const OPENING: &str = "device=rtx-4090&local=256&global=1048576&regs=64&lds=8192";
const VIEW_KEYS: [Key; 5] = [Key::Tab, Key::Theme, Key::Embed, Key::Panels, Key::Edit];

#[derive(Clone, Copy)]
pub struct App {
    /// Every field as typed.
    pub draft: RwSignal<Draft>,
    /// The parts of the opened link that were ignored.
    pub set_aside: RwSignal<Vec<LinkError>>,
    pub reading: RwSignal<Reading>,
    /// The well-formed fields, which the form is laid out for.
    pub typed: RwSignal<Scenario>,
    /// The latest scenario without a fault, which the results are for.
    pub scenario: RwSignal<Scenario>,
    pub report: RwSignal<Report>,
    pub is_faulty: RwSignal<bool>,
    pub view: RwSignal<View>,
    pub is_embed: bool,
    /// Successive edits of one field share a history entry.
    last_edited: StoredValue<Option<Key>>,
}

pub fn app() -> App {
    expect_context()
}

impl App {
    pub fn new(query: &str) -> Self {
        let (draft, set_aside) = opened(query);
        let reading = draft.read();
        let scenario = reading.scenario.clone().unwrap_or_else(|| on_stand_in(&draft, "rtx-4090"));
        let view = scenario.view.clone();
        Self {
            is_embed: view.embed,
            is_faulty: RwSignal::new(!reading.errors.is_empty()),
            report: RwSignal::new(analyze(&scenario)),
            typed: RwSignal::new(scenario.clone()),
            scenario: RwSignal::new(scenario),
            draft: RwSignal::new(draft),
            set_aside: RwSignal::new(set_aside),
            reading: RwSignal::new(reading),
            view: RwSignal::new(view),
            last_edited: StoredValue::new(None),
        }
    }

    /// The one place where the state changes.
    fn show(self, draft: Draft) {
        let reading = draft.read();
        let is_faulty = !reading.errors.is_empty();
        let typed = reading.scenario.clone().unwrap_or_else(|| self.on_last_gpu(&draft));
        if !is_faulty {
            publish(self.report, analyze(&typed));
            publish(self.scenario, typed.clone());
        }
        publish(self.view, typed.view.clone());
        publish(self.typed, typed);
        publish(self.is_faulty, is_faulty);
        publish(self.reading, reading);
        publish(self.draft, draft);
    }

    fn on_last_gpu(self, draft: &Draft) -> Scenario {
        on_stand_in(draft, self.typed.read_untracked().device.id())
    }

    /// The query that brings this screen back, faulty fields included.
    pub fn link(self) -> String {
        self.draft.read().tidy(&self.reading.read()).query()
    }

    pub fn text(self, key: Key) -> String {
        self.draft.read().get(key).into()
    }

    pub fn error(self, key: Key) -> Option<String> {
        let reading = self.reading.read();
        reading
            .errors
            .iter()
            .find(|error| error.field() == key.name())
            .map(|error| error.message().into())
    }

    /// A keystroke in a field.
    pub fn edit(self, key: Key, text: &str) {
        let mut draft = self.draft.get_untracked();
        match key {
            Key::Global => draft.set(Key::Groups, ""),
            Key::Groups => draft.set(Key::Global, ""),
            _ => {}
        }
        self.commit(draft, key, text);
    }

    /// A keystroke in the GPU picker. It starts from the draft as it was before the first one,
    /// so that passing through "M4" on the way to "M40" loses nothing.
    pub fn edit_device(self, before: &Draft, name: &str) {
        let mut draft = before.clone();
        if let Some(device) = Device::find(name) {
            let old = before.read().scenario.unwrap_or_else(|| self.on_last_gpu(before));
            let new = old.on(device);
            for key in Key::all().filter(|&key| old.get(key).is_some() && new.get(key).is_none()) {
                draft.set(key, "");
            }
        }
        self.commit(draft, Key::Device, name);
    }

    /// Makes the next edit a step of its own for Back.
    pub fn end_edit(self) {
        self.last_edited.set_value(None);
    }

    fn commit(self, mut draft: Draft, key: Key, text: &str) {
        draft.set(key, text);
        confirm(&mut draft, key);
        let is_step = !VIEW_KEYS.contains(&key) && self.last_edited.get_value() != Some(key);
        self.last_edited.set_value(Some(key));
        self.show(draft);
        self.record(if is_step { Entry::New } else { Entry::Same });
    }

    /// Moves to another scenario, as a step that Back undoes. The theme stays, and an embed's look.
    pub fn go(self, link: &str) {
        let mut draft = Draft::from_query(link).0;
        let current = self.draft.get_untracked();
        for key in VIEW_KEYS.into_iter().filter(|&key| key != Key::Tab) {
            draft.set(key, current.get(key));
        }
        // A value that the user applies to the same kernel is no longer an assumption.
        let is_same = |key| draft.get(key) == current.get(key);
        if is_same(Key::Name) && is_same(Key::Assumed) {
            let chosen: Vec<Key> = Key::all().filter(|&key| !is_same(key)).collect();
            chosen.into_iter().for_each(|key| confirm(&mut draft, key));
        }
        self.open(&draft.query());
        self.record(Entry::New);
    }

    /// Shows a link that came from outside.
    pub fn open(self, query: &str) {
        let (draft, set_aside) = opened(query);
        self.end_edit();
        self.set_aside.set(set_aside);
        self.show(draft);
    }

    pub fn record(self, entry: Entry) {
        if !self.is_embed {
            address::write(entry, move || untrack(|| self.link()));
        }
    }
}

/// Leptos keeps a signal's readers listed after they are gone, so the list of one that lives as
/// long as the page would grow with every tab that is opened. Readers that are still there have
/// just been woken, and will enlist again. That is also why these signals are not memos.
fn publish<T: Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    signal.set(value);
    signal.clear_subscribers();
}

/// The same, for signals that only the current view reads.
pub fn forget_readers_with_view(signals: Vec<AnySource>) {
    on_cleanup(move || signals.iter().for_each(Source::clear_subscribers));
}

/// A link's draft. A fault in how to present it has no field to be mended in, so it is set aside.
fn opened(query: &str) -> (Draft, Vec<LinkError>) {
    let (mut draft, mut set_aside) = Draft::from_query(query);
    if draft.fields().all(|(key, _)| VIEW_KEYS.contains(&key)) {
        Draft::from_query(OPENING).0.fields().for_each(|(key, text)| draft.set(key, text));
    }
    let reading = draft.read();
    draft = draft.tidy(&reading);
    for error in reading.errors {
        if let Some(key) = Key::find(error.field()).filter(|key| VIEW_KEYS.contains(key)) {
            draft.set(key, "");
            set_aside.push(error);
        }
    }
    (draft, set_aside)
}

/// The draft's well-formed fields, for when it names no GPU.
fn on_stand_in(draft: &Draft, device: &str) -> Scenario {
    let mut draft = draft.clone();
    draft.set(Key::Device, device);
    draft.read().scenario.expect("the stand-in is in the catalog")
}

/// Whether a list of keys, as a link writes it, has this one.
pub fn lists(keys: &str, key: Key) -> bool {
    keys.split(',').any(|name| name == key.name())
}

fn confirm(draft: &mut Draft, key: Key) {
    let still_assumed: Vec<&str> =
        draft.get(Key::Assumed).split(',').filter(|&name| name != key.name()).collect();
    draft.set(Key::Assumed, &still_assumed.join(","));
}
