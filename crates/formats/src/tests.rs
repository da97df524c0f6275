use std::path::Path;

use lifescope_core::grid::{Cells, Point, Run, Topology};
use lifescope_engine::{Backend, Universe};
use lifescope_testing::*;

use super::presets::Behaviour;
use super::*;

fn read(text: impl AsRef<[u8]>) -> Vec<(i64, i64)> {
    points(Pattern::parse(text).unwrap().cells())
}

#[test]
fn untidy_files_read_like_clean_ones() {
    let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
    for text in [
        &b"x = 3, y = 3, rule = B3/S23\nbob$2bo$3o!\n"[..],
        b"x=3,y=3,rule=b3s23,\r\nbob$2\r\nbo$3o!",
        b"#C caf\xe9\rx = 3, y = 3\rbo$2bo$3o",
        b"\xef\xbb\xbf\n\n   X = 1, Y = 900, Rule = 23/3\n   bo$2\n   bo$\n#C here too\n3o!\nx = 1, y = 1\no!",
        b"bo$2bo$3o!",
        b"!Name: Glider\r\n.O\r\n!between rows\r\n..O\r\nOOO",
        b"[code]\n  .*.\n  ..*\n  ***\n[/code]",
        b"#Life 1.05\n#N\n#P\n.*\n\n..*\n#P 0 2\n***",
        b"#Life 1.06\n1 0\n 2 1\n+0 2\n1 2\n2 2\n2 2",
        b"1 0\n2 1\n0 2\n1 2\n2 2",
        b"#MCell 4.20\n#RULE 23/3\n#L .A$2.\n#L C$3A",
        b"xq4_456",
        b"x=3, y=3, h=-1, v=-1\nbo$2bo$3o!",
        b"...\nI found this:\nx = 3, y = 3\nbo$2bo$3o!",
        b"...\n[code]bo$2bo$3o![/code]",
        b"! with counts\n.O\n2.O\n3O",
        b"x = 3, y = 3\nbo$2bo$3o!\0\0\0",
        b"x = 3, y = 3, rule = LifeSuper\n.pA$2.A$3A!",
        b"x = 3, y = 3, rule = /2/99 .pA$2.qB$3A!",
        b"\xff\xfeb\0o\0$\x002\0b\0o\0$\x003\0o\0!\0",
        b"\xfe\xff\0b\0o\0$\x002\0b\0o\0$\x003\0o\0!",
        b"bobbbbbbbb\n$2bo$3o\nsorry",
        b"x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        b"Look at this:\n[code]x = 3, y = 3\nbo$2bo$3o[/code]\nNice, is it not?",
        b"```\nx = 3, y = 3\n.A$2.x$3o\n```",
        b"x\xc2\xa0= 3, y = 3\nbo$2bo$3o\nFound it yesterday.",
        b".x.\n..x\nxxx",
        b"![a picture](a.png)\n\nHere:\n\n```\nx = 3, y = 3\nbo$2bo$3o!\n```",
        b"Under `B3/S23`, try `bo$2bo$3o!` and see.",
        b".o.$\n..o$\nooo!",
        b"#P -5 -5\n#R 22 -35\nx = 3, y = 3\nbo$2bo$3o!",
        b"#Life 1.05\n#D An old file\n#N\nx = 3, y = 3\nbo$2bo$3o!",
        b"#N Glider\n#C Found in 1969\n.O\n..O\nOOO",
        b".O\n    ..O\n    OOO",
        b"See\nhttps://example.org/object/xq4_456/b3s23",
        b"oh, a ship\nx = 3, y = 3\nbo$2bo$\nooo\nboo hoo, so long",
    ] {
        assert_eq!(read(text), glider, "{}", text.escape_ascii());
    }
}

