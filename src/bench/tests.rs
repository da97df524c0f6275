use super::*;
use crate::clock::Clock;
use crate::engine::gpu::{Variant, Vendor};
use crate::grid::{Frame, Picture, Rect};
use crate::testing::{gpu_backend, wgsl_layout};

#[test]
fn an_engine_that_disagrees_fails_the_run() {
    let life = Plan::new(Err(Error::Cancelled));
    let other = Plan { rule: "HighLife".parse().unwrap(), ..life.clone() };
    let [mut wrong, mut witness] = [other, life].map(|plan| plan.contender(Rung::Cpu, [300, 200]).unwrap().unwrap());
    let error = measure(Rung::Gpu, [300, 200], &mut *wrong, &mut *witness, &mut || Ok(())).unwrap_err();
    assert!(error.to_string().contains("disagree"));
}

#[test]
fn a_restart_forgets_whether_the_background_was_lit() {
    let plan = Plan { rule: "B013/S25".parse().unwrap(), ..Plan::new(Err(Error::Cancelled)) };
    let mut contender = plan.contender(Rung::Cpu, [100, 60]).unwrap().unwrap();
    let [first, second] = [(); 2]
        .map(|()| contender.restart(5).and_then(|()| contender.advance(5)).and_then(|()| contender.digest()).unwrap());
    assert_eq!(first, second);
}

#[test]
fn a_run_can_be_cancelled() {
    let mut calls = 0..;
    let mut watch = |_| if calls.next() < Some(3) { Ok(()) } else { Err(Error::Cancelled) };
    assert_eq!(Plan::new(Err(Error::Cancelled)).run(&mut watch, |_| {}), Err(Error::Cancelled));
}

#[test]
fn the_baseline_shader_validates() {
    assert!(wgsl_layout(&baseline::source(&crate::rule::SquareRule::LIFE), "Params").is_empty());
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_baseline_matches_at_widths_that_need_padded_rows() {
    let plan = Plan { rule: "B1357/S02468".parse().unwrap(), ..Plan::new(Ok(gpu_backend())) };
    for width in [1, 63, 64, 65, 100] {
        let [found, expected] = [Rung::GpuBaseline, Rung::Reference].map(|rung| {
            let mut contender = plan.contender(rung, [width, 37]).unwrap().unwrap();
            contender.restart(5).and_then(|()| contender.advance(5)).and_then(|()| contender.digest()).unwrap()
        });
        assert_eq!(found, expected, "width {width}");
    }
}

#[test]
fn tuning_keeps_only_clear_gains() {
    let start = Variant::for_card(Vendor::Amd);
    let rate = |variant: Variant| Ok(if variant.depth == 12 { 2.0 } else { 1.0 } + 1e-8 * f64::from(variant.threads));
    assert_eq!(tuning::climb(start, rate), Ok(Variant { depth: 12, ..start }));
}

/// Simulates a 16384² grid in which every `spacing`th square of 16 cells stays active, on a host that plans in no time.
fn simulate(spacing: i64, sleeps: bool, pictures_per_second: u32) -> CardUse {
    let frame = Frame { level: 4, samples: Rect::new(0, 0, spacing, spacing) };
    let densities = Vec::from_iter((0..spacing * spacing).map(|index| u8::from(index == 0)));
    let activity = Box::new(move |_| Ok(Picture { frame, densities: densities.clone() }));
    let workload = Workload { side: 16384, generations: 24_000, pictures_per_second, sleeps };
    pollster::block_on(workload.simulate_with(Clock::stopped(), activity)).unwrap()
}

#[test]
fn a_simulated_card_is_kept_busy_and_sleeping_costs_it_little() {
    let without_sleep = simulate(1, false, 0).time;
    for spacing in [1, 8, 64, 256, 1024] {
        let found = simulate(spacing, true, 0);
        assert!(found.busy > 0.85 && found.time < without_sleep.mul_f64(1.1), "{spacing}: {found:?}");
        assert!(spacing < 256 || found.time < without_sleep / 2, "{spacing}: {found:?}");
    }
    let watched = simulate(1, true, 60);
    assert!(watched.busy > 0.8 && watched.pictures >= 10, "{watched:?}");
}

#[test]
fn an_unchanged_list_of_jobs_is_neither_planned_nor_uploaded_again() {
    let all_active = simulate(1, true, 0);
    assert_eq!((all_active.plans, all_active.uploads), (1, 1));
    let steady = simulate(256, true, 0);
    assert!(steady.uploads * 4 < steady.plans, "{steady:?}");
}
