//! Every engine against `bgolly`, cell for cell and in the same place.

use std::fs;
use std::path::Path;

use lifescope::{Cells, Pattern, Point, Rect, Rule, Topology};
use lifescope_engine::{Backend, Universe};

use super::*;

/// Where Debian's `golly` package keeps its Life patterns.
const COLLECTION: &str = "/usr/share/golly/Patterns/Life";

fn bgolly(folder: &Path, arguments: &str) -> String {
    let output = Command::new("bgolly")
        .args(arguments.split_whitespace())
        .current_dir(folder)
        .output()
        .expect("bgolly is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    String::from_utf8(output.stdout).unwrap()
}

/// What Golly makes of `start.rle` in `folder`.
fn gollys_cells(folder: &Path, generations: u64) -> Cells {
    const REACH: i64 = 8000;
    // On a bounded grid a script steps only one generation at a time.
    let steps = "step 1\n".repeat(generations as usize);
    fs::write(folder.join("script"), format!("{steps}copy -{REACH} -{REACH} {REACH} {REACH}\nshowcut\n")).unwrap();
    let is_tree = fs::read(folder.join("start.rle")).unwrap().starts_with(b"[M2]");
    let listing =
        bgolly(folder, &format!("-a {} --exec script start.rle", if is_tree { "HashLife" } else { "QuickLife" }));
    let cell = |line: &str| {
        let (x, y) = line.split_once(' ')?;
        Some(Point::new(x.parse::<i64>().ok()? - REACH, y.parse::<i64>().ok()? - REACH))
    };
    let cells: Cells = listing.lines().filter_map(cell).collect();
    assert!(cells.population() > 0, "{listing}");
    cells
}

fn first_difference(found: &Cells, expected: &Cells) -> Option<Point> {
    found.iter().chain(expected.iter()).find(|&cell| found.contains(cell) != expected.contains(cell))
}

/// Steps `start.rle` in `folder` both ways.
fn compare(folder: &Path, generations: u64, engines: &[&str], label: &str) {
    let expected = gollys_cells(folder, generations);
    for engine in engines {
        json(
            lifescope(&format!("run start.rle -g {generations} --engine {engine} -o end.rle")).current_dir(folder),
            "",
        );
        let found = Pattern::open(folder.join("end.rle")).unwrap();
        assert_eq!(first_difference(found.cells(), &expected), None, "{label} on {engine}");
    }
}

/// Steps a universe on the open plane as far as it will go toward `generations`, and Golly as far.
#[track_caller]
fn advance_beside_golly(universe: &mut Universe, generations: u64) -> lifescope::Result<()> {
    let (folder, start) = (tempfile::tempdir().unwrap(), universe.generation());
    let cells =
        String::from_iter(universe.read(Rect::EVERYTHING)?.iter().map(|cell| format!("{} {}\n", cell.x, cell.y)));
    fs::write(folder.path().join("start.rle"), format!("#Life 1.06\n#R {}\n{cells}", universe.rule())).unwrap();
    let outcome = universe.advance(generations);
    let expected = gollys_cells(folder.path(), universe.generation() - start);
    assert_eq!(first_difference(&universe.read(Rect::EVERYTHING)?, &expected), None);
    outcome
}

fn preset_at(name: &str, place: impl Fn(Point) -> (i64, i64)) -> Cells {
    Pattern::preset(name).unwrap().cells().iter().map(place).map(|(x, y)| Point { x, y }).collect()
}

#[test]
#[ignore = "needs bgolly and a graphics adapter"]
fn tiles_that_sleep_wake_and_run_out_evolve_alike() -> lifescope::Result<()> {
    for backend in [Backend::cpu(), Backend::gpu(None)?] {
        let mut universe = Universe::new(&backend, Topology::OPEN, &Rule::LIFE)?;
        for (x, name) in (-900..900).step_by(60).zip(["block", "blinker", "pulsar"].into_iter().cycle()) {
            universe.insert(&preset_at(name, |cell| (cell.x + x, cell.y + 500)))?;
        }
        // Fleets that cross tile edges and corners in all four directions, two of them into the ash.
        for (lane, (dx, dy)) in
            (1..80).flat_map(|lane| [(1, 1), (1, -1), (-1, 1), (-1, -1)].map(|heading| (lane, heading)))
        {
            universe.insert(&preset_at("glider", |cell| (dx * (cell.x + 7 * lane), dy * (cell.y + 200))))?;
        }
        advance_beside_golly(&mut universe, 1441)?;
        universe.insert(&preset_at("r-pentomino", |cell| (cell.x - 57, cell.y + 497)))?;
        advance_beside_golly(&mut universe, 480)?;
        universe.set_rule(&"B36/S125".parse()?)?;
        advance_beside_golly(&mut universe, 96)?;

        let mut cramped = Universe::new(&backend.with_max_memory(1 << 20), Topology::OPEN, &"B2/S".parse()?)?;
        cramped.insert(&preset_at("block", |cell| (cell.x, cell.y)))?;
        assert!(matches!(advance_beside_golly(&mut cramped, 100_000), Err(lifescope::Error::TooLarge(_))));
    }
    Ok(())
}

#[test]
#[ignore = "needs bgolly and a graphics adapter"]
fn files_that_we_write_evolve_alike() {
    let folder = tempfile::tempdir().unwrap();
    for source in [
        "--soup 0.4 --size 131x77",
        "--soup 0.4 --size 130x78 --edges dead --rule daynight",
        "--soup 0.4 --size 60x61 --edges open --rule highlife",
        "--preset simkin-glider-gun",
        "--soup 0.4 --size 60x61 --rule B0123478/S01234678",
        "--soup 0.4 --size 60x61 --edges dead --rule B013/S25",
        "--soup 0.4 --size 60x61 --rule B02/S14H",
        "--soup 0.4 --size 60x61 --rule B2/S013V",
        "--soup 0.4 --size 60x61 --rule MAPEq7Hb93kLz0aWp1xRt5Uvw",
        "--soup 0.4 --size 60x61 --rule B1c2ik3ajqy4ceinz5-akr6n7e/S1e2-ck3cenr4jqrtw5iy6ai7c",
    ] {
        json(lifescope(&format!("run {source} -g 3 --engine cpu -o start.rle")).current_dir(&folder), "");
        compare(folder.path(), 301, &["reference", "cpu", "gpu"], source);
    }
}

#[test]
#[ignore = "needs bgolly"]
fn every_hensel_letter_means_to_golly_what_it_means_to_us() {
    let folder = tempfile::tempdir().unwrap();
    for letter in "aceijknqrtwyz".chars() {
        let counts = ["1234567", "23456", "345", "4"]
            [["ce", "aikn", "jqry", "twz"].iter().position(|set| set.contains(letter)).unwrap()];
        let list = String::from_iter(counts.chars().flat_map(|count| [count, letter]));
        json(lifescope("run --soup 0.5 --size 99x99 -g 0 -o start.rle --engine cpu").current_dir(&folder), "");
        let soup = fs::read_to_string(folder.path().join("start.rle")).unwrap();
        fs::write(folder.path().join("start.rle"), soup.replace("B3/S23", &format!("B{list}/S{list}"))).unwrap();
        compare(folder.path(), 1, &["reference"], &list);
    }
}

#[test]
#[ignore = "needs bgolly"]
fn wolfram_rules_evolve_and_are_written_alike() {
    let folder = tempfile::tempdir().unwrap();
    for rule in ["W30", "W110", "W2", "W254", "W30:T200,100", "W110:T21,20", "W90:P21,20"] {
        fs::write(folder.path().join("start.rle"), format!("x = 4, y = 2, rule = {rule}\n2obo$bo!\n")).unwrap();
        compare(folder.path(), 120, &["reference", "cpu", "auto"], rule);
        bgolly(folder.path(), "-q -q -m 0 -o golly.rle end.rle");
        for file in ["end.rle", "golly.rle"] {
            let text = fs::read_to_string(folder.path().join(file)).unwrap();
            assert!(text.contains(&format!("rule = {rule}\n")), "{file}: {text}");
        }
    }
}

#[test]
#[ignore = "needs bgolly and a graphics adapter"]
fn generations_rules_evolve_alike() {
    let folder = tempfile::tempdir().unwrap();
    for (rule, edges, file) in [
        ("345/2/4", "open", "start.mc"),
        ("/2/3", "dead", "start.rle"),
        ("12/2a3/40", "wrap", "start.rle"),
        ("MAPEq7Hb93kLz0aWp1xRt5Uvw/5", "wrap", "start.mc"),
    ] {
        let run = |arguments: String| json(lifescope(&format!("run {arguments}")).current_dir(&folder), "");
        run(format!("--soup 0.3 --size 61x50 --edges {edges} --rule {rule} -g 33 --engine cpu -o {file}"));
        let report = bgolly(folder.path(), &format!("-a Generations -m 90 -o golly.mc {file}"));
        let expected = run("golly.mc -g 0 --engine cpu".into());
        assert!(expected["population"].as_u64() > Some(0), "{rule}");
        assert!(report.replace(',', "").contains(&format!("90: {}", expected["population"])), "{report}");
        for engine in ["reference", "cpu", "gpu"] {
            assert_eq!(
                run(format!("{file} -g 57 --engine {engine}"))["digest"],
                expected["digest"],
                "{rule} on {engine}"
            );
        }
    }
}

#[test]
#[ignore = "needs bgolly"]
fn every_format_means_to_golly_what_it_means_to_us() {
    let folder = tempfile::tempdir().unwrap();
    let start = folder.path().join("start.rle");
    for (name, corner) in [("a.rle.gz", "-70,-3"), ("a.lif", "-70,-3"), ("a.cells", "3,2"), ("a.mc", "-70,-3")] {
        let file = format!("#CXRLE Pos={corner}\n#N A name\nx = 0, y = 0\nb2o$2o$bo3$90b3o!");
        json(lifescope(&format!("run - -g 0 --engine cpu -o {name}")).current_dir(&folder), &file);
        // Both programs go by the content and not by the name.
        fs::rename(folder.path().join(name), &start).unwrap();
        compare(folder.path(), 20, &["cpu"], name);
    }
    fs::write(&start, "#MCell 4.20\n#RULE 23/3\n#BOARD 21x20\n#WRAP 1\n#L .A$2.A$3A\n").unwrap();
    compare(folder.path(), 50, &["cpu"], "MCell");
}

#[test]
#[ignore = "needs bgolly and a graphics adapter"]
fn files_without_a_position_are_placed_alike() {
    let folder = tempfile::tempdir().unwrap();
    for header in [
        "x = 3, y = 3, rule = B3/S23:T21,20",
        "x = 8, y = 5, rule = B3/S23:P20,21",
        "x = 30, y = 3, rule = B3/S23:T20,20",
        "x = 0, y = 0",
    ] {
        fs::write(folder.path().join("start.rle"), format!("{header}\nbo$2bo$3o!\n")).unwrap();
        compare(folder.path(), 50, &["reference", "cpu", "gpu"], header);
    }
}

#[test]
#[ignore = "needs bgolly, its patterns and a graphics adapter"]
fn guns_puffers_breeders_and_spacefillers_evolve_alike() {
    let folder = tempfile::tempdir().unwrap();
    for file in
        ["Guns/golly-ticker.rle", "Puffers/puffer-train.rle", "Breeders/breeder.lif", "Breeders/spacefiller.rle"]
    {
        bgolly(folder.path(), &format!("-q -q -m 0 -o start.rle {COLLECTION}/{file}"));
        compare(folder.path(), 1201, &["auto", "hashlife", "cpu", "gpu", "gpu --vendor nvidia"], file);
    }
}

#[test]
#[ignore = "needs bgolly and a graphics adapter"]
fn a_large_soup_evolves_alike_on_the_kernel_for_cards() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| json(lifescope(&format!("run {arguments}")).current_dir(&folder), "");
    run("--soup 0.5 --size 4096x4096 --edges open -g 0 --engine cpu -o start.rle");
    bgolly(folder.path(), "-q -q -m 301 -i 301 -o golly.rle start.rle");
    let expected = Pattern::open(folder.path().join("golly.rle")).unwrap();
    for engine in ["gpu", "gpu --vendor nvidia"] {
        run(&format!("start.rle -g 301 --engine {engine} -o end.rle"));
        let found = Pattern::open(folder.path().join("end.rle")).unwrap();
        assert!(from_corner(found.cells()).eq(from_corner(expected.cells())), "{engine}");
    }
}

