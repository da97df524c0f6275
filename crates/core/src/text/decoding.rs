//! Turns bytes into text.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Gives UTF-8 from UTF-8, or from UTF-16 with a byte-order mark. Any other bytes become U+FFFD.
pub fn decoded(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).strip_bom(true).build(input)
}
