//! Views that follow signals.

use leptos::prelude::*;

use super::nothing;
use crate::state::app;

/// A view that follows the signals that it reads.
pub fn live(view: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    fn boxed(view: Box<dyn Fn() -> AnyView + Send>) -> AnyView {
        (move || view()).into_any()
    }
    boxed(Box::new(view))
}

/// As [`live`], for results: they fade out while a field is faulty, so that none looks current.
pub fn results(view: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    fn fading(content: AnyView) -> AnyView {
        let is_faulty = app().is_faulty;
        view! { <div class="results" inert=move || is_faulty.get()>{content}</div> }.into_any()
    }
    fading(live(view))
}

/// A view that is made once for each value of `key`, so that its inputs keep their focus and caret.
pub fn keyed<K>(
    key: impl Fn() -> K + Send + Sync + 'static,
    make: impl Fn(K) -> AnyView + Send + 'static,
) -> AnyView
where
    K: Clone + PartialEq + Send + Sync + 'static,
{
    let key = Memo::new(move |_| key());
    live(move || {
        let key = key.get();
        untrack(|| make(key))
    })
}

pub fn when(
    condition: impl Fn() -> bool + Send + Sync + 'static,
    make: impl Fn() -> AnyView + Send + 'static,
) -> AnyView {
    fn boxed(
        condition: Box<dyn Fn() -> bool + Send + Sync>,
        make: Box<dyn Fn() -> AnyView + Send>,
    ) -> AnyView {
        keyed(condition, move |holds| if holds { make() } else { nothing() })
    }
    boxed(Box::new(condition), Box::new(make))
}

/// A disclosure that opens by itself when it `matters`. Its content is not built until it is open.
pub fn folded(
    title: &'static str,
    matters: Box<dyn Fn() -> bool + Send + Sync>,
    content: Box<dyn Fn() -> AnyView + Send>,
) -> AnyView {
    let is_open = RwSignal::new(false);
    let matters = Memo::new(move |_| matters());
    let toggled = move |event| {
        _ = is_open.try_set(event_target::<web_sys::HtmlDetailsElement>(&event).open())
    };
    view! {
        <details class="fold" prop:open=move || matters.get() || is_open.get_untracked() on:toggle=toggled>
            <summary>{title}</summary>
            {when(move || is_open.get() || matters.get(), content)}
        </details>
    }
    .into_any()
}
