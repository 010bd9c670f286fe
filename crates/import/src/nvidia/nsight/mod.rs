//! Nsight Compute, which knows the launch as well as the kernel.

pub mod csv;
mod quantity;
pub mod text;

use wavefit_engine::{Device, Figure, Hardware, Key};

use super::Target;
use crate::{
    figures::Size,
    kernel::{NO_NAME, StatedKernel},
    link::Catalog,
};

#[derive(Clone, Copy)]
enum Metric {
    BlockSize,
    GridSize,
    ClusterSize,
    Registers,
    StaticShared,
    DynamicShared,
    SharedConfiguration,
    Sms,
    LimitBarriers,
    LimitBlocks,
    LimitRegisters,
    LimitShared,
    LimitWarps,
    CapabilityMajor,
    CapabilityMinor,
}

impl Metric {
    /// Each metric with its label on the details page and its id on the raw page.
    #[rustfmt::skip]
    const ALL: [(Self, &str, &str); 15] = [
        (Self::BlockSize,           "Block Size",                       "launch__block_size"),
        (Self::GridSize,            "Grid Size",                        "launch__grid_size"),
        (Self::ClusterSize,         "Cluster Size",                     "launch__cluster_size"),
        (Self::Registers,           "Registers Per Thread",             "launch__registers_per_thread"),
        (Self::StaticShared,        "Static Shared Memory Per Block",   "launch__shared_mem_per_block_static"),
        (Self::DynamicShared,       "Dynamic Shared Memory Per Block",  "launch__shared_mem_per_block_dynamic"),
        (Self::SharedConfiguration, "Shared Memory Configuration Size", "launch__shared_mem_config_size"),
        (Self::Sms,                 "# SMs",                            "launch__sm_count"),
        (Self::LimitBarriers,       "Block Limit Barriers",             "launch__occupancy_limit_barriers"),
        (Self::LimitBlocks,         "Block Limit SM",                   "launch__occupancy_limit_blocks"),
        (Self::LimitRegisters,      "Block Limit Registers",            "launch__occupancy_limit_registers"),
        (Self::LimitShared,         "Block Limit Shared Mem",           "launch__occupancy_limit_shared_mem"),
        (Self::LimitWarps,          "Block Limit Warps",                "launch__occupancy_limit_warps"),
        (Self::CapabilityMajor,     "Compute Capability Major",         "device__attribute_compute_capability_major"),
        (Self::CapabilityMinor,     "Compute Capability Minor",         "device__attribute_compute_capability_minor"),
    ];

    /// The metric that `line` starts with, and the rest of the line.
    fn leading(line: &str) -> Option<(Self, &str)> {
        let initial = line
            .bytes()
            .next()
            .filter(|initial| matches!(initial, b'A'..=b'Z' | b'#' | b'l' | b'd'))?;
        Self::ALL.iter().find_map(|&(metric, label, id)| {
            let name = [label, id].into_iter().find(|name| name.as_bytes()[0] == initial)?;
            let rest = line.strip_prefix(name)?;
            (rest.is_empty() || rest.starts_with([' ', '\t'])).then_some((metric, rest))
        })
    }

    fn named(name: &str) -> Option<Self> {
        let (metric, rest) = Self::leading(name)?;
        rest.is_empty().then_some(metric)
    }

    fn value(self, unit: &str, value: &str) -> Option<u64> {
        match self {
            Self::StaticShared | Self::DynamicShared | Self::SharedConfiguration => {
                quantity::bytes(unit, value)
            }
            _ => quantity::count(value),
        }
    }
}

fn kernels(launches: Vec<Launch>) -> Vec<StatedKernel> {
    let mut catalog = Catalog::default();
    launches.into_iter().filter_map(|launch| launch.into_kernel(&mut catalog)).collect()
}

/// One profiled launch, or the summary of several.
#[derive(Default)]
struct Launch {
    name: String,
    target: Option<Target>,
    block: Option<Size>,
    grid: Option<Size>,
    metrics: [Option<u64>; Metric::ALL.len()],
}

