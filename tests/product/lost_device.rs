//! Devices that are lost below wgpu, as a driver loses them.

use std::fs;
use std::io::{BufRead, BufReader};

use super::*;

/// The stand-in loader of `tests/lose_device`, in a folder of its own.
pub struct Driver(tempfile::TempDir);

impl Driver {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        // Cargo puts the library beside the test program.
        let library = std::env::current_exe().unwrap().with_file_name("liblifescope_lose_device.so");
        fs::copy(library, folder.path().join("libvulkan.so.1")).unwrap();
        Self(folder)
    }

    pub fn install_in(&self, command: &mut Command) {
        let real = Command::new("cc").arg("-print-file-name=libvulkan.so.1").output().unwrap().stdout;
        command.env("REAL_LOADER", String::from_utf8(real).unwrap().trim()).env("WGPU_BACKEND", "vulkan");
        command.envs(["LD_LIBRARY_PATH", "LOST_DEVICES"].map(|name| (name, self.0.path())));
    }

    pub fn has_made(&self, device: usize) -> bool {
        self.0.path().join(format!("made-{device}")).exists()
    }

    pub fn lose(&self, device: usize) {
        assert!(self.has_made(device));
        fs::write(self.0.path().join(device.to_string()), "").unwrap();
    }
}

#[test]
#[ignore = "needs a Vulkan adapter"]
fn a_run_that_loses_its_device_ends_as_if_it_had_not() {
    let run = |engine: &str| lifescope(&format!("run - -g 20000 --csv - --json --engine {engine}"));
    let pattern = "x = 3, y = 3, rule = B3/S23:T100,100\nb2o$2o$bo!";
    let expected = with_input(&mut run("cpu"), pattern);
    for engine in ["gpu", "gpu --vendor nvidia"] {
        let (driver, mut command) = (Driver::new(), run(engine));
        driver.install_in(&mut command);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(pattern.as_bytes()).unwrap();
        // The log is longer than a pipe and a buffer hold, so the run cannot end before it is read.
        let mut log = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        let header = log.next();
        driver.lose(0);
        assert!(header.into_iter().chain(log).eq(expected.stdout.lines().map(Result::unwrap)), "{engine}");

        let output = child.wait_with_output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() && message.contains("lost") && !message.contains("panicked"), "{message}");
        let [found, expected] = [message.as_bytes(), &expected.stderr]
            .map(|text| serde_json::from_str::<Value>(&text.lines().last().unwrap().unwrap()).unwrap());
        assert_eq!((&found["digest"], &found["engine"]), (&expected["digest"], &expected["engine"]));
    }
}
