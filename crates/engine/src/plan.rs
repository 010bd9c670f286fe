//! From a problem size to the local sizes worth trying.

use crate::catalog::Family;
use crate::extent::Extent;
use crate::launch::Launch;
use crate::rounds::Rounds;
use crate::scenario::Scenario;
use crate::text::{count, list, number, percent};

const SHORTLIST: usize = 8;
/// The most shapes of one total size in the shortlist, which should offer a real choice.
const SHAPES_PER_SIZE: usize = 2;
/// Larger groups exist only on CPUs and in overrides, and are not worth searching.
const LARGEST_SEARCHED: u32 = 2048;
/// Where nothing else decides, prefer the size that most tuned kernels end up near.
const CUSTOMARY_ITEMS: u32 = 256;
/// The rows that coalesce: 32 items of 4 bytes fill a 128-byte cache line.
const WIDE_ENOUGH: u128 = 32;

/// The local sizes worth trying for a problem, and the grids that go with them.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Plan {
    /// Legal sizes, best first.
    pub candidates: Vec<Candidate>,
    /// The best size that pads the problem, where it is awkward.
    pub padded: Option<Candidate>,
    /// The best size that divides the problem.
    pub exact: Option<Candidate>,
    /// What happens without a local size.
    pub driver_choice: Option<String>,
    /// The grid that fills the device once, for a persistent or grid-stride kernel.
    pub persistent: Option<Suggestion>,
    /// What `cudaOccupancyMaxPotentialBlockSize` would return.
    pub max_potential: Option<Suggestion>,
}

/// A local size with which the launch is valid and covers the problem.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Candidate {
    /// The size, in the API's axis order.
    pub local: Extent,
    /// The work-items that start, in the API's axis order.
    pub launched: Option<Extent>,
    /// From 0 to 1.
    pub occupancy: Option<f64>,
    /// The share of the groups' work-items that lie outside the problem.
    pub padding: f64,
    /// The share of a group's lanes that have no work-item.
    pub idle_lanes: f64,
    /// The share of the device that the last round, or too small a grid, leaves unused.
    pub tail: Option<f64>,
    /// Why it ranks where it does.
    pub reason: String,
    /// The scenario with this size.
    pub link: String,
}

/// A group size and the number of such groups that fill the device.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Suggestion {
    /// Work-items per group.
    pub items: u32,
    /// Groups, if the number of units is known.
    pub groups: Option<u64>,
    /// The scenario with it, if that is a valid launch.
    pub link: Option<String>,
}

/// Ranks local sizes by the share of the GPU that does useful work.
///
/// ```
/// use wavefit_engine::{Scenario, plan};
///
/// let plan = plan(&Scenario::from_link("device=gtx-280&api=opencl1.2&global=1009x1013")?);
/// assert_eq!(plan.exact.unwrap().local.total(), 1);
/// assert!(plan.padded.unwrap().padding < 0.03);
/// # Ok::<(), wavefit_engine::LinkError>(())
/// ```
pub fn plan(scenario: &Scenario) -> Plan {
    let launch = Launch::new(scenario);
    let shapes = launch.ranked_shapes();
    let mut shortlist: Vec<(&Shape, Candidate)> = Vec::new();
    for shape in shapes.iter().take(MOST_TRIED) {
        let alike = shortlist
            .iter()
            .filter(|(other, _)| other.local.total() == shape.local.total())
            .count();
        if shortlist.len() < SHORTLIST && alike < SHAPES_PER_SIZE {
            shortlist.extend(launch.candidate(shape).map(|candidate| (shape, candidate)));
        }
    }
    // A kernel that also walks down columns, such as a transpose, does best with a square.
    let is_square = |shape: &Shape| {
        shape.local.rank() > 1
            && shape.local.axis(0) == shape.local.axis(1)
            && shape.local.axis(0) >= 8
    };
    if !shortlist.iter().any(|(shape, _)| is_square(shape)) {
        let mut squares = shapes.iter().filter(|shape| is_square(shape));
        shortlist.extend(squares.find_map(|shape| Some((shape, launch.candidate(shape)?))));
    }
    let best = |padded: bool| {
        let of_kind =
            shapes.iter().filter(|shape| launch.problem.is_some() && shape.pads == padded);
        of_kind.take(MOST_TRIED).find_map(|shape| launch.candidate(shape))
    };
    let candidates: Vec<Candidate> =
        shortlist.into_iter().map(|(_, candidate)| candidate).collect();
    let sized = match (launch.local, candidates.first()) {
        (None, Some(first)) => scenario.with_local(first.local),
        _ => scenario.clone(),
    };
    Plan {
        padded: best(true),
        exact: best(false),
        driver_choice: launch.driver_choice(),
        persistent: Launch::new(&sized).persistent(),
        max_potential: launch.max_potential(),
        candidates,
    }
}

/// Shapes are scored without the API's rules; this many of the best are held against them.
const MOST_TRIED: usize = 200;

struct Shape {
    local: Extent,
    pads: bool,
    occupancy: Option<f64>,
    padding: f64,
    idle_lanes: f64,
    tail: Option<f64>,
    narrow: bool,
    score: f64,
}

