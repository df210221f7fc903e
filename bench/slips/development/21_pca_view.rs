use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{symmetric_eigen, values};

pub fn covariance(x: &Tensor) -> Result<Tensor> {
    let n = x.dim(0)? as f64;
    let means = x.mean_keepdim(0)?;
    let centred = x.broadcast_sub(&means)?;
    let product = centred.t()?.matmul(&centred)?;
    Ok((product / n)?)
}

pub fn components(covariance: &Tensor) -> Result<(Tensor, [f64; 2])> {
    let (eigenvalues, vectors) = symmetric_eigen(covariance)?;
    let mut total = 0.0;
    for i in 0..eigenvalues.len() {
        total += eigenvalues[i];
    }
    let directions = vectors.narrow(1, 0, 2)?;
    let first = eigenvalues[0] / total;
    let second = eigenvalues[1] / total;
    Ok((directions, [first, second]))
}

pub fn project(x: &Tensor, train: &Tensor, directions: &Tensor) -> Result<Tensor> {
    let middle = train.mean_keepdim(0)?;
    let moved = x.broadcast_sub(&middle)?;
    Ok(moved.matmul(directions)?)
}

pub fn plot(scores: &Tensor, y: &Tensor) -> Result<Figure> {
    let xs = values(&scores.narrow(1, 0, 1)?)?;
    let ys = values(y)?;
    let figure = Figure::new("PCA")
        .x_label("first score")
        .y_label("energy")
        .with(Series::points(Role::Data, &xs, &ys));
    Ok(figure)
}
