//! The Kernels tab: every kernel and device of the last import.

use leptos::prelude::*;
use leptos::reactive::graph::ToAnySource;
use wavefit_engine::text::{count, list};
use wavefit_engine::{Key, Scenario};

use super::Imports;
use super::found::{FoundDevice, FoundKernel};
use super::rows::{self, Column, Row};
use crate::state::{App, forget_readers_with_view};
use crate::widgets::*;
use crate::{address, browser, summary};

/// Rows are added in pages, so that a build of thousands of kernels keeps typing quick.
const PAGE: usize = 50;
const LONGEST_NAME: usize = 160;

const HOW_TO: &str = "Paste or drop what your tools print, and every kernel and device in it is listed here. A second log shows what rose or fell. Nothing leaves your browser.";
const COMMANDS: [[&str; 2]; 4] = [
    [
        "NVIDIA",
        "`nvcc -Xptxas -v`, `cuobjdump -res-usage`, a `.cubin`, `ncu` as text or CSV, Triton's JSON with its cubin",
    ],
    [
        "AMD",
        "`hipcc -Rpass-analysis=kernel-resource-usage`, assembly from `-S`, `llvm-readelf --notes`, a `.hsaco`",
    ],
    ["Intel", "`.ze_info` from `ocloc`, and the compiler's spill warnings"],
    ["Devices", "`clinfo`, `deviceQuery`, `rocminfo`, `vulkaninfo`"],
];

pub fn kernels() -> AnyView {
    let imports: Imports = expect_context();
    forget_readers_with_view(vec![
        imports.kernels.to_any_source(),
        imports.earlier.to_any_source(),
        imports.devices.to_any_source(),
        imports.filter.to_any_source(),
        imports.sort.to_any_source(),
    ]);
    let is_empty = move || imports.kernels.read().is_empty() && imports.devices.read().is_empty();
    let help = || {
        all(vec![
            paragraph("", HOW_TO),
            table(
                "terms",
                "Formats",
                columns(&["For", "wavefit reads"]),
                COMMANDS.map(|row| row.map(prose).into()).into(),
            ),
        ])
    };
    all(vec![
        when(is_empty, help),
        when(move || !imports.kernels.read().is_empty(), move || kernel_table(imports)),
        live(move || device_list(imports.app, &imports.devices.read())),
    ])
}

#[derive(Clone, Copy, PartialEq)]
pub struct Sort {
    column: Column,
    descending: bool,
}

fn kernel_table(imports: Imports) -> AnyView {
    let Imports { kernels, earlier, filter, sort, .. } = imports;
    let shown = RwSignal::new(PAGE);
    // Only these inputs bear on a row, so typing in other fields leaves the table alone.
    let form = Memo::new(move |_| {
        let mut form = imports.form();
        (form.kernel, form.name, form.assumed, form.grid) = Default::default();
        form
    });
    let sorted = Memo::new(move |_| match sort.get() {
        Some(Sort { column, descending }) => {
            let mut order = rows::order(&kernels.read(), column, &form.read());
            if descending {
                order.reverse();
            }
            order
        }
        None => (0..kernels.read().len()).collect(),
    });
    let listed = Memo::new(move |_| {
        let (kernels, wanted) = (kernels.read(), filter.read().trim().to_ascii_lowercase());
        let matches = |kernel: &FoundKernel| {
            kernel.arch.contains(&wanted) || kernel.name.to_ascii_lowercase().contains(&wanted)
        };
        sorted.read().iter().copied().filter(|&at| matches(&kernels[at])).collect::<Vec<_>>()
    });
    let export = move || {
        let (kernels, form) = (kernels.get_untracked(), untrack(|| imports.form()));
        let rows = listed.get_untracked().into_iter().map(|at| Row::new(&kernels[at], &form));
        browser::download("wavefit-kernels.csv", "text/csv", &rows::csv(rows, &address::permalink));
    };
    let body = move || {
        let (kernels, earlier, form, listed) =
            (kernels.read(), earlier.read(), form.read(), listed.read());
        let rows = listed
            .iter()
            .take(shown.get())
            .map(|&at| cells(imports, &kernels, at, &earlier, &form));
        let hidden = listed.len().saturating_sub(shown.get());
        let more = format!("Show more ({} hidden)", count(hidden as u64, "kernel"));
        all(vec![
            table(
                "kernels",
                "Kernels",
                Column::ALL.map(|column| header(column, sort)).into(),
                rows.collect(),
            ),
            if listed.is_empty() {
                note("No kernel fits the filter.")
            } else if hidden > 0 {
                button("", &more, move || *shown.write() += 4 * PAGE)
            } else {
                nothing()
            },
        ])
    };
    view! {
        <div class="bar">
            <input type="search" aria-label="Filter kernels" placeholder="Filter by name or target" prop:value=filter on:input=move |event| filter.set(event_target_value(&event)) />
            {button("", "Export CSV", export)}
        </div>
        {live(move || remarks(&kernels.read(), &earlier.read()))}
        {live(body)}
    }
    .into_any()
}

