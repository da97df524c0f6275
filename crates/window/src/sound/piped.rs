//! Sound on Linux, through whichever player the desktop has. Linking ALSA would need a package to build.

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::RATE;

/// The first player serves PulseAudio or PipeWire, and the second serves ALSA alone.
const PLAYERS: [&str; 2] = [
    "pacat --raw --format=s16le --channels=1 --rate=RATE --latency-msec=60",
    "aplay -q -t raw -f S16_LE -c 1 -r RATE --buffer-time=80000",
];
const BLOCK: usize = RATE / 50;

/// Dropping the output ends the thread and the player.
pub(super) struct Output {
    _alive: mpsc::Sender<()>,
}

impl Output {
    pub fn open(mut fill: impl FnMut(&mut [f32]) + Send + 'static) -> Option<Self> {
        let (alive, dropped) = mpsc::channel();
        let play = move || PLAYERS.into_iter().any(|player| feed(player, &mut fill, &dropped).is_some());
        thread::Builder::new().spawn(play).ok()?;
        Some(Self { _alive: alive })
    }
}

/// Plays until the output is dropped. Returns `None` if the player is missing or gives up.
fn feed(player: &str, fill: &mut impl FnMut(&mut [f32]), dropped: &Receiver<()>) -> Option<()> {
    let player = player.replace("RATE", &RATE.to_string());
    let mut words = player.split(' ');
    let mut command = Command::new(words.next()?);
    command.args(words).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().ok()?;
    let mut input = child.stdin.take()?;
    let mut due = Instant::now();
    let mut samples = [0.0; BLOCK];
    // Blocks are sent by the clock, since a full pipe would hold more than a second of delay.
    let outcome = loop {
        let wait = due.saturating_duration_since(Instant::now());
        let is_dropped = dropped.recv_timeout(wait) != Err(RecvTimeoutError::Timeout);
        if is_dropped {
            break Some(());
        }
        fill(&mut samples);
        let bytes = samples.map(|sample| ((sample * f32::from(i16::MAX)) as i16).to_le_bytes());
        if input.write_all(bytes.as_flattened()).is_err() {
            break None;
        }
        due += Duration::from_secs_f64(BLOCK as f64 / RATE as f64);
    };
    drop(input);
    _ = child.wait();
    outcome
}
