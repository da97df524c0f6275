//! Writes the page's WebAssembly, and the JavaScript that loads it, into a folder. `scripts/web` builds and runs this.
//!
//! The official command does the same, but takes minutes longer to build, since it includes a test server.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder] = &arguments[..] else { return Err("usage: bindgen MODULE FOLDER".into()) };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(false).omit_default_module_path(false);
    bindgen.remove_name_section(true);
    Ok(bindgen.generate(folder)?)
}
