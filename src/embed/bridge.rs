//! Messages between the frame and its host. `docs/embedding.md` lists them.

use leptos::ev;
use leptos::prelude::*;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use wavefit_engine::{Report, Theme};

use crate::state::App;

const SOURCE: &str = "wavefit";

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Outgoing<'a> {
    Ready { source: &'static str },
    Size { source: &'static str, height: f64 },
    Report { source: &'static str, report: Option<&'a Report> },
}

impl Outgoing<'_> {
    /// Any site may embed the page, and nothing that it sends is secret from its host.
    fn send(&self) {
        if let (Ok(Some(host)), Ok(message)) =
            (window().parent(), self.serialize(&serde_wasm_bindgen::Serializer::json_compatible()))
        {
            _ = host.post_message(&message, "*");
        }
    }
}

pub fn connect(app: App, host_theme: RwSignal<Option<Theme>>) {
    window_event_listener(ev::message, move |event| {
        let field =
            |name: &str| js_sys::Reflect::get(&event.data(), &name.into()).ok()?.as_string();
        let sender = event.source().map(JsValue::from);
        if sender.is_none()
            || sender != window().parent().ok().flatten().map(JsValue::from)
            || field("source").as_deref() != Some(SOURCE)
        {
            return;
        }
        match (field("type").as_deref(), field("theme"), field("config")) {
            (Some("theme"), Some(name), _) => {
                host_theme.set(Theme::ALL.iter().copied().find(|theme| theme.name() == name))
            }
            (Some("config"), _, Some(config)) => app.open(&config),
            _ => {}
        }
    });
    Outgoing::Ready { source: SOURCE }.send();

    Effect::new(move || {
        let report = app.report.read();
        Outgoing::Report { source: SOURCE, report: (!app.is_faulty.get()).then_some(&*report) }
            .send();
    });

    let Some(body) = document().body() else { return };
    let measured = body.clone();
    let resized = Closure::<dyn Fn()>::new(move || {
        Outgoing::Size { source: SOURCE, height: measured.get_bounding_client_rect().height() }
            .send()
    });
    if let Ok(observer) = web_sys::ResizeObserver::new(resized.into_js_value().unchecked_ref()) {
        observer.observe(&body);
    }
}
