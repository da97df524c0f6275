//! Shortcuts, and the palette.

use super::*;

#[test]
fn the_keys_are_gollys() {
    let key = |key, modifiers| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    let mut input = egui::RawInput::default();
    input.events.extend([Key::Enter, Key::Space, Key::Tab].map(|pressed| key(pressed, Modifiers::NONE)));
    input.events.push(key(Key::R, Modifiers::COMMAND));
    input.events.extend(["+", "-", "]", "F", "?", "q"].map(|text| Event::Text(text.into())));
    let [closer, fit] = [Navigation::Zoom(2.0, None), Navigation::FlyToFit].map(Action::Navigate);
    let expected = [
        Action::ToggleRun,
        Action::Step,
        Action::BigStep,
        Action::Reset,
        Action::Faster,
        Action::Slower,
        closer,
        fit,
        Action::ShowHelp(true),
    ];
    assert_eq!(take_shortcuts(&mut input, &egui::Context::default(), &State::default()), expected);
    assert_eq!(input.events, [Event::Text("q".into())]);
}

#[test]
fn a_key_or_a_move_that_follows_a_click_waits_for_the_next_frame() {
    let click = Event::PointerButton {
        pos: Pos2::ZERO,
        button: PointerButton::Primary,
        pressed: true,
        modifiers: Modifiers::NONE,
    };
    let key = Event::Text("r".into());
    let events = [&key, &click, &click, &key, &click].map(Event::clone);
    let mut input = egui::RawInput { events: events.to_vec(), ..Default::default() };
    assert_eq!(take_events_for_next_frame(&mut input), events[3..]);
    assert_eq!(take_events_for_next_frame(&mut input), []);
    assert_eq!(input.events, events[..3]);

    let moved = Event::PointerMoved(pos2(9.0, 9.0));
    input.events = vec![click, moved.clone(), button(Pos2::ZERO, false), moved.clone()];
    assert_eq!(take_events_for_next_frame(&mut input), [moved]);

    let save =
        Event::Key { key: Key::S, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::COMMAND };
    input.events = vec![key, save.clone()];
    assert_eq!(take_events_for_next_frame(&mut input), [save]);
}

#[test]
fn on_a_russian_layout_shortcuts_go_by_the_place_of_the_key() {
    let shortcuts = |key: Key, text: &str| {
        let press =
            Event::Key { key, physical_key: Some(key), pressed: true, repeat: false, modifiers: Modifiers::NONE };
        let mut input = egui::RawInput { events: vec![press, Event::Text(text.into())], ..Default::default() };
        take_shortcuts(&mut input, &egui::Context::default(), &State::default())
    };
    for (key, latin, russian) in
        [(Key::R, "r", "к"), (Key::L, "l", "д"), (Key::G, "g", "п"), (Key::CloseBracket, "]", "ъ")]
    {
        assert!(shortcuts(key, latin).len() == 1 && shortcuts(key, russian) == shortcuts(key, latin), "{latin}");
    }
    // On a German layout the letter counts, and not the place.
    assert_eq!(shortcuts(Key::Z, "y"), shortcuts(Key::Y, "y"));
}

#[test]
fn no_key_has_two_meanings() {
    let bindings = Vec::from_iter(operations::Operation::all().flat_map(|operation| operation.bindings));
    for (index, binding) in bindings.iter().enumerate() {
        assert!(!bindings[..index].contains(binding), "{}", binding.name());
    }
}

#[test]
fn the_palette_finds_actions_presets_and_rules() {
    let mut window = window(900.0, 600.0);
    let eater = SourceKind::Preset(Preset::find("eater").unwrap());
    for (typed, expected) in [
        ("step 100", Command::Step(100)),
        ("EATER stamp", Command::PickUp(eater)),
        ("brian's", Command::SetRule("/2/3".parse().unwrap())),
        ("b36/s125", Command::SetRule("2x2".parse().unwrap())),
        ("history", Command::SetRule("B36/S125History".parse().unwrap())),
        ("2^40", Command::GoTo(1 << 40)),
        ("take census", Command::TakeCensus),
    ] {
        click(&mut window, "Find anything");
        window.input_mut().events.push(Event::Text(typed.into()));
        window.run();
        window.key_press(Key::Enter);
        assert_eq!(commands(&mut window), [expected]);
        assert!(!window.state().0.show_command_search);
    }
    assert!(window.state().0.settings.shows(Section::Census));
}
