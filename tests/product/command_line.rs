use std::fs;

use serde_json::json;

use super::*;

fn without_adapters(command: &mut Command) -> &mut Command {
    command.env("WGPU_BACKEND", "noop")
}

fn check_known_faults(engine: &str) {
    for (file, generations, population, [x, y, width, height]) in [
        ("x = 3, y = 5\n3o4$3o!", 0, 6, [0, 0, 3, 5]),
        ("#Life 1.06\n-7 40\n-6 40\n-5 40", 1, 3, [-6, 39, 1, 3]),
        ("#CXRLE Pos=-5,-1\nx = 1, y = 3, rule = B3/S23:T10,6\no$o$o!", 1, 3, [-5, 0, 10, 1]),
        ("#CXRLE Pos=-4,-3\nx = 2, y = 2, rule = B3/S23:P8,6\nbo$2o!", 1, 4, [-4, -3, 2, 2]),
        ("x = 1, y = 1, rule = B0/S:T8,8\no!", 1, 9, [-1, -1, 3, 3]),
        ("x = 1, y = 1, rule = B0/S:T8,8\no!", 2, 1, [0, 0, 1, 1]),
        ("x = 3, y = 3\nbo$2bo$3o!", 400_000, 5, [100_000, 100_000, 3, 3]),
    ] {
        let result = json(&mut lifescope(&format!("run - -g {generations} --engine {engine}")), file);
        let bounds = json!({"x": x, "y": y, "width": width, "height": height});
        assert_eq!((&result["population"], &result["bounds"]), (&json!(population), &bounds), "{engine}: {file}");
    }
}

#[test]
fn known_faults_are_absent_on_the_cpu() {
    ["auto", "cpu", "reference"].into_iter().for_each(check_known_faults);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn known_faults_are_absent_on_the_gpu() {
    check_known_faults("gpu");
}

#[test]
fn the_json_has_its_promised_keys_and_a_seed_keeps_its_soup() {
    let result = json(without_adapters(&mut lifescope("run --soup 37% --seed 7 --size 300x200 -g 50")), "");
    let keys =
        ["adapter", "bounds", "cells_per_second", "digest", "engine", "generation", "population", "rule", "seconds"];
    assert!(keys.iter().all(|key| result.get(key).is_some()), "{result}");
    assert_eq!(
        (&result["engine"], &result["rule"], &result["generation"]),
        (&json!("cpu"), &json!("B3/S23:T300,200"), &json!(50))
    );
    assert_eq!(result["digest"], "e5dcb8329538aa9a");
    assert!(json(&mut lifescope("run --preset diehard -g 130 --engine cpu"), "")["bounds"].is_null());
}

#[test]
fn info_goes_by_the_content() {
    let info = json(&mut lifescope("info -"), "#Life 1.06\n#D Name: Line\n-7 40\n-6 40\n-5 40");
    assert_eq!([&info["format"], &info["name"], &info["rule"]], ["life-1.06", "Line", "B3/S23"]);
    assert_eq!(
        (&info["population"], &info["bounds"]),
        (&json!(3), &json!({"x": -7, "y": 40, "width": 3, "height": 1}))
    );
}

#[test]
fn a_saved_run_carries_on_as_if_it_had_not_stopped() {
    let folder = tempfile::tempdir().unwrap();
    for source in ["--preset acorn", "--soup 0.4 --size 501x603 --edges dead --rule highlife", "--soup 0 --size 5x5"] {
        let run =
            |arguments: String| json(lifescope(&format!("run --engine cpu {arguments}")).current_dir(&folder), "");
        run(format!("{source} -g 301 -o half.rle"));
        let (resumed, whole) = (run("half.rle -g 99 -o half.rle".into()), run(format!("{source} -g 400")));
        for key in ["generation", "rule", "bounds", "digest"] {
            assert_eq!(resumed[key], whole[key], "{source}: {key}");
        }
    }
}

#[test]
fn a_run_stops_where_it_is_stable_and_logs_the_way_there() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| json(lifescope(&format!("run --engine cpu {arguments}")).current_dir(&folder), "");
    let settled = run("--preset r-pentomino --until-stable --csv a.csv --every 500");
    assert_eq!(
        [&settled["generation"], &settled["population"], &settled["stable"]["kind"]],
        [&json!(1103), &json!(116), &json!("settled")]
    );
    assert_eq!(
        fs::read_to_string(folder.path().join("a.csv")).unwrap(),
        "generation,population\n0,5\n500,174\n1000,156\n1103,116\n"
    );
    let ship = json!({"kind": "spaceship", "period": 7, "since": 0, "dx": -1, "dy": 0, "speed": "c/7", "proved": true, "followed_to": null});
    assert_eq!(run("--preset loafer --until-stable")["stable"], ship);
    let gun = run("--preset gosper-glider-gun --until-stable -g 300");
    assert_eq!((&gun["generation"], gun.get("stable")), (&json!(300), Some(&Value::Null)));
}

