//! `probe/probe.js`, and the plain objects that it returns.

use js_sys::{Function, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::AbortSignal;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = import)]
    fn import(address: &str) -> Promise;

    pub type Module;
    #[wasm_bindgen(method, js_name = default)]
    fn start(this: &Module) -> Promise;
    #[wasm_bindgen(method)]
    pub fn probe(this: &Module, on_progress: &Function, signal: &AbortSignal) -> Promise;
    #[wasm_bindgen(method, catch, js_name = tunerScript)]
    pub fn tuner_script(this: &Module, link: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch, js_name = readTuning)]
    pub fn read_tuning(this: &Module, bytes: &Uint8Array) -> Result<JsValue, JsValue>;
}

pub async fn load() -> Result<Module, JsValue> {
    let unreachable = |_| {
        JsValue::from(JsError::new(
            "The measuring code could not be downloaded. Check your connection and reload.",
        ))
    };
    let module: Module = JsFuture::from(import(&crate::address::absolute("probe/probe.js")))
        .await
        .map_err(unreachable)?
        .unchecked_into();
    JsFuture::from(module.start()).await.map_err(unreachable)?;
    Ok(module)
}

/// Reads a result field by field, which keeps a deserialiser out of the first download.
pub trait Fields {
    fn field(&self, name: &str) -> JsValue;

    fn text(&self, name: &str) -> String {
        self.field(name).as_string().unwrap_or_default()
    }

    fn number(&self, name: &str) -> Option<f64> {
        self.field(name).as_f64()
    }

    fn list(&self, name: &str) -> Vec<JsValue> {
        self.field(name).dyn_ref::<js_sys::Array>().map(js_sys::Array::to_vec).unwrap_or_default()
    }
}

impl Fields for JsValue {
    fn field(&self, name: &str) -> JsValue {
        js_sys::Reflect::get(self, &name.into()).unwrap_or_default()
    }
}
