//! Splits a row that has no quotes, eight bytes at a time. The CSV parser takes over from the first quote.

/// The high bit of each byte of `word` that equals `byte`.
#[inline]
fn matching(word: u64, byte: u8) -> u64 {
    const LOW_BITS: u64 = u64::from_ne_bytes([0x7f; 8]);
    let difference = word ^ u64::from_ne_bytes([byte; 8]);
    !(((difference & LOW_BITS) + LOW_BITS) | difference | LOW_BITS)
}

/// Adds where each cell of the row at `start` ends, and says whether the row is free of quotes.
#[inline]
pub fn split(text: &[u8], start: usize, delimiter: u8, ends: &mut Vec<usize>) -> bool {
    let mut at = start;
    loop {
        let rest = &text[at..];
        let word = u64::from_le_bytes(rest.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [b'\n'; 8];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        }));
        let stops = matching(word, b'\n') | matching(word, b'\r') | matching(word, b'"');
        let before_first_stop = stops.wrapping_sub(1) & !stops;
        let mut delimiters = matching(word, delimiter) & before_first_stop;
        while delimiters != 0 {
            ends.push(at + delimiters.trailing_zeros() as usize / 8);
            delimiters &= delimiters - 1;
        }
        if stops != 0 {
            let end = at + stops.trailing_zeros() as usize / 8;
            ends.push(end);
            return text.get(end) != Some(&b'"');
        }
        at += 8;
    }
}
