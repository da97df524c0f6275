//! Chooses a format by a file's name, and writes it.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use flate2::write::GzEncoder;

use super::{Format, Runs, life, macrocell, plaintext, rle, snapshot};
use crate::atomic_file::WriteResult;
use crate::error::{Result, invalid};
use crate::grid::tree::{Blend, Memory, Tree};
use crate::grid::{Contents, Point};
use crate::pattern::{Header, is_rule_file};
use crate::rule::Rule;

/// A format to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Target {
    format: Format,
    is_compressed: bool,
}

impl Target {
    pub const RLE: Self = Self { format: Format::Rle, is_compressed: false };

    /// A name that suggests no format gets RLE.
    pub fn for_path(path: &Path) -> Result<Self> {
        if is_rule_file(path) && path.exists() {
            return Err(invalid!("{} is a rule file, and a pattern is not written over it", path.display()));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let stem = name.strip_suffix(".gz");
        let format = match stem.unwrap_or(&name).rsplit_once('.').map(|(_, extension)| extension) {
            Some("cells") => Format::Plaintext,
            Some("lif" | "life") => Format::Life106,
            Some("mc") => Format::Macrocell,
            Some("lifescope") => Format::Snapshot,
            Some(other @ ("mcl" | "png" | "jpg" | "jpeg" | "gif" | "zip")) => {
                return Err(invalid!(
                    "cannot write .{other} files: use .rle, .cells, .lif or .mc, each also with .gz, or .lifescope"
                ));
            }
            _ => Format::Rle,
        };
        Ok(Self { format, is_compressed: stem.is_some() })
    }

    /// Refuses a rule whose cells this format cannot hold.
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

    pub fn holds_trees(&self) -> bool {
        matches!(self.format, Format::Macrocell | Format::Snapshot)
    }

    /// A warning about what in `header` this format has no place for.
    pub fn losses(&self, header: &Header) -> Option<String> {
        let is_plaintext = self.format == Format::Plaintext;
        let keeps_rule_files = matches!(self.format, Format::Rle | Format::Snapshot);
        let losses = [
            (is_plaintext && plaintext::corner(header) != Point::default(), "position"),
            (is_plaintext && header.rule.as_ref().is_some_and(|rule| rule != "B3/S23"), "rule and grid"),
            (
                !keeps_rule_files && header.about.carries_rule && header.definition().is_some(),
                "rule file that came with the pattern",
            ),
            ((is_plaintext || self.format == Format::Life106) && header.generation > 0, "generation"),
        ];
        let lost = Vec::from_iter(losses.into_iter().filter_map(|(is_lost, what)| is_lost.then_some(what)));
        (!lost.is_empty())
            .then(|| format!("The {} format does not keep the {}.", self.format.name(), lost.join(", the ")))
    }

    /// `parts` are one tree, or strips from top to bottom. The header's position and size are their bounds.
    pub fn write(
        &self,
        out: &mut dyn Write,
        header: &Header,
        parts: impl Iterator<Item = Result<Contents>>,
    ) -> WriteResult {
        if !self.is_compressed {
            return self.write_plain(out, header, parts);
        }
        let mut compressed = std::io::BufWriter::new(GzEncoder::new(out, flate2::Compression::default()));
        self.write_plain(&mut compressed, header, parts)?;
        compressed.into_inner().map_err(|error| error.into_error())?.finish()?;
        Ok(())
    }

    fn write_plain(
        &self,
        out: &mut dyn Write,
        header: &Header,
        mut parts: impl Iterator<Item = Result<Contents>>,
    ) -> WriteResult {
        let write = match self.format {
            Format::Snapshot => return snapshot::write(out, header, parts),
            Format::Macrocell => return Ok(macrocell::write(out, header, &*as_tree(header, parts)?)?),
            Format::Plaintext => plaintext::write,
            Format::Life106 => life::write,
            _ => rle::write,
        };
        let runs: Runs =
            &mut |visit| parts.try_for_each(|part| Ok(part?.into_cells()?.runs().try_for_each(&mut *visit)?));
        write(out, header, runs)
    }
}

fn as_tree(header: &Header, parts: impl Iterator<Item = Result<Contents>>) -> Result<Arc<Tree>> {
    let mut tree = Tree::new(header.rule()?.planes(), Memory::UNLIMITED);
    for part in parts {
        match part? {
            Contents::Blocks(cells) => tree.blend_cells(&cells, Blend::Add)?,
            Contents::Tree(whole) => return Ok(whole),
        }
    }
    Ok(Arc::new(tree))
}
