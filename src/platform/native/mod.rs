//! The system's own threads, files and memory.

pub(crate) mod files;
pub(crate) mod machine;
pub(crate) mod threads;
pub(crate) mod writing;
