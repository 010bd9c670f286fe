//! What the readers found, and how it joins what is already in the form.

use wasm_bindgen::prelude::*;
use wavefit_engine::{Device, Draft, Key, Scenario};

use crate::state::lists;

#[wasm_bindgen]
extern "C" {
    /// The result of `read` in the JavaScript API.
    pub type Findings;
    #[wasm_bindgen(method, getter = kernels)]
    fn raw_kernels(this: &Findings) -> Vec<Finding>;
    #[wasm_bindgen(method, getter = devices)]
    fn raw_devices(this: &Findings) -> Vec<Finding>;

    type Finding;
    #[wasm_bindgen(method, indexing_getter)]
    fn text(this: &Finding, field: &JsValue) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn notes(this: &Finding) -> Vec<String>;
    #[wasm_bindgen(method, getter)]
    fn unstated(this: &Finding) -> js_sys::Array;
}

impl Findings {
    pub fn kernels(&self) -> Vec<FoundKernel> {
        let fields = ["demangled", "vendor", "arch", "spills", "query"].map(JsValue::from);
        let kernel = |found: &Finding| {
            let [name, vendor, arch, spills, query] =
                fields.each_ref().map(|field| found.text(field).unwrap_or_default());
            FoundKernel {
                name,
                vendor,
                arch,
                spills,
                query,
                unstated: found.unstated().join(",").into(),
            }
        };
        self.raw_kernels().iter().map(kernel).collect()
    }

    pub fn devices(&self) -> Vec<FoundDevice> {
        let device = |found: &Finding| {
            let [name, link] =
                ["name", "link"].map(|field| found.text(&field.into()).unwrap_or_default());
            FoundDevice { name, link, notes: found.notes() }
        };
        self.raw_devices().iter().map(device).collect()
    }
}

/// A text that the file does not state is empty.
#[derive(Clone, Default)]
pub struct FoundKernel {
    pub name: String,
    pub vendor: String,
    pub arch: String,
    pub spills: String,
    pub query: String,
    /// Link keys, joined by commas.
    pub unstated: String,
}

#[derive(Clone)]
pub struct FoundDevice {
    pub name: String,
    pub link: String,
    pub notes: Vec<String>,
}

fn describes_device(key: Key) -> bool {
    use Key::*;
    matches!(
        key,
        Device
            | Units
            | Api
            | MaxGroup
            | MaxLocal
            | MaxGroups
            | MaxLds
            | NonUniform
            | EmptyRange
            | AddressBits
            | Latency
            | Bandwidth
            | LdsSteps
            | Hardware(_)
    )
}

impl FoundKernel {
    pub fn lacks(&self, key: Key) -> bool {
        lists(&self.unstated, key)
    }

    pub fn is_open_in(&self, form: &Scenario) -> bool {
        let is_for_gpu = self.arch.is_empty() || self.arch == form.device.architecture().id();
        is_for_gpu
            && form
                .name
                .as_ref()
                .is_some_and(|name| name == Draft::from_query(&self.query).0.get(Key::Name))
    }

    /// Takes what it lacks from another file about the same kernel, such as Triton's JSON from its
    /// cubin, and says whether there was anything.
    pub fn complete_from(&mut self, other: &Self) -> bool {
        let gaps: Vec<Key> =
            Key::all().filter(|&key| self.lacks(key) && !other.lacks(key)).collect();
        if gaps.is_empty() || (&self.name, &self.arch) != (&other.name, &other.arch) {
            return false;
        }
        let [mut draft, known] =
            [&self.query, &other.query].map(|query| Draft::from_query(query).0);
        gaps.into_iter().for_each(|key| draft.set(key, known.get(key)));
        self.query = draft.query();
        self.unstated = Key::all()
            .filter(|&key| self.lacks(key) && other.lacks(key))
            .map(Key::name)
            .collect::<Vec<_>>()
            .join(",");
        true
    }

