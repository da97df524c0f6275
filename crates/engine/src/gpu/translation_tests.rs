//! Sends every shader through each of naga's writers, and its HLSL through a real compiler.

use std::collections::BTreeSet;
use std::process::Command;

use lifescope_shaders::Wgsl;
use naga::back::pipeline_constants::process_overrides;
use naga::back::{glsl, hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{EntryPoint, Module, ShaderStage};
use rayon::prelude::*;

use crate::gpu::tests::every_kernel_source;

/// The kernels, and the files that are whole shaders as they stand.
fn all_sources() -> Vec<String> {
    let whole_files = ["render/canvas", "shared/sentinel", "step/baseline"].map(|name| Wgsl::load(name, &[]).finish());
    BTreeSet::from_iter(whole_files.into_iter().chain(every_kernel_source())).into_iter().collect()
}

fn parse(source: &str) -> (Module, ModuleInfo) {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).unwrap();
    let (module, info) = process_overrides(&module, &info, None, &Default::default()).unwrap();
    (module.into_owned(), info.into_owned())
}

fn as_hlsl(module: &Module, info: &ModuleInfo, entry: &EntryPoint) -> (String, String) {
    let mut text = String::new();
    let options = hlsl::Options::default();
    let pipeline = hlsl::PipelineOptions { entry_point: Some((entry.stage, entry.name.clone())) };
    let mut reflection = hlsl::Writer::new(&mut text, &options, &pipeline).write(module, info, None).unwrap();
    (text, reflection.entry_point_names.remove(0).unwrap())
}

/// `(uint4[2])0` is good HLSL that glslang cannot read, so such an array is left without a value.
fn without_array_cast(line: &str) -> String {
    let Some((before, array)) = line.strip_suffix("])0;").and_then(|line| line.rsplit_once('(')) else {
        return format!("{line}\n");
    };
    match before.strip_suffix(" = ") {
        Some(declaration) => format!("{declaration};\n"),
        None => format!("{}]; {before}zeros;\n", array.replacen('[', " zeros[", 1)),
    }
}

/// What the compiler says against the HLSL of any entry point.
fn hlsl_complaints(source: &str) -> String {
    let (module, info) = parse(source);
    let folder = tempfile::tempdir().unwrap();
    let mut complaints = String::new();
    for entry in &module.entry_points {
        let (text, name) = as_hlsl(&module, &info, entry);
        std::fs::write(folder.path().join("shader.hlsl"), String::from_iter(text.lines().map(without_array_cast)))
            .unwrap();
        let stage = match entry.stage {
            ShaderStage::Vertex => "vert",
            ShaderStage::Fragment => "frag",
            _ => "comp",
        };
        let mut compiler = Command::new("glslangValidator");
        compiler.args(["-D", "-V", "-Od", "-S", stage, "-e", &name, "shader.hlsl"]).current_dir(&folder);
        let output = compiler.output().expect("glslangValidator is installed");
        if !output.status.success() {
            complaints += &format!("{name}: {}", String::from_utf8_lossy(&output.stdout));
        }
    }
    complaints
}

#[test]
fn every_file_is_part_of_a_shader_that_is_checked() {
    let sources = all_sources();
    for (name, text) in lifescope_shaders::FILES {
        let opening_comment = text.lines().next().unwrap();
        assert!(sources.iter().any(|source| source.contains(opening_comment)), "no test compiles {name}");
    }
}

#[test]
fn every_shader_can_be_written_for_every_graphics_api() {
    all_sources().par_iter().for_each(|source| {
        let (module, info) = parse(source);
        spv::write_vec(&module, &info, &spv::Options::default(), None).unwrap();
        let metal = msl::Options { lang_version: (2, 1), ..msl::Options::default() };
        let (_, translation) = msl::write_string(&module, &info, &metal, &msl::PipelineOptions::default()).unwrap();
        assert!(translation.entry_point_names.iter().all(Result::is_ok), "{:?}", translation.entry_point_names);
        for entry in &module.entry_points {
            as_hlsl(&module, &info, entry);
            let pipeline =
                glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
            let (mut text, options) = (String::new(), glsl::Options::default());
            glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default())
                .unwrap()
                .write()
                .unwrap();
        }
    });
}

#[test]
#[ignore = "needs glslangValidator"]
fn the_hlsl_of_every_shader_compiles() {
    all_sources().par_iter().for_each(|source| assert_eq!(hlsl_complaints(source), ""));
}

#[test]
#[ignore = "needs glslangValidator"]
fn an_alias_breaks_the_hlsl_unless_it_is_written_out() {
    let source = "alias Row = vec4u;\n@group(0) @binding(0) var<storage, read_write> out: vec4u;\n\
        @compute @workgroup_size(1) fn run() { out = select(Row(), out, out.x > 1u) | select(vec4u(), out, out.y > 1u); }";
    assert_ne!(hlsl_complaints(source), "");
    assert_eq!(hlsl_complaints(&Wgsl::from_code(source).finish()), "");
}
