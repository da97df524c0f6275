//! Making and opening links.

use super::*;

#[test]
#[ignore = "needs Xvfb, xdotool, xclip and a graphics adapter"]
fn a_drawing_is_copied_as_a_link_which_opens_by_pasting_and_from_the_command_line() {
    const DRAWING: [(i32, i32); 2] = [(3, 4), (20, 9)];
    let mut desktop = Desktop::open(EMPTY_PLANE);
    for (count, &cell) in (1..).zip(&DRAWING) {
        desktop.point_at(cell, "click 1");
        desktop.xdotool("mousemove 0 0");
        desktop.expect(&DRAWING[..count]);
    }
    desktop.find("copy link");
    let link = String::from_utf8(desktop.xclip("-out").output().unwrap().stdout).unwrap();
    assert_eq!(json(lifescope("run -g 0").arg(&link), "")["population"], 2);

    desktop.xdotool("key space");
    desktop.expect(&[]);
    desktop.xdotool("key ctrl+v");
    desktop.expect(&DRAWING);
    desktop.kill_and_open_again(&link);
    desktop.expect(&DRAWING);
}
