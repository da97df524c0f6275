//! Finds the rule that a name stands for, in a pattern's zip file or in folders.

use std::path::{Path, PathBuf};

use lifescope_core::error::{Result, invalid};
use lifescope_core::platform::fs::advice_on_missing;
use lifescope_core::platform::is_file;
use lifescope_core::rule::{Rule, RuleFile};

use super::archive::Archive;
use super::rule_folders::{gollys_rule_folders, gollys_user_folder, own_rule_folder};
use super::rule_text::{EXTENSIONS, RuleText};

/// The places to look for a rule. Then come the user's own folders, the built-in names, and the rules that came with Golly.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RuleLibrary {
    /// This rule is in use, and so needs no file.
    pub known: Option<Rule>,
    /// The pattern's file is in this folder.
    pub beside: Option<PathBuf>,
    /// The user has named these.
    pub folders: Vec<PathBuf>,
}

/// Somewhere that rule files may be.
enum Place<'a> {
    Archive(&'a Archive),
    Folder(PathBuf),
}

impl RuleLibrary {
    /// Returns the library for the pattern at `path`, unless it is for some pattern already.
    pub fn for_pattern_at(&self, path: &Path) -> Self {
        let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        Self { beside: self.beside.clone().or_else(|| Some(folder.into())), ..self.clone() }
    }

    /// `text` is a rule in any notation, or a name.
    pub fn find(&self, text: &str) -> Result<Rule> {
        self.find_with(None, text)
    }

    /// Looks in `archive` first.
    pub(super) fn find_with(&self, archive: Option<&Archive>, text: &str) -> Result<Rule> {
        let name = text.trim();
        if !Self::may_need_a_file(name) {
            return name.parse();
        }
        if let Some(known) = self.known.as_ref().filter(|known| known.to_string() == name) {
            return Ok(known.clone());
        }
        let built_in = name.parse::<Rule>();
        let folders = self.folders_for(built_in.is_ok()).into_iter().map(Place::Folder);
        let places = Vec::from_iter(archive.map(Place::Archive).into_iter().chain(folders));
        for place in &places {
            for (extension, heading) in EXTENSIONS {
                let Some(text) = place.read(&format!("{}.{extension}", RuleFile::file_stem(name)))? else { continue };
                let file = text.parse(heading).named(name);
                if file.has_behaviour() || built_in.is_err() {
                    return compile_with_shared_colours(file, name, &places);
                }
            }
        }
        if !Rule::looks_like_a_name(name) {
            return built_in;
        }
        let looked_in = Vec::from_iter(places.iter().map(Place::name)).join(", ");
        built_in.map_err(|error| invalid!("{error}. {}", advice_on_missing(&format!("{name}.rule"), &looked_in)))
    }

    /// Finds the file in which [`find`](Self::find) would look first for this name.
    pub fn file_of(&self, name: &str) -> Option<PathBuf> {
        let folders =
            if Self::may_need_a_file(name) { self.folders_for(name.parse::<Rule>().is_ok()) } else { Vec::new() };
        let files_in = |folder: PathBuf| {
            EXTENSIONS.map(|(ending, _)| folder.join(format!("{}.{ending}", RuleFile::file_stem(name))))
        };
        folders.into_iter().flat_map(files_in).find(|path| is_file(path))
    }

    fn folders_for(&self, is_built_in: bool) -> Vec<PathBuf> {
        let mut folders = Vec::from_iter(self.beside.iter().chain(&self.folders).cloned().chain(own_rule_folder()));
        folders.extend(gollys_user_folder());
        if !is_built_in {
            folders.extend(gollys_rule_folders());
        }
        folders
    }

    /// A name that could lead out of a folder is never looked for.
    pub fn may_need_a_file(text: &str) -> bool {
        RuleFile::is_valid_name(text.trim()) && Rule::is_table_name(text.trim())
    }
}

/// A family of rules called `Prefix-...` may keep its colours in `Prefix-shared.rule`.
fn compile_with_shared_colours(file: RuleFile, name: &str, places: &[Place]) -> Result<Rule> {
    let Some((prefix, _)) = name.rsplit_once('-').filter(|_| !file.has_colours()) else { return file.compile() };
    for place in places {
        if let Some(shared) = place.read(&format!("{}-shared.rule", RuleFile::file_stem(prefix)))? {
            let mut file = file;
            file.take_colours_from(&shared.parse(None));
            return file.compile();
        }
    }
    file.compile()
}

impl Place<'_> {
    fn name(&self) -> String {
        match self {
            Self::Archive(archive) => archive.name.clone(),
            Self::Folder(folder) => std::path::absolute(folder).as_ref().unwrap_or(folder).display().to_string(),
        }
    }

    fn read(&self, file_name: &str) -> Result<Option<RuleText>> {
        match self {
            Self::Archive(archive) => archive.rule_file(file_name),
            Self::Folder(folder) => {
                let path = folder.join(file_name);
                is_file(&path).then(|| RuleText::at(&path)).transpose()
            }
        }
    }
}
