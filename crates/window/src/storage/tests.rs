use std::fs;
use std::sync::mpsc;

use lifescope_core::colour::Colour;
use lifescope_core::grid::Point;
use lifescope_core::presentation::Colouring;
use lifescope_core::rule::Rule;
use lifescope_formats::Pattern;
use lifescope_simulator::source::Source;
use lifescope_simulator::{EngineOptions, Simulator};
use lifescope_testing::*;

use super::*;
use crate::tron::{Arena, Lineup, Skill};

fn storage() -> (tempfile::TempDir, Storage, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::within(folder.path());
    fs::create_dir(&storage.config).unwrap();
    let settings = storage.config.join("settings.toml");
    (folder, storage, settings)
}

#[test]
fn settings_of_version_1_open_whole() {
    let (_folder, storage, path) = storage();
    fs::write(path, include_str!("../../../../tests/fixtures/settings-1.toml")).unwrap();
    let mut best = Settings::default().best;
    [(Arena::Classic, 1), (Arena::Devour, 2), (Arena::Living, 3), (Arena::Living, 0)]
        .into_iter()
        .for_each(|(arena, score)| best.record(arena, score));
    let expected = Settings {
        state_colours: Vec::new(),
        tron: Lineup { arena: Arena::Living, players: 2, bots: 3, skill: Skill::Hard },
        best,
        muted: true,
        palette: lifescope_core::colour::THEMES[1].1,
        colouring: Colouring::Trails,
        show_lines: false,
        show_graph: true,
        speed: 0,
        accelerates: false,
        tool: Tool::Rectangle,
        brush: 9,
        tab: Section::Measure,
        window: [1000, 700],
        maximised: true,
        recent: vec!["a \"b\".rle".into()],
        ..Settings::default()
    };
    assert_eq!(storage.load_settings(), (expected, None));
}

#[test]
fn saving_keeps_another_windows_changes_and_leaves_overrides_out() {
    let (_folder, storage, _) = storage();
    let default = Settings::default();
    let overridden =
        Settings { palette: default.palette.recoloured(Some(Colour::hex(1)), Some(Colour::hex(2))), ..default.clone() };
    storage.save_settings(&default, &Settings { brush: 7, ..default.clone() }).unwrap();
    let file_worker = FileWorker::start(Ok(storage.clone()), overridden.clone(), |done| panic!("{done:?}"));
    file_worker.send(FileRequest::SaveSettings(Settings { speed: 5, ..overridden }));
    drop(file_worker);
    assert_eq!(storage.load_settings(), (Settings { brush: 7, speed: 5, ..default }, None));
}

#[test]
fn the_colours_of_states_are_kept() {
    let (_folder, storage, _) = storage();
    let chosen =
        StateColour { rule: "B3/S23 \"x\"".into(), state: 200, colour: lifescope_core::colour::Colour::hex(0x123456) };
    let settings = Settings { state_colours: vec![chosen], ..Settings::default() };
    storage.save_settings(&Settings::default(), &settings).unwrap();
    assert_eq!(storage.load_settings(), (settings, None));
}

#[test]
fn installing_a_rule_keeps_an_older_one_and_refuses_a_faulty_one() {
    let (folder, storage, _) = storage();
    let install = |name: &str, heading: &str, state: u8| {
        let text = format!("{heading}n_states:4\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,{state}\n");
        fs::write(folder.path().join(name), text).unwrap();
        storage.install_rules(&folder.path().join(name)).map(|mut rules| rules.remove(0))
    };
    let first = install("download (1).rule", "@RULE Mine\n@TABLE\n", 2).unwrap();
    assert_eq!((first.copy.path.file_name().unwrap().to_str(), &first.set_aside), (Some("Mine.rule"), &None));
    let second = install("Mine.table", "", 3).unwrap();
    assert!(install("Mine.table", "", 4).is_err());
    assert!(install("a.rule", "@RULE ../Mine\n@TABLE\n", 2).is_err());
    assert!(install("a.rule", "@RULE Life\n@TABLE\n", 2).is_err());
    let read = |path: &Path| Rule::from_file_text(&fs::read_to_string(path).unwrap()).unwrap();
    assert_eq!([read(&second.set_aside.unwrap()), read(&second.copy.path)], [first.rule, second.rule]);
}

#[test]
fn damaged_settings_are_set_aside_and_newer_ones_left_alone() {
    let (_folder, storage, path) = storage();
    for (number, damage) in (1..).zip([&b"speed = ["[..], b"live = 'red'", b"\xff\0"]) {
        fs::write(&path, damage).unwrap();
        let (settings, notice) = storage.load_settings();
        let aside = format!("settings.damaged-{number}.toml");
        assert!(settings == Settings::default() && notice.unwrap().contains(&aside));
        assert_eq!((fs::read(storage.config.join(aside)).unwrap(), path.exists()), (damage.into(), false));
    }
    fs::write(&path, "version = 2\nspeed = 'warp'").unwrap();
    assert!(storage.load_settings().1.unwrap().contains("newer"));
    assert!(storage.save_settings(&Settings::default(), &Settings::default()).is_err());
    assert_eq!(fs::read_to_string(path).unwrap(), "version = 2\nspeed = 'warp'");
}

