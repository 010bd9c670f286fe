//! Each resource's limit with the arithmetic behind it.

use super::{Kernel, Ledger, Resource};
use crate::hardware::Hardware;
use crate::terms::Terms;
use crate::text::{count, number};

/// What one resource allows, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Budget {
    /// Which resource.
    pub resource: Resource,
    /// The groups per unit that it allows; `None` if it sets no limit.
    pub groups: Option<u32>,
    /// The arithmetic, rounding included.
    pub working: String,
    /// How groups share it, if it is storage.
    pub pool: Option<Pool>,
}

/// A unit's register file (in registers) or local memory (in bytes), and one group's share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Pool {
    /// What the unit has.
    pub capacity: u32,
    /// What one group uses.
    pub used: u32,
    /// What one group is given, after rounding and reserves.
    pub allocated: u32,
}

pub(super) struct Working {
    pub text: String,
    pool: Option<Pool>,
}

impl Working {
    pub fn new(text: String) -> Self {
        Self { text, pool: None }
    }

    pub fn of_pool(self, capacity: u32, used: u32, allocated: u32) -> Self {
        Self { pool: Some(Pool { capacity, used: used.min(allocated), allocated }), ..self }
    }

    pub fn excess(demand: u32, limit: u32, noun: &str) -> Self {
        Self::new(format!("{}, over the limit of {}", count(demand, noun), number(limit)))
    }

    pub fn slots(slots: u32, waves: u32, terms: &Terms) -> Self {
        Self::new(format!("{slots} ÷ {}", count(waves, terms.wave)))
    }

    pub fn lds(capacity: u32, used: u32, reserved: u32, allocated: u32) -> Self {
        let mut text = format!("{} ÷ {}", number(capacity), count(allocated, "byte"));
        if allocated != used {
            text += &format!(" ({}", number(used));
            if reserved > 0 {
                text += &format!(" + {} reserved", number(reserved));
            }
            text += if allocated > used + reserved { ", rounded up)" } else { ")" };
        }
        Self::new(text).of_pool(capacity, used, allocated)
    }

    /// A file that is split between SIMDs, where a wave cannot straddle two.
    pub fn per_simd(file: u32, per_wave: u32, simds: u32, waves: u32, terms: &Terms) -> Self {
        Self::new(format!(
            "{} ÷ {} = {} per {}, × {} ÷ {}",
            number(file),
            number(per_wave),
            file / per_wave,
            terms.simd,
            count(simds, terms.simd),
            count(waves, terms.wave),
        ))
    }

    /// Starts with how registers per lane became the allocation.
    pub fn after_product(self, regs: u32, lanes: u32, allocated: u32) -> Self {
        let becomes = if regs * lanes == allocated { "=" } else { "rounds up to" };
        Self {
            text: format!("{regs} × {lanes} {becomes} {}; {}", number(allocated), self.text),
            ..self
        }
    }

    /// Starts with how the demand became the allocation, if they differ.
    pub fn after(self, demand: String, asked: u32, allocated: u32) -> Self {
        if asked == allocated {
            return self;
        }
        Self { text: format!("{demand} rounds up to {}; {}", number(allocated), self.text), ..self }
    }
}

struct Explained<'a> {
    terms: &'a Terms,
    budgets: Vec<Budget>,
}

impl Explained<'_> {
    fn keep(&mut self, resource: Resource, groups: Option<u32>, Working { text, pool }: Working) {
        let tightness = |groups: Option<u32>| groups.unwrap_or(u32::MAX);
        let place =
            self.budgets.partition_point(|other| tightness(other.groups) <= tightness(groups));
        self.budgets.insert(place, Budget { resource, groups, working: text, pool });
    }
}

impl Ledger for Explained<'_> {
    fn enter(
        &mut self,
        resource: Resource,
        groups: Option<u32>,
        working: impl FnOnce(&Terms) -> Working,
    ) {
        self.keep(resource, groups, working(self.terms));
    }
}

impl Hardware {
    /// Every resource's budget, tightest first.
    pub(crate) fn budgets(&self, kernel: &Kernel, items: u32, terms: &Terms) -> Vec<Budget> {
        let mut ledger = Explained { terms, budgets: Vec::new() };
        self.account(kernel, items, &mut ledger);
        ledger.budgets
    }
}
