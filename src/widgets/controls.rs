//! Buttons and other small controls.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{block, nothing, span, text};
use crate::browser;
use crate::state::app;

pub fn button(class: &'static str, label: &str, action: impl Fn() + 'static) -> AnyView {
    fn boxed(class: &'static str, label: String, action: Box<dyn Fn()>) -> AnyView {
        let click = move |event: leptos::ev::MouseEvent| {
            let region =
                event_target::<web_sys::Element>(&event).closest("[id][tabindex]").ok().flatten();
            action();
            // An action may remove its own button. The keyboard then carries on from nearby.
            request_animation_frame(move || {
                if let Some(region) = region
                    .filter(|_| document().active_element() == document().body().map(Into::into))
                {
                    browser::focus(&region.id());
                }
            });
        };
        view! { <button type="button" class=class on:click=click>{label}</button> }.into_any()
    }
    boxed(class, label.into(), Box::new(action))
}

/// A button that moves to another scenario.
pub fn apply(label: &str, link: &str) -> AnyView {
    let (app, link) = (app(), link.to_owned());
    if app.report.read().link == link {
        return span("note", text("In use"));
    }
    if !crate::embed::allows(app, &link) {
        return nothing();
    }
    button("", label, move || app.go(&link))
}

/// A suggestion with its Apply button.
pub fn offer(class: &'static str, content: Vec<AnyView>, link: Option<&str>) -> AnyView {
    block(class, vec![block("", content), link.map_or_else(nothing, |link| apply("Apply", link))])
}

pub fn copy_button(
    class: &'static str,
    label: &'static str,
    content: impl Fn() -> String + 'static,
) -> AnyView {
    late_copy_button(class, label, Box::new(move |copy| copy(content())))
}

/// Takes text to the clipboard.
pub type Copier = Box<dyn FnOnce(String)>;

/// A copy button whose text may take a moment to make.
pub fn late_copy_button(
    class: &'static str,
    label: &'static str,
    make: Box<dyn Fn(Copier)>,
) -> AnyView {
    let shown = RwSignal::new(label);
    let copy = move |content: String| {
        spawn_local(async move {
            if browser::copy(&content).await.is_ok() {
                shown.try_set("Copied");
            } else {
                _ = window().prompt_with_message_and_default(
                    "The clipboard is not available. Copy this:",
                    &content,
                );
                shown.try_set("No clipboard here");
            }
            set_timeout(move || _ = shown.try_set(label), Duration::from_millis(1500));
        });
    };
    view! {
        <button type="button" class=class aria-live="polite" on:click=move |_| make(Box::new(copy))>
            {move || shown.get().to_owned()}
        </button>
    }
    .into_any()
}

pub fn code_block(title: &str, code: String) -> AnyView {
    let copied = code.clone();
    let bar =
        block("bar", vec![span("", text(title)), copy_button("", "Copy", move || copied.clone())]);
    view! { <div class="code">{bar}<pre tabindex="0">{code}</pre></div> }.into_any()
}

pub fn checkbox(label: &str, is_checked: bool, toggle: Box<dyn Fn(bool)>) -> AnyView {
    view! {
        <label class="check">
            <input type="checkbox" prop:checked=is_checked on:change=move |event| toggle(event_target_checked(&event)) />
            {label.to_owned()}
        </label>
    }
    .into_any()
}

pub fn file_button(
    label: &'static str,
    multiple: bool,
    take: Callback<Vec<web_sys::File>>,
) -> AnyView {
    let change = move |event| {
        let input: web_sys::HtmlInputElement = event_target(&event);
        take.run(files_of(input.files()));
        // Otherwise choosing the same file again, after a rebuild, would be no change.
        input.set_value("");
    };
    view! { <label class="button file">{label}<input type="file" multiple=multiple on:change=change /></label> }.into_any()
}

pub fn files_of(list: Option<web_sys::FileList>) -> Vec<web_sys::File> {
    list.map_or(Vec::new(), |list| (0..list.length()).filter_map(|i| list.get(i)).collect())
}
