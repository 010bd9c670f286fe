//! A zebin: an ELF file that holds `.ze_info` as a section.

use crate::{
    ReadError,
    binary::{self, Elf},
    kernel::StatedKernel,
    text::{self, Text},
};

pub fn read(elf: &Elf) -> Result<Vec<StatedKernel>, ReadError> {
    let Some(section) = binary::sections(elf)?.remove(".ze_info") else {
        return Ok(Vec::new());
    };
    let (yaml, _) = elf.section_data(&section)?;
    Ok(super::ze_info::read(&Text::new(&text::decode(yaml))))
}
