//! Patterns that only a tree can hold, on the command line.

use std::fs;

use super::*;

/// A macrocell file of a square of 2^`level` cells on a side, in which every 8×8 cells hold one blinker.
pub(super) fn field_of_blinkers(level: u32) -> String {
    let branches = (4..=level).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    format!("[M2]\n$$..***$\n{}", String::from_iter(branches))
}

#[test]
fn populations_beyond_64_bits_are_exact_in_json_and_csv() {
    let population = 3u128 << 94;
    for (arguments, expected) in [
        ("info - --json", format!("\"population\":{population}")),
        ("run - -g 1e12 --json", format!("\"population\":{population}")),
        ("run - -g 2^40 --json", "\"digest\":null".into()),
        ("run - -g 2^40 --every 2^39 --csv -", format!("549755813888,{population}1099511627776,{population}")),
    ] {
        let output = with_input(&mut lifescope(arguments), &field_of_blinkers(50));
        let text = String::from_iter(String::from_utf8(output.stdout).unwrap().split_whitespace());
        assert!(output.status.success() && text.contains(&expected), "{arguments}: {text}");
    }
}

#[test]
fn a_tree_is_saved_as_a_tree_and_refused_by_what_would_expand_it() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| json(lifescope(&format!("run {arguments}")).current_dir(&folder), "");
    fs::write(folder.path().join("start.mc"), field_of_blinkers(30)).unwrap();
    let expected = run("start.mc -g 1001");
    for name in ["a.mc", "a.mc.gz", "a.lifescope"] {
        run(&format!("start.mc -g 500 -o {name}"));
        assert!(folder.path().join(name).metadata().unwrap().len() < 2000);
        let found = run(&format!("{name} -g 501"));
        assert!(["generation", "population", "bounds"].iter().all(|key| found[key] == expected[key]), "{name}");
    }
    for arguments in ["-g 1 -o a.rle", "-g 1 --engine cpu", "-g 1 --engine reference"] {
        let output = with_input(lifescope(&format!("run start.mc {arguments}")).current_dir(&folder), "");
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("too large to expand"), "{arguments}");
    }
    assert!(!folder.path().join("a.rle").exists());
}
