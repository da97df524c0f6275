//! Where output goes, and that nothing is lost on the way.

use std::fs;
#[cfg(target_os = "linux")]
use std::io::Read;
use std::path::Path;

use super::*;

const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!\n";

/// Runs a shell command in which `$0` is the program.
fn shell(folder: &Path, script: &str) -> (Option<i32>, String, String) {
    let output =
        with_input(Command::new("sh").args(["-c", script, env!("CARGO_BIN_EXE_lifescope")]).current_dir(folder), "");
    let [data, messages] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code(), data, messages)
}

fn folder_with_glider() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("g.rle"), GLIDER).unwrap();
    folder
}

#[test]
fn data_on_standard_output_is_alone_there() {
    let folder = folder_with_glider();
    for target in ["-", "/dev/stdout", "o.rle"] {
        let (status, data, report) =
            shell(folder.path(), &format!("$0 run g.rle -g 4 -o {target} > o.rle && cat o.rle"));
        assert!(
            status == Some(0) && data.ends_with("bo$2bo$3o!\n") && report.contains("population  5"),
            "{data}{report}"
        );
    }
    assert!(!folder.path().join("-").exists());
    let (_, data, messages) = shell(folder.path(), "($0 run g.rle -g 1e18 --csv -; echo $? >&2) | head -1");
    assert_eq!((data.as_str(), messages.as_str()), ("generation,population\n", "0\n"));
}

#[test]
fn an_output_that_would_destroy_something_is_refused_before_the_run() {
    let folder = folder_with_glider();
    shell(
        folder.path(),
        "ln -s g.rle link; ln -s new dangling; echo kept > locked; chmod a-w locked; echo kept > a.png",
    );
    for (arguments, cause) in [
        ("run g.rle --csv g.rle", "would overwrite the input"),
        ("run link --csv ./g.rle", "would overwrite the input"),
        ("run - --csv g.rle < g.rle", "would overwrite the input"),
        ("run g.rle -o - >> g.rle", "would overwrite the input"),
        ("render a.png -o a.png", "would overwrite the input"),
        ("run g.rle -o new --csv ./new", "same place as -o"),
        ("run g.rle -o new --csv dangling", "same place as -o"),
        ("run g.rle -o - --csv /dev/stdout", "same place as -o"),
        ("run g.rle -o locked", "read-only"),
        ("run g.rle -o new/", "cannot write"),
        (&format!("run g.rle -o {}.rle", "n".repeat(300)), "too long"),
    ] {
        let (status, data, message) = shell(folder.path(), &format!("$0 {arguments} -g 1e18"));
        assert!(status == Some(1) && data.is_empty() && message.contains(cause), "{arguments}: {message}");
    }
    assert_eq!(
        shell(folder.path(), "cat g.rle locked a.png; ls -A | wc -l | tr -d ' '").1,
        format!("{GLIDER}kept\nkept\n5\n")
    );
    assert!(
        shell(folder.path(), "$0 run g.rle -g 0 -o dangling >&2 && test -L dangling && cat new")
            .1
            .contains("bo$2bo$3o!")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn every_signal_to_stop_delivers_the_generation_reached() {
    for (launcher, signals) in
        [("env", "TERM"), ("env --default-signal=HUP", "HUP HUP"), ("env", "QUIT"), ("nohup", "HUP INT")]
    {
        let folder = folder_with_glider();
        let mut words = launcher.split(' ');
        let mut command = Command::new(words.next().unwrap());
        command
            .args(words)
            .arg(env!("CARGO_BIN_EXE_lifescope"))
            .args("run g.rle -g 1e18 -o end.rle --csv -".split(' '));
        let mut child = command.current_dir(&folder).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut log = child.stdout.take().unwrap();
        log.read_exact(&mut [0]).unwrap();
        for signal in signals.split(' ') {
            Command::new("kill").args([format!("-{signal}"), child.id().to_string()]).status().unwrap();
            if launcher == "nohup" && signal == "HUP" {
                // A run that had stopped would never write so much more.
                log.read_exact(&mut vec![0; 8 << 20]).unwrap();
            }
        }
        std::io::copy(&mut log, &mut std::io::sink()).unwrap();
        let output = child.wait_with_output().unwrap();
        let saved = json(lifescope("info end.rle").current_dir(&folder), "");
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(message.contains(&format!("generation {}, which", saved["generation"])), "{signals}: {message}");
        assert_eq!((output.status.code(), folder.path().read_dir().unwrap().count()), (Some(130), 2));
    }
}

#[test]
fn control_characters_in_names_never_reach_the_terminal() {
    for arguments in
        [&["info", "a\x1b[2J.rle"][..], &["run", "--soup", "\x1b[2J\x07", "-g", "1"], &["info", "\u{9b}2J"]]
    {
        let message = String::from_utf8(with_input(lifescope("").args(arguments), "").stderr).unwrap();
        assert!(!message.is_empty() && !message.replace('\n', "").contains(char::is_control), "{message:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn under_a_data_limit_the_grid_that_is_said_to_fit_does() {
    let folder = tempfile::tempdir().unwrap();
    let run = |size: &str| {
        shell(folder.path(), &format!("ulimit -d 300000; $0 run --soup 0.5 --size {size} -g 1 --threads 2"))
    };
    let (_, _, refusal) = run("50000x50000");
    let size = refusal.trim().rsplit(' ').next().unwrap();
    assert!(size.split('x').all(|side| side.parse::<u32>().unwrap() > 25_000), "{refusal}");
    assert_eq!(run(size).0, Some(0));
}

#[test]
#[cfg(target_os = "linux")]
fn info_needs_little_memory_for_scattered_cells() {
    let folder = tempfile::tempdir().unwrap();
    let cells = String::from_iter((0..100_000).map(|index| format!("{} {}\n", index % 317 * 1000, index / 317 * 1000)));
    fs::write(folder.path().join("a.lif"), format!("#Life 1.06\n{cells}0 0\n")).unwrap();
    assert!(shell(folder.path(), "ulimit -d 150000; $0 info a.lif").1.contains("100,000"));
}
