//! The probe's [`Gpu`], on wgpu's Vulkan back end.

use std::collections::HashMap;
use std::error::Error;
use std::time::{Duration, Instant};

use wavefit_probe::{Dispatch, Elapsed, Gpu, Kernel, data_bytes};
use wgpu::{BufferBindingType, BufferUsages, Features};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const WORD: u64 = 4;
const TWO_TIMESTAMPS: u64 = 16;

pub enum Timer {
    /// Where the device offers them.
    Timestamps,
    WallClock,
}

pub struct Vulkan {
    device: wgpu::Device,
    queue: wgpu::Queue,
    layout: wgpu::PipelineLayout,
    bindings: wgpu::BindGroup,
    steps: wgpu::Buffer,
    sink: wgpu::Buffer,
    timestamps: Option<wgpu::QuerySet>,
    resolved: wgpu::Buffer,
    readback: wgpu::Buffer,
    pipelines: HashMap<(Kernel, u32), wgpu::ComputePipeline>,
    longest_dispatch: Duration,
}

impl Vulkan {
    pub async fn open(timer: Timer) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await?;
        let wanted = match timer {
            Timer::Timestamps => Features::SUBGROUP | Features::TIMESTAMP_QUERY,
            Timer::WallClock => Features::SUBGROUP,
        };
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wanted,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await?;

        let buffer = |size, usage| {
            let descriptor =
                wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
            device.create_buffer(&descriptor)
        };
        let data_bytes = data_bytes(device.limits().max_storage_buffer_binding_size);
        let steps = buffer(WORD, BufferUsages::UNIFORM | BufferUsages::COPY_DST);
        let data = buffer(data_bytes, BufferUsages::STORAGE);
        let sink = buffer(WORD, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let (layout, bindings) = bind(
            &device,
            [
                (0, &steps, BufferBindingType::Uniform),
                (1, &data, BufferBindingType::Storage { read_only: true }),
                (2, &sink, BufferBindingType::Storage { read_only: false }),
            ],
        );
        let timestamps = device.features().contains(Features::TIMESTAMP_QUERY).then(|| {
            let ty = wgpu::QueryType::Timestamp;
            device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count: 2 })
        });
        Ok(Self {
            resolved: buffer(TWO_TIMESTAMPS, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readback: buffer(TWO_TIMESTAMPS, BufferUsages::MAP_READ | BufferUsages::COPY_DST),
            pipelines: HashMap::new(),
            longest_dispatch: Duration::ZERO,
            device,
            queue,
            layout,
            bindings,
            steps,
            sink,
            timestamps,
        })
    }

    pub fn description(&self) -> String {
        let info = self.device.adapter_info();
        format!("{}, driver {}", info.name, info.driver_info)
    }

    pub fn max_local(&self) -> u32 {
        let limits = self.device.limits();
        limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x)
    }

    pub fn longest_dispatch(&self) -> Duration {
        self.longest_dispatch
    }

    fn pipeline(&mut self, kernel: Kernel, local: u32) -> wgpu::ComputePipeline {
        let compile = || {
            let source = wgpu::ShaderSource::Wgsl(kernel.wgsl().into());
            let module = wgpu::ShaderModuleDescriptor { label: None, source };
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&self.layout),
                module: &self.device.create_shader_module(module),
                entry_point: None,
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &[(Kernel::LOCAL, local.into())],
                    ..Default::default()
                },
                cache: None,
            })
        };
        self.pipelines.entry((kernel, local)).or_insert_with(compile).clone()
    }

    fn encode(&mut self, dispatch: Dispatch) -> wgpu::CommandEncoder {
        let pipeline = self.pipeline(dispatch.kernel, dispatch.local);
        self.queue.write_buffer(&self.steps, 0, &dispatch.steps.to_le_bytes());
        let timestamp_writes =
            self.timestamps.as_ref().map(|query_set| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(0),
                end_of_pass_write_index: Some(1),
            });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.dispatch_workgroups(dispatch.grid.x, dispatch.grid.y, 1);
        drop(pass);
        encoder
    }

    /// Submits the commands, waits for them, and returns what `source` then holds.
    fn finish(&self, mut encoder: wgpu::CommandEncoder, source: &wgpu::Buffer) -> Result<Vec<u8>> {
        encoder.copy_buffer_to_buffer(source, 0, &self.readback, 0, source.size());
        self.queue.submit([encoder.finish()]);
        // A failed mapping is reported by `get_mapped_range`.
        self.readback.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        let bytes = self.readback.get_mapped_range(..source.size())?.to_vec();
        self.readback.unmap();
        Ok(bytes)
    }
}

impl Gpu for Vulkan {
    type Error = Box<dyn Error>;

    async fn time(&mut self, dispatch: Dispatch) -> Result<Elapsed> {
        let mut encoder = self.encode(dispatch);
        if let Some(timestamps) = &self.timestamps {
            encoder.resolve_query_set(timestamps, 0..2, &self.resolved, 0);
        }
        let start = Instant::now();
        let bytes = self.finish(encoder, &self.resolved)?;
        let wall = start.elapsed();
        self.longest_dispatch = self.longest_dispatch.max(wall);

        let (stamps, _) = bytes.as_chunks();
        let ticks = u64::from_le_bytes(stamps[1]).saturating_sub(u64::from_le_bytes(stamps[0]));
        let device_ms = ticks as f64 * f64::from(self.queue.get_timestamp_period()) / 1e6;
        Ok(Elapsed {
            wall_ms: wall.as_secs_f64() * 1e3,
            device_ms: self.timestamps.is_some().then_some(device_ms),
        })
    }

    async fn subgroup_size(&mut self) -> Result<Option<u32>> {
        if !self.device.features().contains(Features::SUBGROUP) {
            return Ok(None);
        }
        let encoder = self.encode(Dispatch::COUNT_SUBGROUP);
        let bytes = self.finish(encoder, &self.sink)?;
        Ok(bytes.first_chunk().copied().map(u32::from_le_bytes))
    }
}

fn bind(
    device: &wgpu::Device,
    buffers: [(u32, &wgpu::Buffer, BufferBindingType); 3],
) -> (wgpu::PipelineLayout, wgpu::BindGroup) {
    let group_layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &buffers.map(|(binding, _, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        }),
    });
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(&group_layout)],
        ..Default::default()
    });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &group_layout,
        entries: &buffers.map(|(binding, buffer, _)| wgpu::BindGroupEntry {
            binding,
            resource: buffer.as_entire_binding(),
        }),
    });
    (layout, group)
}
