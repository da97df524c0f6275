//! Threads, files and memory in a web page. The JavaScript for them is in `web/`.

pub mod fs;
pub mod machine;
pub mod threads;
mod waiting;
pub mod writing;
