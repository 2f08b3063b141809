//! Numbers as people write them: grouped, signed, priced, flagged or bounded.

use super::words::{self, Folded};
use crate::import::Decimal;
use crate::limits::MAGNITUDE;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Blank,
    Number(f64),
    /// A number with something beside it that the user should hear of.
    Marked(f64, Mark),
    /// A word or sign for a missing value.
    Missing,
    /// A lone dash: zero to some publishers, and missing to others.
    Dash,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    /// A flag or a unit follows it.
    Flag,
    /// It was multiplied out, as "1.5K" is.
    Scaled,
    Below,
    Above,
}

impl Cell {
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Number(value) | Self::Marked(value, _) => Some(value),
            _ => None,
        }
    }
}

/// Reads a cleaned cell.
#[inline]
pub fn read(text: &str, decimal: Decimal) -> Cell {
    plain(text, decimal).map_or_else(|| read_unusual(text, decimal), Cell::Number)
}

/// Reads a cleaned cell with whichever decimal mark makes a number of it.
pub fn read_either(text: &str) -> Cell {
    match read(text, Decimal::Point) {
        Cell::Text => read(text, Decimal::Comma),
        cell => cell,
    }
}

/// A bare decimal number.
pub fn plain(text: &str, decimal: Decimal) -> Option<f64> {
    super::digits::read(text.as_bytes(), 0..text.len(), decimal).map(|(value, _)| value)
}

pub fn in_range(value: f64) -> Option<f64> {
    (value.abs() <= MAGNITUDE).then_some(value)
}

fn read_unusual(text: &str, decimal: Decimal) -> Cell {
    if let Some(text) = super::narrowed(text) {
        return read(&text, decimal);
    }
    match text {
        "" => Cell::Blank,
        "NA" | "NaN" | "#DIV/0!" => Cell::Missing,
        "-" | "–" | "—" | "−" => Cell::Dash,
        _ if text.contains(|c: char| c.is_ascii_digit()) => decorated(text, decimal).unwrap_or(Cell::Text),
        _ if words::is_missing(text) => Cell::Missing,
        // The accounting format writes zero as "$ -".
        _ if without_currency(text) == "-"
            || text.strip_prefix('-').is_some_and(|rest| is_currency(rest.trim())) =>
        {
            Cell::Dash
        }
        _ => Cell::Text,
    }
}

const MINUS_SIGNS: [char; 4] = ['-', '−', '–', '‐'];
const CURRENCY_SIGNS: [char; 13] = ['$', '€', '£', '¥', '￥', '₹', '₩', '₽', '₺', '₪', '₫', '฿', '¢'];
const CURRENCY_NAMES: [&str; 31] = [
    "USD", "EUR", "GBP", "CHF", "JPY", "CNY", "CAD", "AUD", "SEK", "NOK", "DKK", "PLN", "CZK", "INR", "BRL",
    "kr", "kr.", "Fr.", "zł", "Kč", "Ft", "lei", "Rs", "Rs.", "Rp", "руб.", "р.", "грн", "円", "元", "원",
];

fn is_currency(text: &str) -> bool {
    let country = text.strip_suffix(CURRENCY_SIGNS);
    country.is_some_and(|code| code.len() <= 2 && code.bytes().all(|byte| byte.is_ascii_uppercase()))
        || CURRENCY_NAMES.contains(&text)
}

fn without_currency(text: &str) -> &str {
    let end = text
        .find(|c: char| c.is_ascii_digit() || matches!(c, '.' | ',' | '(' | '+') || MINUS_SIGNS.contains(&c));
    match text.split_at(end.unwrap_or(0)) {
        // The dot of "Fr. 12" belongs to the name.
        (sign, rest) if rest.starts_with(". ") && is_currency(&text[..=sign.len()]) => rest[1..].trim_start(),
        (sign, rest) if !sign.is_empty() && is_currency(sign.trim_end()) => rest,
        _ => text,
    }
}

