use wavefit_engine::Device;
use wavefit_probe::Identity;

fn identity<'a>(vendor: &'a str, architecture: &'a str) -> Identity<'a> {
    Identity { vendor, architecture, ..Identity::default() }
}

#[test]
fn every_architecture_name_still_finds_catalog_entries() {
    for (vendor, names) in [
        ("nvidia", "fermi kepler maxwell pascal volta turing ampere lovelace blackwell"),
        ("amd", "gcn-1 gcn-2 gcn-3 gcn-4 gcn-5 cdna-1 rdna-1 rdna-2 rdna-3 rdna-4"),
        ("intel", "gen-9 gen-11 gen-12lp gen-12hp xe-lpg xe-2lpg xe-2hpg xe-3lpg"),
        ("arm", "midgard bifrost valhall"),
        ("qualcomm", "adreno-6xx adreno-7xx adreno-8xx"),
        ("apple", "metal-3 common-3"),
    ] {
        for name in names.split(' ') {
            let candidates = identity(vendor, name).candidates();
            let first = candidates.first().and_then(|id| Device::find(id));
            assert!(first.is_some_and(|device| device.units().is_none()), "{name}: {candidates:?}");
        }
    }
}

#[test]
fn the_commonest_architecture_leads_and_other_generations_stay_out() {
    let ampere = identity("nvidia", "ampere").candidates();
    assert_eq!(ampere[0], "sm_86");
    assert!(ampere.contains(&"rtx-3080") && !ampere.contains(&"rtx-4090"));
}

#[test]
fn nothing_is_guessed() {
    for unknown in [identity("nvidia", ""), identity("samsung", "rdna-2"), identity("", "")] {
        assert_eq!(unknown.candidates(), [""; 0], "{unknown}");
    }
    assert!(identity("google", "swiftshader").is_software());
    assert!(!identity("amd", "rdna-3").is_software());
}
