use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{symmetric_eigen, values};

pub fn covariance(x: &Tensor) -> Result<Tensor> {
    let n = x.dim(0)? as f64;
    let means = x.mean_keepdim(0)?;
    let centred = x.broadcast_sub(&means)?;
    let sums = centred.t()?.matmul(&centred)?;
    Ok((sums / n)?)
}

pub fn components(covariance: &Tensor) -> Result<(Tensor, [f64; 2])> {
    let (eigenvalues, vectors) = symmetric_eigen(covariance)?;
    let mut total = 0.0;
    for i in 0..eigenvalues.len() {
        total += eigenvalues[i];
    }
    let directions = vectors.narrow(1, 0, 2)?;
    let shares = [eigenvalues[0] / total, eigenvalues[1] / total];
    Ok((directions, shares))
}

pub fn project(x: &Tensor, train: &Tensor, directions: &Tensor) -> Result<Tensor> {
    let origin = train.mean_keepdim(0)?;
    let moved = x.broadcast_sub(&origin)?;
    Ok(moved.matmul(directions)?)
}

pub fn plot(scores: &Tensor, y: &Tensor) -> Result<Figure> {
    let first = values(&scores.narrow(1, 0, 1)?)?;
    let dots = Series::points(Role::Data, &first, &values(y)?);
    Ok(Figure::new("PCA")
        .x_label("first score")
        .y_label("energy")
        .with(dots))
}
