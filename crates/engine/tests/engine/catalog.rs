use wavefit_engine::Device;

#[test]
fn every_device_is_found_by_its_id_and_its_name() {
    for device in Device::all() {
        assert_eq!(Device::find(&device.id().to_uppercase()), Some(device));
        assert_eq!(Device::find(device.name()), Some(device));
        assert_eq!(Device::search(device.name())[0], device);
    }
    let with_units = |vendor| {
        Device::all()
            .filter(|device| device.family().vendor() == vendor && device.units().is_some())
            .count()
    };
    assert!(with_units("NVIDIA") + with_units("AMD") + with_units("Intel") >= 302);
}

#[test]
fn names_as_tools_print_them() {
    for (name, id) in [
        ("NVIDIA H100 80GB HBM3", "h100-sxm"),
        ("Intel(R) Arc(TM) A770 Graphics", "arc-a770"),
        ("0x56A0", "arc-a770"),
        ("AMD Instinct MI300X", "mi300x"),
        ("sm_90a", "sm_90"),
        ("SM_100f", "sm_100"),
        ("compute_86", "sm_86"),
        ("10.0", "sm_100"),
        ("1.0", "sm_10"),
        ("gfx90a", "gfx90a"),
        ("gfx942:sramecc+:xnack-", "gfx942"),
        ("Spectre", "kaveri"),
    ] {
        assert_eq!(Device::find(name).map(Device::id), Some(id), "{name}");
    }
    assert_eq!([Device::find(""), Device::find("NVIDIA"), Device::find("sm_91")], [None; 3]);
}

#[test]
fn the_picker_puts_the_likeliest_first() {
    for (query, id) in [
        ("4090", "rtx-4090"),
        ("RTX 4090", "rtx-4090"),
        ("4070", "rtx-4070"),
        ("8.9", "sm_89"),
        ("sm_89", "sm_89"),
        ("gfx942", "gfx942"),
        ("MI300", "mi300x"),
        ("Tahiti", "tahiti"),
        ("hopper", "gh200"),
        ("rtx 4091", "rtx-4090"),
        ("tahitti", "tahiti"),
    ] {
        assert_eq!(Device::search(query)[0].id(), id, "{query}");
    }
    assert!(Device::search("sm_89").iter().any(|device| device.id() == "rtx-4090"));
}
