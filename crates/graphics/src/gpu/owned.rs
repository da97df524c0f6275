//! Frees a large buffer or texture as it is dropped. A browser would wait for its garbage collector, which does not know
//! how much memory the handle holds.

use std::ops::Deref;

use wgpu::{Buffer, Texture};

pub trait Resource {
    fn free(&self);
}

impl Resource for Buffer {
    fn free(&self) {
        self.destroy();
    }
}

impl Resource for Texture {
    fn free(&self) {
        self.destroy();
    }
}

/// Work that has been submitted is finished first. Nothing that uses it may be submitted after it has been dropped.
pub struct Owned<T: Resource>(pub T);

impl<T: Resource> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Resource> Drop for Owned<T> {
    fn drop(&mut self) {
        // wgpu panics on some calls once a driver has lost the device.
        if super::check_not_forked().is_ok() {
            _ = lifescope_core::platform::panics::catch_panic(|| self.0.free());
        }
    }
}
