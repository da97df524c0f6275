//! Checks the GPU engine against the CPU engine and the reference, on whatever adapter the user has.
//!
//! May import `engine` and the layers below it. Knows nothing of winit or egui.

mod cases;
mod comparison;
mod exercises;

pub use comparison::Failure;
use lifescope_core::error::{ProgressFn, Result};
use lifescope_engine::Backend;

pub struct CaseResult {
    pub name: String,
    pub failure: Option<Failure>,
}

/// Fails only if `on_progress` does. Whatever else goes wrong is the failure of a case.
pub fn run_all(gpu: &Backend, on_progress: ProgressFn) -> Result<Vec<CaseResult>> {
    let cases = cases::all(gpu);
    let mut results = Vec::new();
    for case in &cases {
        on_progress(results.len() as f64 / cases.len() as f64)?;
        results.push(CaseResult { name: case.name(), failure: case.run().err() });
    }
    Ok(results)
}
