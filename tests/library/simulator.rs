use std::ops::ControlFlow;

use lifescope::*;

use crate::load;

#[test]
fn every_format_opens_again_as_it_was_saved_or_is_refused() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let mut start = load(&Source::bytes("#N Pair\n#O Nobody\n#C Two ships\nbo5bo$2bo5bo$3o3b3o!"));
    start.step(8)?;
    for ending in ["rle", "mc.gz", "lifescope", "lif", "cells"] {
        let path = folder.path().join(format!("a.{ending}"));
        start.save(&path)?;
        assert_eq!(start.take_notices(), [], "{ending}");
        assert_eq!(start.to_bytes(ending)?, std::fs::read(&path).unwrap());
        let mut again = load(&Source::file(path));
        assert_eq!((again.digest(), again.name(), again.author()), (start.digest(), Some("Pair"), Some("Nobody")));
        assert_eq!((again.comments(), again.generation()), (&["Two ships".to_owned()][..], 8));
    }
    start.set_rule(&"HighLife".parse()?)?;
    assert!(matches!(start.to_bytes("cells"), Err(Error::Invalid(_))));
    start.allow_lossy_saves();
    start.to_bytes("cells")?;
    assert_eq!(start.take_notices()[0].kind, WarningKind::Lossy);
    assert_eq!(load(&Source::bytes("x = 3, y = 3\nbo$2bo$3o")).take_notices()[0].kind, WarningKind::MissingEnd);
    Ok(())
}

#[test]
fn cells_and_regions_are_written_and_read_or_refused_whole() -> Result<()> {
    let mut grid = load(&Source::empty().with_size(10, 10).with_edges(Edges::Wrap).with_rule("/2/3".parse()?));
    let area = Rect::new(-1, 3, 3, 2);
    grid.write_states(area, &[1; 6])?;
    grid.write_states(area, &[0, 1, 2, 2, 0, 0])?;
    grid.set_cell(Point::new(1, 4), 1)?;
    assert_eq!((grid.cell(Point::new(1, 3))?, grid.census()?.population), (2, 4));
    for refused in [
        grid.write_states(area, &[0, 0, 0, 0, 0, 3]),
        grid.write_states(area, &[0; 5]),
        grid.write_states(Rect::new(4, 4, 2, 1), &[0, 0]),
        grid.write_states(Rect::new(0, 0, 0, 0), &[]),
        grid.set_cell(Point::new(i64::MAX, 0), 1),
        grid.insert(Pattern::preset("block")?.cells(), Point::new(i64::MIN, 0)),
        grid.step_counting(5, 0).map(drop),
    ] {
        assert!(matches!(refused, Err(Error::Invalid(_))), "{refused:?}");
    }
    assert!(matches!(grid.read_states(Rect::EVERYTHING), Err(Error::TooLarge(_))));
    assert_eq!(grid.read_states(area)?, [0, 1, 2, 2, 0, 1]);
    grid.clear(Rect::new(0, 0, 5, 5))?;
    assert_eq!(Vec::from_iter(grid.read(Rect::EVERYTHING)?.iter()), [Point::new(-1, 4)]);
    Ok(())
}

#[test]
fn stepping_counts_and_can_be_cancelled_at_a_whole_generation() -> Result<()> {
    let source = Source::preset("r-pentomino")?;
    let samples = load(&source).step_counting(1103, 500)?;
    let samples = Vec::from_iter(samples.iter().map(|sample| (sample.generation, sample.population)));
    assert_eq!(samples, [(0, 5), (500, 174), (1000, 156), (1103, 116)]);

    let mut endless = load(&source);
    let mut until_begun = |share: f64| if share > 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    assert_eq!(endless.step_with_progress(1 << 40, &mut until_begun), Err(Error::Cancelled));
    let mut expected = load(&source);
    expected.step(endless.generation())?;
    assert!(endless.generation() > 0 && endless.digest() == expected.digest());
    Ok(())
}

#[test]
fn loading_saving_and_identifying_can_be_cancelled() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rle");
    let source = Source::soup(0.5, 1).with_size(300, 300);
    let mut cancel = |_: f64| ControlFlow::Break(());
    let loaded = Simulator::load_with_progress(&source, &EngineOptions::default(), &mut cancel);
    assert_eq!(loaded.err(), Some(Error::Cancelled));
    let mut soup = load(&source);
    assert_eq!(soup.save_with_progress(&path, &mut cancel), Err(Error::Cancelled));
    assert!(!path.exists());
    assert_eq!(soup.identify_with_progress(100_000, &mut cancel).err(), Some(Error::Cancelled));
}