fn decorated(text: &str, decimal: Decimal) -> Option<Cell> {
    let bound =
        |signs: [char; 2], mark| Some((text.strip_prefix(signs)?.trim_start_matches(['=', ' ']), Some(mark)));
    let (text, bound) =
        bound(['<', '≤'], Mark::Below).or_else(|| bound(['>', '≥'], Mark::Above)).unwrap_or((text, None));
    let text = without_currency(text);
    let in_brackets = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let negated = in_brackets.or_else(|| text.strip_prefix(MINUS_SIGNS));
    let unsigned = negated.or_else(|| text.strip_prefix('+')).unwrap_or(text);
    let (size, rest) = leading_number(without_currency(unsigned.trim_start()), decimal)?;
    let value = if negated.is_some() { -size } else { size };
    let (value, mark) = match rest.trim_start() {
        "" | "%" | "‰" => (value, None),
        // "980.–" is a price with no cents.
        "-" | "–" | "—" if text.strip_suffix(rest).is_some_and(|number| number.ends_with(['.', ','])) => {
            (value, None)
        }
        "CR" | "Cr" => (value, None),
        "-" | "DR" | "Dr" if negated.is_none() => (-value, None),
        "k" | "K" if rest.len() == 1 => (value * 1e3, Some(Mark::Scaled)),
        "M" if rest.len() == 1 => (value * 1e6, Some(Mark::Scaled)),
        "B" if rest.len() == 1 => (value * 1e9, Some(Mark::Scaled)),
        sign if is_currency(sign) => (value, None),
        _ if is_flag(rest.strip_prefix('%').unwrap_or(rest)) => (value, Some(Mark::Flag)),
        _ => return None,
    };
    let value = in_range(value)?;
    Some(bound.or(mark).map_or(Cell::Number(value), |mark| Cell::Marked(value, mark)))
}

/// Whether what follows a number leaves its value alone: a flag, a footnote or a unit.
fn is_flag(rest: &str) -> bool {
    // Sizes would change the value, and spans of time are labels.
    const NOT_FLAGS: &str =
        "k m mn mm bn mio mrd mln bln mil tn tsd mo yr yrs y wk year years month week weeks day days am pm";
    let flag = rest.trim_start();
    let is_bracketed = flag.len() <= 6 && flag.starts_with(['(', '[']) && flag.ends_with([')', ']']);
    let is_footnote = flag.chars().all(|c| matches!(c, '*' | '†' | '‡' | '#' | '¹' | '²' | '³'));
    let is_attached = matches!(flag, "e" | "p" | "r" | "b" | "f" | "E" | "P" | "R" | "°" | "°C" | "°F");
    let is_word = || {
        let word = Folded::new(flag);
        flag.len() < rest.len()
            && flag.chars().count() <= 5
            && flag.chars().all(|c| c.is_alphabetic() || matches!(c, '°' | '/' | '²' | '³'))
            && !word.is_in(NOT_FLAGS)
            && words::month(&word).is_none()
    };
    is_bracketed || is_footnote || is_attached || is_word()
}

/// The unsigned number that `text` starts with, and what follows it.
fn leading_number(text: &str, decimal: Decimal) -> Option<(f64, &str)> {
    let (mark, other_mark) = if decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
    let mut digits = [0u8; 128];
    let mut length = 0;
    let mut keep = |part: &str| {
        digits.get_mut(length..length + part.len())?.copy_from_slice(part.as_bytes());
        length += part.len();
        Some(())
    };
    let (first_group, mut rest) = split_digits(text);
    keep(first_group)?;
    let can_group = (1..=3).contains(&first_group.len()) && !first_group.starts_with('0');
    let mut last_group = 3;
    while let Some(after) = rest.strip_prefix([other_mark, ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'])
    {
        let (group, after) = split_digits(after);
        if group.is_empty() {
            break;
        }
        // Indian grouping has pairs before its last three digits.
        if !can_group || !(group.len() == 3 || group.len() == 2 && rest.starts_with(',')) {
            return None;
        }
        keep(group)?;
        (last_group, rest) = (group.len(), after);
    }
    if let Some((fraction, after)) = rest.strip_prefix(mark).map(split_digits) {
        keep(".")?;
        keep(fraction)?;
        rest = after;
    }
    if let Some(signed) = rest.strip_prefix(['e', 'E']) {
        let (exponent, after) = split_digits(signed.strip_prefix(['+', '-']).unwrap_or(signed));
        if !exponent.is_empty() {
            keep(&rest[..rest.len() - after.len()])?;
            rest = after;
        }
    }
    let value = str::from_utf8(&digits[..length]).ok()?.parse().ok()?;
    (last_group == 3).then_some((value, rest))
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}