#[test]
#[cfg(unix)]
fn ctrl_c_writes_the_generation_reached() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| lifescope(&format!("run --engine cpu {arguments}"));
    let source = "--soup 0.3 --size 300x300 --rule 345/2/4";
    let mut endless = run(&format!("{source} -g 1e18 -o end.lifescope --csv /dev/stdout"));
    let mut child = endless.current_dir(&folder).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // Once the log arrives, the run is under way.
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    let saved = json(run("end.lifescope -g 0").current_dir(&folder), "");
    let (generation, message) = (&saved["generation"], String::from_utf8_lossy(&output.stderr));
    assert!(
        output.status.code() == Some(130) && message.contains(&format!("generation {generation}, which is now in end")),
        "{message}"
    );
    assert_eq!(saved["digest"], json(&mut run(&format!("{source} -g {generation}")), "")["digest"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_write_that_runs_out_of_room_leaves_the_old_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.lifescope"), "old").unwrap();
    // A limit on the size of files fails a write as a full disk does.
    let script = r#"trap '' XFSZ; ulimit -f 8; exec "$0" run --soup 0.5 -g 0 --engine cpu -o old.lifescope"#;
    let output =
        with_input(Command::new("sh").args(["-c", script, env!("CARGO_BIN_EXE_lifescope")]).current_dir(&folder), "");
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write old.lifescope"));
    assert_eq!(
        (fs::read(folder.path().join("old.lifescope")).unwrap(), folder.path().read_dir().unwrap().count()),
        (b"old".into(), 1)
    );
}

#[test]
fn failures_name_their_cause_and_spoil_no_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.rle"), "old").unwrap();
    for (arguments, status, cause) in [
        ("run -g 1", 2, "required"),
        ("run --preset glider", 2, "--generations"),
        ("run --preset glider --soup 0.5 -g 1", 2, "cannot be used"),
        ("rnu old.rle", 2, "did you mean 'run'"),
        ("bnech", 2, "did you mean 'bench'"),
        ("run --preset glidr -g 1", 2, "gosper-glider-gun"),
        ("run --soup 1.5 -g 1", 2, "from 0 to 1"),
        ("run --soup 0.5 -g -1", 2, "out of range"),
        ("run --soup 0.5 --size 0x5 -g 1", 2, "0x5"),
        ("run --soup 0.5 --rule B9/S -g 1", 2, "B9/S"),
        ("run --soup 0.5 --rule /2/3 -g 1e18 -o new.cells", 1, "3 states"),
        ("render --preset glider -o a.jpg", 1, ".png, .gif or .mp4"),
        ("render --preset glider -o a.png --pixels 9000x9", 2, "8192"),
        ("render --preset glider -o a.png --theme mauve", 2, "Lagoon"),
        ("render --preset glider -o a.gif --frames 0", 2, "1 or more"),
        ("--live-color red", 2, "#33ccff"),
        ("run missing.rle -g 1 -o old.rle", 1, "missing.rle"),
        ("run old.rle -g 1 -o old.rle", 1, "old.rle, line 1"),
        ("run --preset pulsar --size 9x9 -g 1 -o old.rle", 1, "outside the 9x9 torus"),
        ("run --soup 0.5 --size 2000000000x2000000000 -g 1", 1, "largest grid that fits"),
        ("run --soup 0.5 --size 2000000000x2000000000 --edges open -g 1", 1, "largest grid that fits"),
        ("run --preset acorn -g 1e18 -o nowhere/new.rle", 1, "cannot write"),
        ("run --preset acorn -g 1 --engine gpu", 1, "no graphics adapter"),
        ("--preset acorn", 1, "no window can open"),
    ] {
        if !cfg!(target_os = "linux") && cause.contains("window") {
            continue;
        }
        let output = with_input(without_adapters(&mut lifescope(arguments)).current_dir(&folder), "");
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && message.contains(cause) && output.stdout.is_empty(),
            "{arguments}: {message}"
        );
    }
    assert_eq!(
        (fs::read(folder.path().join("old.rle")).unwrap(), folder.path().read_dir().unwrap().count()),
        (b"old".into(), 1)
    );
}