#[test]
fn a_pattern_in_a_post_reads_as_it_does_alone() {
    let patterns = [
        "#CXRLE Pos=2,3\n#C <code>[code]`\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B36/S23\nbo$2bo$\n3o",
        "bo$2bo$3o!",
        "...\n***\n..*\n.*.",
        "!Name: <b>Block</b>\nOO\nOO",
        "#Life 1.05\n#R 23/36\n#P -1 4\n.*\n**",
        "#Life 1.06\n0 0\n-1 7",
        "[M2]\n#R B2/S\n$$..*$...*$.***$\n4 0 0 0 1",
        "#MCell 4.20\n#RULE 345/2/4\n#L .A$2.C$3A",
        "xq4_153",
    ];
    let posts = [
        ("[code]", "[/code]"),
        ("Here it is:\n[CODE]\n", "\n[/CODE]\nNice, eh?\nooo"),
        ("[quote]Any ships?[/quote]\nTry this: [code]", "[/code] It flies."),
        ("With [code]B2/S[/code] it dies.\n<pre><code>", "</code></pre>"),
        ("```\nthe log\n```\n...\n# The pattern\n```life\n", "\n```\nEnjoy"),
        ("Well\n\n***\n\nCode: Select all\n\n", "\n\nFound it yesterday.\n---\nCheers"),
    ];
    let whole = |text: &str| Pattern::parse(text).map(|pattern| format!("{pattern:?}"));
    for pattern in patterns {
        let quoted = format!("Earlier:\n> {}\n\nThanks for that", pattern.replace('\n', "\n> "));
        for post in posts.map(|(before, after)| format!("{before}{pattern}{after}")).into_iter().chain([quoted]) {
            for ending in ["\n", "\r\n", "\r"] {
                assert_eq!(whole(&post.replace('\n', ending)), Ok(whole(pattern).unwrap()), "{post}");
            }
        }
    }
    assert_eq!(whole("Try this: x = 1, y = 1, rule = B2/S\n2o!"), whole("x = 1, y = 1, rule = B2/S\n2o!"));
}

#[test]
fn whatever_is_doubtful_is_read_with_a_notice_that_names_the_cause() {
    let glider = &[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)][..];

    for (text, cells, cause) in [
        (" *\n  *\n***", glider, "spaces are read as dead"),
        ("Look:\n>    O\n>     O\n>   OOO\n\nNice", glider, "spaces are read as dead"),
        ("[code] *\n  *\n***[/code]", glider, "spaces are read as dead"),
        ("O O\n\n  O\n", &[(0, 0), (2, 0), (2, 2)], "spaces are read as dead"),
        ("Look:\nO.O\n\n.O\n..O\nOOO", glider, "Line 2 looks like cells"),
        ("Look:\n..O..O\nand then:\nx = 3, y = 3\nbo$2bo$3o!", glider, "Line 2 looks like cells"),
        ("x = 3, y = 3\nbo$2bo$3o!\n2A$2A!", glider, "Line 3 looks like cells"),
        ("x = 3, y = 3\nbo$2bo$3o", glider, "no closing !"),
        ("#C first\n#CXRLE Pos=5,5\nbo$2bo$3o!", glider, "#CXRLE counts only"),
        ("#MCell\n#L .A$2.C$3A", glider, "no state 3"),
        ("x = 3, y = 1\n3 o!", &[(0, 0)], "count 3 is not directly followed"),
        ("A ship:\nxq4_456\nand more:\nx = 2, y = 2\n2o$2o!", glider, "Another begins on line 4"),
        ("bo$2bo$3o!\n\n#N Block\n2o$2o!", glider, "Another begins on line 4"),
        ("x = 3, y = 3\nbo$2bo$3o! x = 2, y = 2 2o$2o!", glider, "Another begins on line 2"),
        (".O\n..O\nOOO\nx = 2000, y = 2000\n2o$2o!", glider, "Another begins on line 4"),
        ("[code].O\n..O\nOOO[/code]\nor\n[code]OO\nOO[/code]", glider, "Another begins on line 5"),
    ] {
        let pattern = Pattern::parse(text).unwrap();
        assert_eq!(points(pattern.cells()), cells, "{text:?}");
        assert!(
            matches!(pattern.notices(), [notice] if notice.message.contains(cause)),
            "{text:?}: {:?}",
            pattern.notices()
        );
    }
}

#[test]
fn a_rule_is_told_from_the_cells_and_the_address_around_it() {
    let long_run = "2o2b".repeat(20);
    for (text, rule, population) in [
        (format!("x = 80, y = 2, rule = B36/S23 {long_run} 2o$2o 2o!"), "B36/S23", 46),
        (format!("x = 80, y = 1, rule = Day & Night {long_run} o"), "B3678/S34678", 41),
        ("x = 9, y = 2, rule = 345 / 2 / 4 2.A3B 2C$A!".into(), "345/2/4", 7),
        ("https://example.org/object/xs4_33/b36s23".into(), "B36/S23", 4),
        ("ooo\no..\n.o.".into(), "B3/S23", 5),
    ] {
        let pattern = Pattern::parse(&text).unwrap();
        assert_eq!((pattern.rule().to_string(), pattern.cells().population()), (rule.into(), population), "{text}");
    }
}

