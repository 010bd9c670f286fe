//! What a link says about the page, as opposed to the kernel.

use super::Key;
use crate::named::named;

named! {
    /// A part of the page. Those from `WhatIf` on are tabs.
    Panel {
        /// The inputs.
        Form = "form",
        /// The answer.
        Headline = "headline",
        /// One unit, drawn.
        Unit = "unit",
        /// What each resource allows.
        Resources = "resources",
        /// Charts and advice.
        WhatIf = "what-if",
        /// Rounds, the planner and host code.
        Launch = "launch",
        /// Little's law.
        Latency = "latency",
        /// Several GPUs side by side.
        Compare = "compare",
        /// Imported kernels and devices.
        Kernels = "kernels",
        /// The probe and the tuning run.
        Measure = "measure",
        /// The terms across APIs.
        Glossary = "glossary",
    }
}

impl Panel {
    /// The panels that are tabs, in order.
    pub const TABS: &'static [Self] = Self::ALL.split_at(Self::WhatIf as usize).1;
}

named! {
    /// A colour scheme.
    Theme {
        /// Dark on light.
        Light = "light",
        /// Light on dark.
        Dark = "dark",
    }
}

/// How the page presents a scenario. It never changes a result.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct View {
    /// The open tab, if not the first.
    pub tab: Option<Panel>,
    /// The theme, if not the reader's own.
    pub theme: Option<Theme>,
    /// The compact view for a frame.
    pub embed: bool,
    /// The panels that an embed shows, if not the usual ones.
    pub panels: Option<Vec<Panel>>,
    /// The fields that an embed's readers may edit, if not the usual ones.
    pub edit: Option<Vec<Key>>,
}
