//! The link's keys: the one table of what each is called, where it lives and how it is read.

use std::fmt;

use super::spelling::{Parsed, too_many_axes, whole};
use super::value::{
    self, Written, bytes, flag, grid_size, local_size, named, positive, proper, registers, several,
};
use super::{Api, Grid, Scenario};
use crate::catalog::Family;
use crate::extent::Extent;
use crate::hardware::{Figure, Trait};
use crate::text::list;

macro_rules! keys {
    ($($variant:ident $name:literal $(=> $($field:ident).+ = $read:expr)?;)+) => {
        /// A key of the link, which is also a field of the form.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Key {
            $(#[doc = concat!("`", $name, "`")] $variant,)+
            /// `hw_` and a figure's name.
            Hardware(Figure),
        }

        impl Key {
            /// Every key, in the order of a canonical link.
            pub fn all() -> impl Iterator<Item = Self> {
                const PLAIN: &[Key] = &[$(Key::$variant),+];
                PLAIN.iter().copied().chain(Figure::all().map(Self::Hardware))
            }

            /// Its name in links.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                    Self::Hardware(figure) => figure.key(),
                }
            }
        }

        impl Scenario {
            fn set_field(&mut self, key: Key, text: &str) -> Parsed<()> {
                match key {
                    $($(Key::$variant => self.$($field).+ = $read(text)?.into(),)?)+
                    _ => {}
                }
                Ok(())
            }

            fn field(&self, key: Key) -> Option<String> {
                match key {
                    $($(Key::$variant => self.$($field).+.written(),)?)+
                    _ => None,
                }
            }
        }
    };
}

keys! {
    Version "v";
    Device "device";
    Units "units" => units = |text| whole(text, 1..=65536);
    Api "api" => api = named::<Api>;
    Local "local" => local = local_size;
    Global "global";
    Groups "groups";
    Problem "problem" => problem = |text| proper(grid_size(text)?);
    Mapping "mapping" => mapping = named::<super::Mapping>;
    Regs "regs" => kernel.regs = registers;
    Agprs "agprs" => kernel.agprs = registers;
    Sgprs "sgprs" => kernel.sgprs = registers;
    Lds "lds" => kernel.lds = bytes;
    DynLds "dyn_lds" => kernel.dyn_lds = bytes;
    Wave "wave" => kernel.wave = |text| whole(text, 1..=1024);
    Mode "mode" => kernel.mode = named::<crate::Mode>;
    Grf "grf" => kernel.grf = |text| whole(text, 1..=1024);
    Carveout "carveout" => kernel.carveout = |text: &str| whole(text.trim_end_matches('%'), 0..=100);
    Barriers "barriers" => kernel.barriers = |text| whole(text, 0..=32);
    KernelMax "kernel_max" => kernel_max = positive;
    Required "reqd" => required = |text| proper(local_size(text)?);
    ArchSpecific "arch_specific" => arch_specific = flag;
    OptIn "opt_in" => opt_in = flag;
    Cooperative "cooperative" => cooperative = flag;
    Cluster "cluster" => cluster = |text| proper(local_size(text)?);
    Portable "portable" => driver.portable = named::<super::Portable>;
    MaxGroup "max_group" => driver.max_group = positive;
    MaxLocal "max_local" => driver.max_local = |text| proper(local_size(text)?);
    MaxGroups "max_groups" => driver.max_groups = |text| proper(grid_size(text)?);
    MaxLds "max_lds" => driver.max_lds = bytes;
    NonUniform "non_uniform" => driver.non_uniform = flag;
    EmptyRange "empty_range" => driver.empty_range = flag;
    AddressBits "address_bits" => driver.address_bits = |text| whole(text, 32..=64);
    Latency "latency" => memory.latency_ns = |text| whole(text, 1..=100_000);
    Bandwidth "bandwidth" => memory.bandwidth_gb_per_s = |text| whole(text, 1..=1_000_000);
    InFlight "in_flight" => memory.in_flight = |text| whole(text, 1..=4096);
    Compare "compare" => rivals = value::rivals;
    Name "name" => name = |text: &str| Parsed::Ok(text.to_owned());
    Assumed "assumed" => assumed = |text| several(text, value::key);
    Tab "tab" => view.tab = value::tab;
    Theme "theme" => view.theme = named::<super::Theme>;
    Embed "embed" => view.embed = flag;
    Panels "panels" => view.panels = |text| several(text, named::<super::Panel>);
    Edit "edit" => view.edit = |text| several(text, value::key);
    LdsSteps "hw_lds_steps" => lds_steps = value::lds_steps;
}

