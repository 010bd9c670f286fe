//! The `KERNEL.json` in Triton's cache: the launch, but not the registers.

use serde_json::{Deserializer, Value};
use wavefit_engine::Key;

use crate::{
    amd,
    figures::Size,
    kernel::{StatedKernel, Vendor},
    nvidia::Target,
    text::Text,
};

pub fn read(text: &Text) -> Vec<StatedKernel> {
    let Some(json) = text.document(|line| line.starts_with('{')) else {
        return Vec::new();
    };
    let documents = Deserializer::from_str(&json).into_iter().map_while(Result::ok);
    documents.filter_map(|metadata| kernel(&metadata)).collect()
}

fn kernel(metadata: &Value) -> Option<StatedKernel> {
    let name = metadata["name"].as_str()?;
    let warps = metadata["num_warps"].as_u64()?;
    // Triton 3 writes the target as an object; earlier versions have an array, or only `arch`.
    let target = |key: &str, index: usize| {
        let target = &metadata["target"];
        target.get(key).or(target.get(index)).unwrap_or(&Value::Null)
    };
    let warp_size = [&metadata["threads_per_warp"], &metadata["warp_size"], target("warp_size", 2)]
        .into_iter()
        .find_map(Value::as_u64);

    let vendor = match target("backend", 0).as_str() {
        Some("cuda") | None => Vendor::Nvidia,
        Some("hip") => Vendor::Amd,
        Some("xpu") => Vendor::Intel,
        Some(_) => return None,
    };
    let mut kernel = StatedKernel::new(vendor, name);
    let arch = [target("arch", 1), target("capability", 1)]
        .into_iter()
        .find(|arch| !arch.is_null())
        .unwrap_or(&metadata["arch"]);
    let warp_size = if vendor == Vendor::Nvidia {
        kernel.arch = arch.as_u64().and_then(Target::from_number).map(Target::arch);
        Some(32)
    } else {
        kernel.arch = arch.as_str().and_then(amd::target);
        kernel.figures.set(Key::Wave, warp_size);
        warp_size
    };

    let threads = warp_size.and_then(|size| size.checked_mul(warps));
    let cluster = metadata["num_ctas"].as_u64().filter(|&blocks| blocks > 1);
    let cooperative = metadata["launch_cooperative_grid"].as_bool().filter(|&is| is);
    let figures = &mut kernel.figures;
    figures.set(Key::Local, threads.map(Size::flat));
    figures.set(Key::DynLds, metadata["shared"].as_u64());
    figures.set(Key::Cluster, cluster.map(Size::flat));
    figures.set(Key::Cooperative, cooperative);
    Some(kernel)
}
