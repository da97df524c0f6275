//! Painting, files, recovery and the game.

use super::*;

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_painted_glider_flies() {
    let mut desktop = Desktop::open(EMPTY_PLANE);
    desktop.wait_until_idle();
    for cell in [(6, 5), (7, 6), (20, 20), (20, 20)] {
        desktop.point_at(cell, "click 1");
    }
    desktop.point_at((5, 7), "mousedown 1");
    desktop.point_at((9, 7), "mouseup 1");
    desktop.point_at((9, 7), "mousedown 3");
    desktop.point_at((8, 7), "mouseup 3");
    desktop.xdotool("mousemove 1200 150");
    let glider = [(6, 5), (7, 6), (5, 7), (6, 7), (7, 7)];
    desktop.expect(&glider);

    desktop.xdotool("key space space space space");
    desktop.expect(&glider.map(|(x, y)| (x + 1, y + 1)));
    desktop.xdotool("key Tab");
    desktop.expect(&glider.map(|(x, y)| (x + 26, y + 26)));
    desktop.xdotool("key ctrl+r");
    desktop.expect(&glider);
    desktop.xdotool("key Return");
    desktop.expect(&[]);
    desktop.xdotool("key Return");
    desktop.wait_until_idle();
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_rule_file_is_installed_and_its_states_are_painted_stepped_and_undone() {
    const GREEN: [u8; 3] = [0, 200, 0];
    const BLUE: [u8; 3] = [0, 0, 200];
    let mut desktop = Desktop::open(EMPTY_PLANE);
    let rule = "@RULE Mine\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:none\n200003\n@COLORS\n2 0 200 0\n3 0 0 200";
    fs::write(desktop.folder.path().join("a.rule"), rule).unwrap();
    desktop.wait_until_idle();
    desktop.xdotool("key ctrl+o");
    desktop.wait_until_idle();
    desktop.xdotool("key ctrl+a type a.rule");
    desktop.xdotool("key Return");
    desktop.wait_until("it was installed", |desktop| desktop.folder.path().join("lifescope/rules/Mine.rule").exists());
    desktop.wait_until_idle();

    // The palette has moved the grid lines onto the pixels that are looked at, so the view is dragged a little.
    desktop.xdotool("key Escape mousemove 900 400 mousedown 2 mousemove 900 405 mouseup 2");
    let swatch_of_state_2 = "448 61";
    desktop.xdotool(&format!("mousemove {swatch_of_state_2} click 1"));
    desktop.wait_until_idle();
    desktop.point_at((20, 30), "click 1");
    desktop.xdotool("mousemove 1200 150");
    for (keys, colour) in [("shift", GREEN), ("space", BLUE), ("ctrl+z", GREEN)] {
        desktop.xdotool(&format!("key {keys}"));
        desktop.wait_until(&format!("the cell was {colour:?}"), |desktop| desktop.colours().contains(&colour));
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_huge_tree_is_erased_brought_back_stepped_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("field.mc");
    fs::write(&file, trees::field_of_blinkers(30)).unwrap();
    let mut desktop = Desktop::open(&file.display().to_string());
    desktop.wait_until_idle();
    let field = desktop.colours();
    desktop.one_by_one(&["key ctrl+a", "key Delete", "key Escape"]);
    desktop.wait_until("it was erased", |desktop| desktop.colours().iter().all(|&colour| colour == [0x10; 3]));
    desktop.xdotool("key ctrl+z Tab");
    // Undo has brought back the selection too.
    desktop.wait_until_idle();
    desktop.xdotool("key Escape");
    desktop.wait_until("it was back", |desktop| desktop.colours() == field);

    desktop.xdotool("key ctrl+shift+s");
    desktop.wait_until_idle();
    desktop.xdotool("key ctrl+a type a.mc");
    desktop.xdotool("key Return");
    desktop.wait_until("it was saved", |_| folder.path().join("a.mc").exists());
    let info = json(lifescope("info a.mc").current_dir(&folder), "");
    assert_eq!([&info["generation"], &info["population"]], [100, 3u64 << 54]);
}

#[test]
#[ignore = "needs Xvfb, xdotool, xclip and a graphics adapter"]
fn a_paste_is_turned_stepped_undone_copied_back_and_saved() {
    let mut desktop = Desktop::open(EMPTY_PLANE);
    let post = desktop.folder.path().join("post.txt");
    fs::write(&post, "Try this:\n[code]x = 3, y = 3, rule = B3/S23\nbo$2bo$3o![/code]").unwrap();
    assert!(desktop.xclip(&format!("-in {}", post.display())).stdout(Stdio::null()).status().unwrap().success());
    desktop.point_at((20, 20), "key ctrl+v");
    desktop.wait_until_idle();
    desktop.one_by_one(&["key r click 1", "key Escape mousemove 1200 150"]);
    let turned = [(19, 19), (19, 20), (21, 20), (19, 21), (20, 21)];
    desktop.expect(&turned);
    desktop.xdotool("key Tab");
    desktop.expect(&[]);
    desktop.xdotool("key ctrl+z");
    desktop.expect(&turned);

    let text = "x = 3, y = 3, rule = B3/S23\no$obo$2o!\n";
    desktop.xdotool("key ctrl+c");
    desktop.wait_until("the clipboard had it", |desktop| {
        desktop.xclip("-out").output().unwrap().stdout == text.as_bytes()
    });
    desktop.xdotool("key ctrl+s");
    desktop.wait_until_idle();
    desktop.xdotool("key a Return");
    let file = desktop.folder.path().join("a.rle");
    desktop.wait_until("it was saved", |_| fs::read_to_string(&file).is_ok_and(|saved| saved.ends_with(text)));
}

#[test]
#[ignore = "needs Xvfb, xdotool, xclip and a graphics adapter"]
fn a_drawing_its_preset_and_the_settings_outlive_a_kill() {
    let mut desktop = Desktop::open(EMPTY_PLANE);
    desktop.wait_until_idle();
    desktop.one_by_one(&["key o"]);
    desktop.point_at((20, 20), "mousedown 1");
    desktop.point_at((29, 24), "mouseup 1");
    desktop.find("keep as a preset");
    let settings = desktop.folder.path().join("lifescope/settings.toml");
    desktop.wait_until("all was written", |desktop| {
        ["presets", "recovery"].map(|folder| desktop.count_files(folder)) == [1, 1] && settings.exists()
    });
    assert_eq!(fs::read_to_string(settings).unwrap(), "tool = \"rectangle\"\nversion = 1\n");

    desktop.kill_and_open_again(EMPTY_PLANE);
    desktop.wait_until_idle();
    desktop.find("restore");
    desktop.wait_until("the drawing was back", |desktop| !desktop.live_cells().is_empty());
    desktop.xdotool("key ctrl+c");
    let drawing = b"x = 10, y = 5, rule = B3/S23\n10o$o8bo$o8bo$o8bo$10o!\n";
    desktop.wait_until("it was the same", |desktop| desktop.xclip("-out").output().unwrap().stdout == drawing);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn tron_is_steered_by_real_keys_and_gives_the_universe_back() {
    let install_player = |home: &Path| {
        fs::write(home.join("pacat"), "#!/bin/sh\nexec /bin/cat >heard\n").unwrap();
        fs::set_permissions(home.join("pacat"), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    };
    let mut desktop = Desktop::open_with(&format!("tron {EMPTY_PLANE} --arena classic --bots 0"), None, install_player);
    let [heard, settings] = ["heard", "lifescope/settings.toml"].map(|name| desktop.folder.path().join(name));

    // The program is held while the keys are sent, so it gets them all before the countdown ends.
    // Reversing is ignored, and both turns are taken from the start: a square up, and then 59 to the right wall.
    // That beats the first round too, in case it has ended unsteered.
    desktop.signal("-STOP");
    desktop.xdotool("key r Left Up Right");
    desktop.signal("-CONT");
    desktop.wait_until("the score was kept", |_| {
        fs::read_to_string(&settings).is_ok_and(|text| text == "best_classic = 60\nversion = 1\n")
    });
    desktop.wait_until("the crash was heard", |_| {
        fs::read(&heard).is_ok_and(|samples| samples.iter().any(|&byte| byte != 0))
    });
    desktop.xdotool("key Escape");
    desktop.wait_until_idle();
    desktop.point_at((3, 4), "click 1 mousemove 1200 150");
    desktop.expect(&[(3, 4)]);

    desktop.xdotool("key ctrl+k");
    desktop.wait_until_idle();
    desktop.xdotool("key t r o n Return");
    desktop.wait_until("another game began", |desktop| desktop.live_cells() != [(3, 4)]);
    desktop.xdotool("key Escape");
    desktop.expect(&[(3, 4)]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn it_opens_running_and_survives_any_window_size() {
    let mut desktop = Desktop::open("");
    for change in ["windowsize 8300 300", "windowsize 17000 40", "windowsize 1 1", "windowunmap --sync"] {
        // The pause only makes it likely that a frame is drawn at this size.
        desktop.xdotool(&format!("search --name Lifescope {change} sleep 0.5"));
        desktop.xdotool("search --name Lifescope windowsize 1280 800 windowmap --sync");
        for _ in 0..2 {
            let before = desktop.live_cells();
            desktop.wait_until("the soup moved on", |desktop| ![&before[..], &[]].contains(&&desktop.live_cells()[..]));
        }
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_window_too_tall_for_the_monitor_opens_within_it() {
    let mut desktop = Desktop::open(EMPTY_PLANE);
    desktop.wait_until_idle();
    let home = desktop.folder.path().join("lifescope");
    fs::create_dir_all(&home).unwrap();
    fs::write(home.join("settings.toml"), "version = 1\nwindow = [1000, 900]\n").unwrap();
    desktop.kill_and_open_again(EMPTY_PLANE);
    let geometry = desktop.xdotool("search --name Lifescope getwindowgeometry");
    assert!(geometry.contains("1000x700"), "{geometry}");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan adapter"]
fn a_drawing_outlives_the_loss_of_either_device_or_both() {
    let [window_device, engine_device] = [0, 1];
    for lost in [&[engine_device][..], &[window_device], &[window_device, engine_device]] {
        let driver = Driver::new();
        let mut desktop = Desktop::open_with(&format!("{EMPTY_PLANE} --engine gpu"), Some(&driver), |_| {});
        desktop.wait_until_idle();
        let glider = [(6, 5), (7, 6), (5, 7), (6, 7), (7, 7)];
        glider.iter().for_each(|&cell| desktop.point_at(cell, "click 1"));
        desktop.xdotool("mousemove 1200 150 key space space space space");
        desktop.expect(&glider.map(|(x, y)| (x + 1, y + 1)));

        lost.iter().for_each(|&device| driver.lose(device));
        if lost.contains(&window_device) {
            desktop.xdotool("mousemove 1201 151");
            desktop.wait_until("the window had a new device", |_| driver.has_made(2));
            desktop.wait_until_idle();
        }
        desktop.xdotool("key Tab");
        desktop.expect(&glider.map(|(x, y)| (x + 26, y + 26)));
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_signal_closes_the_window_and_keeps_the_latest_edit() {
    let mut desktop = Desktop::open(EMPTY_PLANE);
    desktop.wait_until_idle();
    desktop.point_at((6, 5), "click 1 mousemove 1200 150");
    desktop.expect(&[(6, 5)]);
    desktop.signal("-TERM");
    assert!(desktop.program.0.wait().unwrap().success());
    assert_eq!(desktop.count_files("recovery"), 1);
}