#[test]
#[ignore = "needs bgolly and its patterns"]
fn hashlife_jumps_to_the_same_tree_as_gollys() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| json(lifescope(&format!("run {arguments}")).current_dir(&folder), "");
    for (algorithm, file, generations) in [
        ("HashLife", "Life/Signal-Circuitry/Turing-Machine-3-state.rle", 1_000_000_000_000u64),
        ("HashLife", "HashLife/metapixel-galaxy.mc.gz", 35_329),
        ("HashLife", "HashLife/gotts-dots.mc", 4_000_001),
        ("Generations", "Generations/Sawfish.rle", 1001),
    ] {
        // Golly steps what we have written, and we read what it writes.
        run(&format!("{COLLECTION}/../{file} -g 0 -o start.mc"));
        bgolly(folder.path(), &format!("-a {algorithm} -q -q -m {generations} -o golly.mc start.mc"));
        let expected = run("golly.mc -g 0");
        assert!(expected["digest"].is_string());
        for engine in ["auto", "hashlife --threads 1", "hashlife --threads 3 --max-memory 16M"] {
            let found = run(&format!("{COLLECTION}/../{file} -g {generations} --engine {engine}"));
            assert_eq!(found["digest"], expected["digest"], "{file} on {engine}");
        }
    }
}

