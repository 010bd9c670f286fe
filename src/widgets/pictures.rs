//! Drawings, in the page and as files.

use leptos::prelude::*;

use super::button;
use crate::browser;
use crate::drawing::Drawing;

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
