//! Drawings, in the page and as files.

use std::rc::Rc;

use leptos::prelude::*;

use super::button;
use crate::deferred::{Rest, with_rest};
use crate::drawing::Drawing;
use crate::state::app;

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

pub fn svg_button(
    label: &str,
    name: String,
    draw: impl Fn() -> Option<Drawing> + 'static,
) -> AnyView {
    saving_button(label, name, Rc::new(move |_| draw()))
}

pub type Draw = Rc<dyn Fn(&Rest) -> Option<Drawing>>;

/// For a picture whose code may have yet to arrive.
pub fn saving_button(label: &str, name: String, draw: Draw) -> AnyView {
    let scenario = app().scenario;
    button("quiet", label, move || {
        let (name, draw) = (name.clone(), draw.clone());
        with_rest(Box::new(move |rest| {
            if let Some((rest, drawing)) =
                rest.and_then(|rest| Some((rest, untrack(|| draw(rest))?)))
            {
                (rest.save_svg)(&name, drawing, &scenario.read_untracked());
            }
        }));
    })
}
