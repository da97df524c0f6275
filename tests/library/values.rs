//! The library's plain values: their traits, patterns, and errors.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io::ErrorKind;
use std::path::Path;

use lifescope::{
    Cells, Census, Context, Edges, EngineOptions, Error, PasteMode, Pattern, Point, Progress, Rect, Result, Rule,
    Simulator, Source, Topology, Turn,
};
use lifescope_testing::{GLIDER, cells_at};

// Other programs rely on these traits, so taking one away must not compile.
const _: () = {
    const fn plain<T: Copy + Debug + Eq + Send + Sync>() {}
    const fn shared<T: Clone + Send + Sync>() {}
    const fn described<T: Clone + Debug + Eq + Display>() {}
    const fn key<T: Hash + Eq>() {}
    const fn sent<T: Send + 'static>() {}
    plain::<(Point, Rect, Edges, Topology, Census)>();
    shared::<(Cells, Pattern, Rule, Error, Context, Progress)>();
    described::<Rule>();
    described::<Topology>();
    described::<Error>();
    key::<(Point, Rule)>();
    sent::<Simulator>();
};

#[test]
fn a_pattern_has_what_its_file_says() -> Result<()> {
    let pattern = Pattern::parse("#CXRLE Gen=7\nx = 3, y = 1, rule = 345/2/4:T9,9\nABC!")?;
    assert_eq!((pattern.cells().population(), pattern.rule().states(), pattern.generation()), (3, 4, 7));
    assert_eq!(pattern.topology(), Topology::new(9, 9, Edges::Wrap)?);
    assert_eq!(pattern.topology().grid(), Some(Rect::new(-4, -4, 9, 9)));
    Ok(())
}

#[test]
fn patterns_are_moved_turned_and_combined() -> Result<()> {
    let glider = Pattern::parse(GLIDER)?.moved(5, -7)?;
    assert_eq!(glider.turned(Turn::Clockwise)?.cells(), &cells_at("o$obo$2o!", 5, -7));
    assert!(glider.moved(i64::MAX, 0).is_err());

    let (left, right) = (Pattern::parse("3o!")?, Pattern::parse("obo!")?.moved(1, 0)?);
    for (mode, expected) in
        [(PasteMode::Or, "4o!"), (PasteMode::Xor, "ob2o!"), (PasteMode::And, "bo!"), (PasteMode::Copy, "2obo!")]
    {
        assert_eq!(left.combined(&right, mode)?.cells(), &cells_at(expected, 0, 0), "{mode:?}");
    }
    assert!(left.combined(&Pattern::parse("x = 1, y = 1, rule = /2/3\nB!")?, PasteMode::Or).is_err());
    Ok(())
}

#[test]
fn an_error_tells_its_kind_its_file_and_its_line() {
    let Err(Error::File(missing)) = Pattern::open("no such file") else { panic!("it is a file's error") };
    assert_eq!(
        (missing.path.as_deref(), missing.io_kind),
        (Some(Path::new("no such file")), Some(ErrorKind::NotFound))
    );

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rle");
    std::fs::write(&path, "#C A comment\nx = 3, y = 3\nbo$2b?o$3o!\n").unwrap();
    let Err(Error::Invalid(damaged)) = Pattern::open(&path) else { panic!("it is invalid") };
    assert_eq!((damaged.path, damaged.line), (Some(path), Some(3)));

    assert!(matches!("B9/S".parse::<Rule>(), Err(Error::Invalid(_))));
    let huge = Source::soup(0.5, 1).with_size(2_000_000_000, 2_000_000_000);
    assert!(matches!(Simulator::load(&huge, &EngineOptions::default()), Err(Error::TooLarge(_))));
}
