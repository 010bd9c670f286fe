use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use wavefit_engine::*;

use crate::{report, scenario};

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_global_rejects: 100_000,
        ..Config::default()
    }
}

fn maybe(
    chance: f64,
    key: &'static str,
    value: impl Strategy<Value = impl ToString> + 'static,
) -> BoxedStrategy<String> {
    let pair = value.prop_map(move |value| format!("&{key}={}", value.to_string()));
    proptest::option::weighted(chance, pair).prop_map(Option::unwrap_or_default).boxed()
}

fn size(axis: impl Strategy<Value = u64>) -> impl Strategy<Value = String> {
    proptest::collection::vec(axis, 1..=3)
        .prop_map(|axes| axes.iter().map(|axis| format!("0{axis}")).collect::<Vec<_>>().join("x"))
}

fn device() -> impl Strategy<Value = &'static str> {
    select(Device::all().map(Device::id).collect::<Vec<_>>())
}

/// Launches as people write them, of which about half are valid.
fn launches() -> impl Strategy<Value = Scenario> {
    let local = prop_oneof![
        (1..=34_u32).prop_map(|warps| (warps * 32).to_string()),
        size(select(vec![0, 1, 1, 2, 4, 7, 8, 8, 16, 16, 32, 100]))
    ];
    let length = || prop_oneof![8 => 0..3000_u64, 8 => (0..22_u32).prop_map(|n| 1 << n), 1 => 0..1_u64 << 40];
    let parts = vec![
        device().prop_map(|id| format!("device={id}")).boxed(),
        maybe(0.5, "api", select(Api::ALL)),
        maybe(0.9, "local", local),
        prop_oneof![maybe(0.8, "global", size(length())), maybe(0.8, "groups", size(length()))]
            .boxed(),
        maybe(0.8, "regs", prop_oneof![0..70_u32, 0..270_u32]),
        maybe(0.2, "agprs", 0..270_u32),
        maybe(0.3, "sgprs", 0..112_u32),
        maybe(0.5, "lds", prop_oneof![0..16_384_u32, 0..70_000_u32]),
        maybe(0.3, "dyn_lds", prop_oneof![0..8_000_u32, 0..240_000_u32]),
        maybe(0.2, "units", 1..200_u32),
        maybe(0.1, "wave", select(vec![16, 32, 64])),
        maybe(0.2, "mode", select(Mode::ALL)),
        maybe(0.1, "grf", select(vec![128, 256])),
        maybe(0.2, "carveout", 0..=100_u32),
        maybe(0.2, "barriers", 0..=16_u32),
        maybe(0.1, "kernel_max", 1..=1024_u32),
        maybe(0.05, "reqd", size(select(vec![1, 8, 16, 64]))),
        maybe(0.1, "cooperative", Just(1)),
        maybe(0.05, "cluster", size(1..5_u64)),
        maybe(0.1, "opt_in", 0..=1_u32),
        maybe(0.1, "max_group", select(vec![64, 256, 4096])),
        maybe(0.1, "portable", select(Portable::ALL)),
        maybe(0.1, "compare", device()),
    ];
    parts.prop_filter_map("a value that the GPU lacks", |parts| {
        Scenario::from_link(&parts.concat()).ok()
    })
}

/// Any key with any value: extremes, overrides and nonsense.
fn wild_queries() -> impl Strategy<Value = String> {
    let extremes = select(vec![
        "0",
        "1",
        "2",
        "3",
        "31",
        "32",
        "64",
        "255",
        "256",
        "1024",
        "4096",
        "8192",
        "16384",
        "65535",
        "65536",
        "2^20",
        "2^24",
        "4294967295",
        "2^32",
        "2^63",
        "2^64",
        "2^64x2^63",
        "2^32x2^32x2^32",
        "00x0",
        "3x5x7",
        "2x2x2x2",
        "1x1x2^40",
        "stride",
        "folded",
        "cu",
        "opencl1.2",
        "sycl",
        "vulkan",
        "webgpu",
        "metal",
        "hip",
        "none",
        "t4:0,generic",
    ]);
    let key = prop_oneof![
        select(Key::all().collect::<Vec<_>>()),
        select(vec![
            Key::Local,
            Key::Global,
            Key::Groups,
            Key::Regs,
            Key::Lds,
            Key::Api,
            Key::Problem,
            Key::Mapping
        ])
    ];
    let value = prop_oneof![12 => extremes.prop_map(String::from), 1 => "\\PC{0,8}", 1 => "[0-9x,. ^<(kK×-]{1,9}"];
    (device(), proptest::collection::vec((key, value), 0..30)).prop_map(|(device, pairs)| {
        pairs.iter().fold(String::new(), |query, (key, value)| format!("{query}{key}={value}&"))
            + "device="
            + device
    })
}

/// The work that a scenario stands for, x first.
fn problem(scenario: &Scenario) -> Option<[u128; 3]> {
    let work = match (scenario.problem, scenario.grid?) {
        (Some(size), _) | (None, Grid::Global(size)) => size,
        (None, Grid::Groups(_)) => analyze(scenario).launched?,
    };
    Some(x_first(scenario, work))
}

fn x_first(scenario: &Scenario, size: Extent) -> [u128; 3] {
    let mut axes = size.axes().to_vec();
    if scenario.api() == Api::Sycl {
        axes.reverse();
    }
    std::array::from_fn(|axis| axes.get(axis).copied().unwrap_or(1))
}

