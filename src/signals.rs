//! The signals that ask the program to stop.
//!
//! A handler that cannot be installed is passed over, and the signal then ends the program as usual.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use lifescope_core::platform::writing::exit_without_drafts;
use signal_hook::consts::{SIGINT, TERM_SIGNALS};
use signal_hook::flag;

/// The exit status that shells give after Ctrl+C.
pub(crate) const INTERRUPTED: u8 = 130;

/// Requests to stop that have not been acted on yet.
#[derive(Default)]
pub(crate) struct StopRequests {
    ctrl_c: Arc<AtomicBool>,
    others: Arc<AtomicBool>,
}

impl StopRequests {
    /// From now on signals are noted here. A Ctrl+C that comes before the last has been heeded ends the
    /// program. No other signal does, since `timeout` and a closing terminal each send theirs twice.
    pub fn listen(&self) {
        for signal in stop_signals().into_iter().filter(|&signal| signal != SIGINT) {
            _ = flag::register(signal, self.others.clone());
        }
        let ctrl_c = self.ctrl_c.clone();
        _ = ctrlc::set_handler(move || {
            if ctrl_c.swap(true, Ordering::Relaxed) {
                exit_without_drafts(INTERRUPTED.into());
            }
        });
    }

    pub fn take_ctrl_c(&self) -> bool {
        self.ctrl_c.swap(false, Ordering::Relaxed)
    }

    pub fn take_any(&self) -> bool {
        self.take_ctrl_c() | self.others.swap(false, Ordering::Relaxed)
    }
}

/// Makes a write beyond `ulimit -f` fail like any other, where it would end the program and leave its draft behind.
pub(crate) fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

/// Calls `stop` from another thread at each signal.
#[cfg(unix)]
pub(crate) fn on_request_to_stop(stop: impl Fn() + Send + 'static) {
    if let Ok(mut signals) = signal_hook::iterator::Signals::new(stop_signals()) {
        std::thread::spawn(move || signals.forever().for_each(|_| stop()));
    }
}

/// Windows asks a window to close, and sends it no signals.
#[cfg(not(unix))]
pub(crate) fn on_request_to_stop(_stop: impl Fn() + Send + 'static) {}

fn stop_signals() -> Vec<c_int> {
    let mut signals = TERM_SIGNALS.to_vec();
    signals.extend(further_signal());
    signals
}

#[cfg(windows)]
fn further_signal() -> Option<c_int> {
    Some(signal_hook::consts::SIGBREAK)
}

/// A hang-up, unless the program was started under `nohup` and is meant to carry on.
#[cfg(unix)]
fn further_signal() -> Option<c_int> {
    use std::io::IsTerminal;

    use signal_hook::consts::SIGHUP;

    // Linux tells which signals are ignored. Elsewhere, `nohup` shows in that it takes the terminal away.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    let is_ignored = ignored.map_or(!std::io::stderr().is_terminal(), |mask| mask >> (SIGHUP - 1) & 1 == 1);
    (!is_ignored).then_some(SIGHUP)
}
