//! Verdicts, fixes, plans, advice and comparisons, with values worked from the specifications.

use wavefit_engine::{Knob, compare, plan, snippets};

use crate::{errors, report, scenario};

#[test]
fn each_api_names_every_broken_rule() {
    let cases: &[(&str, &[&str])] = &[
        ("a100&local=32x32x2", &["cudaErrorInvalidConfiguration"]),
        ("a100&local=1x1x65", &["cudaErrorInvalidConfiguration"]),
        ("a100&local=32&groups=1x65536", &["cudaErrorInvalidConfiguration"]),
        ("a100&local=32&groups=0", &["cudaErrorInvalidConfiguration"]),
        ("gtx-580&local=32&groups=65536", &["cudaErrorInvalidConfiguration"]),
        ("a100&local=32&dyn_lds=49153&opt_in=0", &["cudaErrorInvalidValue"]),
        ("h100&local=32&groups=10&cluster=4", &["cudaErrorInvalidClusterSize"]),
        ("a100&local=32&groups=8&cluster=4", &["cudaErrorInvalidClusterSize"]),
        ("a100&api=hip&local=1024&regs=65", &["hipErrorLaunchOutOfResources"]),
        ("mi300x&local=512&kernel_max=256", &["hipErrorLaunchFailure"]),
        ("mi300x&local=64&dyn_lds=65537", &["hipErrorInvalidValue"]),
        ("mi300x&local=256&global=4294967295", &["hipErrorInvalidConfiguration"]),
        ("a100&api=opencl3&local=64&lds=49153", &["CL_OUT_OF_RESOURCES"]),
        ("tahiti&local=64&global=0", &["CL_INVALID_GLOBAL_WORK_SIZE"]),
        ("tahiti&local=64&global=2^32&address_bits=32", &["CL_INVALID_GLOBAL_WORK_SIZE"]),
        ("tahiti&local=64&global=2^64", &["CL_INVALID_GLOBAL_WORK_SIZE"]),
        (
            "gtx-280&api=opencl1.2&local=8x1x128&global=9x1x128",
            &[
                "CL_INVALID_WORK_GROUP_SIZE",
                "CL_INVALID_WORK_ITEM_SIZE",
                "CL_INVALID_WORK_GROUP_SIZE",
            ],
        ),
        ("apple-m4-pro&api=opencl1.2&local=512", &["CL_INVALID_WORK_GROUP_SIZE"]),
        ("a100&api=sycl&local=128x1x1", &["errc::nd_range"]),
        ("max-1550&api=sycl&local=16x16&global=1009x1024", &["errc::nd_range"]),
        ("gen9&api=sycl&reqd=32x16", &["errc::kernel_not_supported"]),
        ("rx-7600&api=vulkan&local=64&groups=65536", &["VUID-vkCmdDispatch-groupCountX-00386"]),
        (
            "a100&api=vulkan&portable=vulkan1.0&local=1x256&lds=16385",
            &[
                "VUID-RuntimeSpirv-x-06432",
                "VUID-RuntimeSpirv-y-06430",
                "VUID-RuntimeSpirv-Workgroup-06530",
            ],
        ),
        ("rtx-4090&api=webgpu&local=32x16", &["GPUValidationError"]),
        ("apple-m1&local=1024&regs=53", &[]),
        ("apple-m1&local=64&dyn_lds=100", &[]),
        ("a100&local=64&lds=49153", &[]),
        ("mi300x&api=cuda&local=64", &[]),
        ("gtx-980&local=64&groups=2&cooperative=1", &[]),
    ];
    for &(query, expected) in cases {
        let report = report(&format!("device={query}"));
        assert_eq!((report.valid, errors(&report).as_slice()), (false, expected), "{query}");
        assert!(report.problems.iter().all(|problem| !problem.fixes.is_empty()), "{query}");
    }
}

#[test]
fn launches_at_the_limit_run_with_their_warnings() {
    for (query, warning) in [
        ("a100&api=sycl&local=1x1x128&regs=8", ""),
        ("gfx90a&local=512&groups=8388607", "2^31"),
        ("a100&local=1024&groups=2147483647x65535x65535", "2^32"),
        ("a100&local=32&dyn_lds=166912", "opt in"),
        ("tahiti&local=100", "28 of each work-group's 128 lanes"),
        ("tahiti&local=512", "stop at 256"),
        ("h100&local=1024&groups=20", "Only 20 of the 132 SMs"),
        ("cypress&api=vulkan&local=64", "older than Vulkan"),
        ("a100&local=256&global=1000", "by 24 threads"),
        ("a100&api=vulkan&local=256", "Vulkan 1.0 to 1.3"),
        ("a100&local=256&groups=3&problem=1000", "does not cover"),
        ("a100&api=vulkan&local=64&groups=0", "nothing runs"),
    ] {
        let report = report(&format!("device={query}"));
        let warnings = report.warnings.concat();
        assert!(
            report.valid && warnings.contains(warning) && warnings.is_empty() == warning.is_empty(),
            "{query}: {warnings}"
        );
    }
}

