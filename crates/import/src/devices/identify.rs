//! Finds a printed device in the catalog, and converts its unit count.

use wavefit_engine::{Device, Family, Figure};

use super::codenames;
use crate::{
    amd,
    device::{Counting, PrintedDevice},
    link::Catalog,
};

pub struct Identity {
    pub device: Device,
    /// SMs, CUs or Xe-cores, where the tool gives a count.
    pub units: Option<u64>,
    pub notes: Vec<String>,
}

/// The product if its name agrees with the printed target, else the architecture, else generic.
pub fn identify(printed: &PrintedDevice, catalog: &mut Catalog) -> Identity {
    let mut notes = Vec::new();
    let modelled = if printed.is_cpu { None } else { in_catalog(printed, catalog, &mut notes) };
    let device = modelled.unwrap_or_else(|| {
        notes.push(why_generic(printed));
        catalog.find("generic").expect("the catalog has a generic device")
    });
    let units =
        printed.compute_units.and_then(|count| units(count, printed.counting, device, &mut notes));
    if let (Some(units), Some(listed)) = (units, device.units())
        && units != u64::from(listed)
    {
        notes.push(format!(
            "The catalog's {} has {listed} units. The printed {units} are used.",
            device.name()
        ));
    }
    Identity { device, units, notes }
}

fn why_generic(printed: &PrintedDevice) -> String {
    let reason = if printed.is_cpu {
        "A CPU has no occupancy"
    } else if printed.name.contains("Intel") && printed.name.ends_with("Graphics") {
        "This name covers several Intel architectures, and nothing printed tells which"
    } else {
        "This device is not in the catalog"
    };
    format!("{reason}, so only the launch is checked.")
}

fn in_catalog(
    printed: &PrintedDevice,
    catalog: &mut Catalog,
    notes: &mut Vec<String>,
) -> Option<Device> {
    let (name, remarks) = split_remarks(&printed.name);
    let board = printed.board.as_deref().map(|board| split_remarks(board).0);
    let chip = chip(remarks, catalog);
    let architecture = match &printed.target {
        Some(target) => Some(catalog.find(target)?.architecture()),
        None => chip.map(Device::architecture),
    };

    let pci_id = printed.intel_pci_id.map(|id| format!("{id:#06x}"));
    let names = [board, Some(name), pci_id.as_deref()].into_iter().flatten();
    let agrees =
        |product: &Device| architecture.is_none_or(|known| known == product.architecture());
    let product =
        names.filter_map(|name| by_name(name, catalog)).chain(chip).filter(agrees).reduce(
            |first, next| {
                // A bare target can stand where a product's name is expected.
                if first.units().is_some() { first } else { next }
            },
        );
    product.or(architecture).or_else(|| {
        let sibling = desktop_sibling(name, catalog)?;
        notes.push(format!("The architecture is taken from the desktop {}.", sibling.name()));
        Some(sibling.architecture())
    })
}

/// `AMD Radeon RX 6600 (radeonsi, navi23, …)` and `Intel(R) Graphics [0x56a0]`.
fn split_remarks(name: &str) -> (&str, &str) {
    let start = [" (", " ["].into_iter().filter_map(|opening| name.find(opening)).min();
    name.split_at(start.unwrap_or(name.len()))
}

/// A code name, a target or a PCI id among the remarks that follow a name.
fn chip(remarks: &str, catalog: &mut Catalog) -> Option<Device> {
    const MOST_WORDS: usize = 3;
    let words = remarks.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let mut candidates = words.filter(|word| word.len() >= 3).take(MOST_WORDS);
    candidates.find_map(|name| by_name(name, catalog))
}

fn by_name(name: &str, catalog: &mut Catalog) -> Option<Device> {
    const LONGEST_NAME: usize = 100;
    let name = name
        .trim_start_matches("Mesa ")
        .trim_start_matches("AMD RADV ")
        .trim_end_matches(" Series")
        .trim_end_matches(" GPU");
    let name = codenames::architecture(name).unwrap_or(name);
    // Mali adds a revision or a core count: `Mali-G610 r0p0`, `Mali-G52 MC2`.
    let name = if name.starts_with("Mali-") { name.split(' ').next()? } else { name };
    if name.len() > LONGEST_NAME || name.is_empty() {
        return None;
    }
    let found = catalog.find(name).or_else(|| catalog.find(&format!("{name} GPU")));
    // `A100-SXM4-40GB` and `Tesla V100-PCIE-16GB` add their board to the product.
    let without_board = || catalog.find(name.split_once("-SXM").or(name.split_once("-PCIE"))?.0);
    found.or_else(without_board).filter(|device| device.family() != Family::Generic)
}

/// A laptop part shares the architecture of the desktop card, but not its size.
fn desktop_sibling(name: &str, catalog: &mut Catalog) -> Option<Device> {
    let suffixes = [" Laptop GPU", " with Max-Q Design"];
    by_name(suffixes.into_iter().find_map(|suffix| name.strip_suffix(suffix))?, catalog)
}

fn units(count: u64, counting: Counting, device: Device, notes: &mut Vec<String>) -> Option<u64> {
    // A driver in CU mode prints the product's own count.
    let counts_pairs =
        amd::is_rdna(device.architecture().id()) && device.units().map(u64::from) != Some(count);
    match counting {
        Counting::WgpsOnRdna if counts_pairs => {
            let units = count.checked_mul(2)?;
            notes.push(format!("{count} WGPs are {units} CUs."));
            Some(units)
        }
        Counting::Engines if device.family() == Family::Intel => {
            let per_core = u64::from(device.hardware()[Figure::Simds]);
            let cores = count.div_ceil(per_core);
            notes.push(if count.is_multiple_of(per_core) {
                format!("{count} engines are {cores} Xe-cores.")
            } else {
                format!(
                    "{count} engines do not divide into Xe-cores of {per_core}. \
                     {cores} whole cores are assumed, which overstates this device."
                )
            });
            Some(cores)
        }
        Counting::Unreliable => {
            notes.push("This driver's unit count is not reliable and is not used.".to_owned());
            None
        }
        _ => Some(count),
    }
}
