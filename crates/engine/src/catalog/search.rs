//! From what people call a GPU to its catalog entry.

use super::Device;
use super::name::{essence, words};

/// No GPU's name is longer, so the rest of a query cannot help to find one.
const LONGEST_QUERY: usize = 64;

impl Device {
    /// The device with this id, name, alias or compiler target, whatever the case, punctuation
    /// and brand words. It never guesses, so that a link keeps its meaning as the catalog grows.
    pub fn find(name: &str) -> Option<Self> {
        Self::all().find(|device| device.has_id(name)).or_else(|| {
            let wanted = essence(&plain_target(name));
            Self::all().find(|device| device.names().any(|name| essence(name) == wanted))
        })
    }

    /// The devices that fit a partial name, best first.
    pub fn matching(query: &str) -> Vec<Self> {
        let query = shortened(query);
        let wanted = essence(&query);
        ranked(&|device| device.misfit(&query, &wanted))
    }

    /// As `matching`, but with the nearest spellings if none fits.
    pub fn search(query: &str) -> Vec<Self> {
        let mut found = Self::matching(query);
        if found.is_empty() {
            let wanted = essence(&shortened(query));
            found = ranked(&|device| {
                device.names().map(|name| distance(&essence(name), &wanted)).min()
            });
            found.truncate(5);
        }
        found
    }

    fn misfit(self, query: &str, wanted: &str) -> Option<usize> {
        let by_name = self.names().filter(|_| !wanted.is_empty()).filter_map(|name| {
            let name = essence(name);
            let before = name.find(wanted)?;
            let after = name.len() - before - wanted.len();
            Some(2 * after.min(20) + usize::from(before > 0))
        });
        by_name.min().or_else(|| {
            let about =
                [self.name(), self.architecture().id(), self.generation(), self.family().vendor()]
                    .join(" ");
            let mentions = |word: String| words(&about).any(|known| known.starts_with(&word));
            let whole = words(&about).collect::<String>();
            let fits = words(query).all(mentions) || !wanted.is_empty() && whole.contains(wanted);
            fits.then_some(100)
        })
    }
}

fn shortened(query: &str) -> String {
    plain_target(&query.chars().take(LONGEST_QUERY).collect::<String>())
}

fn ranked(misfit: &dyn Fn(Device) -> Option<usize>) -> Vec<Device> {
    let mut found: Vec<(usize, Device)> = Vec::new();
    for device in Device::all() {
        if let Some(misfit) = misfit(device) {
            found.insert(found.partition_point(|&(other, _)| other <= misfit), (misfit, device));
        }
    }
    found.into_iter().map(|(_, device)| device).collect()
}

/// `8.9`, `compute_89` and `sm_89a` become `sm_89`; `gfx942:xnack-` becomes `gfx942`.
fn plain_target(name: &str) -> String {
    let name = name.trim().to_ascii_lowercase();
    let name = name.trim_start_matches("amdgcn-amd-amdhsa--");
    if name.starts_with("gfx") {
        return name.split(':').next().unwrap_or_default().into();
    }
    let prefixed = ["sm", "compute", "cc"].iter().find_map(|prefix| name.strip_prefix(prefix));
    let number =
        (prefixed.unwrap_or(name).trim_start_matches(['_', ' ', '-'])).trim_end_matches(['a', 'f']);
    let digits = number.replace('.', "");
    let is_capability =
        digits.parse::<u8>().is_ok() && (prefixed.is_some() || number.contains('.'));
    if is_capability { format!("sm_{digits}") } else { name.into() }
}

/// Levenshtein's distance.
fn distance(a: &str, b: &str) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (i, x) in a.bytes().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], i + 1);
        for (j, y) in b.bytes().enumerate() {
            let best = (diagonal + usize::from(x != y)).min(row[j] + 1).min(row[j + 1] + 1);
            diagonal = std::mem::replace(&mut row[j + 1], best);
        }
    }
    row[b.len()]
}
