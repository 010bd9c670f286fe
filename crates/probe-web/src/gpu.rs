//! The probe's [`Gpu`], on a WebGPU device.

use std::collections::HashMap;

use js_sys::{Array, Promise, Uint8Array};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use wavefit_probe::{Dispatch, Elapsed, Gpu, Kernel};

use crate::adapter::Adapter;
use crate::failure::Failure;
use crate::webgpu::{
    AbortSignal, Buffer, COMPUTE_STAGE, Device, Encoder, MAP_MODE_READ, now_ms, object, usage,
};

const WORD: u64 = 4;
const TWO_TIMESTAMPS: u64 = 16;
const ERROR_KINDS: [&str; 2] = ["validation", "out-of-memory"];

/// Destroys its device when dropped.
pub struct WebGpu {
    device: Device,
    signal: Option<AbortSignal>,
    has_subgroups: bool,
    layout: JsValue,
    bindings: JsValue,
    steps: Buffer,
    sink: Buffer,
    timestamps: Option<JsValue>,
    resolved: Buffer,
    readback: Buffer,
    pipelines: HashMap<(Kernel, u32), JsValue>,
}

impl WebGpu {
    pub async fn open(adapter: &Adapter, signal: Option<AbortSignal>) -> Result<Self, Failure> {
        let device = adapter.request_device().await?;
        catch_errors(&device);
        let buffer = |size: u64, usage: u32| {
            device.create_buffer(&object! { "size": size as f64, "usage": usage })
        };
        let steps = buffer(WORD, usage::UNIFORM | usage::COPY_DST);
        let data = buffer(adapter.data_bytes(), usage::STORAGE);
        let sink = buffer(WORD, usage::STORAGE | usage::COPY_SRC);
        let (layout, bindings) =
            bind(&device, [(&steps, "uniform"), (&data, "read-only-storage"), (&sink, "storage")]);
        let gpu = Self {
            has_subgroups: adapter.has_subgroups(),
            timestamps: adapter
                .has_timestamps()
                .then(|| device.create_query_set(&object! { "type": "timestamp", "count": 2 })),
            resolved: buffer(TWO_TIMESTAMPS, usage::QUERY_RESOLVE | usage::COPY_SRC),
            readback: buffer(TWO_TIMESTAMPS, usage::MAP_READ | usage::COPY_DST),
            pipelines: HashMap::new(),
            device,
            signal,
            layout,
            bindings,
            steps,
            sink,
        };
        gpu.check().await?;
        Ok(gpu)
    }

    /// Fails if the probe was cancelled, or if the device refused anything since the last check.
    /// WebGPU skips a refused dispatch silently, which would pass for a very fast one.
    pub async fn check(&self) -> Result<(), Failure> {
        for _ in ERROR_KINDS {
            let error = JsFuture::from(self.device.pop_error_scope()).await;
            let error = error.map_err(|_| Failure::DeviceLost)?;
            if error.is_object() {
                return Err(Failure::refused(error));
            }
        }
        catch_errors(&self.device);
        self.unless_cancelled()
    }

    fn unless_cancelled(&self) -> Result<(), Failure> {
        match &self.signal {
            Some(signal) if signal.aborted() => Err(Failure::Cancelled),
            _ => Ok(()),
        }
    }

    async fn pipeline(&mut self, kernel: Kernel, local: u32) -> Result<JsValue, Failure> {
        if let Some(pipeline) = self.pipelines.get(&(kernel, local)) {
            return Ok(pipeline.clone());
        }
        let directives = if kernel == Kernel::Subgroup { "enable subgroups;\n" } else { "" };
        let code = [directives, &kernel.wgsl()].concat();
        let request = self.device.create_compute_pipeline(&object! {
            "layout": &self.layout,
            "compute": object! {
                "module": self.device.create_shader_module(&object! { "code": code }),
                "constants": object! { (Kernel::LOCAL): local },
            },
        });
        let pipeline = JsFuture::from(request).await.map_err(Failure::refused)?;
        self.pipelines.insert((kernel, local), pipeline.clone());
        Ok(pipeline)
    }

