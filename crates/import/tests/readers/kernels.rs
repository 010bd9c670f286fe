//! Layouts of other versions and options, written to look like what those tools print.

use serde_json::json;

use crate::{analyze, assert_entries, assert_reads, read};

#[test]
fn ptxas_in_the_opencl_build_log_and_in_old_versions() {
    assert_reads(
        "ptxas info    : Compiling entry function 'heavy' for 'sm_90a'
         ptxas info    : Function properties for heavy
         ptxas         .     16 bytes stack frame, 12 bytes spill stores, 8 bytes spill loads
         ptxas info    : Used 128 registers, used 0 barriers, 65536 bytes smem
         1>CUDACOMPILE : ptxas : info : Compiling entry function 'f' for 'sm_13'
         1>CUDACOMPILE : ptxas : info : Used 17 registers, 8+0 bytes lmem, 1096+16 bytes smem, 4 bytes cmem[1]",
        json!([
            {"regs": 128, "spills": "12 bytes stored, 8 loaded", "link": "device=sm_90&arch_specific=1&name=heavy"},
            {"demangled": "f", "arch": "sm_13", "lds": 1112, "barriers": null},
        ]),
    );
    assert_reads(
        "ptxas info    : Used 32 registers, 512 bytes smem",
        json!([{"regs": 32, "lds": 512, "link": null, "unstated": ["device", "local", "dyn_lds"]}]),
    );
}

#[test]
fn nvlink_takes_its_only_target_from_ptxas() {
    assert_reads(
        "ptxas info    : Compiling entry function 'k' for 'sm_90'
         ptxas info    : Used 24 registers, used 0 barriers
         nvlink info    : Function properties for 'k':
         nvlink info    : used 124 registers, used 1 barriers, 0 stack, 3072 bytes smem, 0 bytes lmem",
        json!([{"arch": "sm_90", "regs": 124, "lds": 2048}]),
    );
}

#[test]
fn mixed_ptxas_output_is_untangled_or_left_blank() {
    let log = |steps: &str| -> String {
        let line = |step: &str| match step.split_at(1) {
            ("<", name) => format!("ptxas info : Compiling entry function '{name}' for 'sm_80'\n"),
            ("=", name) => format!("ptxas info : Function properties for {name}\n"),
            (_, count) => format!("ptxas info : Used {count} registers\n"),
        };
        steps.split(' ').map(line).collect()
    };
    assert_reads(log("<a =a <b r10 =b r20"), json!([{"regs": 10}, {"regs": 20}]));
    assert_reads(
        log("<a =a <b =b r10 r20 <c =c r30"),
        json!([{"regs": null}, {"regs": null}, {"regs": 30}]),
    );
    assert_reads(
        log("<lost =lost <b =b r20 <c =c r30"),
        json!([{"name": "b", "regs": 20}, {"regs": 30}]),
    );
}

#[test]
fn nsight_summaries_and_old_headings() {
    assert_reads(
        "blur(float *, int) (63, 63, 1)x(16, 16, 1), Device 0, CC 8.9, Invocations 20
           Metric Name                          Metric Unit  Minimum  Maximum  Average
           Registers Per Thread             register/thread    40.00    40.00    40.00
           Dynamic Shared Memory Per Block      Kbyte/block     1.02     1.30     1.10
         sum(const float *, int), 2021-Mar-04 10:11:12, Context 1, Stream 7
           Block Size                                                 128
           Grid Size                                               65.536
           Static Shared Memory Per Block       Kbyte/block          4,10
         ",
        json!([
            {"name": "blur(float *, int)", "arch": "sm_89", "groups": "63x63", "regs": 40, "dyn_lds": 1296},
            {"name": "sum(const float *, int)", "arch": null, "local": "128", "groups": "65536", "lds": 4096},
        ]),
    );
}

#[test]
fn nsight_raw_page_as_csv_and_as_a_spreadsheet_saves_it() {
    let csv = r#"==PROF== Connected to process 7
the program prints a "quote
"ID","Kernel Name","Block Size","Grid Size","CC","launch__registers_per_thread","launch__shared_mem_per_block_dynamic"
"","","","","","register/thread","byte/block"
"0","k<1, 2>()","(32, 4, 1)","(512, 1, 1)","8.0","80","98,304"
"1","k<1, 2>()","(32, 4, 1)","(512, 1, 1)","8.0","80","1,000"
"#;
    let expected = json!([
        {"name": "k<1, 2>()", "arch": "sm_80", "local": "32x4", "regs": 80, "dyn_lds": 98304},
        {"dyn_lds": 1000},
    ]);
    assert_reads(csv, expected.clone());
    let in_kilobytes =
        csv.replace("byte/", "Kbyte/").replace("98,304", "98.30").replace("1,000", "1.00");
    assert_reads(in_kilobytes.replace("\",\"", "\t").replace('"', ""), expected.clone());
    assert_reads(csv.replace("\",\"", ";").replace('"', "").replace("8.0", "8"), expected);
}

