//! Changes to a scenario that keep it about the same problem.

use super::{Api, Driver, Grid, Key, Mapping, Scenario};
use crate::catalog::{Device, Family};
use crate::extent::Extent;
use crate::hardware::Figure;
use crate::launch::Launch;

impl Scenario {
    /// The same problem in groups of another size, with the grid padded where it has to be.
    ///
    /// ```
    /// use wavefit_engine::Scenario;
    ///
    /// let exact = Scenario::from_link("device=tahiti&local=200&global=20000")?;
    /// let padded = exact.with_local(256.into());
    /// assert_eq!(padded.link(), "device=tahiti&local=256&global=20224&problem=20000");
    /// # Ok::<(), wavefit_engine::LinkError>(())
    /// ```
    pub fn with_local(&self, local: Extent) -> Self {
        self.regrouped(self.api().reorder(local))
    }

    /// The same kernel and launch on another GPU, less what described the old one.
    pub fn on(&self, device: Device) -> Self {
        if device == self.device {
            return self.clone();
        }
        let mut moved = Self {
            device,
            units: None,
            api: self.api.filter(|api| api.runs_on(device.family())),
            driver: Driver { portable: self.driver.portable, ..Driver::default() },
            overrides: Vec::new(),
            lds_steps: None,
            ..self.clone()
        };
        (moved.memory.latency_ns, moved.memory.bandwidth_gb_per_s) = (None, None);
        let same_family = device.family() == self.device.family();
        let keeps = |key: Key| same_family && key.applies_to(&moved) && moved.admits(key).is_ok();
        let [wave, mode, grf, carveout, barriers, agprs, sgprs, arch_specific, opt_in] = [
            Key::Wave,
            Key::Mode,
            Key::Grf,
            Key::Carveout,
            Key::Barriers,
            Key::Agprs,
            Key::Sgprs,
            Key::ArchSpecific,
            Key::OptIn,
        ]
        .map(keeps);
        let kernel = &mut moved.kernel;
        kernel.wave.take_if(|_| !wave);
        kernel.mode.take_if(|_| !mode);
        kernel.grf.take_if(|_| !grf);
        kernel.carveout.take_if(|_| !carveout);
        kernel.barriers.take_if(|_| !barriers);
        kernel.sgprs.take_if(|_| !sgprs);
        kernel.agprs *= u32::from(agprs);
        moved.arch_specific &= arch_specific;
        moved.opt_in.take_if(|_| !opt_in);
        moved.cluster.take_if(|_| device.family() != Family::Nvidia);
        moved
    }

    /// As `with_local`, for a size that is x first. A required size follows the new one.
    pub(crate) fn regrouped(&self, local: Extent) -> Self {
        let launch = Launch::new(self);
        let rank = launch.problem.map_or(1, |problem| problem.rank());
        let local =
            if self.mapping == Some(Mapping::Folded) { local } else { local.with_rank(rank) };
        let mut next = self.clone();
        next.local = Some(launch.api.reorder(local));
        next.required = self.required.and(next.local);
        match (launch.problem, launch.groups) {
            (Some(problem), Some(groups)) if self.mapping == Some(Mapping::Stride) => {
                next.with_groups(groups, problem)
            }
            (Some(problem), _) => {
                next.mapping = None;
                next.with_groups(problem.groups_of(&local), problem)
            }
            _ => next,
        }
    }

    /// This many groups for that problem, both x first, in the form that the grid already has.
    pub(crate) fn with_groups(&self, groups: Extent, problem: Extent) -> Self {
        let launch = Launch::new(self);
        let api = launch.api;
        let local = launch.local.unwrap_or(1.into());
        let items = groups.times(&local);
        let as_items =
            matches!(self.grid, Some(Grid::Global(_))) || self.grid.is_none() && api.takes_items();
        let rounds_itself = self.mapping.is_none()
            && !launch.needs_whole_groups()
            && groups.same_shape(&problem.groups_of(&local));
        let (grid, stated) = match (as_items, rounds_itself) {
            (true, true) => (Grid::Global(api.reorder(problem.with_rank(local.rank()))), problem),
            (true, false) => (Grid::Global(api.reorder(items)), items),
            (false, _) => (Grid::Groups(api.reorder(groups)), items),
        };
        let differs =
            problem.total() > 0 && (self.mapping.is_some() || !stated.same_shape(&problem));
        Self { grid: Some(grid), problem: differs.then(|| api.reorder(problem)), ..self.clone() }
    }

    /// This many groups, x first, whatever the problem.
    pub(crate) fn with_grid(&self, groups: Extent) -> Self {
        Self { grid: Some(Grid::Groups(self.api().reorder(groups))), ..self.clone() }
    }

    /// A grid-stride kernel of about this many groups: no more, and whole clusters.
    pub(crate) fn striding(&self, groups: u128) -> Option<Self> {
        let launch = Launch::new(self);
        let (local, problem) = (launch.local?, launch.problem?);
        let (cluster, covering) = (launch.cluster(), problem.groups_of(&local));
        // Taking all that an axis allows may strand a remainder, and taking divisors may too.
        let [greedy, dividing] = [false, true].map(|by_divisors| {
            let mut clusters = (groups / cluster.total()).min(u32::MAX.into());
            Extent::from_fn(covering.rank().max(cluster.rank()), |axis| {
                let most = (launch.most_groups(axis) / cluster.axis(axis)).max(1);
                let mut taken =
                    covering.axis(axis).div_ceil(cluster.axis(axis)).min(clusters).clamp(1, most);
                if by_divisors && taken < clusters {
                    taken = (1..=taken.min(4096))
                        .rfind(|&part| clusters.is_multiple_of(part))
                        .unwrap_or(1);
                }
                clusters /= taken;
                taken * cluster.axis(axis)
            })
        });
        let grid = if dividing.total() > greedy.total() { dividing } else { greedy };
        Some(Self { mapping: Some(Mapping::Stride), ..self.clone() }.with_groups(grid, problem))
    }

    /// This many local bytes in all. The dynamic part gives or takes first, and on CUDA it takes
    /// what static shared memory may not hold.
    pub(crate) fn with_total_lds(&self, total: u32) -> Self {
        let mut next = self.clone();
        let most_static = match self.hardware().get(Figure::LdsWithoutOptIn) {
            _ if self.kernel.dyn_lds > 0 => self.kernel.lds,
            Some(limit) if self.api().is_cuda_like() && !self.arch_specific => limit,
            _ => total,
        };
        next.kernel.lds = total.min(most_static);
        next.kernel.dyn_lds = total - next.kernel.lds;
        next
    }
}

impl Api {
    /// From the API's axis order to x first, or back.
    pub(crate) fn reorder(self, size: Extent) -> Extent {
        if self == Self::Sycl { size.reversed() } else { size }
    }
}
