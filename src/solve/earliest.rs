//! The least of some prices that keep changing: a knockout tournament, replayed without branches.

use std::hint::select_unpredictable;

#[derive(Default)]
pub(super) struct Earliest {
    /// The winner of each match, with the entrants in the second half. Prices are not negative, so
    /// their bits sort as they do.
    winners: Vec<(u64, usize)>,
}

#[inline]
fn winner(a: (u64, usize), b: (u64, usize)) -> (u64, usize) {
    let is_second = b.0 < a.0;
    (select_unpredictable(is_second, b.0, a.0), select_unpredictable(is_second, b.1, a.1))
}

impl Earliest {
    pub fn start(&mut self, prices: impl ExactSizeIterator<Item = f64>) {
        let entrants = prices.len().next_power_of_two();
        let absent = (f64::INFINITY.to_bits(), 0);
        self.winners.clear();
        self.winners.resize(entrants, absent);
        self.winners.extend(prices.map(f64::to_bits).zip(0..));
        self.winners.resize(2 * entrants, absent);
        for k in (1..entrants).rev() {
            self.winners[k] = winner(self.winners[2 * k], self.winners[2 * k + 1]);
        }
    }

    /// The least price, and whose it is.
    #[inline]
    pub fn first(&self) -> (f64, usize) {
        (f64::from_bits(self.winners[1].0), self.winners[1].1)
    }

    #[inline]
    pub fn set(&mut self, entrant: usize, price: f64) {
        let (mut k, mut best) = (self.winners.len() / 2 + entrant, (price.to_bits(), entrant));
        self.winners[k] = best;
        while k > 1 {
            best = winner(best, self.winners[k ^ 1]);
            k /= 2;
            self.winners[k] = best;
        }
    }
}
