//! What a dialog for choosing a file asks.

use std::path::PathBuf;

use super::KindList;

/// What a file is being chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Save,
    Curve,
    Picture,
    Film,
    Kinds(KindList),
    Sweep,
    OpenSearch,
    SaveSearch,
}

/// What the desktop's file dialog is to ask.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileQuestion {
    pub purpose: Purpose,
    pub folder: PathBuf,
    /// The dialog proposes this file name.
    pub name: String,
}

impl Purpose {
    /// Tells whether the file is to be read, and not written.
    pub fn opens(self) -> bool {
        matches!(self, Self::Open | Self::OpenSearch)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a pattern or a picture",
            Self::Save => "Save the pattern",
            Self::Curve => "Export the population",
            Self::Picture => "Export a picture",
            Self::Film => "Record a film",
            Self::Kinds(_) => "Export the list",
            Self::Sweep => "Export the sweep",
            Self::OpenSearch => "Open a search",
            Self::SaveSearch => "Save the search",
        }
    }

    /// Lists the extensions that a new file can have. The first is the default.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Open | Self::OpenSearch => &[],
            Self::SaveSearch => &["json"],
            Self::Save => &["rle", "lifescope", "mc", "cells", "lif"],
            Self::Curve | Self::Kinds(_) | Self::Sweep => &["csv"],
            Self::Picture => &["png"],
            Self::Film => &["gif", "mp4", "png"],
        }
    }
}
