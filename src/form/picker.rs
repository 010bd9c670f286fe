//! A GPU picker that searches as you type: an ARIA combobox.

use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::prelude::*;
use wavefit_engine::{Device, Draft, Key};

use super::field;
use crate::state::app;
use crate::{browser, summary};

const MOST_LISTED: usize = 40;

pub struct Picker {
    pub id: String,
    pub name: Option<&'static str>,
    pub described_by: Option<String>,
    pub is_invalid: Signal<Option<&'static str>>,
    /// The text while nothing is being typed.
    pub resting: Signal<String>,
    pub on_focus: Callback<()>,
    pub on_type: Callback<String>,
    pub on_pick: Callback<Device>,
}

pub(super) fn device_field(is_invalid: Signal<Option<&'static str>>) -> AnyView {
    let app = app();
    let before = StoredValue::new(None::<Draft>);
    let edit = move |name: &str| {
        let draft = before.write_value().get_or_insert_with(|| app.draft.get_untracked()).clone();
        app.edit_device(&draft, name);
    };
    let restart = move || {
        before.set_value(None);
        app.end_edit();
    };
    let resting = move || {
        app.reading
            .read()
            .scenario
            .as_ref()
            .map_or_else(|| app.text(Key::Device), |scenario| scenario.device.name().into())
    };
    Picker {
        id: field::id(Key::Device),
        name: Some(Key::Device.name()),
        described_by: Some(field::remark_id(Key::Device)),
        is_invalid,
        resting: Signal::derive(resting),
        on_focus: Callback::new(move |()| restart()),
        // The answer follows the likeliest GPU from the first letters on.
        on_type: Callback::new(move |name: String| {
            let likeliest =
                Device::matching(&name).first().copied().filter(|_| !name.trim().is_empty());
            edit(Device::find(&name).or(likeliest).map_or(&name, |device| device.id()));
        }),
        on_pick: Callback::new(move |device: Device| {
            edit(device.id());
            restart();
        }),
    }
    .view()
}

impl Picker {
    pub fn view(self) -> AnyView {
        let Self { id, name, described_by, is_invalid, resting, on_focus, on_type, on_pick } = self;
        let list_id = format!("{id}-list");
        let option_id = StoredValue::new(list_id.clone());
        let option_id = move |at: usize| format!("{}-{at}", option_id.read_value());

        let query = RwSignal::new(None::<String>);
        let is_open = RwSignal::new(false);
        let active = RwSignal::new(0);
        let matches = Memo::new(move |_| {
            let mut found = if is_open.get() {
                Device::search(&query.get().unwrap_or_else(|| resting.get()))
            } else {
                Vec::new()
            };
            found.truncate(MOST_LISTED);
            found
        });
        let finish = move || {
            is_open.set(false);
            query.set(None);
            active.set(0);
        };
        let pick = move |device: Device| {
            on_pick.run(device);
            finish();
        };
        let pick_active =
            move || matches.get_untracked().get(active.get_untracked()).copied().map_or((), pick);
        // Back and Forward change the GPU under the typed text.
        let listener = window_event_listener(leptos::ev::popstate, move |_| {
            finish();
            on_focus.run(());
        });
        on_cleanup(move || listener.remove());

        let key_down = move |event: KeyboardEvent| {
            let (count, at) = (matches.read_untracked().len(), active.get_untracked());
            match event.key().as_str() {
                "ArrowDown" | "ArrowUp" if count == 0 => is_open.set(true),
                "ArrowDown" => active.set((at + 1) % count),
                "ArrowUp" => active.set((at + count - 1) % count),
                "Enter" => pick_active(),
                "Tab" if at > 0 => return pick_active(),
                "Escape" if count > 0 => is_open.set(false),
                _ => return,
            }
            event.prevent_default();
            browser::reveal(&option_id(active.get_untracked()));
        };
        let typed = move |event| {
            let text = event_target_value(&event);
            query.set(Some(text.clone()));
            is_open.set(true);
            active.set(0);
            browser::reveal(&option_id(0));
            on_type.run(text);
        };
        let focused = move |event: leptos::ev::FocusEvent| {
            event_target::<web_sys::HtmlInputElement>(&event).select();
            on_focus.run(());
        };
        let clicked = move |event: MouseEvent| {
            if query.read_untracked().is_none() {
                event_target::<web_sys::HtmlInputElement>(&event).select();
            }
        };
        let option = move |(at, device): (usize, Device)| {
            view! {
                <li role="option" id=option_id(at) aria-selected=move || (active.get() == at).to_string() on:click=move |_| pick(device)>
                    {device.name()}
                    <small>{summary::about(device)}</small>
                </li>
            }
        };
        view! {
            <div class="picker">
                <input
                    id=id
                    name=name
                    role="combobox"
                    autocomplete="off"
                    autocapitalize="off"
                    spellcheck="false"
                    placeholder="4090, sm_89, gfx942, Tahiti…"
                    aria-autocomplete="list"
                    aria-controls=list_id.clone()
                    aria-expanded=move || is_open.get().to_string()
                    aria-activedescendant=move || is_open.get().then(|| option_id(active.get()))
                    aria-describedby=described_by
                    aria-invalid=is_invalid
                    prop:value=move || query.get().unwrap_or_else(|| resting.get())
                    on:input=typed
                    on:keydown=key_down
                    on:focus=focused
                    on:click=clicked
                    on:blur=move |_| finish()
                />
                <ul role="listbox" id=list_id aria-label="GPUs" tabindex="-1" hidden=move || !is_open.get() on:mousedown=|event: MouseEvent| event.prevent_default()>
                    {move || matches.get().into_iter().enumerate().map(option).collect_view()}
                </ul>
            </div>
        }
        .into_any()
    }
}
