//! How busy the scheduler keeps a card. This is a simulation: no GPU is used.

use lifescope_simulator::bench::Workload;

/// The side of the grid, the generations, the pictures a second, and the target share of busy time.
const WORK: [(u64, u64, u32, f64); 3] = [(65536, 6000, 0, 0.9), (16384, 24_000, 0, 0.85), (65536, 6000, 60, 0.8)];
/// The most that sleeping may add to the time of a run.
const SLEEP_TARGET: f64 = 1.1;

fn main() -> lifescope::Result<()> {
    println!("SIMULATION: the real scheduler on this machine, against a stand-in with an H100's costs.\n");
    println!(
        "| Soup | Generations | Pictures a second | Card busy | Target | Time | Over no sleep | Plans | Uploads | Met |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|");
    for (side, generations, pictures_per_second, target) in WORK {
        let workload = Workload { side, generations, pictures_per_second, sleeps: true };
        let found = workload.simulate()?;
        let without_sleep = Workload { sleeps: false, ..workload }.simulate()?;
        let ratio = found.time.div_duration_f64(without_sleep.time);
        let picture_rate = f64::from(found.pictures) / found.time.as_secs_f64();
        let has_all_pictures = picture_rate >= 0.98 * f64::from(pictures_per_second);
        println!(
            "| {side}² | {generations} | {picture_rate:.0} | {:.1}% | {:.0}% | {:.3} s | {ratio:.2} | {} | {} | {} |",
            100.0 * found.busy,
            100.0 * target,
            found.time.as_secs_f64(),
            found.plans,
            found.uploads,
            if found.busy >= target && ratio <= SLEEP_TARGET && has_all_pictures { "yes" } else { "NO" },
        );
    }
    Ok(())
}