#[test]
fn cells_are_placed_as_golly_places_them() {
    assert_eq!(read("x = 3, y = 5\no4$o!"), [(0, 0), (0, 4)]);
    assert_eq!(read("#CXRLE Pos=-5,7 Gen=9\nx = 1, y = 1\nbo!"), [(-4, 7)]);
    assert_eq!(read("#C first\n#CXRLE Pos=-5,7\nx = 1, y = 1\no!"), [(0, 0)]);
    assert_eq!(read("x = 5, y = 3, rule = B3/S23:T10,9\no!"), [(-2, -1)]);
    assert_eq!(read("x = 11, y = 3, rule = B3/S23:p10,9\no!"), [(-5, -4)]);
    assert_eq!(read("x = 0, y = 0, rule = B3/S23:T8\n0o!"), [(-4, -4)]);
}

#[test]
fn what_is_not_a_pattern_is_refused_with_line_and_cause() {
    for (text, expected) in [
        ("", "there is no pattern"),
        ("\n<!DOCTYPE html>\n<pre>x = 1, y = 1\no!", "line 2: this is a web page"),
        ("\nDear Sir,\nboo!", "line 2: expected a pattern, found 'Dear Sir,'"),
        ("x = 1, y = 1\n2o$\n2o?o$o!", "line 3: '?'"),
        ("x = 1, y = 1\n2o$\nquoted text\n2o$o!", "line 3: 'quoted text' interrupts"),
        ("x = 1, y = 1\n2o$\nob-o!", "line 3: '-'"),
        ("x = 1, y = 1\n2o$\nsee the wiki\nooo!", "interrupts"),
        ("!\n.O\n.O?", "line 3: expected a row"),
        ("Look:\r\nOO\r\nOO\r\n.OzzO", "line 4: expected a row"),
        ("Look:\n!Name: a\n..\nOO\nOO\n.OzzO", "line 6: expected a row"),
        (".O\nand then\nOO", "line 2: 'and then' interrupts"),
        ("target\n*.o\n\n***\nprice count\n1 2\n3 4", "line 1: expected a pattern"),
        ("Changes\n* `a`\n* `b`\n```\n...\nx = 0\n```", "line 1: expected a pattern"),
        ("![logo](a.png)\n\nA library.", "line 1: expected a pattern"),
        ("#Life 1.06\n1 2\n3 x", "line 3: expected 'x y'"),
        ("[M2]\n.*$\n4 2 0 0 0", "line 3: '4 2 0 0 0' is not a node"),
        ("[M2]\n.*$\n5 1 0 0 0", "is not a node"),
        ("-- Wicks\nlocal g = golly()\nbo$2bo$3o!", "line 2: this is a script"),
        ("PK\x03\x04", "the zip file is cut off"),
        ("xs4_3y", "ends after"),
        ("x = 3, y = 3\nbo$2bo", "ends in row 2 of 3"),
        ("x = 3, y = 3\nbo$2bo$3", "ends in a count"),
        ("[M2]\n*$\n$**$", "leaves 1 of the others unused"),
        ("[M2]\n#FRAMES 2 0 2^3\n*$\n4 1 0 0 0\n#FRAME 0 2", "1 of its 2 frames"),
        ("xs8_69", "promises 8 cells and has 4"),
        ("xq1_1_2", "needs its rule"),
        ("..O?..O\n.OO\nOO.", "line 1: '..O?..O' is damaged"),
        ("b\0o\0$\x002\0b\0o\0!\0", "byte-order mark"),
        ("#MCell\n#L .A$\n2.A$3A", "line 3: '2.A$3A' looks like cells"),
        ("#MCell\n#GAME Margolus\n#RULE MS,D0;8;4\n#L A", "family 'Margolus'"),
        ("x = 1, y = 1, rule = R2,C2,S6-9,B7-8History\no!", "not HROT"),
        ("x = 1, y = 1, rule = Conway--\no!", "'Conway--'"),
        ("@RULE A\n@TABLE\nn_states:2", "this is a rule file"),
        ("x = 1, y = 1\noB!", "2 is a state"),
        ("x = 1, y = 1\n1000000000000000000o!", "too large"),
        ("x = 1, y = 1\n99999999999999999999999999o!", "count is larger"),
        ("x = 1, y = 1\n100000000000o!", "too large"),
        ("#CXRLE Pos=9223372036854775807,0\no!", "not a position"),
        ("#CXRLE Gen=99999999999999999999999\no!", "not a generation"),
        ("x = 9, y = 1, rule = B3/S23:T4,4\n9o!", "(2, -2) lies outside the 4x4 torus"),
        ("x = 1, y = 1, rule = B3/S23:T4*,4\no!", "a star can only mark"),
        ("x = 1, y = 1, rule = B3/S23:P4+1,4\no!", "can have a shift"),
        ("x = 1, y = 1, rule = B3/S23:K0,4\no!", "an endless side"),
        ("x = 1, y = 1, rule = NoSuchRule\no!", "'NoSuchRule'"),
    ] {
        let error = Pattern::parse(text).unwrap_err().to_string();
        assert!(error.contains(expected), "{text:?} gave {error:?}");
    }
}

