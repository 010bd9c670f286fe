//! Writes the Python script that times the planner's shortlist.

use std::fmt;

use wavefit_engine::{Api, Extent, Grid, Scenario, analyze, plan};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptError {
    UnsupportedApi(Api),
    NoProblemSize,
    NoValidSize,
}

/// A Kernel Tuner script for the scenario's problem, which lacks only the kernel and its arguments.
///
/// ```
/// use wavefit_engine::Scenario;
///
/// let scenario = Scenario::from_link("device=h100-sxm&global=1920x1080")?;
/// let script = wavefit_probe::tuner::script(&scenario)?;
/// assert!(script.contains("PROBLEM_SIZE: tuple[int, ...] = (1920, 1080)"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn script(scenario: &Scenario) -> Result<String, ScriptError> {
    let (language, suffix) = match scenario.api() {
        Api::Cuda => ("CUDA", "cu"),
        Api::Hip => ("HIP", "hip"),
        api if api.is_opencl() => ("OpenCL", "cl"),
        api => return Err(ScriptError::UnsupportedApi(api)),
    };
    let problem = problem_size(scenario).ok_or(ScriptError::NoProblemSize)?;
    let shortlist = shortlist(scenario, problem.axes().len());
    if shortlist.is_empty() {
        return Err(ScriptError::NoValidSize);
    }
    let fits_int = problem.axes().iter().all(|&axis| i32::try_from(axis).is_ok());
    Ok(format!(
        include_str!("template.py.in"),
        language = language,
        extra = language.to_lowercase(),
        suffix = suffix,
        kernel_name = python_string(scenario.name.as_deref().unwrap_or("my_kernel")),
        index = if fits_int { "int32" } else { "int64" },
        problem_size = python_tuple(problem.axes()),
        shortlist = python_items(1, shortlist.iter().map(|size| python_tuple(size))),
        options = python_items(2, options(scenario)),
    ))
}

fn problem_size(scenario: &Scenario) -> Option<Extent> {
    let size = scenario.problem.or_else(|| match scenario.grid? {
        Grid::Global(items) => Some(items),
        Grid::Groups(_) => analyze(scenario).launched,
    });
    size.filter(|size| size.total() > 0)
}

/// The planner's sizes, then the scenario's own as a baseline, each with the problem's axes.
fn shortlist(scenario: &Scenario, rank: usize) -> Vec<Vec<u128>> {
    let planned = plan(scenario).candidates.into_iter().map(|candidate| candidate.local);
    let own = scenario.local.filter(|&local| analyze(&scenario.with_local(local)).valid);
    let mut sizes = Vec::new();
    for local in planned.chain(own) {
        let mut axes = local.axes().to_vec();
        axes.resize(rank, 1);
        if axes.iter().product::<u128>() == local.total() && !sizes.contains(&axes) {
            sizes.push(axes);
        }
    }
    sizes
}

/// The arguments of `tune_kernel` that depend on the API.
fn options(scenario: &Scenario) -> impl Iterator<Item = String> {
    let (api, dyn_lds) = (scenario.api(), scenario.kernel.dyn_lds);
    let standard = match api {
        Api::OpenCl2 => Some("CL2.0"),
        Api::OpenCl3 => Some("CL3.0"),
        _ => None,
    };
    let options = [
        api.is_opencl().then(|| "platform=0".into()),
        standard.map(|standard| format!(r#"compiler_options=["-cl-std={standard}"]"#)),
        (api.is_cuda_like() && dyn_lds > 0).then(|| format!(r#"smem_args={{"size": {dyn_lds}}}"#)),
    ];
    options.into_iter().flatten()
}

/// Names come from links, so nothing in one may end the literal or hide what follows it.
fn python_string(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        ' '..='~' => c.into(),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escape)))
}

fn python_tuple(axes: &[u128]) -> String {
    match axes {
        [only] => format!("({only},)"),
        _ => format!("({})", Vec::from_iter(axes.iter().map(u128::to_string)).join(", ")),
    }
}

fn python_items(depth: usize, items: impl Iterator<Item = String>) -> String {
    items.map(|item| "    ".repeat(depth) + &item + ",\n").collect()
}

impl fmt::Display for ScriptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnsupportedApi(api) => write!(
                f,
                "Kernel Tuner runs OpenCL, CUDA and HIP kernels, not {}. Choose one of those APIs.",
                api.title()
            ),
            Self::NoProblemSize => f.write_str(
                "The script needs a problem size. Enter a global size above zero, \
                 or a grid together with its group size.",
            ),
            Self::NoValidSize => f.write_str(
                "No group size gives a valid launch, so there is nothing to time. \
                 Fix the launch first.",
            ),
        }
    }
}

impl std::error::Error for ScriptError {}
