//! A `.cubin`. NVIDIA does not document it: the layout comes from files made by ptxas 12 and 13.

use std::collections::HashMap;

use elf::{abi, section::SectionHeader};
use wavefit_engine::Key;

use super::{Target, own_shared};
use crate::{
    ReadError,
    binary::{self, Budget, Elf},
    figures::Size,
    kernel::StatedKernel,
};

/// The bit of `st_other` that marks a kernel.
const ENTRY: u8 = 0x10;

const MAX_THREADS: u8 = 0x05;
const REQUIRED_THREADS: u8 = 0x10;
const REGISTERS: u8 = 0x2f;
const CLUSTER_SIZE: u8 = 0x3d;
const BARRIERS: u8 = 0x4c;
/// In `.nv.compat`.
const ARCH_SPECIFIC: u8 = 0x09;

pub fn read(elf: &Elf) -> Result<Vec<StatedKernel>, ReadError> {
    if elf.ehdr.e_machine != abi::EM_CUDA {
        return Ok(Vec::new());
    }
    let mut cubin = Cubin { elf, sections: binary::sections(elf)?, budget: Budget::default() };
    let target = cubin.target()?;
    let registers = cubin.registers_by_symbol()?;
    let (symbols, names) = elf.symbol_table()?.ok_or_else(|| damaged("it has no symbols"))?;

    let mut kernels = Vec::new();
    for (index, symbol) in (0..).zip(symbols) {
        if symbol.st_symtype() == abi::STT_FUNC
            && symbol.st_other & ENTRY != 0
            && !symbol.is_undefined()
        {
            let name = names.get(symbol.st_name as usize)?;
            kernels.push(cubin.kernel(name, target, registers.get(&index).copied())?);
        }
    }
    Ok(kernels)
}

fn damaged(detail: &str) -> ReadError {
    ReadError::damaged("cubin", detail)
}

struct Cubin<'a> {
    elf: &'a Elf<'a>,
    sections: HashMap<&'a str, SectionHeader>,
    budget: Budget,
}

impl<'a> Cubin<'a> {
    fn target(&mut self) -> Result<Option<Target>, ReadError> {
        let flags = self.elf.ehdr.e_flags;
        let [low, high, ..] = flags.to_le_bytes();
        let (number, flagged) = match self.elf.ehdr.abiversion {
            ..=7 => (low, flags & 0x800 != 0),
            8.. => (high, flags & 0x8 != 0),
        };
        let compatibility = self.records(".nv.compat")?;
        let recorded = find(&compatibility, ARCH_SPECIFIC).is_some_and(|record| record.value == 1);
        let arch_specific = number >= 90 && (flagged || recorded);
        Ok(Target::from_number(number.into()).map(|target| Target { arch_specific, ..target }))
    }

    fn registers_by_symbol(&mut self) -> Result<HashMap<u64, u64>, ReadError> {
        let records = self.records(".nv.info")?.into_iter();
        let counts = records.filter(|record| record.attribute == REGISTERS);
        Ok(counts
            .filter_map(|record| record.words().try_into().ok())
            .map(|[symbol, count]: [u64; 2]| (symbol, count))
            .collect())
    }

    fn kernel(
        &mut self,
        name: &str,
        target: Option<Target>,
        registers: Option<u64>,
    ) -> Result<StatedKernel, ReadError> {
        let code = self.sections.remove(format!(".text.{name}").as_str());
        let code = code.ok_or_else(|| damaged("a kernel has no code"))?;
        let records = self.records(&format!(".nv.info.{name}"))?;
        let size = |attribute| Size::from_axes(&find(&records, attribute)?.words());

        // Older files keep these two counts in the header of the code section.
        let registers =
            registers.or(Some(u64::from(code.sh_info >> 24)).filter(|&count| count > 0));
        let barriers = find(&records, BARRIERS)
            .map_or(code.sh_flags >> 20 & 0x7f, |record| record.value.into());
        let shared = match self.sections.get(format!(".nv.shared.{name}").as_str()) {
            Some(section) if self.elf.ehdr.e_type == abi::ET_REL => section.sh_size,
            Some(section) => own_shared(section.sh_size, target),
            None => 0,
        };

        let mut kernel = super::kernel(name, target);
        let figures = &mut kernel.figures;
        figures.set(Key::Regs, registers);
        figures.set(Key::Lds, Some(shared));
        figures.set(Key::Barriers, Some(barriers));
        figures.set(Key::KernelMax, size(MAX_THREADS).and_then(Size::product));
        figures.set(Key::Required, size(REQUIRED_THREADS));
        figures.set(Key::Cluster, size(CLUSTER_SIZE));
        Ok(kernel)
    }

    /// Each record is a format byte, an attribute byte and a 16-bit value. In format 4 the value
    /// is the length of a payload.
    fn records(&mut self, section: &str) -> Result<Vec<Record<'a>>, ReadError> {
        let Some(header) = self.sections.get(section) else {
            return Ok(Vec::new());
        };
        let (mut bytes, _) = self.elf.section_data(header)?;
        self.budget.spend(bytes.len())?;
        let mut records = Vec::new();
        while let [format, attribute, low, high, ref rest @ ..] = *bytes {
            let value = u16::from_le_bytes([low, high]);
            let length = if format == 4 { value.into() } else { 0 };
            let (payload, rest) = rest
                .split_at_checked(length)
                .ok_or_else(|| damaged("a record runs past its section"))?;
            records.push(Record { attribute, value, payload });
            bytes = rest;
        }
        Ok(records)
    }
}

#[derive(Clone, Copy)]
struct Record<'a> {
    attribute: u8,
    value: u16,
    payload: &'a [u8],
}

impl Record<'_> {
    fn words(self) -> Vec<u64> {
        let (words, _) = self.payload.as_chunks();
        words.iter().map(|&word| u32::from_le_bytes(word).into()).collect()
    }
}

fn find<'a>(records: &[Record<'a>], attribute: u8) -> Option<Record<'a>> {
    records.iter().find(|record| record.attribute == attribute).copied()
}
