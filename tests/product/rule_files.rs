//! Finding rule files, carrying them in other files, zip files, and History.

use std::fs;
use std::path::Path;

use super::folder::Folder;
use super::*;

const PATTERN: &str = "x = 1, y = 1, rule = Turn\nA!\n";

/// Under this rule a lone cell in state 1 goes to `state`, and stays there.
fn rule_giving(state: u8) -> String {
    format!("@RULE Turn\nA remark.\n@TABLE\nn_states:9\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,{state}\n")
}

#[test]
#[cfg(target_os = "linux")]
fn the_nearest_rule_file_counts_and_a_missing_one_lists_where_it_was_sought() {
    let folder = Folder::new();
    folder.write("patterns/a.rle", PATTERN);
    folder.write("named/nothing", "");
    let message = folder.refusal("patterns/a.rle --rules named");
    for place in ["Turn.rule", "/patterns,", "/named,", "/data/lifescope/rules,", "/usr/share/golly/Rules"] {
        assert!(message.contains(place), "{message}");
    }
    for (state, place) in (2..).zip([".golly/Rules", "data/lifescope/rules", "named", "patterns"]) {
        folder.write(&format!("{place}/Turn.rule"), rule_giving(state));
        assert_eq!(folder.stepped("patterns/a.rle --rules named"), format!("{}!", char::from(b'@' + state)));
    }
    folder.write("patterns/a.rle", format!("{PATTERN}\n{}", rule_giving(8)));
    assert_eq!(folder.stepped("patterns/a.rle --rules named"), "H!");
    assert_eq!(folder.stepped("patterns/a.rle --rule Turn:T9,9"), "H!");
    assert!(folder.refusal("patterns/a.rle -o named/Turn.rule").contains("cannot write .rule"));
    assert_eq!(folder.stepped("--soup 1 --size 1x1 --edges open --rule Turn --rules named"), "D!");
}

#[test]
fn the_older_formats_and_untidy_files_are_read() {
    let table = rule_giving(2);
    let tree = "num_states=3\nnum_neighbors=4\nnum_nodes=5\n1 0 2 2\n2 0 0 0\n3 1 1 1\n4 2 2 2\n5 3 3 3\n";
    let utf16 = Vec::from_iter(format!("\u{feff}{table}").encode_utf16().flat_map(u16::to_le_bytes));
    for (name, contents) in [
        ("Turn.table", table.split_once("@TABLE").unwrap().1.into()),
        ("Turn.tree", tree.into()),
        ("Turn.rule", format!("@RULE Turn\n@TREE\n{tree}").into_bytes()),
        ("Turn.rule", format!("\u{feff}{}", table.replace('\n', " \r\n")).into_bytes()),
        ("Turn.rule", table.replace('\n', "\r").replace("1,0,0,0,0,2", "100002 # no commas").into_bytes()),
        ("Turn.rule", utf16),
    ] {
        let folder = Folder::new();
        folder.write("a.rle", PATTERN);
        folder.write(name, contents);
        assert_eq!(folder.stepped("a.rle"), "B!", "{name}");
    }
}

#[test]
fn a_name_leads_out_of_no_folder() {
    let folder = Folder::new();
    folder.write("Turn.rule", rule_giving(2));
    folder.write("patterns/inner/Turn.rule", rule_giving(2));
    for name in ["../Turn", "inner/Turn", "..\\Turn", &folder.0.path().join("Turn").display().to_string()] {
        folder.write("patterns/a.rle", PATTERN.replace("Turn", name));
        assert!(!folder.refusal("patterns/a.rle").contains(".rule"), "{name}");
    }
}

#[test]
fn a_faulty_rule_file_is_reported_with_its_line_and_one_that_would_explode_is_refused() {
    let folder = Folder::new();
    folder.write("a.rle", PATTERN);
    let all = Vec::from_iter((0..256).map(|state| state.to_string())).join(",");
    let explosive = format!(
        "@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:permute\nvar a={{{all}}}\nvar b={{a}}\nvar c={{a}}\n1,a,a,b,b,c,c,0,0,2"
    );
    for (text, cause) in [
        (rule_giving(9), "Turn.rule, line 7: \"9\" is neither a variable nor a state"),
        (rule_giving(2).replace(",0,2", ",2"), "line 7: a transition needs 5 states"),
        (rule_giving(2).replace("none", "rotate8"), "line 6: the symmetries of vonNeumann are"),
        (rule_giving(2).replace(":9", ":257"), "line 4: n_states must be from 2 to 256"),
        (rule_giving(2).replace("1,0,0", "0,0,0"), "brings empty space to life"),
        ("@RULE Turn\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n1 0 1\n2 0 5".into(), "line 7"),
        ("@RULE Turn\n@COLORS\n1 2 3 4".into(), "neither a @TABLE nor a @TREE"),
        (explosive, "line 8: its repeated variables make more than"),
    ] {
        folder.write("Turn.rule", text);
        let message = folder.refusal("a.rle");
        assert!(message.contains(cause), "{message}");
    }
    folder.write("a.rle", format!("#C A comment.\n{PATTERN}{}", rule_giving(9)).replace('\n', "\r\n"));
    assert!(folder.refusal("a.rle").contains("a.rle, line 10:"));
    assert!(folder.refusal("Turn.rule").contains("Turn.rule"));
}