fn written(name: &str, header: &Header, cells: &Cells) -> Vec<u8> {
    let mut file = Vec::new();
    Target::for_path(Path::new(name)).unwrap().write_contents(&mut file, header, vec![cells.clone().into()]).unwrap();
    file
}

#[test]
fn writing_then_reading_changes_nothing() {
    for (seed, name) in
        (0..120).zip(["a.rle", "a.lif", "a.mc", "a.cells", "a.RLE.gz", "a.mc.gz", "a.lifescope"].into_iter().cycle())
    {
        let mut random = fastrand::Rng::with_seed(seed);
        let span =
            if name == "a.cells" { seed as i64 - 60..200 } else { -(1 << random.u32(1..50))..1 << random.u32(1..50) };
        let mut cells = Cells::new();
        for _ in 0..random.u8(..60) {
            cells.insert_run(Point::new(random.i64(span.clone()), random.i64(span.clone())), random.i64(1..150));
        }
        let comments = vec!["a".into(), String::new(), " b".into()];
        let metadata =
            Metadata { name: Some("Ünï! 3o$".into()), author: Some("x = 1".into()), comments, ..Metadata::default() };
        let position = cells.bounds().map(|bounds| bounds.corner());
        let header = Header {
            metadata,
            rule: Some("B36/S23".into()),
            generation: random.u64(1..),
            position,
            size: [3, 4],
            ..Header::default()
        };
        let file = written(name, &header, &cells);
        let found = Reader::from_bytes("", &file).unwrap().header;
        assert_eq!(Metadata { format: None, ..found.metadata }, header.metadata, "seed {seed}");
        assert_eq!(Pattern::parse(&file).unwrap().cells(), &cells, "seed {seed}");
        let loss = Target::for_path(Path::new(name)).unwrap().loss(&header.rule().unwrap(), Topology::OPEN);
        assert_eq!((found.rule != header.rule, found.generation), (loss.is_some(), header.generation), "seed {seed}");
    }
}

#[test]
fn many_states_survive_the_formats_that_hold_them_and_are_refused_by_the_others() {
    for (seed, name) in (0..40).zip(["a.rle", "a.mc", "a.lifescope"].into_iter().cycle()) {
        let mut random = fastrand::Rng::with_seed(seed);
        let most = [2, 24, 25, 255][seed as usize / 10];
        let mut run = |_| {
            let start = Point::new(random.i64(-70..70), random.i64(-3..3));
            Run { start, length: [1, 1, 9][random.usize(..3)], state: random.u8(1..=most) }
        };
        let runs = Vec::from_iter((0..900).map(&mut run));
        let cells = Cells::from_runs(runs.iter().copied());
        assert_eq!(cells.state(runs[899].start), runs[899].state);
        let position = cells.bounds().map(|bounds| bounds.corner());
        let header = Header { rule: Some(format!("/2/{}", u16::from(most) + 1)), position, ..Header::default() };
        assert_eq!(Pattern::parse(written(name, &header, &cells)).unwrap().cells(), &cells, "seed {seed}");
    }
    let brain = "/2/3".parse().unwrap();
    assert!(["a.lif", "a.cells"].iter().all(|name| Target::for_path(Path::new(name)).unwrap().check(&brain).is_err()));
}

