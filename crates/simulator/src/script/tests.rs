use lifescope_core::grid::Point;
use lifescope_core::presentation::{Colouring, Speed};
use lifescope_core::rule::Rule;
use lifescope_graphics::render::{Appearance, Camera};

use super::*;
use crate::source::Source;
use crate::{EngineOptions, Simulator};

fn metadata(comments: &str) -> Metadata {
    let comments = comments.lines().map(String::from).collect();
    Metadata { comments, script_area: Some(Rect::new(100, 200, 11, 6)), ..Metadata::default() }
}

fn script(comments: &str) -> Script {
    Script::of(&metadata(comments)).unwrap()
}

fn canvas() -> Camera {
    let mut camera = Camera::default();
    camera.resize([800.0, 600.0]);
    camera
}

fn time(generation: u64, waited: f64) -> ScriptTime {
    ScriptTime { generation, waited }
}

fn view_at(script: &Script, time: ScriptTime) -> (f64, [f64; 2]) {
    let camera = script.camera_at(time, canvas(), 1.0, None);
    (camera.zoom(), camera.middle_from(Point::new(105, 203)).map(|cells| (cells * 1e6).round() / 1e6))
}

#[test]
fn a_wikis_line_sets_the_look_and_names_the_rest_once() {
    assert_eq!(Script::of(&metadata("See [[116P101]].")), None);
    let script = script(
        "[[ THUMBSIZE 2 THEME 6 GRID GRIDMAJOR 0 SUPPRESS THUMBLAUNCH ]] ZOOM 1\n\
         [[ THUMBSIZE 3 AUTOSTART GPS 5 STEP 4 COLOUR ALIVE Red COLOR 2 #0000ff COLOR DEADRAMP 1 2 3\n\
         Z -4 X 1/2 LOOP 40 PASTE bo$2bo$3o! 3 4 ZOOM 999 POI X 70 ]]",
    );
    let look = &script.presentation;
    assert_eq!([look.live, look.dead], [0xff0000, 0xffffff].map(|value| Some(Colour::hex(value))));
    assert_eq!((look.colouring, look.shows_lines, look.heavy_lines), (Some(Colouring::Flat), Some(true), Some(0)));
    assert_eq!((look.runs, look.speed, look.state_colours[&2]), (true, Some(Speed::PerSecond(20)), Colour::hex(0xff)));
    assert_eq!((view_at(&script, time(0, 0.0)), script.restart), ((0.25, [0.5, 0.0]), Some(40)));
    assert_eq!(script.not_obeyed, ["THUMBSIZE", "THUMBLAUNCH", "COLOR DEADRAMP", "PASTE", "ZOOM", "POI"]);
    assert!(script.warning(true).unwrap().message.contains("never changes the cells"));
}

