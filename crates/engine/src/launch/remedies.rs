//! What each broken rule suggests for itself. `fixes` makes whole launches of these.

use super::rules::{METAL_LDS_STEP, PORTABLE_CLUSTER, Rule};
use super::shapes::NOTABLE_PADDING;
use super::{Launch, last_where};
use crate::extent::Extent;
use crate::hardware::{Figure, Trait};
use crate::occupancy::{Kernel, Resource};
use crate::scenario::{Api, Grid, Mapping, Scenario};
use crate::terms::Terms;
use crate::text::{count, number};

pub(super) struct Remedy {
    pub topic: Topic,
    pub message: String,
    pub scenario: Scenario,
}

/// What a remedy settles, so that a later one can overrule it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Topic {
    Sizes,
    LdsAmount,
    Other,
}

impl Launch<'_> {
    pub(super) fn remedies(&self, rule: Rule) -> Vec<Remedy> {
        let Terms { group, lds, .. } = self.terms;
        let kernel = self.kernel();
        let remedies = match rule {
            Rule::WrongApi => {
                let api = Api::usual_on(&self.hardware);
                vec![self.edited(format!("Use {}.", api.title()), &|next| next.api = Some(api))]
            }
            Rule::TooManyAxes => vec![self.merge_fourth_axis()],
            Rule::EmptyGroup => vec![self.regroup(self.best_local())],
            Rule::EmptyGrid => vec![self.fill_empty_grid()],
            Rule::RequiredSize { required } | Rule::RequiredSizeOmitted { required } => {
                vec![self.regroup(Some(required))]
            }
            Rule::GroupSize { .. }
            | Rule::GroupAxis { .. }
            | Rule::KernelLimit { .. }
            | Rule::NoRoom(Resource::Waves) => self.smaller_groups_or(self.raise_limit(rule)),
            Rule::NoRoom(Resource::Regs) => self.smaller_groups_or(self.cap_registers()),
            Rule::NoRoom(Resource::Sgprs) => {
                let cap = self.most_that_fits(Resource::Sgprs, kernel.sgprs, |kernel, sgprs| {
                    kernel.sgprs = Some(sgprs)
                });
                vec![cap.and_then(|cap| {
                    self.edited(format!("Use at most {cap} SGPRs."), &|next| {
                        next.kernel.sgprs = Some(cap)
                    })
                })]
            }
            Rule::NoRoom(Resource::Lds) | Rule::Lds { .. } => {
                vec![self.cut_lds(self.limits.lds), self.raise_limit(rule)]
            }
            Rule::NoRoom(_) => {
                vec![self.edited("Use no barrier.".into(), &|next| next.kernel.barriers = Some(0))]
            }
            Rule::StaticLds { limit } => vec![
                self.edited(
                    format!("Make the {lds} dynamic (`extern __shared__`) and opt in."),
                    &|next| {
                        (next.kernel.lds, next.kernel.dyn_lds, next.opt_in) =
                            (0, kernel.total_lds(), None);
                    },
                ),
                self.edited(
                    format!("Compile for `{}a`.", self.scenario.device.architecture().id()),
                    &|next| next.arch_specific = true,
                )
                .filter(|_| self.hardware.has(Trait::ArchSpecificTarget)),
                self.cut_lds(Some(limit)),
            ],
            Rule::NoOptIn { limit } => vec![
                self.edited(
                    format!(
                        "Raise `{}FuncAttributeMaxDynamicSharedMemorySize` to {}.",
                        self.api,
                        number(kernel.dyn_lds)
                    ),
                    &|next| next.opt_in = Some(true),
                ),
                self.cut_lds(Some(limit)),
            ],
            Rule::LdsAlignment => vec![self.align_lds()],
            Rule::Indivisible { .. } => {
                vec![self.pad(), self.regroup(self.best_divisor()), self.allow_non_uniform()]
            }
            Rule::GridAxis { .. } | Rule::GlobalAxis { .. } if self.local.is_none() => {
                vec![self.regroup(self.best_local())]
            }
            Rule::GridAxis { .. } | Rule::GlobalAxis { .. } => {
                vec![self.regroup(self.grown()), self.fold_or_stride()]
            }
            Rule::ClusterSize { limit } => {
                let size = limit.min(PORTABLE_CLUSTER);
                vec![
                    self.edited(format!("Use clusters of {}.", count(size, group)), &|next| {
                        next.cluster = Some(size.into())
                    })
                    .filter(|_| size > 0),
                    self.edited("Launch without clusters.".into(), &|next| next.cluster = None),
                ]
            }
            Rule::ClusterIndivisible { .. } => vec![self.pad_to_clusters()],
            Rule::Cooperative { resident } => {
                vec![self.stride(resident), self.give_up_cooperation()]
            }
            Rule::NoCooperation => vec![self.give_up_cooperation()],
        };
        remedies.into_iter().flatten().collect()
    }

    fn edited(&self, message: String, edit: &dyn Fn(&mut Scenario)) -> Option<Remedy> {
        let mut scenario = self.scenario.clone();
        edit(&mut scenario);
        Some(Remedy { topic: Topic::Other, message, scenario })
    }

    fn regroup(&self, local: Option<Extent>) -> Option<Remedy> {
        let scenario = self.scenario.regrouped(local.filter(|local| local.total() > 0)?);
        let next = Launch::new(&scenario);
        let mut message = format!("Use {}s of {}", self.terms.group, self.shown(next.local?));
        if self.required.zip(next.required).is_some_and(|(old, new)| !old.same_shape(&new)) {
            message += " (in the kernel's required size too)";
        }
        message += &match (next.launched(), next.problem) {
            (Some(launched), Some(problem))
                if scenario.mapping.is_some() || launched.same_shape(&problem) =>
            {
                ".".into()
            }
            (Some(launched), _) => {
                format!(", pad to {} and guard the kernel.", self.shown(launched))
            }
            _ => ".".into(),
        };
        if next.items().zip(next.wave()).is_some_and(|(items, wave)| items <= wave / 2) {
            message += &format!(" Most lanes of each {} then idle.", self.terms.wave);
        }
        Some(Remedy { topic: Topic::Sizes, message, scenario })
    }

    /// The largest group that launches, after the planner's choice if that group is an awkward one.
    fn smaller_groups_or(&self, other: Option<Remedy>) -> Vec<Option<Remedy>> {
        let largest = self.local.map(|local| self.shrunk(local));
        let is_awkward = largest.is_some_and(|local| {
            !local.items().is_multiple_of(self.wave().unwrap_or(1))
                || self.padding(&local) > NOTABLE_PADDING / 10.0 && !local.items().is_power_of_two()
        });
        let planned = if is_awkward { self.best_local() } else { None };
        vec![self.regroup(planned), self.regroup(largest), other]
    }

    fn give_up_cooperation(&self) -> Option<Remedy> {
        self.edited(
            "Launch it as an ordinary kernel, without grid-wide synchronisation.".into(),
            &|next| next.cooperative = false,
        )
    }

    fn align_lds(&self) -> Option<Remedy> {
        let bytes = self.kernel().dyn_lds.checked_next_multiple_of(METAL_LDS_STEP)?;
        let remedy = self.edited(format!("Round it up to {} bytes.", number(bytes)), &|next| {
            next.kernel.dyn_lds = bytes
        })?;
        Some(Remedy { topic: Topic::LdsAmount, ..remedy })
    }

    pub(super) fn fold_or_stride(&self) -> Option<Remedy> {
        self.fold()
            .or_else(|| self.stride(self.fill().and_then(|fill| fill.concurrent).unwrap_or(1024)))
    }

    /// The nearest shape within every limit on a group: the longest axis gives way, x last.
    fn shrunk(&self, local: Extent) -> Extent {
        let most = u128::from(self.largest_group());
        let mut local = Extent::from_fn(local.rank(), |axis| {
            local.axis(axis).max(1).min(self.limits.local(axis)).min(most)
        });
        while local.total() > most {
            let axis = (0..local.rank()).max_by_key(|&axis| local.axis(axis)).unwrap_or(0);
            let fitting = most / (local.total() / local.axis(axis));
            local = local.with_axis(axis, fitting.max(local.axis(axis) / 2));
        }
        local
    }

    /// The group, doubled on each axis until the grid has few enough of them.
    fn grown(&self) -> Option<Extent> {
        let (mut local, problem) = (self.local?, self.problem?);
        let most = u128::from(self.largest_group());
        for axis in 0..problem.rank() {
            let needed = problem.axis(axis).div_ceil(self.limits.groups(axis).max(1));
            if needed > local.axis(axis) {
                local = local.with_axis(axis, needed.checked_next_power_of_two()?);
            }
            if local.total() > most
                || local.axis(axis) > self.limits.local(axis)
                || problem.axis(axis) > self.limits.global
            {
                return None;
            }
        }
        Some(local)
    }

    fn pad(&self) -> Option<Remedy> {
        let scenario = self.scenario.with_groups(self.groups?, self.problem?);
        let message = format!(
            "Pad the global size to {} and guard the kernel.",
            self.shown(Launch::new(&scenario).global?)
        );
        Some(Remedy { topic: Topic::Sizes, message, scenario })
    }

    pub(super) fn pad_to_clusters(&self) -> Option<Remedy> {
        let groups = self.groups?.groups_of(&self.cluster()).times(&self.cluster());
        let scenario = match self.problem {
            Some(problem) => self.scenario.with_groups(groups, problem),
            None => self.scenario.with_grid(groups),
        };
        Some(Remedy {
            topic: Topic::Other,
            message: format!(
                "Pad the grid to {groups} {}s and guard the kernel.",
                self.terms.group
            ),
            scenario,
        })
    }

    fn allow_non_uniform(&self) -> Option<Remedy> {
        let supported =
            self.scenario.driver.non_uniform.unwrap_or(self.hardware.has(Trait::NonUniform));
        self.edited(
            "Build with `-cl-std=CL2.0`, which lets the edge groups be smaller.".into(),
            &|next| next.api = Some(Api::OpenCl2),
        )
        .filter(|_| supported && self.api == Api::OpenCl12)
    }

    fn fill_empty_grid(&self) -> Option<Remedy> {
        let groups = self.groups.or(self.global)?;
        let scenario = self.scenario.with_grid(groups.zip(&groups, |count, _| count.max(1)));
        let message = format!(
            "Skip the launch when there is no work, or launch one {} on each empty axis.",
            self.terms.group
        );
        Some(Remedy { topic: Topic::Other, message, scenario })
    }

    fn merge_fourth_axis(&self) -> Option<Remedy> {
        let merged = |size: Extent| {
            Extent::from_fn(size.rank().min(3), |axis| {
                size.axis(axis).saturating_mul(if axis == 2 { size.axis(3) } else { 1 })
            })
        };
        self.edited("Merge the last two axes, and split the index in the kernel.".into(), &|next| {
            next.local = next.local.map(merged);
            next.grid = next.grid.map(|grid| match grid {
                Grid::Global(size) => Grid::Global(merged(size)),
                Grid::Groups(size) => Grid::Groups(merged(size)),
            });
        })
    }

    /// A one-dimensional grid laid out in rows.
    fn fold(&self) -> Option<Remedy> {
        let flat = |size: &Extent| size.axis(0) == size.total();
        let (local, problem) = (self.local.filter(flat)?, self.problem.filter(flat)?);
        let total = problem.groups_of(&local).total();
        let rows = total.div_ceil(self.most_groups(0).max(1)).max(1);
        let groups =
            Extent::new(&[total.div_ceil(rows), rows]).filter(|_| rows <= self.most_groups(1))?;
        let mut scenario = self.scenario.clone();
        scenario.mapping = Some(Mapping::Folded);
        let message = format!(
            "Fold the grid into {} {}s, and make the index from both axes.",
            self.shown(groups),
            self.terms.group
        );
        Some(Remedy {
            topic: Topic::Other,
            message,
            scenario: scenario.with_groups(groups, problem),
        })
    }

    pub(super) fn stride(&self, groups: u64) -> Option<Remedy> {
        let scenario = self.scenario.striding(groups.into())?;
        let groups = count(Launch::new(&scenario).groups?.total(), self.terms.group);
        Some(Remedy {
            topic: Topic::Other,
            message: format!("Launch {groups} that loop over the problem in strides of the grid."),
            scenario,
        })
    }

    /// The most of something, up to `asked`, with which `resource` has room for one group.
    fn most_that_fits(
        &self,
        resource: Resource,
        asked: Option<u32>,
        set: impl Fn(&mut Kernel, u32),
    ) -> Option<u32> {
        let fits = |amount| {
            let mut kernel = *self.kernel();
            set(&mut kernel, amount);
            self.hardware
                .allowance(&kernel, self.judged_items())
                .is_none_or(|allowance| allowance.by(resource) > 0)
        };
        fits(0).then(|| last_where(0, asked.unwrap_or(0), &fits))
    }

    fn cap_registers(&self) -> Option<Remedy> {
        let kernel = self
            .fewer_registers(1)
            .filter(|_| self.items() <= Some(self.allowed_items()) || self.largest_group() == 0)?;
        let message = format!(
            "Cap the kernel at {}; it may spill. {}",
            self.registers_of(&kernel),
            self.how_to_cap_registers(&kernel, 1)
        );
        self.edited(message, &|next| next.kernel = kernel)
    }

    fn cut_lds(&self, limit: Option<u32>) -> Option<Remedy> {
        let bytes = self.most_that_fits(Resource::Lds, limit, |kernel, bytes| {
            (kernel.lds, kernel.dyn_lds) = (bytes, 0)
        })?;
        let mut scenario = self.scenario.with_total_lds(bytes);
        if self.api == Api::Metal {
            scenario.kernel.dyn_lds -= scenario.kernel.dyn_lds % METAL_LDS_STEP;
        }
        let mut message =
            format!("Cut {} to {} bytes", self.terms.lds, number(scenario.kernel.total_lds()));
        if scenario.kernel.dyn_lds > self.kernel().dyn_lds {
            message +=
                &format!(", make {} of them dynamic, and opt in", number(scenario.kernel.dyn_lds));
        }
        Some(Remedy { topic: Topic::LdsAmount, message: message + ".", scenario })
    }

    /// Limits that are the programmer's to change.
    fn raise_limit(&self, rule: Rule) -> Option<Remedy> {
        let (items, lds) = (self.items().unwrap_or(1), self.kernel().total_lds());
        match (rule, self.api) {
            (Rule::KernelLimit { .. }, Api::Cuda | Api::Hip) if items <= self.limits.group? => self
                .edited(format!("Compile with `__launch_bounds__({items})`."), &|next| {
                    next.kernel_max = Some(items)
                }),
            (Rule::NoRoom(Resource::Waves), _) if self.kernel().grf() > 128 => self
                .edited("Compile for 128 GRF; it may spill.".into(), &|next| {
                    next.kernel.grf = None
                }),
            (Rule::GroupSize { .. } | Rule::GroupAxis { .. }, Api::WebGpu)
                if items <= self.hardware.get(Figure::MaxGroup)? =>
            {
                let sides = Extent::from_fn(3, |axis| {
                    self.local.map_or(1, |local| local.axis(axis)).max(self.limits.local(axis))
                });
                self.edited(
                    format!(
                        "Ask for {} in `requiredLimits`, if the adapter offers that.",
                        count(items, self.terms.item)
                    ),
                    &|next| {
                        (next.driver.max_group, next.driver.max_local) =
                            (Some(items).max(self.limits.group), Some(sides));
                    },
                )
            }
            (Rule::Lds { .. }, Api::WebGpu)
                if lds
                    <= self
                        .hardware
                        .get(Figure::LdsWithoutOptIn)
                        .unwrap_or(self.hardware[Figure::LdsPerGroup]) =>
            {
                self.edited(
                    format!(
                        "Ask for {} bytes in `requiredLimits`, if the adapter offers that.",
                        number(lds)
                    ),
                    &|next| next.driver.max_lds = Some(lds),
                )
            }
            _ => None,
        }
    }
}
