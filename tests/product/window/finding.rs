//! Finding rules, files and objects.

use super::*;

#[test]
#[ignore = "needs Xvfb, xdotool, Golly's patterns and a graphics adapter"]
fn gollys_collection_is_browsed_and_the_panels_are_hidden() {
    const LARGER_THAN_LIFE: &str = "150 340";
    const FIRST_FILE: &str = "200 298";
    let mut desktop = Desktop::open(EMPTY_PLANE);
    desktop.find("folders");
    for place in [LARGER_THAN_LIFE, FIRST_FILE] {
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
    const NUMBER_OF_SOUPS: &str = "200 165";
    const START: &str = "120 198";
    const FIRST_FIND: &str = "200 520";
    const SETTLE_THEN_COUNT: &str = "240 94";
    const FIRST_KIND: &str = "200 283";
    let mut desktop = Desktop::open(EMPTY_PLANE);
    desktop.find("search");
    desktop.click(NUMBER_OF_SOUPS);
    desktop.xdotool("key ctrl+a 9 Return");
    desktop.click(START);
    desktop.click(FIRST_FIND);
    desktop.expect_title("Soup lifescope_0");
    desktop.find("census");
    for place in [SETTLE_THEN_COUNT, FIRST_KIND] {
        desktop.click(place);
    }
    desktop.wait_until_idle();
    // A blinker is now in the middle of the canvas.
    desktop.one_by_one(&["key m mousemove 815 387 mousedown 1", "mousemove 831 403 mouseup 1"]);
    desktop.copy_until("it was a blinker", |text| text.ends_with("\n3o!\n") || text.ends_with("\no$o$o!\n"));
}