impl Key {
    /// The key of this name.
    pub fn find(name: &str) -> Option<Self> {
        Self::all().find(|key| key.name() == name)
    }

    /// Whether the key has any effect with this scenario's GPU and API.
    pub fn applies_to(self, scenario: &Scenario) -> bool {
        let (hardware, api) = (scenario.device.hardware(), scenario.api());
        let family = hardware.family();
        let cuda_rules = family == Family::Nvidia && api.is_cuda_like();
        match self {
            Self::Regs => !matches!(family, Family::Intel | Family::Generic),
            Self::Agprs => scenario.hardware()[Figure::AgprsPerItem] > 0,
            Self::Sgprs => family == Family::Gcn,
            Self::Wave => !family.has_occupancy() || hardware.wave_widths().len() > 1,
            Self::Mode => hardware.has(Trait::Rdna),
            Self::Grf => hardware.grf_modes().len() > 1,
            Self::Carveout => {
                family == Family::Nvidia && !scenario.hardware().lds_steps().is_empty()
            }
            Self::Barriers | Self::LdsSteps => matches!(family, Family::Nvidia | Family::Intel),
            Self::ArchSpecific => cuda_rules && hardware.has(Trait::ArchSpecificTarget),
            Self::OptIn => cuda_rules,
            Self::Cluster => api == Api::Cuda,
            Self::Portable => matches!(api, Api::Vulkan | Api::WebGpu),
            Self::NonUniform => matches!(api, Api::OpenCl2 | Api::OpenCl3),
            Self::EmptyRange | Self::AddressBits => api.is_opencl(),
            Self::Hardware(figure) => figure.belongs_to(family),
            _ => true,
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Scenario {
    /// A key's canonical text, or `None` if a link leaves it out.
    pub fn get(&self, key: Key) -> Option<String> {
        match (key, self.grid) {
            (Key::Device, _) => Some(self.device.id().into()),
            (Key::Global, Some(Grid::Global(size))) | (Key::Groups, Some(Grid::Groups(size))) => {
                Some(size.compact())
            }
            (Key::Hardware(figure), _) => self
                .overrides
                .iter()
                .find(|(other, _)| *other == figure)
                .map(|(_, value)| value.to_string()),
            _ => self.field(key),
        }
    }

    /// Keys must come in their order, each once.
    pub(super) fn set(&mut self, key: Key, text: &str) -> Parsed<()> {
        match key {
            Key::Version if text != "1" => {
                return Err(format!(
                    "This link has format version “{text}”, and this wavefit reads version 1."
                ));
            }
            Key::Global => self.grid = Some(Grid::Global(grid_size(text)?)),
            Key::Groups if self.grid.is_some() => {
                return Err("Give the grid as `global` or as `groups`, not as both.".into());
            }
            Key::Groups => self.grid = Some(Grid::Groups(grid_size(text)?)),
            Key::Hardware(figure) => self.overrides.push((figure, whole(text, figure.range())?)),
            _ => self.set_field(key, text)?,
        }
        Ok(())
    }

    /// Refuses a well-formed value that cannot go with this GPU or API.
    pub(super) fn admits(&self, key: Key) -> Parsed<()> {
        let hardware = self.hardware();
        let only = |offered: &[u32], what: &str| {
            let offered: Vec<String> = offered.iter().map(u32::to_string).collect();
            Err(format!("{} has {what} of {} only.", self.device.name(), list(&offered, "or")))
        };
        // Only OpenCL's `work_dim` can even ask for a fourth axis, and it has an error for that.
        let expressible = |size: Option<Extent>| match size {
            Some(size) if size.rank() > 3 && !self.api().is_opencl() => {
                Err(too_many_axes(size.rank()))
            }
            _ => Ok(()),
        };
        match key {
            Key::Wave if self.kernel.wave.is_some_and(|wave| !hardware.offers_wave(wave)) => {
                match hardware.wave_widths() {
                    [] => only(&[hardware[Figure::Wave]], "a wave width"),
                    widths => only(widths, "a wave width"),
                }
            }
            Key::Grf
                if hardware.family() == Family::Intel
                    && !hardware.grf_modes().contains(&self.kernel.grf()) =>
            {
                only(hardware.grf_modes(), "a GRF mode")
            }
            Key::Barriers if hardware.family() == Family::Nvidia && self.kernel.barriers() > 16 => {
                Err("A block has at most 16 barriers.".into())
            }
            Key::Local => expressible(self.local),
            Key::Global | Key::Groups => {
                expressible(self.grid.map(|(Grid::Global(size) | Grid::Groups(size))| size))
            }
            _ => Ok(()),
        }
    }
}
