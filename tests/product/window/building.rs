//! Placing pastes and selections to the cell.

use super::*;

/// Lists the cells in view that have a dot of the future, which is orange.
fn future(desktop: &Desktop) -> Vec<(i32, i32)> {
    let dots = (0..).zip(desktop.colours()).filter(|&(_, [red, green, _])| red > 150 && (90..150).contains(&green));
    dots.map(|(index, _)| (index % CELLS_IN_VIEW, index / CELLS_IN_VIEW)).collect()
}

#[test]
#[ignore = "needs Xvfb, xdotool, xclip and a graphics adapter"]
fn an_eater_is_nudged_into_the_stream_of_a_gun() {
    let mut desktop = Desktop::open("--preset gosper-glider-gun");
    desktop.find("stamp eater");
    desktop.one_by_one(&["mousemove 945 495", "key shift+Right Left Left shift+Left"]);
    // The hand slips a little as it clicks.
    desktop.click("957 500");
    desktop.xdotool("key Escape");
    desktop.expect_title("*Gosper glider gun");
    let pattern = desktop.copy_until("the eater was in it", |text| text.starts_with("x = 36, y = 16"));
    let stable = &json(&mut lifescope("run - --until-stable"), &pattern)["stable"];
    assert!(stable["kind"] == "oscillator" && stable["period"] == 30, "{stable}");
}

#[test]
#[ignore = "needs Xvfb, xdotool, xclip and a graphics adapter"]
fn two_gliders_make_the_block_that_the_future_shows() {
    let mut desktop = Desktop::open(EMPTY_PLANE);
    desktop.find("stamp glider");
    desktop.point_at((20, 20), "click 1");
    desktop.point_at((29, 20), "");
    desktop.wait_until_idle();
    desktop.xdotool("key x Down Down Down Down period");
    let block = [(25, 28), (26, 28), (25, 29), (26, 29)];
    desktop.wait_until("the future was a block", |desktop| future(desktop) == block);
    desktop.xdotool("key d Escape Tab mousemove 1200 150");
    desktop.expect(&block);
}

#[test]
#[ignore = "needs Xvfb, xdotool, xclip and a graphics adapter"]
fn a_selection_is_shrunk_nudged_stepped_and_pasted_with_xor() {
    let mut desktop = Desktop::open(EMPTY_PLANE);
    desktop.wait_until_idle();
    for row in [10, 20] {
        desktop.point_at((10, row), "mousedown 1");
        desktop.point_at((12, row), "mouseup 1");
    }
    desktop.xdotool("key m");
    desktop.point_at((5, 5), "mousedown 1");
    desktop.point_at((15, 25), "");
    desktop.wait_until_idle();
    desktop.xdotool("mousemove 550 250 mouseup 1");
    desktop.wait_until_idle();
    desktop.xdotool("key k");
    desktop.wait_until_idle();
    desktop.xdotool("key shift+Right Up ctrl+space shift+space");
    desktop.copy_until("the blinker was copied", |text| text.ends_with("\no$o$o!\n"));
    desktop.xdotool("key Escape");
    desktop.expect(&[(19, 8), (19, 9), (19, 10), (11, 19), (11, 20), (11, 21)]);

    desktop.point_at((11, 21), "key ctrl+v");
    desktop.wait_until_idle();
    desktop.one_by_one(&["key v", "key v", "click 1 key Escape mousemove 1200 150"]);
    desktop.expect(&[(19, 8), (19, 9), (19, 10), (11, 19), (11, 22)]);
}

#[test]
#[ignore = "needs Xvfb, xdotool, xclip and a graphics adapter"]
fn real_keys_make_change_and_close_tabs_and_copy_a_post() {
    let mut desktop = Desktop::open("--preset glider");
    desktop.wait_until_idle();
    desktop.one_by_one(&["key ctrl+shift+c", "key ctrl+n", "key ctrl+shift+o"]);
    let post = String::from_utf8(desktop.xclip("-out").output().unwrap().stdout).unwrap();
    assert!(post.starts_with("#N Glider") && post.contains("[[ AUTOFIT "), "{post}");
    desktop.one_by_one(&["key u", "key ctrl+Tab"]);
    desktop.copy_until("the first tab was in front", |text| !text.contains("[[") && text.contains("B3/S23"));
    desktop.one_by_one(&["key ctrl+w"]);
    desktop.copy_until("the second was left", |text| text.contains("LifeHistory"));
}