    /// The file's figures, and the form's GPU and launch where the file has none. Whatever
    /// matters and did not come from the file is marked as assumed.
    pub fn applied_to(&self, form: &Scenario) -> Draft {
        let mut draft = Draft::from_query(&self.query).0;
        let is_on_forms_gpu = match self.arch.as_str() {
            "" => form.device.family().vendor().eq_ignore_ascii_case(&self.vendor),
            arch => form.device.architecture().id() == arch,
        };
        let has_grid = !draft.get(Key::Groups).is_empty();
        let has_size = [Key::Local, Key::Required].iter().any(|&key| !draft.get(key).is_empty());
        let carries_over = |key| match key {
            Key::Local => !has_size,
            Key::Global | Key::Groups => !has_grid,
            Key::Tab | Key::Compare => true,
            _ => is_on_forms_gpu && describes_device(key),
        };
        for key in Key::all().filter(|&key| carries_over(key)) {
            if let Some(text) = form.get(key).filter(|_| draft.get(key).is_empty()) {
                draft.set(key, &text);
            }
        }
        let fill_in = |draft: &mut Draft, key, text: String| {
            if draft.get(key).is_empty() {
                draft.set(key, &text);
            }
        };
        let required = draft.get(Key::Required).into();
        fill_in(&mut draft, Key::Local, required);
        fill_in(&mut draft, Key::Device, self.arch.clone());
        if let (Ok(most), Some(local), false) =
            (draft.get(Key::KernelMax).parse::<u128>(), form.local, has_size)
        {
            draft.set(
                Key::Local,
                &if local.total() > most { most.to_string() } else { local.compact() },
            );
        }
        let assumed = self.unstated.split(',').filter(|&name| match Key::find(name) {
            Some(key @ (Key::Device | Key::Local)) => !draft.get(key).is_empty(),
            key => key.is_some(),
        });
        draft.set(Key::Assumed, &assumed.collect::<Vec<_>>().join(","));
        draft
    }
}

impl FoundDevice {
    pub fn device(&self) -> Option<Device> {
        Device::find(Draft::from_query(&self.link).0.get(Key::Device))
    }

    pub fn is_listed(&self) -> bool {
        self.device().is_some_and(|device| device.family() != wavefit_engine::Family::Generic)
    }

    /// The form's kernel and launch on this device, with its unit count and driver limits.
    pub fn applied_to(&self, form: &Scenario) -> String {
        let mut moved = self.device().map_or_else(|| form.clone(), |device| form.on(device));
        if let Some(assumed) = &mut moved.assumed {
            assumed.retain(|&key| key != Key::Device);
        }
        moved.assumed.take_if(|assumed| assumed.is_empty());
        let mut draft = Draft::from(&moved);
        Key::all()
            .filter(|&key| describes_device(key) && key != Key::Api)
            .for_each(|key| draft.set(key, ""));
        Draft::from_query(&self.link).0.fields().for_each(|(key, text)| draft.set(key, text));
        draft.query()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kernel_takes_from_the_form_only_what_its_file_leaves_open() {
        let form =
            Scenario::from_link("device=mi300x&units=38&local=512&global=4096&regs=99&dyn_lds=64")
                .unwrap();
        let applied = |vendor: &str, arch: &str, query: &str, unstated: &str| {
            let kernel = FoundKernel {
                vendor: vendor.into(),
                arch: arch.into(),
                query: query.into(),
                unstated: unstated.into(),
                ..FoundKernel::default()
            };
            kernel.applied_to(&form).query()
        };
        assert_eq!(
            applied("amd", "", "regs=8", "device,local"),
            "device=mi300x&units=38&local=512&global=4096&regs=8&assumed=device,local"
        );
        assert_eq!(
            applied("amd", "gfx906", "regs=8&kernel_max=256", "local"),
            "device=gfx906&local=256&global=4096&regs=8&kernel_max=256&assumed=local"
        );
        assert_eq!(
            applied("nvidia", "sm_90", "local=128&groups=7", ""),
            "device=sm_90&local=128&groups=7"
        );
        // No GPU fits, so the form asks for one.
        assert_eq!(
            applied("intel", "", "reqd=16x16", "device"),
            "local=16x16&global=4096&reqd=16x16"
        );
    }
}
