//! AMDGPU assembly: the `; Kernel info:` comments, the kernel descriptors and the metadata.
//!
//! The descriptor's `next_free_vgpr` is not read: LLVM pads it when something else limits occupancy.

use std::collections::HashMap;

use wavefit_engine::Key;

use super::notes;
use crate::{
    figures::Figures,
    kernel::{NO_NAME, StatedKernel, Vendor},
    scan,
    text::{Line, Text},
};

pub fn read(text: &Text) -> Vec<StatedKernel> {
    let modules = text.lines().split_inclusive(|line| line.text == ".end_amdgpu_metadata");
    modules.flat_map(module).collect()
}

pub(super) fn opens_metadata(line: &Line) -> bool {
    line.text == ".amdgpu_metadata"
}

fn module(lines: &[Line]) -> Vec<StatedKernel> {
    let (code, metadata) =
        lines.split_at(lines.iter().position(opens_metadata).unwrap_or(lines.len()));
    let mut listing = Listing::default();
    code.iter().for_each(|line| listing.hear(line.text));
    let Listing { mut kernels, target, .. } = listing;

    // The comments count VGPRs exactly, so the metadata only adds what they lack.
    let listed: HashMap<_, _> = kernels.iter().map(|kernel| kernel.name.clone()).zip(0..).collect();
    for described in notes::kernels(metadata, target.as_deref()) {
        match listed.get(&described.name) {
            Some(&at) => StatedKernel::fill_from(&mut kernels[at], &described),
            None => kernels.push(described),
        }
    }
    kernels.retain(|kernel| !kernel.figures.is_empty());
    kernels
}

#[derive(Default)]
struct Listing<'a> {
    kernels: Vec<StatedKernel>,
    target: Option<String>,
    /// The function that is being listed.
    function: Option<&'a str>,
    /// Whether that function is the last of `kernels`, and not a device function.
    in_kernel: bool,
}

impl<'a> Listing<'a> {
    fn hear(&mut self, line: &'a str) {
        if !line.starts_with(['.', ';']) {
            return;
        }
        if let Some(triple) = scan::labelled(line, ".amdgcn_target") {
            self.target = scan::quoted(triple, '"').and_then(super::target);
        } else if let Some(version) = scan::labelled(line, ".hsa_code_object_isa") {
            self.target = target_from_version(version);
        } else if let Some(symbol) =
            scan::labelled(line, ".type").and_then(|rest| rest.strip_suffix(",@function"))
        {
            self.function = Some(symbol);
            self.in_kernel = false;
        } else if let Some(name) = scan::labelled(line, ".amdhsa_kernel") {
            self.function = Some(name);
            self.begin_kernel();
        } else if line == "; Function info:" {
            self.in_kernel = false;
        } else if line == "; Kernel info:" {
            let has_counts =
                self.kernels.last().is_some_and(|kernel| kernel.figures.has(Key::Regs));
            if !self.in_kernel || has_counts {
                self.begin_kernel();
            }
        } else if self.in_kernel
            && let Some(kernel) = self.kernels.last_mut()
        {
            record(line, &mut kernel.figures);
        }
    }

    fn begin_kernel(&mut self) {
        let mut kernel = StatedKernel::new(Vendor::Amd, self.function.take().unwrap_or(NO_NAME));
        kernel.arch.clone_from(&self.target);
        self.kernels.push(kernel);
        self.in_kernel = true;
    }
}

fn record(line: &str, figures: &mut Figures) {
    let number = |label| scan::labelled(line, label).and_then(scan::leading_number);
    figures.set(Key::Regs, number("; NumVgprs"));
    figures.set(Key::Agprs, number("; NumAgprs"));
    figures.set(Key::Sgprs, number("; TotalNumSgprs").or(number("; NumSgprs")));
    figures.set(Key::Lds, number("; LDSByteSize").or(number(".amdhsa_group_segment_fixed_size")));
    figures.set(
        Key::Wave,
        number(".amdhsa_wavefront_size32").map(|flag| if flag == 0 { 64 } else { 32 }),
    );
    figures.set(
        Key::Mode,
        number(".amdhsa_workgroup_processor_mode").map(|flag| super::mode(flag != 0)),
    );
}

/// `8,0,3,"AMD","AMDGPU"` in version 2 of the code object.
fn target_from_version(version: &str) -> Option<String> {
    let mut numbers = version.split(',').map(scan::number);
    let (major, minor, stepping) = (numbers.next()??, numbers.next()??, numbers.next()??);
    Some(format!("gfx{major}{minor:x}{stepping:x}"))
}
