//! What is worth knowing about a launch without making it invalid.

use super::rules::PORTABLE_CLUSTER;
use super::{Launch, Limits};
use crate::catalog::Family;
use crate::hardware::{Figure, Trait};
use crate::occupancy::{Fill, Resource};
use crate::scenario::{Api, Key, Portable};
use crate::terms::Terms;
use crate::text::{count, list, number, percent};

/// The global size from which a launch may well run long enough to meet a watchdog.
const WATCHDOG_ITEMS: u128 = 1 << 24;

/// Things that may well be mistakes.
pub(crate) fn warnings(launch: &Launch) -> Vec<String> {
    [
        doubtful_api,
        uncovered,
        idle_units,
        idle_lanes,
        overhang,
        index_overflow,
        opt_in,
        large_cluster,
        driver_limit,
        portability,
        empty_grid,
    ]
    .iter()
    .filter_map(|warning| warning(launch))
    .collect()
}

/// Background.
pub(crate) fn notes(launch: &Launch) -> Vec<String> {
    [edge_groups, wave_pool, ignored_keys, watchdog]
        .iter()
        .filter_map(|note| note(launch))
        .collect()
}

/// Assumed inputs and unconfirmed figures that the result rests on.
pub(crate) fn caveats(launch: &Launch) -> Vec<String> {
    [
        assumed_inputs,
        unknown_registers,
        assumed_width,
        grf_ceiling,
        unconfirmed_figures,
        doubtful_model,
        unknown_limits,
        carveout,
        cluster_bound,
        unchecked_cooperative,
    ]
    .iter()
    .filter_map(|caveat| caveat(launch))
    .collect()
}

fn doubtful_api(launch: &Launch) -> Option<String> {
    let is_old = launch.family() == Family::TeraScale || launch.hardware.has(Trait::NoVulkan);
    let api = launch.api.title();
    match launch.api {
        Api::Metal
            if matches!(launch.family(), Family::Nvidia | Family::Gcn | Family::TeraScale) =>
        {
            Some("Metal runs only on the GPUs that macOS has a driver for.".into())
        }
        Api::Vulkan | Api::WebGpu | Api::Sycl if is_old => {
            Some(format!("This GPU is older than {api}, and is unlikely to have a driver for it."))
        }
        _ if launch.scenario.cooperative && launch.api.is_graphics() => Some(format!(
            "{api} has no cooperative launch, and never promises that groups are resident together."
        )),
        _ => None,
    }
}

fn idle_units(launch: &Launch) -> Option<String> {
    let Terms { group, unit, .. } = launch.terms;
    let (groups, units) = (launch.groups?.total(), launch.units?);
    let hint = if launch.items() > launch.wave() {
        format!(" Smaller {group}s would spread the work wider.")
    } else {
        String::new()
    };
    (1..units.into())
        .contains(&groups)
        .then(|| format!("Only {groups} of the {units} {unit}s get a {group}.{hint}"))
}

fn uncovered(launch: &Launch) -> Option<String> {
    let (launched, problem) = (launch.shown(launch.launched()?), launch.shown(launch.problem?));
    (!launch.covers_problem() && launched.total() > 0)
        .then(|| format!("The grid of {launched} does not cover the problem of {problem}."))
}

fn idle_lanes(launch: &Launch) -> Option<String> {
    let Terms { group, wave, .. } = launch.terms;
    let (items, width) = (launch.items()?, launch.wave()?);
    let lanes = items.checked_next_multiple_of(width)?;
    (lanes > items && items <= launch.allowed_items()).then(|| {
        let share = percent(f64::from(lanes - items) / f64::from(lanes));
        format!(
            "{} of each {group}'s {} lanes are idle ({share}), since a {wave} is {width} wide. Use a multiple of {width}.",
            lanes - items,
            number(lanes)
        )
    })
}

fn overhang(launch: &Launch) -> Option<String> {
    let (launched, problem) = (launch.launched()?, launch.problem?);
    let refused = launch.needs_whole_groups() && !launch.global?.same_shape(&launched);
    let excess = launched.total().checked_sub(problem.total()).filter(|&excess| excess > 0)?;
    (launch.covers_problem() && !refused).then(|| {
        format!(
            "The grid overhangs the problem by {}, so the kernel needs a bounds guard.",
            count(excess, launch.terms.item)
        )
    })
}

fn index_overflow(launch: &Launch) -> Option<String> {
    let indices = launch.launched()?.total().max(launch.problem?.total());
    let (power, kind) =
        if indices > 1 << 32 { (32, "any 32-bit index") } else { (31, "an `int` index") };
    (indices > 1 << power).then(|| {
        format!(
            "With more than 2^{power} {}s, {kind} overflows, and no error says so.",
            launch.terms.item
        )
    })
}

