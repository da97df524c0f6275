//! Ordinary input opens, and whatever is ambiguous gets a warning.

use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};

use super::folder::Folder;
use super::*;

const GLIDER: [(u32, u32); 5] = [(2, 1), (3, 2), (1, 3), (2, 3), (3, 3)];

fn kinds(result: &Value) -> Vec<&str> {
    result["warnings"].as_array().unwrap().iter().map(|warning| warning["kind"].as_str().unwrap()).collect()
}

#[test]
fn a_picture_of_two_colours_is_its_figure() {
    let folder = Folder::new();
    let formats = [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Gif, ImageFormat::WebP];
    for (format, (figure, ground, warnings)) in formats.into_iter().cycle().zip([
        ([0, 255, 0], [255; 3], &[][..]),
        ([0; 3], [255; 3], &[]),
        ([255; 3], [0, 0, 90], &["picture_colours"]),
        ([255, 255, 0], [250; 3], &[]),
        ([20; 3], [60; 3], &[]),
    ]) {
        let mut file = Cursor::new(Vec::new());
        let pixel = |x, y| Rgb(if GLIDER.contains(&(x, y)) { figure } else { ground });
        RgbImage::from_fn(6, 6, pixel).write_to(&mut file, format).unwrap();
        folder.write("picture", file.into_inner());
        let result = folder.json("info picture");
        assert_eq!((result["population"].as_u64(), kinds(&result)), (Some(5), warnings.to_vec()), "{format:?}");
    }
}

#[test]
fn an_entry_is_chosen_by_its_number() {
    let folder = Folder::new();
    folder.write("three.txt", "First\n[code]3o![/code]\nthen\n#N Block\nx = 2, y = 2\n2o$2o!\nand\nxq4_153\n");
    folder.zip("two.zip", &[("a.rle", "3o!"), ("b.rle", "2o$2o!")]);
    for (source, population, warnings) in
        [("three.txt", 3, 1), ("three.txt --entry 2", 4, 1), ("three.txt --entry 3", 5, 0), ("two.zip --entry 2", 4, 0)]
    {
        let result = folder.json(&format!("info {source}"));
        assert_eq!(
            (result["population"].as_u64(), kinds(&result)),
            (Some(population), vec!["several_patterns"; warnings])
        );
    }
    assert!(folder.refusal("three.txt --entry 4").contains("end with number 3"));
}

#[test]
fn what_catagolue_gives_opens_as_an_argument() {
    let folder = Folder::new();
    let digest = |source: &str| folder.json(&format!("run {source} -g 1.5e1"))["digest"].clone();
    assert_eq!(
        digest("https://example.org/hashsoup/D2_+1/mine_7/b36s23"),
        digest("--search-seed mine_7 --symmetry D2_+1 --rule HighLife")
    );
    assert_eq!(folder.stepped("xp2_7"), "3o!");
    assert_eq!(folder.stepped("https://example.org/object/xq1_003_33_03/g4b2s"), "CBA$CBA!");
    assert_eq!(folder.json("run xs4_33 -g 0 --rule g3r2b4t5s10t19")["rule"], "R2,C3,M1,S10..19,B4..5,NM");
}

#[test]
fn an_archive_that_is_no_zip_is_named() {
    let folder = Folder::new();
    let mut tar = [b"a.rle".as_slice(), &[0; 252], b"ustar", &[0; 250], b"x = 3, y = 1\n3o!\n"].concat();
    tar.resize(1024, 0);
    folder.write("a.tar", tar);
    assert!(folder.refusal("a.tar").contains("tar archive"));
}

#[test]
fn every_command_lists_its_warnings() {
    let folder = Folder::new();
    folder.write("a.rle", "x = 2, y = 2\n2o$2o");
    for command in ["run a.rle -g 1", "census a.rle", "info a.rle"] {
        assert_eq!(kinds(&folder.json(command)), ["missing_end"], "{command}");
    }
    for first in [0, 5] {
        let result = folder.json(&format!("search --root a --soups 2 --first {first}"));
        assert!(kinds(&result).is_empty());
        folder.write(&format!("{first}.json"), result.to_string());
    }
    assert_eq!(kinds(&folder.json("merge 0.json 5.json")), ["soups_missing"]);
    assert!(kinds(&folder.json("sweep --densities 0.5 --seeds 1 --size 16x16")).is_empty());
}

#[test]
fn patterns_in_a_row_are_not_merged() {
    let folder = Folder::new();
    for text in [
        "!Name: A\n.O.\n..O\nOOO\n!Name: B\nOO\nOO\n",
        "Glider:\n.O.\n..O\nOOO\n\nBlock:\nOO\nOO\n",
        "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n#Life 1.06\n0 0\n0 1\n1 0\n1 1\n",
        "#Life 1.05\n#P 0 0\n.*\n..*\n***\n\n#Life 1.05\n#P 0 0\n**\n**\n",
        "#MCell 4.00\n#L .A$..A$3A\n#MCell 4.00\n#L AA$AA\n",
    ] {
        folder.write("two", text);
        let (first, second) = (folder.json("info two"), folder.json("info two --entry 2"));
        assert_eq!((first["population"].as_u64(), kinds(&first)), (Some(5), vec!["several_patterns"]), "{text}");
        assert_eq!((second["population"].as_u64(), kinds(&second)), (Some(4), vec![]), "{text}");
    }
}

#[test]
fn lines_that_have_no_effect_are_pointed_out() {
    let folder = Folder::new();
    for (text, warnings) in [
        ("!Rule: B36/S23\n.O.\n..O\nOOO\n", &["line_ignored"][..]),
        ("!Rule: 23/3\n.O.\n..O\nOOO\n!The end\n\n", &[]),
        (".O.\n..O\n!More\nOOO\n", &["line_ignored"]),
        (".O.\n..O\nOOO\n\nBlinker:\nOOO\n", &["line_ignored"]),
    ] {
        folder.write("rows", text);
        let result = folder.json("info rows");
        assert_eq!((result["population"].as_u64(), kinds(&result)), (Some(5), warnings.to_vec()), "{text}");
    }
}

#[test]
fn rle_opens_without_its_header_or_line_breaks() {
    let folder = Folder::new();
    folder.write("states", ".A$2.C$3A!\n");
    assert_eq!(folder.json("run states --rule LifeHistory -g 0")["population"], 5);
    folder.write("line", "#N Glider #C It flies. x = 3, y = 3, rule = B36/S23 bo$2bo$3o!");
    let result = folder.json("info line");
    assert_eq!((&result["name"], &result["rule"]), (&"Glider".into(), &"B36/S23".into()));
    assert_eq!(result["population"], 5);
}

#[test]
fn a_pattern_with_a_part_missing_is_refused() {
    let folder = Folder::new();
    for text in ["x = 9, y = 5\n9o$3o$\n...\n4o!\n", "x = 9, y = 5\n9o$3o$\n…\n4o!\n", "[M2]\n$$..*$.*"] {
        folder.write("part", text);
        assert!(folder.refusal("part").contains("cut off"), "{text}");
    }
}
