// What wgpu leaves undone for a device of WebGPU. The other half is crates/graphics/src/gpu/browser.rs.

/**
 * A driver refuses a shader that is too long with an internal error, on which wgpu panics. It gets another kind.
 * @param {GPUDevice} device
 */
export function passOnInternalErrors(device) {
  const report = device.onuncapturederror;
  device.onuncapturederror = (event) => {
    const isKnown = event.error instanceof GPUValidationError || event.error instanceof GPUOutOfMemoryError;
    const error = isKnown ? event.error : new GPUValidationError(event.error.message);
    report?.call(device, new GPUUncapturedErrorEvent(event.type, { error }));
  };
}

/**
 * @param {GPUDevice} device
 * @returns {string} This is a word such as "nvidia" or "apple", or empty.
 */
export function vendorOf(device) {
  return device.adapterInfo?.vendor ?? "";
}
