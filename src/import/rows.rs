//! The kernel table's contents: rows, their order, what changed, and CSV.

use std::collections::{BinaryHeap, HashMap};

use wavefit_engine::text::{capital, number, percent};
use wavefit_engine::{Key, Scenario, occupancy};

use super::found::FoundKernel;
use crate::state::lists;

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Name,
    Target,
    Regs,
    Lds,
    Spills,
    Size,
    Occupancy,
    Limiter,
}

impl Column {
    pub const ALL: [Self; 8] = [
        Self::Name,
        Self::Target,
        Self::Regs,
        Self::Lds,
        Self::Spills,
        Self::Size,
        Self::Occupancy,
        Self::Limiter,
    ];

    pub fn title(self) -> &'static str {
        [
            "Kernel",
            "Target",
            "Registers",
            "Group memory",
            "Spills",
            "Group size",
            "Occupancy",
            "Limited by",
        ][self as usize]
    }
}

pub struct Row<'a> {
    pub kernel: &'a FoundKernel,
    pub link: String,
    target: String,
    regs: Option<u32>,
    other_registers: String,
    lds: Option<u32>,
    size: String,
    items: u32,
    occupancy: Option<f64>,
    limiter: String,
}

impl<'a> Row<'a> {
    pub fn new(kernel: &'a FoundKernel, form: &Scenario) -> Self {
        let draft = kernel.applied_to(form);
        let reading = draft.read();
        let scenario = reading.scenario.filter(|_| reading.errors.is_empty());
        let result = scenario.as_ref().and_then(occupancy);
        let figure = |key| draft.get(key).parse::<u32>().ok();
        let marked = |key: Key, text: &str| match text {
            "" => "not stated".into(),
            _ if lists(draft.get(Key::Assumed), key) => {
                format!("{text} (assumed)")
            }
            _ => text.into(),
        };
        let others = [(Key::Agprs, "AGPRs"), (Key::Sgprs, "SGPRs"), (Key::Grf, "GRF")];
        let others = others
            .iter()
            .filter_map(|&(key, noun)| Some(format!("{} {noun}", figure(key).filter(|&n| n > 0)?)));
        let lds_is_stated = !kernel.lacks(Key::Lds);
        Self {
            kernel,
            target: marked(
                Key::Device,
                if kernel.arch.is_empty() { draft.get(Key::Device) } else { &kernel.arch },
            ),
            regs: figure(Key::Regs),
            other_registers: others.collect::<Vec<_>>().join(", "),
            lds: figure(Key::Lds)
                .or(lds_is_stated.then_some(0))
                .into_iter()
                .chain(figure(Key::DynLds))
                .reduce(u32::saturating_add),
            size: marked(Key::Local, draft.get(Key::Local)),
            items: scenario
                .as_ref()
                .and_then(|scenario| scenario.local?.total().try_into().ok())
                .unwrap_or(0),
            occupancy: result.as_ref().map(|&(share, _)| share),
            limiter: scenario.zip(result).map_or(String::new(), |(scenario, (_, limiters))| {
                capital(&scenario.terms().resources(&limiters))
            }),
            link: draft.query(),
        }
    }

    pub fn text(&self, column: Column) -> String {
        match column {
            Column::Name => self.kernel.name.clone(),
            Column::Target => self.target.clone(),
            Column::Regs => self.regs.map(number).unwrap_or_default(),
            Column::Lds => self.lds.map(number).unwrap_or_default(),
            Column::Spills => self.kernel.spills.clone(),
            Column::Size => self.size.clone(),
            Column::Occupancy => self.occupancy.map(percent).unwrap_or_default(),
            Column::Limiter => self.limiter.clone(),
        }
    }

    pub fn other_registers(&self) -> &str {
        &self.other_registers
    }

    fn magnitude(&self, column: Column) -> Option<u32> {
        match column {
            Column::Regs => self.regs,
            Column::Lds => self.lds,
            Column::Spills => Some(
                self.kernel
                    .spills
                    .split(|c: char| !c.is_ascii_digit())
                    .filter_map(|digits| digits.parse().ok())
                    .fold(u32::from(!self.kernel.spills.is_empty()), u32::saturating_add),
            ),
            Column::Size => Some(self.items),
            Column::Occupancy => self.occupancy.map(|share| (share * 1e6) as u32),
            _ => None,
        }
    }