impl Launch {
    fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    fn get(&self, metric: Metric) -> Option<u64> {
        self.metrics[metric as usize]
    }

    fn record(&mut self, metric: Metric, value: Option<u64>) {
        self.metrics[metric as usize] = value.or(self.get(metric));
    }

    fn into_kernel(self, catalog: &mut Catalog) -> Option<StatedKernel> {
        let flat = |metric| self.get(metric).filter(|&count| count > 0).map(Size::flat);
        let block = self.block.or(flat(Metric::BlockSize));
        let grid = self.grid.or(flat(Metric::GridSize));
        // The profiled program may print a "Block Size" of its own.
        let is_launch = block.is_some() && self.name != NO_NAME;
        if !is_launch && self.get(Metric::Registers).is_none() {
            return None;
        }
        let target = self.target.or_else(|| {
            Target::from_capability(
                self.get(Metric::CapabilityMajor)?,
                self.get(Metric::CapabilityMinor)?,
            )
        });

        let mut kernel = super::kernel(&self.name, target);
        let figures = &mut kernel.figures;
        figures.set(Key::Units, self.get(Metric::Sms));
        figures.set(Key::Local, block);
        figures.set(Key::Groups, grid);
        figures.set(Key::Regs, self.get(Metric::Registers));
        figures.set(Key::Lds, self.get(Metric::StaticShared));
        figures.set(Key::DynLds, self.get(Metric::DynamicShared));
        figures.set(Key::Cluster, grid.and_then(|grid| self.cluster(grid)));
        if let Some(hardware) =
            target.and_then(|target| catalog.find(&target.arch())).map(Device::hardware)
        {
            figures.set(Key::Barriers, self.barriers(&hardware));
            figures.set(Key::Carveout, self.carveout(&hardware));
            // It ran, so static memory beyond the usual limit was compiled for an `a` target.
            let usual = u64::from(hardware[Figure::LdsWithoutOptIn]);
            figures.set(
                Key::ArchSpecific,
                (self.get(Metric::StaticShared) > Some(usual)).then_some(true),
            );
        }
        Some(kernel)
    }

    /// Only the cluster's size is printed. Any shape that divides the grid gives the same figures.
    fn cluster(&self, Size(grid): Size) -> Option<Size> {
        const LARGEST: u64 = 64;
        let mut unplaced =
            self.get(Metric::ClusterSize).filter(|size| (2..=LARGEST).contains(size))?;
        let shape = grid.map(|extent| {
            let divides_both = |&share: &u64| unplaced % share == 0 && extent % share == 0;
            let share = (1..=unplaced).rev().find(divides_both).unwrap_or(1);
            unplaced /= share;
            share
        });
        (unplaced == 1).then_some(Size(shape))
    }

    /// The barrier count behind a limit that is below the SM's own.
    fn barriers(&self, hardware: &Hardware) -> Option<u64> {
        let limit = self.get(Metric::LimitBarriers)?;
        let count = u64::from(hardware[Figure::BarrierSlots]).checked_div(limit)?;
        (limit < hardware[Figure::GroupSlots].into() && count > 0).then_some(count)
    }

    /// The driver often shrinks shared memory where that costs no block. Only a size that does
    /// cost blocks was asked for, and belongs in the scenario.
    fn carveout(&self, hardware: &Hardware) -> Option<u64> {
        let by_shared = self.get(Metric::LimitShared)?;
        let others = [Metric::LimitBlocks, Metric::LimitRegisters, Metric::LimitWarps];
        let binds = others.into_iter().all(|other| self.get(other) > Some(by_shared));
        let configured = self.get(Metric::SharedConfiguration)?.checked_mul(100)?;
        let percent = configured.checked_div(hardware[Figure::LdsPerUnit].into())?;
        (binds && percent < 100 && !hardware.lds_steps().is_empty()).then_some(percent)
    }
}
