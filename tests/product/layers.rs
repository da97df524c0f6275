//! Keeps the code to the layers in docs/architecture.md.

use std::fs;
use std::path::{Path, PathBuf};

/// Each module may use those before it, less the names listed with it.
const LAYERS: [(&str, &[&str]); 28] = [
    ("error", HEADLESS_AND_NO_GPU),
    ("clock", HEADLESS_AND_NO_GPU),
    ("panics", HEADLESS_AND_NO_GPU),
    ("signals", HEADLESS_AND_NO_GPU),
    ("names", HEADLESS_AND_NO_GPU),
    ("numbers", HEADLESS_AND_NO_GPU),
    ("palette", HEADLESS_AND_NO_GPU),
    ("destination", HEADLESS_AND_NO_GPU),
    ("atomic_file", HEADLESS_AND_NO_GPU),
    ("grid", &["wgpu::", "egui", "winit::", "std::fs"]),
    ("rule", &["wgpu::", "egui", "winit::", "std::fs", "crate::grid"]),
    ("tron", &["wgpu::", "egui", "winit::", "std::fs", "std::time"]),
    ("sound", &["wgpu::", "egui", "winit::", "crate::"]),
    ("pattern", HEADLESS_AND_NO_GPU),
    ("gpu", &["egui::", "winit::", "crate::grid", "crate::pattern"]),
    ("render", &["egui::", "winit::", "crate::pattern"]),
    ("engine", &["egui::", "winit::", "crate::pattern", "crate::palette", "crate::render"]),
    ("source", HEADLESS_AND_NO_GPU),
    ("measure", &["wgpu::", "egui::", "winit::", "std::fs"]),
    ("export", HEADLESS_AND_NO_GPU),
    ("home", HEADLESS_AND_NO_GPU),
    ("bench", &["egui::", "winit::"]),
    ("selftest", &["egui::", "winit::"]),
    ("simulation", HEADLESS_AND_NO_GPU),
    ("state", &["wgpu::", "egui::", "winit::", "Instant", "Universe"]),
    ("ui", &["winit::", "Universe", "Simulation"]),
    ("app", &[]),
    ("cli", &[]),
];
const HEADLESS_AND_NO_GPU: &[&str] = &["wgpu::", "egui::", "winit::"];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.file_stem().unwrap() != "tests")
            .flat_map(|path| sources(&path))
            .collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

#[test]
fn modules_import_only_downward() {
    for (index, (module, forbidden)) in LAYERS.iter().enumerate() {
        let above = LAYERS[index + 1..].iter().map(|(name, _)| format!("crate::{name}"));
        let forbidden = Vec::from_iter(above.chain(forbidden.iter().map(|name| name.to_string())));
        for file in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module)) {
            let text = fs::read_to_string(&file).unwrap();
            let code = Vec::from_iter(text.lines().filter(|line| !line.trim_start().starts_with("//"))).join("\n");
            assert_eq!(forbidden.iter().find(|name| code.contains(*name)), None, "{}", file.display());
        }
    }
}
