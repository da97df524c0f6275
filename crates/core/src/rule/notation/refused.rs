//! The families of rules that forum posts use and no engine here runs. An error names them.

use super::split;

/// Each of these endings is one of the neighbourhoods of triangles.
const TRIANGULAR_ENDINGS: [&str; 7] = ["l", "le", "lv", "lr", "li", "lo", "lb"];

/// Names the family of a rule, if it is one of these.
pub fn refused_family(text: &str) -> Option<&'static str> {
    let text = text.replace(char::is_whitespace, "").to_ascii_lowercase();
    let is_list_after = |prefix: &str| {
        let is_numbers = |list: &str| list.split([',', ';']).all(|number| number.parse::<u8>().is_ok());
        text.strip_prefix(prefix).is_some_and(|list| list.contains([',', ';']) && is_numbers(list))
    };
    let is_counts_before = |ending: &str| {
        let counts = text.strip_suffix(ending).filter(|counts| counts.contains(['/', '_']));
        // On triangles, x, y and z are counts.
        counts.is_some_and(|counts| split(&counts.replace(['x', 'y', 'z'], "9")).is_some())
    };
    if text.contains('|') {
        Some("an alternating rule")
    } else if is_list_after("2pca4,") || text.starts_with("pca_") {
        Some("a partitioned (PCA) rule")
    } else if is_list_after("m") || is_list_after("ms,d") || ["critters", "margsingrot"].contains(&text.as_str()) {
        Some("a Margolus rule")
    } else if TRIANGULAR_ENDINGS.into_iter().any(is_counts_before) {
        Some("a triangular rule")
    } else if is_counts_before("ht") {
        Some("a hexagonal tripod rule")
    } else {
        None
    }
}
