//! A round trip through [Kernel Tuner](https://github.com/KernelTuner/kernel_tuner): a script goes
//! out, and its results come back.

mod python_json;
mod results;
mod script;

pub use results::{ReadError, Timing, Tuning};
pub use script::{ScriptError, script};
