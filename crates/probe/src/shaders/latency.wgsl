// Latency-bound: one item follows a chain of dependent reads while the rest of its group waits at
// a barrier. The group holds all its wave slots yet leaves the unit nearly idle, so resident groups
// hardly slow one another, and the first group that has to queue doubles the time.

var<workgroup> end: u32;

@compute @workgroup_size(LOCAL)
fn main(@builtin(local_invocation_index) item: u32) {
    if item == 0u {
        var at = 0u;
        for (var i = 0u; i < steps; i++) {
            at = data[data[data[data[at].x].x].x].x;
        }
        end = at;
    }
    workgroupBarrier();
    if end > item {
        sink = item;
    }
}
