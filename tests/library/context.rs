//! What simulators share, and the work that needs no simulator.

use lifescope::{
    Context, Edges, EngineChoice, EngineOptions, Error, Haul, Progress, Result, Rule, SearchSpec, Source, Sweep,
    Topology,
};

fn context() -> Context {
    Context::new(&EngineOptions::default()).with_engine(EngineChoice::Cpu)
}

#[test]
fn one_progress_cancels_all_work_until_it_is_reset() -> Result<()> {
    let progress = Progress::default();
    let context = context().with_progress(progress.clone());
    let source = Source::soup(0.5, 1).with_size(300, 300);
    let mut soup = context.load(&source)?;
    progress.cancel();
    assert_eq!(soup.step(10), Err(Error::Cancelled));
    assert_eq!(soup.objects().err(), Some(Error::Cancelled));
    assert_eq!(context.load(&source).err(), Some(Error::Cancelled));
    progress.reset();
    soup.step(10)?;
    assert_eq!(soup.generation(), 10);
    Ok(())
}

#[test]
fn simulators_of_one_context_share_its_memory() -> Result<()> {
    let mut options = EngineOptions::default();
    options.engine = EngineChoice::Cpu;
    options.max_memory = Some(32 << 20);
    let context = Context::new(&options);
    let source = Source::soup(0.5, 1).with_size(9000, 9000);
    let first = context.load(&source)?;
    assert!(matches!(context.load(&source), Err(Error::TooLarge(_))));
    drop(first);
    context.load(&source).map(drop)
}

#[test]
fn a_search_in_two_parts_is_stored_and_merged_into_the_whole() -> Result<()> {
    let spec = SearchSpec { root: "library_".into(), symmetry: "C1".parse()?, rule: Rule::LIFE };
    let [whole, first, second] =
        [0..60, 0..25, 25..60].map(|soups| context().search(&spec, soups, &mut |_| {}).unwrap().haul);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("first.json"), first.to_json()).unwrap();
    let mut merged = Haul::open(folder.path().join("first.json"))?;
    merged.merge(&second)?;
    assert!(whole.total() > 600 && merged.soups() == 60 && merged.objects() == whole.objects());

    let longest = &whole.longest_lived()[0];
    let verdict = context().load(&spec.source(longest.soup))?.identify(100_000)?;
    assert_eq!(verdict.unwrap().since, longest.generations);
    Ok(())
}

#[test]
fn a_sweep_gives_a_row_for_each_density() -> Result<()> {
    let topology = Topology::new(32, 32, Edges::Wrap)?;
    let sweep = Sweep { densities: vec![0.0, 1.0], seeds: 2, topology, rule: Rule::LIFE, limit: 99 };
    let mut lifetimes = Vec::new();
    sweep.run(&context(), &mut |row| lifetimes.push(row.lifetime.unwrap().mean))?;
    assert_eq!(lifetimes, [0.0, 1.0]);
    Ok(())
}

#[test]
fn a_summary_needs_no_engine() -> Result<()> {
    let summary = context().summarise(&Source::bytes("#N Far apart\nx = 0, y = 0\no999999999bo!"))?;
    assert_eq!((summary.census.population, summary.metadata.name.as_deref()), (2, Some("Far apart")));
    Ok(())
}

#[test]
fn two_searches_on_one_file_do_not_replace_each_others_soups() -> Result<()> {
    let spec = SearchSpec { root: "library_".into(), symmetry: "C1".parse()?, rule: Rule::LIFE };
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("haul.json");
    let [first, second] = [0..5, 5..9].map(|soups| {
        let (saver, haul) = lifescope::HaulSaver::open(&file, &spec).unwrap();
        (saver, context().continue_search(haul, soups, &mut |_| Ok(())).unwrap())
    });
    first.0.save(&first.1.haul, None)?;
    assert!(second.0.save(&second.1.haul, None).unwrap_err().to_string().contains("another search"));
    assert_eq!(Haul::open(&file)?.objects(), first.1.haul.objects());
    Ok(())
}
