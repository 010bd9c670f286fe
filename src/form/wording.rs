//! What each field is called, what it understood, and where its value comes from.

use leptos::prelude::*;
use wavefit_engine::text::{capital, count, number};
use wavefit_engine::{Api, Family, Figure, Grid, Key, Mode, Scenario, Terms};

use crate::state::App;
use crate::summary;

pub fn label(key: Key, scenario: &Scenario) -> String {
    let terms @ Terms { item, group, wave, register, lds, .. } = scenario.terms();
    let takes_items = scenario.api().takes_items();
    capital(&match key {
        Key::Device => "GPU".into(),
        Key::Api => "API".into(),
        Key::Units => format!("{}s", summary::counted_unit(terms.unit)),
        Key::Regs => format!("{register}s"),
        Key::Agprs => "AGPRs".into(),
        Key::Sgprs => "SGPRs".into(),
        Key::Lds => lds.into(),
        Key::DynLds => "dynamic memory".into(),
        Key::Wave => format!("{wave} width"),
        Key::Mode => "mode".into(),
        Key::Grf => "GRF mode".into(),
        Key::Local if takes_items => "local size".into(),
        Key::Local => format!("{group} size"),
        Key::Global if takes_items => "global size".into(),
        Key::Global => format!("total {item}s"),
        Key::Groups => format!("{group}s"),
        Key::Name => "name".into(),
        Key::KernelMax => format!("the kernel's largest {group}"),
        Key::Required => format!("required {group} size"),
        Key::Barriers => "named barriers".into(),
        Key::Carveout => "carve-out, percent".into(),
        Key::OptIn => "opted in to more than 48 KiB".into(),
        Key::ArchSpecific => "compiled for an “a” target".into(),
        Key::Problem => "problem size".into(),
        Key::Mapping => format!("how {item}s find their work"),
        Key::Cluster => "cluster size".into(),
        Key::Cooperative => "cooperative launch".into(),
        Key::Portable => "hold the launch to".into(),
        Key::MaxGroup => format!("{item}s per {group}"),
        Key::MaxLocal => format!("{item}s on each axis"),
        Key::MaxGroups => format!("{group}s on each axis"),
        Key::MaxLds => format!("bytes of {lds}"),
        Key::NonUniform => "non-uniform work-groups".into(),
        Key::EmptyRange => "OpenCL 2.1 or later".into(),
        Key::AddressBits => "address bits".into(),
        Key::Latency => "memory latency, ns".into(),
        Key::Bandwidth => "bandwidth, GB/s".into(),
        Key::InFlight => format!("bytes in flight per {item}"),
        Key::Compare => "compared GPUs".into(),
        Key::Version => "link version".into(),
        Key::LdsSteps => "local memory steps, KiB".into(),
        Key::Hardware(figure) => figure.label().into(),
        key => key.name().into(),
    })
}

/// What an empty field stands for.
pub fn placeholder(key: Key, app: App) -> String {
    let scenario = app.typed.read();
    let figure = |figure| Some(scenario.hardware()[figure]).filter(|&value| value > 0).map(number);
    let derived = |size: fn(&wavefit_engine::Report) -> Option<wavefit_engine::Extent>| {
        size(&app.report.read()).filter(|_| !app.is_faulty.get()).map(|size| size.compact())
    };
    let text = match key {
        Key::Units => scenario.device.units().map(number),
        Key::Lds | Key::DynLds | Key::Agprs => Some("0".into()),
        Key::Barriers => Some("1".into()),
        Key::AddressBits => Some("64".into()),
        Key::InFlight => Some("4".into()),
        Key::Local => Some("256, or 16x16".into()),
        Key::Global => derived(|report| report.launched).or(Some("no grid".into())),
        Key::Groups => derived(|report| report.grid).or(Some("no grid".into())),
        Key::Wave => figure(Figure::Wave),
        Key::Latency => figure(Figure::LatencyNs),
        Key::Bandwidth => figure(Figure::BandwidthGbPerS),
        Key::Hardware(which) => figure(which).or(Some("none".into())),
        Key::LdsSteps => Some(
            scenario
                .device
                .hardware()
                .lds_steps()
                .iter()
                .map(u16::to_string)
                .collect::<Vec<_>>()
                .join(","),
        ),
        Key::Regs | Key::Sgprs => None,
        _ => Some(String::new()),
    };
    text.unwrap_or("unknown".into())
}

