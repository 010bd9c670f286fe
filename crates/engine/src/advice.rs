//! What to change for more occupancy, and what can grow for nothing.

use crate::catalog::Family;
use crate::hardware::{Figure, Trait};
use crate::launch::shapes::NOTABLE_PADDING;
use crate::launch::{Launch, last_where};
use crate::occupancy::{Fill, Kernel, Mode, Resource};
use crate::rounds::Rounds;
use crate::scenario::{Api, Mapping, Scenario};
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

/// Less of one resource.
struct Cut {
    what: String,
    how: String,
    from: u32,
    to: u32,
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
    ideas.extend(adviser.fuller_stride());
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
        let idea = self.with_grid_refitted(idea)?;
        let next = Launch::new(&idea.scenario);
        let added_padding = next.padding(&next.local?) - self.launch.padding(&self.launch.local?);
        let fill = next.fill().filter(|_| next.is_valid())?;
        let rounds = next.groups.and_then(|groups| Rounds::new(groups.total(), &fill));
        let gain = fill.occupancy - self.fill.occupancy;
        let average_gain = rounds
            .zip(self.rounds)
            .map_or(gain, |(new, old)| new.average_occupancy - old.average_occupancy);
        // A grid that is resident whole already cannot use more room.
        let is_resident = self.rounds.is_some_and(|rounds| rounds.count == 1);
        let least_average_gain =
            if gain == 0.0 || is_resident { WORTHWHILE_TAIL_GAIN } else { -1e-9 };
        if gain < 0.0 || average_gain < least_average_gain || added_padding > NOTABLE_PADDING {
            return None;
        }
        let outcome = match rounds.zip(self.rounds) {
            Some((new, old)) if gain == 0.0 => format!(
                "{} on average instead of {}",
                percent(new.average_occupancy),
                percent(old.average_occupancy)
            ),
            Some((new, old)) if new.count < old.count => {
                format!("{} occupancy in {}", percent(fill.occupancy), count(new.count, "round"))
            }
            Some((new, _)) if average_gain < 1e-9 => format!(
                "{} occupancy, though this grid still takes {}",
                percent(fill.occupancy),
                count(new.count, "round")
            ),
            _ => format!("{} occupancy", percent(fill.occupancy)),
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

    /// A grid-stride kernel gains from more room only if its grid grows to fill it.
    fn with_grid_refitted(&self, mut idea: Idea) -> Option<Idea> {
        let next = Launch::new(&idea.scenario);
        if self.launch.scenario.mapping == Some(Mapping::Stride)
            && next.groups == self.launch.groups
            && let Some(concurrent) = next.fill()?.concurrent
        {
            idea.scenario = idea.scenario.striding(concurrent.into())?;
            let groups =
                count(Launch::new(&idea.scenario).groups?.total(), self.launch.terms.group);
            idea.change += &format!(", with a grid of {groups}");
        }
        Some(idea)
    }

    fn fuller_stride(&self) -> Option<Idea> {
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
        let mut scenario = self.launch.scenario.clone();
        let (mut cuts, mut hows, mut cost, mut risk) =
            (Vec::new(), Vec::new(), 0.0_f64, "Smaller tiles reuse less data.");
        for &resource in
            Resource::ALL.iter().filter(|&&resource| self.fill.allowance.by(resource) < groups)
        {
            let cut = match resource {
                Resource::Regs => self.cut_registers(&mut scenario.kernel, groups),
                Resource::Sgprs => self.turn_down(&mut scenario, Knob::Sgprs, resource, groups),
                Resource::Lds => self.turn_down(&mut scenario, Knob::Lds, resource, groups),
                Resource::Barriers => self.cut_barriers(&mut scenario.kernel, groups),
                Resource::Waves | Resource::Groups => None,
            }?;
            if matches!(resource, Resource::Regs | Resource::Sgprs) {
                risk =
                    "The compiler may spill to memory, which can cost more than occupancy gains.";
            }
            cuts.push(cut.what);
            hows.push(cut.how);
            cost = cost.max(1.0 - f64::from(cut.to) / f64::from(cut.from));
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

    fn cut_registers(&self, kernel: &mut Kernel, groups: u32) -> Option<Cut> {
        let launch = self.launch;
        let fewer = launch.fewer_registers(groups)?;
        let [from, to] =
            [*kernel, fewer].map(|kernel| kernel.regs.unwrap_or(0).saturating_add(kernel.agprs));
        let fewest = match launch.family() {
            Family::TeraScale => 2,
            _ if launch.hardware.has(Trait::RegistersPerGroup) => FEWEST_REGISTERS / 2,
            _ => FEWEST_REGISTERS,
        };
        let regs = fewer
            .regs
            .filter(|_| fewer.regs != kernel.regs)
            .map(|regs| format!("{}s to {regs}", launch.terms.register));
        let agprs = (fewer.agprs != kernel.agprs).then(|| format!("AGPRs to {}", fewer.agprs));
        let what = regs.into_iter().chain(agprs).collect::<Vec<_>>().join(", ");
        (kernel.regs, kernel.agprs) = (fewer.regs, fewer.agprs);
        (to >= fewest).then(|| Cut {
            what,
            how: launch.how_to_cap_registers(&fewer, groups),
            from,
            to,
        })
    }

    fn turn_down(
        &self,
        scenario: &mut Scenario,
        knob: Knob,
        resource: Resource,
        groups: u32,
    ) -> Option<Cut> {
        let (launch, kernel) = (self.launch, scenario.kernel);
        let allows = |value| {
            let allowance = launch.hardware.allowance(&knob.set(kernel, value), self.items);
            allowance.is_some_and(|allowance| allowance.by(resource) >= groups)
        };
        let least = if knob == Knob::Lds { 1 } else { FEWEST_REGISTERS };
        let from = knob.current(launch).filter(|&now| now > least && allows(least))?;
        let to = last_where(least, from, &allows);
        *scenario = knob.turn(scenario, to);
        let (unit, how) = match knob {
            Knob::Lds => (
                " bytes",
                "Shrink the tile, store a narrower type, or reuse one buffer for two phases."
                    .into(),
            ),
            _ => ("", format!("Use `__attribute__((amdgpu_num_sgpr({to})))`.")),
        };
        Some(Cut {
            what: format!("{} to {}{unit}", launch.terms.resource(resource), number(to)),
            how,
            from,
            to,
        })
    }

    fn cut_barriers(&self, kernel: &mut Kernel, groups: u32) -> Option<Cut> {
        let (from, to) = (kernel.barriers(), self.launch.hardware[Figure::BarrierSlots] / groups);
        kernel.barriers = Some(to);
        let how = "Number the barriers from 0, and reuse them.".into();
        (to > 0 && self.launch.family() != Family::Gcn).then(|| Cut {
            what: format!("named barriers to {to}"),
            how,
            from,
            to,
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
