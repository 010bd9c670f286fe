//! Pasted and dropped tool output. The readers themselves run in a worker: `public/reader.js`.

mod drop_zone;
mod found;
mod rows;
mod table;

use std::sync::Arc;
use std::time::Duration;

use js_sys::Array;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wavefit_engine::text::{count, list};
use wavefit_engine::{Key, Panel, Scenario};
use web_sys::{MessageEvent, Worker, WorkerOptions, WorkerType};

pub use drop_zone::drop_zone;
pub use table::kernels;

use crate::deferred::{UNREACHABLE, with_rest};
use crate::state::{App, app};
use found::{Findings, FoundDevice, FoundKernel};

/// Enough to download the readers on a slow line, and then read the largest file allowed.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub struct Imports {
    app: App,
    kernels: RwSignal<Arc<[FoundKernel]>>,
    /// The kernels of the import before, to show what rose or fell.
    earlier: RwSignal<Arc<[FoundKernel]>>,
    devices: RwSignal<Vec<FoundDevice>>,
    filter: RwSignal<String>,
    sort: RwSignal<Option<table::Sort>>,
    /// The form before and after a kernel was last opened.
    displaced: StoredValue<Option<(Scenario, Scenario)>>,
    /// What is in the paste box. It stays there until it has been understood.
    text: RwSignal<String>,
    status: RwSignal<String>,
    error: RwSignal<String>,
    worker: StoredValue<Option<Worker>, LocalStorage>,
    deadline: StoredValue<Option<TimeoutHandle>>,
}

impl Imports {
    pub fn new() -> Self {
        Self {
            app: app(),
            kernels: RwSignal::default(),
            earlier: RwSignal::default(),
            devices: RwSignal::default(),
            filter: RwSignal::default(),
            sort: RwSignal::default(),
            displaced: StoredValue::new(None),
            text: RwSignal::default(),
            status: RwSignal::default(),
            error: RwSignal::default(),
            worker: StoredValue::new_local(None),
            deadline: StoredValue::new(None),
        }
    }

    fn read(self, blobs: Array) {
        self.status.set("Reading…".into());
        with_rest(Box::new(move |rest| match rest {
            Some(rest) => (rest.read)(self, &blobs),
            None => self.fail(UNREACHABLE.into()),
        }));
    }

    fn set_deadline(self, deadline: Option<TimeoutHandle>) {
        std::mem::replace(&mut *self.deadline.write_value(), deadline)
            .inspect(TimeoutHandle::clear);
    }

    fn give_up(self, why: &str) {
        self.worker.write_value().take().inspect(Worker::terminate);
        self.fail(why.into());
    }

    pub fn send_to_worker(self, blobs: &Array) {
        self.set_deadline(
            set_timeout_with_handle(
                move || self.give_up("Reading took too long, and was stopped. Try a smaller part."),
                PATIENCE,
            )
            .ok(),
        );
        let worker = self.worker.get_value().map_or_else(|| self.start_worker(), Ok);
        if let Err(error) = worker.and_then(|worker| worker.post_message(blobs)) {
            self.fail(crate::browser::message_of(&error));
        }
    }

    fn start_worker(self) -> Result<Worker, JsValue> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options("reader.js", &options)?;
        let answered = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
            self.set_deadline(None);
            match event.data().as_string() {
                Some(error) => self.fail(error),
                None => self.take(&event.data().unchecked_into()),
            }
        });
        let broke = Closure::<dyn Fn()>::new(move || {
            self.set_deadline(None);
            self.give_up("The readers could not be started. Check your connection and try again.");
        });
        worker.set_onmessage(Some(answered.into_js_value().unchecked_ref()));
        worker.set_onerror(Some(broke.into_js_value().unchecked_ref()));
        self.worker.set_value(Some(worker.clone()));
        Ok(worker)
    }

    fn fail(self, error: String) {
        self.status.set(String::new());
        self.error.set(error);
    }

    /// The form as its user left it: one kernel's own launch is not assumed for the next.
    fn form(self) -> Scenario {
        let mut form = self.app.typed.get();
        if let Some((before, after)) = &*self.displaced.read_value() {
            form.local = if form.local == after.local { before.local } else { form.local };
            form.grid = if form.grid == after.grid { before.grid } else { form.grid };
        }
        form
    }

    fn open(self, kernel: &FoundKernel) {
        let before = untrack(|| self.form());
        self.app.go(&kernel.applied_to(&before).query());
        self.displaced.set_value(Some((before, self.app.typed.get_untracked())));
    }

    /// One finding fills the form at once; several are left to choose from.
    fn take(self, findings: &Findings) {
        let (app, mut kernels, devices) = (self.app, findings.kernels(), findings.devices());
        let found = [(kernels.len(), "kernel"), (devices.len(), "device")];
        let found: Vec<String> =
            found.iter().filter(|(n, _)| *n > 0).map(|&(n, noun)| count(n as u64, noun)).collect();
        self.status.set(format!("Read {}.", list(&found, "and")));
        self.error.set(String::new());
        self.text.set(String::new());

        let mut gpus = devices.iter().filter(|device| device.is_listed());
        let only_device = gpus
            .next()
            .filter(|first| gpus.all(|other| other.link == first.link))
            .or(devices.first().filter(|_| devices.len() == 1));
        if let Some(device) = only_device {
            let link = device.applied_to(&app.typed.read());
            app.go(&link);
        }
        let earlier = self.kernels.get_untracked();
        let is_joined = match (&mut kernels[..], &earlier[..]) {
            ([kernel], [other]) => kernel.complete_from(other),
            _ => false,
        };
        let form = app.typed.get_untracked();
        let rebuilt = kernels.iter().find(|kernel| kernel.is_open_in(&form));
        if let Some(kernel) = rebuilt.or(kernels.first().filter(|_| kernels.len() == 1)) {
            self.open(kernel);
        }
        let has_choice = kernels.len() > 1 || !devices.is_empty() && only_device.is_none();
        if !devices.is_empty() {
            self.devices.set(devices);
        }
        if !kernels.is_empty() {
            self.earlier.set(if is_joined { Arc::default() } else { earlier });
            self.kernels.set(kernels.into());
        }
        app.edit(Key::Tab, Panel::Kernels.name());
        if has_choice {
            request_animation_frame(|| crate::browser::reveal("open-tab"));
        }
    }
}
