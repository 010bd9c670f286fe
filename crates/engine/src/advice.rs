//! What to change for more occupancy, and what can grow for nothing.

use crate::catalog::Family;
use crate::hardware::{Figure, Trait};
use crate::launch::{Launch, last_where};
use crate::occupancy::{Fill, Kernel, Mode, Resource};
use crate::rounds::Rounds;
use crate::scenario::{Api, Scenario};
use crate::sweep::Knob;
use crate::terms::Terms;
use crate::text::{count, list, number, percent};

/// Compilers will not go far below this, whatever they are asked.
const FEWEST_REGISTERS: u32 = 16;
/// A smaller rise in average occupancy is not worth restructuring a kernel for.
const WORTHWHILE_TAIL_GAIN: f64 = 0.05;

/// A valid launch with higher occupancy, or the same occupancy in fuller rounds.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Advice {
    /// The change and its gain.
    pub message: String,
    /// How to make the change.
    pub how: String,
    /// What it may cost.
    pub risk: &'static str,
    /// The scenario after the change.
    pub link: String,
    /// The occupancy after it.
    pub occupancy: f64,
    /// The average occupancy after it.
    pub average_occupancy: Option<f64>,
}

/// How far an input can rise before a unit loses a group or the launch fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Headroom {
    /// Which input.
    pub knob: Knob,
    /// The most that costs nothing.
    pub most: u32,
    /// How much more that is than now.
    pub spare: u32,
}

pub(crate) fn headroom(launch: &Launch) -> Vec<Headroom> {
    let headroom = |knob: Knob| {
        let (now, items, groups) = (knob.current(launch)?, launch.items()?, launch.fill()?.groups);
        let is_free = |value| {
            launch
                .try_out(&knob.set(*launch.kernel(), value), items)
                .is_some_and(|(fill, launches)| launches && fill.groups == groups)
        };
        let most = last_where(now, knob.most(launch)?, &is_free);
        is_free(now).then_some(Headroom { knob, most, spare: most - now })
    };
    [Knob::Regs, Knob::Sgprs, Knob::Lds].into_iter().filter_map(headroom).collect()
}

/// A change whose gain is yet to be checked.
struct Idea {
    change: String,
    how: String,
    risk: &'static str,
    aside: &'static str,
    /// Roughly, the share of the kernel that has to give way.
    cost: f64,
    scenario: Scenario,
}

struct Adviser<'a> {
    launch: &'a Launch<'a>,
    items: u32,
    fill: Fill,
    rounds: Option<Rounds>,
}

pub(crate) fn advise(launch: &Launch) -> Vec<Advice> {
    let (Some(items), Some(fill)) = (launch.items(), launch.fill()) else { return Vec::new() };
    let rounds = launch.groups.and_then(|groups| Rounds::new(groups.total(), &fill));
    let adviser = Adviser { launch, items, fill, rounds };

    let mut ideas = adviser.leaner_kernels();
    ideas.extend(adviser.better_group_size());
    ideas.extend(adviser.whole_rounds());
    ideas.extend(adviser.other_modes());

    let mut ranked: Vec<(f64, Advice)> = Vec::new();
    for (merit, advice) in ideas.into_iter().filter_map(|idea| adviser.judge(idea)) {
        if ranked.iter().all(|(_, other)| other.link != advice.link) {
            ranked.insert(ranked.partition_point(|(other, _)| *other >= merit), (merit, advice));
        }
    }
    ranked.into_iter().map(|(_, advice)| advice).collect()
}

