use lifescope_core::error::Result;
use lifescope_core::grid::{Point, Rect};
use lifescope_core::platform::clock::Clock;
use lifescope_core::warning::WarningKind;
use lifescope_testing::{GLIDER, cells_at, racing_clock};

use crate::source::Source;
use crate::{Context, EngineChoice, EngineOptions, Simulator};

fn start(engine: EngineChoice, clock: Clock) -> Simulator {
    let context = Context::new(&EngineOptions::default()).with_engine(engine).with_clock(clock);
    context.taking_any_adapter_for_a_card().load(&Source::soup(0.5, 1).with_size(300, 200)).unwrap()
}

fn on_cpu() -> Simulator {
    start(EngineChoice::Cpu, Clock::stopped())
}

/// By a racing clock the CPU is slow enough for a card to pay, and by a stopped one it never is.
#[test]
#[ignore = "needs a graphics adapter"]
fn a_run_moves_to_a_card_only_if_that_pays() {
    for (clock, engine) in [(Clock::stopped(), "cpu"), (racing_clock(), "gpu")] {
        let mut simulator = start(EngineChoice::Auto, clock);
        simulator.step(1200).unwrap();
        let mut expected = on_cpu();
        expected.step(1200).unwrap();
        assert_eq!((simulator.engine(), simulator.digest()), (engine, expected.digest()));
    }
}

/// By a racing clock checkpoints fall due, and by a stopped one the replay goes back to the source.
#[test]
#[ignore = "needs a graphics adapter"]
fn steps_and_edits_outlive_their_device() {
    type Work = fn(&mut Simulator) -> Result<()>;
    let last_works: [Work; 3] =
        [|simulator| simulator.step(100), |simulator| simulator.set_cell(Point::new(1, 2), 1), |_| Ok(())];
    for (index, last_work) in last_works.into_iter().enumerate() {
        let mut simulator = start(EngineChoice::Gpu, if index == 0 { racing_clock() } else { Clock::stopped() });
        let mut expected = on_cpu();
        for simulator in [&mut simulator, &mut expected] {
            simulator.step(24).unwrap();
            simulator.clear(Rect::centred(40, 40)).unwrap();
            simulator.insert(&cells_at(GLIDER, 0, 0), Point::new(3, 4)).unwrap();
            simulator.set_rule(&"HighLife".parse().unwrap()).unwrap();
            simulator.step(12).unwrap();
        }
        simulator.context().device().unwrap().device.destroy();
        last_work(&mut simulator).and(last_work(&mut expected)).unwrap();
        assert_eq!((simulator.digest(), simulator.generation()), (expected.digest(), expected.generation()));
        assert!(matches!(&simulator.take_notices()[..], [notice] if notice.kind == WarningKind::GpuReplaced));
    }
}
