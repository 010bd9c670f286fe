//! Device listings, written to look like what the tools print on hardware that we lack.

use serde_json::json;

use crate::{assert_reads, read, sample};

fn clinfo(name: &str, version: &str, units: u32, more: &str) -> String {
    format!(
        "  Device Name                {name}
           Device Vendor ID           0x1
           Device Version             OpenCL {version}
           Device Type                GPU
           {more}
           Max compute units          {units}
           Max work item sizes        1024x1024x1024
           Max work group size        256
           Local memory size per CU (AMD)  131072 (128KiB)
           Local memory size          65536 (64KiB)
        "
    )
}

#[test]
fn clinfo_finds_the_product_and_converts_its_units() {
    let board = |name| format!("Device Board Name (AMD)   {name}");
    #[rustfmt::skip]
    let cases = [
        ("gfx1100", "2.0", 42, &*board("Radeon RX 7900 XT"), "device=rx-7900-xt&api=opencl2"),
        ("gfx1103", "2.0", 6, &board("AMD Radeon Graphics"), "device=gfx1103&units=12"),
        ("gfx90a:sramecc+:xnack-", "2.0", 104, "", "device=gfx90a&units=104"),
        ("Ellesmere", "2.0 AMD-APP", 36, &board("Radeon RX 580 Series"), "device=rx-580"),
        ("AMD Radeon Graphics (radeonsi, navi23, LLVM 19.1.1)", "3.0", 28, "", "device=gfx1032&units=28"),
        ("Intel(R) Graphics [0x56a0]", "3.0 NEO", 512, "", "device=arc-a770&empty_range=1"),
        ("Intel(R) Arc(TM) Graphics", "3.0 NEO", 112, "Device IP (Intel)  0x311c004", "device=xe-lpg&units=7"),
        ("Intel(R) Arc(TM) Graphics", "3.0 NEO", 112, "", "device=generic&max_group=256"),
        ("Mesa Intel(R) UHD Graphics 620 (KBL GT2)", "3.0", 400, "", "device=uhd-620"),
        ("NVIDIA GeForce RTX 3050 Laptop GPU", "3.0 CUDA", 16, "", "device=sm_86&units=16"),
        ("NVIDIA Future", "3.0 CUDA", 9, "Compute Capability (NV)  8.9", "device=sm_89&units=9"),
        ("gfx9999", "2.0", 9, "", "device=generic&max_lds=65536"),
    ];
    for (name, version, units, more, link) in cases {
        assert_reads(
            clinfo(name, version, units, more),
            json!([{"name": name, "compute_units": units, "lds": 65536, "link": link}]),
        );
    }
    let notes = |name, engines| read(clinfo(name, "3.0", engines, ""))[0]["notes"].clone();
    assert_eq!(
        notes("Intel(R) Arc(TM) A770 Graphics", 512),
        json!(["512 engines are 32 Xe-cores."])
    );
    assert!(notes("Intel(R) UHD Graphics 630", 23)[0].as_str().unwrap().contains("do not divide"));
}

#[test]
fn the_three_clinfo_layouts_agree() {
    let plain = read(sample("other/clinfo-pocl.txt"));
    assert_eq!(plain, read(sample("other/clinfo-pocl-raw.txt")));
    assert_eq!(plain, read(sample("other/clinfo-pocl.json")));
}

#[test]
fn amds_clinfo_names_a_device_after_its_limits() {
    let device = |kind, board, units, name| {
        format!(
            "Platform Name:\t\t AMD Accelerated Parallel Processing
             Device Type:\t\t CL_DEVICE_TYPE_{kind}
             Board name:\t\t {board}
             Max compute units:\t\t {units}
               Max work items[0]:\t\t 256\nMax work items[1]:\t\t 128\nMax work items[2]:\t\t 64
             Name:\t\t {name}
             Version:\t\t OpenCL 1.2 AMD-APP (1800.8)\n"
        )
    };
    assert_reads(
        "Name: from another tool\n".to_owned()
            + &device("GPU", "AMD Radeon HD 7900 Series", 28, "Tahiti")
            + &device("CPU", "", 4, "AMD FX"),
        json!([
            {"name": "Tahiti", "arch": "gfx600", "link": "device=tahiti&units=28&max_local=256x128x64"},
            {"name": "AMD FX", "arch": null, "link": "device=generic"},
        ]),
    );
}

#[test]
fn device_query_old_and_new() {
    let found = read(
        r#"Device 0: "NVIDIA GeForce RTX 4060 Laptop GPU"
             CUDA Capability Major/Minor version number:    8.9
             (024) Multiprocessors, (128) CUDA Cores/MP:    3072 CUDA Cores
             Total amount of shared memory per block:       49152 bytes
           Device 1: "Tesla C1060"
             CUDA Capability Major revision number:         1
             CUDA Capability Minor revision number:         3
             Number of multiprocessors:                     30
             Total amount of shared memory per block:       zu bytes
             Maximum sizes of each dimension of a grid:     65535 x 65535 x 1
        "#,
    );
    assert!(!found[0]["link"].as_str().unwrap().contains("max_lds"));
    crate::assert_entries(
        &found,
        json!([
            {"lds": 49152, "link": "device=sm_89&units=24"},
            {"arch": "sm_13", "compute_units": 30, "lds": null, "link": "device=c1060"},
        ]),
    );
}

#[test]
fn rocminfo_counts_cus() {
    assert_reads(
        "Agent 1
           Name:                    AMD Ryzen 9
           Device Type:             CPU
           Compute Unit:            32
         Agent 2
           Name:                    gfx1100
           Marketing Name:          Radeon RX 7900 XT
           Device Type:             GPU
           Compute Unit:            84
           Workgroup Max Size:      1024(0x400)
           Workgroup Max Size per Dimension:
             x                        1024(0x400)
             y                        512(0x200)
             z                        64(0x40)
               Segment:                 GLOBAL; FLAGS: COARSE GRAINED
               Size:                    20955136(0x13fc000) KB
               Segment:                 GROUP
               Size:                    64(0x40) KB
               Name:                    amdgcn-amd-amdhsa--gfx1100",
        json!([
            {"compute_units": 32, "max_group_size": null, "link": "device=generic"},
            {"name": "gfx1100", "lds": 65536, "notes": [], "link": "device=rx-7900-xt&max_local=1024x512x64"},
        ]),
    );
}

#[test]
fn vulkaninfo_with_several_gpus() {
    assert_reads(
        "GPU id = 0 (AMD Radeon RX 6800 (RADV NAVI21))
         GPU0:
           apiVersion        = 1.3.274 (4206866)
           deviceName        = AMD Radeon Graphics (RADV NAVI21)
           maxComputeSharedMemorySize = 0x8000
           maxComputeWorkGroupSize[0] = 1024
           maxComputeWorkGroupSize[1] = 512
           maxComputeWorkGroupSize[2] = 64
           activeComputeUnitCount = 60
         GPU1:
           apiVersion        = 1.3.274
           vendorID          = 0x8086
           deviceID          = 0x56a0
           deviceName        = Intel(R) Graphics (DG2)
        ",
        json!([
            {"lds": 32768, "link": "device=gfx1030&units=60&api=vulkan&max_local=1024x512x64"},
            {"compute_units": null, "link": "device=arc-a770&api=vulkan"},
        ]),
    );
}