/// The RLE that bgolly writes has no position, so cells are compared from the corner of their bounds.
fn from_corner(cells: &Cells) -> impl Iterator<Item = (i64, i64)> {
    let bounds = cells.bounds().unwrap();
    cells.iter().map(move |cell| (cell.x - bounds.left, cell.y - bounds.top))
}

/// Golly runs every table by an algorithm that reads only the layout for many states.
#[test]
#[ignore = "needs bgolly"]
fn golly_opens_a_table_as_we_save_it_and_steps_it_alike() {
    let folder = folder::Folder::new();
    folder.write("Echo.rule", include_str!("../../crates/simulator/src/selftest/Echo.rule"));
    folder
        .write("Rise.rule", "@RULE Rise\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n0,0,0,1,0,1\n");
    for (rule, cells) in [("Rise", "3o$2bo!"), ("Echo", "C.CO.O$AC.BB$.O.AAK$KK.B.K!")] {
        folder.write("start.rle", format!("x = 0, y = 0, rule = {rule}\n{cells}"));
        folder.json("run start.rle -g 3 -o saved.mc");
        bgolly(folder.0.path(), "-a RuleLoader -s ./ -q -q -m 20 -o end.mc saved.mc");
        let expected = folder.json("run end.mc -g 0");
        assert!(expected["population"].as_u64() > Some(20));
        for engine in ["cpu", "hashlife", "reference"] {
            assert_eq!(folder.json(&format!("run start.rle -g 20 --engine {engine}"))["digest"], expected["digest"]);
        }
    }
}

/// Each has parts that repeat sooner than the whole. The periods are those that the files' comments give.
#[test]
#[ignore = "needs Golly's patterns"]
fn guns_and_puffers_have_their_known_periods() {
    for (file, period) in [("Puffers/puffer-2c5.rle", 10150), ("Guns/p59-gun-with-Snark-reflectors.rle", 59)] {
        let stable = &json(&mut lifescope(&format!("run {COLLECTION}/{file} --until-stable")), "")["stable"];
        assert_eq!(stable["period"], period, "{file}");
    }
}