#[test]
fn a_source_can_name_a_rule_folder_and_dither_a_picture() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let rule = "@RULE Frozen\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:permute\n";
    std::fs::write(folder.path().join("Frozen.rule"), rule).unwrap();
    let lone_cell = Source::bytes("x = 1, y = 1, rule = Frozen\no!");
    assert!(Simulator::load(&lone_cell, &EngineOptions::default()).is_err());
    let mut frozen = load(&lone_cell.with_rule_folder(folder.path()));
    frozen.step(1)?;
    assert_eq!(frozen.census()?.population, 1);

    let path = folder.path().join("light.png");
    image::GrayImage::from_pixel(100, 100, image::Luma([191])).save(&path).unwrap();
    assert_eq!(load(&Source::file(&path)).census()?.population, 0);
    assert!((2300..2700).contains(&load(&Source::file(&path).with_dithering()).census()?.population));
    Ok(())
}

#[test]
fn the_options_choose_the_engine_and_limit_it() -> Result<()> {
    let mut options = EngineOptions::default();
    options.engine = EngineChoice::Reference;
    assert_eq!(Simulator::load(&Source::empty(), &options)?.engine(), "reference");
    options.engine = EngineChoice::Cpu;
    options.max_memory = Some(1 << 20);
    assert!(matches!(Simulator::load(&Source::soup(0.5, 1).with_size(9000, 9000), &options), Err(Error::TooLarge(_))));
    options.engine = EngineChoice::Auto;
    options.adapter = Some("no such adapter".into());
    assert!(matches!(Simulator::load(&Source::empty(), &options), Err(Error::Gpu(_))));
    Ok(())
}

#[test]
fn a_pattern_is_identified_and_pictured_without_being_changed() -> Result<()> {
    let mut glider = load(&Source::bytes("bo$2bo$3o!"));
    let verdict = glider.identify(100)?.unwrap();
    assert_eq!((verdict.behaviour, verdict.period), (Behaviour::Spaceship { dx: 1, dy: 1 }, 4));
    let fine = glider.picture(Rect::new(0, 0, 3, 3), 100)?;
    assert_eq!((fine.width, fine.cells_per_pixel, fine.pixels), (3, 1, vec![0, 255, 0, 0, 0, 255, 255, 255, 255]));
    let coarse = glider.picture(Rect::new(0, 0, 3, 3), 2)?;
    assert_eq!((coarse.area, coarse.pixels), (Rect::new(0, 0, 4, 4), vec![64, 64, 128, 64]));
    assert_eq!(glider.picture(Rect::EVERYTHING, 2)?.pixels, [0, 0, 0, 1]);
    assert_eq!(glider.generation(), 0);
    Ok(())
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_rendered_picture_loads_as_the_cells_that_it_shows() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let mut soup = load(&Source::soup(0.5, 1).with_size(40, 30));
    let mut options = RenderOptions::default();
    options.pixels = [40, 30];
    options.theme = "Paper".into();
    soup.render(folder.path().join("a.png"), &options)?;
    let mut picture = load(&Source::file(folder.path().join("a.png")).with_threshold(0.6));
    assert_eq!(picture.read_states(Rect::new(0, 0, 40, 30)), soup.read_states(Rect::centred(40, 30)));
    options.frames = 3;
    soup.render(folder.path().join("a.gif"), &options)?;
    assert!(soup.generation() == 0 && !adapters().is_empty());
    Ok(())
}

#[test]
fn a_soup_is_the_same_on_every_engine_and_in_every_release() -> Result<()> {
    let mut soup = load(&Source::soup(0.37, 7).with_size(300, 200));
    for engine in [EngineChoice::Cpu, EngineChoice::Reference] {
        soup.set_engine(engine)?;
        soup.step(25)?;
    }
    assert_eq!((soup.engine(), soup.digest()?), ("reference", 0xe5dc_b832_9538_aa9a));
    assert!(soup.set_engine(EngineChoice::HashLife).is_err() && soup.engine() == "reference");
    Ok(())
}

#[test]
fn a_pattern_runs_until_it_is_stable_and_its_objects_are_counted() -> Result<()> {
    let mut pentomino = load(&Source::preset("r-pentomino")?);
    assert_eq!(pentomino.run_until_stable(500)?, None);
    let verdict = pentomino.run_until_stable(100_000)?.unwrap();
    assert_eq!((verdict.behaviour, pentomino.generation()), (Behaviour::Settled, 1103));
    let objects = pentomino.settled_objects()?;
    let commonest = objects.kinds()[0];
    assert_eq!(
        (objects.total(), commonest.count, lifescope::name_of(&commonest.apgcode, pentomino.rule())),
        (25, 8, Some("block"))
    );
    Ok(())
}

#[test]
fn a_population_is_exact_beyond_64_bits() -> Result<()> {
    assert_eq!(load(&Source::bytes(lifescope_testing::field_of_blinkers(40))).census()?.population, 3 << 74);
    Ok(())
}
