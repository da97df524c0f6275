use lifescope_engine::gpu::{Variant, Vendor};
use lifescope_testing::{gpu_backend, wgsl_layout};

use super::*;

fn plan_on(gpu: Result<Backend>) -> Plan {
    Plan::on(&Context::new(&Default::default()), gpu)
}

#[test]
fn an_engine_that_disagrees_fails_the_run() {
    let life = plan_on(Err(Error::Cancelled));
    let other = Plan { rule: "HighLife".parse().unwrap(), ..life.clone() };
    let [mut wrong, mut witness] = [other, life].map(|plan| plan.contender(Rung::Cpu, [300, 200]).unwrap().unwrap());
    let error = measure(Rung::Gpu, [300, 200], &mut *wrong, &mut *witness, &mut || Ok(())).unwrap_err();
    assert!(error.to_string().contains("disagree"));
}

#[test]
fn a_restart_forgets_whether_the_background_was_lit() {
    let plan = Plan { rule: "B013/S25".parse().unwrap(), ..plan_on(Err(Error::Cancelled)) };
    let mut contender = plan.contender(Rung::Cpu, [100, 60]).unwrap().unwrap();
    let [first, second] = [(); 2]
        .map(|()| contender.restart(5).and_then(|()| contender.advance(5)).and_then(|()| contender.digest()).unwrap());
    assert_eq!(first, second);
}

#[test]
fn a_run_can_be_cancelled() {
    let plan = plan_on(Err(Error::Cancelled));
    assert_eq!(plan.run(|_| plan.progress.cancel()), Err(Error::Cancelled));
}

#[test]
fn the_baseline_shader_validates() {
    assert!(wgsl_layout(&baseline::source(&lifescope_core::rule::SquareRule::LIFE), "Params").is_empty());
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_baseline_matches_at_widths_that_need_padded_rows() {
    let plan = Plan { rule: "B1357/S02468".parse().unwrap(), ..plan_on(Ok(gpu_backend())) };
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