#[test]
fn presets_of_any_name_are_kept_renamed_and_deleted() {
    let (_folder, storage, _) = storage();
    let (sender, reports) = mpsc::channel();
    let file_worker = FileWorker::start(Ok(storage), Settings::default(), move |done| _ = sender.send(done));
    let after = |request: FileRequest| {
        file_worker.send(request);
        reports
            .iter()
            .find_map(|done| if let FileReply::Presets(presets) = done { Some(presets) } else { None })
            .unwrap()
    };
    let (cells, rule) = (cells_at("x = 0, y = 0, rule = /2/3\nAB!", 0, 0), "/2/3".parse::<Rule>().unwrap());
    let new = |name: &str| {
        FileRequest::AddPreset(NewPreset {
            name: name.into(),
            rule: rule.clone(),
            topology: lifescope_core::grid::Topology::OPEN,
            generation: 0,
            cells: cells.clone().into(),
        })
    };
    let first = after(new("../../a: \"b\"")).remove(0);
    assert_eq!((&first.name[..], &first.rule), ("../../a: \"b\"", &rule));
    after(new("second"));
    let names = |presets: Vec<OwnPreset>| Vec::from_iter(presets.into_iter().map(|preset| preset.name));
    assert_eq!(names(after(FileRequest::RenamePreset(first.path.clone(), "second".into()))), ["second", "second"]);
    assert_eq!(Pattern::open(&first.path).unwrap().cells(), &cells);
    assert_eq!(names(after(FileRequest::DeletePreset(first.path))), ["second"]);
}

#[test]
fn work_is_offered_only_once_its_window_is_gone() {
    let (_folder, storage, _) = storage();
    let [first, second] = [0, 9].map(|x| {
        let mut simulator = Simulator::load(&Source::empty(), &EngineOptions::default()).unwrap();
        simulator.insert(&cells_at(GLIDER, 0, 0), Point::new(x, 0)).unwrap();
        let mut recovery = storage.recovery();
        recovery.write(simulator.snapshot().unwrap()).unwrap();
        recovery
    });
    assert_eq!(storage.orphans(), []);
    drop(second);
    let [orphan] = &storage.orphans()[..] else { panic!("not one orphan") };
    assert_eq!(Pattern::open(&orphan.path).unwrap().cells(), &cells_at(GLIDER, 9, 0));
    let mut third = storage.recovery();
    third.adopt(&orphan.path).unwrap();
    assert_eq!(storage.orphans(), []);
    third.clear();
    drop((first, third));
    assert_eq!(storage.orphans().len(), 1);
}

#[test]
fn a_folder_lists_its_patterns_and_each_is_summed_up_or_says_what_is_wrong() {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in
        [("a.rle", "#C It flies.\nx = 3, y = 3\nbo$2bo$3o!"), ("B.RLE", "x = 1, y = 1, rule = B9\no!"), ("c.py", "")]
    {
        fs::write(folder.path().join(name), contents).unwrap();
    }
    fs::create_dir(folder.path().join("more")).unwrap();
    let listing = collection::list_patterns(Some(folder.path().into())).unwrap();
    assert_eq!(Vec::from_iter(listing.entries.iter().map(|entry| &entry.name)), ["more", "a.rle", "B.RLE"]);
    let glider = collection::sum_up(&folder.path().join("a.rle"));
    assert_eq!(glider.lines, ["It flies."]);
    assert_eq!(glider.thumbnail.unwrap().densities, [0, 255, 0, 0, 0, 255, 255, 255, 255]);
    assert!(collection::sum_up(&folder.path().join("B.RLE")).lines[0].contains("B9"));
}

#[test]
fn a_zip_file_of_rules_is_installed() {
    let (folder, storage, _) = storage();
    let path = folder.path().join("rules.zip");
    let mut zip = zip::ZipWriter::new(fs::File::create(&path).unwrap());
    let table = "@TABLE\nn_states:2\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,0\n";
    for (entry, text) in [
        ("a/One.rule", format!("@RULE One\n{table}")),
        ("B1_S.x.rule", format!("@RULE B1/S.x\n{table}")),
        ("README.txt", "Hi".into()),
    ] {
        zip.start_file(entry, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    assert_eq!(Source::file(&path).rules_to_install(), Ok(Some(&*path)));
    let installed = storage.install_rules(&path).unwrap();
    assert_eq!(
        Vec::from_iter(installed.iter().map(|rule| rule.copy.path.file_name().unwrap())),
        ["B1_S.x.rule", "One.rule"]
    );
}
