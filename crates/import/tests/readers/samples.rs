//! Real tool output against the `expected.json` beside it.

use serde_json::{Value, json};
use wavefit_import::{File, read_all};

use crate::{analyze, assert_entries, entries, expectations, read, sample};

#[test]
fn every_sample_reads_as_the_tools_say() {
    for (name, expected) in expectations() {
        let mut found = read(sample(&name));
        for entry in &expected {
            let at = found.iter().position(|found| matches(found, entry));
            found.remove(at.unwrap_or_else(|| panic!("{name}: {entry} is not among {found:#?}")));
        }
        assert!(found.is_empty(), "{name}: too many: {found:#?}");
    }
}

fn matches(found: &Value, entry: &Value) -> bool {
    let is_device = found.get("notes").is_some();
    let not_in_file = entry["not_in_file"].as_array().cloned().unwrap_or_default();
    let items = |size: &Value| {
        Some(size.as_str()?.split('x').map(|axis| axis.parse::<u64>().unwrap()).product::<u64>())
    };
    let spills = |counts: [&str; 2]| counts.iter().any(|&count| entry[count] != 0);
    entry.as_object().unwrap().iter().all(|(field, wanted)| match field.as_str() {
        "max_local" if !not_in_file.contains(&json!(field)) => found["kernel_max"] == *wanted,
        _ if wanted.is_null() || not_in_file.contains(&json!(field)) => found[field].is_null(),
        "wave" if is_device => true,
        "agprs" => found[field].as_u64().unwrap_or(0) == *wanted,
        // cpp_demangle spells vector types in GCC's way.
        "demangled" => {
            found[field].as_str().unwrap().replace("__vector(16)", "vector[16]") == *wanted
        }
        "name" | "arch" | "regs" | "sgprs" | "lds" | "dyn_lds" | "barriers" | "wave" | "mode"
        | "grf" | "compute_units" | "max_group_size" => found[field] == *wanted,
        "reqd" => {
            items(&found[field]) == wanted.as_array().unwrap().iter().map(Value::as_u64).product()
        }
        "items_per_group" => items(&found["local"]) == wanted.as_u64(),
        "occupancy" | "waves_per_unit" | "total_groups" => {
            analyze(found)[field].as_f64() == wanted.as_f64()
        }
        "spills" => found[field].is_string(),
        "spill_stores" if spills(["spill_stores", "spill_loads"]) => {
            found["spills"] == format!("{wanted} bytes stored, {} loaded", entry["spill_loads"])
        }
        "spill_stores" => found["spills"].is_null(),
        "vgpr_spills" => found["spills"].is_string() == spills(["vgpr_spills", "sgpr_spills"]),
        _ => true,
    })
}

#[test]
fn every_kernel_with_a_target_has_a_link_that_launches() {
    for (name, _) in expectations() {
        for found in read(sample(&name)).iter().filter(|found| found["arch"].is_string()) {
            assert_eq!(analyze(found)["problems"], json!([]), "{name}: {found:#}");
        }
    }
}

#[test]
fn nsight_csv_says_what_its_text_says() {
    let text = read(sample("h100/ncu-details.txt"));
    let csv = read(sample("h100/ncu-details.csv"));
    assert!(csv.len() > 1 && csv.iter().all(|kernel| text.contains(kernel)), "{csv:#?}");
}

fn read_together(files: &[(&str, &[u8])]) -> Result<Vec<Value>, String> {
    let found = read_all(files.iter().map(|&(name, bytes)| File { name, bytes }));
    found.map(|found| entries(&found)).map_err(|error| error.to_string())
}

#[test]
fn tritons_json_and_cubin_give_the_occupancy_that_nsight_measured() {
    let json = sample("h100/triton-matmul_kernel.json");
    let cubin = sample("h100/triton-matmul_kernel.cubin");
    let found = read_together(&[("a.json", &json), ("b.cubin", &cubin)]).unwrap();
    assert_entries(
        &found,
        json!([{"regs": 208, "local": "128", "lds": 0, "dyn_lds": 98304, "unstated": []}]),
    );
    assert_eq!(analyze(&found[0])["occupancy"], 0.125);

    let tuned = String::from_utf8(json.clone()).unwrap().replace("98304", "65536");
    let variants = [("1/k.json", &*json), ("2/k.json", tuned.as_bytes()), ("2/k.cubin", &cubin)];
    assert_entries(
        &read_together(&variants).unwrap(),
        json!([{"dyn_lds": 98304, "regs": null}, {"dyn_lds": 65536, "regs": 208}]),
    );
    let ambiguous = [("a.json", &*json), ("b.json", tuned.as_bytes()), ("c.cubin", &cubin)];
    assert_eq!(read_together(&ambiguous).unwrap().len(), 3);
}

#[test]
fn ze_info_takes_its_spills_from_the_log() {
    let (info, log) = (sample("other/ocloc-dg2.ze_info"), sample("other/ocloc-dg2.log.txt"));
    assert_entries(
        &read_together(&[("k.ze_info", &info), ("build.log", &log)]).unwrap(),
        json!([
            {"spills": null, "link": null, "unstated": ["device", "local", "dyn_lds"]},
            {"local": "16x16", "unstated": ["device", "dyn_lds"]},
            {},
            {"name": "many_live", "spills": "about 658 registers", "lds": 0},
        ]),
    );
    let error = read_together(&[("k.ze_info", &info), ("notes.txt", b"hello")]).unwrap_err();
    assert!(error.starts_with("notes.txt: No kernel"), "{error}");
}
