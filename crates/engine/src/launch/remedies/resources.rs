//! Remedies that change what the kernel uses.

use super::{Remedy, Topic};
use crate::launch::rules::METAL_LDS_STEP;
use crate::launch::{Launch, last_where};
use crate::occupancy::{Kernel, Resource};
use crate::scenario::Api;
use crate::text::number;

impl Launch<'_> {
    pub(super) fn align_lds(&self) -> Option<Remedy> {
        let bytes = self.kernel().dyn_lds.checked_next_multiple_of(METAL_LDS_STEP)?;
        let remedy = self.edited(format!("Round it up to {} bytes.", number(bytes)), &|next| {
            next.kernel.dyn_lds = bytes
        })?;
        Some(Remedy { topic: Topic::LdsAmount, ..remedy })
    }

    /// The most of something, up to `asked`, with which `resource` has room for one group.
    pub(super) fn most_that_fits(
        &self,
        resource: Resource,
        asked: Option<u32>,
        set: impl Fn(&mut Kernel, u32),
    ) -> Option<u32> {
        let fits = |amount| {
            let mut kernel = *self.kernel();
            set(&mut kernel, amount);
            self.hardware
                .allowance(&kernel, self.judged_items())
                .is_none_or(|allowance| allowance.by(resource) > 0)
        };
        fits(0).then(|| last_where(0, asked.unwrap_or(0), &fits))
    }

    pub(super) fn cap_registers(&self) -> Option<Remedy> {
        let kernel = self
            .fewer_registers(1)
            .filter(|_| self.items() <= Some(self.allowed_items()) || self.largest_group() == 0)?;
        let message = format!(
            "Cap the kernel at {}; it may spill. {}",
            self.registers_of(&kernel),
            self.how_to_cap_registers(&kernel, 1)
        );
        self.edited(message, &|next| next.kernel = kernel)
    }

    pub(super) fn cut_lds(&self, limit: Option<u32>) -> Option<Remedy> {
        let bytes = self.most_that_fits(Resource::Lds, limit, |kernel, bytes| {
            (kernel.lds, kernel.dyn_lds) = (bytes, 0)
        })?;
        let mut scenario = self.scenario.with_total_lds(bytes);
        if self.api == Api::Metal {
            scenario.kernel.dyn_lds -= scenario.kernel.dyn_lds % METAL_LDS_STEP;
        }
        let mut message =
            format!("Cut {} to {} bytes", self.terms.lds, number(scenario.kernel.total_lds()));
        if scenario.kernel.dyn_lds > self.kernel().dyn_lds {
            message +=
                &format!(", make {} of them dynamic, and opt in", number(scenario.kernel.dyn_lds));
        }
        Some(Remedy { topic: Topic::LdsAmount, message: message + ".", scenario })
    }
}
