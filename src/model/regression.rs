//! Regression under the filter's noise: the columns are filtered as the series is, and then it is least squares.

use std::array::from_fn;

use nalgebra::{DMatrix, DVector};
use wide::f64x4;

use super::kalman::Filter;
use super::priors;
use super::term::{Role, Term, add_column, values_from};

/// Columns are filtered four abreast.
pub(super) type Block = Vec<f64x4>;
const LANES: usize = 4;
/// Rows that are worked on at once, so that they stay in the cache.
const CHUNK: usize = 256;

/// For each term: nothing if it is out, or else its prior variance's place on a ladder.
pub(super) type Rungs = Vec<Option<usize>>;

fn variance(term: &Term, rung: usize) -> f64 {
    term.least_variance * priors::TERM_LADDER.powi(rung as i32)
}

fn log_odds(term: &Term, rung: usize) -> f64 {
    term.log_odds - priors::TERM_RUNG_PRICE * rung as f64
}

/// The columns' products with each other and, in the last place, with the series.
/// `keep` is handed each chunk of the columns' forecast errors.
#[inline(never)]
fn products(filter: &Filter, columns: &[&[f64]], mut keep: impl FnMut(&[Block])) -> DMatrix<f64> {
    let (dynamics, count) = (&filter.dynamics, columns.len().div_ceil(LANES));
    let (mut states, mut blocks) = (vec![[f64x4::ZERO; 3]; count], vec![Block::new(); count]);
    let (mut sums, mut with_series) = (vec![[f64x4::ZERO; LANES]; count * count], vec![f64x4::ZERO; count]);
    let (mut values, mut weighted) = (Vec::new(), Vec::new());
    for (chunk, (gains, errors)) in filter.gains.chunks(CHUNK).zip(filter.errors.chunks(CHUNK)).enumerate() {
        for (k, group) in columns.chunks(LANES).enumerate() {
            values.clear();
            values.resize(gains.len(), [0.0; LANES]);
            for (lane, column) in group.iter().enumerate() {
                values.iter_mut().zip(values_from(column, chunk * CHUNK)).for_each(|(row, x)| row[lane] = x);
            }
            let mut state = states[k];
            blocks[k].clear();
            blocks[k].extend(gains.iter().zip(&values).map(|(gain, &row)| {
                let error = gain.update(dynamics, &mut state, f64x4::from(row));
                state = dynamics.advance(state);
                error
            }));
            states[k] = state;
            weighted.clear();
            weighted.extend(
                blocks[k].iter().zip(gains).map(|(&error, gain)| (error * gain.precision).to_array()),
            );
            with_series[k] = weighted
                .iter()
                .zip(errors)
                .fold(with_series[k], |sum, (&row, &y)| sum + f64x4::from(row) * y);
            for (sum, other) in sums[k * count..].iter_mut().zip(&blocks[..=k]) {
                *sum =
                    weighted.iter().zip(other).fold(*sum, |sum, (row, &x)| from_fn(|i| sum[i] + x * row[i]));
            }
        }
        keep(&blocks);
    }
    let (last, squares) = (columns.len(), filter.squares(&filter.errors));
    DMatrix::from_fn(last + 1, last + 1, |i, j| match (i.max(j), i.min(j)) {
        (_, j) if j == last => squares,
        (i, j) if i == last => with_series[j / LANES].to_array()[j % LANES],
        (i, j) => sums[i / LANES * count + j / LANES][i % LANES].to_array()[j % LANES],
    })
}

/// The lower Cholesky factor of `products` with each prior's precision added, and what the priors cost in
/// log determinant. The precision is never so small that rounding could pass for information.
fn factor(mut products: DMatrix<f64>, variances: &[f64]) -> (DMatrix<f64>, f64) {
    for (k, variance) in variances.iter().enumerate() {
        products[(k, k)] = products[(k, k)].max(0.0) * (1.0 + 1e-11) + 1.0 / variance;
    }
    let diagonal = products.map_diagonal(f64::sqrt);
    let root = products.cholesky().map_or_else(|| DMatrix::from_diagonal(&diagonal), |root| root.unpack());
    let log_determinant = variances.iter().enumerate().map(|(k, g)| (g * root[(k, k)].powi(2)).ln()).sum();
    (root, log_determinant)
}

/// The terms that are in, fitted.
pub(super) struct Regression {
    /// For each column that is in: its place among all the terms' columns, and its posterior mean.
    pub coefficients: Vec<(usize, f64)>,
    /// The forecast errors of the series less the terms.
    pub errors: Vec<f64>,
    /// What the coefficients' priors add to the sum of squares.
    pub shrinkage: f64,
    /// The log prior of the terms, less half of what they add to the log determinant.
    pub log_price: f64,
    root: DMatrix<f64>,
    blocks: Vec<Block>,
}

