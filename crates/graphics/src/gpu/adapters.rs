//! Finding and naming graphics adapters.

use lifescope_core::error::{Error, Result};
use lifescope_core::platform::panics::catch_panic;
use lifescope_core::platform::threads::block_on;
use wgpu::{Adapter, AdapterInfo, Backends, DeviceType, Instance, InstanceDescriptor, InstanceFlags};

/// The APIs in the order in which they are tried. Starting OpenGL is slow and can fail badly, so it
/// is left alone unless the others will not do.
pub const API_GROUPS: [Backends; 2] = [Backends::PRIMARY, Backends::SECONDARY];
/// An allocation fails beyond this percentage of what the system grants the process. Windows would
/// otherwise page a card's memory out, and stepping would crawl.
const MEMORY_BUDGET_PERCENT: u8 = 95;

/// Every adapter that can run compute shaders. `--adapter N` counts along this list.
pub fn all_adapters() -> Vec<Adapter> {
    API_GROUPS.into_iter().flat_map(headless_adapters).collect()
}

/// The adapter that `wanted` names, or the best one.
pub fn find_adapter(wanted: Option<&str>) -> Result<Adapter> {
    choose_adapter(headless_adapters(API_GROUPS[0]), wanted).or_else(|_| choose_adapter(all_adapters(), wanted))
}

/// Picks by index or by a part of the description, or else takes the most capable.
pub fn choose_adapter(adapters: Vec<Adapter>, wanted: Option<&str>) -> Result<Adapter> {
    let descriptions: Vec<String> = adapters.iter().map(|adapter| describe(&adapter.get_info())).collect();
    let index = match wanted {
        None => (0..adapters.len()).min_by_key(|&index| rank(&adapters[index].get_info())),
        Some(wanted) => wanted.parse().ok().filter(|&index| index < adapters.len()).or_else(|| {
            let is_index = wanted.len() < 3 && wanted.parse::<usize>().is_ok();
            descriptions.iter().position(|text| !is_index && text.to_lowercase().contains(&wanted.to_lowercase()))
        }),
    };
    index.and_then(|index| adapters.into_iter().nth(index)).ok_or_else(|| match wanted {
        Some(wanted) if !descriptions.is_empty() => {
            Error::Gpu(format!("no adapter matches '{wanted}'; there is: {}", descriptions.join("; ")))
        }
        _ => Error::Gpu(format!("no graphics adapter with compute shaders was found; {DRIVER_ADVICE}")),
    })
}

const DRIVER_ADVICE: &str = if cfg!(target_os = "linux") {
    "install your card's Vulkan driver, or on Debian and Ubuntu the packages libvulkan1 and mesa-vulkan-drivers"
} else {
    "install or update your graphics driver"
};

pub fn can_compute(adapter: &Adapter) -> bool {
    adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
}

pub fn is_software(info: &AdapterInfo) -> bool {
    info.device_type == DeviceType::Cpu
}

/// The name, the API and the kind. A software adapter always says that it is one.
pub fn describe(info: &AdapterInfo) -> String {
    let kind = match info.device_type {
        DeviceType::DiscreteGpu => "discrete GPU",
        DeviceType::IntegratedGpu => "integrated GPU",
        DeviceType::VirtualGpu => "virtual GPU",
        DeviceType::Other => "unknown kind",
        DeviceType::Cpu => "software adapter",
    };
    format!("{} [{:?}, {kind}]", name_of(info), info.backend)
}

/// Most browsers keep the name to themselves.
pub(super) fn name_of(info: &AdapterInfo) -> &str {
    if info.name.is_empty() { "this browser's adapter" } else { &info.name }
}

fn rank(info: &AdapterInfo) -> (u8, bool) {
    let kind = match info.device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    };
    (kind, info.backend == wgpu::Backend::Gl)
}

fn headless_adapters(backends: Backends) -> Vec<Adapter> {
    let descriptor = InstanceDescriptor::new_without_display_handle_from_env();
    start_apis(descriptor, backends).map(|(_, adapters)| adapters).unwrap_or_default()
}

/// An instance for those of `backends` that `descriptor` allows, and its adapters that can run compute shaders.
pub fn start_apis(mut descriptor: InstanceDescriptor, backends: Backends) -> Result<(Instance, Vec<Adapter>)> {
    super::forking::claim_drivers()?;
    descriptor.backends &= backends;
    descriptor.memory_budget_thresholds.for_resource_creation = Some(MEMORY_BUDGET_PERCENT);
    // We make no indirect calls. wgpu builds shaders to check them, and refuses a device on which those fail.
    descriptor.flags.remove(InstanceFlags::VALIDATION_INDIRECT_CALL);
    // The EGL bindings panic on an X server that has no GLX.
    let (instance, mut adapters) = catch_panic(|| {
        let instance = Instance::new(descriptor);
        let adapters = block_on(instance.enumerate_adapters(Backends::all()));
        (instance, adapters)
    })
    .map_err(|cause| Error::Gpu(format!("a graphics driver did not start: {cause}")))?;
    adapters.retain(can_compute);
    Ok((instance, adapters))
}
