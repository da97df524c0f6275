//! The real window under Xvfb, driven by xdotool and judged by its pixels.

mod basics;
mod building;
mod finding;
mod links;

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Child;
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::lost_device::Driver;
use super::*;

/// An empty plane is fitted at this many pixels a cell.
const CELL: i32 = 10;
/// A part of the screen that is all canvas begins here, in the middle of a cell.
const ORIGIN: (i32, i32) = (398, 100);
const CELLS_IN_VIEW: i32 = 40;

const EMPTY_PLANE: &str = "--soup 0 --size 1x1 --edges open";

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = Command::new("kill").arg(self.0.id().to_string()).status();
        _ = self.0.wait();
    }
}

struct Desktop {
    program: Running,
    _server: Running,
    display: String,
    folder: tempfile::TempDir,
}

impl Desktop {
    fn open(arguments: &str) -> Self {
        Self::open_with(arguments, None)
    }

    fn open_with(arguments: &str, driver: Option<&Driver>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        server
            .args("-displayfd 1 -screen 0 1280x800x24 -nolisten tcp -nocursor -noreset -fbdir".split(' '))
            .arg(folder.path());
        let mut server =
            Running(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut desktop =
            Self { program: Self::launch(arguments, &display, &folder, driver), _server: server, display, folder };
        desktop.wait_for_window();
        desktop
    }

    /// With a home of its own.
    fn launch(arguments: &str, display: &str, folder: &tempfile::TempDir, driver: Option<&Driver>) -> Running {
        let mut program = lifescope(&format!("{arguments} --live-color #ff00ff --dead-color #101010"));
        program.envs(["XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, folder.path()))).current_dir(folder);
        // A test can put a stand-in for the sound player here, and none reaches the real one.
        program.env("PATH", folder.path()).env_remove("DBUS_SESSION_BUS_ADDRESS");
        if let Some(driver) = driver {
            driver.install_in(&mut program);
        }
        Running(program.env("DISPLAY", display).env("WINIT_X11_SCALE_FACTOR", "1").spawn().unwrap())
    }

    fn wait_for_window(&mut self) {
        self.wait_until("the canvas is drawn", |desktop| desktop.colours().contains(&[0x10; 3]));
        self.xdotool("search --name Lifescope windowfocus --sync");
    }

    fn kill_and_open_again(&mut self, arguments: &str) {
        self.program.0.kill().unwrap();
        self.program.0.wait().unwrap();
        while self.colours().contains(&[0x10; 3]) {
            sleep(Duration::from_millis(50));
        }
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
            assert!(started.elapsed() < Duration::from_secs(240), "hung before {what}: {:?}", self.live_cells());
            sleep(Duration::from_millis(50));
        }
    }

    fn expect(&mut self, cells: &[(i32, i32)]) {
        self.wait_until(&format!("the cells were {cells:?}"), |desktop| desktop.live_cells() == cells);
    }

    /// The processor time that the program has used, in ticks.
    fn ticks(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/stat", self.program.0.id())).unwrap();
        status.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    }

    fn wait_until_idle(&mut self) {
        self.wait_until("it used no processor time", |desktop| {
            let before = desktop.ticks();
            sleep(Duration::from_secs(1));
            desktop.ticks() == before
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
            desktop.xdotool("key ctrl+c sleep 0.3");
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
