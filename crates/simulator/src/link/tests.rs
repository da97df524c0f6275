use lifescope_core::colour::Colour;
use lifescope_core::error::{Error, Result};
use lifescope_core::grid::{Edges, Point, Topology};
use lifescope_core::presentation::{Colouring, Speed, ViewRect};
use lifescope_engine::{Backend, Universe};
use lifescope_formats::Metadata;
use lifescope_testing::*;

use super::*;

const GLIDER: &str = "bo$2bo$3o!";

fn read(text: &str) -> Result<Link> {
    Link::find(text).expect("it is a link")
}

fn load(source: &Source, backend: &Backend) -> Result<(Universe, Metadata)> {
    source.load(backend, &mut |_| Ok(()))
}

fn everything_of(universe: &mut Universe) -> (String, u64, u64) {
    (universe.rule_and_grid(), universe.generation(), universe.digest().unwrap())
}

fn link_to(universe: &mut Universe, metadata: &Metadata, origin: Option<&Source>) -> Result<String> {
    let fragment = fragment_for(LinkSubject { universe, metadata, origin }, &every_setting(), &mut |_| Ok(()))?;
    Ok(address_of("https://example.org/a b/#old", &fragment))
}

fn every_setting() -> Presentation {
    Presentation {
        view_rect: Some(ViewRect { middle: Point::new(-3, 7), span: [80, 60] }),
        follows: true,
        runs: true,
        speed: Some(Speed::PerSecond(300)),
        live: Some(Colour::hex(0xff00ff)),
        dead: Some(Colour::hex(0x101010)),
        lines: Some(Colour::hex(0x202020)),
        colouring: Some(Colouring::Age),
        state_colours: [(2, Colour::hex(0x33ccff)), (3, Colour::hex(1))].into(),
        ..Presentation::default()
    }
}

#[test]
fn links_of_version_1_open_whole() {
    let links =
        Vec::from_iter(include_str!("../../../../tests/fixtures/links-1.txt").lines().map(|line| read(line).unwrap()));
    assert_eq!(links[0].presentation, every_setting());
    let paces = Vec::from_iter(links[1..].iter().map(|link| link.presentation.speed));
    assert_eq!(paces, [Some(Speed::Unlimited), Some(Speed::Accelerating), None]);

    let expected = [
        (Source::bytes(format!("#CXRLE Pos=-1,-1 Gen=4\nx = 3, y = 3, rule = B36/S23:T30,20\n{GLIDER}")), 0),
        (Source::soup(0.25, 7).with_topology(Topology::new(40, 30, Edges::Dead).unwrap()), 12),
        (Source::preset("acorn").unwrap(), 5206),
        (Source::bytes(GLIDER), 0),
    ];
    assert_eq!(links.len(), expected.len());
    for (link, (source, generations)) in links.iter().zip(expected) {
        let [mut linked, mut direct] = [&link.source, &source].map(|source| load(source, &Backend::cpu()).unwrap().0);
        direct.advance(generations).unwrap();
        assert_eq!(everything_of(&mut linked), everything_of(&mut direct));
    }
}

#[test]
fn a_link_gives_back_what_it_was_made_of() {
    let mut sources = vec![
        Source::empty(),
        Source::preset("pulsar").unwrap().with_rule("HighLife".parse().unwrap()),
        Source::preset("glider").unwrap().with_topology(torus(30, 20)),
        Source::soup(0.3, u64::MAX).with_size(70, 50).with_edges(Edges::Open),
        Source::soup(0.5, 1).with_size(400, 400),
        Source::soup(0.5, 1).with_size(40, 30).with_edges(Edges::KleinBottle),
        Source::bytes("#N <b>&a=b#</b>\n#O Me\nx = 2, y = 1, rule = LifeHistory\nAC!"),
        Source::bytes(include_bytes!("../../../../tests/fixtures/snapshot-with-rule.lifescope")),
    ];
    sources.extend((0..20).map(|seed| Source::soup(0.4, seed).with_size(50, 40).with_rule(random_rule(seed))));
    for source in &sources {
        for origin in [None, Some(source)] {
            let (mut universe, metadata) = load(source, &Backend::cpu()).unwrap();
            universe.advance(3).unwrap();
            let link = read(&link_to(&mut universe, &metadata, origin).unwrap()).unwrap();
            let (mut copy, its_metadata) = load(&link.source, &Backend::cpu()).unwrap();
            assert_eq!(everything_of(&mut copy), everything_of(&mut universe), "{source:?}");
            assert_eq!((its_metadata.name, its_metadata.author), (metadata.name, metadata.author));
            assert_eq!(link.presentation, every_setting());
        }
    }
}

