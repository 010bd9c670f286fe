//! Finds the ELF objects in a binary input, and explains the binaries that we cannot open.

use std::collections::HashMap;

use elf::{ElfBytes, endian::LittleEndian, section::SectionHeader};

use crate::{MAX_BYTES, ReadError};

pub type Elf<'a> = ElfBytes<'a, LittleEndian>;

pub const WITHOUT_KERNELS: ReadError = ReadError::Unsupported {
    what: "an object file or program with no kernel that can be read directly",
    remedy: "For CUDA, paste the output of cuobjdump -res-usage FILE. \
             For HIP, extract the code objects with llvm-objdump --offloading FILE.",
};

/// Signature, what it marks, and the way to something readable.
const UNSUPPORTED: &[(&[u8], &str, &str)] = &[
    (
        b"CCOB",
        "a compressed offload bundle",
        "Extract its code objects with clang-offload-bundler --unbundle, \
         or compile with --no-offload-compress.",
    ),
    (b"\x50\xed\x55\xba", "a CUDA fat binary", "Paste the output of cuobjdump -res-usage FILE."),
    (
        b"!<arch>\n",
        "an archive of objects",
        "Extract them with ar x FILE; for CUDA, paste the output of cuobjdump -res-usage FILE.",
    ),
    (
        b"MZ\x90\0",
        "a Windows program or library",
        "For CUDA, paste the output of cuobjdump -res-usage FILE.",
    ),
    (b"NVR\0", "an Nsight Compute report", "Paste the output of ncu --import FILE."),
    (b"\x1f\x8b", "a gzip file", "Unpack it first."),
    (b"PK\x03\x04", "a zip file", "Unpack it first."),
];

/// The objects in an ELF file or an offload bundle. `None` means that the input may be text.
pub fn objects(bytes: &[u8]) -> Result<Option<Vec<Elf<'_>>>, ReadError> {
    if let Some(&(_, what, remedy)) = UNSUPPORTED.iter().find(|row| bytes.starts_with(row.0)) {
        return Err(ReadError::Unsupported { what, remedy });
    }
    let members = if is_elf(bytes) {
        vec![bytes]
    } else if let Some(directory) = bytes.strip_prefix(b"__CLANG_OFFLOAD_BUNDLE__") {
        bundle_members(bytes, directory)
            .ok_or_else(|| ReadError::damaged("offload bundle", "its entries do not fit in it"))?
    } else {
        return Ok(None);
    };
    let objects = members.into_iter().filter(|member| is_elf(member));
    Ok(Some(objects.map(Elf::minimal_parse).collect::<Result<_, _>>()?))
}

pub fn sections<'a>(elf: &Elf<'a>) -> Result<HashMap<&'a str, SectionHeader>, ReadError> {
    let mut sections = HashMap::new();
    if let (Some(headers), Some(names)) = elf.section_headers_with_strtab()? {
        let mut budget = Budget::default();
        for header in headers {
            let name = names.get(header.sh_name as usize)?;
            budget.spend(name.len())?;
            sections.insert(name, header);
        }
    }
    Ok(sections)
}

/// Counts the bytes that were reached through offsets. A damaged file can point at the same bytes
/// many times, and would take quadratic time.
#[derive(Default)]
pub struct Budget {
    spent: usize,
}

impl Budget {
    pub fn spend(&mut self, bytes: usize) -> Result<(), ReadError> {
        self.spent += bytes;
        if self.spent > MAX_BYTES {
            return Err(ReadError::damaged("ELF file", "its parts overlap"));
        }
        Ok(())
    }
}

fn is_elf(bytes: &[u8]) -> bool {
    bytes.starts_with(&elf::abi::ELFMAGIC)
}

/// A bundle's directory is a count, then each member's offset, size, id length and id.
fn bundle_members<'a>(bundle: &'a [u8], mut directory: &[u8]) -> Option<Vec<&'a [u8]>> {
    let mut members = Vec::new();
    // Members that overlap would be read once each, in quadratic time.
    let mut unclaimed = bundle.len();
    for _ in 0..take_word(&mut directory)? {
        let offset = take_word(&mut directory)?;
        let size = take_word(&mut directory)?;
        let id_length = take_word(&mut directory)?;
        directory = directory.get(id_length..)?;
        unclaimed = unclaimed.checked_sub(size)?;
        members.push(bundle.get(offset..)?.get(..size)?);
    }
    Some(members)
}

fn take_word(bytes: &mut &[u8]) -> Option<usize> {
    let (word, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    u64::from_le_bytes(*word).try_into().ok()
}
