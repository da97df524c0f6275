//! Adapters, devices and readback.

mod adapters;
mod checked_queue;
mod device;
mod forking;
mod readback;
mod staging;

use adapters::name_of;
pub use adapters::{
    API_GROUPS, all_adapters, can_compute, choose_adapter, describe, find_adapter, is_software, start_apis,
};
pub use checked_queue::CheckedQueue;
pub use device::{Gpu, failure};
pub use forking::check_not_forked;
pub use readback::Readback;
