//! Every function, type and trait of release cf66b81, as a program written against it would use them.
//!
//! Nothing here may be changed or removed. The annotations pin the signatures.

use std::collections::HashSet;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use lifescope::{Backend, Cells, Census, Edges, Error, Pattern, Point, Rect, Result, Rule, Soup, Topology, Universe};

#[test]
fn the_types_have_their_traits() {
    fn value<T: Copy + Debug + Eq + Send + Sync + Unpin>() {}
    fn shared<T: Clone + Send + Sync>() {}
    fn described<T: Clone + Debug + Eq + Display>() {}
    fn key<T: Hash + Eq>() {}
    fn with_default<T: Default + Debug + Eq>() {}
    fn parsed<T: FromStr<Err = Error>>() {}
    fn error<T: std::error::Error + 'static>() {}
    fn sent<T: Send>() {}
    let checks: &[fn()] = &[
        value::<Point>,
        value::<Rect>,
        value::<Edges>,
        value::<Topology>,
        value::<Soup>,
        value::<Census>,
        shared::<Backend>,
        shared::<Cells>,
        shared::<Pattern>,
        shared::<Rule>,
        shared::<Error>,
        described::<Rule>,
        described::<Topology>,
        described::<Error>,
        key::<Point>,
        key::<Rule>,
        with_default::<Point>,
        with_default::<Cells>,
        with_default::<Census>,
        parsed::<Rule>,
        error::<Error>,
        sent::<Universe>,
    ];
    checks.iter().for_each(|check| check());
    assert_eq!(HashSet::from([Point::new(1, 2), Point { x: 1, y: 2 }]).len(), 1);
}

#[test]
fn geometry_and_cells() -> Result<()> {
    const AREA: Rect = Rect::new(-1, -2, 3, 5);
    const CENTRED: Rect = Rect::centred(3, 5);
    const SIZE: [i64; 2] = [AREA.width(), AREA.height()];
    const POINT: Point = Point::new(1, 2);
    assert_eq!((AREA, SIZE), (Rect { left: -1, top: -2, right: 2, bottom: 3 }, [3, 5]));
    assert!(AREA == CENTRED && AREA.contains(POINT) && Rect::EVERYTHING.contains(POINT));

    let torus: Topology = Topology::new(3_u64, 5_u64, Edges::Wrap)?;
    assert_eq!((torus.edges(), torus.grid()), (Edges::Wrap, Some(AREA)));
    assert_eq!((Topology::OPEN.edges(), Topology::OPEN.grid()), (Edges::Open, None));
    assert_eq!(Topology::new(9, 9, Edges::Dead)?.edges(), Edges::Dead);

    let mut cells = Cells::new();
    cells.insert(POINT);
    let (state, population, bounds): (u8, u64, Option<Rect>) = (cells.state(POINT), cells.population(), cells.bounds());
    assert_eq!((cells.contains(POINT), state, population, bounds), (true, 1, 1, Some(Rect::new(1, 2, 1, 1))));
    assert_eq!(cells.iter().collect::<Cells>(), cells);
    Ok(())
}

#[test]
fn patterns_and_rules() -> Result<()> {
    let text = "#CXRLE Gen=7\nx = 3, y = 1, rule = 345/2/4:T9,9\nABC!";
    let folder = tempfile::tempdir().unwrap();
    let path: PathBuf = folder.path().join("a.rle");
    std::fs::write(&path, text).unwrap();
    for pattern in [
        Pattern::open(&path)?,
        Pattern::open(path.to_str().unwrap())?,
        Pattern::parse(text)?,
        Pattern::parse(Vec::from(text))?,
    ] {
        let (cells, rule, topology, generation): (&Cells, &Rule, Topology, u64) =
            (pattern.cells(), pattern.rule(), pattern.topology(), pattern.generation());
        let states: u16 = rule.states();
        assert_eq!((cells.population(), states, topology, generation), (3, 4, Topology::new(9, 9, Edges::Wrap)?, 7));
        assert!(rule.to_string() == "345/2/4" && !format!("{pattern:?}").is_empty());
    }
    const LIFE: Rule = Rule::LIFE;
    assert_eq!(Pattern::preset("glider")?.rule(), &LIFE);
    Ok(())
}

fn use_a_universe(backend: &Backend) -> Result<()> {
    let topology = Topology::new(300, 200, Edges::Wrap)?;
    let mut universe: Universe = Universe::new(backend, topology, &"HighLife".parse()?)?;
    universe.set_rule(&Rule::LIFE)?;
    universe.fill(&Soup::new(topology.grid().unwrap(), 0.37_f64, 7_u64)?)?;
    universe.advance(50_u64)?;
    let (digest, generation): (u64, u64) = (universe.digest()?, universe.generation());
    assert_eq!(
        (digest, generation, universe.topology(), universe.rule()),
        (0xe5dc_b832_9538_aa9a, 50, topology, &Rule::LIFE)
    );

    let cells: Cells = universe.read(Rect::EVERYTHING)?;
    universe.insert(&cells)?;
    let Census { population, bounds, .. } = universe.census()?;
    let expected: (u64, Option<Rect>) = (cells.population(), cells.bounds());
    assert_eq!((population, bounds), expected);
    Ok(())
}

#[test]
fn universes_on_the_cpu() -> Result<()> {
    let limited = Backend::cpu().with_threads(NonZeroUsize::MIN).with_max_memory(64_u64 << 20);
    [Backend::auto(), Backend::reference(), limited].iter().try_for_each(use_a_universe)
}

#[test]
#[ignore = "needs a graphics adapter"]
fn universes_on_the_gpu() -> Result<()> {
    [Backend::gpu(None)?, Backend::gpu(Some("0"))?].iter().try_for_each(use_a_universe)
}

#[test]
fn errors_have_their_kinds() {
    let kind = |error: Option<Error>| match error.unwrap() {
        Error::Invalid(text) => ("invalid", text),
        Error::File(text) => ("file", text),
        Error::TooLarge(text) => ("too large", text),
        Error::Gpu(text) => ("gpu", text),
        Error::Cancelled => ("cancelled", String::new()),
        _ => ("new", String::new()),
    };
    let huge = Topology::new(2_000_000_000, 2_000_000_000, Edges::Wrap).unwrap();
    let errors = [
        "B9/S".parse::<Rule>().err(),
        Pattern::open("no such file").err(),
        Universe::new(&Backend::cpu(), huge, &Rule::LIFE).err(),
        Backend::gpu(Some("no such adapter")).err(),
        Some(Error::Cancelled),
    ];
    assert_eq!(errors.map(|error| kind(error).0), ["invalid", "file", "too large", "gpu", "cancelled"]);
}
