//! How a grid goes through the GPU, if its groups all take equally long.

use crate::occupancy::Fill;

#[derive(Clone, Copy)]
pub(crate) struct Rounds {
    pub count: u128,
    pub last_groups: u64,
    pub last_fill: f64,
    /// The share of all rounds' places that groups take.
    pub usage: f64,
    pub average_occupancy: f64,
}

impl Rounds {
    /// `None` if nothing runs, or the number of units is unknown.
    pub fn new(total: u128, fill: &Fill) -> Option<Self> {
        let concurrent = fill.concurrent.filter(|&groups| groups > 0 && total > 0)?;
        let count = total.div_ceil(concurrent.into());
        let last_groups = (total - (count - 1) * u128::from(concurrent)) as u64;
        let usage = total as f64 / (count as f64 * concurrent as f64);
        Some(Self {
            count,
            last_groups,
            last_fill: last_groups as f64 / concurrent as f64,
            usage,
            average_occupancy: fill.occupancy * usage,
        })
    }
}
