//! The real window under Xvfb, driven by xdotool and judged by its pixels.
//!
//! A test waits only for what lasts. On a busy machine it would miss a state that passes by itself, such as a countdown.

mod basics;
mod building;
mod links;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Child;
use std::thread::sleep;
use std::time::{Duration, Instant};

use lifescope_testing::{HUNG, wait_until};

use super::lost_device::Driver;
use super::*;

/// An empty plane is fitted at this many pixels a cell.
const CELL: i32 = 10;
/// A part of the screen that is all canvas begins here, in the middle of a cell.
const ORIGIN: (i32, i32) = (398, 100);
const CELLS_IN_VIEW: i32 = 40;

const EMPTY_PLANE: &str = "--soup 0 --size 1x1 --edges open";

/// The window never waits longer than this before it shows what it has been told.
const LONGEST_TIMER: Duration = Duration::from_millis(150);

struct Running(Child);

impl Running {
    /// If every thread is asleep, this counts how often they have fallen asleep.
    fn naps(&self) -> Option<u64> {
        let naps_of = |thread: std::io::Result<fs::DirEntry>| {
            let status = fs::read_to_string(thread.ok()?.path().join("status")).ok()?;
            let field = |name: &str| status.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
            field("State:")?.starts_with('S').then_some(field("voluntary_ctxt_switches:")?.parse::<u64>().ok()?)
        };
        fs::read_dir(format!("/proc/{}/task", self.0.id())).ok()?.map(naps_of).sum()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = Command::new("kill").arg(self.0.id().to_string()).status();
        _ = self.0.wait();
    }
}

struct Desktop {
    program: Running,
    server: Running,
    display: String,
    folder: tempfile::TempDir,
}

impl Desktop {
    fn open(arguments: &str) -> Self {
        Self::open_with(arguments, None, |_| {})
    }

