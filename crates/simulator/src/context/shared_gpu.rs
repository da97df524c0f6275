//! One device for all work, which is opened again after it has failed.

use std::sync::{Arc, Mutex};

use lifescope_core::error::Result;
use lifescope_core::platform::threads::lock;
use lifescope_engine::Backend;
use lifescope_graphics::gpu::{check_not_forked, is_software};
use wgpu::{Adapter, AdapterInfo};

/// Clones share the device.
#[derive(Clone)]
pub(super) struct SharedGpu {
    find_adapter: Arc<dyn Fn() -> Result<Adapter> + Send + Sync>,
    opened: Arc<Mutex<Option<Backend>>>,
    /// Tests let a software adapter stand for a card.
    pub is_card: fn(&AdapterInfo) -> bool,
}

impl SharedGpu {
    /// `find_adapter` is not called until the device is wanted.
    pub fn new(find_adapter: impl Fn() -> Result<Adapter> + Send + Sync + 'static) -> Self {
        Self { find_adapter: Arc::new(find_adapter), opened: Arc::default(), is_card: |info| !is_software(info) }
    }

    pub fn backend(&self) -> Result<Backend> {
        check_not_forked()?;
        self.release_if_failed();
        let mut opened = lock(&self.opened);
        match &*opened {
            Some(backend) => Ok(backend.clone()),
            None => Ok(opened.insert(Backend::on_adapter(&(self.find_adapter)()?)?).clone()),
        }
    }

    /// Gives the backend only if it is hardware. A software adapter is not even opened.
    pub fn card(&self) -> Option<Backend> {
        check_not_forked().ok()?;
        self.release_if_failed();
        let mut opened = lock(&self.opened);
        if opened.is_none() {
            let adapter = (self.find_adapter)().ok().filter(|adapter| (self.is_card)(&adapter.get_info()))?;
            *opened = Backend::on_adapter(&adapter).ok();
        }
        opened.clone().filter(|backend| backend.device().is_some_and(|gpu| (self.is_card)(&gpu.info)))
    }

    /// Under DirectX all devices of an adapter are one, and none can be opened while a lost one is held.
    pub fn release_if_failed(&self) {
        // A forked process would hang in closing the device.
        lock(&self.opened).take_if(|backend| check_not_forked().is_ok() && backend.probe().is_err());
    }
}