fn header(column: Column, sort: RwSignal<Option<Sort>>) -> AnyView {
    let descending = sort.get().filter(|sort| sort.column == column).map(|sort| sort.descending);
    let toggle = move || sort.set(Some(Sort { column, descending: descending == Some(false) }));
    let direction =
        descending.map(|descending| if descending { "descending" } else { "ascending" });
    view! { <th scope="col" aria-sort=direction>{button("sort", column.title(), toggle)}</th> }
        .into_any()
}

/// The same kernel in the import before. Launches of one kernel pair up in their order.
fn twin<'a>(
    kernels: &[FoundKernel],
    at: usize,
    earlier: &'a [FoundKernel],
) -> Option<&'a FoundKernel> {
    let is_same =
        |other: &&FoundKernel| other.name == kernels[at].name && other.arch == kernels[at].arch;
    earlier.iter().filter(is_same).nth(kernels[..at].iter().filter(is_same).count())
}

fn cells(
    imports: Imports,
    kernels: &[FoundKernel],
    at: usize,
    earlier: &[FoundKernel],
    form: &Scenario,
) -> Vec<AnyView> {
    let row = Row::new(&kernels[at], form);
    let before = twin(kernels, at, earlier).map(|kernel| Row::new(kernel, form));
    let cell = |column: Column| {
        let value = row.text(column);
        let content = match column {
            Column::Name => {
                let kernel = row.kernel.clone();
                let open = move || {
                    imports.open(&kernel);
                    window().scroll_to_with_x_and_y(0.0, 0.0);
                };
                button("link", &value.chars().take(LONGEST_NAME).collect::<String>(), open)
            }
            Column::Regs => {
                all(vec![text(value), block("note", vec![text(row.other_registers())])])
            }
            Column::Spills if !value.is_empty() => span("bad", text(format!("⚠ {value}"))),
            _ => text(if value.is_empty() { UNKNOWN.into() } else { value }),
        };
        let change = match &before {
            Some(before) => row.change(before, column),
            None => (column == Column::Name && !earlier.is_empty()).then(|| "new".into()),
        };
        all(vec![
            content,
            change.map_or_else(nothing, |change| block("change", vec![text(change)])),
        ])
    };
    Column::ALL.map(cell).into()
}

fn remarks(kernels: &[FoundKernel], earlier: &[FoundKernel]) -> AnyView {
    let lacks = |key: Key| kernels.iter().any(|kernel| kernel.lacks(key));
    let gaps = [
        (Key::Device, "the target (pick a GPU of this vendor in the form)"),
        (Key::Local, "the group size (the form's is assumed)"),
        (Key::DynLds, "dynamic group memory (0 is assumed)"),
    ];
    let gaps: Vec<String> =
        gaps.iter().filter(|&&(key, _)| lacks(key)).map(|&(_, gap)| gap.into()).collect();
    let mut words = String::new();
    if !gaps.is_empty() {
        words += &format!("The file does not state {}. ", list(&gaps, "or"));
    }
    if !earlier.is_empty() {
        let present: std::collections::HashSet<_> =
            kernels.iter().map(|kernel| (&kernel.name, &kernel.arch)).collect();
        let gone = earlier
            .iter()
            .filter(|kernel| !present.contains(&(&kernel.name, &kernel.arch)))
            .count();
        words += "Changes are against the import before.";
        if gone > 0 {
            words += &format!(" It had {} that this one lacks.", count(gone as u64, "kernel"));
        }
    }
    note(&words)
}

fn device_list(app: App, devices: &[FoundDevice]) -> AnyView {
    let entry = |found: &FoundDevice| {
        let model = found
            .device()
            .filter(|_| found.is_listed())
            .map_or("No model: launch checks only".into(), |device| {
                format!("{} · {}", device.name(), summary::about(device))
            });
        let about = [model].iter().chain(&found.notes).cloned().collect::<Vec<_>>().join(". ");
        let words = block(
            "",
            vec![block("value", vec![text(&found.name)]), block("note", vec![text(about)])],
        );
        let found = found.clone();
        block(
            "offer plain",
            vec![
                words,
                button("", "Use", move || app.go(&found.applied_to(&app.typed.get_untracked()))),
            ],
        )
    };
    if devices.is_empty() {
        nothing()
    } else {
        all([heading("Devices")]
            .into_iter()
            .chain(devices.iter().take(4 * PAGE).map(entry))
            .collect())
    }
}
