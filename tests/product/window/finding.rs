//! Finding rules, files and objects.

use super::*;

#[test]
#[ignore = "needs Xvfb, xdotool, xclip and a graphics adapter"]
fn the_atlas_moves_to_a_rule_and_back_and_a_diagram_toggles_a_letter() {
    const RULE_TAB: &str = "31 170";
    const BORN_WITH_3A: &str = "90 356";
    const ATLAS: &str = "314 66";
    const SECOND_ROW_THIRD_SOUP: &str = "750 340";
    const BACK: &str = "393 70";
    let mut desktop = Desktop::open("--preset glider");
    desktop.click(RULE_TAB);
    desktop.click(ATLAS);
    desktop.wait_until("the soups showed", |desktop| {
        desktop.colours().iter().filter(|colour| colour[0] > 200 && colour[1] == 0).count() > 50
    });
    desktop.xdotool(&format!("mousemove {SECOND_ROW_THIRD_SOUP} click 1"));
    desktop.copy_until("the rule had changed", |text| text.contains("rule = B37/S23"));
    desktop.xdotool(&format!("mousemove {BACK} click 1"));
    desktop.copy_until("it was back", |text| text.contains("rule = B3/S23"));
    desktop.xdotool("key Escape");
    desktop.click(BORN_WITH_3A);
    desktop.copy_until("the letter was off", |text| text.contains("rule = B3-a/S23"));
}

#[test]
#[ignore = "needs Xvfb, xdotool, Golly's patterns and a graphics adapter"]
fn gollys_collection_is_browsed_and_the_panels_are_hidden() {
    const FOLDERS_TAB: &str = "31 122";
    const LARGER_THAN_LIFE: &str = "150 340";
    const FIRST_FILE: &str = "200 298";
    let mut desktop = Desktop::open(EMPTY_PLANE);
    for place in [FOLDERS_TAB, LARGER_THAN_LIFE, FIRST_FILE] {
        desktop.click(place);
    }
    desktop.expect_title("Blinkers.mcl");
    // With the panels hidden, the same click paints.
    desktop.xdotool("key p");
    desktop.click(FIRST_FILE);
    desktop.expect_title("*Blinkers.mcl");
}

#[test]
#[ignore = "needs Xvfb, xdotool, xclip and a graphics adapter"]
fn a_find_of_a_search_is_opened_counted_and_flown_to() {
    const SEARCH_TAB: &str = "31 458";
    const NUMBER_OF_SOUPS: &str = "200 127";
    const START: &str = "120 160";
    const FIRST_FIND: &str = "200 475";
    const CENSUS_TAB: &str = "31 410";
    const SETTLE_THEN_COUNT: &str = "240 94";
    const FIRST_KIND: &str = "200 283";
    let mut desktop = Desktop::open(EMPTY_PLANE);
    desktop.click(SEARCH_TAB);
    desktop.click(NUMBER_OF_SOUPS);
    desktop.xdotool("key ctrl+a 9 Return");
    desktop.click(START);
    desktop.click(FIRST_FIND);
    desktop.expect_title("Soup lifescope_0");
    for place in [CENSUS_TAB, SETTLE_THEN_COUNT, FIRST_KIND] {
        desktop.click(place);
    }
    desktop.wait_until_idle();
    // A blinker is now in the middle of the canvas.
    desktop.one_by_one(&["key m mousemove 815 387 mousedown 1", "mousemove 831 403 mouseup 1"]);
    desktop.copy_until("it was a blinker", |text| text.ends_with("\n3o!\n") || text.ends_with("\no$o$o!\n"));
}
