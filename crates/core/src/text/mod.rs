//! Text as people write it: its encodings, names and numbers.

mod decoding;
pub mod names;
mod numbers;

pub use decoding::decoded;
pub use numbers::{
    common_period, counted, greatest_common_divisor, grouped, metric, parse_share, parse_sides, parse_whole, share_of,
};
