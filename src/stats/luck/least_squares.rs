//! Least squares in a fixed order of operations, so that every processor finds the same weights.

use std::ops::Range;

use crate::cpu;

/// Fits a score as a constant plus weighted terms.
pub(crate) struct LeastSquares {
    terms: usize,
    /// The sums of products of each two terms, as a square matrix. The constant is the last term.
    /// Only the lower triangle is complete.
    products: Vec<f64>,
    /// The sum of each term times the score.
    with_score: Vec<f64>,
    /// The latest sample's terms.
    sample: Vec<f64>,
    /// The ranges of `sample` that are not 0. Most terms are 0, and are skipped.
    nonzero: Vec<Range<usize>>,
}

impl LeastSquares {
    pub fn new(terms: usize) -> Self {
        let size = terms + 1;
        Self {
            terms,
            products: vec![0.0; size * size],
            with_score: vec![0.0; size],
            sample: Vec::new(),
            nonzero: Vec::new(),
        }
    }

    pub fn add(&mut self, terms: impl Iterator<Item = f64>, score: f64) {
        self.sample.clear();
        self.sample.extend(terms.chain([1.0]));
        self.nonzero.clear();
        for (index, _) in self.sample.iter().enumerate().filter(|&(_, &term)| term != 0.0) {
            match self.nonzero.last_mut() {
                // A short gap costs less to multiply than to skip.
                Some(last) if index < last.end + 4 => last.end = index + 1,
                _ => self.nonzero.push(index..index + 1),
            }
        }
        cpu::fastest(
            #[inline(always)]
            || {
                for (earlier, rows) in self.nonzero.iter().enumerate() {
                    for row in rows.clone() {
                        let term = self.sample[row];
                        self.with_score[row] += term * score;
                        let products = &mut self.products[row * (self.terms + 1)..];
                        for columns in &self.nonzero[..=earlier] {
                            for (product, other) in products[columns.clone()]
                                .iter_mut()
                                .zip(&self.sample[columns.clone()])
                            {
                                *product += term * other;
                            }
                        }
                    }
                }
            },
        );
    }

    /// Returns the weights, by ridge regression. `ridge` must be positive; a larger one pulls the
    /// weights further toward 0.
    pub fn solve(mut self, ridge: f64) -> Vec<f64> {
        let size = self.terms + 1;
        let lower = &mut self.products;
        // Factor the matrix in place, by Cholesky's method.
        for row in 0..size {
            for column in 0..=row {
                let mut rest = lower[row * size + column];
                for earlier in 0..column {
                    rest -= lower[row * size + earlier] * lower[column * size + earlier];
                }
                // Shrinking the constant would push the mean score into the weights.
                let ridge = if row < self.terms { ridge } else { 1e-9 };
                lower[row * size + column] = if column < row {
                    rest / lower[column * size + column]
                } else {
                    (rest.max(0.0) + ridge).sqrt()
                };
            }
        }
        // Solve by forward substitution, and then by back substitution.
        let mut weights = self.with_score;
        for row in 0..size {
            for column in 0..row {
                weights[row] -= lower[row * size + column] * weights[column];
            }
            weights[row] /= lower[row * size + row];
        }
        for row in (0..size).rev() {
            for later in row + 1..size {
                weights[row] -= lower[later * size + row] * weights[later];
            }
            weights[row] /= lower[row * size + row];
        }
        weights.truncate(self.terms);
        weights
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    #[test]
    fn exact_data_gives_back_its_weights() {
        let mut rng = Rng::new(1);
        let mut fit = LeastSquares::new(4);
        for _ in 0..50 {
            let [a, b, c] = [0; 3].map(|_| rng.below(4) as f64);
            fit.add([a, b, 0.0, c].into_iter(), 40.0 + 2.0 * a - 3.0 * b + 0.5 * c);
        }
        for (found, wanted) in fit.solve(1e-9).into_iter().zip([2.0, -3.0, 0.0, 0.5]) {
            assert!((found - wanted).abs() < 1e-6, "{found} for {wanted}");
        }
    }
}
