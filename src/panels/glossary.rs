//! The same things in each API.

use leptos::prelude::*;

use crate::widgets::*;

const APIS: [&str; 6] = ["What it is", "OpenCL, SYCL", "CUDA, HIP", "Vulkan", "WebGPU", "Metal"];
const TERMS: [[&str; 6]; 6] = [
    ["One instance of the kernel", "work-item", "thread", "invocation", "invocation", "thread"],
    [
        "Items that run in lockstep",
        "sub-group",
        "warp, wavefront",
        "subgroup",
        "subgroup",
        "SIMD-group",
    ],
    [
        "Items that share memory and barriers",
        "work-group",
        "block",
        "local workgroup",
        "workgroup",
        "threadgroup",
    ],
    ["All the groups of a launch", "NDRange", "grid", "dispatch", "dispatch", "grid"],
    ["A group's own memory", "local", "shared, LDS", "shared", "workgroup", "threadgroup"],
    ["The size that the host passes", "work-items", "blocks", "workgroups", "workgroups", "either"],
];
const NOTES: [&str; 4] = [
    "A unit is what a group must fit in: an SM on NVIDIA, a CU or WGP on AMD, an Xe-core on Intel, a core on Apple and Arm.",
    "Occupancy is the share of a unit's wave slots that whole groups can take at once.",
    "A round is one batch of resident groups. Nsight calls it a wave.",
    "False friends: CUDA's “local memory” is a thread's spill space, and Intel's “thread” is a whole sub-group.",
];

pub fn glossary() -> AnyView {
    let rows = TERMS.iter().map(|row| row.iter().copied().map(text).collect()).collect();
    all([table("terms", "Terms across APIs", columns(&APIS), rows)]
        .into_iter()
        .chain(NOTES.map(|line| paragraph("", line)))
        .collect())
}
