//! The host's side of a launch.

use super::{Code, arguments};
use crate::hardware::Figure;
use crate::scenario::Api;

impl Code<'_> {
    pub fn host(&self) -> String {
        let local = self.local.unwrap_or(1.into());
        let groups = self.launched.groups_of(&local);
        let dyn_lds = self.launch.kernel().dyn_lds;
        let if_dynamic = |line: String| if dyn_lds > 0 { line } else { String::new() };
        let in_three = |size: crate::Extent| arguments(size.with_rank(3));
        match self.launch.api {
            Api::Cuda | Api::Hip => self.cuda_like(&arguments(groups), &arguments(local)),
            Api::OpenCl12 | Api::OpenCl2 | Api::OpenCl3 => {
                let rank = self.launched.rank();
                let build = match self.launch.api {
                    _ if self.launch.needs_whole_groups() => "",
                    Api::OpenCl2 => "// Build the program with -cl-std=CL2.0.\n",
                    _ => "// Build the program with -cl-std=CL3.0.\n",
                };
                let local = match self.local {
                    Some(local) => {
                        format!("const size_t local_size[{rank}] = {{{}}};", arguments(local))
                    }
                    None => "const size_t *local_size = NULL; // The driver picks.".into(),
                };
                format!(
                    "{build}const size_t global_size[{rank}] = {{{}}};\n{local}\n\
                     clSetKernelArg(kernel, 0, sizeof(cl_mem), &data);\n{}\
                     cl_int status = clEnqueueNDRangeKernel(\n    queue, kernel, {rank}, NULL, global_size, local_size, 0, NULL, NULL);",
                    arguments(self.launched),
                    if_dynamic(format!("clSetKernelArg(kernel, 1, {dyn_lds}, NULL);\n")),
                )
            }
            Api::Sycl => format!(
                "// The last dimension varies fastest.\n\
                 const sycl::nd_range<{rank}> range{{sycl::range<{rank}>{{{}}}, sycl::range<{rank}>{{{}}}}};\n\
                 queue.submit([&](sycl::handler &handler) {{\n{}    \
                 handler.parallel_for(range, [=](sycl::nd_item<{rank}> item) {{ {}(item, data); }});\n}});",
                arguments(self.launched.reversed()),
                arguments(local.reversed()),
                if_dynamic(format!(
                    "    sycl::local_accessor<std::byte> scratch{{{dyn_lds}, handler}};\n"
                )),
                self.name,
                rank = local.rank(),
            ),
            Api::Vulkan => format!(
                "vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);\nvkCmdDispatch(commands, {});",
                in_three(groups),
            ),
            Api::WebGpu => format!(
                "{}const pass = encoder.beginComputePass();\npass.setPipeline(pipeline);\npass.setBindGroup(0, bindGroup);\n\
                 pass.dispatchWorkgroups({});\npass.end();",
                self.required_limits(),
                arguments(groups),
            ),
            Api::Metal => {
                let (call, grid) = if self.launch.trims_edge_groups() {
                    ("Threads", self.launched)
                } else {
                    ("Threadgroups", groups)
                };
                format!(
                    "encoder.setComputePipelineState(pipeline)\nencoder.setBuffer(data, offset: 0, index: 0)\n{}\
                     encoder.dispatch{call}(MTLSizeMake({}),\n    threadsPerThreadgroup: MTLSizeMake({}))",
                    if_dynamic(format!(
                        "encoder.setThreadgroupMemoryLength({dyn_lds}, index: 0)\n"
                    )),
                    in_three(grid),
                    in_three(local),
                )
            }
        }
    }

    fn cuda_like(&self, grid: &str, block: &str) -> String {
        let (launch, name) = (self.launch, self.name);
        let (kernel, cluster) = (launch.kernel(), launch.cluster());
        let (api, dyn_lds) = (launch.api.name(), kernel.dyn_lds);
        let mut code = format!("const dim3 grid({grid});\nconst dim3 block({block});\n");
        let mut set = |attribute: &str, value: u32| {
            code += &format!(
                "{api}FuncSetAttribute((const void *){name},\n    {api}FuncAttribute{attribute}, {value});\n"
            );
        };
        if launch.follows_cuda()
            && dyn_lds > 0
            && kernel.total_lds() > launch.hardware[Figure::LdsWithoutOptIn]
        {
            set("MaxDynamicSharedMemorySize", dyn_lds);
        }
        if let Some(percent) = kernel.carveout.filter(|_| launch.follows_cuda()) {
            set("PreferredSharedMemoryCarveout", percent);
        }
        if cluster.items() > crate::launch::PORTABLE_CLUSTER {
            set("NonPortableClusterSizeAllowed", 1);
        }
        code + &if launch.scenario.cooperative {
            format!(
                "void *arguments[] = {{&data}};\n{api}Error_t status = {api}LaunchCooperativeKernel(\n    (const void *){name}, grid, block, arguments, {dyn_lds}, stream);"
            )
        } else {
            format!(
                "{name}<<<grid, block, {dyn_lds}, stream>>>(data);\n{api}Error_t status = {api}GetLastError();"
            )
        }
    }

    /// WebGPU grants more than its defaults only on request.
    fn required_limits(&self) -> String {
        let driver = self.launch.scenario.driver;
        let side = |axis| driver.max_local.map(|_| self.launch.limits.local(axis));
        let limits = [
            ("InvocationsPerWorkgroup", driver.max_group.map(u128::from)),
            ("WorkgroupSizeX", side(0)),
            ("WorkgroupSizeY", side(1)),
            ("WorkgroupSizeZ", side(2)),
            ("WorkgroupStorageSize", driver.max_lds.map(u128::from)),
        ];
        let lines: String = limits
            .iter()
            .filter_map(|(name, value)| Some(format!("  maxCompute{name}: {},\n", (*value)?)))
            .collect();
        if lines.is_empty() {
            lines
        } else {
            format!(
                "const device = await adapter.requestDevice({{ requiredLimits: {{\n{lines}}} }});\n\n"
            )
        }
    }
}
