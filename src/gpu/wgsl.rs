//! Specialises the WGSL in `shaders/`: sets constants and unrolls marked lines.

use std::fmt::Display;

pub(crate) struct Wgsl(String);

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
        let (marker, placeholder) = (format!(" // unroll {name}"), format!("const {name} = "));
        self.rewrite(|line| {
            if line.starts_with(&placeholder) {
                return Some(String::new());
            }
            let code = line.strip_suffix(&marker)?;
            Some((0..count).map(|index| code.replace(name, &index.to_string()) + "\n").collect())
        })
    }

    pub fn finish(self) -> String {
        self.0
    }

    fn rewrite(self, replacement: impl Fn(&str) -> Option<String>) -> Self {
        Self(self.0.lines().map(|line| replacement(line).unwrap_or_else(|| format!("{line}\n"))).collect())
    }
}
