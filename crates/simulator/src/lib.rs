//! The one front of Lifescope. The command line, the window and any other program reach the engines only through a
//! [`Context`] and its [`Simulator`]s.

mod batch;
pub mod bench;
pub mod census;
mod context;
pub mod edit;
pub mod export;
mod lettering;
pub mod link;
pub mod measure;
pub mod script;
pub mod search;
pub mod selftest;
mod simulator;
pub mod source;
mod timeline;

pub use batch::Batch;
pub use context::{Context, EngineChoice, EngineOptions, adapters, step_shader};
pub use lifescope_engine::gpu::Vendor;
pub use lifescope_engine::{Census, Counters, EngineKind, Layer, Pending, Sample, Sampling, StepRequest};
pub use simulator::{
    Densities, Notes, OnProgress, RenderOptions, SearchCopy, Simulator, Snapshot, Span, Stability, rle_text,
};
pub use timeline::Moment;