#[track_caller]
fn assert_runs_and_covers(original: &Scenario, link: &str) -> Report {
    let (changed, report) = (scenario(link), report(link));
    assert!(report.valid, "{} became {link}", original.link());
    if let Some(work) = problem(original)
        .filter(|work| !work.contains(&0) && original.local.is_none_or(|local| local.total() > 0))
    {
        let launched = x_first(&changed, report.launched.unwrap());
        let covers = match changed.mapping {
            None => (0..3).all(|axis| launched[axis] >= work[axis]),
            Some(Mapping::Folded) => launched.iter().product::<u128>() >= work.iter().product(),
            Some(_) => problem(&changed) == Some(work),
        };
        assert!(covers, "{} became {link}", original.link());
    }
    report
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn more_of_a_resource_never_raises_occupancy(scenario in launches(), more in 1..40_u32) {
        let growths: [fn(&mut Kernel, u32); 6] = [
            |kernel, more| kernel.regs = Some(kernel.regs.unwrap_or(0) + more),
            |kernel, more| kernel.agprs += more,
            |kernel, more| kernel.sgprs = Some(kernel.sgprs.unwrap_or(0) + more),
            |kernel, more| kernel.lds += more * more,
            |kernel, more| kernel.dyn_lds += more * 1000,
            |kernel, more| kernel.barriers = Some(kernel.barriers.unwrap_or(1) + more),
        ];
        let (hardware, items) = (scenario.hardware(), scenario.local.map_or(64, |local| local.total() as u32));
        for grow in growths {
            let mut larger = scenario.kernel;
            grow(&mut larger, more);
            prop_assert!(hardware.groups_per_unit(&larger, items) <= hardware.groups_per_unit(&scenario.kernel, items));
        }
    }

    #[test]
    fn every_problem_has_fixes_that_run_and_cover_the_work(scenario in launches()) {
        for problem in report(&scenario.link()).problems {
            prop_assert!(!problem.fixes.is_empty(), "{}: {}", scenario.link(), problem.message);
            for fix in problem.fixes {
                assert_runs_and_covers(&scenario, &fix.link);
            }
        }
    }

    #[test]
    fn advice_runs_and_gains_what_it_says(scenario in launches()) {
        let before = analyze(&scenario);
        for advice in before.advice {
            let after = assert_runs_and_covers(&scenario, &advice.link);
            prop_assert_eq!((after.occupancy, after.average_occupancy), (Some(advice.occupancy), advice.average_occupancy));
            let gained = if after.occupancy > before.occupancy { after.occupancy } else { after.average_occupancy };
            prop_assert!(after.occupancy > before.occupancy || after.average_occupancy > before.average_occupancy);
            prop_assert!(advice.message.contains(&text::percent(gained.unwrap())), "{}", advice.message);
        }
    }

    #[test]
    fn one_past_the_headroom_loses_a_group_or_the_launch(scenario in launches()) {
        let before = analyze(&scenario);
        for room in before.headroom {
            prop_assert_eq!(analyze(&room.knob.turn(&scenario, room.most)).groups_per_unit, before.groups_per_unit);
            let past = analyze(&room.knob.turn(&scenario, room.most + 1));
            prop_assert!(past.groups_per_unit < before.groups_per_unit || !past.valid, "{}", past.link);
        }
    }

    #[test]
    fn no_query_panics_and_every_scenario_survives_its_link(query in wild_queries()) {
        let reading = Draft::from_query(&query).0.read();
        let faulty: Vec<_> = reading.errors.iter().map(LinkError::field).collect();
        let mut draft = Draft::from_query(&query).0;
        faulty.into_iter().filter_map(Key::find).for_each(|key| draft.set(key, ""));
        if let Ok(scenario) = Scenario::from_link(&draft.query()) {
            let report = report(&scenario.link());
            prop_assert_eq!(&crate::scenario(&report.link), &scenario);
            let shares = [report.occupancy, report.average_occupancy, report.last_round_fill];
            prop_assert!(shares.into_iter().flatten().all(|share| (0.0..=1.0 + 1e-9).contains(&share)), "{}", report.link);
            let estimate = estimate_latency(&scenario);
            prop_assert!(estimate.is_none_or(|estimate| estimate.gb_per_s.is_finite()));
            let _ = (plan(&scenario), compare(&scenario), snippets(&scenario), Knob::ALL.iter().map(|&knob| sweep(&scenario, knob)).collect::<Vec<_>>());
        }
    }
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn every_planned_size_runs_and_covers_the_work(scenario in launches()) {
        let plan = plan(&scenario);
        for candidate in plan.candidates.iter().chain(&plan.padded).chain(&plan.exact) {
            prop_assert_eq!(assert_runs_and_covers(&scenario, &candidate.link).occupancy, candidate.occupancy);
        }
        for link in plan.persistent.into_iter().chain(plan.max_potential).filter_map(|suggestion| suggestion.link) {
            assert_runs_and_covers(&scenario, &link);
        }
        if let Some(common) = compare(&scenario).common {
            prop_assert!(compare(&crate::scenario(&common.link)).scenarios.iter().all(|each| analyze(each).valid), "{}", common.link);
        }
    }

    #[test]
    fn every_chart_point_is_what_analyze_says(scenario in launches(), knob in select(Knob::ALL), share in 0.0..1.0) {
        let mut next = u32::from(knob != Knob::Lds);
        for step in sweep(&scenario, knob).map_or(Vec::new(), |sweep| sweep.steps) {
            prop_assert_eq!(step.from, std::mem::replace(&mut next, step.to + 1));
            for value in [step.from, step.from + (f64::from(step.to - step.from) * share) as u32, step.to] {
                let there = analyze(&knob.turn(&scenario, value));
                prop_assert_eq!((there.groups_per_unit, there.occupancy, &there.limiters), (Some(step.groups), Some(step.occupancy), &step.limiters));
                prop_assert!(step.launches || !there.valid || there.total_groups == Some(0), "{}", there.link);
            }
        }
    }
}
