//! Many small grids at once.

use lifescope::{Batch, Context, Edges, EngineChoice, EngineOptions, Error, Result, Rule};

fn on(engine: EngineChoice) -> Context {
    Context::new(&EngineOptions::default()).with_engine(engine)
}

fn batches_match_the_reference(context: &Context, cases: u64) {
    let rules = ["Life", "B013/S25", "B3/S2-i34q", "345/2/4", "LifeHistory", "2/13/21", "B2/S34H", "WireWorld"];
    let life_like = ["Life", "B36/S23", "B0/S8", "B0123478/S01234678", "B1357/S1357", "B012345678/S"];
    let sides = [3, 4, 7, 25, 31, 32, 33, 63, 64, 65, 100, 254];
    for seed in 0..cases {
        let mut random = fastrand::Rng::with_seed(seed);
        let (width, height) = (random.choice(sides).unwrap(), random.choice(&sides[..9]).copied().unwrap());
        let (width, height) = match seed % 20 {
            18 => (509 + seed as usize / 20, 4),
            19 => (4, 558 + 2 * seed as usize / 20),
            _ => (width, height),
        };
        let grids = random.usize(1..=(12_000 / (width * height)).clamp(2, 300));
        // These rules take a universe for each grid.
        let grids = if matches!(seed % 11, 5 | 7) { grids.min(3) } else { grids };
        let batch = Batch::new(width, height, random.choice([Edges::Wrap, Edges::Dead]).unwrap()).unwrap();
        let (batch, states) = match rules.get(seed as usize % 11).map(|rule| rule.parse::<Rule>().unwrap()) {
            Some(rule) => (batch.with_rule(rule.clone()), rule.states() as u8),
            None => {
                (batch.with_rules((0..grids).map(|_| random.choice(life_like).unwrap().parse().unwrap()).collect()), 2)
            }
        };
        let batch = batch.starting_at(seed % 2);
        let state = |_| if random.bool() { random.u8(..2) } else { random.u8(..states) };
        let cells = Vec::from_iter((0..grids * width * height).map(state));
        let every = random.choice([1, 3, 11]).unwrap();

        let expected = batch.trajectory(&on(EngineChoice::Reference), &cells, 23, every).unwrap();
        let label = format!("seed {seed}: {width}x{height}");
        assert!(expected.len() == (23 / every as usize + 1) * cells.len() && expected.starts_with(&cells), "{label}");
        assert!(batch.trajectory(context, &cells, 23, every).unwrap() == expected, "{label}");
        assert!(expected.ends_with(&batch.step(context, &cells, 23 / every * every).unwrap()), "{label}");
        let populations =
            expected.chunks(width * height).map(|grid| grid.iter().filter(|&&state| state > 0).count() as u64);
        assert!(populations.eq(batch.populations(context, &cells, 23, every).unwrap()), "{label}");
    }
}

#[test]
fn batches_on_the_cpu_match_the_reference() {
    batches_match_the_reference(&on(EngineChoice::Cpu), 88);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn batches_on_the_gpu_match_the_reference() {
    batches_match_the_reference(&on(EngineChoice::Gpu), 11);
}

#[test]
fn a_glider_comes_back_around_each_torus() -> Result<()> {
    let mut grid = [0; 8 * 8];
    [1, 10, 16, 17, 18].into_iter().for_each(|cell| grid[cell] = 1);
    let cells = grid.repeat(500);
    let batch = Batch::new(8, 8, Edges::Wrap)?;
    assert_eq!(batch.step(&on(EngineChoice::Auto), &cells, 3200)?, cells);
    let mut moved = vec![0; cells.len()];
    batch.step_into(&on(EngineChoice::Auto), &cells, 4, &mut moved)?;
    assert_eq!(moved[9..64], cells[..55]);
    Ok(())
}

#[test]
fn bad_input_and_too_large_a_result_are_refused_with_the_cause() -> Result<()> {
    let context = on(EngineChoice::Cpu);
    let batch = Batch::new(4, 3, Edges::Dead)?;
    let mut cells = [0; 24];
    let complaint = |result: Result<Vec<u8>>| result.unwrap_err().to_string();
    assert!(Batch::new(2, 9, Edges::Wrap).is_err() && Batch::new(9, 9, Edges::Open).is_err());
    assert!(complaint(batch.step(&context, &cells[1..], 1)).contains("no whole number of grids"));
    assert!(
        complaint(batch.clone().with_rules(vec![Rule::LIFE]).step(&context, &cells, 1)).contains("2 grids and 1 rules")
    );
    assert!(complaint(batch.trajectory(&context, &cells, 5, 0)).contains("every 0"));
    assert!(matches!(batch.trajectory(&context, &cells, u64::MAX, 1), Err(Error::TooLarge(_))));
    assert!(batch.step(&context, &[], 9)?.is_empty());
    let mut options = EngineOptions::default();
    options.max_memory = Some(1 << 20);
    options.threads = 1.try_into().ok();
    let small = Context::new(&options);
    assert!(complaint(batch.trajectory(&small, &[0; 120_000], 999, 1)).contains("of its 10,000 grids"));
    cells[21] = 2;
    assert!(complaint(batch.step(&context, &cells, 1)).contains("grid 1 has state 2 in row 2 and column 1"));
    Ok(())
}
