//! The few parts of WebGPU that the probe uses. `web-sys` has them only behind a compiler flag.

use js_sys::{Array, ArrayBuffer, Promise, Set};
use wasm_bindgen::prelude::*;

/// A JavaScript object literal.
macro_rules! object {
    ($($key:tt: $value:expr),* $(,)?) => {
        $crate::webgpu::object_of(&[$(($key, wasm_bindgen::JsValue::from($value))),*])
    };
}
pub(crate) use object;

pub fn object_of(fields: &[(&str, JsValue)]) -> JsValue {
    let object = js_sys::Object::new();
    for (key, value) in fields {
        js_sys::Reflect::set(&object, &JsValue::from(*key), value).unwrap_throw();
    }
    object.into()
}

/// `GPUBufferUsage`
pub mod usage {
    pub const MAP_READ: u32 = 0x1;
    pub const COPY_SRC: u32 = 0x4;
    pub const COPY_DST: u32 = 0x8;
    pub const UNIFORM: u32 = 0x40;
    pub const STORAGE: u32 = 0x80;
    pub const QUERY_RESOLVE: u32 = 0x200;
}
pub const MAP_MODE_READ: u32 = 0x1;
pub const COMPUTE_STAGE: u32 = 0x4;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    pub fn now_ms() -> f64;

    pub type AbortSignal;
    #[wasm_bindgen(method, getter)]
    pub fn aborted(this: &AbortSignal) -> bool;

    pub type Navigator;
    #[wasm_bindgen(thread_local_v2, js_name = navigator)]
    pub static NAVIGATOR: Option<Navigator>;
    #[wasm_bindgen(method, getter)]
    pub fn gpu(this: &Navigator) -> Option<Entry>;

    /// `GPU`
    pub type Entry;
    #[wasm_bindgen(method, js_name = requestAdapter)]
    pub fn request_adapter(this: &Entry, options: &JsValue) -> Promise;

    pub type Adapter;
    #[wasm_bindgen(method, getter)]
    pub fn info(this: &Adapter) -> JsValue;
    #[wasm_bindgen(method, getter)]
    pub fn limits(this: &Adapter) -> JsValue;
    #[wasm_bindgen(method, getter)]
    pub fn features(this: &Adapter) -> Set;
    #[wasm_bindgen(method, js_name = requestDevice)]
    pub fn request_device(this: &Adapter, descriptor: &JsValue) -> Promise;

    pub type Device;
    #[wasm_bindgen(method, getter)]
    pub fn queue(this: &Device) -> Queue;
    #[wasm_bindgen(method, getter)]
    pub fn lost(this: &Device) -> Promise;
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Device);
    #[wasm_bindgen(method, js_name = pushErrorScope)]
    pub fn push_error_scope(this: &Device, filter: &str);
    #[wasm_bindgen(method, js_name = popErrorScope)]
    pub fn pop_error_scope(this: &Device) -> Promise;
    #[wasm_bindgen(method, js_name = createBuffer)]
    pub fn create_buffer(this: &Device, descriptor: &JsValue) -> Buffer;
    #[wasm_bindgen(method, js_name = createQuerySet)]
    pub fn create_query_set(this: &Device, descriptor: &JsValue) -> JsValue;
    #[wasm_bindgen(method, js_name = createBindGroupLayout)]
    pub fn create_bind_group_layout(this: &Device, descriptor: &JsValue) -> JsValue;
    #[wasm_bindgen(method, js_name = createBindGroup)]
    pub fn create_bind_group(this: &Device, descriptor: &JsValue) -> JsValue;
    #[wasm_bindgen(method, js_name = createPipelineLayout)]
    pub fn create_pipeline_layout(this: &Device, descriptor: &JsValue) -> JsValue;
    #[wasm_bindgen(method, js_name = createShaderModule)]
    pub fn create_shader_module(this: &Device, descriptor: &JsValue) -> JsValue;
    #[wasm_bindgen(method, js_name = createComputePipelineAsync)]
    pub fn create_compute_pipeline(this: &Device, descriptor: &JsValue) -> Promise;
    #[wasm_bindgen(method, js_name = createCommandEncoder)]
    pub fn create_command_encoder(this: &Device) -> Encoder;

    pub type Queue;
    #[wasm_bindgen(method, js_name = writeBuffer)]
    pub fn write_buffer(this: &Queue, buffer: &Buffer, offset: u32, data: &[u8]);
    #[wasm_bindgen(method)]
    pub fn submit(this: &Queue, commands: &Array);

    pub type Buffer;
    #[wasm_bindgen(method, getter)]
    pub fn size(this: &Buffer) -> u32;
    #[wasm_bindgen(method, js_name = mapAsync)]
    pub fn map(this: &Buffer, mode: u32) -> Promise;
    #[wasm_bindgen(method, catch, js_name = getMappedRange)]
    pub fn mapped_range(this: &Buffer) -> Result<ArrayBuffer, JsValue>;
    #[wasm_bindgen(method)]
    pub fn unmap(this: &Buffer);

    pub type Encoder;
    #[wasm_bindgen(method, js_name = beginComputePass)]
    pub fn begin_compute_pass(this: &Encoder, descriptor: &JsValue) -> Pass;
    #[wasm_bindgen(method, js_name = resolveQuerySet)]
    pub fn resolve_query_set(
        this: &Encoder,
        set: &JsValue,
        first: u32,
        count: u32,
        to: &Buffer,
        offset: u32,
    );
    #[wasm_bindgen(method, js_name = copyBufferToBuffer)]
    pub fn copy(
        this: &Encoder,
        from: &Buffer,
        from_offset: u32,
        to: &Buffer,
        to_offset: u32,
        size: u32,
    );
    #[wasm_bindgen(method)]
    pub fn finish(this: &Encoder) -> JsValue;

    pub type Pass;
    #[wasm_bindgen(method, js_name = setPipeline)]
    pub fn set_pipeline(this: &Pass, pipeline: &JsValue);
    #[wasm_bindgen(method, js_name = setBindGroup)]
    pub fn set_bind_group(this: &Pass, index: u32, group: &JsValue);
    #[wasm_bindgen(method, js_name = dispatchWorkgroups)]
    pub fn dispatch(this: &Pass, x: u32, y: u32);
    #[wasm_bindgen(method)]
    pub fn end(this: &Pass);
}
