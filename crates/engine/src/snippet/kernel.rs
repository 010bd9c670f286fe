//! The kernel's skeleton: how each work-item finds its elements, and the bounds guard.

use super::{Code, arguments};
use crate::scenario::{Api, Mapping};

const AXES: [&str; 3] = ["x", "y", "z"];

impl Code<'_> {
    pub fn kernel(&self) -> String {
        let (problem, rank) = (self.problem, self.problem.rank());
        let mut lines = Lines::default();
        lines.open(&self.signature());

        let mut guarded = Vec::new();
        match self.launch.scenario.mapping {
            Some(Mapping::Stride) => {
                for axis in (0..rank).rev() {
                    let (name, start) =
                        (AXES[axis], self.declare(AXES[axis], &self.position(axis)));
                    lines.open(&format!(
                        "for ({start} {name} < {}; {name} += {})",
                        self.literal(problem.axis(axis)),
                        self.grid_length(axis)
                    ));
                }
            }
            Some(Mapping::Folded) => {
                let flat = (0..rank - 1).rev().fold(self.position(rank - 1), |outer, axis| {
                    format!("({outer}) * {} + {}", self.grid_length(axis), self.position(axis))
                });
                lines.add(&self.declare("i", &flat));
                guarded.push(format!("i < {}", self.literal(problem.total())));
            }
            None => {
                for (axis, name) in AXES.iter().enumerate().take(rank) {
                    lines.add(&self.declare(name, &self.position(axis)));
                    if self.launched.axis(axis) > problem.axis(axis) {
                        guarded.push(format!("{name} < {}", self.literal(problem.axis(axis))));
                    }
                }
            }
        }
        if !guarded.is_empty() {
            lines.add("// The grid is padded. Keep barriers outside this guard.");
            lines.open(&format!("if ({})", guarded.join(" && ")));
        }
        let length = |axis| self.literal(problem.axis(axis));
        let index = match rank {
            _ if self.launch.scenario.mapping == Some(Mapping::Folded) => "i".into(),
            1 => "x".into(),
            2 => format!("y * {} + x", length(0)),
            _ => format!("(z * {} + y) * {} + x", length(1), length(0)),
        };
        lines.add(&format!("data[{index}] += 1.0f; // Your work goes here."));
        lines.finish()
    }

    fn signature(&self) -> String {
        let (name, launch) = (self.name, self.launch);
        let local = self.local.unwrap_or(1.into()).with_rank(3);
        let dynamic = launch.kernel().dyn_lds > 0;
        match launch.api {
            Api::Cuda | Api::Hip => {
                let bounds = launch
                    .scenario
                    .kernel_max
                    .map_or(String::new(), |items| format!("__launch_bounds__({items}) "));
                let cluster = Some(launch.cluster()).filter(|cluster| cluster.total() > 1);
                let cluster = cluster.map_or(String::new(), |cluster| {
                    format!("__cluster_dims__({}) ", arguments(cluster.with_rank(3)))
                });
                format!("__global__ void {bounds}{cluster}{name}(float *data)")
            }
            Api::OpenCl12 | Api::OpenCl2 | Api::OpenCl3 => {
                let required = launch.required.map_or(String::new(), |_| {
                    format!("__attribute__((reqd_work_group_size({})))\n", arguments(local))
                });
                format!(
                    "{required}__kernel void {name}(__global float *data{})",
                    if dynamic { ", __local char *scratch" } else { "" }
                )
            }
            Api::Sycl => {
                format!("void {name}(sycl::nd_item<{}> item, float *data)", self.problem.rank())
            }
            Api::Vulkan => format!(
                "#version 450\nlayout(local_size_x = {}, local_size_y = {}, local_size_z = {}) in;\n\
                 layout(binding = 0) buffer Data {{ float data[]; }};\n\nvoid main()",
                local.axis(0),
                local.axis(1),
                local.axis(2),
            ),
            Api::WebGpu => format!(
                "@group(0) @binding(0) var<storage, read_write> data: array<f32>;\n\n@compute @workgroup_size({})\n\
                 fn {name}(@builtin(global_invocation_id) id: vec3u,\n    @builtin(num_workgroups) groups: vec3u)",
                arguments(local),
            ),
            Api::Metal => format!(
                "kernel void {name}(device float *data [[buffer(0)]],{}\n    uint3 id [[thread_position_in_grid]],\n    uint3 size [[threads_per_grid]])",
                if dynamic { "\n    threadgroup char *scratch [[threadgroup(0)]]," } else { "" },
            ),
        }
    }

    fn position(&self, axis: usize) -> String {
        let name = AXES[axis];
        match self.launch.api {
            Api::Cuda | Api::Hip => {
                format!("(size_t)blockIdx.{name} * blockDim.{name} + threadIdx.{name}")
            }
            Api::OpenCl12 | Api::OpenCl2 | Api::OpenCl3 => format!("get_global_id({axis})"),
            Api::Sycl => format!("item.get_global_id({})", self.problem.rank() - 1 - axis),
            Api::Vulkan => format!("gl_GlobalInvocationID.{name}"),
            Api::WebGpu => format!("id.{name}"),
            Api::Metal => format!("size_t(id.{name})"),
        }
    }

    fn grid_length(&self, axis: usize) -> String {
        let name = AXES[axis];
        match self.launch.api {
            Api::Cuda | Api::Hip => format!("(size_t)gridDim.{name} * blockDim.{name}"),
            Api::OpenCl12 | Api::OpenCl2 | Api::OpenCl3 => format!("get_global_size({axis})"),
            Api::Sycl => format!("item.get_global_range({})", self.problem.rank() - 1 - axis),
            Api::Vulkan => format!("gl_NumWorkGroups.{name} * gl_WorkGroupSize.{name}"),
            Api::WebGpu => {
                format!("groups.{name} * {}u", self.local.map_or(1, |local| local.axis(axis)))
            }
            Api::Metal => format!("size.{name}"),
        }
    }

    fn declare(&self, name: &str, value: &str) -> String {
        let kind = match self.launch.api {
            Api::Vulkan => "uint",
            Api::WebGpu => "var",
            _ => "size_t",
        };
        format!("{kind} {name} = {value};")
    }

    fn literal(&self, value: u128) -> String {
        format!(
            "{value}{}",
            if matches!(self.launch.api, Api::Vulkan | Api::WebGpu) { "u" } else { "" }
        )
    }
}

/// Code in nested braces.
#[derive(Default)]
struct Lines {
    code: String,
    depth: usize,
}

impl Lines {
    fn add(&mut self, line: &str) {
        self.code += &format!("{}{line}\n", "    ".repeat(self.depth));
    }

    fn open(&mut self, head: &str) {
        self.add(&format!("{head} {{"));
        self.depth += 1;
    }

    fn finish(mut self) -> String {
        while self.depth > 0 {
            self.depth -= 1;
            self.add("}");
        }
        self.code.trim_end().into()
    }
}
