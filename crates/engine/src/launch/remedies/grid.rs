//! Remedies that change the grid.

use super::{Remedy, Topic};
use crate::extent::Extent;
use crate::hardware::Trait;
use crate::launch::Launch;
use crate::scenario::{Api, Grid, Mapping};
use crate::text::count;

impl Launch<'_> {
    pub(super) fn give_up_cooperation(&self) -> Option<Remedy> {
        self.edited(
            "Launch it as an ordinary kernel, without grid-wide synchronisation.".into(),
            &|next| next.cooperative = false,
        )
    }

    pub(in crate::launch) fn fold_or_stride(&self) -> Option<Remedy> {
        self.fold()
            .or_else(|| self.stride(self.fill().and_then(|fill| fill.concurrent).unwrap_or(1024)))
    }

    pub(super) fn pad(&self) -> Option<Remedy> {
        let scenario = self.scenario.with_groups(self.groups?, self.problem?);
        let message = format!(
            "Pad the global size to {} and guard the kernel.",
            self.shown(Launch::new(&scenario).global?)
        );
        Some(Remedy { topic: Topic::Sizes, message, scenario })
    }

    pub(in crate::launch) fn pad_to_clusters(&self) -> Option<Remedy> {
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

    pub(super) fn allow_non_uniform(&self) -> Option<Remedy> {
        let supported =
            self.scenario.driver.non_uniform.unwrap_or(self.hardware.has(Trait::NonUniform));
        self.edited(
            "Build with `-cl-std=CL2.0`, which lets the edge groups be smaller.".into(),
            &|next| next.api = Some(Api::OpenCl2),
        )
        .filter(|_| supported && self.api == Api::OpenCl12)
    }

    pub(super) fn fill_empty_grid(&self) -> Option<Remedy> {
        let groups = self.groups.or(self.global)?;
        let scenario = self.scenario.with_grid(groups.non_empty());
        let message = format!(
            "Skip the launch when there is no work, or launch one {} on each empty axis.",
            self.terms.group
        );
        Some(Remedy { topic: Topic::Other, message, scenario })
    }

    pub(super) fn merge_fourth_axis(&self) -> Option<Remedy> {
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

    pub(in crate::launch) fn stride(&self, groups: u64) -> Option<Remedy> {
        let scenario = self.scenario.striding(groups.into())?;
        let groups = count(Launch::new(&scenario).groups?.total(), self.terms.group);
        Some(Remedy {
            topic: Topic::Other,
            message: format!("Launch {groups} that loop over the problem in strides of the grid."),
            scenario,
        })
    }
}
