//! Least squares on a support, remembered by support.

use std::{cell::OnceCell, collections::HashMap, rc::Rc};

use nalgebra::Cholesky;

use super::Design;
use super::products::Products;

/// A column with a smaller Cholesky pivot repeats those before it.
const LEAST_PIVOT: f64 = 1e-10;
/// Of the response's mean square, which is 1.
pub(super) const LEAST_ERROR: f64 = 1e-12;
/// Past this many numbers, remembered gradients are forgotten.
const MOST_REMEMBERED: usize = 4_000_000;

pub(super) struct Solution {
    pub support: Vec<usize>,
    pub coefficients: Vec<f64>,
    pub mse: f64,
    /// The columns that repeat others, and were given 0.
    pub redundant: Vec<usize>,
    z: OnceCell<Vec<f64>>,
}

impl Solution {
    fn new(design: &Design, products: &mut Products, support: Vec<usize>) -> Self {
        let (mut gram, mut moments) = products.normal_equations(&support);
        let mut redundant = Vec::new();
        let coefficients = loop {
            let Some(cholesky) = Cholesky::new_with_substitute(gram.clone(), LEAST_PIVOT / 2.0) else {
                break vec![0.0; support.len()];
            };
            let Some(k) = cholesky.l_dirty().diagonal().iter().position(|root| root * root < LEAST_PIVOT)
            else {
                break cholesky.solve(&moments).data.into();
            };
            gram.row_mut(k).fill(0.0);
            gram.column_mut(k).fill(0.0);
            (gram[(k, k)], moments[k]) = (1.0, 0.0);
            redundant.push(support[k]);
        };
        let mut solution = Self { support, coefficients, mse: 0.0, redundant, z: OnceCell::new() };
        solution.mse = (design.residuals(solution.terms()).norm_squared() / design.rows()).max(LEAST_ERROR);
        solution
    }

    fn terms(&self) -> impl Iterator<Item = (usize, f64)> + '_ {
        self.support.iter().copied().zip(self.coefficients.iter().copied())
    }

    /// One coefficient for every column.
    pub fn dense(&self, design: &Design) -> Vec<f64> {
        let mut dense = vec![0.0; design.columns.len()];
        self.terms().for_each(|(column, value)| dense[column] = value);
        dense
    }

    /// `z(S) = b + X′(y − X b)/n`: what each coefficient would be after one gradient step.
    pub fn z(&self, design: &Design) -> &[f64] {
        self.z.get_or_init(|| {
            let mut z = design.gradient(&design.residuals(self.terms()));
            self.terms().for_each(|(column, value)| z[column] += value);
            z
        })
    }
}

pub(super) struct Solver<'a> {
    pub design: &'a Design,
    pub products: Products<'a>,
    known: HashMap<Vec<usize>, Rc<Solution>>,
}

impl<'a> Solver<'a> {
    pub fn new(design: &'a Design) -> Self {
        Self { design, products: Products::new(design), known: HashMap::new() }
    }

    /// `support` ascends.
    pub fn solve(&mut self, support: Vec<usize>) -> Rc<Solution> {
        if self.known.len() * self.design.columns.len() > MOST_REMEMBERED {
            self.known.clear();
        }
        self.known
            .entry(support)
            .or_insert_with_key(|support| {
                Rc::new(Solution::new(self.design, &mut self.products, support.clone()))
            })
            .clone()
    }

    /// Whether a support has more columns than half the rows.
    pub fn is_too_large(&self, support: &[usize]) -> bool {
        2 * support.len() > self.design.y.len()
    }
}
