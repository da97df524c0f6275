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

/// A format to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    format: Format,
    is_compressed: bool,
}

impl Target {
    pub const RLE: Self = Self { format: Format::Rle, is_compressed: false };

    /// A name without an ending gets RLE.
    pub fn for_path(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let stem = name.strip_suffix(".gz");
        let ending = Path::new(stem.unwrap_or(&name)).extension().and_then(|ending| ending.to_str());
        // What follows the point in "gun v1.2" is no ending.
        let format = match ending.filter(|ending| ending.contains(char::is_alphabetic) && !ending.contains(' ')) {
            None | Some("rle" | "txt") => Format::Rle,
            Some("cells") => Format::Plaintext,
            Some("lif" | "life") => Format::Life106,
            Some("mc") => Format::Macrocell,
            Some("lifescope") => Format::Snapshot,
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
        if rule.states() > 2 && matches!(self.format, Format::Plaintext | Format::Life106) {
            return Err(invalid!(
                "the {} format cannot hold the {} states of {rule}: use .rle, .mc or .lifescope",
                self.format.name(),
                rule.states()
            ));
        }
        Ok(())
    }

    pub fn is_snapshot(&self) -> bool {
        self.format == Format::Snapshot
    }

    pub fn holds_trees(&self) -> bool {
        matches!(self.format, Format::Macrocell | Format::Snapshot)
    }

    /// Says why such a universe would not open again as it is, here or in Golly.
    pub fn loss(&self, rule: &Rule, topology: Topology) -> Option<String> {
        let fits_comments =
            |text: &str| text.len() <= MAX_RULE_IN_COMMENTS && text.lines().all(|line| line.len() < MAX_COMMENT);
        let lost = match self.format {
            Format::Plaintext if *rule != Rule::LIFE => format!("the rule {rule}"),
            Format::Plaintext if topology != Topology::OPEN => format!("the {topology}"),
            Format::Life106 if rule.definition().is_some() => format!("the rule file of {rule}"),
            Format::Life106 if rule.alternates() => format!("the phase of the flashing background of {rule}"),
            Format::Macrocell if !rule.definition().is_none_or(fits_comments) => {
                format!("a rule file as large as that of {rule}")
            }
            Format::Macrocell if rule.alternates() || rule.as_range().is_some() => {
                return Some(format!("Golly cannot open a macrocell file under {rule}"));
            }
            _ => return None,
        };
        Some(format!("the {} format does not keep {lost}", self.format.name()))
    }

    /// Warns of cells within `bounds` that Lifescope reads back from this format, and Golly does not.
    pub fn warning_for(&self, bounds: Option<Rect>) -> Option<Warning> {
        let is_beyond = matches!(self.format, Format::Rle | Format::Life106) && !GOLLYS_AREA.encloses(bounds?);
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
        let strips = match (self.format, parts) {
            (Format::Snapshot, parts) => return snapshot::write(out, header, parts),
            (_, Parts::Tree(tree)) => return Ok(macrocell::write(out, header, tree)?),
            (_, Parts::Blocks(strips)) => strips,
        };
        let write = match self.format {
            Format::Macrocell => {
                let mut tree = Tree::new(Forest::new(header.rule()?.planes(), memory.buffer()));
                for strip in strips {
                    tree.blend_cells(&strip?, Blend::Add)?;
                }
                return Ok(macrocell::write(out, header, &tree)?);
            }
            Format::Plaintext => plaintext::write,
            Format::Life106 => life::write,
            _ => rle::write,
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
