//! Sound on Linux, through whichever player the desktop has. Linking ALSA would need a package to build.

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::RATE;

/// For PulseAudio or PipeWire, and for ALSA alone.
const PLAYERS: [&str; 2] = [
    "pacat --raw --format=s16le --channels=1 --rate=RATE --latency-msec=60",
    "aplay -q -t raw -f S16_LE -c 1 -r RATE --buffer-time=80000",
];
const BLOCK: usize = RATE / 50;

/// Dropping it ends the thread and the player.
pub(super) struct Output {
    _alive: mpsc::Sender<()>,
}

impl Output {
    pub fn open(mut fill: impl FnMut(&mut [f32]) + Send + 'static) -> Option<Self> {
        let (alive, dropped) = mpsc::channel();
        let play = move || PLAYERS.into_iter().any(|player| feed(player, &mut fill, &dropped).is_some());
        thread::Builder::new().spawn(play).ok().map(|_| Self { _alive: alive })
    }
}

/// Plays until the output is dropped. `None` if the player is missing or gives up.
fn feed(player: &str, fill: &mut impl FnMut(&mut [f32]), dropped: &Receiver<()>) -> Option<()> {
    let player = player.replace("RATE", &RATE.to_string());
    let mut words = player.split(' ');
    let mut command = Command::new(words.next()?);
    let mut child =
        command.args(words).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?;
    let (mut input, mut due, mut samples) = (child.stdin.take()?, Instant::now(), [0.0; BLOCK]);
    // By the clock, since a pipe would hold more than a second of delay.
    let outcome = loop {
        if dropped.recv_timeout(due.saturating_duration_since(Instant::now())) != Err(RecvTimeoutError::Timeout) {
            break Some(());
        }
        fill(&mut samples);
        if input
            .write_all(samples.map(|sample| ((sample * f32::from(i16::MAX)) as i16).to_le_bytes()).as_flattened())
            .is_err()
        {
            break None;
        }
        due += Duration::from_secs_f64(BLOCK as f64 / RATE as f64);
    };
    drop(input);
    _ = child.wait();
    outcome
}
