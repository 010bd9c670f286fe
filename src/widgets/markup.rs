//! Text, blocks and tables.

use leptos::prelude::*;

/// Shown in place of a figure that cannot be known.
pub const UNKNOWN: &str = "–";

pub fn or_unknown(text: Option<String>) -> String {
    text.unwrap_or_else(|| UNKNOWN.into())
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

pub fn alert(message: RwSignal<String>) -> AnyView {
    view! { <p class="alert" role="alert" tabindex=move || message.read().contains('\n').then_some("0")>{move || message.get()}</p> }.into_any()
}
