//! Small pieces that several panels share. They return `AnyView`, so each is compiled once.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::browser;
use crate::drawing::Drawing;
use crate::state::app;

/// Shown in place of a figure that cannot be known.
pub const UNKNOWN: &str = "–";

pub fn or_unknown(text: Option<String>) -> String {
    text.unwrap_or_else(|| UNKNOWN.into())
}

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

pub fn all(views: Vec<AnyView>) -> AnyView {
    views.into_any()
}

pub fn nothing() -> AnyView {
    all(Vec::new())
}

pub fn text(text: impl Into<String>) -> AnyView {
    text.into().into_any()
}

/// A sentence of the engine's, whose backticks mark code.
pub fn prose(sentence: &str) -> AnyView {
    let part = |(i, part): (usize, &str)| {
        if i % 2 == 0 { text(part) } else { view! { <code>{part.to_owned()}</code> }.into_any() }
    };
    all(sentence.split('`').enumerate().map(part).collect())
}

pub fn block(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}

pub fn span(class: &'static str, content: AnyView) -> AnyView {
    view! { <span class=class>{content}</span> }.into_any()
}

pub fn paragraph(class: &'static str, sentence: &str) -> AnyView {
    view! { <p class=class>{prose(sentence)}</p> }.into_any()
}

pub fn note(sentence: &str) -> AnyView {
    paragraph("note", sentence)
}

pub fn heading(title: &str) -> AnyView {
    view! { <h3>{title.to_owned()}</h3> }.into_any()
}

pub fn card(class: &'static str, title: AnyView, content: Vec<AnyView>) -> AnyView {
    view! { <section class=format!("card {class}")><h2>{title}</h2>{content}</section> }.into_any()
}

pub fn button(class: &'static str, label: &str, action: impl Fn() + 'static) -> AnyView {
    fn boxed(class: &'static str, label: String, action: Box<dyn Fn()>) -> AnyView {
        view! { <button type="button" class=class on:click=move |_| action()>{label}</button> }
            .into_any()
    }
    boxed(class, label.into(), Box::new(action))
}

/// A button that moves to another scenario.
pub fn apply(label: &str, link: &str) -> AnyView {
    let (app, link) = (app(), link.to_owned());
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
            if browser::copy(&content).await.is_err() {
                _ = window().prompt_with_message_and_default(
                    "The clipboard is not available. Copy this:",
                    &content,
                );
                return;
            }
            shown.try_set("Copied");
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

pub fn column(title: &str) -> AnyView {
    view! { <th scope="col">{title.to_owned()}</th> }.into_any()
}

pub fn columns(titles: &[&str]) -> Vec<AnyView> {
    titles.iter().map(|title| column(title)).collect()
}

/// A table that scrolls by itself where the screen is narrow.
pub fn table(
    class: &'static str,
    label: &'static str,
    columns: Vec<AnyView>,
    rows: Vec<Vec<AnyView>>,
) -> AnyView {
    let cell = |content: AnyView| view! { <td>{content}</td> };
    let row = |cells: Vec<AnyView>| view! { <tr>{cells.into_iter().map(cell).collect_view()}</tr> };
    view! {
        <div class="scroller" role="region" aria-label=label tabindex="0">
            <table class=class>
                <thead><tr>{columns}</tr></thead>
                <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}

pub fn picture(drawing: Drawing) -> AnyView {
    view! { <div class="picture" inner_html=drawing.svg()></div> }.into_any()
}

/// A picture that follows its signals, and rewrites only the layers that changed.
pub fn live_picture(draw: Box<dyn Fn() -> Option<Drawing>>) -> AnyView {
    let holder = NodeRef::<leptos::html::Div>::new();
    Effect::new(move |before: Option<Option<Drawing>>| {
        let (holder, drawing) = (holder.get()?, draw());
        match (holder.first_element_child(), before.flatten(), &drawing) {
            (Some(svg), Some(before), Some(drawing)) if before.height == drawing.height => {
                _ = svg.set_attribute("aria-label", &drawing.description);
                let mut layer = svg.last_element_child()?;
                for (old, new) in before.layers.iter().zip(&drawing.layers).rev() {
                    if old != new {
                        layer.set_inner_html(new);
                    }
                    layer = layer.previous_element_sibling()?;
                }
            }
            _ => holder.set_inner_html(&drawing.as_ref().map(Drawing::svg).unwrap_or_default()),
        }
        drawing
    });

    view! { <div class="picture" node_ref=holder></div> }.into_any()
}

pub fn save_svg(name: &str, drawing: &Drawing) {
    browser::download(&format!("wavefit-{name}.svg"), "image/svg+xml", &drawing.svg());
}

pub fn svg_button(
    label: &str,
    name: String,
    draw: impl Fn() -> Option<Drawing> + 'static,
) -> AnyView {
    button("quiet", label, move || {
        if let Some(drawing) = untrack(&draw) {
            save_svg(&name, &drawing);
        }
    })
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

pub fn alert(message: RwSignal<String>) -> AnyView {
    view! { <p class="alert" role="alert">{move || message.get()}</p> }.into_any()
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