#[test]
fn a_snapshot_of_version_1_opens_whole_and_any_damage_is_noticed() {
    let file = include_bytes!("../../../tests/fixtures/snapshot-1.lifescope");
    let (pattern, metadata) = (Pattern::parse(file).unwrap(), Reader::from_bytes("", file).unwrap().header.metadata);
    assert_eq!(pattern.cells(), &cells_at("x = 0, y = 0, rule = 345/2/4\nABC70.A$C!", -66, -1));
    assert_eq!(
        (pattern.rule(), pattern.topology(), pattern.generation()),
        (&"345/2/4".parse().unwrap(), torus(200, 9), 77)
    );
    assert_eq!(
        (metadata.name.unwrap(), metadata.author.unwrap(), metadata.comments),
        ("Café".into(), "Lifescope".into(), vec!["A fixture.".into()])
    );
    check_that_damage_is_noticed(file);
}

#[test]
fn a_snapshot_of_version_2_opens_whole_and_any_damage_is_noticed() {
    let file = include_bytes!("../../../tests/fixtures/snapshot-2.lifescope");
    assert_eq!(file[12], 2);
    let pattern = Pattern::parse(file).unwrap();
    assert_eq!(pattern.cells(), &cells_at("x = 0, y = 0, rule = 345/2/4\nABC70.A$C1000000$BA!", -66, -1));
    assert_eq!((pattern.rule(), pattern.generation()), (&"345/2/4".parse().unwrap(), 1 << 40));
    assert_eq!(Reader::from_bytes("", file).unwrap().header.metadata.name.unwrap(), "Café");
    check_that_damage_is_noticed(file);
}

fn check_that_damage_is_noticed(file: &[u8]) {
    let pattern = Pattern::parse(file).unwrap();
    for at in 16..file.len() {
        assert!(Pattern::parse(&file[..at]).unwrap_err().to_string().contains("cut off or damaged"), "cut at {at}");
        let mut damaged = file.to_vec();
        damaged[at] ^= 4;
        // Gzip's headers have bytes that mean nothing.
        assert!(
            Pattern::parse(damaged).map_or(true, |read| format!("{read:?}") == format!("{pattern:?}")),
            "byte {at}"
        );
    }
    let newer = [&file[..12], &[3], &file[13..]].concat();
    assert!(Pattern::parse(newer).unwrap_err().to_string().contains("newer Lifescope"));
}

#[test]
fn an_endless_header_is_refused() {
    for (row, limit) in [(".".repeat(1000), "within 16 MiB"), (".".into(), "within 1000000 lines")] {
        let endless_rows = format!("Look:\n{}", format!("{row}\n").repeat((1 << 25) / row.len()));
        assert!(Pattern::parse(endless_rows).unwrap_err().to_string().contains(limit));
    }
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn cut_off_gzip_and_bombs_are_refused() {
    let file = written("a.rle.gz", &Header::default(), &cells_at(GLIDER, 0, 0));
    assert!(Pattern::parse(&file[..file.len() - 3]).unwrap_err().to_string().contains("cut off"));

    // Early or late, a bomb is refused before the bad cell just ahead of it is read.
    let mut random = fastrand::Rng::with_seed(1);
    let noise = String::from_iter((0..1 << 21).map(|_| random.alphanumeric()));
    let bad_cell_after = |comment: &str| gzipped(format!("x = 1, y = 1\no$\n#C {comment}\no$?\n").as_bytes());
    let blanks = gzipped(&[b' '; 1 << 20]).repeat(2000);
    for start in [[&file[..], &gzipped(noise.as_bytes())].concat(), file, bad_cell_after(""), bad_cell_after(&noise)] {
        assert!(Pattern::parse([&start[..], &blanks].concat()).unwrap_err().to_string().contains("expands"));
    }

    assert!(Pattern::parse(field_of_blinkers(45)).unwrap_err().to_string().contains("too large to expand"));
}

#[test]
fn pictures_are_read_by_threshold_or_dithered() {
    // Quarters: black, dark grey, light grey, and transparent black.
    let picture = image::GrayAlphaImage::from_fn(64, 32, |x, _| {
        image::LumaA([[0, 255], [64, 255], [192, 255], [0, 0]][x as usize / 16])
    });
    let mut file = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut file, image::ImageFormat::Png).unwrap();
    for (halftone, expected) in [
        (Halftone::default(), [4, 4, 0, 0]),
        (Halftone::Threshold(0.1), [4, 0, 0, 0]),
        (Halftone::Dither, [4, 3, 1, 0]),
    ] {
        let reader =
            Reader::new(String::new(), &file.get_ref()[..], 0, &ReadOptions { halftone, ..ReadOptions::default() })
                .unwrap();
        let cells = Pattern::collect(reader).unwrap().cells().clone();
        let fourths =
            [0, 1, 2, 3].map(|quarter| (cells.iter().filter(|cell| cell.x / 16 == quarter).count() + 64) / 128);
        assert_eq!(fourths, expected, "{halftone:?}");
    }
}