impl Launch<'_> {
    pub fn best_local(&self) -> Option<Extent> {
        self.ranked_shapes().first().map(|shape| shape.local)
    }

    pub fn best_divisor(&self) -> Option<Extent> {
        self.ranked_shapes().iter().find(|shape| !shape.pads).map(|shape| shape.local)
    }

    /// Every shape worth a look, x first and best first.
    pub fn shapes(&self) -> Vec<Extent> {
        self.ranked_shapes().into_iter().map(|shape| shape.local).collect()
    }

    fn ranked_shapes(&self) -> Vec<Shape> {
        let most = self.largest_group().min(LARGEST_SEARCHED);
        let rank = self.problem.or(self.local).map_or(1, |size| size.rank().min(3));
        let mut locals = match self.required {
            Some(required) => vec![required],
            None => self.combinations(rank, most, &|axis| self.round_sides(axis, most)),
        };
        if self.required.is_none() && self.problem.is_some() {
            let round =
                |local: &Extent| (0..rank).all(|axis| self.is_round(axis, local.axis(axis) as u32));
            locals.extend(
                self.combinations(rank, most, &|axis| self.divisors(axis, most))
                    .into_iter()
                    .filter(|local| !round(local)),
            );
        }
        // Equal scores keep the order above. A heap keeps the sorting code out of the page.
        let mut shapes: Vec<Option<Shape>> =
            locals.into_iter().map(|local| Some(self.shape(local))).collect();
        let mut order: std::collections::BinaryHeap<(u64, usize)> = shapes
            .iter()
            .flatten()
            .enumerate()
            .map(|(at, shape)| ((shape.score * 1e12) as u64, at))
            .collect();
        std::iter::from_fn(|| shapes[order.pop()?.1].take()).collect()
    }

    fn is_round(&self, axis: usize, side: u32) -> bool {
        side.is_power_of_two() || axis == 0 && side.is_multiple_of(self.wave().unwrap_or(32))
    }

    /// Powers of two, and whole waves along x, up to the first that spans the problem.
    fn round_sides(&self, axis: usize, most: u32) -> Vec<u32> {
        let length = self.problem.map_or(u128::MAX, |problem| problem.axis(axis).max(1));
        let spanning = length.min(most.into()).next_power_of_two();
        let longest =
            if axis == 0 { spanning.max(self.wave().unwrap_or(1).into()) } else { spanning };
        (1..=most)
            .filter(|&side| self.is_round(axis, side) && u128::from(side) <= longest)
            .collect()
    }

    fn divisors(&self, axis: usize, most: u32) -> Vec<u32> {
        let length = self.problem.map_or(1, |problem| problem.axis(axis));
        (1..=most).filter(|&side| length > 0 && length.is_multiple_of(side.into())).collect()
    }

    fn combinations(
        &self,
        rank: usize,
        most: u32,
        sides: &dyn Fn(usize) -> Vec<u32>,
    ) -> Vec<Extent> {
        (0..rank).fold(vec![Extent::from(1)], |shapes, axis| {
            let sides = sides(axis);
            let mut longer = Vec::new();
            for shape in shapes {
                let room = u128::from(most / shape.items()).min(self.limits.local(axis));
                let fitting =
                    sides.iter().map(|&side| u128::from(side)).take_while(|&side| side <= room);
                longer.extend(fitting.map(|side| shape.with_axis(axis, side)));
            }
            longer
        })
    }

    fn shape(&self, local: Extent) -> Shape {
        let items = local.items();
        let fill = self.fill_with(self.kernel(), items);
        let lanes = items.checked_next_multiple_of(self.wave().unwrap_or(1)).unwrap_or(items);
        let idle_lanes = f64::from(lanes - items) / f64::from(lanes);
        let problem = self.problem.filter(|problem| problem.total() > 0);
        let groups = problem.map(|problem| problem.groups_of(&local));
        let covered = groups.map(|groups| groups.times(&local));
        let padding = problem.zip(covered).map_or(0.0, |(problem, covered)| {
            1.0 - problem.total() as f64 / covered.total() as f64
        });
        let tail = groups.zip(fill).and_then(|(groups, fill)| {
            let (total, units) = (groups.total(), u128::from(self.units?));
            let rounds = Rounds::new(total, &fill)?;
            // Within one round, what counts is that every unit gets the same number of groups.
            Some(
                1.0 - if rounds.count > 1 {
                    rounds.usage
                } else {
                    total as f64 / total.next_multiple_of(units) as f64
                },
            )
        });
        let wanted_width = problem.map_or(WIDE_ENOUGH, |problem| problem.axis(0).min(WIDE_ENOUGH));
        let halvings = (wanted_width / local.axis(0)).max(1).ilog2();
        let off_custom =
            f64::from(items.max(CUSTOMARY_ITEMS)) / f64::from(items.min(CUSTOMARY_ITEMS));
        let squat = if local.rank() > 1 { (local.axis(0) / WIDE_ENOUGH).max(1).ilog2() } else { 0 };
        let preference = [1.0, 0.95, 0.8, 0.6, 0.4, 0.3][halvings as usize]
            * (0.97 + 0.03 / off_custom)
            * if items.is_power_of_two() { 1.0 } else { 0.99 }
            * (1.0 - 0.002 * f64::from(squat));
        let preference = if self.may_exceed_driver(items) { 0.8 * preference } else { preference };
        let occupancy = fill.map(|fill| fill.occupancy);
        Shape {
            local,
            pads: problem
                .zip(covered)
                .is_some_and(|(problem, covered)| !covered.same_shape(&problem)),
            occupancy,
            padding,
            idle_lanes,
            tail,
            narrow: halvings > 1,
            score: occupancy.unwrap_or(1.0)
                * (1.0 - padding)
                * (1.0 - idle_lanes)
                * (1.0 - tail.unwrap_or(0.0))
                * preference,
        }
    }

    fn candidate(&self, shape: &Shape) -> Option<Candidate> {
        let scenario = self.scenario.regrouped(shape.local);
        let next = Launch::new(&scenario);
        let &Shape { occupancy, padding, idle_lanes, tail, .. } = shape;
        let mut reasons: Vec<String> = occupancy
            .map(|occupancy| format!("{} occupancy", percent(occupancy)))
            .into_iter()
            .collect();
        if self.problem.is_some() {
            reasons.push(match (shape.pads, next.trims_edge_groups()) {
                (false, _) => "divides the problem".into(),
                (true, false) => format!("pads by {}", percent(padding)),
                (true, true) => "has smaller groups at the edge".into(),
            });
        }
        reasons.push(if idle_lanes > 0.0 {
            format!("idles {} of its lanes", percent(idle_lanes))
        } else {
            format!("fills whole {}s", self.terms.wave)
        });
        reasons.extend(
            tail.filter(|&tail| tail >= 0.05)
                .map(|tail| format!("loses {} to the tail", percent(tail))),
        );
        reasons.extend(shape.narrow.then(|| "is too narrow to coalesce well".into()));
        Some(Candidate {
            link: valid_link(&scenario)?,
            local: scenario.local?,
            launched: next.launched().map(|items| next.shown(items)),
            occupancy,
            padding,
            idle_lanes,
            tail,
            reason: crate::text::capital(&list(&reasons, "and")) + ".",
        })
    }

    fn driver_choice(&self) -> Option<String> {
        if self.local.is_some() {
            return None;
        }
        let group = self.terms.group;
        if !self.api.takes_items() {
            return Some(format!("{} never picks a {group} size: you have to.", self.api.title()));
        }
        let most = self.largest_group().min(LARGEST_SEARCHED);
        Some(match self.problem.filter(|_| self.needs_whole_groups() && self.api.is_opencl()) {
            None => format!(
                "The driver may pick any legal {group} size, and not necessarily a good one."
            ),
            Some(problem) => {
                let divisors = self
                    .combinations(problem.rank().min(3), most, &|axis| self.divisors(axis, most));
                match divisors
                    .iter()
                    .max_by_key(|local| local.total())
                    .filter(|local| local.total() > 1)
                {
                    None => format!(
                        "The driver must pick a size that divides {problem}, and within the limit of {} only 1 does. Pad it instead.",
                        number(most)
                    ),
                    Some(largest) => format!(
                        "The driver must pick a size that divides {problem}: any of {}, from 1 up to {largest}. Which one is up to the driver.",
                        count(divisors.len() as u64, "size"),
                    ),
                }
            }
        })
    }

    fn persistent(&self) -> Option<Suggestion> {
        let groups = self.fill()?.concurrent.filter(|&groups| groups > 0)?;
        let scenario = self
            .scenario
            .striding(groups.into())
            .unwrap_or_else(|| self.scenario.with_grid(Extent::from_fn(1, |_| groups.into())));
        Some(Suggestion { items: self.items()?, groups: Some(groups), link: valid_link(&scenario) })
    }

    /// The runtime tries the limit and every whole number of warps below it. The most resident
    /// threads win, and of equals the largest block.
    fn max_potential(&self) -> Option<Suggestion> {
        let (limit, wave) =
            (self.allowed_items(), self.wave().filter(|_| self.family() == Family::Nvidia)?);
        let sizes = (1..=limit.div_ceil(wave)).map(|warps| (warps * wave).min(limit));
        let resident = |items| self.hardware.groups_per_unit(self.kernel(), items).unwrap_or(0);
        let items = sizes
            .max_by_key(|&items| items * resident(items))
            .filter(|&items| resident(items) > 0)?;
        Some(Suggestion {
            items,
            groups: self.units.map(|units| u64::from(units) * u64::from(resident(items))),
            link: valid_link(&self.scenario.regrouped(self.reshaped(items))),
        })
    }
}

fn valid_link(scenario: &Scenario) -> Option<String> {
    let launch = Launch::new(scenario);
    (launch.is_valid() && launch.covers_problem())
        .then(|| scenario.link())
        .filter(|link| Scenario::from_link(link).is_ok())
}
