//! The built program and the public library, used as people use them.

#[cfg(unix)]
mod agreement;
mod census;
mod command_line;
#[cfg(unix)]
mod destinations;
mod exporting;
mod folder;
mod golly;
mod identify;
#[cfg(target_os = "linux")]
mod lost_device;
#[cfg(target_os = "linux")]
mod memory;
mod published;
mod reading;
mod rule_files;
mod saving;
mod search;
mod trees;
#[cfg(target_os = "linux")]
mod window;

use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

fn lifescope(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lifescope"));
    command.args(arguments.split_whitespace()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

fn with_input(command: &mut Command, input: &str) -> Output {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child.wait_with_output().unwrap()
}

fn json(command: &mut Command, input: &str) -> Value {
    let output = with_input(command.arg("--json"), input);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn complaint(command: &mut Command, input: &str) -> String {
    let output = with_input(command, input);
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}
