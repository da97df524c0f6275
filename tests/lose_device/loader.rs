//! A stand-in for the Vulkan loader that loses devices as a driver does, below wgpu.
//!
//! Devices are numbered from 0 in the order in which they are made. Once the folder `$LOST_DEVICES`
//! holds a file named after one, that device answers `VK_ERROR_DEVICE_LOST`. The file `made-N` tells
//! that device N exists. All other calls go to the real loader at `$REAL_LOADER`.

#![cfg(target_os = "linux")]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::mem::transmute;
use std::path::PathBuf;
use std::sync::Mutex;

type Handle = *const c_void;
type Function = *const c_void;
type LookUp = unsafe extern "C" fn(Handle, *const c_char) -> Function;

const DEVICE_LOST: c_int = -4;
/// `RTLD_NOW | RTLD_DEEPBIND`, which keeps the real loader from calling back into this one.
const OPEN_FLAGS: c_int = 2 | 8;

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> Handle;
    fn dlsym(library: Handle, name: *const c_char) -> Function;
}

/// The real function behind each stand-in, by name.
static REAL: Mutex<Vec<(&str, usize)>> = Mutex::new(Vec::new());
/// The dispatch table of each device. It is the first word of the device, and of its queues too.
static DEVICES: Mutex<Vec<usize>> = Mutex::new(Vec::new());

fn real(name: &str) -> usize {
    REAL.lock().unwrap().iter().rfind(|(known, _)| *known == name).unwrap().1
}

fn folder() -> PathBuf {
    std::env::var_os("LOST_DEVICES").unwrap().into()
}

fn is_lost(device_or_queue: Handle) -> bool {
    let table = unsafe { *device_or_queue.cast::<usize>() };
    let number = DEVICES.lock().unwrap().iter().rposition(|&known| known == table);
    number.is_some_and(|number| folder().join(number.to_string()).exists())
}

/// Defines a function that fails on a lost device, and otherwise calls the real one.
macro_rules! failing {
    ($name:ident($($argument:ident: $type:ty),*)) => {
        #[allow(non_snake_case)]
        unsafe extern "C" fn $name(handle: Handle, $($argument: $type),*) -> c_int {
            if is_lost(handle) {
                return DEVICE_LOST;
            }
            let real: unsafe extern "C" fn(Handle, $($type),*) -> c_int = unsafe { transmute(real(stringify!($name))) };
            unsafe { real(handle, $($argument),*) }
        }
    };
}
failing!(vkQueueSubmit(count: u32, work: Handle, fence: u64));
failing!(vkGetSemaphoreCounterValue(semaphore: u64, value: Handle));
failing!(vkGetFenceStatus(fence: u64));
failing!(vkAcquireNextImageKHR(swapchain: u64, timeout: u64, semaphore: u64, fence: u64, index: Handle));

/// The software adapter goes on with the work that it has, so its memory must not be freed before that is done.
unsafe extern "C" fn wait_for_semaphores(device: Handle, semaphores: Handle, timeout: u64) -> c_int {
    let real: unsafe extern "C" fn(Handle, Handle, u64) -> c_int = unsafe { transmute(real("vkWaitSemaphores")) };
    if !is_lost(device) {
        return unsafe { real(device, semaphores, timeout) };
    }
    unsafe { real(device, semaphores, timeout.min(1_000_000_000)) };
    DEVICE_LOST
}

unsafe extern "C" fn create_device(adapter: Handle, info: Handle, allocator: Handle, device: *mut Handle) -> c_int {
    let real: unsafe extern "C" fn(Handle, Handle, Handle, *mut Handle) -> c_int =
        unsafe { transmute(real("vkCreateDevice")) };
    let result = unsafe { real(adapter, info, allocator, device) };
    if result == 0 {
        let mut devices = DEVICES.lock().unwrap();
        std::fs::write(folder().join(format!("made-{}", devices.len())), "").unwrap();
        devices.push(unsafe { *(*device).cast::<usize>() });
    }
    result
}

unsafe extern "C" fn look_up_for_device(device: Handle, name: *const c_char) -> Function {
    let real: LookUp = unsafe { transmute(real("vkGetDeviceProcAddr")) };
    stand_in_for(name, unsafe { real(device, name) })
}

fn stand_in_for(name: *const c_char, found: Function) -> Function {
    let stand_ins = [
        ("vkGetDeviceProcAddr", look_up_for_device as Function),
        ("vkCreateDevice", create_device as Function),
        ("vkWaitSemaphores", wait_for_semaphores as Function),
        ("vkQueueSubmit", vkQueueSubmit as Function),
        ("vkGetSemaphoreCounterValue", vkGetSemaphoreCounterValue as Function),
        ("vkGetFenceStatus", vkGetFenceStatus as Function),
        ("vkAcquireNextImageKHR", vkAcquireNextImageKHR as Function),
    ];
    let name = unsafe { CStr::from_ptr(name) }.to_str().unwrap();
    let is_named = |known: &str| name.strip_prefix(known).is_some_and(|ending| ["", "KHR"].contains(&ending));
    match stand_ins.into_iter().find(|(known, _)| is_named(known) && !found.is_null()) {
        Some((known, stand_in)) => {
            REAL.lock().unwrap().push((known, found as usize));
            stand_in
        }
        None => found,
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn vkGetInstanceProcAddr(instance: Handle, name: *const c_char) -> Function {
    let path = CString::new(std::env::var("REAL_LOADER").unwrap()).unwrap();
    let real: LookUp =
        unsafe { transmute(dlsym(dlopen(path.as_ptr(), OPEN_FLAGS), c"vkGetInstanceProcAddr".as_ptr())) };
    stand_in_for(name, unsafe { real(instance, name) })
}
