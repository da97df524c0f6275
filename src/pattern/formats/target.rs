//! Chooses a format by a file's name, and writes it.

use std::io::Write;
use std::path::Path;

use flate2::write::GzEncoder;

use super::{Format, Runs, life, macrocell, plaintext, rle, snapshot};
use crate::atomic_file::WriteResult;
use crate::error::{Result, invalid};
use crate::grid::{Cells, Point};
use crate::pattern::Header;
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

    /// A warning about what in `header` this format has no place for.
    pub fn losses(&self, header: &Header) -> Option<String> {
        let is_plaintext = self.format == Format::Plaintext;
        let losses = [
            (is_plaintext && plaintext::corner(header) != Point::default(), "position"),
            (is_plaintext && header.rule.as_ref().is_some_and(|rule| rule != "B3/S23"), "rule and grid"),
            ((is_plaintext || self.format == Format::Life106) && header.generation > 0, "generation"),
        ];
        let lost = Vec::from_iter(losses.into_iter().filter_map(|(is_lost, what)| is_lost.then_some(what)));
        (!lost.is_empty())
            .then(|| format!("The {} format does not keep the {}.", self.format.name(), lost.join(", the ")))
    }

    /// `strips` run from top to bottom, and the header's position and size are their bounds.
    pub fn write(
        &self,
        out: &mut dyn Write,
        header: &Header,
        strips: impl Iterator<Item = Result<Cells>>,
    ) -> WriteResult {
        if !self.is_compressed {
            return self.write_plain(out, header, strips);
        }
        let mut compressed = std::io::BufWriter::new(GzEncoder::new(out, flate2::Compression::default()));
        self.write_plain(&mut compressed, header, strips)?;
        compressed.into_inner().map_err(|error| error.into_error())?.finish()?;
        Ok(())
    }

    fn write_plain(
        &self,
        out: &mut dyn Write,
        header: &Header,
        mut strips: impl Iterator<Item = Result<Cells>>,
    ) -> WriteResult {
        let write = match self.format {
            Format::Snapshot => return snapshot::write(out, header, strips),
            Format::Plaintext => plaintext::write,
            Format::Life106 => life::write,
            Format::Macrocell => macrocell::write,
            _ => rle::write,
        };
        let runs: Runs = &mut |visit| strips.try_for_each(|strip| Ok(strip?.runs().try_for_each(&mut *visit)?));
        write(out, header, runs)
    }
}
