//! A code object, whose metadata is MessagePack in an ELF note.

use std::collections::HashMap;

use elf::{abi, note::Note};
use rmpv::ValueRef;
use wavefit_engine::Key;

use super::metadata;
use crate::{
    ReadError,
    binary::{self, Budget, Elf},
    figures::Size,
    kernel::StatedKernel,
};

const NT_AMDGPU_METADATA: u64 = 32;

/// Real metadata nests five deep, and the decoder counts each level twice.
const MAX_DEPTH: usize = 32;

pub fn read(elf: &Elf) -> Result<Vec<StatedKernel>, ReadError> {
    if elf.ehdr.e_machine != abi::EM_AMDGPU {
        return Ok(Vec::new());
    }
    if elf.ehdr.abiversion == 0 {
        return Err(ReadError::Unsupported {
            what: "an AMD code object of version 2, or one not made for HSA",
            remedy: "Compile with -S and read the assembly.",
        });
    }
    let section = binary::sections(elf)?.remove(".note");
    let section = section.ok_or_else(|| damaged("it has no notes"))?;
    let mut kernels = Vec::new();
    // A linked object has one note for each of its parts.
    for note in elf.section_data_as_notes(&section)? {
        if let Note::Unknown(mut note) = note
            && note.n_type == NT_AMDGPU_METADATA
        {
            let root = rmpv::decode::read_value_ref_with_max_depth(&mut note.desc, MAX_DEPTH)
                .map_err(damaged)?;
            let target = metadata::Entry::text(&root, "amdhsa.target")
                .and_then(super::target)
                .or_else(|| target_in_header(elf));
            let entries =
                get(&root, "amdhsa.kernels").and_then(ValueRef::as_array).into_iter().flatten();
            kernels.extend(entries.filter_map(|entry| metadata::kernel(entry, target.as_deref())));
        }
    }
    let modes = modes_in_descriptors(elf)?;
    for kernel in &mut kernels {
        if kernel.arch.as_deref().is_some_and(super::is_rdna) && !kernel.figures.has(Key::Mode) {
            kernel.figures.set(Key::Mode, modes.get(kernel.name.as_str()).copied());
        }
    }
    Ok(kernels)
}

/// Version 3 has its target only in the header's flags.
fn target_in_header(elf: &Elf) -> Option<String> {
    const FIRST: u32 = 0x20;
    const MODELS: &str = "600 601 700 701 702 703 704 - 801 802 803 810 900 902 904 906 \
                          908 909 90c 1010 1011 1012 1030 1031 1032 1033 602 705 805 1035 1034 90a";
    let index = (elf.ehdr.e_flags & 0xff).checked_sub(FIRST)?;
    super::target(&format!("gfx{}", MODELS.split(' ').nth(index as usize)?))
}

/// Before version 5, only the descriptor `NAME.kd` tells WGP mode from CU mode.
fn modes_in_descriptors<'a>(elf: &Elf<'a>) -> Result<HashMap<&'a str, &'static str>, ReadError> {
    const DESCRIPTOR_SIZE: u64 = 64;
    /// Bit 29 of `compute_pgm_rsrc1`.
    const WGP_MODE: (usize, u8) = (51, 0x20);
    const VERSION_5: u8 = 3;

    let mut modes = HashMap::new();
    let (Some((symbols, names)), Some(sections), ..VERSION_5) =
        (elf.symbol_table()?, elf.section_headers(), elf.ehdr.abiversion)
    else {
        return Ok(modes);
    };
    let mut budget = Budget::default();
    for symbol in symbols.iter().filter(|symbol| symbol.st_size == DESCRIPTOR_SIZE) {
        let name = names.get(symbol.st_name as usize)?;
        budget.spend(name.len())?;
        if let Some(kernel) = name.strip_suffix(".kd") {
            let section = sections.get(symbol.st_shndx.into())?;
            let (bytes, _) = elf.section_data(&section)?;
            let start = usize::try_from(symbol.st_value.wrapping_sub(section.sh_addr)).ok();
            let flags = start.and_then(|start| bytes.get(start..)?.get(WGP_MODE.0));
            let flags = flags.ok_or_else(|| damaged("a descriptor lies outside its section"))?;
            modes.insert(kernel, super::mode(flags & WGP_MODE.1 != 0));
        }
    }
    Ok(modes)
}

fn damaged(detail: impl std::fmt::Display) -> ReadError {
    ReadError::damaged("AMD code object", detail)
}

fn get<'v, 'a>(map: &'v ValueRef<'a>, key: &str) -> Option<&'v ValueRef<'a>> {
    let ValueRef::Map(pairs) = map else {
        return None;
    };
    let (_, value) = pairs.iter().find(|(name, _)| as_str(name) == Some(key))?;
    Some(value)
}

fn as_str<'v>(value: &'v ValueRef) -> Option<&'v str> {
    match value {
        ValueRef::String(text) => text.as_str(),
        _ => None,
    }
}

impl metadata::Entry for ValueRef<'_> {
    fn text(&self, key: &str) -> Option<&str> {
        as_str(get(self, key)?)
    }

    fn number(&self, key: &str) -> Option<u64> {
        match get(self, key)? {
            ValueRef::Boolean(flag) => Some((*flag).into()),
            value => value.as_u64(),
        }
    }

    fn size(&self, key: &str) -> Option<Size> {
        let axes = get(self, key)?.as_array()?.iter().map(ValueRef::as_u64);
        Size::from_axes(&axes.collect::<Option<Vec<_>>>()?)
    }
}
