//! The system's own threads, files and memory.

pub mod fs;
pub mod machine;
pub mod threads;
pub mod writing;
