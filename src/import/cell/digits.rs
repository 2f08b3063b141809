//! Bare decimal numbers, which are nearly every cell of a large file.

use std::ops::Range;

use super::number::in_range;
use crate::import::Decimal;

const POWERS: [f64; 16] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// The number in `span`, and whether it has a decimal mark. The text before it lets it be loaded as one word.
#[inline(always)]
pub fn read(text: &[u8], span: Range<usize>, decimal: Decimal) -> Option<(f64, bool)> {
    let text = text.get(..span.end)?;
    let is_negative = *text.get(span.start)? == b'-';
    let length = span.end - span.start - usize::from(is_negative);
    let mark = if decimal == Decimal::Point { b'.' } else { b',' };
    let (mantissa, decimals) = match length {
        1..=8 => short(last_word(text), length, mark)?,
        0 => return None,
        9..=15 => medium(&text[span.end - length..], mark)?,
        _ if decimal == Decimal::Point => {
            return Some((in_range(fast_float2::parse(&text[span]).ok()?)?, true));
        }
        _ => return None,
    };
    // Both operands are exact, so the quotient is correctly rounded.
    let size = mantissa as f64 / POWERS[decimals.unwrap_or(0) % POWERS.len()];
    Some((size * [1.0, -1.0][usize::from(is_negative)], decimals.is_some()))
}

/// The last eight bytes, with the very last on top.
#[inline(always)]
fn last_word(text: &[u8]) -> u64 {
    match text.last_chunk() {
        Some(&bytes) => u64::from_le_bytes(bytes),
        None => text.iter().fold(0, |word, &byte| word >> 8 | u64::from(byte) << 56),
    }
}

const fn each_byte(byte: u8) -> u64 {
    u64::from_ne_bytes([byte; 8])
}

/// The top `length` bytes of a word at once, so that there is no loop whose length the processor must guess.
#[inline(always)]
fn short(bytes: u64, length: usize, mark: u8) -> Option<(i64, Option<usize>)> {
    // Digit values, with zeros before the first.
    let mut word = (bytes ^ each_byte(b'0')) & u64::MAX << (8 * (8 - length));
    let not_digits = (word | word.wrapping_add(each_byte(0x76))) & each_byte(0x80);
    let mut decimals = None;
    if not_digits != 0 {
        let shift = not_digits.trailing_zeros() - 7;
        if not_digits & (not_digits - 1) != 0 || (word >> shift) as u8 != mark ^ b'0' || length == 1 {
            return None;
        }
        let before = (1 << shift) - 1;
        word = (word & before) << 8 | word & !before << 8;
        decimals = Some(7 - shift as usize / 8);
    }
    // Neighbours merge into twos, fours and then all eight.
    word = word.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    word = word.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    Some(((word.wrapping_mul(10_000 << 32 | 1) >> 32) as i64, decimals))
}

fn medium(bytes: &[u8], mark: u8) -> Option<(i64, Option<usize>)> {
    let (mut mantissa, mut decimals) = (0, None);
    for (at, &byte) in bytes.iter().enumerate() {
        if byte.is_ascii_digit() {
            mantissa = mantissa * 10 + i64::from(byte - b'0');
        } else if byte == mark && decimals.is_none() {
            decimals = Some(bytes.len() - at - 1);
        } else {
            return None;
        }
    }
    Some((mantissa, decimals))
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn agrees_with_the_standard_parser() {
        let letters: Vec<char> = "012345678901234567890123456789..-/: é".chars().collect();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..200_000 {
            let text: String =
                (0..rng.random_range(0..20)).map(|_| letters[rng.random_range(0..letters.len())]).collect();
            let before = &"-9.é9999,"[..[0, 2, 10][rng.random_range(0..3)]];
            let line = format!("{before}{text}9");
            assert_eq!(
                read(line.as_bytes(), before.len()..line.len() - 1, Decimal::Point)
                    .map(|read| read.0.to_bits()),
                text.parse().ok().map(f64::to_bits),
                "{text}"
            );
        }
    }
}