fn opt_in(launch: &Launch) -> Option<String> {
    let kernel = launch.kernel();
    let limit = launch.hardware[Figure::LdsWithoutOptIn];
    let needed = launch.follows_cuda()
        && kernel.dyn_lds > 0
        && kernel.total_lds() > limit
        && Some(kernel.total_lds()) <= launch.limits.lds;
    (needed && launch.scenario.opt_in.is_none()).then(|| {
        format!("Above {} KiB of shared memory, opt in first: raise `{}FuncAttributeMaxDynamicSharedMemorySize` to {}.", limit / 1024, launch.api, number(kernel.dyn_lds))
    })
}

fn large_cluster(launch: &Launch) -> Option<String> {
    (PORTABLE_CLUSTER + 1..=launch.hardware[Figure::MaxCluster]).contains(&launch.cluster().items())
        .then(|| format!("Clusters above {PORTABLE_CLUSTER} blocks are not portable, and need `cudaFuncAttributeNonPortableClusterSizeAllowed`."))
}

fn driver_limit(launch: &Launch) -> Option<String> {
    launch.may_exceed_driver(launch.items()?)
        .then(|| "Some AMD OpenCL drivers stop at 256 work-items per group: check `CL_DEVICE_MAX_WORK_GROUP_SIZE`.".into())
}

fn portability(launch: &Launch) -> Option<String> {
    if launch.api != Api::Vulkan || launch.scenario.driver.portable.is_some() {
        return None;
    }
    let exceeds = |portable| {
        let limits = Limits::portable(portable);
        Some(launch.kernel().total_lds()) > limits.lds
            || launch.items() > limits.group
            || (0..3).any(|axis| {
                launch.local.is_some_and(|local| local.axis(axis) > limits.local(axis))
                    || launch.groups.is_some_and(|groups| groups.axis(axis) > limits.groups(axis))
            })
    };
    let (version, items) =
        if exceeds(Portable::Vulkan14) { ("1.4", 256) } else { ("1.0 to 1.3", 128) };
    exceeds(Portable::Vulkan10).then(|| {
        format!("This is beyond what Vulkan {version} guarantees on every device: {items} invocations, 64 along z, 16 KiB of shared memory and 65,535 workgroups per axis.")
    })
}

fn empty_grid(launch: &Launch) -> Option<String> {
    (launch.is_empty() && launch.is_valid()).then(|| "The grid is empty, so nothing runs.".into())
}

fn edge_groups(launch: &Launch) -> Option<String> {
    let uneven = launch.trims_edge_groups()
        && !launch.groups?.times(&launch.local?).same_shape(&launch.global?);
    let needs = if launch.api == Api::Metal {
        "`dispatchThreads`, on Apple4 or later"
    } else {
        "a driver with non-uniform work-groups, and `-cl-std=CL2.0` or later"
    };
    uneven.then(|| {
        format!("The {}s at the edge are smaller. That needs {needs}.", launch.terms.group)
    })
}

fn wave_pool(launch: &Launch) -> Option<String> {
    let (pool, fill) = (launch.hardware.get(Figure::WavePool)?, launch.fill()?);
    let (by_units, concurrent) =
        (u64::from(launch.units?) * u64::from(fill.groups), fill.concurrent?);
    (concurrent < by_units).then(|| {
        format!("The CUs have room for {by_units} work-groups, but the chip's pool of {pool} wavefronts holds only {concurrent}.")
    })
}

fn ignored_keys(launch: &Launch) -> Option<String> {
    let scenario = launch.scenario;
    let restates_hardware = |key| matches!(key, Key::Wave | Key::Grf);
    let ignored = Key::all().filter(|&key| {
        scenario.get(key).is_some() && !restates_hardware(key) && !key.applies_to(scenario)
    });
    let ignored: Vec<String> = ignored.map(|key| format!("`{key}`")).collect();
    (!ignored.is_empty())
        .then(|| format!("With this GPU and API, nothing depends on {}.", list(&ignored, "or")))
}

fn watchdog(launch: &Launch) -> Option<String> {
    (launch.problem?.total() >= WATCHDOG_ITEMS).then(|| {
        "On a GPU that drives a display, a watchdog resets a launch that runs long (after 2 s on Windows). \
         wavefit cannot predict run time; the cure is several shorter launches."
            .into()
    })
}

