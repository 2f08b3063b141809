//! Algorithm 1: how far each source lies from the target.

use serde::{Deserialize, Serialize};

use super::ScaledPanel;
use super::theory::Guess;

/// How many entries of a deviation vector are screened.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Width {
    /// Three quarters of them, as in the paper's simulations.
    #[default]
    Usual,
    Entries(usize),
    Theory(Guess),
}

impl Width {
    fn of(self, points: usize, bins: usize) -> usize {
        let width = match self {
            Self::Usual => (0.75 * points as f64).round() as usize,
            Self::Entries(entries) => entries,
            Self::Theory(guess) => guess.width(bins, points).round() as usize,
        };
        width.clamp(1, points)
    }
}

/// A summary of the deviation vector `(source − target) / √points`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deviation {
    /// The source's points at which both it and the target are observed.
    pub points: usize,
    pub width: usize,
    /// The sum of the squares of the `width` largest entries.
    pub statistic: f64,
    /// The size of the smallest entry in the statistic.
    pub cutoff: f64,
    /// The sum of the squares of all entries.
    pub total: f64,
}

impl Deviation {
    /// For each source; `None` where it shares no point with the target.
    pub fn of_all(scaled: &ScaledPanel, width: Width) -> Vec<Option<Self>> {
        let mut squares = Vec::new();
        let of_source = |k: usize| {
            squares.clear();
            squares.reserve(scaled.panel.sources[k].aligned.points().len());
            scaled.for_each_pair(k, |_, value, y| squares.push((value - y).powi(2)));
            let points = squares.len();
            (points > 0).then(|| {
                let width = width.of(points, scaled.panel.bins.len());
                let total = squares.iter().sum::<f64>() / points as f64;
                let (statistic, least) = screen(&mut squares, width);
                Self { points, width, statistic, cutoff: (least / points as f64).sqrt(), total }
            })
        };
        (0..scaled.maps.len()).map(of_source).collect()
    }

    /// The slack keeps a source and its copy in other units on the same side.
    pub fn is_within(&self, threshold: f64) -> bool {
        self.statistic <= threshold * (1.0 + 1e-12)
    }
}

/// The statistic of squared differences, and the least of them that it includes. Reorders them.
#[inline(never)]
pub(super) fn screen(squares: &mut [f64], width: usize) -> (f64, f64) {
    let count = squares.len();
    // Squares are not negative, so their bits sort as they do.
    let (_, least, larger) = squares.select_nth_unstable_by_key(count - width, |square| square.to_bits());
    ((*least + larger.iter().sum::<f64>()) / count as f64, *least)
}
