//! Puts a shader together from its files, and specialises it.

use std::fmt::Display;

use crate::FILES;

const IMPORT: &str = "// import ";

/// The source of a shader. Every method panics if what it names is missing, which the tests of all shaders rule out.
pub struct Wgsl(String);

impl Wgsl {
    /// Loads the file `name` and all that it imports. Where an import offers several files, `choices` has one of them.
    pub fn load(name: &str, choices: &[&str]) -> Self {
        let mut source = Self(String::new());
        source.import(name, choices, &mut Vec::new());
        source
    }

    /// Returns the text of one file.
    pub fn file(name: &str) -> &'static str {
        FILES.iter().find(|file| file.0 == name).unwrap_or_else(|| panic!("there is no shader {name}")).1
    }

    /// Takes code that is in no file.
    pub fn from_code(code: &str) -> Self {
        Self(code.into())
    }

    /// Adds generated code.
    pub fn with(self, code: &str) -> Self {
        Self(self.0 + code)
    }

    /// Gives the constant `name`, which must exist, another value.
    pub fn set(self, name: &str, value: impl Display) -> Self {
        let declaration = format!("const {name} = ");
        assert!(self.0.contains(&declaration), "the shader has no constant {name}");
        self.rewrite(|line| line.starts_with(&declaration).then(|| format!("{declaration}{value};\n")))
    }

    /// Repeats each line that ends in `// unroll NAME`, with the numbers below `count` for `NAME`.
    pub fn unroll(self, name: &str, count: usize) -> Self {
        self.unroll_over(name, 0..count)
    }

    /// Does the same with any values.
    pub fn unroll_over(self, name: &str, values: impl IntoIterator<Item = impl Display>) -> Self {
        let values = Vec::from_iter(values.into_iter().map(|value| value.to_string()));
        let marker = format!(" // unroll {name}");
        assert!(self.0.lines().any(|line| line.ends_with(&marker)), "the shader has no line to unroll over {name}");
        let placeholder = format!("const {name} = ");
        self.rewrite(|line| {
            if line.starts_with(&placeholder) {
                return Some(String::new());
            }
            let code = line.strip_suffix(&marker)?;
            Some(values.iter().map(|value| code.replace(name, value) + "\n").collect())
        })
    }

    /// Writes out every alias. To naga an alias is a type of its own, but its HLSL writer names helper
    /// functions by a type's shape, and so would define some of them twice.
    pub fn finish(mut self) -> String {
        while let Some(declaration) = self.0.lines().find(|line| line.starts_with("alias ")).map(str::to_owned) {
            let definition = declaration.trim_start_matches("alias ").trim_end_matches(';');
            let (name, meaning) = definition.split_once(" = ").expect("an alias has a meaning");
            self = self.rewrite(|line| match line.split_once("//") {
                _ if line == declaration => Some(format!("// {name} is {meaning}.\n")),
                Some((code, comment)) => Some(format!("{}//{comment}\n", replace_word(code, name, meaning))),
                None => Some(replace_word(line, name, meaning) + "\n"),
            });
        }
        assert!(!self.0.contains("// unroll "), "a line of the shader has not been unrolled");
        self.0
    }

    fn import<'a>(&mut self, name: &'a str, choices: &[&str], imported: &mut Vec<&'a str>) {
        if imported.contains(&name) {
            return;
        }
        imported.push(name);
        let text = Self::file(name);
        for offer in text.lines().filter_map(|line| line.strip_prefix(IMPORT)) {
            let is_chosen = |file: &&str| *file == offer || choices.contains(file);
            let chosen = offer.split(" | ").find(is_chosen).unwrap_or_else(|| panic!("{name} needs one of {offer}"));
            self.import(chosen, choices, imported);
        }
        self.0 += text;
        self.0 += "\n";
    }

    fn rewrite(self, replacement: impl Fn(&str) -> Option<String>) -> Self {
        Self(self.0.lines().map(|line| replacement(line).unwrap_or_else(|| format!("{line}\n"))).collect())
    }
}

fn replace_word(code: &str, word: &str, replacement: &str) -> String {
    let is_separator = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let mut replaced = String::new();
    for piece in code.split_inclusive(is_separator) {
        match piece.strip_prefix(word).filter(|rest| rest.chars().all(is_separator)) {
            Some(separator) => replaced.extend([replacement, separator]),
            None => replaced.push_str(piece),
        }
    }
    replaced
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_import_comes_once_and_only_the_chosen_file_of_several() {
        let source = Wgsl::load("table/table", &["table/tree"]).0;
        let count = |name: &str| source.matches(Wgsl::file(name)).count();
        assert_eq!(["shared/tiles", "shared/halo", "table/tree", "table/masks"].map(count), [1, 1, 1, 0]);
    }

    #[test]
    #[should_panic(expected = "needs one of table/tree | table/masks")]
    fn a_choice_must_be_made() {
        Wgsl::load("table/table", &[]);
    }

    #[test]
    #[should_panic(expected = "no line to unroll over ROW")]
    fn a_missing_marker_is_an_error() {
        Wgsl::from_code("a(COLUMN); // unroll COLUMN").unroll("ROW", 2);
    }

    #[test]
    #[should_panic(expected = "has not been unrolled")]
    fn a_forgotten_marker_is_an_error() {
        Wgsl::from_code("a(ROW); // unroll ROW").finish();
    }
}
