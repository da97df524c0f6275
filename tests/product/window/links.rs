//! Making and opening links.

use super::*;

/// A link centres the view on a cell, which can move the cells by half of one. So this counts their pixels.
fn expect_live_pixels(desktop: &mut Desktop, count: usize) {
    desktop.wait_until(&format!("{count} pixels were alive"), |desktop| {
        let pixels = desktop.pixels();
        let canvas = pixels.as_chunks::<4>().0.chunks(1280).flat_map(|row| &row[ORIGIN.0 as usize..]);
        canvas.filter(|pixel| pixel[..3] == [0xff, 0, 0xff]).count() == count
    });
}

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
    desktop.wait_until_idle();
    desktop.copy_until("it was open in a tab of its own", |text| text.ends_with("\no5$17bo!\n"));
    desktop.kill_and_open_again(&link);
    expect_live_pixels(&mut desktop, 2 * 9 * 9);
}