#[test]
fn counts_are_exact_beyond_64_bits() {
    let report = report("device=tahiti&local=1&global=18446744073709551615x3");
    let total = 3 * u128::from(u64::MAX);
    assert_eq!((report.total_groups, report.rounds), (Some(total), Some(total / 1280 + 1)));
    assert_eq!(report.last_round_groups, Some((total % 1280) as u64));
}

#[test]
fn a_small_grid_is_underfilled_at_full_occupancy() {
    let report = report("device=hd-7870&local=256&global=5120");
    assert_eq!(
        (report.occupancy, report.resident_groups, report.concurrent_items),
        (Some(1.0), Some(20), Some(51_200))
    );
    assert!(report.underfilled);
}

#[test]
fn fixes_are_the_nearest_launches() {
    let cases: &[(&str, &[&str])] = &[
        (
            "sm_89&local=512&groups=3&regs=162",
            &["local=384&groups=4&regs=162", "local=512&groups=3&regs=128"],
        ),
        ("sm_86&local=128&dyn_lds=110592", &["dyn_lds=101376"]),
        ("sm_80&local=128&lds=65536", &["dyn_lds=65536", "lds=49152"]),
        (
            "gtx-280&api=opencl1.2&local=512&global=20000",
            &["global=20480&problem=20000", "global=20000"],
        ),
        (
            "hd-630&api=opencl1.2&local=16x16&global=1009x1013",
            &["global=1024x1024", "local=1x1", "api=opencl2"],
        ),
        (
            "a100&api=webgpu&local=64&global=2^23",
            &["local=256", "global=2796224x3&problem=8388608&mapping=folded"],
        ),
        (
            "h100&local=256&regs=64&groups=529&cooperative=1",
            &["groups=528&problem=135424&mapping=stride", "groups=529"],
        ),
    ];
    for &(query, expected) in cases {
        let report = report(&format!("device={query}"));
        let links: Vec<_> = report.problems[0].fixes.iter().map(|fix| &fix.link).collect();
        assert!(
            links.len() == expected.len()
                && links.iter().zip(expected).all(|(link, part)| link.contains(part)),
            "{query}: {links:?}"
        );
    }
}

#[test]
fn the_planner_keeps_the_fastest_axis_wide() {
    for (api, fastest) in [("cuda", 0), ("sycl", 1)] {
        let best = plan(&scenario(&format!("device=rtx-4090&api={api}&regs=32&global=1920x1080")))
            .candidates
            .remove(0);
        assert!(
            best.local.axes()[fastest] >= 32 && best.occupancy == Some(1.0) && best.padding < 0.01,
            "{best:?}"
        );
    }
}

#[test]
fn the_planner_shows_both_ways_out_and_the_drivers_choice() {
    let plan = plan(&scenario("device=gtx-280&api=opencl1.2&global=20000"));
    assert!(20_000_u128.is_multiple_of(plan.exact.unwrap().local.total()));
    assert!(plan.padded.unwrap().link.contains("problem=20000"));
    assert!(plan.driver_choice.unwrap().contains("up to 500"));
}

#[test]
fn cudas_suggested_block_size() {
    for (query, items, groups) in [
        ("h100-sxm", 1024, 264),
        ("rtx-3090", 768, 164),
        ("rtx-3090&regs=162", 384, 82),
        ("rtx-3090&kernel_max=100", 96, 1312),
    ] {
        let suggestion = plan(&scenario(&format!("device={query}"))).max_potential.unwrap();
        assert_eq!((suggestion.items, suggestion.groups), (items, Some(groups)), "{query}");
    }
}