#[test]
fn nsight_limits_reveal_a_carve_out_and_barriers() {
    let found = read(
        "carved (1, 1, 1)x(128, 1, 1), Context 1, Stream 7, Device 0, CC 8.0
           Registers Per Thread             register/thread     32
           Shared Memory Configuration Size           Kbyte  65.54
           Static Shared Memory Per Block       Kbyte/block   8.19
           Block Limit SM                             block     32
           Block Limit Registers                      block     16
           Block Limit Shared Mem                     block      7
           Block Limit Warps                          block     16
         staged (3, 4, 1)x(64, 1, 1), Context 1, Stream 7, Device 0, CC 12.0
           Cluster Size                                          2
           Block Limit Barriers                       block      6
         ",
    );
    assert_entries(&found, json!([{"lds": 8192}, {"barriers": 4, "cluster": "1x2"}]));
    assert_eq!(
        [&analyze(&found[0])["groups_per_unit"], &analyze(&found[1])["groups_per_unit"]],
        [7, 6]
    );
}

#[test]
fn triton_for_amd() {
    assert_reads(
        r#"{"target": {"backend": "hip", "arch": "gfx942", "warp_size": 64}, "num_warps": 4, "shared": 512, "name": "k"}"#,
        json!([{"vendor": "amd", "local": "256", "dyn_lds": 512, "link": "device=gfx942"}]),
    );
}

#[test]
fn older_and_interleaved_remarks() {
    assert_reads(
        "hipcc --offload-arch=gfx90a:xnack- -c a.hip b.hip
         a.hip:1:1: remark: Function Name: helper [-Rpass-analysis=kernel-resource-usage]
         a.hip:1:1: remark:     VGPRs: 0 [-Rpass-analysis=kernel-resource-usage]
         a.hip:9:1: remark: Function Name: a [-Rpass-analysis=kernel-resource-usage]
         remark: b.hip:4:0: Function Name: b
         a.hip:9:1: remark:     SGPRs: 39 [-Rpass-analysis=kernel-resource-usage]
         remark: b.hip:4:0:     VGPRs: 20
         a.hip:9:1: remark:     VGPRs: 10 [-Rpass-analysis=kernel-resource-usage]
         remark: b.hip:4:0:     SGPRs Spill: 3
         remark: b.hip:4:0:     LDS Size [bytes/block]: 64
         a.hip:9:1: remark:     LDS Size [bytes/block]: 25
         ",
        json!([
            {"name": "a", "arch": "gfx90a", "regs": 10, "sgprs": 39, "lds": null},
            {"name": "b", "regs": 20, "lds": 64, "spills": "3 SGPRs"},
        ]),
    );
}

#[test]
fn assembly_of_code_object_version_2() {
    assert_reads(
        r#".hsa_code_object_isa 8,0,3,"AMD","AMDGPU"
           .type helper,@function
           ; Function info:
           ; NumVgprs: 1
           .type k,@function
           ; Kernel info:
           ; NumSgprs: 39
           ; NumVgprs: 3
           ; LDSByteSize: 256 bytes/workgroup (compile time only)"#,
        json!([{"name": "k", "arch": "gfx803", "regs": 3, "sgprs": 39, "lds": 256}]),
    );
}

#[test]
fn newer_intel_output() {
    assert_reads(
        "[bmg-g21] warning: in kernel '_ZTS4Blur': compiled SIMD16 allocated 256 regs and spilled around 27
kernels:
  - name:            k
    execution_env:
      grf_count:       128
      simd_size:       16
      spill_size:      320
  - name:            Intel_Symbol_Table_Void_Program
    execution_env:
      grf_count:       128
...",
        json!([
            {"name": "k", "spills": "320 bytes", "lds": 0},
            {"demangled": "Blur", "spills": "about 27 registers", "link": "device=xe2-hpg&grf=256"},
        ]),
    );
}
