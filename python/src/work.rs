//! Runs the library's work without the GIL, while Ctrl+C and the display of progress go on, and raises its errors.

use std::cell::Cell;
use std::ffi::CString;
use std::io;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use lifescope::{Context, EngineOptions, Error, Progress};
use pyo3::create_exception;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;

/// Taking the GIL can mean waiting for another thread, so it is done only this often.
const INTERVAL: Duration = Duration::from_millis(50);

create_exception!(
    lifescope,
    LifescopeWarning,
    PyUserWarning,
    "Tells of doubtful input, or of a rescue from a failed GPU."
);

/// The call that a thread is working on.
struct Call {
    label: &'static str,
    next_look: Instant,
    /// Short work never makes one.
    display: Option<Py<PyAny>>,
    /// Python has raised this meanwhile.
    interruption: Option<PyErr>,
}

thread_local!(static CALL: Cell<Option<Call>> = const { Cell::new(None) });

impl Call {
    fn look(&mut self, py: Python, share: f64) -> PyResult<()> {
        py.check_signals()?;
        let display = match &self.display {
            Some(display) => display,
            None => {
                self.display.insert(py.import("lifescope._progress")?.call_method1("Display", (self.label,))?.unbind())
            }
        };
        display.call_method1(py, "show", (share,)).map(drop)
    }
}

/// The library reports on the thread that does the work, so one listener serves all of Python's threads.
fn listen(share: f64) -> ControlFlow<()> {
    let Some(mut call) = CALL.take() else { return ControlFlow::Continue(()) };
    if call.interruption.is_none() && Instant::now() >= call.next_look {
        call.interruption = Python::try_attach(|py| call.look(py, share).err()).flatten();
        call.next_look = Instant::now() + INTERVAL;
    }
    let flow = if call.interruption.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    CALL.set(Some(call));
    flow
}

/// Does `work` without the GIL. If it takes long, its progress is shown under the `label`.
pub fn run<T: Send>(
    py: Python,
    label: &'static str,
    work: impl FnOnce() -> lifescope::Result<T> + Send,
) -> PyResult<T> {
    CALL.set(Some(Call { label, next_look: Instant::now() + INTERVAL, display: None, interruption: None }));
    let result = py.detach(work);
    let call = CALL.take().expect("the listener puts the call back");
    if let Some(display) = call.display {
        display.call_method0(py, "close")?;
    }
    call.interruption.map_or_else(|| result.map_err(exception), Err)
}

/// Returns the context with these options. Calls share its threads and its device.
pub fn context(options: &EngineOptions) -> Context {
    static CONTEXTS: Mutex<Vec<Context>> = Mutex::new(Vec::new());
    let mut contexts = CONTEXTS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(context) = contexts.iter().find(|context| context.options() == options) {
        return context.clone();
    }
    let context = Context::new(options).with_progress(Progress::with_listener(listen));
    // A limit on memory is for one simulator alone.
    if options.max_memory.is_none() {
        contexts.push(context.clone());
    }
    context
}

pub fn default_context() -> Context {
    context(&EngineOptions::default())
}

pub fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Invalid(_) => PyValueError::new_err(message),
        Error::File(details) => match details.io_kind {
            Some(kind) => io::Error::new(kind, message).into(),
            None => PyOSError::new_err(message),
        },
        Error::TooLarge(_) => PyMemoryError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}

pub fn warn(py: Python, warnings: impl IntoIterator<Item = impl ToString>) -> PyResult<()> {
    for warning in warnings {
        let message = CString::new(warning.to_string().replace('\0', " "))?;
        PyErr::warn(py, &py.get_type::<LifescopeWarning>(), &message, 1)?;
    }
    Ok(())
}