#[test]
fn at_the_memory_limit_the_generation_reached_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| lifescope(&format!("run --engine cpu {arguments}"));
    let output =
        with_input(run("--preset block --rule seeds -g 1e6 --max-memory 1M -o out.rle").current_dir(&folder), "");
    let saved = json(run("out.rle -g 0").current_dir(&folder), "");
    let generation = &saved["generation"];
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("stopped at generation {generation}")));
    assert_eq!(saved["digest"], json(&mut run(&format!("--preset block --rule seeds -g {generation}")), "")["digest"]);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_bare_command_says_why_and_steps_a_soup() {
    let output = with_input(without_adapters(&mut lifescope("")), "");
    let [result, reason] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(output.status.success() && reason.contains("xvfb") && !reason.contains("panicked"), "{reason}");
    assert!(result.contains("population") && !result.contains("generation  0\n"), "{result}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn bench_climbs_the_whole_ladder_to_one_digest() {
    let report = json(&mut lifescope("bench --size 301x200 --rule B36/S23"), "");
    let results = report["results"].as_array().unwrap();
    let expected =
        json(&mut lifescope("run --soup 0.5 --seed 1 --size 301x200 --rule B36/S23 -g 13 --engine reference"), "");
    assert_eq!(
        Vec::from_iter(results.iter().map(|result| &result["engine"])),
        ["reference", "cpu-single", "cpu", "gpu-baseline", "gpu"]
    );
    assert!(
        results
            .iter()
            .all(|result| result["digest"] == expected["digest"] && result["cells_per_second"].as_f64() > Some(0.0))
    );
    let adapter = report["adapter"].as_str().unwrap();
    assert_eq!(results[4]["software_adapter"], adapter.contains("software adapter"));
    assert!(String::from_utf8(lifescope("adapters").output().unwrap().stdout).unwrap().contains(adapter));
}

#[test]
fn the_printed_shader_is_complete_and_follows_the_rule() {
    let shaders = ["", "--rule seeds", "--vendor nvidia", "--vendor other"].map(|arguments| {
        String::from_utf8(lifescope(&format!("shader {arguments}")).output().unwrap().stdout).unwrap()
    });
    for (index, shader) in shaders.iter().enumerate() {
        assert!(!shaders[..index].contains(shader));
        assert_eq!(wgpu::naga::front::wgsl::parse_str(shader).unwrap().entry_points.len(), 1);
    }
}

#[test]
fn bench_prints_a_markdown_table() {
    let output = with_input(without_adapters(&mut lifescope("bench --size 64x64 --size 99x9 --markdown")), "");
    let text = String::from_utf8(output.stdout).unwrap();
    let table = Vec::from_iter(text.lines().filter(|line| line.starts_with('|')));
    assert_eq!((table[0], table.len()), ("| Engine | 64×64 | 99×9 |", 5), "{text}");
    assert!(table.iter().all(|line| line.matches('|').count() == 4), "{text}");
}

#[test]
fn a_link_is_a_source_and_options_override_it() {
    let digest = |arguments: &str| json(&mut lifescope(&format!("run -g 5 {arguments}")), "")["digest"].clone();
    let link = "https://example.org/#v=1&soup=0.3&seed=4&rule=B36/S23:T50,40";
    assert_eq!(digest(link), digest("--soup 0.3 --seed 4 --rule B36/S23:T50,40"));
    assert_eq!(digest(&format!("{link} --rule B3/S23 --size 30x30")), digest("--soup 0.3 --seed 4 --size 30x30"));
    let refusal = with_input(&mut lifescope("run -g 5 https://example.org/#v=9&preset=glider"), "");
    assert_eq!(refusal.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("version 9"));
}

#[test]
#[ignore = "needs a Vulkan adapter"]
#[cfg(target_os = "linux")]
fn the_selftest_passes_on_vulkan() {
    let result = json(lifescope("selftest").env("WGPU_BACKEND", "vulkan"), "");
    assert!(result["adapter"].as_str().unwrap().contains("Vulkan"), "{result}");
    assert!(result["passed"].as_u64() >= Some(30) && result["failed"] == 0, "{result}");
}