    /// `prepare` is given the home folder before the program starts.
    fn open_with(arguments: &str, driver: Option<&Driver>, prepare: impl FnOnce(&Path)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        prepare(folder.path());
        let mut server = Command::new("Xvfb");
        server
            .args("-displayfd 1 -screen 0 1280x800x24 -nolisten tcp -nocursor -noreset -fbdir".split(' '))
            .arg(folder.path());
        let mut server =
            Running(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut desktop = Self { program: Self::launch(arguments, &display, &folder, driver), server, display, folder };
        desktop.wait_for_window();
        desktop
    }

    /// With a home of its own.
    fn launch(arguments: &str, display: &str, folder: &tempfile::TempDir, driver: Option<&Driver>) -> Running {
        let mut program = lifescope(&format!("{arguments} --live-color #ff00ff --dead-color #101010"));
        program.envs(["XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, folder.path()))).current_dir(folder);
        // A test can put a stand-in for the sound player here, and none reaches the real one.
        program.env("PATH", folder.path()).env_remove("DBUS_SESSION_BUS_ADDRESS");
        // A window draws many frames with each shader, so here Mesa is to optimise them.
        program.env_remove("GALLIVM_PERF");
        if let Some(driver) = driver {
            driver.install_in(&mut program);
        }
        Running(program.env("DISPLAY", display).env("WINIT_X11_SCALE_FACTOR", "1").spawn().unwrap())
    }

    fn shows_anything(&self) -> bool {
        self.colours().iter().any(|&colour| colour != [0; 3])
    }

    fn wait_for_window(&mut self) {
        self.wait_until("the window was drawn", Self::shows_anything);
        self.xdotool("search --name Lifescope windowfocus --sync");
    }

    fn kill_and_open_again(&mut self, arguments: &str) {
        self.program.0.kill().unwrap();
        self.program.0.wait().unwrap();
        wait_until("the window was gone", || !self.shows_anything());
        self.program = Self::launch(arguments, &self.display, &self.folder, None);
        self.wait_for_window();
    }

    fn xclip(&self, arguments: &str) -> Command {
        let mut xclip = Command::new("xclip");
        xclip
            .args(format!("-selection clipboard {arguments}").split(' '))
            .env("DISPLAY", &self.display)
            .stderr(Stdio::null());
        xclip
    }

    fn count_files(&self, folder: &str) -> usize {
        let paths = self.folder.path().join("lifescope").join(folder).read_dir().into_iter().flatten();
        paths
            .filter(|entry| entry.as_ref().unwrap().path().extension().is_some_and(|ending| ending == "lifescope"))
            .count()
    }

    /// Does the same as [`xdotool`](Self::xdotool) with each part, and lets the window catch up in between.
    fn one_by_one(&mut self, parts: &[&str]) {
        for part in parts {
            self.xdotool(part);
            self.wait_until_idle();
        }
    }

    fn signal(&self, name: &str) {
        assert!(Command::new("kill").args([name, &self.program.0.id().to_string()]).status().unwrap().success());
    }

    fn xdotool(&self, commands: &str) -> String {
        let output = Command::new("xdotool").args(commands.split_whitespace()).env("DISPLAY", &self.display).output();
        let output = output.expect("xdotool is installed");
        assert!(output.status.success(), "{commands}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn point_at(&self, (x, y): (i32, i32), then: &str) {
        self.xdotool(&format!("mousemove {} {} {then}", ORIGIN.0 + CELL * x, ORIGIN.1 + CELL * y));
    }

    /// The X server's own frame buffer, with four bytes to a pixel.
    fn pixels(&self) -> Vec<u8> {
        let mut dump = fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        dump.split_off(dump.len() - 1280 * 800 * 4)
    }

    /// One pixel of each cell in view, row by row.
    fn colours(&self) -> Vec<[u8; 3]> {
        let pixels = self.pixels();
        let pixel = |index: i32| {
            let at = 4
                * (1280 * (ORIGIN.1 + CELL * (index / CELLS_IN_VIEW)) + ORIGIN.0 + CELL * (index % CELLS_IN_VIEW))
                    as usize;
            [pixels[at + 2], pixels[at + 1], pixels[at]]
        };
        (0..CELLS_IN_VIEW * CELLS_IN_VIEW).map(pixel).collect()
    }

    fn live_cells(&self) -> Vec<(i32, i32)> {
        let live = (0..).zip(self.colours()).filter(|&(_, colour)| colour == [0xff, 0, 0xff]);
        live.map(|(index, _)| (index % CELLS_IN_VIEW, index / CELLS_IN_VIEW)).collect()
    }

    fn wait_until(&mut self, what: &str, mut holds: impl FnMut(&Self) -> bool) {
        let started = Instant::now();
        while !holds(self) {
            assert!(self.program.0.try_wait().unwrap().is_none(), "the program ended before {what}");
            assert!(started.elapsed() < HUNG, "hung before {what}: {:?}", self.live_cells());
            sleep(Duration::from_millis(50));
        }
    }

    fn expect(&mut self, cells: &[(i32, i32)]) {
        self.wait_until(&format!("the cells were {cells:?}"), |desktop| desktop.live_cells() == cells);
    }

    /// A thread that waits for a processor is not asleep, so this holds however busy the machine is.
    fn wait_until_idle(&mut self) {
        self.wait_until("it had nothing left to do", |desktop| {
            let before = desktop.program.naps();
            sleep(LONGEST_TIMER);
            before.is_some() && desktop.server.naps().is_some() && desktop.program.naps() == before
        });
    }

    /// Clicks at a place on the screen, once the window has caught up.
    fn click(&mut self, place: &str) {
        self.wait_until_idle();
        self.xdotool(&format!("mousemove {place} click 1"));
    }

    /// Takes the best match in the command palette.
    fn find(&mut self, words: &str) {
        self.wait_until_idle();
        self.xdotool("key ctrl+k");
        self.wait_until_idle();
        for word in words.split(' ') {
            self.xdotool(&format!("type {word}"));
            self.xdotool("key space");
        }
        self.wait_until_idle();
        self.xdotool("key Return");
        self.wait_until_idle();
    }

    /// Copies until the clipboard's text is as wanted, and returns that.
    fn copy_until(&mut self, what: &str, holds: impl Fn(&str) -> bool) -> String {
        let mut text = String::new();
        self.wait_until(what, |desktop| {
            desktop.xdotool("key ctrl+c");
            text = String::from_utf8(desktop.xclip("-out").output().unwrap().stdout).unwrap();
            holds(&text)
        });
        text
    }

    fn expect_title(&mut self, part: &str) {
        self.wait_until(&format!("the title had {part}"), |desktop| {
            desktop.xdotool("search --name Lifescope getwindowname").contains(part)
        });
    }
}