fn assumed_inputs(launch: &Launch) -> Option<String> {
    let Terms { group, lds, wave, .. } = launch.terms;
    let name = |key: &Key| match key {
        Key::Device => "the GPU".into(),
        Key::Local => format!("the {group} size"),
        Key::Lds => format!("static {lds}"),
        Key::DynLds => format!("dynamic {lds}"),
        Key::Wave => format!("the {wave} width"),
        Key::Regs => launch.terms.resource(Resource::Regs),
        key => format!("`{key}`"),
    };
    let names: Vec<String> = launch.scenario.assumed.iter().flatten().map(name).collect();
    (!names.is_empty())
        .then(|| format!("Assumed, since the imported file does not say: {}.", list(&names, "and")))
}

fn unknown_registers(launch: &Launch) -> Option<String> {
    let counted = launch.fill().is_some() && launch.family() != Family::Intel;
    (counted && launch.kernel().regs.is_none()).then(|| {
        format!(
            "{} are not given, so this is an upper bound.",
            crate::text::capital(&launch.terms.resource(Resource::Regs))
        )
    })
}

fn assumed_width(launch: &Launch) -> Option<String> {
    let assumed = launch.family() == Family::Intel && launch.kernel().wave.is_none();
    let width = launch.wave()?;
    assumed.then(|| format!("SIMD{width} is assumed; the compiler picks a width for each kernel."))
}

fn grf_ceiling(launch: &Launch) -> Option<String> {
    let (grf, slots) = (launch.kernel().grf(), launch.hardware[Figure::WavesPerSimd]);
    let usable = launch.hardware[Figure::RegsPerLane] / grf;
    (launch.family() == Family::Intel && usable < slots).then(|| {
        format!(
            "At {grf} GRF, occupancy tops out at {}.",
            percent(f64::from(usable) / f64::from(slots))
        )
    })
}

fn unconfirmed_figures(launch: &Launch) -> Option<String> {
    let (device, fill) = (launch.scenario.device, launch.fill());
    let decides = |resource, fill: Fill| {
        // Intel's driver assumes 32 barrier slots, where its calculator has more.
        let beyond_lower_claim = resource == Resource::Barriers
            && launch.family() == Family::Intel
            && fill.groups * launch.kernel().barriers() > 32;
        fill.allowance.by(resource) == fill.groups || beyond_lower_claim
    };
    let matters = |figure: Figure| match (figure.resource(), fill) {
        (Some(resource), Some(fill)) => decides(resource, fill),
        (Some(Resource::Lds), None) => launch.kernel().total_lds() > 0,
        _ => figure != Figure::OpenclMaxGroup || launch.api.is_opencl(),
    };
    let mut doubts: Vec<String> = Figure::all()
        .filter(|&figure| launch.hardware.is_unconfirmed(figure) && matters(figure))
        .map(|figure| format!("“{}” ({})", figure.label(), number(launch.hardware[figure])))
        .collect();
    if device.units_unconfirmed() && launch.scenario.units.is_none() {
        doubts.push(format!("the number of {}s", launch.terms.unit));
    }
    if device.architecture_unconfirmed() {
        doubts.push(format!("that this card is {}", device.architecture().id()));
    }
    (!doubts.is_empty()).then(|| format!("Unconfirmed: {}.", list(&doubts, "and")))
}

fn doubtful_model(launch: &Launch) -> Option<String> {
    launch.hardware.model.doubt.map(String::from)
}

fn unknown_limits(launch: &Launch) -> Option<String> {
    let Terms { group, lds, .. } = launch.terms;
    let mut unknown = Vec::new();
    unknown.extend(launch.limits.group.is_none().then(|| format!("{group} size")));
    unknown.extend(
        (launch.limits.lds.is_none() && launch.kernel().total_lds() > 0).then(|| lds.to_owned()),
    );
    (!unknown.is_empty()).then(|| format!("The limit on {} is not known, so it is not checked. Enter it under the driver's limits.", list(&unknown, "and on")))
}

fn carveout(launch: &Launch) -> Option<String> {
    let binds = launch.fill()?.allowance.limiters().any(|resource| resource == Resource::Lds);
    (binds && launch.kernel().carveout.is_some() && Key::Carveout.applies_to(launch.scenario)).then(
        || "The carve-out is a hint, so this is a lower bound: the driver may give more.".into(),
    )
}

fn cluster_bound(launch: &Launch) -> Option<String> {
    (launch.cluster().total() > 1).then(|| {
        "With clusters this is an upper bound: each must fit in one GPC, and on an H100 clusters of 4 reach 120 of 132 SMs. \
         `cudaOccupancyMaxActiveClusters` has the real figure."
            .into()
    })
}

fn unchecked_cooperative(launch: &Launch) -> Option<String> {
    let known = launch.fill().is_some_and(|fill| fill.concurrent.is_some())
        && launch.family() != Family::Intel;
    (launch.scenario.cooperative && !known)
        .then(|| "Whether the whole grid is resident is not certain here: ask the driver.".into())
}
