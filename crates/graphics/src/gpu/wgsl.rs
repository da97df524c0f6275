//! Specialises the WGSL in `shaders/`: sets constants, unrolls marked lines and writes out aliases.

use std::fmt::Display;

pub struct Wgsl(String);

impl Wgsl {
    pub fn new(files: &[&str]) -> Self {
        Self(files.join("\n"))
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
        self.0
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
