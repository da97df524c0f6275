//! The real window under Xvfb, driven by xdotool and judged by its pixels.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Child;
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::*;

/// An empty plane is fitted at this many pixels a cell.
const CELL: i32 = 10;
/// A part of the screen that is all canvas.
const ORIGIN: (i32, i32) = (400, 100);
const CELLS_IN_VIEW: i32 = 40;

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
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        server
            .args("-displayfd 1 -screen 0 1280x800x24 -nolisten tcp -nocursor -noreset -fbdir".split(' '))
            .arg(folder.path());
        let mut server =
            Running(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut program = lifescope(&format!("{arguments} --live-color #ff00ff --dead-color #101010"));
        let program = Running(program.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1").spawn().unwrap());
        let mut desktop = Self { program, _server: server, display, folder };
        desktop.wait_until("the canvas is drawn", |desktop| desktop.colours().contains(&[0x10; 3]));
        desktop.xdotool("search --name Lifescope windowfocus --sync");
        desktop
    }

    fn xdotool(&self, commands: &str) {
        let status = Command::new("xdotool").args(commands.split_whitespace()).env("DISPLAY", &self.display).status();
        assert!(status.expect("xdotool is installed").success(), "{commands}");
    }

    fn point_at(&self, (x, y): (i32, i32), then: &str) {
        self.xdotool(&format!("mousemove {} {} {then}", ORIGIN.0 + CELL * x, ORIGIN.1 + CELL * y));
    }

    /// One pixel of each cell in view, row by row, from the X server's own frame buffer.
    fn colours(&self) -> Vec<[u8; 3]> {
        let dump = fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let pixels = &dump[dump.len() - 1280 * 800 * 4..];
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
            assert!(started.elapsed() < Duration::from_secs(90), "timed out before {what}: {:?}", self.live_cells());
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
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_painted_glider_flies() {
    let mut desktop = Desktop::open("--soup 0 --size 1x1 --edges open");
    desktop.wait_until_idle();
    for cell in [(6, 5), (7, 6), (20, 20), (20, 20)] {
        desktop.point_at(cell, "click 1");
    }
    desktop.point_at((5, 7), "mousedown 1");
    desktop.point_at((9, 7), "mouseup 1");
    desktop.point_at((9, 7), "mousedown 3");
    desktop.point_at((8, 7), "mouseup 3");
    desktop.xdotool("mousemove 1200 50");
    let glider = [(6, 5), (7, 6), (5, 7), (6, 7), (7, 7)];
    desktop.expect(&glider);

    desktop.xdotool("key space space space space");
    desktop.expect(&glider.map(|(x, y)| (x + 1, y + 1)));
    desktop.xdotool("key Tab");
    desktop.expect(&glider.map(|(x, y)| (x + 26, y + 26)));
    desktop.xdotool("key ctrl+r");
    desktop.expect(&glider);
    desktop.xdotool("key Return");
    desktop.expect(&[]);
    desktop.xdotool("key Return");
    desktop.wait_until_idle();
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn it_opens_running_and_survives_any_window_size() {
    let mut desktop = Desktop::open("");
    for change in ["windowsize 8300 300", "windowsize 17000 40", "windowsize 1 1", "windowunmap --sync"] {
        desktop.xdotool(&format!("search --name Lifescope {change} sleep 0.5"));
        desktop.xdotool("search --name Lifescope windowsize 1280 800 windowmap --sync");
        for _ in 0..2 {
            let before = desktop.live_cells();
            desktop.wait_until("the soup moved on", |desktop| ![&before[..], &[]].contains(&&desktop.live_cells()[..]));
        }
    }
}
