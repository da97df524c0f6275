//! Pattern files, presets, and the search for rule files. It knows nothing of the engines.

mod archive;
mod canvas;
mod codecs;
mod fault;
mod format;
mod header;

mod input;
mod lines;
mod options;
mod pattern;
mod presets;
mod reader;
mod rule_folders;
mod rule_library;
mod rule_text;
mod tags;
#[cfg(test)]
mod tests;

pub use archive::may_hold_patterns;
pub use codecs::{Parts, Target, is_code_or_address};
pub use format::Format;
use header::CarriedRule;
pub use header::{Header, Metadata, parse_rule_and_grid, split_off_grid};
pub use options::{Halftone, ReadOptions};
pub use pattern::Pattern;
pub use presets::{PRESETS, Preset, SOUP_PRESETS, SoupPreset};
pub use reader::{Reader, patterns_in_archive, read_rules_in};
pub use rule_folders::{data_folder, golly_folders, gollys_patterns, own_rule_folder};
pub use rule_library::RuleLibrary;
pub use rule_text::is_rule_file;
