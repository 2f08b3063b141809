use nalgebra::{DMatrix, DVector};

use super::{Groups, SparseError};
use crate::limits::{DESIGN_CELLS, MAGNITUDE};

/// Rows are turned into columns this many at a time, which keeps both sides in the cache.
const BLOCK: usize = 32;

/// A regression problem, centred, and with each column and the response scaled to mean square 1.
/// Constant columns are left out.
#[derive(Clone, Debug)]
pub struct Design {
    pub(super) x: DMatrix<f64>,
    pub(super) y: DVector<f64>,
    pub(super) groups: Groups,
    /// For each column kept: its place in the input, and its centre and scale.
    pub(super) columns: Vec<(usize, Units)>,
    pub(super) response: Units,
    pub(super) width: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Units {
    pub centre: f64,
    /// Zero for a constant.
    pub scale: f64,
}

/// With several running sums, so that it vectorises.
fn sum_of(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    let (blocks, rest) = values.as_chunks::<8>();
    let sums = blocks
        .iter()
        .fold([0.0; 8], |sums: [f64; 8], block| std::array::from_fn(|k| sums[k] + term(block[k])));
    sums.iter().sum::<f64>() + rest.iter().map(|&value| term(value)).sum::<f64>()
}

/// `None` if a value is missing or too large.
fn standardise(values: &mut [f64]) -> Option<Units> {
    let (first, count) = (values[0], values.len() as f64);
    let centre = first + sum_of(values, |value| value - first) / count;
    let scale = (sum_of(values, |value| (value - centre) * (value - centre)) / count).sqrt();
    let factor = if scale > 0.0 { 1.0 / scale } else { 0.0 };
    (centre.abs() <= MAGNITUDE && scale <= MAGNITUDE).then(|| {
        values.iter_mut().for_each(|value| *value = (*value - centre) * factor);
        Units { centre, scale }
    })
}

fn first_bad(values: &[f64]) -> usize {
    values.iter().position(|value| value.is_nan() || value.abs() > MAGNITUDE).unwrap_or(0)
}

impl Design {
    /// `x` is a list of rows.
    pub fn new(x: &[impl AsRef<[f64]>], y: &[f64], groups: &Groups) -> Result<Self, SparseError> {
        Self::from_rows(x.len(), y, groups, |row, into| {
            let (found, wanted) = (x[row].as_ref().len(), into.len());
            (found == wanted)
                .then(|| into.copy_from_slice(x[row].as_ref()))
                .ok_or_else(|| SparseError::Length { name: format!("x[{row}]"), found, wanted })
        })
    }

    /// `read` fills in one row. The design is held once, and never as rows.
    pub fn from_rows<E: From<SparseError>>(
        rows: usize,
        y: &[f64],
        groups: &Groups,
        mut read: impl FnMut(usize, &mut [f64]) -> Result<(), E>,
    ) -> Result<Self, E> {
        let width = Self::check_shape(rows, y, groups)?;
        let (mut cells, mut block) = (vec![0.0; rows * width], vec![0.0; BLOCK.min(rows) * width]);
        for first in (0..rows).step_by(BLOCK) {
            (first..rows).zip(block.chunks_exact_mut(width)).try_for_each(|(row, into)| read(row, into))?;
            for (column, cells) in cells.chunks_exact_mut(rows).enumerate() {
                cells[first..]
                    .iter_mut()
                    .zip(block[column..].iter().step_by(width))
                    .for_each(|(cell, value)| *cell = *value);
            }
        }
        Ok(Self::from_columns(cells, y, groups)?)
    }

    pub(super) fn check_shape(rows: usize, y: &[f64], groups: &Groups) -> Result<usize, SparseError> {
        let width = groups.of_column.len();
        DESIGN_CELLS.check(rows as u64 * width as u64)?;
        match width {
            _ if y.len() != rows => {
                Err(SparseError::Length { name: "y".to_owned(), found: y.len(), wanted: rows })
            }
            _ if rows < 4 => Err(SparseError::TooFewRows(rows)),
            0 => Err(SparseError::NoColumns),
            _ => Ok(width),
        }
    }

    /// `cells` holds one column after another.
    pub(super) fn from_columns(mut cells: Vec<f64>, y: &[f64], groups: &Groups) -> Result<Self, SparseError> {
        let (rows, mut columns) = (y.len(), Vec::new());
        let width = Self::check_shape(rows, y, groups)?;
        for column in 0..width {
            let own = column * rows..(column + 1) * rows;
            let units = standardise(&mut cells[own.clone()])
                .ok_or_else(|| SparseError::Value { row: first_bad(&cells[own.clone()]), column })?;
            if units.scale > 0.0 {
                if columns.len() < column {
                    cells.copy_within(own, columns.len() * rows);
                }
                columns.push((column, units));
            }
        }
        if columns.is_empty() {
            return Err(SparseError::NoColumns);
        }
        cells.truncate(columns.len() * rows);
        let mut y = DVector::from_column_slice(y);
        let response =
            standardise(y.as_mut_slice()).ok_or_else(|| SparseError::Response(first_bad(y.as_slice())))?;
        let groups = Groups::new(columns.iter().map(|(column, _)| groups.of_column[*column]));
        Ok(Self { x: DMatrix::from_vec(rows, columns.len(), cells), y, groups, columns, response, width })
    }

    /// `n`.
    pub(super) fn rows(&self) -> f64 {
        self.y.len() as f64
    }

    /// Coefficients on the standardised columns, as an intercept and coefficients in the input's order and units.
    pub(super) fn in_input_units(&self, standardised: &[f64]) -> (f64, Vec<f64>) {
        let (mut intercept, mut coefficients) = (self.response.centre, vec![0.0; self.width]);
        for (&(column, units), value) in
            self.columns.iter().zip(standardised).filter(|(_, value)| **value != 0.0)
        {
            coefficients[column] = value * self.response.scale / units.scale;
            intercept -= coefficients[column] * units.centre;
        }
        (intercept, coefficients)
    }

    /// `y − X b`.
    pub(super) fn residuals(&self, coefficients: impl Iterator<Item = (usize, f64)>) -> DVector<f64> {
        let mut residuals = self.y.clone();
        coefficients
            .filter(|(_, value)| *value != 0.0)
            .for_each(|(column, value)| residuals.axpy(-value, &self.x.column(column), 1.0));
        residuals
    }

    /// `X′r / n`: the one step that reads the whole design.
    pub(super) fn gradient(&self, residuals: &DVector<f64>) -> Vec<f64> {
        let mut gradient = DVector::zeros(self.x.ncols());
        gradient.gemv_tr(1.0 / self.rows(), &self.x, residuals, 0.0);
        gradient.data.into()
    }
}
