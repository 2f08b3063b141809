//! Bare decimal numbers, which are nearly every cell of a large file.

use super::number::in_range;
use crate::import::Decimal;

const POWERS: [f64; 16] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// The number, and whether it has a decimal mark.
#[inline(always)]
pub fn read(text: &str, decimal: Decimal) -> Option<(f64, bool)> {
    let is_negative = *text.as_bytes().first()? == b'-';
    let unsigned = &text.as_bytes()[usize::from(is_negative)..];
    let mark = if decimal == Decimal::Point { b'.' } else { b',' };
    let (mantissa, decimals) = match unsigned.len() {
        0 => return None,
        1..=8 => short(unsigned, mark)?,
        9..=15 => medium(unsigned, mark)?,
        _ if decimal == Decimal::Point => return Some((in_range(text.parse().ok()?)?, true)),
        _ => return None,
    };
    // Both operands are exact, so the quotient is correctly rounded.
    let size = mantissa as f64 / POWERS[decimals.unwrap_or(0)];
    Some((f64::from_bits(size.to_bits() | u64::from(is_negative) << 63), decimals.is_some()))
}

const fn each_byte(byte: u8) -> u64 {
    u64::from_ne_bytes([byte; 8])
}

/// Up to eight bytes as one word, so that there is no loop whose length the processor must guess.
#[inline(always)]
fn short(bytes: &[u8], mark: u8) -> Option<(i64, Option<usize>)> {
    let length = bytes.len();
    let packed = match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(&first), Some(&last)) => {
            u64::from(u32::from_le_bytes(first)) | u64::from(u32::from_le_bytes(last)) << (8 * (length - 4))
        }
        _ => {
            u64::from(bytes[0])
                | u64::from(bytes[length / 2]) << (8 * (length / 2))
                | u64::from(bytes[length - 1]) << (8 * (length - 1))
        }
    };
    // Digit values, with the last digit in the top byte and zeros before the first.
    let mut word = (packed ^ each_byte(b'0')) << (8 * (8 - length));
    let not_digits = (word | word.wrapping_add(each_byte(0x76))) & each_byte(0x80);
    let mut decimals = None;
    if not_digits != 0 {
        let shift = not_digits.trailing_zeros() - 7;
        if !not_digits.is_power_of_two() || (word >> shift) as u8 != mark ^ b'0' || length == 1 {
            return None;
        }
        let before = (1 << shift) - 1;
        word = (word & before) << 8 | word & !before << 8;
        decimals = Some(7 - shift as usize / 8);
    }
    // Neighbours merge into twos, fours and then all eight.
    word = (word * 10 + (word >> 8)) & 0x00ff_00ff_00ff_00ff;
    word = (word * 100 + (word >> 16)) & 0x0000_ffff_0000_ffff;
    Some((((word & 0xffff) * 10_000 + (word >> 32)) as i64, decimals))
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
            assert_eq!(
                read(&text, Decimal::Point).map(|read| read.0.to_bits()),
                text.parse().ok().map(f64::to_bits),
                "{text}"
            );
        }
    }
}
