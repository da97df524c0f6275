//! Numbers as people read and type them.

/// Writes a whole number such as `1234567` as `1,234,567`.
pub fn grouped(number: impl std::fmt::Display) -> String {
    let text = number.to_string();
    let digits = text.trim_start_matches('-');
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    let sign = &text[..text.len() - digits.len()];
    format!("{sign}{}", Vec::from_iter(groups).join(","))
}

/// Writes a number of things, such as `1 object` or `1,200 objects`.
pub fn counted(count: impl std::fmt::Display, thing: &str) -> String {
    let count = grouped(count);
    if count == "1" { format!("1 {thing}") } else { format!("{count} {thing}s") }
}

/// Writes three significant digits and a metric prefix, so that `2.5e10` becomes `25.0 G`.
pub fn metric(mut value: f64) -> String {
    let mut prefixes = ["", " k", " M", " G", " T", " P"].as_slice();
    while value >= 999.5 && prefixes.len() > 1 {
        value /= 1000.0;
        prefixes = &prefixes[1..];
    }
    // The limits lie where rounding would add a digit.
    let decimals = if value < 9.995 {
        2
    } else if value < 99.95 {
        1
    } else {
        0
    };
    format!("{value:.decimals$}{}", prefixes[0])
}

/// Writes a part of a whole as a percentage with three significant digits, such as `0.00705%`.
pub fn share_of(part: u64, whole: u64) -> String {
    let percent = 100.0 * part as f64 / whole.max(1) as f64;
    let decimals = (2.0 - percent.log10().floor()).clamp(0.0, 12.0) as usize;
    format!("{percent:.decimals$}%")
}

/// Reads a whole number, also as `1,000,000`, `1_000_000`, `2.5e6` or `2^20`.
pub fn parse_whole<T: TryFrom<i128>>(text: &str) -> Result<T, String> {
    let number = without_separators(text.trim()).and_then(|digits| parse_with_exponent(&digits));
    let number = number.ok_or_else(|| format!("'{text}' is not a whole number"))?;
    number.try_into().map_err(|_| format!("{} is out of range", text.trim()))
}

/// Reads a number from 0 to 1, also as a percentage.
pub fn parse_share(text: &str) -> Result<f64, String> {
    let (number, scale) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let share = number.trim().parse::<f64>().ok().map(|number| number / scale);
    share.filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a number from 0 to 1, or from 0% to 100%".into())
}

/// Reads a width and a height, such as `1024x768`.
pub fn parse_sides(text: &str) -> Result<[u64; 2], String> {
    let (width, height) = text.split_once(['x', 'X', '×']).ok_or("expected WIDTHxHEIGHT, such as 1024x768")?;
    Ok([parse_whole(width)?, parse_whole(height)?])
}

pub fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// Returns the period of things together, given their own. It saturates.
pub fn common_period(periods: impl IntoIterator<Item = u64>) -> u64 {
    periods
        .into_iter()
        .fold(1, |common, period| common.saturating_mul(period / greatest_common_divisor(common, period)))
}

fn without_separators(text: &str) -> Option<String> {
    let mut groups = text.split([',', '_']);
    let mut digits = groups.next().unwrap_or_default().to_owned();
    for group in groups {
        // Requiring groups of three keeps a decimal comma from being read as a thousand times more.
        if group.len() != 3 {
            return None;
        }
        digits += group;
    }
    Some(digits)
}

fn parse_with_exponent(text: &str) -> Option<i128> {
    if let Some((base, exponent)) = text.split_once('^') {
        let base: i128 = base.trim().parse().ok()?;
        // A minus sign belongs to the power, as it does on paper.
        return Some(base.signum() * base.saturating_abs().saturating_pow(exponent.trim().parse().ok()?));
    }
    let (base, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, decimals) = base.split_once('.').unwrap_or((base, ""));
    // Without an exponent, a point may be meant to group thousands.
    if whole.len() < base.len() && base.len() == text.len() {
        return None;
    }
    let decimals = decimals.trim_end_matches('0');
    let base: i128 = format!("{whole}{decimals}").parse().ok()?;
    let scale = 10i128.saturating_pow(exponent.parse::<u32>().ok()?.checked_sub(decimals.len() as u32)?);
    Some(base.saturating_mul(scale))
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
        assert_eq!(["2^40", "-2^2", "10^3"].map(parse_whole::<i64>), [Ok(1 << 40), Ok(-4), Ok(1000)]);
        assert_eq!(["1.5e3", "2.50e8", "1.0e0"].map(parse_whole::<u64>), [Ok(1500), Ok(250_000_000), Ok(1)]);
        for text in ["1.25e1", "1.000", "", "2^64", "2^999", "2^-1", "2^", "1,5", "1.5", "-1", "1e20", "1e999", "ten"] {
            assert!(parse_whole::<u64>(text).is_err(), "{text}");
        }
    }
}
