//! Finds a pattern, and its format, in text that may also hold prose.

pub(super) mod classify;
pub(super) mod end;
pub(super) mod start;
pub(super) mod trailing_text;