impl Adviser<'_> {
    /// Keeps an idea only if it is a valid launch that gains. Its merit is that gain, over the
    /// whole launch where there is a grid, discounted by its cost.
    fn judge(&self, idea: Idea) -> Option<(f64, Advice)> {
        let next = Launch::new(&idea.scenario);
        let fill = next.fill().filter(|_| next.is_valid())?;
        let rounds = next.groups.and_then(|groups| Rounds::new(groups.total(), &fill));
        let gain = fill.occupancy - self.fill.occupancy;
        let average_gain = rounds
            .zip(self.rounds)
            .map_or(gain, |(new, old)| new.average_occupancy - old.average_occupancy);
        if !(gain > 0.0 && average_gain > -1e-9
            || gain == 0.0 && average_gain >= WORTHWHILE_TAIL_GAIN)
        {
            return None;
        }
        let outcome = match rounds.zip(self.rounds) {
            Some((new, old)) if gain == 0.0 => format!(
                "{} on average instead of {}",
                percent(new.average_occupancy),
                percent(old.average_occupancy)
            ),
            Some((new, old)) if new.count < old.count => {
                format!("{}, and {}", percent(fill.occupancy), count(new.count, "round"))
            }
            Some((new, _)) if average_gain < 1e-9 => format!(
                "{}, though this grid still takes {}",
                percent(fill.occupancy),
                count(new.count, "round")
            ),
            _ => percent(fill.occupancy),
        };
        let link = idea.scenario.link();
        Scenario::from_link(&link).ok()?;
        let advice = Advice {
            message: format!("{}: {outcome}.{}", idea.change, idea.aside),
            how: idea.how,
            risk: idea.risk,
            link,
            occupancy: fill.occupancy,
            average_occupancy: rounds.map(|rounds| rounds.average_occupancy),
        };
        Some(((average_gain + gain / 10.0) * (1.0 - idea.cost).powi(2), advice))
    }

    /// The least that buys one more group. Registers come in coarse steps, so a joint change may
    /// pay for more groups than that: offer to take those as well.
    fn leaner_kernels(&self) -> Vec<Idea> {
        let target = self.fill.groups + 1;
        let Some(next) = self.lean_enough_for(target) else { return Vec::new() };
        let allowance = self.launch.hardware.allowance(&next.scenario.kernel, self.items);
        let paid_for = self
            .fill
            .allowance
            .limiters()
            .filter_map(|resource| Some(allowance?.by(resource)))
            .max();
        let further = paid_for
            .filter(|&groups| groups > target)
            .and_then(|groups| self.lean_enough_for(groups));
        further.into_iter().chain([next]).collect()
    }

    fn lean_enough_for(&self, groups: u32) -> Option<Idea> {
        let launch = self.launch;
        let mut scenario = launch.scenario.clone();
        let (mut cuts, mut hows, mut cost, mut risk) =
            (Vec::new(), Vec::new(), 0.0_f64, "Smaller tiles reuse less data.");
        for &resource in
            Resource::ALL.iter().filter(|&&resource| self.fill.allowance.by(resource) < groups)
        {
            let kernel = scenario.kernel;
            let (knob, least) = match resource {
                Resource::Regs if launch.family() == Family::TeraScale => (Knob::Regs, 2),
                Resource::Regs => (
                    Knob::Regs,
                    FEWEST_REGISTERS
                        / if launch.hardware.has(Trait::RegistersPerGroup) { 2 } else { 1 },
                ),
                Resource::Sgprs => (Knob::Sgprs, FEWEST_REGISTERS),
                Resource::Lds => (Knob::Lds, 1),
                Resource::Barriers if kernel.barriers() > 1 && launch.family() != Family::Gcn => {
                    let barriers = Some(launch.hardware[Figure::BarrierSlots] / groups)
                        .filter(|&barriers| barriers > 0)?;
                    scenario.kernel.barriers = Some(barriers);
                    cuts.push(format!("named barriers to {barriers}"));
                    hows.push("Number the barriers from 0, and reuse them.".to_owned());
                    continue;
                }
                _ => return None,
            };
            let allows = |kernel: Kernel| {
                launch
                    .hardware
                    .allowance(&kernel, self.items)
                    .is_some_and(|allowance| allowance.by(resource) >= groups)
            };
            if resource == Resource::Regs && kernel.agprs > 0 && !allows(knob.set(kernel, least)) {
                let regs = kernel.regs.map(|regs| {
                    regs.min(if launch.hardware.has(Trait::SeparateAgprs) { least } else { regs })
                });
                let with = |agprs| Kernel {
                    agprs,
                    regs: if launch.hardware.has(Trait::SeparateAgprs) {
                        kernel.regs.map(|own| own.min(agprs)).max(regs)
                    } else {
                        regs
                    },
                    ..kernel
                };
                let agprs = Some(last_where(0, kernel.agprs, &|agprs| allows(with(agprs))))
                    .filter(|&agprs| agprs > 0)?;
                scenario.kernel = with(agprs);
                cuts.push(format!(
                    "{} to {agprs}",
                    if scenario.kernel.regs == kernel.regs { "AGPRs" } else { "VGPRs and AGPRs" }
                ));
                hows.push("Keep fewer accumulator tiles live.".to_owned());
                cost = cost.max(1.0 - f64::from(agprs) / f64::from(kernel.agprs));
                continue;
            }
            let now = knob
                .current(launch)
                .filter(|&now| now > least && allows(knob.set(kernel, least)))?;
            let most = last_where(least, now, &|value| allows(knob.set(kernel, value)));
            scenario = knob.turn(&scenario, most);
            cost = cost.max(1.0 - f64::from(most) / f64::from(now));
            cuts.push(format!(
                "{} to {}{}",
                launch.terms.resource(resource),
                number(most),
                if knob == Knob::Lds { " bytes" } else { "" }
            ));
            hows.push(match knob {
                Knob::Regs => format!("Use {}.", launch.how_to_cap_registers(most, groups)),
                Knob::Sgprs => format!("Use `__attribute__((amdgpu_num_sgpr({most})))`."),
                _ => "Shrink the tile, store a narrower type, or reuse one buffer for two phases."
                    .into(),
            });
            if knob != Knob::Lds {
                risk =
                    "The compiler may spill to memory, which can cost more than occupancy gains.";
            }
        }
        let (together, aside) = match cuts.len() {
            1 => ("", ""),
            2 if self.fill.allowance.limiters().count() > 1 => {
                (" together", " Either alone gains nothing.")
            }
            _ => (" together", ""),
        };
        Some(Idea {
            change: format!("Cut {}{together}", list(&cuts, "and")),
            how: hows.join(" "),
            risk,
            aside,
            cost,
            scenario,
        })
    }

    /// The size with the highest occupancy; of equals, the nearest.
    fn better_group_size(&self) -> Option<Idea> {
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

    fn whole_rounds(&self) -> Option<Idea> {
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

    fn other_modes(&self) -> Vec<Idea> {
        let Launch { scenario, ref hardware, terms: Terms { wave, .. }, .. } = *self.launch;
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
        if hardware.has(Trait::Rdna) {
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

impl Launch<'_> {
    /// The compiler's handle on registers, for a kernel that should fit `groups` to a unit.
    pub fn how_to_cap_registers(&self, cap: u32, groups: u32) -> String {
        let items = self.items().unwrap_or(1);
        match self.family() {
            Family::Nvidia if self.api.is_cuda_like() => {
                format!("`__launch_bounds__({items}, {groups})` or `-maxrregcount={cap}`")
            }
            Family::Nvidia if self.api.is_opencl() => format!("`-cl-nv-maxrregcount={cap}`"),
            Family::Gcn if self.api == Api::Hip || self.api.is_opencl() => {
                let waves = groups.saturating_mul(items.div_ceil(self.wave().unwrap_or(1)));
                format!(
                    "`__attribute__((amdgpu_waves_per_eu({})))`",
                    waves.div_ceil(self.hardware.simds(self.kernel()))
                )
            }
            _ => "less unrolling and fewer live values".into(),
        }
    }
}
