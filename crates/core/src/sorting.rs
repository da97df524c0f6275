//! A sort for all but the innermost loops. Each use of the standard sorts adds about 3 KiB to the page's download, and
//! all uses of this one share their code.

use std::cmp::Ordering;

/// Items with equal keys keep their order.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key_of: impl FnMut(&T) -> K) {
    let keys = Vec::from_iter(items.iter().map(key_of));
    for [a, b] in swaps_that_sort(keys.len(), &|a, b| keys[a].cmp(&keys[b])) {
        items.swap(a, b);
    }
}

fn swaps_that_sort(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<[usize; 2]> {
    let mut sources = Vec::from_iter(0..count);
    sources.sort_by(|&a, &b| compare(a, b));
    for place in 0..count {
        // An item from an earlier place has been swapped to where that place got its own.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources.into_iter().enumerate().map(|(place, source)| [place, source]).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_sorts_as_the_standard_library_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 0..100 {
            let mut items = Vec::from_iter((0..count).map(|index| (random.u8(..10), index)));
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            super::sort_by_key(&mut items, |item| item.0);
            assert_eq!(items, expected);
        }
    }
}
