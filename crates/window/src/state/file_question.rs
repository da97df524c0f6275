//! What a dialog for choosing a file asks.

use std::path::PathBuf;

/// What a file is being chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Save,
    Curve,
    Picture,
    Film,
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
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a pattern or a picture",
            Self::Save => "Save the pattern",
            Self::Curve => "Export the population",
            Self::Picture => "Export a picture",
            Self::Film => "Record a film",
        }
    }

    /// Lists the extensions that a new file can have. The first is the default.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Open => &[],
            Self::Save => &["rle", "lifescope", "mc", "cells", "lif"],
            Self::Curve => &["csv"],
            Self::Picture => &["png"],
            Self::Film => &["gif", "mp4", "png"],
        }
    }
}
