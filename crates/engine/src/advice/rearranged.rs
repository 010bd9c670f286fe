//! Ideas that leave the kernel's demands alone: another size, grid or compilation mode.

use super::{Adviser, Idea};
use crate::catalog::Family;
use crate::hardware::Trait;
use crate::launch::Launch;
use crate::occupancy::{Kernel, Mode};
use crate::scenario::{Api, Mapping};
use crate::sweep::Knob;
use crate::terms::Terms;
use crate::text::{count, percent};

impl Adviser<'_> {
    pub fn fuller_stride(&self) -> Option<Idea> {
        let scenario = self.launch.scenario;
        (scenario.mapping == Some(Mapping::Stride)).then(|| Idea {
            change: "Fill the GPU exactly once".into(),
            how: "The loop needs no change.".into(),
            risk: "",
            aside: "",
            cost: 0.0,
            scenario: scenario.clone(),
        })
    }

    /// The size with the highest occupancy; of equals, the nearest.
    pub fn better_group_size(&self) -> Option<Idea> {
        let launch = self.launch;
        let wave = launch.wave()?;
        let distance = |items: u32| {
            f64::from(items.max(self.items)) / f64::from(items.min(self.items))
                + if items.is_power_of_two() { 0.0 } else { 1.0 }
        };
        let mut best = (self.fill.occupancy, 0.0, None);
        for items in (1..=launch.largest_group() / wave).map(|waves| waves * wave) {
            let occupancy = launch.fill_with(launch.kernel(), items)?.occupancy;
            if (occupancy, -distance(items)) > (best.0, best.1) {
                best = (occupancy, -distance(items), Some(items));
            }
        }
        let scenario = Knob::GroupSize.turn(launch.scenario, best.2?);
        let has_lds = launch.kernel().total_lds() > 0;
        Some(Idea {
            change: format!("Use {}s of {}", launch.terms.group, scenario.local?),
            how: match launch.required {
                Some(_) => "Change the launch and the kernel's required size.".into(),
                None => "Change the launch, and any launch bounds.".into(),
            },
            risk: if has_lds {
                "This holds only if the kernel's tile does not grow with the group."
            } else {
                "A kernel that assumes its group size must follow."
            },
            aside: "",
            cost: if has_lds { 0.6 } else { 0.0 },
            scenario,
        })
    }

    pub fn whole_rounds(&self) -> Option<Idea> {
        let rounds = self.rounds.filter(|rounds| rounds.count > 1 && rounds.last_fill < 0.5)?;
        let scenario = self
            .launch
            .scenario
            .striding((rounds.count - 1) * u128::from(self.fill.concurrent?))?;
        let groups = count(Launch::new(&scenario).groups?.total(), self.launch.terms.group);
        Some(Idea {
            change: format!(
                "Drop the last round, which is {} full, by launching {groups}",
                percent(rounds.last_fill)
            ),
            how: "Let them loop over the problem in strides of the grid.".into(),
            risk: "It helps only if the work can be cut finer than one group's share; otherwise some groups simply run twice.",
            aside: "",
            cost: 0.3,
            scenario,
        })
    }

    pub fn other_modes(&self) -> Vec<Idea> {
        let Launch { scenario, api, ref hardware, terms: Terms { wave, .. }, .. } = *self.launch;
        let kernel = scenario.kernel;
        let intel = hardware.family() == Family::Intel;
        let mut ideas = Vec::new();
        let mut suggest = |kernel: Kernel, change: String, how: String, risk| {
            let mut scenario = scenario.clone();
            scenario.kernel = kernel;
            ideas.push(Idea { change, how, risk, aside: "", cost: 0.5, scenario });
        };
        for &width in hardware.wave_widths() {
            let how = match width {
                _ if api == Api::Vulkan => format!("Set `requiredSubgroupSize` to {width}."),
                _ if api.is_graphics() => continue,
                _ if api == Api::Sycl && intel => {
                    format!("Use `[[sycl::reqd_sub_group_size({width})]]`.")
                }
                _ if intel => format!("Use `__attribute__((intel_reqd_sub_group_size({width})))`."),
                64 => "Compile with `-mwavefrontsize64`.".into(),
                _ => "Compile with `-mno-wavefrontsize64`.".into(),
            };
            let risk = "The register count changes with the width, and more waves of fewer lanes do no more work.";
            suggest(
                Kernel { wave: Some(width), ..kernel },
                format!("Use {wave}s of {width}"),
                how,
                risk,
            );
        }
        if hardware.has(Trait::Rdna) && !api.is_graphics() {
            let (mode, name, flag) = if kernel.mode == Some(Mode::Cu) {
                (Mode::Wgp, "WGP", "-mno-cumode")
            } else {
                (Mode::Cu, "CU", "-mcumode")
            };
            suggest(
                Kernel { mode: Some(mode), ..kernel },
                format!("Use {name} mode"),
                format!("Compile with `{flag}`."),
                "The mode changes how a group shares caches and LDS.",
            );
        }
        if let Some(&grf) = hardware.grf_modes().iter().rfind(|&&grf| grf < kernel.grf()) {
            let how = match kernel.grf() {
                256 if grf == 128 => "Drop the large-GRF flag (`-cl-intel-256-GRF-per-thread` or `-ze-opt-large-register-file`).".into(),
                _ => format!("Set the kernel's GRF size to {grf}."),
            };
            suggest(
                Kernel { grf: Some(grf), ..kernel },
                format!("Use {grf} GRF"),
                how,
                "With fewer registers the compiler may spill.",
            );
        }
        if kernel.carveout.is_some() {
            let how = "Set `cudaFuncAttributePreferredSharedMemoryCarveout` to 100.".into();
            suggest(
                Kernel { carveout: Some(100), ..kernel },
                "Raise the carve-out to 100%".into(),
                how,
                "Less is left for the L1 cache.",
            );
        }
        ideas
    }
}