#[test]
fn advice_for_two_limits_a_tail_and_a_mode() {
    for (query, advice) in [
        (
            "hd-7870&local=16x8&global=320x160&regs=52&sgprs=32&lds=8192",
            "Cut VGPRs to 48 and local memory to 6,400 bytes together: 50% occupancy in 2 rounds. Either alone gains nothing.",
        ),
        (
            "h100&local=256&regs=64&groups=529",
            "by launching 528 blocks: 50% on average instead of 25%.",
        ),
        (
            "a100&local=32&global=32x50000&regs=32",
            "Use blocks of 32 × 2: 100% occupancy in 8 rounds.",
        ),
        (
            "h100&local=256&groups=132&problem=1e8&mapping=stride&regs=32",
            "1,056 blocks: 100% on average instead of 12.5%.",
        ),
        // 512 / 3 is 168 in steps of 8.
        ("mi300x&local=256&regs=128&agprs=128", "Cut VGPRs to 84, AGPRs to 84: 37.5% occupancy."),
        ("tahiti&local=128&regs=16", "Use work-groups of 64: 100% occupancy."),
        ("xe-hpc&local=256&grf=256", "Use 128 GRF: 100% occupancy."),
        // 512 / 4 = 128, less the 8 that 5 VGPRs take.
        ("gfx942&local=256&regs=5&agprs=128", "Cut AGPRs to 120: 50% occupancy."),
    ] {
        let messages: Vec<_> = report(&format!("device={query}"))
            .advice
            .into_iter()
            .map(|advice| advice.message)
            .collect();
        assert!(messages.iter().any(|message| message.ends_with(advice)), "{query}: {messages:#?}");
    }
    assert_eq!(report("device=a100&local=256&regs=32").advice, []);
    assert_eq!(
        report("device=a100&local=256&regs=64&groups=10").advice,
        [],
        "all ten are resident already"
    );
}

#[test]
fn headroom_ends_at_the_next_step() {
    let headroom = report("device=sm_80&local=256&regs=33&lds=1000").headroom;
    // Six blocks: 164 KiB / 6, down to a multiple of 128, less the reserved 1 KiB.
    assert_eq!(
        headroom.iter().map(|room| (room.knob, room.most)).collect::<Vec<_>>(),
        [(Knob::Regs, 40), (Knob::Lds, 26_880)]
    );
}

#[test]
fn a_comparison_finds_the_size_that_suits_all() {
    let comparison = compare(&scenario(
        "device=rtx-4090&local=1024&regs=32&compare=a100,tahiti:24,mi300x,hd-630",
    ));
    let regs: Vec<_> = comparison.scenarios.iter().map(|each| each.kernel.regs).collect();
    assert_eq!(regs, [Some(32), Some(32), Some(24), None, None]);
    // 64 is the only size that fills Tahiti's 40 slots, Gen9's 56 and both NVIDIA parts.
    let common = comparison.common.unwrap();
    assert_eq!((common.local.total(), common.worst_occupancy), (64, Some(1.0)));
}

#[test]
fn a_kernels_name_reaches_code_only_as_an_identifier() {
    for (name, identifier) in
        [("void blas::gemm<2>(float*)", "gemm"), ("x%0A%23include\"a\"", "my_kernel")]
    {
        let host = snippets(&scenario(&format!("device=a100&local=64&groups=2&name={name}")))
            .remove(0)
            .code;
        assert!(host.contains(&format!("\n{identifier}<<<")), "{host}");
    }
}

#[test]
fn a_fix_of_several_steps_says_only_what_stands() {
    for (query, message) in [
        (
            "hd-630&api=sycl&local=512&global=20000",
            "Use work-groups of 256, pad to 20,224 and guard the kernel.",
        ),
        (
            "a100&local=256&lds=200000",
            "Cut shared memory to 166,912 bytes, make 117,760 of them dynamic, and opt in.",
        ),
    ] {
        let problems = report(&format!("device={query}")).problems;
        assert!(
            problems.iter().flat_map(|problem| &problem.fixes).any(|fix| fix.message == message),
            "{problems:#?}"
        );
    }
}

#[test]
fn the_planner_mends_a_grid_that_no_size_can() {
    for (query, part) in [
        ("a100&api=webgpu&global=2^24", "mapping=folded"),
        ("a100&global=1e6&cooperative=1", "mapping=stride"),
        ("h100&global=1e6&cluster=2", "local=256"),
    ] {
        let plan = plan(&scenario(&format!("device={query}")));
        assert!(plan.candidates[0].link.contains(part), "{query}: {:?}", plan.candidates[0]);
    }
    let persistent =
        plan(&scenario("device=a100&local=32x8&global=256x256x256&regs=64")).persistent.unwrap();
    assert_eq!(
        (persistent.groups, report(&persistent.link.unwrap()).total_groups),
        (Some(432), Some(432))
    );
}
