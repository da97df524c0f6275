//! The kinds of pattern file.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Rle,
    Plaintext,
    Life105,
    Life106,
    Macrocell,
    MCell,
    Apgcode,
    SoupAddress,
    Picture,
    Snapshot,
}

impl Format {
    pub fn is_text(self) -> bool {
        !matches!(self, Self::Picture | Self::Snapshot)
    }

    /// Tells whether a file can give the same cell more than once.
    pub fn may_repeat_cells(self) -> bool {
        matches!(self, Self::Life105 | Self::Life106)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Rle => "rle",
            Self::Plaintext => "plaintext",
            Self::Life105 => "life-1.05",
            Self::Life106 => "life-1.06",
            Self::Macrocell => "macrocell",
            Self::MCell => "mcell",
            Self::Apgcode => "apgcode",
            Self::SoupAddress => "catagolue-soup",
            Self::Picture => "picture",
            Self::Snapshot => "snapshot",
        }
    }
}
