//! The wavefit page. A link, the form or an import sets the draft; everything else follows.

mod address;
mod browser;
mod deferred;
mod drawing;
mod embed;
mod examples;
mod form;
mod import;
mod markdown;
mod measure;
mod page;
mod panels;
mod state;
mod summary;
mod widgets;

use leptos::prelude::*;

/// Smaller and quicker than the default.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    std::panic::set_hook(Box::new(|panic| browser::show_crash(&panic.to_string())));
    if let Some(notice) = document().get_element_by_id("loading") {
        notice.remove();
    }
    mount_to_body(page::Page);
}
