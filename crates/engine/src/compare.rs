//! One kernel and launch across several GPUs.

use crate::extent::Extent;
use crate::launch::Launch;
use crate::scenario::{Rival, Scenario};

/// How many of the best shapes on the first GPU are held against the rules of all.
const MOST_TRIED: usize = 64;

/// The scenario on each GPU, and the local size that suits them all.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// The scenario itself, then one for each rival.
    pub scenarios: Vec<Scenario>,
    /// The size that is legal on all and has the best worst case.
    pub common: Option<CommonSize>,
}

/// A local size that is legal on every compared GPU.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CommonSize {
    /// The size, in the API's axis order.
    pub local: Extent,
    /// Its lowest occupancy among the GPUs that have a model.
    pub worst_occupancy: Option<f64>,
    /// The scenario with this size.
    pub link: String,
}

/// Runs the scenario on its own GPU and on its rivals. Register counts do not carry between
/// vendors, so a rival of another family has none until it is given its own.
pub fn compare(scenario: &Scenario) -> Comparison {
    let scenarios = line_up(scenario);
    Comparison { common: common_size(scenario, &scenarios), scenarios }
}

fn line_up(scenario: &Scenario) -> Vec<Scenario> {
    let on = |&Rival { device, regs }: &Rival| {
        let mut moved = scenario.on(device);
        let inherited =
            scenario.kernel.regs.filter(|_| device.family() == scenario.device.family());
        moved.kernel.regs = regs.or(inherited);
        moved.rivals.clear();
        moved
    };
    [scenario.clone()].into_iter().chain(scenario.rivals.iter().map(on)).collect()
}

fn common_size(scenario: &Scenario, scenarios: &[Scenario]) -> Option<CommonSize> {
    let launches: Vec<Launch> = scenarios.iter().map(Launch::new).collect();
    let largest = launches.iter().map(Launch::largest_group).min()?;

    // Idle lanes count against a size, or one work-item per wave would pass for full occupancy.
    let worst_case = |items: u32| {
        let useful = |launch: &Launch| {
            let lanes = items.next_multiple_of(launch.wave().unwrap_or(1));
            launch.fill_with(launch.kernel(), items).map_or(1.0, |fill| fill.occupancy)
                * f64::from(items)
                / f64::from(lanes)
        };
        launches.iter().map(useful).fold(1.0, f64::min)
    };
    let mut best: Option<(f64, Scenario)> = None;
    let mut tries = 0..MOST_TRIED;
    for local in launches[0]
        .ranked_shapes()
        .iter()
        .map(|shape| shape.local)
        .filter(|local| local.items() <= largest)
    {
        let worst = worst_case(local.items());
        if best.as_ref().is_none_or(|(other, _)| worst > other + 1e-9) && tries.next().is_some() {
            let sized = scenario.regrouped(local);
            if line_up(&sized).iter().all(|each| Launch::new(&each.regrouped(local)).is_valid()) {
                best = Some((worst, sized));
            }
        }
    }
    let (_, mut sized) = best?;
    // Pad for all if any one GPU insists on whole groups.
    let first = Launch::new(&sized);
    if line_up(&sized).iter().any(|each| !Launch::new(each).is_valid()) {
        let (groups, problem) = (first.groups?, first.problem?);
        sized = sized.with_grid(groups).with_groups(groups, problem);
    }
    let occupancies: Vec<f64> = line_up(&sized)
        .iter()
        .filter_map(|each| Some(Launch::new(each).fill()?.occupancy))
        .collect();
    Some(CommonSize {
        local: sized.local?,
        worst_occupancy: occupancies.into_iter().reduce(f64::min),
        link: sized.link(),
    })
}
