//! Checks the GPU engine against the CPU engine and the reference, on whatever adapter the user has.

mod cases;
mod comparison;
mod exercises;

pub use comparison::Failure;
use lifescope_core::error::Result;

use crate::Context;

pub struct CaseResult {
    pub name: String,
    pub failure: Option<Failure>,
}

/// Returns the adapter's description, and the result of each case. It fails only if there is no adapter, or it is cancelled.
pub fn run_all(context: &Context) -> Result<(String, Vec<CaseResult>)> {
    let gpu = context.gpu()?;
    let cases = cases::all(&gpu);
    let mut results = Vec::new();
    for case in &cases {
        context.progress().report(results.len() as f64 / cases.len() as f64)?;
        results.push(CaseResult { name: case.name(), failure: case.run().err() });
    }
    Ok((gpu.hardware(), results))
}
