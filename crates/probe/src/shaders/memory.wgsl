// Memory-bound: a step is one coalesced read of 16 bytes. Each group takes the stretch after its
// predecessor's, so the grid streams through the buffer again and again.

@compute @workgroup_size(LOCAL)
fn main(
    @builtin(local_invocation_index) item: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) grid: vec3u,
) {
    let wrap = arrayLength(&data) - 1u;
    var at = (group.y * grid.x + group.x) * steps * LOCAL + item;
    var sum = vec4u();
    for (var i = 0u; i < steps; i++) {
        sum += data[at & wrap];
        at += LOCAL;
    }
    if any(sum != vec4u()) {
        sink = item;
    }
}
