//! Polynomials in several inputs.

use anyhow::{Result, bail, ensure};
use candle_core::Tensor;

use crate::{input::Matrix, least_squares, tensor::map_rows, trace};

/// An exact fit of this many terms takes minutes. More is a mistake, and could exhaust memory.
const MAX_TERMS: usize = 5000;

/// Every product of at most `degree` inputs, in the order of scikit-learn's `PolynomialFeatures`.
///
/// A term lists the inputs that it multiplies, in rising order, so `[0, 0, 1]` is a²b and `[]` is
/// the constant. Shorter terms come first, and those of one length are in dictionary order. More
/// than 5,000 terms is an error.
///
/// ```
/// let expected: [&[usize]; 6] = [&[], &[0], &[1], &[0, 0], &[0, 1], &[1, 1]];
/// assert_eq!(polyreg::terms(2, 2)?, expected);
/// # anyhow::Ok(())
/// ```
pub fn terms(inputs: usize, degree: usize) -> Result<Vec<Vec<usize>>> {
    trace::note("terms");
    ensure!(inputs > 0, "there are no inputs");
    let mut terms: Vec<Vec<usize>> = vec![Vec::new()];
    // Each term in turn is extended by every input from its own last one on.
    let mut next = 0;
    while terms[next].len() < degree {
        for input in terms[next].last().copied().unwrap_or(0)..inputs {
            ensure!(
                terms.len() < MAX_TERMS,
                "degree {degree} in {inputs} inputs is over the limit of {MAX_TERMS} terms"
            );
            terms.push([&terms[next][..], &[input]].concat());
        }
        next += 1;
    }
    Ok(terms)
}

/// The `(n, terms.len())` feature matrix of the `(n, k)` inputs `x`: a column for each of
/// [`terms`].
///
/// ```
/// use polyreg::{matrix, products, terms, values};
///
/// let features = products(&matrix(&[2.0, -3.0], 1, 2)?, &terms(2, 2)?)?;
/// assert_eq!(values(&features)?, [1.0, 2.0, -3.0, 4.0, -6.0, 9.0]);
/// # anyhow::Ok(())
/// ```
pub fn products(x: &Tensor, terms: &[Vec<usize>]) -> Result<Tensor> {
    trace::note("products");
    let x = Matrix::finite("x", x)?;
    ensure!(!terms.is_empty(), "there are no terms");
    if let Some(input) = terms.iter().flatten().find(|&&input| input >= x.width) {
        bail!("a term uses input {input}, but x has {} columns", x.width);
    }
    map_rows(&x, terms.len(), |inputs, row| {
        for (cell, term) in row.iter_mut().zip(terms) {
            *cell = term.iter().map(|&i| inputs[i]).product();
        }
    })
}

/// A polynomial in several inputs: its [`terms`], and a `(terms.len(), 1)` tensor of weights.
///
/// ```
/// use polyreg::{Surface, column, matrix, values};
///
/// let x = matrix(&[0.0, 0.0, 1.0, 0.0, 0.0, 1.0], 3, 2)?;
/// let plane = Surface::fit(&x, &column(&[1.0, 3.0, 0.0])?, 1)?;
/// let y = values(&plane.predict(&matrix(&[2.0, 3.0], 1, 2)?)?)?;
/// assert!((y[0] - 2.0).abs() < 1e-14);
/// # anyhow::Ok(())
/// ```
#[derive(Clone, Debug)]
pub struct Surface {
    pub terms: Vec<Vec<usize>>,
    pub weights: Tensor,
}

impl Surface {
    /// The least-squares fit of every term up to `degree` to the `(n, k)` inputs `x`.
    ///
    /// The inputs are used as they are. Beyond a low degree, standardise them first with a
    /// [`Scaler`](crate::Scaler).
    pub fn fit(x: &Tensor, y: &Tensor, degree: usize) -> Result<Self> {
        trace::note("Surface::fit");
        let terms = terms(Matrix::any("x", x)?.width, degree)?;
        let weights = least_squares(&products(x, &terms)?, y)?;
        Ok(Self { terms, weights })
    }

    /// The `(n, 1)` values at the `(n, k)` inputs `x`.
    pub fn predict(&self, x: &Tensor) -> Result<Tensor> {
        Ok(products(x, &self.terms)?.matmul(&self.weights)?)
    }
}
