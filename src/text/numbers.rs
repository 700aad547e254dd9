//! Numbers as users read and write them.

/// Formats a count with thousands separators: `7080` as `7,080`.
pub fn grouped(count: impl Into<u128>) -> String {
    let digits = count.into().to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A number in full, or with an exponent where that would take a whole line.
pub fn number(value: f64) -> String {
    if value == 0.0 || (1e-6..1e13).contains(&value.abs()) {
        (value + 0.0).to_string()
    } else {
        format!("{value:e}")
    }
}

/// A number with a fixed count of decimals, and never as `-0.000`.
pub fn fixed(value: f64, decimals: usize) -> String {
    format!("{:.decimals$}", rounded(value, decimals))
}

pub fn rounded(value: f64, decimals: usize) -> f64 {
    let factor = 10f64.powi(decimals as i32);
    (value * factor).round() / factor + 0.0
}

pub fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value) + 0.0
}

/// Removes floating-point noise, so that a saved number is as short as it was meant.
pub fn tidy(value: f64) -> f64 {
    if value.abs() < 1e-13 { 0.0 } else { significant(value, 12) }
}

/// A number for a narrow field: three decimals at most, unless it would then read as zero.
pub fn brief(value: f64) -> String {
    match value.abs() {
        1e-12..0.01 => number(significant(value, 2)),
        100.0.. => number(rounded(value, 1)),
        10.0.. => number(rounded(value, 2)),
        _ => number(rounded(value, 3)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_in_threes() {
        assert_eq!([0u32, 999, 7080, 40_000_000].map(grouped), ["0", "999", "7,080", "40,000,000"]);
    }

    #[test]
    fn zero_has_no_sign() {
        assert_eq!(fixed(-0.0001, 3), "0.000");
        assert_eq!(number(-0.0), "0");
    }
}
