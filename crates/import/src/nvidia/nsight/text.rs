//! What `ncu` prints to a terminal: the details page, the raw page and per-kernel summaries.

use super::{Launch, Metric};
use crate::{
    figures::Size,
    kernel::{NO_NAME, StatedKernel},
    nvidia::Target,
    text::Text,
};

pub fn read(text: &Text) -> Vec<StatedKernel> {
    let mut launches: Vec<Launch> = Vec::new();
    let mut is_summary = false;
    for line in text.lines() {
        if let Some((metric, cells)) = Metric::leading(line.text) {
            let Some(value) = unit_and_value(cells, is_summary)
                .and_then(|(unit, value)| metric.value(unit, value))
            else {
                continue;
            };
            // Tables are often pasted without the line that names their kernel.
            let repeats = |launch: &Launch| {
                launch.get(metric).is_some_and(|known| launch.name == NO_NAME || known != value)
            };
            if launches.last().is_none_or(repeats) {
                launches.push(Launch::named(NO_NAME));
            }
            if let Some(launch) = launches.last_mut() {
                launch.record(metric, Some(value));
            }
        } else if line.text.starts_with("Metric Name") {
            is_summary = line.text.contains("Minimum");
        } else if let Some(launch) = heading(line.text) {
            is_summary = line.text.contains("nvocations");
            launches.push(launch);
        }
    }
    super::kernels(launches)
}

/// The cells after a metric's name: perhaps a unit, then a value or a minimum, maximum and mean.
fn unit_and_value(cells: &str, is_summary: bool) -> Option<(&str, &str)> {
    let mut cells = cells.split_ascii_whitespace().peekable();
    let unit = cells.next_if(|cell| !cell.starts_with(|c: char| c.is_ascii_digit()));
    Some((unit.unwrap_or(""), cells.nth(is_summary.into())?))
}

/// `NAME (16, 16, 1)x(128, 1, 1), Context 1, Stream 7, Device 0, CC 9.0`. Older versions print
/// `NAME, 2021-Mar-04 10:11:12, Context 1, Stream 7`, or in a summary
/// `NAME, Block Size 128, Grid Size 256, Device 0, 4 invocations`.
fn heading(line: &str) -> Option<Launch> {
    const FIELDS: [&str; 7] =
        ["Context ", "Stream ", "Device ", "CC ", "Invocations ", "Block Size ", "Grid Size "];
    let is_field = |field: &str| {
        FIELDS.iter().any(|label| field.starts_with(label)) || field.ends_with(" invocations")
    };
    if !line.ends_with(|c: char| c.is_ascii_digit()) && !line.ends_with("invocations") {
        return None;
    }
    let mut head = line;
    let mut target = None;
    while let Some((before, field)) = last_field(head).filter(|&(_, field)| is_field(field)) {
        target = target.or(field.strip_prefix("CC ").and_then(Target::parse_capability));
        head = before;
    }
    if head.len() == line.len() {
        return None;
    }

    let mut launch = match with_sizes(head) {
        Some(launch) => launch,
        None => match last_field(head) {
            Some((name, date)) if date.starts_with("20") && date.contains(':') => {
                Launch::named(name)
            }
            _ => Launch::named(head),
        },
    };
    launch.target = target;
    Some(launch)
}

fn last_field(text: &str) -> Option<(&str, &str)> {
    let (before, field) = text.rsplit_once(',')?;
    Some((before, field.trim_ascii_start()))
}

fn with_sizes(head: &str) -> Option<Launch> {
    let (head, block) = head.rsplit_once(")x(")?;
    let (name, grid) = head.rsplit_once('(')?;
    Some(Launch {
        block: Size::parse(block),
        grid: Size::parse(grid),
        ..Launch::named(name.trim_ascii_end())
    })
}
