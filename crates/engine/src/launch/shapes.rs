//! Group shapes, scored by the share of the GPU that they put to useful work.

use super::Launch;
use crate::extent::Extent;
use crate::rounds::Rounds;

/// Larger groups exist only on CPUs and in overrides, and are not worth searching.
pub(crate) const LARGEST_SEARCHED: u32 = 2048;
/// Where nothing else decides, prefer the size that most tuned kernels end up near.
const CUSTOMARY_ITEMS: u32 = 256;
/// The rows that coalesce: 32 items of 4 bytes fill a 128-byte cache line.
const WIDE_ENOUGH: u128 = 32;
/// Padding that differs by less than this is no reason to prefer a shape.
pub(crate) const NOTABLE_PADDING: f64 = 0.03;

pub(crate) struct Shape {
    pub local: Extent,
    pub pads: bool,
    pub occupancy: Option<f64>,
    pub padding: f64,
    pub idle_lanes: f64,
    pub tail: Option<f64>,
    /// How many times its rows must double to coalesce fully.
    pub narrowness: u32,
    score: f64,
}

impl Launch<'_> {
    pub fn best_local(&self) -> Option<Extent> {
        self.ranked_shapes().first().map(|shape| shape.local)
    }

    pub fn best_divisor(&self) -> Option<Extent> {
        self.ranked_shapes().iter().find(|shape| !shape.pads).map(|shape| shape.local)
    }

    /// Every shape worth a look, best first.
    pub fn ranked_shapes(&self) -> &[Shape] {
        self.shapes.get_or_init(|| self.rank_shapes())
    }

    /// Every shape within the limits that divides the problem.
    pub fn divisor_shapes(&self) -> Vec<Extent> {
        let most = self.largest_group().min(LARGEST_SEARCHED);
        let rank = self.problem.map_or(1, |problem| problem.rank().min(3));
        self.combinations(rank, most, &|axis| self.divisors(axis, most))
    }

    /// The share of the work-items in groups of `local` that lie outside the problem.
    pub fn padding(&self, local: &Extent) -> f64 {
        let Some(problem) = self.problem.filter(|problem| problem.total() > 0) else { return 0.0 };
        1.0 - problem.total() as f64 / problem.groups_of(local).times(local).total().max(1) as f64
    }

    /// A group of `items`: like the present one, unless another shape pads clearly less.
    pub fn reshaped(&self, items: u32) -> Extent {
        let alike = self.shaped_alike(items);
        let rank = self.problem.map_or(1, |problem| problem.rank().min(3));
        if self.scenario.mapping.is_some() || items > LARGEST_SEARCHED {
            return alike;
        }
        let factors = |_| (1..=items).filter(|&side| items.is_multiple_of(side)).collect();
        let others = self
            .combinations(rank, items, &factors)
            .into_iter()
            .filter(|local| local.items() == items);
        let cost = |local: &Extent| {
            self.padding(local)
                + 0.001 * f64::from(local.axis(0).ilog2().abs_diff(WIDE_ENOUGH.ilog2()))
        };
        let best = others.min_by(|a, b| cost(a).total_cmp(&cost(b)));
        best.filter(|best| {
            self.local.is_none() || self.padding(best) + NOTABLE_PADDING < self.padding(&alike)
        })
        .unwrap_or(alike)
    }

    fn shaped_alike(&self, items: u32) -> Extent {
        let flat = Extent::from(items);
        let Some(local) = self.local.filter(|local| local.total() > 0) else { return flat };
        let Some(outer) = (1..local.rank().min(3)).rfind(|&axis| local.axis(axis) > 1) else {
            return flat.with_rank(local.rank());
        };
        let items = u128::from(items);
        let inner = local.total() / local.axis(outer);
        if items.is_multiple_of(inner) && items / inner <= self.limits.local(outer) {
            return local.with_axis(outer, items / inner);
        }
        let width = (1..=local.axis(0).min(items).min(LARGEST_SEARCHED.into()))
            .rev()
            .find(|&width| items.is_multiple_of(width))
            .unwrap_or(1);
        flat.with_axis(0, width).with_axis(1, items / width).with_rank(local.rank())
    }

    fn rank_shapes(&self) -> Vec<Shape> {
        let most = self.largest_group().min(LARGEST_SEARCHED);
        let rank = self.problem.or(self.local).map_or(1, |size| size.rank().min(3));
        let mut locals = match self.required {
            Some(required) => vec![required],
            None => self.combinations(rank, most, &|axis| self.round_sides(axis, most)),
        };
        if self.required.is_none() && self.problem.is_some() {
            let round =
                |local: &Extent| (0..rank).all(|axis| self.is_round(axis, local.axis(axis) as u32));
            locals.extend(self.divisor_shapes().into_iter().filter(|local| !round(local)));
        }
        // A heap is a fraction of the size of the standard library's sorts.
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
        let padding = self.padding(&local);
        let needs_folding = groups
            .is_some_and(|groups| (0..3).any(|axis| groups.axis(axis) > self.limits.groups(axis)));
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
            * (0.985 + 0.015 / off_custom)
            * if items.is_power_of_two() { 1.0 } else { 0.97 }
            * if needs_folding { 0.9 } else { 1.0 }
            * if self.may_exceed_driver(items) { 0.8 } else { 1.0 }
            * (1.0 - 0.002 * f64::from(squat));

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
            narrowness: halvings,
            score: occupancy.unwrap_or(1.0)
                * (1.0 - padding)
                * (1.0 - idle_lanes)
                * (1.0 - tail.unwrap_or(0.0))
                * preference,
        }
    }
}
