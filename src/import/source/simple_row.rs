//! Splits a row whose quotes, if any, only wrap whole cells. The CSV parser takes over from any other row.

use std::ops::Range;

use wide::u8x16;

const BLOCK: usize = 32;

/// A bit for each byte of `block` that is one of `wanted`.
#[inline(always)]
fn matching<const N: usize>(block: &[u8; BLOCK], wanted: [u8; N]) -> u32 {
    let half = |bytes: &[u8; 16]| {
        let equal = wanted.map(|byte| u8x16::new(*bytes).cmp_eq(u8x16::splat(byte)));
        equal.into_iter().fold(u8x16::splat(0), |any, equal| any | equal).move_mask() as u32
    };
    block.first_chunk().map_or(0, half) | block.last_chunk().map_or(0, half) << 16
}

/// Adds the cells of the row at `start`, and says where it ends. Nothing, if the row is not simple.
#[inline]
pub fn split(text: &[u8], start: usize, delimiter: u8, cells: &mut Vec<Range<usize>>) -> Option<usize> {
    let (mut at, mut cell_start, mut quotes) = (start, start, 0);
    loop {
        let rest = &text[at..];
        let mut padded;
        let block = match rest.first_chunk() {
            Some(block) => block,
            None => {
                padded = [b'\n'; BLOCK];
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            }
        };
        let breaks = matching(block, [b'\n', b'\r']);
        let in_row = breaks.wrapping_sub(1) & !breaks;
        quotes += (matching(block, [b'"']) & in_row).count_ones();
        let mut delimiters = matching(block, [delimiter]) & in_row;
        while delimiters != 0 {
            let end = at + delimiters.trailing_zeros() as usize;
            cells.push(cell_start..end);
            cell_start = end + 1;
            delimiters &= delimiters - 1;
        }
        if breaks != 0 {
            let end = at + breaks.trailing_zeros() as usize;
            cells.push(cell_start..end);
            return (quotes == 0 || unwrap_cells(text, cells) == quotes).then_some(end);
        }
        at += BLOCK;
    }
}

/// Takes the quotes from around cells, and counts them.
fn unwrap_cells(text: &[u8], cells: &mut [Range<usize>]) -> u32 {
    let mut quotes = 0;
    for cell in cells {
        if let Some([b'"', .., b'"']) = text.get(cell.clone()) {
            *cell = cell.start + 1..cell.end - 1;
            quotes += 2;
        }
    }
    quotes
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn agrees_with_the_csv_parser() {
        let pieces = ["1", "é", " ", "12345678", ",", ",", ",\"a\",", ",\"\",", "\"", "\r", "\n"];
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut simple = 0;
        for _ in 0..5000 {
            let rest = (0..rng.random_range(0..20)).map(|_| pieces[rng.random_range(0..pieces.len())]);
            let (text, mut cells) = (["\"x\""].into_iter().chain(rest).collect::<String>(), Vec::new());
            if split(text.as_bytes(), 0, b',', &mut cells).is_some() {
                let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
                let record = reader.records().next().unwrap().unwrap();
                assert!(record.iter().eq(cells.into_iter().map(|cell| &text[cell])), "{text:?}");
                simple += 1;
            }
        }
        assert!(simple > 1000);
    }
}
