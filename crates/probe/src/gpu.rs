//! What the probe asks of a GPU, whichever API reaches it.

/// A device that can run the probe's kernels.
///
/// Bind group 0 holds [`Dispatch::steps`] as a uniform, then [`data_bytes`] of zeros as read-only
/// storage, then four bytes of writable storage, the *sink*.
pub trait Gpu {
    /// Ends the probe: a lost device, say, or a cancellation.
    type Error;

    /// Runs the dispatch alone and to its end. Compiling its pipeline is not part of the time.
    fn time(&mut self, dispatch: Dispatch) -> impl Future<Output = Result<Elapsed, Self::Error>>;

    /// What [`Dispatch::COUNT_SUBGROUP`] leaves in the sink, or `None` without subgroup operations.
    fn subgroup_size(&mut self) -> impl Future<Output = Result<Option<u32>, Self::Error>>;
}

/// How long a dispatch took.
#[derive(Clone, Copy, Debug)]
pub struct Elapsed {
    /// From submission until the host hears of the end.
    pub wall_ms: f64,
    /// Between the timestamps around the pass, where the device offers them.
    pub device_ms: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    Compute,
    Memory,
    Latency,
    Subgroup,
}

impl Kernel {
    /// The pipeline constant that sets the group size.
    pub const LOCAL: &str = "LOCAL";
    pub(crate) const COMPUTE_FLOPS_PER_STEP: f64 = 128.0;
    pub(crate) const MEMORY_BYTES_PER_STEP: f64 = 16.0;

    pub fn wgsl(self) -> String {
        let body = match self {
            Self::Compute => include_str!("shaders/compute.wgsl"),
            Self::Memory => include_str!("shaders/memory.wgsl"),
            Self::Latency => include_str!("shaders/latency.wgsl"),
            Self::Subgroup => include_str!("shaders/subgroup.wgsl"),
        };
        [include_str!("shaders/bindings.wgsl"), body].concat()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dispatch {
    pub kernel: Kernel,
    /// Items in a group.
    pub local: u32,
    pub grid: Grid,
    /// Trips through the kernel's loop.
    pub steps: u32,
}

impl Dispatch {
    /// 128 is both the widest subgroup that WebGPU allows and a group that every device can run.
    pub const COUNT_SUBGROUP: Self = Self::one_group(Kernel::Subgroup, 128, 0);

    pub(crate) const fn one_group(kernel: Kernel, local: u32, steps: u32) -> Self {
        let grid = Grid { x: 1, y: 1 };
        Self { kernel, local, grid, steps }
    }

    pub(crate) fn with_groups(self, groups: u32) -> Self {
        let grid = Grid::of_about(groups);
        Self { grid, ..self }
    }
}

/// Groups along two axes, because one axis is only sure to take 65,535.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub x: u32,
    pub y: u32,
}

impl Grid {
    pub(crate) const MAX_AXIS: u32 = 65_535;

    /// Exact up to [`Self::MAX_AXIS`]; beyond it, rounded down to equal rows.
    fn of_about(groups: u32) -> Self {
        let y = groups.div_ceil(Self::MAX_AXIS).max(1);
        Self { x: groups / y, y }
    }

    pub fn groups(self) -> u32 {
        self.x * self.y
    }
}

/// The size of the buffer that the memory kernel streams through: larger than most caches, and a
/// power of two so that the shader can wrap with a mask.
pub fn data_bytes(max_binding_bytes: u64) -> u64 {
    1 << max_binding_bytes.clamp(16, 256 << 20).ilog2()
}
