//! What wgpu leaves undone for a device of WebGPU. The other half is `web/program/gpu.js`.

use wasm_bindgen::prelude::*;
use wgpu::{AdapterInfo, Device, DeviceType};

use super::{AMD_ID, NVIDIA_ID};

/// These make only the GPUs of phones and laptops, or mostly.
const MAKERS_OF_INTEGRATED: [&str; 6] = ["apple", "arm", "img-tec", "intel", "qualcomm", "samsung"];

#[wasm_bindgen(raw_module = "./gpu.js")]
extern "C" {
    #[wasm_bindgen(js_name = passOnInternalErrors)]
    fn pass_on_internal_errors(device: &JsValue);
    #[wasm_bindgen(js_name = vendorOf)]
    fn vendor_of(device: &JsValue) -> String;
}

/// To be called once the device has its handler of errors. Returns `info` with what the browser tells of the maker.
pub(super) fn adopt(device: &Device, mut info: AdapterInfo) -> AdapterInfo {
    let Some(device) = device.as_webgpu() else { return info };
    pass_on_internal_errors(device);
    let maker = vendor_of(device);
    match maker.as_str() {
        _ if super::is_software(&info) => {}
        "nvidia" => info.vendor = NVIDIA_ID,
        "amd" => info.vendor = AMD_ID,
        maker if MAKERS_OF_INTEGRATED.contains(&maker) => info.device_type = DeviceType::IntegratedGpu,
        _ => {}
    }
    if info.name.is_empty() && !maker.is_empty() {
        info.name = format!("this browser's {maker} adapter");
    }
    info
}
