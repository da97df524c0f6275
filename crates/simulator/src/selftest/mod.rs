//! Checks the GPU engine against the CPU engine and the reference, on whatever adapter the user has.
//!
//! May import `engine` and the layers below it. Knows nothing of winit or egui.

mod cases;
mod comparison;
mod exercises;

pub use comparison::Failure;
use lifescope_core::error::{Result, Watch};
use lifescope_engine::Backend;

pub struct CaseResult {
    pub name: String,
    pub failure: Option<Failure>,
}

/// Fails only if `watch` does. Whatever else goes wrong is the failure of a case.
pub fn run_all(gpu: &Backend, watch: Watch) -> Result<Vec<CaseResult>> {
    let cases = cases::all(gpu);
    let mut results = Vec::new();
    for case in &cases {
        watch(results.len() as f64 / cases.len() as f64)?;
        results.push(CaseResult { name: case.name(), failure: case.run().err() });
    }
    Ok(results)
}
