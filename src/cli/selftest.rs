//! `lifescope selftest`: checks the GPU engine on the user's own adapter.

use lifescope_core::error::{Error, Result};
use lifescope_simulator::EngineOptions;
use lifescope_simulator::selftest::{CaseResult, run_all};
use serde_json::json;

use super::output::{json_line, print};
use super::progress::{context_for, with_progress};

pub(super) fn selftest(adapter: Option<String>, as_json: bool) -> Result<()> {
    let mut options = EngineOptions::default();
    options.adapter = adapter;
    let (adapter, results) = with_progress("Testing", || run_all(&context_for(&options)))?;
    let failed = results.iter().filter(|result| result.failure.is_some()).count();
    let passed = results.len() - failed;
    if as_json {
        let cases = Vec::from_iter(results.iter().map(case_as_json));
        print(&json_line(json!({"adapter": adapter, "passed": passed, "failed": failed, "cases": cases})))?;
    } else {
        let cases = String::from_iter(results.iter().map(case_as_text));
        print(&format!("Adapter: {adapter}\n\n{cases}\n{passed} passed, {failed} failed\n"))?;
    }
    if failed > 0 {
        Err(Error::Gpu(format!("{failed} of {} cases failed on {adapter}", results.len())))
    } else {
        Ok(())
    }
}

fn case_as_json(result: &CaseResult) -> serde_json::Value {
    let failure = result.failure.as_ref();
    let wrong_cell = failure.and_then(|failure| failure.wrong_cell).map(|cell| json!({"x": cell.x, "y": cell.y}));
    json!({
        "name": result.name,
        "passed": failure.is_none(),
        "failure": failure.map(|failure| &failure.message),
        "first_wrong_cell": wrong_cell,
    })
}

fn case_as_text(result: &CaseResult) -> String {
    match &result.failure {
        None => format!("ok      {}\n", result.name),
        Some(failure) => format!("FAILED  {}: {}\n", result.name, failure.message),
    }
}
