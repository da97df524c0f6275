//! The one front of Lifescope.

pub mod bench;
pub mod census;
pub mod edit;
pub mod export;
pub mod link;
pub mod measure;
pub mod search;
pub mod selftest;
pub mod simulator;
pub mod source;
