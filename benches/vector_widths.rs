//! The rate of one CPU thread with each instruction set, as JSON. `scripts/web bench` sets it beside a browser's.

use lifescope_simulator::bench::{DEFAULT_SIZES, rates_by_instruction_set};
use serde_json::json;

fn main() -> lifescope::Result<()> {
    for size in DEFAULT_SIZES {
        for (name, rate) in rates_by_instruction_set(size)? {
            println!("{}", json!({"instructions": name, "side": size[0], "cells_per_second": rate}));
        }
    }
    Ok(())
}
