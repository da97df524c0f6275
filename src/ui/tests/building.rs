//! Selections, grids, results and the collision finder.

use super::live::{Live, with_window};
use super::*;

const NONE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;

fn at_the_origin(cells: &str) -> String {
    format!("#CXRLE Pos=0,0\nx = 0, y = 0, rule = B3/S23\n{cells}")
}

#[test]
fn a_selection_floats_over_other_cells_however_it_is_moved() {
    with_window(|live| {
        live.load(&at_the_origin("3o2b2o$5b2o!"));
        live.type_keys("m");
        live.drag((0, 0), (2, 0));
        live.drag((1, 0), (5, 0));
        live.type_keys("rrrr");
        live.drag((5, 0), (5, 3));
        live.press(NONE, Key::ArrowLeft);
        live.press(NONE, Key::ArrowLeft);
        live.click("Done");
        assert_eq!(live.cells(), "3b2o$3b2o2$3o!");
        live.click("Undo");
        live.click("Done");
        assert_eq!(live.cells(), "b2o$b2o2$3o!");
    });
}

#[test]
fn undo_brings_back_the_selection_with_its_cells() {
    with_window(|live| {
        live.load(&at_the_origin("6o$o!"));
        live.until("it was counted", |state| state.document.status.census.population == 7);
        live.press(CTRL, Key::A);
        let selection = live.state().document.painting.selection;
        live.type_keys("r");
        live.press(CTRL, Key::Z);
        assert_eq!(live.state().document.painting.selection, selection);
        live.type_keys("<");
        live.click("Done");
        assert_eq!(live.cells(), "o$o$o$o$o$2o!");
    });
}

#[test]
fn a_pattern_that_fits_a_new_grid_is_kept_whole_and_a_paste_crosses_its_seam() {
    with_window(|live| {
        live.load(&at_the_origin("2o32b2o$2o32b2o!"));
        live.click("Grid");
        live.click("Wrap");
        live.fill_in("Width", "64");
        live.fill_in("Height", "64");
        live.click("Apply");
        assert!(live.copied().ends_with("rule = B3/S23:T64,64\n2o32b2o$2o32b2o!\n"), "{}", live.clipboard);
        live.paste("5o!");
        live.act(Action::Navigate(Navigation::CentreOn(Point::new(31, 20))));
        live.drag((31, 20), (31, 20));
        live.until("it was stamped", |state| state.document.status.census.population == 13);

        live.fill_in("Width", "10");
        live.click("Fill");
        assert_eq!(live.state().document.setup.topology, lifescope_testing::torus(10, 64));
    });
}

#[test]
fn a_result_says_when_it_is_out_of_date_and_goes_with_its_pattern() {
    with_window(|live| {
        live.load(&at_the_origin("2bo4bo$2ob4ob2o$2bo4bo!"));
        live.type_keys("i");
        live.expect("22.4 on average, from 8 to 54");
        live.click("Copy the figures");
        assert!(live.clipboard.contains("xp15_4r4z4r4"), "{}", live.clipboard);
        live.click("Census");
        live.click("Take census");
        live.click("Step");
        live.expect("is in another generation now");
        live.drag((0, 6), (0, 6));
        live.expect("has been changed since");
        live.click("Identify");
        live.expect("has been changed since");
        live.click("Undo");
        assert!(live.shows("22.4 on average") && !live.shows("has been changed since"));
        live.load("2o$2o!");
        assert!(!live.shows("22.4 on average"));
    });
}

#[test]
fn two_gliders_that_make_an_eater_are_found_by_name() {
    with_window(|live| {
        live.load(&at_the_origin("bo$2bo$3o!"));
        live.paste("bo$o$3o!");
        live.point_at((10, 1));
        live.type_keys("j");
        live.expect("places tried");
        live.fill_in("Outcome", "eater");
        live.click("eater 1");
        live.act(Action::Settle);
        live.until("it had settled", |state| state.document.status.census.population == 7);
        live.type_keys("i");
        live.expect("xs7_178c");
    });
}

#[test]
fn the_future_of_a_paste_is_named() {
    with_window(|live| {
        live.paste("7o!");
        live.point_at((0, 0));
        let name = |state: &State| state.document.pictures.future.clone().and_then(|future| future.name);
        live.until("it was named", |state| name(state).is_some());
        assert_eq!(name(live.state()).unwrap(), "4 beehives");
    });
}

