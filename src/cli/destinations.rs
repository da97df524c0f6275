//! Settles where all of a command's output goes, before it does any work.

use std::path::Path;

use lifescope_core::error::{Error, Result};
use lifescope_core::files::Destination;
use lifescope_core::platform::writing::check_writable;
use lifescope_simulator::source::Source;

use super::output::{print, warn};

/// A file that a command has been asked to write.
pub(super) struct Output<'a> {
    /// The option that names it.
    pub option: &'static str,
    pub path: Option<&'a Path>,
    /// Whether it is the same pattern further on, which may take the place of its input when it is whole.
    pub continues_the_input: bool,
}

/// Where a command's report goes.
#[derive(Clone, Copy)]
pub(super) enum ReportStream {
    StandardOutput,
    /// Standard output carries data.
    StandardError,
}

impl ReportStream {
    pub fn write(self, report: &str) -> Result<()> {
        match self {
            Self::StandardOutput => return print(report),
            Self::StandardError => warn(report.trim_end()),
        }
        Ok(())
    }
}

/// Refuses an output that cannot be written, or that would destroy the input or another output.
pub(super) fn settle_destinations(source: &Source, outputs: &[Output]) -> Result<ReportStream> {
    let input = source.path();
    let mut settled: Vec<(&str, Destination)> = Vec::new();
    for output in outputs {
        let Some(path) = output.path else { continue };
        let destination = check_writable(path).map_err(|cause| Error::cannot_write(path, &cause))?;
        let refusal =
            |clash: String| Err(Error::file(Some(path), format!("{} {} {clash}", output.option, path.display())));
        let replaces_whole = output.continues_the_input && matches!(destination, Destination::File(_));
        if !replaces_whole && input.is_some_and(|input| destination.overwrites(input)) {
            return refusal("would overwrite the input".into());
        }
        if let Some((other, _)) = settled.iter().find(|(_, other)| destination.collides_with(other)) {
            return refusal(format!("goes to the same place as {other}"));
        }
        settled.push((output.option, destination));
    }
    let has_data_on_standard_output =
        settled.iter().any(|(_, destination)| *destination == Destination::StandardOutput);
    Ok(if has_data_on_standard_output { ReportStream::StandardError } else { ReportStream::StandardOutput })
}