pub fn remark(key: Key, app: App) -> String {
    let scenario = app.typed.read();
    let parts = [echo(key, &scenario, app), Some(origin(key, &scenario).to_owned())];
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

fn echo(key: Key, scenario: &Scenario, app: App) -> Option<String> {
    let Terms { item, group, wave, .. } = scenario.terms();
    let size = |size: wavefit_engine::Extent, noun: &str| match size.axes() {
        [_] => count(size.total(), noun),
        _ => format!("{size} = {}", count(size.total(), noun)),
    };
    match (key, scenario.grid) {
        (Key::Device, _) => {
            let width = scenario
                .hardware()
                .wave(&scenario.kernel)
                .map_or(String::new(), |width| format!(" · {wave}s of {width}"));
            Some(summary::about(scenario.device) + &width)
        }
        (Key::Local, _) => {
            let waves = app.report.read().waves_per_group.filter(|_| !app.is_faulty.get());
            Some(
                size(scenario.local?, item)
                    + &waves.map_or(String::new(), |waves| format!(" · {}", count(waves, wave))),
            )
        }
        (Key::Global, Some(Grid::Global(global))) => Some(size(global, item)),
        (Key::Groups, Some(Grid::Groups(groups))) => Some(size(groups, group)),
        (Key::Problem, _) => Some(size(scenario.problem?, "element")),
        (Key::Lds, _) => scenario.get(key).map(|_| count(scenario.kernel.lds, "byte")),
        (Key::DynLds, _) => scenario.get(key).map(|_| count(scenario.kernel.dyn_lds, "byte")),
        (Key::Units, _)
            if Key::Mode.applies_to(scenario)
                && scenario.kernel.mode != Some(Mode::Cu)
                && !app.is_faulty.get() =>
        {
            Some(count(app.report.read().units?, "WGP"))
        }
        _ => scenario
            .get(key)
            .filter(|canonical| *canonical != app.text(key).trim())
            .map(|canonical| format!("read as {canonical}")),
    }
}

fn origin(key: Key, scenario: &Scenario) -> &'static str {
    let (api, family) = (scenario.api(), scenario.device.family());
    let by_api = |opencl, cuda, other| match api {
        _ if api.is_opencl() => opencl,
        _ if api.is_cuda_like() => cuda,
        _ => other,
    };
    match (key, family) {
        _ if !key.applies_to(scenario) => "no effect with this GPU and API",
        (Key::Regs, Family::Nvidia) => "per thread, from ptxas -v",
        (Key::Regs | Key::Agprs, Family::Gcn) => "per lane, as compiled",
        (Key::Regs, Family::TeraScale | Family::Adreno) => "of four components each",
        (Key::Regs, _) => "32-bit, per thread",
        (Key::Sgprs, _) => "the total, with extras",
        (Key::Lds, Family::Intel) => "slm_size",
        (Key::Lds, _) => {
            if api.is_opencl() {
                "__local arrays"
            } else {
                "static"
            }
        }
        (Key::DynLds, _) => {
            if api.is_opencl() {
                "__local arguments"
            } else {
                "set at launch"
            }
        }
        (Key::Wave, Family::Intel) => "simd_size",
        (Key::Wave, Family::Gcn) => "-mwavefrontsize64",
        (Key::Groups, _) if scenario.get(key).is_none() => "instead of the total",
        (Key::Mode, _) => "-mcumode",
        (Key::Grf, _) => "grf_count",
        (Key::Local, _) if scenario.local.is_none() => "Leave it open for suggestions",
        (Key::Local, _) if api == Api::Sycl => "the last axis is fastest",
        (Key::KernelMax, _) if api == Api::Metal => "maxTotalThreadsPerThreadgroup",
        (Key::KernelMax, _) => by_api("CL_KERNEL_WORK_GROUP_SIZE", "__launch_bounds__", ""),
        (Key::Required, _) => "reqd_work_group_size",
        (Key::Barriers, _) => "1 for ordinary barriers, however many",
        (Key::Carveout, _) => "cudaFuncAttributePreferredSharedMemoryCarveout",
        (Key::OptIn, _) => "cudaFuncAttributeMaxDynamicSharedMemorySize",
        (Key::Problem, _) => "the real work, where the grid is padded or loops",
        (Key::Cooperative, _) => "the whole grid must be resident",
        (Key::MaxGroup, _) => by_api("CL_DEVICE_MAX_WORK_GROUP_SIZE", "maxThreadsPerBlock", ""),
        (Key::MaxLocal, _) => by_api("CL_DEVICE_MAX_WORK_ITEM_SIZES", "maxThreadsDim", "x first"),
        (Key::MaxGroups, _) => by_api("x first", "maxGridSize", "x first"),
        (Key::MaxLds, _) => by_api("CL_DEVICE_LOCAL_MEM_SIZE", "sharedMemPerBlockOptin", ""),
        (Key::NonUniform, _) => "CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT",
        (Key::EmptyRange, _) => "then an empty range is no error",
        (Key::InFlight, _) => "loads issued before the first is used",
        (Key::Latency | Key::Bandwidth, _)
            if scenario.get(key).is_none() && scenario.device.hardware()[Figure::LatencyNs] > 0 =>
        {
            "measured on this card"
        }
        (Key::Latency, _) => "from a pointer-chasing test",
        (Key::Bandwidth, _) => "what a plain read attains",
        (Key::Hardware(figure), _) if scenario.hardware().is_unconfirmed(figure) => {
            "the catalog's figure is unconfirmed"
        }
        _ => "",
    }
}
