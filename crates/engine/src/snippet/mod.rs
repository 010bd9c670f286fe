//! Code for a launch, in its API.

mod host;
mod kernel;
mod queries;

use crate::extent::Extent;
use crate::launch::Launch;
use crate::scenario::Scenario;

/// A piece of code to copy.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snippet {
    /// What it is.
    pub title: &'static str,
    /// The code.
    pub code: String,
}

/// The host's launch and the kernel's skeleton, if the launch is complete and valid, and then the
/// host queries that give each input.
pub fn snippets(scenario: &Scenario) -> Vec<Snippet> {
    let launch = Launch::new(scenario);
    let mut snippets = Vec::new();
    if let Some(code) = Code::new(&launch) {
        snippets.push(Snippet { title: "Host", code: code.host() });
        snippets.push(Snippet { title: "Kernel", code: code.kernel() });
    }
    snippets.push(Snippet { title: "Where the inputs come from", code: queries::of(launch.api) });
    snippets
}

/// A launch that can be written down. Sizes are x first and share one rank.
struct Code<'a> {
    launch: &'a Launch<'a>,
    name: &'a str,
    local: Option<Extent>,
    launched: Extent,
    problem: Extent,
}

impl<'a> Code<'a> {
    fn new(launch: &'a Launch<'a>) -> Option<Self> {
        let (launched, problem) = (launch.launched()?, launch.problem?);
        let rank =
            launched.rank().max(problem.rank()).max(launch.local.map_or(1, |local| local.rank()));
        (launch.is_valid() && (launch.local.is_some() || launch.api.is_opencl())).then(|| Self {
            launch,
            name: launch.scenario.name.as_deref().and_then(identifier).unwrap_or("my_kernel"),
            local: launch.local.map(|local| local.with_rank(rank)),
            launched: launched.with_rank(rank),
            problem: problem.with_rank(rank),
        })
    }
}

/// `gemm` from `void blas::gemm<2>(float*)`. Nothing but an identifier gets into the code.
fn identifier(name: &str) -> Option<&str> {
    let name = name.split(['<', '(']).next()?.rsplit([' ', ':']).next()?;
    let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    (is_word && name.starts_with(|c: char| !c.is_ascii_digit())).then_some(name)
}

fn arguments(size: Extent) -> String {
    size.joined(", ", |axis| axis.to_string())
}