#[test]
fn saved_files_carry_their_rule() {
    let folder = Folder::new();
    folder.write("from/a.rle", PATTERN);
    folder.write("from/Turn.rule", rule_giving(5));
    assert!(folder.run("from/a.rle -g 0 -o a.lifescope").status.success());
    fs::remove_file(folder.0.path().join("from/Turn.rule")).unwrap();
    assert!(folder.run("a.lifescope -g 0 -o b.rle").status.success());
    assert_eq!([folder.stepped("a.lifescope"), folder.stepped("b.rle")], ["E!"; 2]);
    assert!(fs::read_to_string(folder.0.path().join("b.rle")).unwrap().contains("A remark."));
    assert!(folder.run("b.rle -g 0 -o c.mc").status.success());
    assert_eq!(folder.stepped("c.mc"), "E!");
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/snapshot-with-rule.lifescope");
    folder.write("stored", fs::read(stored).unwrap());
    assert_eq!(folder.stepped("stored"), "E!");
}

#[test]
fn a_zip_file_opens_its_pattern_or_lists_them() {
    let folder = Folder::new();
    let rule = rule_giving(3);
    let from_a_mac =
        [("__MACOSX/x/._a.rle", "junk"), ("x/._Turn.rule", "junk"), ("x/.DS_Store", ""), ("README", "Hello")];
    folder
        .zip("one.zip", &[&from_a_mac[..], &[("x/a.rle", PATTERN), ("x/Turn.rule", &rule), ("x/go.lua", "")]].concat());
    assert_eq!(folder.stepped("one.zip"), "C!");

    folder.zip("two.zip", &[("x/b.rle", "2o$2o!"), ("a.rle", PATTERN), ("Turn.rule", &rule)]);
    assert!(folder.refusal("two.zip").ends_with("--entry:\n  a.rle\n  x/b.rle\n"));
    assert_eq!(
        ["a.rle", "b.rle", "x/b.rle"].map(|entry| folder.stepped(&format!("two.zip --entry {entry}"))),
        ["C!", "2o$2o!", "2o$2o!"]
    );
    assert!(folder.refusal("two.zip --entry c.rle").contains("x/b.rle"));

    folder.zip("near.zip", &[("a/Turn.rule", &rule_giving(2)), ("b/Turn.RULE", &rule), ("b/a.rle", PATTERN)]);
    assert_eq!(folder.stepped("near.zip"), "C!");
    folder.zip("empty.zip", &[]);
    assert!(folder.refusal("empty.zip").contains("holds no pattern"));
    folder.zip("script.zip", &[("go.lua", "local g = golly()"), ("notes.txt", "Run it.")]);
    assert!(folder.refusal("script.zip").contains("go.lua: this is a script"));
    folder.zip("bomb.zip", &[("a.rle", &"b".repeat(101 << 20))]);
    assert!(folder.refusal("bomb.zip").contains("limit of 100 MiB"));
    folder.write("cut.zip", &fs::read(folder.0.path().join("two.zip")).unwrap()[..200]);
    assert!(folder.refusal("cut.zip").contains("cut off or damaged"));
}

#[test]
fn history_keeps_its_states_unless_the_plain_rule_is_asked_for() {
    let folder = Folder::new();
    folder.write("wall.rle", "x = 4, y = 1, rule = LifeHistory\nCAAF!");
    assert_eq!(folder.stepped("wall.rle"), ".A$DABF$.A!");
    for file in ["wall.rle", "wall.mc", "wall.lifescope"] {
        folder.json(&format!("run wall.rle -g 0 -o {file}"));
        assert_eq!(folder.stepped(&format!("{file} --rule Life")), "o$o$o!");
        assert_eq!(folder.json(&format!("run {file} --rule Life -g 0"))["warnings"][0]["kind"], "states_changed");
    }
}

