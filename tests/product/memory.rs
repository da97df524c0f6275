//! The peak of resident memory stays within `--max-memory` and the constant that the manual states.

use super::folder::Folder;
use super::*;

const CONSTANT_MIB: u64 = 64;

#[test]
#[ignore = "needs GNU time"]
fn every_engine_copy_and_writer_shares_one_budget() {
    let folder = Folder::new();
    let growing = "--soup 0.3 --size 2048x2048 --edges open --rule B2/S -g 1e6 -o a.lifescope";
    let large = "--soup 0.5 --size 16384x16384";
    // This one fits, but only on fewer threads.
    let wide_range = "run --soup 0.5 --size 12000x12000 --rule R500,C2,S100-90000,B30-9000 -g 1";
    for (limit, work) in [
        (16, format!("run {growing}")),
        (12, format!("run {growing} --engine hashlife")),
        (80, format!("run {large} -g 0 -o a.mc")),
        (80, format!("run {large} -g 1000 --until-stable")),
        (80, format!("census {large}")),
        (64, wide_range.into()),
    ] {
        let mut command = Command::new("time");
        command.args(["-f", "%M", "-o", "peak", env!("CARGO_BIN_EXE_lifescope")]).args(work.split(' '));
        command.args(["--max-memory", &format!("{limit}M"), "--threads", "8"]).current_dir(&folder.0);
        let output = command.output().expect("GNU time is installed");
        let peak: u64 = folder.read("peak").lines().last().unwrap().parse().unwrap();
        let has_reached_limit = String::from_utf8_lossy(&output.stderr).contains("memory");
        assert_eq!(has_reached_limit, work != wide_range, "{work}");
        assert!(peak >> 10 <= limit + CONSTANT_MIB, "{work} took {} MiB", peak >> 10);
    }
}