#[test]
fn a_huge_tree_and_a_huge_soup_fit_but_the_soups_own_cells_do_not() {
    let (mut tree, metadata) = load(&Source::bytes(field_of_blinkers(40)), &Backend::hashlife()).unwrap();
    let link = read(&link_to(&mut tree, &metadata, None).unwrap()).unwrap();
    assert_eq!(load(&link.source, &Backend::hashlife()).unwrap().0.census(), tree.census());

    let source = Source::soup(0.5, 1);
    let (mut soup, metadata) = load(&source, &Backend::cpu()).unwrap();
    assert!(link_to(&mut soup, &metadata, Some(&source)).unwrap().len() < 300);
    assert!(link_to(&mut soup, &metadata, None).unwrap_err().to_string().contains("too large for a link"));
}

#[test]
fn a_link_with_cells_that_is_cut_off_is_refused() {
    for source in [Source::preset("pulsar").unwrap(), Source::soup(0.5, 1).with_size(64, 64)] {
        let (mut universe, metadata) = load(&source, &Backend::cpu()).unwrap();
        let address = link_to(&mut universe, &metadata, None).unwrap();
        for part in (0..address.len()).map(|length| &address[..length]) {
            let opens = |link: Result<Link>| link.and_then(|link| load(&link.source, &Backend::cpu())).is_ok();
            assert!(!Link::find(part).is_some_and(opens), "{part} of {address}");
        }
    }
}

#[test]
fn a_link_reads_the_same_as_people_paste_it() {
    let clean = read("#v=1&preset=glider&run=1").unwrap();
    for text in [
        "  https://example.org/?embed#v=1&preset=glider&run=1\r\n",
        "<https://example.org/#v=1&preset=glider&run=1>",
        "(https://example.org/#v=1&preset=glider&run=1). Have a look!",
        "\"https://example.org/#v=1&amp;preset=glider&amp;run=1\"",
        "#v=1&future=thing&preset=glid%65r&run=1",
    ] {
        assert_eq!(read(text), Ok(clean.clone()), "{text}");
    }
    for text in ["", GLIDER, "#C v=1", "my#v=1.rle", "https://catagolue.example/object/xq4_153#top"] {
        assert_eq!(Link::find(text), None, "{text}");
    }
}

#[test]
fn a_faulty_link_is_refused_with_its_cause() {
    let too_long = format!("v=1&rle={}", "o".repeat(MAX_READ_LENGTH));
    for (fragment, cause) in [
        ("v=2&preset=glider", "version 2"),
        ("v=one&preset=glider", "'v'"),
        ("v=1", "no pattern"),
        ("v=1&file=glider.rle", "no pattern"),
        ("v=1&pattern=***", "damaged"),
        ("v=1&preset=nothing", "'preset'"),
        ("v=1&soup=2", "'soup'"),
        ("v=1&soup=NaN", "'soup'"),
        ("v=1&soup=0.5&size=0x0", "side"),
        ("v=1&soup=0.5&size=1e9x1e9", "too many"),
        ("v=1&preset=glider&rule=../Mine", "'rule'"),
        ("v=1&preset=glider&gen=-1", "'gen'"),
        ("v=1&preset=glider&view=0_0_0x5", "'view'"),
        ("v=1&preset=glider&view=9e18_0_5x5", "'view'"),
        ("v=1&preset=glider&speed=0", "'speed'"),
        ("v=1&preset=glider&live=reddish", "'live'"),
        ("v=1&preset=glider&states=256-000000", "'states'"),
        (&too_long, "1,000,000"),
    ] {
        let outcome = read(&format!("#{fragment}")).and_then(|link| load(&link.source, &Backend::cpu()));
        let error: Error = outcome.map(drop).expect_err(fragment);
        assert!(error.to_string().contains(cause), "{fragment}: {error}");
    }
}

#[test]
fn no_part_of_a_link_to_a_soup_opens() {
    let source = Source::soup(0.375, 12).with_size(40, 40);
    let mut simulator = crate::Simulator::load(&source, &Default::default()).unwrap();
    let link = format!("#{}", simulator.link(&every_setting()).unwrap());
    assert!(link.contains("soup=0.375") && read(&link).is_ok());
    assert!((4..link.len() - "=1".len()).all(|length| read(&link[..length]).is_err()));
}
