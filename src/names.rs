//! Looking things up by a name as people type it. Imports nothing of the crate.

/// Finds the one of `items` that `typed` names, in full or by a nickname, whatever its case, spaces and hyphens.
pub(crate) fn find<'a, T>(
    typed: &str,
    items: &'a [T],
    name_of: fn(&T) -> &str,
    nicknames: &[(&str, &str)],
) -> Option<&'a T> {
    let typed = key(typed);
    let wanted = match nicknames.iter().find(|(nickname, _)| key(nickname) == typed) {
        Some((_, full_name)) => key(full_name),
        None => typed,
    };
    items.iter().find(|item| key(name_of(item)) == wanted)
}

fn key(name: &str) -> String {
    let is_filler = |letter: char| letter.is_whitespace() || "&-_.'’".contains(letter);
    name.to_lowercase().replace("and", "").replace(is_filler, "")
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_are_found_however_they_are_typed() {
        let find =
            |typed| super::find(typed, &["Day & Night", "Brian's Brain"], |name| name, &[("bb", "Brian's Brain")]);
        assert_eq!(["day-and-night", "DAY_NIGHT"].map(find), [Some(&"Day & Night"); 2]);
        assert_eq!(["Brian’s brain", "B.B."].map(find), [Some(&"Brian's Brain"); 2]);
        assert_eq!(["", "day", "day/night"].map(find), [None; 3]);
    }
}
