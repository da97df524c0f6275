//! Finds where a series of numbers begins to repeat.

/// Each period, shortest first, with the index from which `series` has it. This is the Z algorithm,
/// run from the end.
pub(super) fn periodic_endings(series: &[u128]) -> impl Iterator<Item = (usize, usize)> {
    let from_end = |index: usize| series[series.len() - 1 - index];
    let mut matched = vec![0u32];
    let mut furthest = 0..0;
    (1..series.len()).map(move |period| {
        let known = if furthest.contains(&period) {
            (matched[period - furthest.start] as usize).min(furthest.end - period)
        } else {
            0
        };
        let length = (known..series.len() - period)
            .find(|&at| from_end(at) != from_end(at + period))
            .unwrap_or(series.len() - period);
        matched.push(length as u32);
        if period + length > furthest.end {
            furthest = period..period + length;
        }
        (period, series.len() - period - length)
    })
}

/// Returns how much each number exceeds the one before, modulo 2^128.
pub(super) fn changes(series: &[u128]) -> Vec<u128> {
    series.windows(2).map(|pair| pair[1].wrapping_sub(pair[0])).collect()
}