#[test]
fn back_keeps_a_new_rule_and_one_key_goes_to_history_and_back() {
    with_window(|live| {
        live.load("3o!");
        live.click("Step");
        live.type_keys("u");
        live.click("Back");
        assert_eq!(live.state().document.setup.rule.to_string(), "LifeHistory");
        live.click("Step");
        live.until("it had stepped", |state| state.document.status.generation == 1);
        assert_eq!(live.cells(), ".A$BAB$.A!");
        live.type_keys("u");
        assert_eq!(live.cells(), "o$o$o!");
    });
}

#[test]
fn a_rule_file_is_read_again_and_a_cell_tells_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let write = |line: &str| {
        let table = "@RULE Mine\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n";
        std::fs::write(folder.path().join("Mine.rule"), format!("{table}{line}\n")).unwrap();
    };
    write("1,0,0,0,0,2");
    std::fs::write(folder.path().join("a.rle"), "#CXRLE Pos=0,0\nx = 1, y = 1, rule = Mine\nA!").unwrap();
    with_window(|live| {
        live.act(Action::Open(folder.path().join("a.rle")));
        live.point_at((0, 0));
        live.expect("Line 6: 1,0,0,0,0,2");
        live.point_at((1, 0));
        live.expect("No line matches");
        write("# Now it dies.\n1,0,0,0,0,0");
        live.point_at((0, 0));
        live.expect("Line 7: 1,0,0,0,0,0");
    });
}

#[test]
fn an_edited_rule_file_takes_no_cells_away_and_its_copy_follows() {
    let [home, folder] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let path = folder.path().join("Mine.rule");
    let write =
        |states: u16| std::fs::write(&path, format!("@RULE Mine\n@TABLE\nn_states:{states}\n{REST_OF_TABLE}")).unwrap();
    const REST_OF_TABLE: &str = "neighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,0\n";
    write(3);
    let mut live = Live::open(home.path());
    live.load("x = 3, y = 1, rule = WireWorld\nA.B!");
    live.act(Action::Open(path.clone()));
    live.expect("Installed Mine");
    write(20);
    live.until("it had more states", |state| state.document.setup.rule.states() == 20);
    write(2);
    live.expect("lacks states that some cells are in");
    assert_eq!(live.cells(), "A.B!");
    assert!(std::fs::read_to_string(home.path().join("rules/Mine.rule")).unwrap().contains("n_states:20"));
}

#[test]
fn ones_own_preset_opens_paused_with_its_name_and_its_grid() {
    with_window(|live| {
        live.load("x = 3, y = 1, rule = B3/S23:T20,10\n3o!");
        live.fill_in("Name", "Mine");
        live.click("Keep pattern");
        live.load("o!");
        live.click("Run");
        live.click("Mine");
        let document = &live.state().document;
        assert_eq!((document.name().unwrap().as_str(), document.running), ("Mine", false));
        assert_eq!(document.setup.topology, lifescope_testing::torus(20, 10));
    });
}

#[test]
fn the_atlas_moves_to_a_rule_and_back() {
    with_window(|live| {
        live.click("Rule");
        live.click("Rule atlas");
        live.click("B37/S23");
        assert_eq!(live.state().document.setup.rule.to_string(), "B37/S23");
        live.click("Back to the last rule");
        assert_eq!(live.state().document.setup.rule, Rule::LIFE);
    });
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_film_of_a_given_size_goes_backwards_between_two_marked_views() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.gif");
    with_window(|live| {
        live.load("2o$2o!");
        live.click("Files");
        for (field, text) in [("Frames", "3"), ("Pixels", "450"), ("by", "300")] {
            live.fill_in(field, text);
        }
        live.window.get_by_label("Backwards").click();
        live.click("Mark first view");
        live.type_keys("[");
        live.click("Record a film…");
        live.fill_in("Name", file.to_str().unwrap());
        live.click("Record");
        live.expect("Wrote ");
    });
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames = options.read_info(std::fs::File::open(file).unwrap()).unwrap().into_iter().map(Result::unwrap);
    let count_lit = |frame: gif::Frame| {
        assert_eq!([frame.width, frame.height], [450, 300]);
        frame.buffer.as_chunks::<4>().0.iter().filter(|pixel| pixel[1] > 200).count()
    };
    let lit = Vec::from_iter(frames.map(count_lit));
    assert!(lit.len() == 3 && 0 < lit[0] && lit.is_sorted_by(|a, b| a < b), "{lit:?}");
}
