//! Finding files and objects.

use std::time::Duration;

use lifescope_simulator::search::Haul;
use lifescope_window::state::{Action, Experimenting};

use super::live::{Live, with_window};

#[test]
#[ignore = "needs Golly's patterns"]
fn gollys_collection_is_browsed_and_the_panels_are_hidden() {
    with_window(|live| {
        for name in ["Folders", "Larger-than-Life", "Blinkers.mcl"] {
            live.click(name);
        }
        assert_eq!(live.state().document.name().unwrap(), "Blinkers.mcl");
        live.type_keys("p");
        assert!(!live.shows("Blinkers.mcl"));
    });
}

#[test]
fn a_find_of_a_search_is_opened_and_counted() {
    with_window(|live| {
        live.click("Search");
        live.fill_in("Soups", "9");
        live.click("Start search");
        live.expect("9 soups of the root");
        live.click("blinker");
        assert_eq!(live.state().document.name().unwrap(), "Soup lifescope_0 in C1");
        for name in ["Census", "Settle, then count", "blinker"] {
            live.click(name);
        }
        let (census, _) = live.state().document.census().unwrap();
        let blinker = census.kinds.iter().find(|kind| kind.apgcode == "xp2_7").unwrap().places[0];
        live.until("a blinker was in the middle", |state| blinker.contains(state.document.viewport.camera.middle()));
    });
}

#[test]
fn a_long_search_is_kept_though_nobody_has_saved_it() {
    let home = tempfile::tempdir().unwrap();
    let mut live = Live::open(home.path());
    live.click("Search");
    live.fill_in("Soups", "9");
    live.click("Start search");
    live.expect("9 soups of the root");
    let mut haul = Haul::clone(live.state().experiments.haul.as_ref().unwrap());
    haul.time = Duration::from_secs(10);
    live.act(Action::Experiment(Experimenting::Hauled(haul.clone().into())));
    live.expect("Kept in search-1.json");
    assert_eq!(Haul::open(home.path().join("data/searches/search-1.json")).unwrap(), haul);
}
