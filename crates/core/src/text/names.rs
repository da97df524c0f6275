//! Looking things up by a name as people type it.

/// Finds the one of `items` that `typed` names, in full or by a nickname, whatever its case, spaces and hyphens.
pub fn find<'a, T>(typed: &str, items: &'a [T], name_of: fn(&T) -> &str, nicknames: &[(&str, &str)]) -> Option<&'a T> {
    let typed = key(typed);
    let wanted = match nicknames.iter().find(|(nickname, _)| key(nickname) == typed) {
        Some((_, full_name)) => key(full_name),
        None => typed,
    };
    items.iter().find(|item| key(name_of(item)) == wanted)
}

/// A sign at either end is kept, since `Conway--` is another rule than `Conway`.
fn key(name: &str) -> String {
    let is_sign = |letter: char| "-_".contains(letter);
    let name = name.trim().to_lowercase();
    let words = name.split(|letter: char| is_sign(letter) || letter.is_whitespace()).filter(|&word| word != "and");
    let key = String::from_iter(words).replace(['&', '.', '\'', '’'], "");
    if name.starts_with(is_sign) || name.ends_with(is_sign) { name } else { key }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_are_found_however_they_are_typed() {
        let find =
            |typed| super::find(typed, &["Day & Night", "Brian's Brain"], |name| name, &[("bb", "Brian's Brain")]);
        assert_eq!(["day-and-night", "DAY_NIGHT"].map(find), [Some(&"Day & Night"); 2]);
        assert_eq!(["Brian’s brain", "B.B."].map(find), [Some(&"Brian's Brain"); 2]);
        assert_eq!(["", "day", "day/night", "bb--", "-bb", "band-b"].map(find), [None; 6]);
    }
}
