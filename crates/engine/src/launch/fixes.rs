//! The nearest launches that work.
//!
//! Each rule proposes remedies for itself alone. A remedy becomes a fix once further remedies
//! have mended whatever else is broken, so every fix is a valid launch by construction.

use super::Launch;
use super::remedies::{Remedy, Topic};
use super::rules::Rule;
use crate::scenario::Scenario;

/// Remedies tried for one fix before it is given up.
const EFFORT: u32 = 40;

/// A broken rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Problem {
    /// The API's own name for it, where it has one.
    pub error: Option<&'static str>,
    /// The cause, in plain words.
    pub message: String,
    /// Ways out, best first.
    pub fixes: Vec<Fix>,
}

/// A change that makes the whole launch valid and still covers the problem.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Fix {
    /// What to change.
    pub message: String,
    /// The scenario after the change.
    pub link: String,
}

/// Goes on from the remedies so far, of which the last holds the scenario.
fn complete(steps: &mut Vec<Remedy>, effort: &mut u32) -> Option<Fix> {
    *effort = effort.checked_sub(1)?;
    let scenario = steps.last()?.scenario.clone();
    let launch = Launch::new(&scenario);
    let Some(&rule) = launch.broken_rules().first() else {
        let link = scenario.readable_link().filter(|_| launch.covers_problem())?;
        return Some(Fix { message: message(steps), link });
    };
    for next in launch.remedies(rule).into_iter().filter(|next| next.scenario != scenario) {
        steps.push(next);
        if let Some(fix) = complete(steps, effort) {
            return Some(fix);
        }
        steps.pop();
    }
    None
}

/// The steps' sentences, less those that a later step overrules.
fn message(steps: &[Remedy]) -> String {
    let stands = |&(at, step): &(usize, &Remedy)| {
        step.topic == Topic::Other || steps[at + 1..].iter().all(|later| later.topic != step.topic)
    };
    let sentences: Vec<&str> =
        steps.iter().enumerate().filter(stands).map(|(_, step)| step.message.as_str()).collect();
    sentences.join(" ")
}

impl Launch<'_> {
    pub fn problems(&self) -> Vec<Problem> {
        let problem = |rule| {
            let mut fixes: Vec<Fix> = Vec::new();
            for fix in self
                .remedies(rule)
                .into_iter()
                .filter_map(|remedy| complete(&mut vec![remedy], &mut { EFFORT }))
            {
                if fixes.iter().all(|other| other.link != fix.link) {
                    fixes.push(fix);
                }
            }
            Problem { error: self.error_name(rule), message: self.explain(rule), fixes }
        };
        let mut problems: Vec<Problem> = self.broken_rules().into_iter().map(problem).collect();
        // Some rules can be mended only after another, whose fixes then mend both.
        let any_fix = problems.iter().flat_map(|problem| &problem.fixes).next().cloned();
        for problem in problems.iter_mut().filter(|problem| problem.fixes.is_empty()) {
            problem.fixes.extend(any_fix.clone());
        }
        problems
    }

    /// The same launch, with its grid folded, looped or padded to clusters if only that is amiss.
    pub fn with_workable_grid(&self) -> Option<Scenario> {
        let remedy = match self.broken_rules().first() {
            None => return Some(self.scenario.clone()),
            Some(Rule::GridAxis { .. } | Rule::GlobalAxis { .. }) => self.fold_or_stride(),
            Some(&Rule::Cooperative { resident }) => self.stride(resident),
            Some(Rule::ClusterIndivisible { .. }) => self.pad_to_clusters(),
            Some(_) => None,
        };
        remedy.map(|remedy| remedy.scenario)
    }
}
