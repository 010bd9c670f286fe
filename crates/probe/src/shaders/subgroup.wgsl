// Counts the items in one subgroup. Browsers need `enable subgroups;` in front, which wgpu rejects.

@compute @workgroup_size(LOCAL)
fn main(@builtin(local_invocation_index) item: u32) {
    let width = subgroupAdd(1u);
    if item == 0u {
        sink = width;
    }
}