#[test]
fn damaged_files_never_panic() {
    let (mut random, cells) = (fastrand::Rng::with_seed(1), cells_at(GLIDER, 5, 5));
    let header = Header {
        rule: Some("B3/S23:T40,40".into()),
        generation: 7,
        position: Some(Point::new(5, 5)),
        ..Header::default()
    };
    let mut samples = Vec::from(["a.rle", "a.lif", "a.mc", "a.cells"].map(|name| written(name, &header, &cells)));
    samples.extend(["#MCell\n#BOARD 9x9\n#L 2.A$aB", "xq4_1y25z3", "#Life 1.05\n#P -1 2\n.*"].map(Vec::from));
    let pieces: [&[u8]; 9] =
        [b"1152921504606846975", b"9223372036854775807", b"-", b"\n", b"$", b" ", b"0", b"\xc3", b"="];
    let accepted = (0..30_000).filter(|_| {
        let mut file = random.choice(&samples).unwrap().clone();
        for _ in 0..random.u8(1..4) {
            let at = random.usize(..=file.len());
            file.splice(at..file.len().min(at + random.usize(..3)), random.choice(pieces).unwrap().iter().copied());
        }
        Pattern::parse(file).is_ok()
    });
    assert!((1000..29_000).contains(&accepted.count()));
}

#[test]
fn the_farthest_cells_and_the_longest_runs_read_back() {
    let far = "#CXRLE Pos=-1152921504606846976,0\nx = 0, y = 0\no2305843009213693950bo!";
    assert_eq!(read(far), [(-(1 << 60), 0), ((1 << 60) - 1, 0)]);
    assert_eq!(Pattern::parse("x = 0, y = 0\n5000000o$5000000o!").unwrap().cells().population(), 10_000_000);
}

#[test]
fn presets_do_what_they_say() {
    assert!(PRESETS.len() >= 24);
    for preset in PRESETS {
        let (start, name) = (preset.cells(), preset.name);
        let mut universe = Universe::new(&Backend::cpu(), Topology::OPEN, &preset.reader().rule().unwrap()).unwrap();
        universe.insert(&start).unwrap();
        let mut after = |generations: u64| universe.advance(generations).map(|()| all_cells(&mut universe)).unwrap();
        match preset.behaviour {
            Behaviour::Still => assert_eq!(after(1), start, "{name}"),
            Behaviour::Oscillator { period } => {
                assert_eq!((1..=period).find(|_| after(1) == start), Some(period), "{name}")
            }
            Behaviour::Spaceship { period, dx, dy } => {
                let moved = start.moved(dx, dy);
                assert_eq!((1..=period).find(|_| after(1) == moved), Some(period), "{name}");
            }
            Behaviour::Gun { period } => {
                let first = after(period).population();
                assert_eq!([after(period), after(period)].map(|cells| cells.population() - first), [5, 10], "{name}");
            }
            Behaviour::Methuselah { lifespan, population } => {
                // The lifespan is the first generation from which the population repeats.
                let counts =
                    Vec::from_iter([lifespan - 1].into_iter().chain([1; 60]).map(|step| after(step).population()));
                assert_eq!(counts[1], population, "{name}");
                assert!(counts[0] != counts[6] && (1..55).all(|at| counts[at] == counts[at + 6]), "{name}: {counts:?}");
            }
            Behaviour::Spreading { generation, population } => {
                let mut fast =
                    Universe::new(&Backend::hashlife(), Topology::OPEN, &preset.reader().rule().unwrap()).unwrap();
                fast.insert(&start).and_then(|()| fast.advance(generation)).unwrap();
                assert_eq!(fast.census().unwrap().population, u128::from(population), "{name}");
            }
            Behaviour::Growth { period, gain } => {
                let first = after(12_000).population();
                assert_eq!(
                    [after(period), after(period)].map(|cells| cells.population() - first),
                    [gain, 2 * gain],
                    "{name}"
                );
            }
        }
    }
}
