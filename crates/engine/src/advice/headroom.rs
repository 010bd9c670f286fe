//! What can grow for nothing.

use crate::launch::{Launch, last_where};
use crate::sweep::Knob;

/// How far an input can rise before a unit loses a group or the launch fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Headroom {
    /// Which input.
    pub knob: Knob,
    /// The most that costs nothing.
    pub most: u32,
    /// How much more that is than now.
    pub spare: u32,
}

pub(crate) fn headroom(launch: &Launch) -> Vec<Headroom> {
    let headroom = |knob: Knob| {
        let (now, items, groups) = (knob.current(launch)?, launch.items()?, launch.fill()?.groups);
        let is_free = |value| {
            launch
                .try_out(&knob.set(*launch.kernel(), value), items)
                .is_some_and(|(fill, launches)| launches && fill.groups == groups)
        };
        let most = last_where(now, knob.most(launch)?, &is_free);
        is_free(now).then_some(Headroom { knob, most, spare: most - now })
    };
    [Knob::Regs, Knob::Sgprs, Knob::Lds].into_iter().filter_map(headroom).collect()
}
