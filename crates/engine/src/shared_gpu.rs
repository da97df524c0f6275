//! One GPU backend for several threads, which is opened again after its device has failed.

use std::sync::{Arc, Mutex};

use lifescope_core::error::Result;
use lifescope_core::platform::threads::lock;

use super::Backend;

/// Clones share the device.
#[derive(Clone)]
pub struct SharedGpu {
    open: Arc<dyn Fn() -> Result<Backend> + Send + Sync>,
    opened: Arc<Mutex<Option<Backend>>>,
}

impl SharedGpu {
    /// `open` is not called until the backend is wanted.
    pub fn new(open: impl Fn() -> Result<Backend> + Send + Sync + 'static) -> Self {
        Self { open: Arc::new(open), opened: Arc::default() }
    }

    pub fn backend(&self) -> Result<Backend> {
        self.release_if_failed();
        let mut opened = lock(&self.opened);
        match &*opened {
            Some(backend) => Ok(backend.clone()),
            None => Ok(opened.insert((self.open)()?).clone()),
        }
    }

    /// Under DirectX all devices of an adapter are one, and none can be opened while a lost one is held.
    pub fn release_if_failed(&self) {
        lock(&self.opened).take_if(|backend| backend.probe().is_err());
    }
}
