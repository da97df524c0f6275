//! Threads, files and memory in a web page. The JavaScript for them is in `web/`.

pub(crate) mod files;
pub(crate) mod machine;
pub(crate) mod threads;
mod waiting;
pub(crate) mod writing;
