//! What the user should know of work that has succeeded.

use std::fmt;

/// Something doubtful in the input, or something unexpected that was done. It is displayed as a sentence.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Warning {
    /// What a program can go by.
    pub kind: WarningKind,
    /// What a person can read.
    pub message: String,
}

/// The cause of a [`Warning`]. In JSON it is written in lower case with underscores, as in `cut_off`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WarningKind {
    /// A pasted pattern is incomplete. In a file, that is an error.
    CutOff,
    /// RLE may be whole, but has no closing `!`.
    MissingEnd,
    /// A count in RLE is not followed by its cells.
    StrayCount,
    /// A line that might belong to the pattern was passed over.
    LineIgnored,
    /// Spaces in rows were read as dead cells.
    SpacesAsCells,
    /// The input holds more patterns or frames than the one that was opened.
    SeveralPatterns,
    /// A name or a comment is not in UTF-8, so some of its characters were replaced.
    TextEncoding,
    /// Cells in a state that the rule lacks were given another.
    StatesChanged,
    /// It was not plain which pixels of a picture are alive.
    PictureColours,
    /// A grid was made as large as its rule needs.
    GridEnlarged,
    /// A script for Golly was not run.
    ScriptNotRun,
    /// Some commands of a script for LifeViewer were not obeyed.
    ScriptNotObeyed,
    /// A format has left out a part of the universe, as it was allowed to.
    Lossy,
    /// Cells were written that lie further out than Golly reads in that format.
    BeyondGolly,
    /// A result could not be written where it was wanted, and is in a snapshot instead.
    SavedElsewhere,
    /// The CPU has taken over from a GPU that failed or was full.
    GpuReplaced,
    /// Merged searches leave a gap between their soups.
    SoupsMissing,
    /// The work was stopped, and the result is that of the part done.
    Interrupted,
}

#[doc(hidden)]
impl WarningKind {
    pub fn saying(self, message: impl Into<String>) -> Warning {
        Warning { kind: self, message: message.into() }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}
