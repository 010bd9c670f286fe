//! `cuobjdump -res-usage`.

use wavefit_engine::Key;

use super::{Target, own_shared};
use crate::{kernel::StatedKernel, scan, text::Text};

pub fn read(text: &Text) -> Vec<StatedKernel> {
    let mut kernels = Vec::new();
    let mut target = None;
    let mut function = None;
    for line in text.lines() {
        if let Some(arch) = line.text.strip_prefix("arch = ") {
            target = Target::parse(arch);
        } else if let Some(name) = line.text.strip_prefix("Function ") {
            function = name.strip_suffix(':');
        } else if line.text.starts_with("REG:")
            && let Some(name) = function.take()
        {
            kernels.extend(kernel(name, target, line.text));
        }
    }
    kernels
}

fn kernel(name: &str, target: Option<Target>, usage: &str) -> Option<StatedKernel> {
    // Device functions have no bank of arguments. It comes after the two figures that we take,
    // so a line that has it was not cut inside them.
    let (usage, _) = usage.split_once("CONSTANT[0]")?;
    let field = |label| {
        let mut fields = usage.split_ascii_whitespace();
        fields.find_map(|field| scan::number(field.strip_prefix(label)?))
    };
    let mut kernel = super::kernel(name, target);
    kernel.figures.set(Key::Regs, field("REG:"));
    kernel.figures.set(Key::Lds, field("SHARED:").map(|bytes| own_shared(bytes, target)));
    Some(kernel)
}
