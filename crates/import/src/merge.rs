//! Joins what different tools say about one kernel, such as Triton's JSON and its cubin.

use std::collections::HashMap;

use crate::kernel::StatedKernel;

/// A kernel, and where it was read.
pub struct Sighting<'a> {
    pub file: &'a str,
    pub format: &'static str,
    pub kernel: StatedKernel,
}

/// Joins sightings of one name and target when each is from another format and none contradicts
/// another. Autotuning compiles one name many times, so files with one stem are paired first.
pub fn across_formats(sightings: Vec<Sighting>) -> Vec<StatedKernel> {
    let is_one_format = sightings.is_sorted_by(|a, b| a.format == b.format);
    let sightings =
        if is_one_format { sightings } else { join_within(join_within(sightings, stem), |_| "") };
    sightings.into_iter().map(|sighting| sighting.kernel).collect()
}

fn join_within<'a>(mut sightings: Vec<Sighting<'a>>, scope: fn(&str) -> &str) -> Vec<Sighting<'a>> {
    let mut namesakes: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, Sighting { file, kernel, .. }) in sightings.iter().enumerate() {
        let identity = (scope(file), &kernel.name, &kernel.arch);
        namesakes.entry(identity).or_default().push(index);
    }
    let groups: Vec<_> =
        namesakes.into_values().filter(|group| are_complementary(&sightings, group)).collect();

    let mut absorbed = vec![false; sightings.len()];
    for group in groups {
        for &later in &group[1..] {
            let (before, after) = sightings.split_at_mut(later);
            before[group[0]].kernel.fill_from(&after[0].kernel);
            absorbed[later] = true;
        }
    }
    let kept = sightings.into_iter().zip(absorbed).filter(|(_, absorbed)| !absorbed);
    kept.map(|(sighting, _)| sighting).collect()
}

fn are_complementary(sightings: &[Sighting], group: &[usize]) -> bool {
    group.iter().enumerate().all(|(position, &index)| {
        let one = &sightings[index];
        group[..position].iter().map(|&earlier| &sightings[earlier]).all(|other| {
            one.format != other.format && one.kernel.figures.agree_with(&other.kernel.figures)
        })
    })
}

/// A path without its extensions: `build/gemm` for `build/gemm.log.txt`.
fn stem(path: &str) -> &str {
    let name = path.rfind(['/', '\\']).map_or(0, |slash| slash + 1);
    path[name..].find('.').map_or(path, |dot| &path[..name + dot])
}
