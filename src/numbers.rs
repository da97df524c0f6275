//! Numbers as people read and type them. Imports nothing of the crate.

/// `1234567` as `1,234,567`.
pub(crate) fn grouped(number: impl Into<i128>) -> String {
    let number: i128 = number.into();
    let digits = number.unsigned_abs().to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    format!("{}{}", if number < 0 { "-" } else { "" }, Vec::from_iter(groups).join(","))
}

/// Three significant digits and a metric prefix: `2.5e10` as `25.0 G`.
pub(crate) fn metric(mut value: f64) -> String {
    let mut prefixes = ["", " k", " M", " G", " T", " P"].as_slice();
    while value >= 999.5 && prefixes.len() > 1 {
        (value, prefixes) = (value / 1000.0, &prefixes[1..]);
    }
    let decimals = usize::from(value < 99.95) + usize::from(value < 9.995);
    format!("{value:.decimals$}{}", prefixes[0])
}

/// Reads a whole number, also as `1,000,000`, `1_000_000` or `1e6`.
pub(crate) fn parse_whole<T: TryFrom<i128>>(text: &str) -> Result<T, String> {
    let mut groups = text.trim().split([',', '_']);
    let first = groups.next().unwrap_or_default().to_owned();
    // Requiring groups of three keeps a decimal comma from being read as a thousand times more.
    let digits = groups.try_fold(first, |digits, group| (group.len() == 3).then(|| digits + group));
    let number = digits.and_then(|digits| {
        let (base, exponent) = digits.split_once(['e', 'E']).unwrap_or((&digits, "0"));
        Some(base.parse::<i128>().ok()?.saturating_mul(10i128.saturating_pow(exponent.parse().ok()?)))
    });
    let number = number.ok_or_else(|| format!("'{text}' is not a whole number"))?;
    number.try_into().map_err(|_| format!("{} is out of range", text.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_for_people() {
        assert_eq!([0, -999, 1000, -1_234_567].map(grouped), ["0", "-999", "1,000", "-1,234,567"]);
        assert_eq!([0.0, 59.96, 999.7, 2.5e10, 1.234e12].map(metric), ["0.00", "60.0", "1.00 k", "25.0 G", "1.23 T"]);
    }

    #[test]
    fn whole_numbers_are_read_or_refused() {
        assert_eq!([" 1,000 ", "1_000", "1e3"].map(parse_whole::<u64>), [Ok(1000), Ok(1000), Ok(1000)]);
        for text in ["", "1,5", "1.5", "-1", "1e20", "1e999", "ten"] {
            assert!(parse_whole::<u64>(text).is_err(), "{text}");
        }
    }
}
