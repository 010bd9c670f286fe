//! The table of formats, and the choice of readers for an input.

use crate::{
    MAX_BYTES, ReadError, amd,
    binary::{self, Elf},
    device::PrintedDevice,
    devices, intel,
    kernel::StatedKernel,
    merge::Sighting,
    nvidia,
    text::{self, Text},
    triton,
};

pub struct Format {
    pub name: &'static str,
    pub command: &'static str,
    reader: Reader,
}

/// A reader finds nothing in another format's input, so none needs a separate detector.
enum Reader {
    Kernels(fn(&Text) -> Vec<StatedKernel>, Telltale),
    Devices(fn(&Text) -> Vec<PrintedDevice>, Telltale),
    Elf(fn(&Elf) -> Result<Vec<StatedKernel>, ReadError>),
}

/// Words that betray the format in a text that gave nothing. They only improve the message.
type Telltale = &'static str;

pub const FORMATS: &[Format] = &[
    Format {
        name: "ptxas and nvlink log",
        command: "nvcc --resource-usage, or the OpenCL build log with -cl-nv-verbose",
        reader: Reader::Kernels(nvidia::ptxas::read, "ptxas info"),
    },
    Format {
        name: "cuobjdump listing",
        command: "cuobjdump -res-usage PROGRAM",
        reader: Reader::Kernels(nvidia::cuobjdump::read, "Fatbin "),
    },
    Format { name: "cubin", command: "nvcc -cubin", reader: Reader::Elf(nvidia::cubin::read) },
    Format {
        name: "Nsight Compute text",
        command: "ncu PROGRAM",
        reader: Reader::Kernels(nvidia::nsight::text::read, "==PROF=="),
    },
    Format {
        name: "Nsight Compute CSV",
        command: "ncu --csv PROGRAM",
        reader: Reader::Kernels(nvidia::nsight::csv::read, "Kernel Name"),
    },
    Format {
        name: "Triton kernel JSON",
        command: "cat ~/.triton/cache/*/KERNEL.json",
        reader: Reader::Kernels(triton::read, "\"num_warps\""),
    },
    Format {
        name: "AMD resource remarks",
        command: "hipcc -Rpass-analysis=kernel-resource-usage",
        reader: Reader::Kernels(amd::remarks::read, "Function Name: "),
    },
    Format {
        name: "AMD assembly",
        command: "hipcc -S --offload-device-only",
        reader: Reader::Kernels(amd::assembly::read, ".amdgcn_target"),
    },
    Format {
        name: "AMD metadata notes",
        command: "llvm-readelf --notes FILE.hsaco",
        reader: Reader::Kernels(amd::notes::read, "amdhsa."),
    },
    Format {
        name: "AMD code object (.hsaco)",
        command: "hipcc --genco",
        reader: Reader::Elf(amd::hsaco::read),
    },
    Format {
        name: "Intel .ze_info",
        command: "ocloc disasm -file FILE.bin",
        reader: Reader::Kernels(intel::ze_info::read, "execution_env:"),
    },
    Format {
        name: "Intel zebin",
        command: "ocloc compile -file FILE.cl -device DEVICE --format zebin",
        reader: Reader::Elf(intel::zebin::read),
    },
    Format {
        name: "Intel spill warnings",
        command: "ocloc compile -file FILE.cl -device DEVICE",
        reader: Reader::Kernels(intel::spills::read, "compiled SIMD"),
    },
    Format {
        name: "OpenCL devices",
        command: "clinfo [--raw | --json]",
        reader: Reader::Devices(devices::clinfo::read, "Number of platforms"),
    },
    Format {
        name: "CUDA devices",
        command: "deviceQuery",
        reader: Reader::Devices(devices::device_query::read, "CUDA Device Query"),
    },
    Format {
        name: "ROCm devices",
        command: "rocminfo",
        reader: Reader::Devices(devices::rocminfo::read, "HSA System Attributes"),
    },
    Format {
        name: "Vulkan devices",
        command: "vulkaninfo",
        reader: Reader::Devices(devices::vulkaninfo::read, "VULKANINFO"),
    },
];

/// What the readers found, before it is merged and looked up in the catalog.
#[derive(Default)]
pub(crate) struct Harvest<'a> {
    pub kernels: Vec<Sighting<'a>>,
    pub devices: Vec<PrintedDevice>,
}

impl<'a> Harvest<'a> {
    /// Itself, unless it is empty.
    pub fn or_else(self, error: impl FnOnce() -> ReadError) -> Result<Self, ReadError> {
        if self.kernels.is_empty() && self.devices.is_empty() { Err(error()) } else { Ok(self) }
    }

    fn add(&mut self, file: &'a str, format: &Format, kernels: Vec<StatedKernel>) {
        self.kernels.extend(kernels.into_iter().map(|kernel| Sighting {
            file,
            format: format.name,
            kernel,
        }));
    }
}

/// Offers a file to every reader of its kind, binary or text.
pub fn harvest<'a>(file: &'a str, bytes: &[u8]) -> Result<Harvest<'a>, ReadError> {
    if bytes.len() > MAX_BYTES {
        return Err(ReadError::TooLarge);
    }
    match binary::objects(bytes)? {
        Some(objects) => from_objects(file, &objects),
        None => from_text(file, &text::decode(bytes)),
    }
}

fn from_objects<'a>(file: &'a str, objects: &[Elf]) -> Result<Harvest<'a>, ReadError> {
    let mut harvest = Harvest::default();
    for format in FORMATS {
        if let Reader::Elf(read) = format.reader {
            for object in objects {
                harvest.add(file, format, read(object)?);
            }
        }
    }
    harvest.or_else(|| binary::WITHOUT_KERNELS)
}

fn from_text<'a>(file: &'a str, source: &str) -> Result<Harvest<'a>, ReadError> {
    let text = Text::new(source);
    let mut harvest = Harvest::default();
    for format in FORMATS {
        match format.reader {
            Reader::Kernels(read, _) => harvest.add(file, format, read(&text)),
            Reader::Devices(read, _) => harvest.devices.extend(read(&text)),
            Reader::Elf(_) => {}
        }
    }
    let resembles = |format: &&Format| match format.reader {
        Reader::Kernels(_, telltale) | Reader::Devices(_, telltale) => text.contains(telltale),
        Reader::Elf(_) => false,
    };
    harvest.or_else(|| ReadError::Unrecognised {
        resembles: FORMATS.iter().find(resembles).map(|format| format.name),
    })
}
