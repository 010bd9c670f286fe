//! `ncu --csv`: a row per metric on the details page, a column per metric on the raw page.

use csv::{ReaderBuilder, StringRecord};

use super::{Launch, Metric};
use crate::{figures::Size, kernel::StatedKernel, nvidia::Target, text::Text};

const KERNEL: &str = "Kernel Name";

/// Columns whose values are the same throughout one launch's rows.
const IDENTITY: [&str; 6] = ["ID", "Process ID", "Device", KERNEL, "Block Size", "Grid Size"];

pub fn read(text: &Text) -> Vec<StatedKernel> {
    let Some((table, delimiter)) = table(text) else {
        return Vec::new();
    };
    let mut reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(table.as_bytes());

    let mut columns = Columns::default();
    let mut launches: Vec<Launch> = Vec::new();
    let mut previous = StringRecord::new();
    for row in reader.records().map_while(Result::ok) {
        if let Some(new_columns) = Columns::from_header(&row) {
            columns = new_columns;
            previous.clear();
        } else if cell(&row, columns.kernel).is_empty() {
            columns.take_units(&row);
        } else {
            if columns.begin_launch(&row, &previous) {
                launches.push(columns.launch(&row));
            }
            if let Some(launch) = launches.last_mut() {
                columns.record(&row, launch);
            }
            previous = row;
        }
    }
    super::kernels(launches)
}

/// The lines from the header on, and the delimiter, which a spreadsheet may have changed.
fn table(text: &Text) -> Option<(String, u8)> {
    let (header, delimiter) = text.around(KERNEL).find_map(|(line, _, after)| {
        let delimiter = after.trim_start_matches(['"', ' ']).bytes().next()?;
        b",;\t".contains(&delimiter).then_some((line, delimiter))
    })?;
    let mut table = String::new();
    for line in text.lines().iter().skip_while(|line| line.text != header.text) {
        // An open quote marks a row that was cut off, or the program's own output between rows.
        if line.text.matches('"').count().is_multiple_of(2) {
            if delimiter == b'\t' {
                // What was taken for indentation is empty cells.
                table.extend((header.indent..line.indent).map(|_| '\t'));
            }
            table.extend([line.text, "\n"]);
        }
    }
    Some((table, delimiter))
}

fn cell(row: &StringRecord, column: Option<usize>) -> &str {
    column.and_then(|at| row.get(at)).unwrap_or("").trim_ascii()
}

#[derive(Default)]
struct Columns {
    identity: Vec<usize>,
    kernel: Option<usize>,
    capability: Option<usize>,
    block: Option<usize>,
    grid: Option<usize>,
    metric: Option<usize>,
    unit: Option<usize>,
    value: Option<usize>,
    raw: Vec<RawColumn>,
}

struct RawColumn {
    at: Option<usize>,
    metric: Metric,
    unit: String,
}

impl Columns {
    fn from_header(row: &StringRecord) -> Option<Self> {
        let find = |title: &str| row.iter().position(|cell| cell.trim_ascii() == title);
        let kernel = Some(find(KERNEL)?);
        let raw = Metric::ALL.map(|(metric, _, id)| RawColumn {
            at: find(id),
            metric,
            unit: String::new(),
        });
        Some(Self {
            identity: IDENTITY.into_iter().filter_map(find).collect(),
            kernel,
            capability: find("CC"),
            block: find("Block Size"),
            grid: find("Grid Size"),
            metric: find("Metric Name"),
            unit: find("Metric Unit"),
            value: find("Metric Value").or_else(|| find("Maximum")),
            raw: raw.into_iter().filter(|column| column.at.is_some()).collect(),
        })
    }

    /// The raw page gives its units in a row of their own.
    fn take_units(&mut self, row: &StringRecord) {
        for column in self.raw.iter_mut().filter(|column| column.unit.is_empty()) {
            cell(row, column.at).clone_into(&mut column.unit);
        }
    }

    fn begin_launch(&self, row: &StringRecord, previous: &StringRecord) -> bool {
        self.metric.is_none() || self.identity.iter().any(|&at| row.get(at) != previous.get(at))
    }

    fn launch(&self, row: &StringRecord) -> Launch {
        // The bracket tells `(1, 234, 567)` from the total `1,234,567`.
        let size = |column| Size::parse(cell(row, column).strip_suffix(')')?);
        Launch {
            target: Target::parse_capability(cell(row, self.capability)),
            block: size(self.block),
            grid: size(self.grid),
            ..Launch::named(cell(row, self.kernel))
        }
    }

    fn record(&self, row: &StringRecord, launch: &mut Launch) {
        if let Some(metric) = Metric::named(cell(row, self.metric)) {
            launch.record(metric, metric.value(cell(row, self.unit), cell(row, self.value)));
        }
        for RawColumn { at, metric, unit } in &self.raw {
            launch.record(*metric, metric.value(unit, cell(row, *at)));
        }
    }
}
