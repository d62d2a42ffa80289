//! Numbers as people read them.

/// A count with its thousands set apart.
pub(crate) fn count(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// A count and its noun: "1 trial", "2 trials".
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// A number to at least `digits` significant digits, or a dash if there is none.
pub(crate) fn figure(number: f64, digits: usize) -> String {
    if !number.is_finite() {
        return "-".into();
    }
    if number == 0.0 {
        return "0".into();
    }
    // The exponent is read after rounding, which may carry: 0.9996 is 1.00.
    let scientific = format!("{number:.*e}", digits - 1);
    match scientific.split_once('e').and_then(|(_, exponent)| exponent.parse::<i32>().ok()) {
        Some(exponent @ -4..6) => format!("{number:.*}", (digits as i32 - 1 - exponent).max(0) as usize),
        _ => scientific,
    }
}

/// A round number in its shortest form, without the dust of floating-point arithmetic.
pub(crate) fn plain(number: f64) -> String {
    let clean =
        format!("{number:.12e}").parse().ok().filter(|clean: &f64| clean.is_finite()).unwrap_or(number) + 0.0;
    if clean == 0.0 || (1e-4..1e6).contains(&clean.abs()) { clean.to_string() } else { format!("{clean:e}") }
}

/// A share from 0 to 1 as a percentage in its shortest form.
pub(crate) fn percent(share: f64) -> String {
    format!("{}%", plain(100.0 * share))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits_at_any_scale() {
        let numbers = [0.41, 0.9996, -12.345, 12345.6, 1.5e-8, 2e12, -0.0, f64::NAN];
        let shown = ["0.410", "1.00", "-12.3", "12346", "1.50e-8", "2.00e12", "0", "-"];
        assert_eq!(numbers.map(|number| figure(number, 3)), shown);
    }

    #[test]
    fn counts_have_separators() {
        assert_eq!([0, 999, 1000, 20_004_050].map(count), ["0", "999", "1,000", "20,004,050"]);
    }
}
