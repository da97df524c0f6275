//! Everything that the command palette can find, and how well each matches what is typed.

use std::path::PathBuf;

use lifescope_core::colour::THEMES;
use lifescope_core::rule::NAMED_RULES;
use lifescope_core::sorting::sort_by_key;
use lifescope_core::text::{grouped, parse_whole};
use lifescope_formats::{PRESETS, RuleLibrary, SOUP_PRESETS};
use lifescope_simulator::source::SourceKind;
use lifescope_window::state::{Action, Editing, Experiment, Experimenting, State};
use lifescope_window::storage::Section;
use lucide_icons::Icon;

use crate::ui::operations::{Operation, adjusted};
use crate::ui::panels::{COLOURINGS, ENGINES, opening, panels_for};

pub(super) struct Entry {
    pub icon: Icon,
    pub name: String,
    pub detail: String,
    pub key: String,
    pub actions: Vec<Action>,
}

impl Entry {
    fn new(icon: Icon, name: impl Into<String>, detail: impl Into<String>, action: Action) -> Self {
        Self { icon, name: name.into(), detail: detail.into(), key: String::new(), actions: vec![action] }
    }

    /// A lower rank is better, and there is none if any word of the query is missing.
    fn rank(&self, query: &str) -> Option<u8> {
        let name = self.name.to_lowercase();
        let everything = format!("{name} {}", self.detail.to_lowercase());
        let has_all_words = |text: &str| query.split_whitespace().all(|word| text.contains(word));
        let is_a_word = name.split_whitespace().any(|word| word == query);
        let tests =
            [name == query, name.starts_with(query), is_a_word, has_all_words(&name), has_all_words(&everything)];
        (0..).zip(tests).find_map(|(rank, holds)| holds.then_some(rank))
    }
}

/// Lists the best match first. If the query is a rule or a generation, using that comes before all.
pub(super) fn matches(state: &State, query: &str, may_be_a_rule: bool) -> Vec<Entry> {
    let query = query.trim();
    let wanted = query.to_lowercase();
    let entries =
        operations(state).chain(patterns(state)).chain(rules()).chain(choices(state)).chain(files(state, &wanted));
    let mut ranked = Vec::from_iter(entries.filter_map(|entry| Some((entry.rank(&wanted)?, entry))));
    sort_by_key(&mut ranked, |&(rank, _)| rank);
    let mut found = Vec::from_iter(ranked.into_iter().map(|(_, entry)| entry));
    if let Ok(generation) = parse_whole::<u64>(query) {
        found.insert(
            0,
            Entry::new(Icon::Clock, format!("Go to generation {}", grouped(generation)), "", Action::Scrub(generation)),
        );
    } else if may_be_a_rule {
        // Whether a name has a file is only found out when it is used.
        let place = if RuleLibrary::may_need_a_file(query) { found.len() } else { 0 };
        found
            .insert(place, Entry::new(Icon::Dna, format!("Use the rule {query}"), "", Action::ApplyRule(query.into())));
    }
    found
}

/// These are the files in the folder that Folders shows, and in those within it.
fn files(state: &State, wanted: &str) -> impl Iterator<Item = Entry> {
    const LEAST_LETTERS: usize = 3;
    const MOST_FILES: usize = 50;
    let paths = state
        .browser
        .iter()
        .filter(|_| wanted.len() >= LEAST_LETTERS)
        .flat_map(|browser| &browser.listing.files_within);
    let entry = |path: &PathBuf| {
        let name = path.file_name()?.to_string_lossy();
        let folder = path.parent()?.file_name().unwrap_or_default().display();
        let is_wanted = wanted.split_whitespace().all(|word| name.to_lowercase().contains(word));
        is_wanted.then(|| Entry::new(Icon::File, name, format!("File in {folder}"), Action::Open(path.clone())))
    };
    paths.filter_map(entry).take(MOST_FILES)
}

fn operations(state: &State) -> impl Iterator<Item = Entry> {
    Operation::all().map(|operation| {
        let action = (operation.action)(state);
        let panel = panel_with_result_of(&action).map(Action::OpenPanel);
        let mut entry =
            Entry { key: operation.key_name(), ..Entry::new(operation.icon, operation.name, operation.help, action) };
        entry.actions.extend(panel);
        entry
    })
}

fn panel_with_result_of(action: &Action) -> Option<Section> {
    match action {
        Action::Count(_) => Some(Section::Census),
        Action::Compare(_) => Some(Section::Compare),
        Action::Experiment(Experimenting::Start(Experiment::Search)) => Some(Section::Search),
        Action::Experiment(Experimenting::Start(Experiment::Sweep)) => Some(Section::Sweep),
        _ => None,
    }
}

fn patterns(state: &State) -> impl Iterator<Item = Entry> {
    let own = state
        .own_presets
        .iter()
        .map(|preset| (preset.name.as_str(), "Your own".into(), SourceKind::File(preset.path.clone())));
    let classics = PRESETS
        .iter()
        .map(|preset| (preset.name, format!("{}. {}", preset.heading(), preset.remark), SourceKind::Preset(preset)));
    let open_or_stamp = |(name, detail, content): (&str, String, SourceKind)| {
        let stamp =
            Entry::new(Icon::Stamp, format!("Stamp {name}"), "", Action::Edit(Editing::PickUp(content.clone())));
        [Entry::new(Icon::Shapes, name, detail, opening(content)), stamp]
    };
    let soups = SOUP_PRESETS
        .iter()
        .map(|soup| Entry::new(Icon::Dices, soup.name, format!("Soup. {}", soup.remark), Action::LoadSoup(soup)));
    let recent = state.settings.recent.iter().map(|path| {
        Entry::new(
            Icon::FolderOpen,
            path.file_name().unwrap_or_default().to_string_lossy(),
            "Recent file",
            Action::Open(path.clone()),
        )
    });
    own.chain(classics).flat_map(open_or_stamp).chain(soups).chain(recent)
}

fn rules() -> impl Iterator<Item = Entry> {
    NAMED_RULES.iter().map(|named| {
        Entry::new(
            Icon::Dna,
            named.name,
            format!("Rule {}. {}", named.rule, named.character),
            Action::SetRule(named.rule.clone()),
        )
    })
}

fn choices(state: &State) -> impl Iterator<Item = Entry> {
    let panels = panels_for(state).map(|button| {
        Entry::new(button.icon, button.name, format!("Panel. {}", button.help), Action::OpenPanel(button.panel))
    });
    let engines =
        ENGINES.map(|(engine, name)| Entry::new(Icon::Gauge, format!("{name} engine"), "", Action::SetEngine(engine)));
    let themes = THEMES.map(|(name, palette)| {
        Entry::new(Icon::Palette, format!("{name} theme"), "", adjusted(state, |settings| settings.palette = palette))
    });
    let colourings = COLOURINGS.map(|(colouring, name)| {
        Entry::new(
            Icon::Palette,
            format!("{name} colouring"),
            "",
            adjusted(state, |settings| settings.colouring = colouring),
        )
    });
    panels.chain(engines).chain(themes).chain(colourings)
}
