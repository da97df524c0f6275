//! What is saved opens again as the same universe, and no save costs the user anything.

use super::folder::Folder;
use super::*;

const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!";
const RULE: &str = "@RULE Rise\n# A remark\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n0,0,0,1,0,1\n@ICONS\ncircles\n";

#[test]
fn a_save_in_place_keeps_notes_and_a_rule_whole() {
    let folder = Folder::new();
    folder.write("a.rle", format!("x = 1, y = 1, rule = Rise\no! My notes\ngo on here\n{RULE}"));
    for _ in 0..2 {
        folder.json("run a.rle -g 1 -o a.rle");
    }
    let saved = folder.read("a.rle");
    assert!(saved.contains("#C My notes\n#C go on here\n") && saved.ends_with(&format!("o$o$o!\n\n{RULE}")), "{saved}");
}

#[test]
fn a_save_in_place_that_would_lose_anything_is_refused() {
    let folder = Folder::new();
    folder.zip("zip.rle", &[("a.rle", GLIDER)]);
    for (name, contents) in [
        ("two.rle", format!("{GLIDER}\n{GLIDER}").into_bytes()),
        ("post.rle", format!("Look at this\n{GLIDER}").into()),
        ("block.rle", format!("[code]{GLIDER}[/code]\nThanks").into()),
        ("among.rle", "x = 3, y = 3\nbo$2bo$\n#C why\n3o!".into()),
        ("rule.rle", format!("{GLIDER}\n{RULE}").into()),
        ("latin.rle", [b"#O Ren\xe9\n", GLIDER.as_bytes()].concat()),
        ("words.cells", "!\nOO\nOO\nFound it yesterday".into()),
        ("frames.mc", "[M2]\n#FRAMES 1 0 2^3\n*$\n4 1 0 0 0\n#FRAME 0 2".into()),
    ] {
        folder.write(name, contents);
    }
    for name in folder.names() {
        let before = folder.read(&name);
        assert!(folder.refusal(&format!("{name} -o {name} --lossy")).contains("would destroy"), "{name}");
        assert_eq!(folder.read(&name), before);
    }
}

#[test]
fn a_file_opens_again_as_the_same_universe_or_is_refused_before_the_run() {
    let folder = Folder::new();
    folder.write("rules/Rise.rule", RULE);
    for (rule, refused) in [
        ("B3/S23", &[][..]),
        ("B36/S23", &["cells"]),
        ("B3/S23:T40,40", &["cells"]),
        ("B03/S23", &["cells", "lif", "mc"]),
        ("R2,C0,M1,S5..9,B4..6,NM", &["cells", "mc"]),
        ("Rise", &["cells", "lif"]),
    ] {
        for ending in ["rle", "cells", "lif", "mc", "lifescope"] {
            let options = format!("--preset lwss --rule {rule} --rules rules -o a.{ending}");
            if refused.contains(&ending) {
                assert!(folder.refusal(&format!("{options} --until-stable")).contains("--lossy"), "{options}");
                assert_eq!(folder.json(&format!("run {options} -g 1 --lossy"))["warnings"][0]["kind"], "lossy");
                continue;
            }
            let made = folder.json(&format!("run {options} -g 9"));
            let read = folder.json(&format!("run a.{ending} -g 0"));
            for key in ["digest", "generation", "rule"] {
                assert_eq!(read[key], made[key], "{options}");
            }
        }
    }
    for ending in ["json", "npy", "mp4", "rule"] {
        assert!(folder.refusal(&format!("--preset glider -o a.{ending}")).contains(".rle, .cells, .lif or .mc"));
    }
}

#[test]
fn a_result_that_cannot_be_written_as_asked_survives() {
    let folder = Folder::new();
    let output =
        lifescope("run --preset gosper-glider-gun -g 2^40 -o g.rle --json").current_dir(&folder.0).output().unwrap();
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &result["warnings"][0]["kind"]), (Some(1), &"saved_elsewhere".into()));
    assert_eq!(folder.names(), ["g.rle.lifescope"]);
    assert_eq!(folder.json("info g.rle.lifescope")["population"], result["population"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_or_a_limit_on_files_leaves_the_result_and_no_draft() {
    let folder = Folder::new();
    assert_eq!(folder.run("--preset acorn -g 20000 --csv /dev/full -o keep.rle").status.code(), Some(1));
    assert_eq!(folder.json("info keep.rle")["generation"], 20000);
    let script = "ulimit -f 100; $0 run --soup 0.5 --size 512x512 -g 0 -o soup.lif";
    let mut limited = Command::new("sh");
    limited.args(["-c", script, env!("CARGO_BIN_EXE_lifescope")]).current_dir(&folder.0);
    assert_eq!(with_input(&mut limited, "").status.code(), Some(1));
    assert_eq!(folder.names(), ["keep.rle", "soup.lif.lifescope"]);
}

/// Saving these cells as text takes many seconds, so the signals come in the middle of it.
#[test]
#[cfg(target_os = "linux")]
fn a_signal_during_a_save_leaves_no_draft() {
    for (signal, side, left) in [("INT", 16384, &[][..]), ("TERM", 4096, &["a.rle.gz"])] {
        let folder = Folder::new();
        let mut command = lifescope(&format!("run --soup 0.5 --size {side}x{side} -g 0 --engine cpu -o a.rle.gz"));
        let mut child = command.current_dir(&folder.0).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let is_written = |name: &String| folder.0.path().join(name).metadata().is_ok_and(|file| file.len() > 0);
        while !folder.names().iter().any(is_written) {
            std::thread::yield_now();
        }
        while child.try_wait().unwrap().is_none() {
            Command::new("kill").args([format!("-{signal}"), child.id().to_string()]).status().unwrap();
        }
        assert_eq!(
            (child.wait().unwrap().code(), folder.names()),
            (Some(130), Vec::from_iter(left.iter().map(|name| name.to_string())))
        );
    }
}

#[test]
fn an_outdated_placement_in_a_comment_is_not_saved() {
    let folder = Folder::new();
    folder.write("old.rle", "#C Lifescope: Pos=-33,-16 Gen=100\nx = 3, y = 1\n3o!\n");
    for name in ["new.cells", "new.lif"] {
        let saved = folder.json(&format!("run old.rle -g 0 -o {name}"));
        let opened = folder.json(&format!("run {name} -g 0"));
        assert_eq!((&opened["digest"], &opened["generation"]), (&saved["digest"], &saved["generation"]));
    }
}

#[test]
fn a_save_that_would_open_under_another_rule_is_refused() {
    let (folder, other) = (Folder::new(), Folder::new());
    let table = "@RULE WireWorld\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:none\n0,0,0,1,0,1\n";
    other.write("WireWorld.rule", table);
    folder.write("wire.rle", "x = 3, y = 1, rule = WireWorld\nBAC!\n");
    let output = folder.run(&format!("wire.rle -g 1 -o {}/wire.rle", other.0.path().display()));
    assert!(String::from_utf8_lossy(&output.stderr).contains("not the built-in rule"));
    assert_eq!(other.names(), ["WireWorld.rule"]);
    folder.json("run wire.rle -g 1 -o later.rle");

    let output = folder.run(&format!("wire.rle -g 1 --lossy -o {}/wire.rle", other.0.path().display()));
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("not the built-in rule"));
    folder.json(&format!("run wire.rle -g 0 -o {}/wire.lifescope", other.0.path().display()));
    assert_eq!(other.json("run wire.lifescope -g 1")["digest"], folder.json("run wire.rle -g 1")["digest"]);
}