#[test]
fn a_rule_file_wins_over_a_nickname_and_may_have_a_slash_or_come_first() {
    let folder = Folder::new();
    for (name, file) in [("HighLife", "HighLife.rule"), ("B1/S0R", "B1_S0R.rule")] {
        folder.write(file, rule_giving(4).replace("Turn", name).replace("1,0,0,0,0,4", "var one={1]\none,0,0,0,0,4"));
        folder.write("a.rle", PATTERN.replace("Turn", name));
        assert_eq!(folder.stepped("a.rle"), "D!");
    }
    let rule = rule_giving(5);
    for post in [
        format!("Rule:\n[code]{rule}[/code]\nand\n[code]\n#CXRLE Pos=7,7\n{PATTERN}[/code]"),
        format!("{rule}#CXRLE Pos=7,7\n{PATTERN}"),
    ] {
        folder.write("post.txt", post);
        assert_eq!(
            (folder.stepped("post.txt"), folder.json("info post.txt")["bounds"]["x"].as_i64()),
            ("E!".into(), Some(7))
        );
    }
}

#[test]
fn every_grid_is_kept_by_the_options_and_in_files() {
    let folder = Folder::new();
    for grid in ["K30*+1,20", "K30,20*", "C30,20", "S30", "T30+5,20", "T30,20-2", "T0,20", "P30,0"] {
        for file in ["a.rle", "a.mc", "a.lifescope"] {
            let made = json(
                lifescope(&format!("run --soup 0.4 --rule B3/S23:{grid} -g 5 --engine cpu -o {file}"))
                    .current_dir(&folder.0),
                "",
            );
            let read = json(lifescope(&format!("run {file} -g 0 --engine cpu")).current_dir(&folder.0), "");
            assert_eq!(read["rule"], format!("B3/S23:{grid}"));
            assert_eq!(read["digest"], made["digest"], "{grid} in {file}");
        }
    }
    assert!(
        folder
            .refusal("--soup 0.4 --rule R5,C0,M1,S34..58,B34..45,NM:K30*,20")
            .contains("cannot run on a 30x20 Klein bottle")
    );
    for (options, grid) in
        [("K30*,20 --size 40x40", "K40*,40"), ("T30+5,20 --size 40x40", "T40+5,40"), ("T0,20 --edges dead", "P0,20")]
    {
        let result = json(&mut lifescope(&format!("run --preset glider -g 0 --rule B3/S23:{options}")), "");
        assert_eq!(result["rule"], format!("B3/S23:{grid}"));
    }
}

/// The results are those of `bgolly` 5.1, which is newer than the one that Debian has.
#[test]
fn investigator_runs_as_in_golly() {
    let start = "AAMAA4.AI3A$A4.PKQ3.A$CA.A3.H$2.2A.2A.A2.A.A$.A.2A.A2.F2A$3A.A.N3.2A$4.OA.AJ.3AT$.3A2.4A.2A$A.A.S3.A.A.AD$\
        2.5AL2A3.R$3.E.2A3.A.B$.G2.A2.A3.A.A$2.2A4.2A.A.A$5.A.A4.2A!";
    let on_squares = "2.2A5.2A$2.2A4.4A$.ALA2.2A.AI2A$.3A.PJQ4A$C5.AHA2.A$6.2A.A$5.A.2AG$3.A.ANA.A$3.AO.A.K4.S$3.A$\
        4.T3.A4.DA$5.A.MA4.RA$3.E2.3A3.BA$.F4$12.A$10.2A.A$10.2A.A$11.2A!";
    let on_hexagons = "4.A$5.2A2.A3.A$.3A2.A3.2A$2A.2A2.4A4.A$.2ALA2.2A2.IA.A$.A2.A.PJQ3A.A.2A$.CA2.3AHA2.2A.A$3.A4.A.A$\
        2.2A.2A3.G$3.A2.AN2A7.A$4.AO.A.KA3.S2.A.A$12.A2.A3.A$5.T.A4.A.D3.A$5.3AM3A.AR4A$4.E.2A.3A.B.2A$2.F9.A3.A$15.A$9.A!";
    for (rule, expected) in [("Life", on_squares), ("B2/S34H", on_hexagons)] {
        for engine in ["cpu", "hashlife", "reference"] {
            let input = format!("x = 14, y = 14, rule = {rule}Investigator\n{start}");
            let output = with_input(&mut lifescope(&format!("run - -g 25 --engine {engine} -o -")), &input).stdout;
            assert_eq!(String::from_iter(String::from_utf8(output).unwrap().lines().skip(2)), expected, "{engine}");
        }
    }
}
