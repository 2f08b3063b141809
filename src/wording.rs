//! Numbers and lists as they are written in messages, tables and charts.

/// `1234567` as "1,234,567".
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (i, digit) in digits.chars().enumerate() {
        if i > 0 && (digits.len() - i).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// "1 row" or "2 rows", for nouns whose plural adds an s.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}

/// "a, b and c", or "a, b and 7 more" past `most` items.
pub fn listed<S: AsRef<str>>(items: &[S], most: usize) -> String {
    let mut shown: Vec<String> = items.iter().take(most).map(|item| item.as_ref().to_owned()).collect();
    if items.len() > most {
        shown.push(format!("{} more", grouped((items.len() - most) as u64)));
    }
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

/// `value` with enough decimals to show `step`, and a true minus sign.
pub fn to_step(value: f64, step: f64) -> String {
    let decimals = if step > 0.0 { (-step.log10() - 1e-9).ceil().max(0.0) as usize } else { 0 };
    let size = value.abs();
    let digits = if value.is_nan() {
        return "–".to_owned();
    } else if size == 0.0 && decimals > 7 {
        "0".to_owned()
    } else if decimals > 7 || size >= 1e15 {
        let precision = (size.log10().floor() - step.log10().floor()).clamp(0.0, 15.0) as usize;
        format!("{size:.precision$e}")
    } else {
        let plain = format!("{size:.decimals$}");
        let (whole, fraction) = plain.split_at(plain.find('.').unwrap_or(plain.len()));
        grouped(whole.parse().unwrap_or(0)) + fraction
    };
    let is_zero = digits.chars().all(|c| matches!(c, '0' | '.'));
    if value < 0.0 && !is_zero { format!("−{digits}") } else { digits }
}

/// As [`to_step`], with a plus sign on a rise.
pub fn signed(value: f64, step: f64) -> String {
    format!("{}{}", if value > 0.0 { "+" } else { "" }, to_step(value, step))
}

/// The place value of the last of `digits` significant digits of `value`.
pub fn last_place(value: f64, digits: i32) -> f64 {
    if value.is_normal() { 10f64.powi(value.abs().log10().floor() as i32 + 1 - digits) } else { 1.0 }
}

/// `value` to three significant digits.
pub fn brief(value: f64) -> String {
    to_step(value, last_place(value, 3))
}

/// A message as a sentence: capitalised, with a full stop.
pub fn sentence(message: &str) -> String {
    let mut letters = message.chars();
    let first: String = letters.next().into_iter().flat_map(char::to_uppercase).collect();
    format!("{first}{}{}", letters.as_str(), if message.ends_with(['.', '?']) { "" } else { "." })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_people_write_them() {
        assert_eq!(to_step(-1234.567, 0.1), "−1,234.6");
        assert_eq!(to_step(-0.001, 0.1), "0.0");
        assert_eq!(signed(4.1, 0.1), "+4.1");
        assert_eq!(brief(0.000123456), "0.000123");
        assert_eq!(brief(1.5e-12), "1.50e-12");
        assert_eq!(brief(0.0), "0");
    }

    #[test]
    fn lists_are_cut_short() {
        assert_eq!(listed(&["a"], 3), "a");
        assert_eq!(listed(&["a", "b", "c"], 3), "a, b and c");
        assert_eq!(listed(&["a", "b", "c", "d"], 2), "a, b and 2 more");
    }
}
