//! Inference on timings recorded on an H100, and on series that must not yield a number.

use wavefit_engine::{Scenario, analyze};
use wavefit_probe::{Inconclusive, Measurements, Point, first_step, peak};

fn h100(run: &str) -> Measurements {
    let path = format!("{}/tests/data/h100/{run}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn exact(points: &[(u32, f64)]) -> Vec<Point> {
    points.iter().map(|&(x, y)| Point { x, median: y, low: y, high: y }).collect()
}

#[test]
fn the_engine_explains_the_resident_groups_of_an_h100() {
    // An SM holds 64 warps, so 21 groups of 3, 8 of 8, 5 of 12 or 2 of 32.
    for (run, per_sm) in [("96", 21), ("256", 8), ("384", 5), ("1024", 2), ("wall-clock", 8)] {
        let measured = h100(run);
        let [_, resident, ..] = measured.findings();
        let link = format!("device=h100-sxm&api=vulkan&local={}", measured.resident_local);
        let predicted = analyze(&Scenario::from_link(&link).unwrap()).concurrent_groups;
        assert_eq!(resident.value, Some(132 * per_sm), "{run}");
        assert_eq!(predicted, resident.value.map(u64::from), "{run}");
    }
}

#[test]
fn groups_that_slow_one_another_before_they_queue_give_no_count() {
    assert_eq!(first_step(&h100("64").residency), Err(Inconclusive::NoStep));
}

#[test]
fn counting_and_timing_each_find_the_h100s_warp() {
    for run in ["256", "wall-clock"] {
        let counted = h100(run);
        assert_eq!(counted.subgroup_size, Some(32));
        let [timed, ..] = Measurements { subgroup_size: None, ..counted }.findings();
        assert_eq!(timed.value, Some(32), "{run}");
    }
}

#[test]
fn the_count_wins_over_timing_that_disagrees_and_says_so() {
    let [wave, ..] = Measurements { subgroup_size: Some(64), ..h100("256") }.findings();
    assert_eq!(wave.value, Some(64));
    assert!(wave.explanation.contains("Timing alone gives 32"), "{wave:?}");
}

#[test]
fn the_fastest_size_is_the_smallest_of_the_ties() {
    // Groups of 32 leave an SM half empty, which costs the memory-bound kernel 3%.
    let [.., compute, memory] = h100("256").findings();
    assert_eq!((compute.value, memory.value), (Some(32), Some(64)));
    assert!(memory.explanation.ends_with("96, 128, 192, 256, 384, 512, 768, 1024."));
}

#[test]
fn one_unsteady_point_spoils_a_series() {
    let Measurements { mut residency, mut memory, .. } = h100("256");
    residency[2].high *= 1.5;
    memory[5].low *= 0.5;
    assert_eq!(first_step(&residency), Err(Inconclusive::Noisy));
    assert_eq!(peak(&memory), Err(Inconclusive::Noisy));
}

#[test]
fn only_a_staircase_has_a_step() {
    use Inconclusive::{Flat, NoStep, Noisy, Untimed};
    for (shape, points, doubt) in [
        ("nothing", &[][..], Untimed),
        ("zeros", &[(1, 0.0), (2, 0.0)], Noisy),
        ("not a number", &[(1, 1.0), (2, f64::NAN)], Noisy),
        ("flat", &[(1, 1.0), (32, 1.05), (33, 0.98), (64, 1.0)], Flat),
        ("slope", &[(1, 1.0), (2, 2.0), (3, 3.0)], NoStep),
        ("spike", &[(1, 1.0), (32, 1.0), (33, 2.0), (64, 1.0)], NoStep),
        ("rise within a gap", &[(1, 1.0), (32, 1.0), (48, 2.0), (64, 2.0)], NoStep),
    ] {
        assert_eq!(first_step(&exact(points)), Err(doubt), "{shape}");
    }
    assert_eq!(peak(&exact(&[(32, 100.0), (64, 105.0), (128, 98.0)])), Err(Flat));
}
