//! What one cell's text means.

pub mod date;
mod date_tokens;
pub mod digits;
pub mod iso;
pub mod number;
pub mod time_parts;
pub mod words;

/// A cell without its padding, and without the quoting that spreadsheets use to keep it as text.
#[inline(always)]
pub fn clean(cell: &str) -> &str {
    let is_plain = |byte: u8| byte > b'\'' && byte.is_ascii();
    match cell.as_bytes() {
        [] => cell,
        &[only] if is_plain(only) => cell,
        &[first, .., last] if is_plain(first) && is_plain(last) => cell,
        _ => strip(cell),
    }
}

fn strip(cell: &str) -> &str {
    let cell = cell.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, '\0' | '\u{feff}' | '\u{200b}'..='\u{200f}')
    });
    let between = |open, close| cell.strip_prefix(open)?.strip_suffix(close);
    let typed_as_text =
        || cell.strip_prefix('\'').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || c == '-'));
    between("\"", '"')
        .or_else(|| between("=\"", '"'))
        .or_else(|| between("'", '\''))
        .or_else(typed_as_text)
        .map_or(cell, str::trim)
}

/// `text` in ASCII, if it has the full-width digits or signs that East Asian keyboards type.
fn narrowed(text: &str) -> Option<String> {
    const OFFSET: u32 = '！' as u32 - '!' as u32;
    let is_wide = |c: char| ('！'..='～').contains(&c);
    let narrow = |c: char| if is_wide(c) { char::from((c as u32 - OFFSET) as u8) } else { c };
    (!text.is_ascii() && text.contains(is_wide)).then(|| text.chars().map(narrow).collect())
}

/// `text` on one line, cut to a length that suits a message or a preview.
pub fn excerpt(text: &str) -> String {
    const MOST: usize = 80;
    let mut letters = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut shown: String = letters.by_ref().take(MOST).collect();
    shown.extend(letters.next().map(|_| '…'));
    shown
}