    /// How a figure differs from the same kernel's in the import before.
    pub fn change(&self, earlier: &Self, column: Column) -> Option<String> {
        let (now, then) = (self.magnitude(column)?, earlier.magnitude(column)?);
        let before =
            Some(earlier.text(column)).filter(|text| !text.is_empty()).unwrap_or("none".into());
        (now != then)
            .then(|| format!("{} from {before}", if now > then { "▲ rose" } else { "▼ fell" }))
    }
}

/// The indices of the kernels in ascending order of a column.
pub fn order<'a>(kernels: &'a [FoundKernel], column: Column, form: &Scenario) -> Vec<usize> {
    // Kernels that differ only in name share a row's figures, and a big build has many.
    let mut known = HashMap::new();
    let key = |(at, kernel): (usize, &'a FoundKernel)| {
        if column == Column::Name {
            return (None, kernel.name.to_ascii_lowercase(), at);
        }
        let figures: Vec<&str> =
            kernel.query.split('&').filter(|pair| !pair.starts_with("name=")).collect();
        let (magnitude, text) =
            known.entry((figures, &kernel.arch, &kernel.spills)).or_insert_with(|| {
                let row = Row::new(kernel, form);
                (row.magnitude(column), row.text(column))
            });
        (*magnitude, text.clone(), at)
    };
    let keys: BinaryHeap<_> = kernels.iter().enumerate().map(key).collect();
    keys.into_sorted_vec().into_iter().map(|(.., at)| at).collect()
}

pub fn csv<'a>(rows: impl Iterator<Item = Row<'a>>, permalink: &dyn Fn(&str) -> String) -> String {
    let line = |cells: Vec<String>| {
        cells.iter().map(|cell| csv_cell(cell)).collect::<Vec<_>>().join(",") + "\r\n"
    };
    let header = Column::ALL.iter().map(|column| column.title()).chain(["Other registers", "Link"]);
    let row = |row: Row| {
        let plain = |column| match column {
            Column::Regs | Column::Lds => {
                row.magnitude(column).map(|value| value.to_string()).unwrap_or_default()
            }
            _ => row.text(column),
        };
        line(
            Column::ALL
                .map(plain)
                .into_iter()
                .chain([row.other_registers.clone(), permalink(&row.link)])
                .collect(),
        )
    };
    line(header.map(String::from).collect()) + &rows.map(row).collect::<String>()
}

/// Quoted, and with an apostrophe before what a spreadsheet would take for a formula.
fn csv_cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kernel(name: &str, query: &str) -> FoundKernel {
        FoundKernel {
            name: name.into(),
            arch: "sm_80".into(),
            query: query.into(),
            unstated: "local".into(),
            ..FoundKernel::default()
        }
    }

    fn form() -> Scenario {
        Scenario::from_link("device=t4&local=256").unwrap()
    }

    #[test]
    fn rows_sort_by_value_and_say_what_changed() {
        let kernels = [kernel("a", "regs=128"), kernel("b", "regs=9"), kernel("c", "regs=64")];
        assert_eq!(order(&kernels, Column::Regs, &form()), [1, 2, 0]);
        assert_eq!(order(&kernels, Column::Occupancy, &form()), [0, 2, 1]);
        let [now, then] = [0, 2].map(|at| Row::new(&kernels[at], &form()));
        let changes = Column::ALL.into_iter().filter_map(|column| now.change(&then, column));
        assert_eq!(changes.collect::<Vec<_>>(), ["▲ rose from 64", "▼ fell from 50%"]);
    }

    #[test]
    fn a_name_stays_text_in_csv() {
        let kernel = kernel("=cmd(\"a\",1)", "regs=64&lds=2048");
        let csv = csv([Row::new(&kernel, &form())].into_iter(), &|_| "link".into());
        assert_eq!(
            csv.lines().nth(1).unwrap(),
            r#""'=cmd(""a"",1)","sm_80","64","2048","","256 (assumed)","50%","Registers","","link""#
        );
    }
}
