//! Uniformly random orders of one list, made within the cache.
//!
//! A long list is dealt at random into piles, and each pile is shuffled.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

/// A list up to this long is shuffled whole.
const WHOLE: usize = 1 << 20;
const PILE: usize = 1 << 16;

pub(super) struct Shuffler<'a> {
    values: &'a [f64],
    piles: Vec<Vec<f64>>,
    random: Xoshiro256PlusPlus,
}

impl<'a> Shuffler<'a> {
    pub fn new(values: &'a [f64], seed: u64) -> Self {
        Self::with_piles(values, seed, if values.len() <= WHOLE { 1 } else { values.len() / PILE })
    }

    fn with_piles(values: &'a [f64], seed: u64, count: usize) -> Self {
        let pile = |_| if count == 1 { values.to_vec() } else { Vec::with_capacity(PILE + PILE / 8) };
        Self {
            values,
            piles: (0..count).map(pile).collect(),
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
        }
    }

    /// The next order: these piles, one after another.
    #[inline(never)]
    pub fn shuffle(&mut self) -> &[Vec<f64>] {
        let count = self.piles.len() as u32;
        if count == 1 {
            self.piles[0].shuffle(&mut self.random);
            return &self.piles;
        }
        self.piles.iter_mut().for_each(Vec::clear);
        for &value in self.values {
            self.piles[self.random.random_range(0..count) as usize].push(value);
        }
        // The library's shuffle saves random numbers by dividing, which here is the slower way.
        for pile in &mut self.piles {
            (1..pile.len()).for_each(|i| pile.swap(i, self.random.random_range(0..=i as u32) as usize));
        }
        &self.piles
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    #[test]
    fn every_order_is_as_likely_as_any_other() {
        for piles in [1, 2, 3] {
            let mut shuffler = super::Shuffler::with_piles(&[0.0, 1.0, 2.0, 3.0], 1, piles);
            let mut counts = HashMap::<Vec<u8>, f64>::new();
            for _ in 0..24_000 {
                *counts
                    .entry(shuffler.shuffle().concat().iter().map(|&value| value as u8).collect())
                    .or_default() += 1.0;
            }
            let chi_squared: f64 = counts.values().map(|count| (count - 1000.0).powi(2) / 1000.0).sum();
            // The 0.999 quantile, at 23 degrees of freedom.
            assert!(counts.len() == 24 && chi_squared < 49.7, "{piles}: {chi_squared}");
        }
    }
}
