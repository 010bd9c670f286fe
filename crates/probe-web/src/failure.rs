//! Why a probe did not reach its end.

use std::fmt;

use js_sys::Reflect;
use wasm_bindgen::JsValue;

#[derive(Debug)]
pub enum Failure {
    NoWebGpu,
    NoAdapter,
    DeviceLost,
    Cancelled,
    /// With the browser's own words.
    Refused(String),
}

impl Failure {
    /// From an exception or a `GPUError`, which is no `Error` but has a message too.
    pub fn refused(error: JsValue) -> Self {
        let message = Reflect::get(&error, &"message".into()).unwrap_or(error);
        Self::Refused(message.as_string().unwrap_or_else(|| "no reason given".into()))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoWebGpu => f.write_str(
                "This browser does not offer WebGPU, which the probe needs. \
                 Use one that does, and open the page over HTTPS or from localhost.",
            ),
            Self::NoAdapter => f.write_str(
                "WebGPU found no GPU adapter. Hardware acceleration may be switched off, \
                 or the browser may not support this GPU or its driver.",
            ),
            Self::DeviceLost => f.write_str(
                "The GPU device was lost during the probe, as happens when a driver resets \
                 or the computer sleeps. Run the probe again.",
            ),
            Self::Cancelled => f.write_str("The probe was cancelled."),
            Self::Refused(why) => write!(f, "The browser could not run the probe: {why}"),
        }
    }
}

impl std::error::Error for Failure {}
