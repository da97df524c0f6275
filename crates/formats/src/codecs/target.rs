//! Chooses a format by a file's name, says what it cannot keep, and writes it.

use std::io::{BufWriter, Write};
use std::path::Path;

use flate2::write::GzEncoder;
use lifescope_core::error::{Result, invalid};
use lifescope_core::files::WriteResult;
use lifescope_core::grid::tree::{Blend, Forest, Tree};
use lifescope_core::grid::{CellData, Rect, Topology};
use lifescope_core::memory::MemoryBudget;
use lifescope_core::rule::Rule;
use lifescope_core::warning::{Warning, WarningKind};

use super::{Format, MAX_COMMENT, Parts, Runs, life, macrocell, plaintext, rle, snapshot};
use crate::Header;

/// Golly reads cells from text only within this area.
const GOLLYS_AREA: Rect = Rect::new(-1_000_000_000, -1_000_000_000, 2_000_000_001, 2_000_000_001);
/// A longer rule file would not fit among the comments that a reader allows.
const MAX_RULE_IN_COMMENTS: usize = 4 << 20;

/// The formats that can be written. The matches below name each, so a new one cannot be forgotten.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Writable {
    Rle,
    Plaintext,
    Life106,
    Macrocell,
    Snapshot,
}

impl Writable {
    fn name(self) -> &'static str {
        let format = match self {
            Self::Rle => Format::Rle,
            Self::Plaintext => Format::Plaintext,
            Self::Life106 => Format::Life106,
            Self::Macrocell => Format::Macrocell,
            Self::Snapshot => Format::Snapshot,
        };
        format.name()
    }
}

/// A format to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    format: Writable,
    is_compressed: bool,
}

impl Target {
    pub const RLE: Self = Self { format: Writable::Rle, is_compressed: false };

    /// A name without an ending gets RLE.
    pub fn for_path(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let stem = name.strip_suffix(".gz");
        let ending = Path::new(stem.unwrap_or(&name)).extension().and_then(|ending| ending.to_str());
        // What follows the point in "gun v1.2" is no ending.
        let format = match ending.filter(|ending| ending.contains(char::is_alphabetic) && !ending.contains(' ')) {
            None | Some("rle" | "txt") => Writable::Rle,
            Some("cells") => Writable::Plaintext,
            Some("lif" | "life") => Writable::Life106,
            Some("mc") => Writable::Macrocell,
            Some("lifescope") => Writable::Snapshot,
            Some(other) => {
                return Err(invalid!(
                    "cannot write .{other} files: use .rle, .cells, .lif or .mc, each also with .gz, or .lifescope"
                ));
            }
        };
        Ok(Self { format, is_compressed: stem.is_some() })
    }

    /// Refuses a rule whose cells this format cannot hold at all.
    pub fn check(&self, rule: &Rule) -> Result<()> {
        let holds_states = match self.format {
            Writable::Rle | Writable::Macrocell | Writable::Snapshot => true,
            Writable::Plaintext | Writable::Life106 => false,
        };
        if rule.states() > 2 && !holds_states {
            return Err(invalid!(
                "the {} format cannot hold the {} states of {rule}: use .rle, .mc or .lifescope",
                self.format.name(),
                rule.states()
            ));
        }
        Ok(())
    }

    pub fn is_snapshot(&self) -> bool {
        self.format == Writable::Snapshot
    }

    pub fn holds_trees(&self) -> bool {
        matches!(self.format, Writable::Macrocell | Writable::Snapshot)
    }

    /// Says why such a universe would not open again as it is, here or in Golly.
    pub fn loss(&self, rule: &Rule, topology: Topology) -> Option<String> {
        let fits_comments =
            |text: &str| text.len() <= MAX_RULE_IN_COMMENTS && text.lines().all(|line| line.len() < MAX_COMMENT);
        let lost = match self.format {
            Writable::Plaintext if *rule != Rule::LIFE => format!("the rule {rule}"),
            Writable::Plaintext if topology != Topology::OPEN => format!("the {topology}"),
            Writable::Life106 if rule.definition().is_some() => format!("the rule file of {rule}"),
            Writable::Life106 if rule.alternates() => format!("the phase of the flashing background of {rule}"),
            Writable::Macrocell if !rule.definition().is_none_or(fits_comments) => {
                format!("a rule file as large as that of {rule}")
            }
            Writable::Macrocell if rule.alternates() || rule.as_range().is_some() => {
                return Some(format!("Golly cannot open a macrocell file under {rule}"));
            }
            Writable::Rle | Writable::Plaintext | Writable::Life106 | Writable::Macrocell | Writable::Snapshot => {
                return None;
            }
        };
        Some(format!("the {} format does not keep {lost}", self.format.name()))
    }

    /// Warns of cells within `bounds` that Lifescope reads back from this format, and Golly does not.
    pub fn warning_for(&self, bounds: Option<Rect>) -> Option<Warning> {
        let is_beyond = matches!(self.format, Writable::Rle | Writable::Life106) && !GOLLYS_AREA.encloses(bounds?);
        is_beyond.then(|| {
            WarningKind::BeyondGolly.saying("Golly reads cells beyond 10^9 from the origin only from a .mc file.")
        })
    }

    /// The header's position and size are the bounds of `parts`.
    pub fn write(&self, out: &mut dyn Write, header: &Header, parts: Parts, memory: &MemoryBudget) -> WriteResult {
        if !self.is_compressed {
            return self.write_plain(out, header, parts, memory);
        }
        let mut compressed = BufWriter::new(GzEncoder::new(out, flate2::Compression::default()));
        self.write_plain(&mut compressed, header, parts, memory)?;
        compressed.into_inner().map_err(|error| error.into_error())?.finish()?;
        Ok(())
    }

    /// Writes cells that are in memory already: one tree, or blocks.
    pub fn write_contents(&self, out: &mut dyn Write, header: &Header, contents: Vec<CellData>) -> WriteResult {
        let memory = &MemoryBudget::default();
        match &contents[..] {
            [CellData::Tree(tree)] if self.holds_trees() => self.write(out, header, Parts::Tree(tree), memory),
            _ => self.write(out, header, Parts::Blocks(&mut contents.into_iter().map(CellData::into_cells)), memory),
        }
    }

    fn write_plain(&self, out: &mut dyn Write, header: &Header, parts: Parts, memory: &MemoryBudget) -> WriteResult {
        let strips = match parts {
            Parts::Tree(_) if self.is_snapshot() => return snapshot::write(out, header, parts),
            Parts::Tree(tree) => return Ok(macrocell::write(out, header, tree)?),
            Parts::Blocks(strips) => strips,
        };
        let write = match self.format {
            Writable::Macrocell => {
                let mut tree = Tree::new(Forest::new(header.rule()?.planes(), memory.buffer()));
                for strip in strips {
                    tree.blend_cells(&strip?, Blend::Add)?;
                }
                return Ok(macrocell::write(out, header, &tree)?);
            }
            Writable::Plaintext => plaintext::write,
            Writable::Life106 => life::write,
            Writable::Rle => rle::write,
            Writable::Snapshot => return snapshot::write(out, header, Parts::Blocks(strips)),
        };
        let runs: Runs = &mut |visit| {
            for strip in &mut *strips {
                strip?.runs().try_for_each(&mut *visit)?;
            }
            Ok(())
        };
        write(out, header, runs)
    }
}