impl Regression {
    /// Without `keeps_columns` it takes little memory, but has no [`Self::directions`].
    pub fn new(filter: &Filter, terms: &[Term], rungs: &[Option<usize>], keeps_columns: bool) -> Self {
        let of_terms = terms.iter().zip(rungs);
        let all = of_terms.clone().flat_map(|(term, rung)| {
            term.columns.iter().map(move |column| rung.map(|rung| (&column[..], variance(term, rung))))
        });
        let (places, present): (Vec<usize>, Vec<_>) =
            all.enumerate().filter_map(|(place, column)| Some((place, column?))).unzip();
        let (columns, variances): (Vec<&[f64]>, Vec<f64>) = present.into_iter().unzip();
        let (size, mut blocks) = (columns.len(), Vec::<Block>::new());
        let mut errors = filter.errors.clone();
        if size == 0 {
            let (coefficients, root) = (Vec::new(), DMatrix::zeros(0, 0));
            return Self { coefficients, errors, shrinkage: 0.0, log_price: 0.0, root, blocks };
        }
        let products = products(filter, &columns, |chunk| {
            blocks.resize(if keeps_columns { chunk.len() } else { 0 }, Block::new());
            blocks.iter_mut().zip(chunk).for_each(|(block, rows)| block.extend(rows));
        });
        let (root, log_determinant) = factor(products.view((0, 0), (size, size)).into(), &variances);
        let mut beta: DVector<f64> = products.column(size).rows(0, size).into();
        root.solve_lower_triangular_unchecked_mut(&mut beta);
        root.tr_solve_lower_triangular_unchecked_mut(&mut beta);

        let mut explained = vec![0.0; errors.len()];
        columns.iter().zip(&beta).for_each(|(column, &b)| add_column(&mut explained, column, b));
        let mut state = [0.0; 3];
        for ((error, gain), value) in errors.iter_mut().zip(&filter.gains).zip(explained) {
            *error -= gain.update(&filter.dynamics, &mut state, value);
            state = filter.dynamics.advance(state);
        }
        let log_prior: f64 = of_terms.filter_map(|(term, rung)| Some(log_odds(term, (*rung)?))).sum();
        Self {
            coefficients: places.into_iter().zip(beta.iter().copied()).collect(),
            errors,
            shrinkage: beta.iter().zip(&variances).map(|(b, variance)| b * b / variance).sum(),
            log_price: log_prior - log_determinant / 2.0,
            root,
            blocks,
        }
    }

    /// The variance of a factor on all the sources' coefficients together, given the `noise` variance.
    pub fn relative_doubt(&self, terms: &[Term], noise: f64) -> f64 {
        let roles: Vec<Role> = terms.iter().flat_map(|term| term.columns.iter().map(|_| term.role)).collect();
        let of_sources = self
            .coefficients
            .iter()
            .map(|&(place, beta)| if roles[place] == Role::Source { beta } else { 0.0 });
        // The sources' columns come last, so their block of the root is that of their marginal precision.
        let scaled = self.root.tr_mul(&DVector::from_iterator(self.root.nrows(), of_sources));
        let own =
            self.coefficients.iter().zip(&scaled).filter(|((place, _), _)| roles[*place] == Role::Source);
        let signal: f64 = own.map(|(_, scaled)| scaled * scaled).sum();
        if signal > 0.0 { (noise / signal).min(1.0) } else { 0.0 }
    }

    /// The forecast errors of combinations of the columns whose coefficients are independent, with variance 1.
    #[inline(never)]
    pub fn directions(&self) -> Vec<Block> {
        let size = self.root.nrows();
        let mut inverse = DMatrix::identity(size, size);
        self.root.solve_lower_triangular_unchecked_mut(&mut inverse);
        let entry = |row: usize, column: usize| inverse.get((row, column)).copied().unwrap_or(0.0);
        let direction = |k: usize| {
            let mut mixed = vec![f64x4::ZERO; self.errors.len()];
            for (other, block) in self.blocks[..=k].iter().enumerate() {
                let weights: [f64x4; LANES] =
                    from_fn(|j| from_fn::<_, LANES, _>(|i| entry(LANES * k + i, LANES * other + j)).into());
                for (mixed, row) in mixed.iter_mut().zip(block) {
                    let [a, b, c, d] = row.to_array();
                    *mixed += (weights[0] * a + weights[1] * b) + (weights[2] * c + weights[3] * d);
                }
            }
            mixed
        };
        (0..self.blocks.len()).map(direction).collect()
    }
}

