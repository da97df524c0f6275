//! `search` and `merge`, as a script would use them.

use std::fs;

use serde_json::json;

use super::*;

const RESULTS: [&str; 5] = ["soups", "ranges", "objects", "unsettled", "longest_lived"];

#[test]
fn the_parts_of_a_search_merge_into_the_whole() {
    let folder = tempfile::tempdir().unwrap();
    let search = |options: &str| json(&mut lifescope(&format!("search --root lifescope_ {options}")), "");
    let merge = |files: &str| {
        let mut command = lifescope(&format!("merge {files}"));
        command.current_dir(&folder);
        command
    };
    // The first part was saved by an earlier version.
    fs::copy("tests/fixtures/search-1.json", folder.path().join("a.json")).unwrap();
    fs::write(folder.path().join("b.json"), search("--first 20 --soups 180 --threads 1").to_string()).unwrap();
    fs::write(folder.path().join("c.json"), search("--first 20 --soups 1 --symmetry D8_1").to_string()).unwrap();
    fs::write(folder.path().join("d.json"), "{}").unwrap();

    let whole = search("--soups 200 --threads 3");
    let merged = json(&mut merge("b.json a.json"), "");
    // That version has only the first seed of each kind.
    let without_seeds = |haul: &Value| {
        let mut haul = haul.clone();
        haul["objects"].as_array_mut().unwrap().iter_mut().for_each(|object| object["seeds"] = Value::Null);
        haul
    };
    for key in RESULTS {
        assert_eq!(without_seeds(&merged)[key], without_seeds(&whole)[key], "{key}");
    }
    for (files, cause) in [("a.json a.json", "twice"), ("a.json c.json", "D8_1"), ("d.json", "result of a search")] {
        let message = complaint(&mut merge(files), "");
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupted_search_delivers_the_soups_done_and_says_where_to_go_on() {
    let mut endless = lifescope("search --root a --first 7 --soups 1e12 --engine cpu --json");
    let child = endless.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let ticks_used = || {
        let status = fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
        status.split(' ').nth(13).unwrap().parse::<u64>().unwrap()
    };
    while ticks_used() < 100 {
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    let part: Value = serde_json::from_slice(&output.stdout).unwrap();
    let done = part["soups"].as_u64().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(130) && message.contains(&format!("--first {} ", 7 + done)), "{message}");
    let again = json(&mut lifescope(&format!("search --root a --first 7 --soups {done} --engine cpu")), "");
    assert_eq!(part["objects"], again["objects"]);
}

#[test]
fn a_result_of_version_2_opens_whole() {
    let stored: Value = serde_json::from_slice(&fs::read("tests/fixtures/search-2.json").unwrap()).unwrap();
    let opened = json(&mut lifescope("merge tests/fixtures/search-2.json"), "");
    let fresh = json(&mut lifescope("search --root lifescope_ --soups 120"), "");
    for key in RESULTS {
        assert!(opened[key] == stored[key] && fresh[key] == stored[key], "{key}");
    }
    let ship = stored["objects"].as_array().unwrap().iter().find(|object| object["apgcode"] == "xq4_6frc").unwrap();
    assert_eq!(
        [&ship["period"], &ship["speed"], &ship["seeds"]],
        [&json!(4), &json!("c/2"), &json!(["lifescope_105"])]
    );
}

#[test]
fn a_search_that_is_killed_again_and_again_ends_as_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("haul.json");
    let search = |soups: &str| {
        let mut command =
            lifescope(&format!("search --root k --first 5 --engine cpu --threads 2 -o haul.json {soups}"));
        command.current_dir(&folder);
        command
    };
    let stored = || fs::read(&file).ok().map(|bytes| serde_json::from_slice::<Value>(&bytes).unwrap());
    let soups_stored = || stored().map_or(0, |haul| haul["soups"].as_u64().unwrap());
    for delay in [0, 37, 140] {
        let before = soups_stored();
        let mut endless = search("").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while soups_stored() == before {
            assert_eq!(endless.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        std::thread::sleep(std::time::Duration::from_millis(delay));
        endless.kill().and_then(|()| endless.wait()).unwrap();
    }
    let soups = format!("--soups {}", soups_stored() + 500);
    let resumed = json(&mut search(&soups), "");
    let unbroken = json(&mut lifescope(&format!("search --root k --first 5 --engine cpu {soups}")), "");
    let once_more = json(&mut search(&soups), "");
    for key in RESULTS {
        assert!([&resumed, &once_more, &stored().unwrap()].iter().all(|haul| haul[key] == unbroken[key]), "{key}");
    }
}

#[test]
fn an_old_search_on_hexagons_gets_one_code_for_each_object() {
    let counts = |command: &str| {
        let haul = json(&mut lifescope(command), "");
        let fields = |object: &Value| json!([object["apgcode"], object["count"], object["seed"]]);
        Vec::from_iter(haul["objects"].as_array().unwrap().iter().map(fields))
    };
    let old = counts("merge tests/fixtures/search-1-hexagonal.json");
    assert_eq!(old, counts("search --root a --soups 40 --rule B2/S34H"));
    assert_eq!(old[0], json!(["xp2_3", 132, "a0"]));
    assert!(complaint(&mut lifescope("search --root a --rule B3/S23:T20,20"), "").contains("its own grid"));
}

#[test]
fn a_file_that_is_not_of_this_search_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("haul.json");
    let haul = fs::read("tests/fixtures/search-1.json").unwrap();
    for (contents, options, cause) in [
        (&haul[..], "--root other", "root 'lifescope_'"),
        (&haul, "--root lifescope_ --symmetry C2_1", "C2_1"),
        (&haul, "--root lifescope_ --rule B36/S23", "B36/S23"),
        (&haul[..100], "--root lifescope_", "not the result of a search"),
        (b"x = 3, y = 1\n3o!", "--root lifescope_", "not the result of a search"),
    ] {
        fs::write(&file, contents).unwrap();
        let message =
            complaint(lifescope(&format!("search --soups 30 -o haul.json {options}")).current_dir(&folder), "");
        assert!(message.contains(cause) && fs::read(&file).unwrap() == contents, "{message}");
    }
    assert!(complaint(&mut lifescope("search --root a -o -"), "").contains("no ordinary file"));
}

#[test]
fn a_rare_find_is_told_while_the_search_goes_on() {
    let mut endless = lifescope("search --root other_ --first 251823 --engine cpu");
    let mut child = endless.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = std::io::BufRead::lines(std::io::BufReader::new(child.stderr.take().unwrap()));
    let find = lines.find(|line| line.as_ref().unwrap().contains("yl144")).unwrap().unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(find.starts_with("Rare find: ") && find.ends_with("in soup other_251823"), "{find}");
}