    async fn encode(&mut self, dispatch: Dispatch) -> Result<Encoder, Failure> {
        self.unless_cancelled()?;
        let pipeline = self.pipeline(dispatch.kernel, dispatch.local).await?;
        self.device.queue().write_buffer(&self.steps, 0, &dispatch.steps.to_le_bytes());
        let writes = self.timestamps.as_ref().map(|set| {
            object! { "querySet": set, "beginningOfPassWriteIndex": 0, "endOfPassWriteIndex": 1 }
        });
        let encoder = self.device.create_command_encoder();
        let pass = encoder.begin_compute_pass(&object! { "timestampWrites": writes });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &self.bindings);
        pass.dispatch(dispatch.grid.x, dispatch.grid.y);
        pass.end();
        Ok(encoder)
    }

    /// Submits the commands, waits for them, and returns bytes that begin with those of `source`.
    async fn finish(&self, encoder: Encoder, source: &Buffer) -> Result<Vec<u8>, Failure> {
        encoder.copy(source, 0, &self.readback, 0, source.size());
        self.device.queue().submit(&Array::of1(&encoder.finish()));
        let outcomes = Array::of2(&self.device.lost(), &self.readback.map(MAP_MODE_READ));
        // The mapping yields `undefined`, and the loss a description. A loss also fails the mapping.
        let outcome = JsFuture::from(Promise::race(&outcomes)).await;
        if !outcome.is_ok_and(|value| value.is_undefined()) {
            return Err(Failure::DeviceLost);
        }
        let range = self.readback.mapped_range().map_err(|_| Failure::DeviceLost)?;
        let bytes = Uint8Array::new(&range).to_vec();
        self.readback.unmap();
        Ok(bytes)
    }
}

impl Gpu for WebGpu {
    type Error = Failure;

    async fn time(&mut self, dispatch: Dispatch) -> Result<Elapsed, Failure> {
        let encoder = self.encode(dispatch).await?;
        if let Some(set) = &self.timestamps {
            encoder.resolve_query_set(set, 0, 2, &self.resolved, 0);
        }
        let start = now_ms();
        let bytes = self.finish(encoder, &self.resolved).await?;
        let wall_ms = now_ms() - start;

        let (stamps, _) = bytes.as_chunks();
        let ns = u64::from_le_bytes(stamps[1]).saturating_sub(u64::from_le_bytes(stamps[0]));
        Ok(Elapsed { wall_ms, device_ms: self.timestamps.is_some().then_some(ns as f64 / 1e6) })
    }

    async fn subgroup_size(&mut self) -> Result<Option<u32>, Failure> {
        if !self.has_subgroups {
            return Ok(None);
        }
        let encoder = self.encode(Dispatch::COUNT_SUBGROUP).await?;
        let bytes = self.finish(encoder, &self.sink).await?;
        Ok(bytes.first_chunk().copied().map(u32::from_le_bytes))
    }
}

impl Drop for WebGpu {
    fn drop(&mut self) {
        self.device.destroy();
    }
}

fn catch_errors(device: &Device) {
    for kind in ERROR_KINDS {
        device.push_error_scope(kind);
    }
}

/// The pipeline layout and the bind group for these buffers, numbered from 0.
fn bind(device: &Device, buffers: [(&Buffer, &str); 3]) -> (JsValue, JsValue) {
    let (slots, entries) = (Array::new(), Array::new());
    for (binding, (buffer, kind)) in buffers.into_iter().enumerate() {
        let kind = object! { "type": kind };
        slots.push(&object! { "binding": binding, "visibility": COMPUTE_STAGE, "buffer": kind });
        entries.push(&object! { "binding": binding, "resource": object! { "buffer": buffer } });
    }
    let layout = device.create_bind_group_layout(&object! { "entries": slots });
    (
        device.create_pipeline_layout(&object! { "bindGroupLayouts": Array::of1(&layout) }),
        device.create_bind_group(&object! { "layout": layout, "entries": entries }),
    )
}
