//! Files for the program to work on.

use std::fs;
use std::io::Cursor;

use tempfile::TempDir;

use super::*;

/// A folder to work in, which is also the user's home.
pub struct Folder(pub TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn zip(&self, name: &str, entries: &[(&str, &str)]) {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (entry, contents) in entries {
            zip.start_file(*entry, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(contents.as_bytes()).unwrap();
        }
        self.write(name, zip.finish().unwrap().into_inner());
    }

    pub fn run(&self, arguments: &str) -> Output {
        let mut command = lifescope(&format!("run {arguments} --engine cpu"));
        command.current_dir(&self.0).env("HOME", self.0.path()).env("XDG_DATA_HOME", self.0.path().join("data"));
        command.output().unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.0.path().join(name)).unwrap()).into()
    }

    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::from_iter(
            self.0.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()),
        );
        names.sort();
        names
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        json(lifescope(arguments).current_dir(&self.0), "")
    }

    /// Returns the cells after one generation, as RLE.
    #[track_caller]
    pub fn stepped(&self, arguments: &str) -> String {
        let output = self.run(&format!("{arguments} -g 1 -o -"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().lines().find(|line| line.ends_with('!')).unwrap().to_owned()
    }

    #[track_caller]
    pub fn refusal(&self, arguments: &str) -> String {
        let output = self.run(&format!("{arguments} -g 1"));
        assert!(matches!(output.status.code(), Some(1 | 2)), "{arguments}");
        String::from_utf8(output.stderr).unwrap()
    }
}
