// Compute-bound: a step is 64 multiply-adds in 8 independent chains, so that a few waves keep a
// SIMD busy.

fn twice(x: vec4f) -> vec4f {
    let offset = vec4f(-0.5);
    let once = fma(x, x, offset);
    return fma(once, once, offset);
}

@compute @workgroup_size(LOCAL)
fn main(@builtin(local_invocation_index) item: u32) {
    var a = vec4f(0.1, 0.2, 0.3, 0.4) + f32(item) / 4096.0;
    var b = a + 0.05;
    for (var i = 0u; i < steps; i++) {
        a = twice(twice(twice(twice(a))));
        b = twice(twice(twice(twice(b))));
    }
    if dot(a, b) > 16.0 {
        sink = item;
    }
}
