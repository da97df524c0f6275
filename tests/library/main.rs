//! The library as other programs use it. These need none of the crate's features.

mod released;
mod simulator;
