/// The weight, mean and sum of squared deviations of some values.
///
/// Updates go through the mean, so a large offset costs no precision.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moments {
    pub weight: f64,
    pub mean: f64,
    pub squares: f64,
}

impl Moments {
    /// Of values that weigh 1 each, the missing ones left out.
    pub fn of(values: impl Iterator<Item = f64> + Clone) -> Self {
        Self::weighted(values.filter(|value| !value.is_nan()).map(|value| (value, 1.0)))
    }

    /// Of `(value, weight)` pairs.
    pub fn weighted(pairs: impl Iterator<Item = (f64, f64)> + Clone) -> Self {
        let Some((origin, _)) = pairs.clone().next() else { return Self::default() };
        let (weight, sum) =
            pairs.clone().fold((0.0, 0.0), |(total, sum), (y, w)| (total + w, sum + w * (y - origin)));
        let mean = origin + sum / weight;
        Self { weight, mean, squares: pairs.map(|(y, w)| w * (y - mean) * (y - mean)).sum() }
    }

    #[inline]
    pub fn with(self, value: f64, weight: f64) -> Self {
        self.joined(Self { weight, mean: value, squares: 0.0 })
    }

    /// At least one side must have weight.
    #[inline]
    pub fn joined(self, other: Self) -> Self {
        let weight = self.weight + other.weight;
        let (gap, share) = (other.mean - self.mean, other.weight / weight);
        let squares = self.squares + other.squares + gap * gap * share * self.weight;
        Self { weight, mean: self.mean + gap * share, squares }
    }

    /// The sample variance of values that weigh 1 each; 0 for fewer than two.
    pub fn variance(self) -> f64 {
        if self.weight > 1.0 { self.squares / (self.weight - 1.0) } else { 0.0 }
    }
}