/// Chooses which terms are in, and how large, by their evidence.
pub(super) struct Selection<'a> {
    terms: &'a [Term],
    /// Where each term's columns begin.
    starts: Vec<usize>,
    products: DMatrix<f64>,
    /// The degrees of freedom, and what is added to every sum of squares.
    freedom: f64,
    floor: f64,
}

/// The products of all the columns and the series, once some terms have explained what they can.
struct Remainder<'a> {
    selection: &'a Selection<'a>,
    explained: DMatrix<f64>,
}

impl<'a> Selection<'a> {
    pub fn new(filter: &Filter, terms: &'a [Term], freedom: f64, floor: f64) -> Self {
        let columns: Vec<&[f64]> =
            terms.iter().flat_map(|term| term.columns.iter()).map(Vec::as_slice).collect();
        let starts =
            terms.iter().scan(0, |start, term| Some(std::mem::replace(start, *start + term.columns.len())));
        Self { terms, starts: starts.collect(), products: products(filter, &columns, |_| {}), freedom, floor }
    }

    fn places(&self, term: usize) -> std::ops::Range<usize> {
        self.starts[term]..self.starts[term] + self.terms[term].columns.len()
    }

    /// After the terms of `rungs`. Only the series and the columns in `wanted` are worked out.
    fn remainder(&self, rungs: &[Option<usize>], wanted: std::ops::Range<usize>) -> Remainder<'_> {
        let sized =
            rungs.iter().enumerate().filter_map(|(k, rung)| Some((k, variance(&self.terms[k], (*rung)?))));
        let (places, variances): (Vec<usize>, Vec<f64>) =
            sized.flat_map(|(k, variance)| self.places(k).map(move |place| (place, variance))).unzip();
        let mut explained = self.products.select_rows(&places);
        let root = factor(explained.select_columns(&places), &variances).0;
        for place in wanted.chain([self.products.ncols() - 1]) {
            root.solve_lower_triangular_unchecked_mut(&mut explained.column_mut(place));
        }
        Remainder { selection: self, explained }
    }

    /// Adds the best term while any gains, then reconsiders each that is in, until nothing changes.
    pub fn improve(&self, rungs: &mut [Option<usize>]) {
        for _ in 0..priors::SELECTION_ROUNDS {
            while rungs.contains(&None) {
                let remainder = self.remainder(rungs, 0..self.products.ncols() - 1);
                let out = (0..rungs.len()).filter(|&k| rungs[k].is_none());
                let best = out.map(|k| (k, remainder.best_rung(k, 0))).max_by(|a, b| a.1.1.total_cmp(&b.1.1));
                let Some((k, (rung, _))) = best.filter(|(_, (_, gain))| *gain > 0.0) else { break };
                rungs[k] = Some(rung);
            }
            let mut has_dropped = false;
            for k in (0..rungs.len()).rev() {
                let Some(rung) = rungs[k].take() else { continue };
                let (rung, gain) = self.remainder(rungs, self.places(k)).best_rung(k, rung);
                rungs[k] = (gain > 0.0).then_some(rung);
                has_dropped |= rungs[k].is_none();
            }
            if !has_dropped {
                break;
            }
        }
    }
}

impl Remainder<'_> {
    /// The rung nearest `from` at which term `k` gains most, and that gain in log evidence.
    fn best_rung(&self, k: usize, from: usize) -> (usize, f64) {
        let Selection { terms, products, freedom, floor, .. } = self.selection;
        let (places, last) = (self.selection.places(k), products.ncols() - 1);
        let left =
            |i: usize, j: usize| products[(i, j)] - self.explained.column(i).dot(&self.explained.column(j));
        let (size, squares) = (places.len(), left(last, last).max(0.0));
        let own =
            DMatrix::from_fn(
                size,
                size,
                |i, j| if j > i { 0.0 } else { left(places.start + i, places.start + j) },
            );
        let with_series = DVector::from_fn(size, |i, _| left(places.start + i, last));
        let gain = |rung: usize| {
            let (root, log_determinant) = factor(own.clone(), &vec![variance(&terms[k], rung); size]);
            let mut explained = with_series.clone();
            root.solve_lower_triangular_unchecked_mut(&mut explained);
            let share = ((squares - explained.norm_squared()).max(0.0) + floor) / (squares + floor);
            log_odds(&terms[k], rung) - (freedom * share.ln() + log_determinant) / 2.0
        };
        let mut best = (from, gain(from));
        for step in [1, -1] {
            let is_open = |&rung: &usize| variance(&terms[k], rung) < priors::WIDEST;
            while let Some(rung) = best.0.checked_add_signed(step).filter(is_open)
                && (step > 0 || best.0 <= from)
                && let next = gain(rung)
                && next > best.1
            {
                best = (rung, next);
            }
        }
        best
    }
}
