//! The inner products of columns, each worked out once. On a tall design they are most of a fit's work.

use nalgebra::{DMatrix, DVector};

use super::Design;

/// Past this many columns, they are all forgotten.
const MOST_REMEMBERED: usize = 2000;

pub(super) struct Products<'a> {
    design: &'a Design,
    /// Each column's place in `rows`, once it has been asked for.
    places: Vec<Option<u32>>,
    /// A column's products with those placed before it, NaN until needed, and lastly with the response.
    rows: Vec<Vec<f64>>,
}

impl<'a> Products<'a> {
    pub fn new(design: &'a Design) -> Self {
        Self { design, places: vec![None; design.x.ncols()], rows: Vec::new() }
    }

    /// `X_S′X_S / n` and `X_S′y / n`.
    pub fn normal_equations(&mut self, support: &[usize]) -> (DMatrix<f64>, DVector<f64>) {
        let (x, count) = (&self.design.x, self.design.rows());
        if self.rows.len() > MOST_REMEMBERED {
            *self = Self::new(self.design);
        }
        let places: Vec<usize> = support.iter().map(|&column| self.place(column)).collect();
        let mut gram = DMatrix::identity(support.len(), support.len());
        for j in 0..support.len() {
            for i in j + 1..support.len() {
                let product = &mut self.rows[places[i].max(places[j])][places[i].min(places[j])];
                if product.is_nan() {
                    *product = x.column(support[i]).dot(&x.column(support[j])) / count;
                }
                (gram[(i, j)], gram[(j, i)]) = (*product, *product);
            }
        }
        (gram, DVector::from_iterator(support.len(), places.iter().map(|&place| self.rows[place][place])))
    }

    fn place(&mut self, column: usize) -> usize {
        let Self { design, places, rows } = self;
        *places[column].get_or_insert_with(|| {
            let with_response = design.x.column(column).dot(&design.y) / design.rows();
            rows.push(std::iter::repeat_n(f64::NAN, rows.len()).chain([with_response]).collect());
            rows.len() as u32 - 1
        }) as usize
    }
}