#[test]
fn waypoints_move_the_view_by_generations_and_by_seconds() {
    let script = script(r#"[[ ZOOM 4 GPS 10 T 20 X 8 LINEAR ALL "On" PAUSE 2 Y -6 "Wait" T 30 STEP 5 ]]"#);
    let times = [time(0, 0.0), time(5, 0.0), time(20, 0.0), time(20, 1.0), time(99, 0.0)];
    let offsets = [[0.0, 0.0], [2.0, 0.0], [8.0, 0.0], [8.0, -3.0], [8.0, -6.0]];
    assert_eq!(times.map(|time| view_at(&script, time)), offsets.map(|offset| (4.0, offset)));
    assert_eq!(times.map(|time| script.caption_at(time)), [Some("On"), Some("On"), Some("Wait"), Some("Wait"), None]);

    assert_eq!(script.count_frames(0, 2, 100), Some(10));
    let generations = Vec::from_iter(script.times(0, 2).take(10).map(|time| time.generation));
    assert_eq!(generations, [0, 5, 10, 15, 20, 20, 20, 20, 20, 30]);
}

#[test]
fn a_tracked_loop_is_filmed_without_a_seam() {
    let script = script("[[ ZOOM 8 TRACKLOOP 4 1/4 -1/2 ]]");
    assert_eq!((view_at(&script, time(4, 0.0)).1, script.count_frames(0, 25, 100)), ([1.0, -2.0], Some(4)));
}

#[test]
fn a_label_shows_in_its_generations_and_near_its_zoom() {
    let script = script("[[ ZOOM 10 LABELT 10 30 4 LABELTRACK 1 0 LABEL 5 3 5 \"two\\nlines ]] \\\"\" ]]");
    let camera = script.camera_at(time(0, 0.0), canvas(), 1.0, None);
    let [label] = script.texts(time(12, 0.0), &camera, 1.0)[..] else { panic!() };
    assert_eq!(
        (label.text, label.middle, label.height, label.opacity),
        ("two\nlines ]] \"", [425.0, 305.0], 36.0, 0.5)
    );
    assert_eq!(script.texts(time(31, 0.0), &camera, 1.0), []);
    assert_eq!(script.texts(time(12, 0.0), &camera.with_zoom(21.0), 1.0), []);
}

#[test]
fn any_text_stays_the_text_of_one_label() {
    let mut random = fastrand::Rng::with_seed(1);
    let pieces = ["\"", "\\", "\n", " ]] ", " [[ ", "PASTE ", "n", "é", " "];
    for _ in 0..500 {
        let text = String::from_iter((0..6).map(|_| random.choice(pieces).unwrap()));
        let mut metadata = metadata("Prose");
        metadata.comments = with_label(&metadata, Point::new(-7, 9), 0.5, &text);
        let script = Script::of(&metadata).unwrap();
        assert_eq!((&script.labels[0].text, script.cell_of(&script.labels[0])), (&text, Point::new(-7, 9)));
        assert_eq!((script.warning(true), without_label(&metadata, 0)), (None, vec!["Prose".into()]));
    }
}

#[test]
fn no_script_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    let words = Vec::from_iter(
        "[[ ]] T PAUSE X Y ZOOM LABEL LABELT LABELTRACK COLOR THEME GPS STEP LOOP STOP TRACK AUTOFIT POI \"a\" \" \\ \
         0 1 3 -1 1/0 0/0 nan inf 1e300 18446744073709551615 OFF é"
            .split(' '),
    );
    for _ in 0..3000 {
        let text = Vec::from_iter((0..24).map(|_| *random.choice(&words).unwrap())).join(" ");
        let metadata = metadata(&format!("[[ {text}"));
        let script = Script::of(&metadata).unwrap();
        for time in script.times(random.choice([0, 2, u64::MAX - 1]).unwrap(), 5).take(8) {
            let camera = script.camera_at(time, canvas(), 2.0, Some(Rect::EVERYTHING));
            assert!(camera.zoom() > 0.0 && camera.middle_from(Point::default())[0].is_finite(), "{text}");
            script.texts(time, &camera, 2.0);
        }
        script.count_frames(0, 25, 50);
        assert_eq!(
            Script::of(&for_cells_in(&metadata, None)).map_or(0, |moved| moved.labels.len()),
            script.labels.len()
        );
    }
}

#[test]
fn labels_stay_where_they_are_when_a_pattern_that_has_moved_is_saved() {
    let load = |bytes: &[u8]| Simulator::load(&Source::bytes(bytes), &EngineOptions::default()).unwrap();
    let mut glider = load(b"x = 3, y = 3\nbo$2bo$3o!\n[[ LABEL 10 20 8 \"Here\" ARROW 1 2 3 4 5 LABELTRACK 1/4 1/4 LABEL 1 -2 8 \"Along\" ]]");
    glider.step(40).unwrap();
    for ending in ["rle", "mc", "lifescope"] {
        let script = Script::of(load(&glider.to_bytes(ending).unwrap()).metadata()).unwrap();
        let corner = script.area.corner();
        assert_eq!(script.cell_of(&script.labels[0]), Point::new(corner.x, corner.y + 10), "{ending}");
        assert_eq!(script.cell_of(&script.labels[1]), Point::new(corner.x + 1, corner.y - 2), "{ending}");
        assert_eq!(script.not_obeyed, ["ARROW"]);
    }
}

#[test]
fn a_post_opens_as_it_was_shown() {
    let old = metadata("Prose\n[[ ZOOM 2 THEME Fire ]]\n[[ COLOR LABEL Red LABEL 0 0 4 \"A\" X 3 LOOP 9 ]]");
    let bounds = Rect::new(90, 190, 30, 21);
    let mut camera = canvas().with_zoom(12.0);
    camera.centre_at(Point::new(99, 207), [0.5, 0.0]);
    let appearance = Appearance { lines: true, ..Appearance::default() };
    let view = PostView { camera, scale: 2.0, follows: false, runs: true, speed: Speed::PerSecond(120), appearance };
    let post = as_post(&old, bounds, &Rule::LIFE, &view);
    assert_eq!(post.comments[..2], ["Prose", "[[ ZOOM 6 X -5.5 Y 7 GPS 60 STEP 2 AUTOSTART GRID ]]"]);
    assert_eq!(post.comments[3..], ["[[ COLOR LABEL Red LABEL 10 10 4 \"A\" LOOP 9 ]]"]);
    let script = Script::of(&post).unwrap();
    assert_eq!(script.camera_at(time(0, 0.0), canvas(), 2.0, None), camera);
    assert_eq!(Appearance::default().with(&script.presentation), view.appearance);
}
