//! Rule tables, Larger than Life, History and twisted grids against `bgolly`, state for state, by `scripts/agree`.

use std::fs;
use std::path::Path;

use fastrand::Rng;

use super::*;

const GOLLY: &str = "/usr/share/golly";

#[track_caller]
fn all_agree(patterns: &Path, rules: &Path, engine: &str) {
    let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/agree"));
    script.env("LIFESCOPE", env!("CARGO_BIN_EXE_lifescope")).arg(patterns).arg("--rules").arg(rules);
    let output = script.args(["--engine", engine, "--generations", "12"]).output().unwrap();
    let report = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(report, format!("{} agree\n", fs::read_dir(patterns).unwrap().count()), "on {engine}");
}

/// Half of the cells are empty.
fn write_soup(path: &Path, rule: &str, states: u8, random: &mut Rng) {
    // A rule with many states has many cases, and all of those run on the open plane.
    let side = if states > 24 { 120 } else { 20 };
    let mut cell = || match random.u8(1..states) {
        _ if random.bool() => ".".to_owned(),
        state @ ..=24 => char::from(b'@' + state).into(),
        state => format!("p{}", char::from(b'@' + state - 24)),
    };
    let rows = Vec::from_iter((0..side).map(|_| String::from_iter((0..side).map(|_| cell()))));
    fs::write(path, format!("x = {side}, y = {side}, rule = {rule}\n{}!\n", rows.join("$\n"))).unwrap();
}

#[test]
#[ignore = "needs bgolly and its patterns"]
fn gollys_own_patterns_of_each_family_agree() {
    let golly = Path::new(GOLLY);
    for folder in ["Loops", "WireWorld", "Turmites", "Other-Rules", "Larger-than-Life", "Life/Bounded-Grids"] {
        all_agree(&golly.join("Patterns").join(folder), &golly.join("Rules"), "cpu");
    }
}

#[test]
#[ignore = "needs bgolly"]
fn every_neighbourhood_and_symmetry_of_a_table_means_the_same() {
    let [patterns, rules] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let mut random = Rng::with_seed(1);
    for (neighbourhood, neighbours, symmetries) in [
        ("vonNeumann", 4, "rotate4 rotate4reflect reflect_horizontal"),
        ("Moore", 8, "rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal"),
        ("hexagonal", 6, "rotate2 rotate3 rotate6 rotate6reflect"),
        ("oneDimensional", 2, "reflect"),
    ] {
        for symmetry in symmetries.split(' ').chain(["none", "permute"]) {
            let name = format!("{neighbourhood}_{symmetry}");
            let mut table =
                format!("@RULE {name}\n@TABLE\nn_states:4\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n");
            table += "var a={1,2,3}\nvar b={0,1}\nvar c={0,2}\nvar d={b,3}\nvar e={d,2}\nvar f={e}\nvar g={e}\n";
            for _ in 0..10 {
                let mut inputs = Vec::from_iter(
                    (0..=neighbours).map(|_| *random.choice(&["0", "1", "b", "c", "d", "e", "f", "g"]).unwrap()),
                );
                inputs[random.usize(1..=neighbours)] = "a";
                table += &format!("{},{}\n", inputs.join(","), random.choice(["0", "1", "2", "3", "a"]).unwrap());
            }
            fs::write(rules.path().join(format!("{name}.rule")), table).unwrap();
            write_soup(&patterns.path().join(format!("{name}.rle")), &name, 4, &mut random);
        }
    }
    for engine in ["reference", "hashlife"] {
        all_agree(patterns.path(), rules.path(), engine);
    }
}

#[test]
#[ignore = "needs bgolly and a graphics adapter"]
fn built_in_rules_and_every_grid_agree() {
    let patterns = tempfile::tempdir().unwrap();
    let mut random = Rng::with_seed(2);
    let grids =
        ["K20*,20", "K20,21*", "K20*+1,22", "K21,20*+1", "C21,20", "S20", "T20+7,21", "T21,20-3", "T0,20", "P20,0"];
    let on_grids = grids.map(|grid| (format!("B1357/S1357:{grid}"), 2));
    let others = [
        ("WireWorld", 4),
        ("LifeHistory", 7),
        ("LifeHistory:K20*,20", 7),
        ("JvN29", 29),
        ("Nobili32", 32),
        ("Hutton32", 32),
        ("R2,C4,M1,S4..9,B5..7,NM:T21,20", 4),
        ("R3,C0,M0,S5..12,B8..12,NN:P22,23", 2),
        ("R11,C0,M1,S150..260,B160..220,NC:T20,20", 2),
    ];
    for (index, (rule, states)) in
        on_grids.into_iter().chain(others.map(|(rule, states)| (rule.into(), states))).enumerate()
    {
        write_soup(&patterns.path().join(format!("{index}.rle")), &rule, states, &mut random);
    }
    for engine in ["reference", "cpu", "gpu"] {
        all_agree(patterns.path(), &Path::new(GOLLY).join("Rules"), engine);
    }
}
