// What every kernel shares. This file is put in front of each of the others.

override LOCAL: u32;

// A compiler can see neither the trip count nor that the data is all zeros, so it has to keep
// the work. Each kernel writes to `sink` under a condition that depends on all of that work.
@group(0) @binding(0) var<uniform> steps: u32;
@group(0) @binding(1) var<storage, read> data: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> sink: u32;
