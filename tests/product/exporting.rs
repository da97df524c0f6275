//! `lifescope render`, judged by decoding what it writes.

use std::fs::File;
use std::path::Path;

use super::*;

fn render(folder: &Path, arguments: &str, pattern: &str) {
    let output = with_input(lifescope(&format!("render {arguments}")).current_dir(folder), pattern);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_diagonal_is_exact_in_place_and_colour_at_any_width() {
    let folder = tempfile::tempdir().unwrap();
    for side in [1, 63, 64, 65, 100] {
        let rows = Vec::from_iter((0..side).map(|row| "b".repeat(row) + "o")).join("$");
        let arguments = format!("- -o a.png --pixels {side}x{side} --live-color #808080 --dead-color #101010");
        render(folder.path(), &arguments, &format!("x = {side}, y = {side}, rule = B3/S23:T{side}\n{rows}!"));
        let expected =
            image::RgbImage::from_fn(side as u32, side as u32, |x, y| [if x == y { 0x80 } else { 0x10 }; 3].into());
        assert!(image::open(folder.path().join("a.png")).unwrap().into_rgb8() == expected, "side {side}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_gif_has_every_frame_and_colour_modes_show_the_past() {
    let folder = tempfile::tempdir().unwrap();
    let frames = |arguments: &str| {
        render(folder.path(), &format!("--preset glider --size 40x40 --pixels 40x40 -o a.gif {arguments}"), "");
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let decoder = options.read_info(File::open(folder.path().join("a.gif")).unwrap()).unwrap();
        Vec::from_iter(decoder.into_iter().map(|frame| frame.unwrap().buffer.as_chunks::<4>().0.to_vec()))
    };
    let flying = frames("-g 4 --frames 9 --step 4 --theme blueprint");
    let first_lit =
        Vec::from_iter(flying.iter().map(|pixels| pixels.iter().position(|&pixel| pixel == [255; 4]).unwrap()));
    assert_eq!(first_lit, Vec::from_iter((0..9).map(|frame| (20 + frame) * 41 + 1)));

    // With the background: one colour; four ages; three strengths of trail; births and deaths.
    for (mode, colours) in [("flat", 2), ("age", 5), ("trails", 5), ("changes", 4)] {
        let last = frames(&format!("--frames 4 --color-mode {mode}")).remove(3);
        assert_eq!(std::collections::BTreeSet::from_iter(last).len(), colours, "{mode}");
    }
}

#[test]
#[ignore = "needs ffmpeg and a graphics adapter"]
fn an_mp4_has_every_frame_and_needs_ffmpeg() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "--preset acorn --frames 31 --pixels 101x75 --output=-a:b.mp4";
    let refusal = with_input(lifescope(&format!("render {arguments}")).current_dir(&folder).env("PATH", ""), "");
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("needs ffmpeg"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    render(folder.path(), arguments, "");
    let options = "-v error -count_frames -show_entries stream=codec_name,color_space,color_transfer,color_primaries,nb_read_frames -of csv=p=0";
    let probe = Command::new("ffprobe").args(options.split(' ')).arg(folder.path().join("-a:b.mp4")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&probe.stdout).trim(), "h264,bt709,bt709,bt709,31");
}

#[test]
#[ignore = "needs ffmpeg and a graphics adapter"]
#[cfg(unix)]
fn ctrl_c_during_an_mp4_is_an_interruption_and_leaves_no_file() {
    use std::os::unix::process::CommandExt;
    let folder = tempfile::tempdir().unwrap();
    let mut command = lifescope("render --soup 0.5 --size 64x64 --pixels 64x64 --frames 1e9 -o a.mp4");
    let child = command.current_dir(&folder).process_group(0).stderr(Stdio::piped()).spawn().unwrap();
    let is_begun = |entry: std::fs::DirEntry| entry.metadata().is_ok_and(|draft| draft.len() > 0);
    while !folder.path().read_dir().unwrap().flatten().any(is_begun) {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    // A terminal sends it to the whole group.
    Command::new("kill").args(["-INT", "--", &format!("-{}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(!String::from_utf8_lossy(&output.stderr).contains("ffmpeg"));
    assert_eq!((output.status.code(), folder.path().read_dir().unwrap().count()), (Some(130), 0));
}

/// Returns each frame's delay, and the least and greatest column and row of its white pixels.
fn white_extents(arguments: &str) -> Vec<(u16, [usize; 4])> {
    let folder = tempfile::tempdir().unwrap();
    render(folder.path(), &format!("{arguments} --pixels 120x120 --theme blueprint -o a.gif"), "");
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(File::open(folder.path().join("a.gif")).unwrap()).unwrap();
    let extent = |frame: gif::Frame| {
        let pixels = frame.buffer.as_chunks::<4>().0;
        let white = || (0..pixels.len()).filter(|&index| pixels[index] == [255; 4]);
        let columns = || white().map(|index| index % 120);
        let rows = || white().map(|index| index / 120);
        (frame.delay, [columns().min(), columns().max(), rows().min(), rows().max()].map(Option::unwrap))
    };
    decoder.into_iter().map(|frame| extent(frame.unwrap())).collect()
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_film_zooms_and_pans_from_one_view_to_another_at_its_rate() {
    let film = white_extents("--preset block --view 0,0,12 --view-end -10,20,60 --frames 9 --fps 30");
    assert_eq!([film[0].1, film[8].1], [[60, 79, 60, 79], [80, 83, 20, 23]]);
    assert!(film.is_sorted_by(|(_, before), (_, after)| before[0] <= after[0] && before[2] > after[2]), "{film:?}");
    assert_eq!(film.iter().map(|(delay, _)| delay).sum::<u16>(), 30);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_film_that_follows_keeps_a_spaceship_still_and_growth_in_view() {
    for view in ["", "--view 0,0,30"] {
        let film = white_extents(&format!("--preset glider --follow --frames 30 --step 4000 {view}"));
        assert!(film.iter().all(|frame| frame.1 == film[0].1), "{film:?}");
    }
    let film = white_extents("--preset snowflake --follow --frames 40");
    assert!(film.iter().all(|(_, extent)| extent.iter().all(|at| (2..118).contains(at))), "{film:?}");
    assert!(film[39].1[1] - film[39].1[0] > 30, "{film:?}");
}

#[test]
fn bad_views_and_rates_are_refused_by_name() {
    for (arguments, cause) in [
        ("--view 1,2", "X,Y,WIDTH"),
        ("--view 1,2,0", "1 or more"),
        ("--view-end 1,2,3", "--view"),
        ("--fps 51", "1 to 50 frames a second"),
    ] {
        let output = with_input(&mut lifescope(&format!("render --preset block -o a.gif {arguments}")), "");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{arguments}: {output:?}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_script_is_obeyed_and_a_film_can_go_backwards() {
    let folder = tempfile::tempdir().unwrap();
    let frames = |arguments: &str, script: &str| {
        render(folder.path(), &format!("- -o a.gif {arguments}"), &format!("x = 3, y = 3\nbo$2bo$3o!\n[[ {script} ]]"));
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let decoder = options.read_info(File::open(folder.path().join("a.gif")).unwrap()).unwrap();
        Vec::from_iter(decoder.into_iter().map(|frame| frame.unwrap().buffer.as_chunks::<4>().0.to_vec()))
    };
    let count = |frame: &[[u8; 4]], colour: [u8; 4]| frame.iter().filter(|&&pixel| pixel == colour).count();
    let script = "WIDTH 120 HEIGHT 80 ZOOM 4 THEME Inverse COLOR ALIVE Red GPS 25 STEP 4 STOP 12";
    let mut film = frames("", script);
    assert_eq!((film.len(), count(&film[0], [255, 0, 0, 255]), count(&film[0], [255; 4])), (4, 80, 120 * 80 - 80));
    assert!(film[0] != film[3] && frames("", &format!("{script} TRACK 1/4 1/4")).iter().all(|frame| *frame == film[0]));
    film.reverse();
    assert!(frames("--backwards", script) == film);

    let labelled = frames("", &format!("{script} COLOR LABEL Blue LABELSIZE 40 LABEL -7 0 4 \"I\""));
    assert!(count(&labelled[0], [0, 0, 255, 255]) > 20);
    assert_eq!(count(&frames("--no-script --frames 1 --pixels 9x9", script)[0], [255; 4]), 0);
}
