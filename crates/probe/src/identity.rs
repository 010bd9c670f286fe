//! From the little that a browser tells about its GPU to the catalog entries that fit.

use std::cmp::Reverse;
use std::fmt;

use wavefit_engine::Device;

/// The strings of a `GPUAdapterInfo`, any of which may be empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Identity<'a> {
    pub vendor: &'a str,
    pub architecture: &'a str,
    pub device: &'a str,
    pub description: &'a str,
}

impl Identity<'_> {
    /// Whether it names a renderer that runs on the CPU.
    pub fn is_software(&self) -> bool {
        let description = self.description.to_lowercase();
        matches!(self.architecture, "swiftshader" | "software" | "warp")
            || ["swiftshader", "llvmpipe"].iter().any(|name| description.contains(name))
    }

    /// The ids of the architectures that this could be, then of their products.
    pub fn candidates(&self) -> Vec<&'static str> {
        let generations = self.generations();
        let fits = |device: &Device| {
            device.family().vendor().eq_ignore_ascii_case(self.vendor)
                && (self.vendor == "apple" || generations.contains(&device.generation()))
        };
        let (products, mut architectures): (Vec<_>, Vec<_>) =
            Device::all().filter(fits).partition(|device| device.units().is_some());
        // The one with the most products is the likeliest to sit under a browser.
        architectures.sort_by_key(|&architecture| {
            Reverse(products.iter().filter(|it| it.architecture() == architecture).count())
        });
        architectures.into_iter().chain(products).map(Device::id).collect()
    }

    /// The catalog's generations for one of Chromium's architecture names. Those come from Dawn's
    /// `src/dawn/gpu_info.json`, which tells no Apple GPU from another.
    fn generations(&self) -> &'static [&'static str] {
        match self.architecture {
            "fermi" => &["Fermi"],
            "kepler" => &["Kepler"],
            "maxwell" => &["Maxwell"],
            "pascal" => &["Pascal"],
            "volta" => &["Volta"],
            "turing" => &["Turing"],
            "ampere" => &["Ampere"],
            "lovelace" => &["Ada"],
            "blackwell" => &["Blackwell"],
            "gcn-1" => &["GCN 1"],
            "gcn-2" => &["GCN 2"],
            "gcn-3" => &["GCN 3", "GCN 3 and 4"],
            "gcn-4" => &["GCN 3 and 4"],
            "gcn-5" => &["GCN 5"],
            "cdna-1" => &["CDNA 1"],
            "rdna-1" => &["RDNA 1"],
            "rdna-2" => &["RDNA 2"],
            "rdna-3" => &["RDNA 3", "RDNA 3.5"],
            "rdna-4" => &["RDNA 4"],
            "gen-9" => &["Gen9"],
            "gen-11" => &["Gen11"],
            // Older versions of Dawn file the device ids of Xe-LPG here.
            "gen-12lp" => &["Xe-LP", "Xe-LPG"],
            "gen-12hp" => &["Xe-HPG"],
            "xe-lpg" => &["Xe-LPG"],
            "xe-2lpg" => &["Xe2-LPG"],
            "xe-2hpg" => &["Xe2-HPG"],
            "xe-3lpg" => &["Xe3"],
            "midgard" => &["Midgard"],
            "bifrost" => &["Bifrost"],
            "valhall" => &["Valhall"],
            "adreno-6xx" => &["6xx"],
            "adreno-7xx" => &["7xx"],
            "adreno-8xx" => &["8xx"],
            _ => &[],
        }
    }
}

/// One line, with nothing said twice.
impl fmt::Display for Identity<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = vec![self.vendor, self.architecture, self.device, self.description];
        parts.retain(|part| !part.is_empty());
        parts.dedup();
        if parts.is_empty() {
            f.write_str("a GPU that the browser does not name")
        } else {
            f.write_str(&parts.join(", "))
        }
    }
}
