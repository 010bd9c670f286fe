//! The remarks of `-Rpass-analysis=kernel-resource-usage`, from clang, llc or the linker.

use std::collections::HashMap;

use wavefit_engine::Key;

use crate::{
    kernel::{StatedKernel, Vendor},
    scan,
    text::Text,
};

pub fn read(text: &Text) -> Vec<StatedKernel> {
    if !text.contains("Function Name: ") {
        return Vec::new();
    }
    let mut functions: Vec<Function> = Vec::new();
    // Every remark about a function repeats its source location, which untangles parallel builds.
    let mut by_location = HashMap::new();
    let mut last_heard = None;
    for line in text.lines() {
        let untagged = without_flag(line.text);
        let Some((head, value)) = untagged.unwrap_or(line.text).rsplit_once(':') else {
            continue;
        };
        let (prefix, label) = head.rsplit_once(':').unwrap_or(("", head));
        let place = (line.job, location(prefix));
        let (label, value) = (label.trim_ascii(), value.trim_ascii());
        if label == "Function Name" {
            by_location.insert(place, functions.len());
            last_heard = Some(functions.len());
            functions.push(Function::new(value, untagged.is_some()));
        } else if let Some(&at) = by_location.get(&place) {
            if untagged.is_some() || !functions[at].is_tagged {
                functions[at].record(label, value);
            }
            last_heard = Some(at);
        }
    }

    let target = only_target(text);
    let kernels =
        (0..).zip(functions).filter(|(at, function)| function.is_kernel(last_heard == Some(*at)));
    kernels.map(|(_, function)| function.into_kernel(target.clone())).collect()
}

/// Clang ends each remark with the flag that asked for it: `[-Rpass-analysis=…]`.
fn without_flag(line: &str) -> Option<&str> {
    let (remark, flag) = line.strip_suffix(']')?.rsplit_once('[')?;
    flag.starts_with("-R").then_some(remark)
}

/// The `file:line:column` in what comes before a remark's label.
fn location(prefix: &str) -> &str {
    let prefix = prefix.strip_suffix(": remark").unwrap_or(prefix);
    prefix.rsplit(' ').next().unwrap_or(prefix)
}

/// Remarks name no target, but a log that shows its commands may name just one.
fn only_target(text: &Text) -> Option<String> {
    let mut targets =
        ["--offload-arch=", "--amdgpu-target=", "-mcpu=gfx"].into_iter().flat_map(|flag| {
            let commands = text.around(flag).map(|(line, ..)| line.text);
            let words = commands.flat_map(str::split_ascii_whitespace);
            let values =
                words.filter(move |word| word.contains(flag)).flat_map(|word| word.split(','));
            values.map(super::target)
        });
    let first = targets.next()?;
    targets.all(|other| other == first).then_some(first)?
}

struct Function {
    kernel: StatedKernel,
    /// Whether its remarks end in the flag. If so, one that does not was cut short.
    is_tagged: bool,
    vgpr_spills: Option<u64>,
    sgpr_spills: Option<u64>,
    occupancy: Option<u64>,
}

impl Function {
    fn new(name: &str, is_tagged: bool) -> Self {
        Self {
            kernel: StatedKernel::new(Vendor::Amd, name),
            is_tagged,
            vgpr_spills: None,
            sgpr_spills: None,
            occupancy: None,
        }
    }

    fn record(&mut self, label: &str, value: &str) {
        let number = scan::number(value);
        let figures = &mut self.kernel.figures;
        match label {
            "VGPRs" => figures.set(Key::Regs, number),
            "AGPRs" => figures.set(Key::Agprs, number),
            "SGPRs" | "TotalSGPRs" => figures.set(Key::Sgprs, number),
            "LDS Size [bytes/block]" => figures.set(Key::Lds, number),
            "Occupancy [waves/SIMD]" => self.occupancy = number,
            "VGPRs Spill" => self.vgpr_spills = number,
            "SGPRs Spill" => self.sgpr_spills = number,
            _ => {}
        }
    }

    /// Older versions report device functions too: without an LDS size, and with an occupancy
    /// of 0. At the end of the log a kernel may have lost its LDS size.
    fn is_kernel(&self, ends_log: bool) -> bool {
        let figures = &self.kernel.figures;
        let has_registers = figures.count(Key::Regs).is_some_and(|count| count > 0);
        figures.has(Key::Lds) || (ends_log && has_registers && self.occupancy != Some(0))
    }

    fn into_kernel(self, arch: Option<String>) -> StatedKernel {
        let spills = super::spills(self.vgpr_spills, self.sgpr_spills);
        StatedKernel { arch, spills, ..self.kernel }
    }
}
