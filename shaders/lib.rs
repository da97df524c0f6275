//! Every shader, and the little that is done to one before it is compiled.
//!
//! - A line `// import shared/tiles` brings in that file, once. With `a | b`, whoever loads the shader chooses.
//! - A `const` may be given another value.
//! - A line that ends in `// unroll NAME` is repeated, with other values in place of `NAME`.

mod wgsl;

pub use wgsl::Wgsl;

macro_rules! files {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!($name, ".wgsl")))),*] };
}

/// The name and the text of each file.
pub const FILES: &[(&str, &str)] = files! {
    "shared/tiles" "shared/targets" "shared/others" "shared/jobs" "shared/planes"
    "shared/plain" "shared/strips" "shared/halo" "shared/sentinel"
    "step/step" "step/load_in_turn" "step/load_ahead" "step/few_states" "step/many_states"
    "step/line_sums" "step/nine_cells" "step/shared_sums" "step/separate_sums" "step/life_nvidia"
    "step/history" "step/no_history" "step/baseline"
    "range/ageing" "range/square_sums" "range/running_sums"
    "table/table" "table/tree" "table/masks"
    "query/compare" "query/population" "query/survey" "query/digest"
    "edit/edit"
    "search/soups" "search/state" "search/areas" "search/tiles" "search/flights" "search/passes" "search/review"
    "search/clusters" "search/census" "search/start" "search/sha256" "search/soup_sums" "search/soup_cells"
    "batch/batch" "batch/sums" "batch/by_sums" "batch/by_cells" "batch/own_rules"
    "render/canvas"
};
