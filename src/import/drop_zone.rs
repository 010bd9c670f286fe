//! The one place for pasted text and files. A paste outside any field, or a drop anywhere, counts.

use js_sys::{Array, JsString};
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{DataTransfer, Element, File};

use super::Imports;
use crate::browser;
use crate::widgets::{alert, file_button, files_of};

/// A browser takes seconds to lay out a long log in a text box, so only short text goes there.
const LONGEST_SHOWN: u32 = 20_000;

#[wasm_bindgen]
extern "C" {
    /// A `DataTransfer` whose text stays in JavaScript, so that no log is copied into this module.
    type Transfer;
    #[wasm_bindgen(method, js_name = getData)]
    fn text(this: &Transfer, format: &str) -> JsString;
}

impl Imports {
    fn read_text(self, text: &JsString) {
        self.text.set(if text.length() <= LONGEST_SHOWN { text.into() } else { String::new() });
        match browser::blob(text, "text/plain") {
            Ok(blob) if text.trim().length() > 0 => self.read(Array::of1(&blob)),
            _ => self.fail(String::new()),
        }
    }

    fn read_files(self, files: &[File]) {
        if !files.is_empty() {
            self.read(files.iter().collect());
        }
    }

    fn read_transfer(self, transfer: Option<DataTransfer>) {
        let Some(transfer) = transfer else { return };
        match &files_of(transfer.files())[..] {
            [] => self.read_text(&transfer.unchecked_ref::<Transfer>().text("text/plain")),
            files => self.read_files(files),
        }
    }
}

fn is_for_a_field(event: &web_sys::Event) -> bool {
    event_target::<Element>(event).node_name() == "INPUT"
}

pub fn drop_zone() -> AnyView {
    let imports: Imports = expect_context();
    window_event_listener(ev::paste, move |event| {
        if !is_for_a_field(&event) {
            event.prevent_default();
            imports.read_transfer(event.clipboard_data());
        }
    });
    window_event_listener(ev::dragover, |event| event.prevent_default());
    window_event_listener(ev::drop, move |event| {
        let has_files =
            event.data_transfer().is_some_and(|transfer| !files_of(transfer.files()).is_empty());
        if !event.default_prevented() && (has_files || !is_for_a_field(&event)) {
            event.prevent_default();
            imports.read_transfer(event.data_transfer());
        }
    });
    view! {
        <section class="drop" aria-label="Import">
            <textarea
                rows="2"
                spellcheck="false"
                aria-label="Paste or drop compiler, profiler or clinfo output"
                placeholder="Paste or drop compiler, profiler or clinfo output"
                aria-invalid=move || (!imports.error.read().is_empty()).then_some("true")
                prop:value=imports.text
                on:input=move |event| imports.read_text(&event_target_value(&event).into())
            ></textarea>
            <div class="bar">
                <span class="note" role="status">{imports.status}</span>
                {file_button("Choose files", true, Callback::new(move |files: Vec<File>| imports.read_files(&files)))}
            </div>
            {alert(imports.error)}
        </section>
    }
    .into_any()
}
