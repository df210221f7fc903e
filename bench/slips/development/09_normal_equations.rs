use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, column, evaluate, values};

const NEGLIGIBLE: f64 = 1e-12;

pub fn normal_equations(features: &Tensor, y: &Tensor) -> Result<(Tensor, Tensor)> {
    let xt = features.t()?;
    let a = xt.matmul(features)?;
    let b = xt.matmul(y)?;
    Ok((a, b))
}

pub fn back_substitute(upper: &[Vec<f64>], b: &[f64]) -> Result<Vec<f64>> {
    let n = b.len();
    let mut w = vec![0.0; n];
    for i in (0..n).rev() {
        let mut sum = 0.0;
        for j in i + 1..n {
            sum += upper[i][j] * w[j];
        }
        w[i] = (b[i] - sum) / upper[i][i];
    }
    Ok(w)
}

pub fn solve(a: &Tensor, b: &Tensor) -> Result<Option<Tensor>> {
    let mut rows = a.to_vec2::<f64>()?;
    let mut right = values(b)?;
    let p = rows.len();
    let biggest = a.abs()?.max_all()?.to_scalar::<f64>()?;
    let limit = NEGLIGIBLE * biggest;
    for k in 0..p {
        let mut best = k;
        for i in k..p {
            if rows[i][k].abs() > rows[best][k].abs() {
                best = i;
            }
        }
        rows.swap(k, best);
        right.swap(k, best);
        if rows[k][k].abs() <= limit {
            return Ok(None);
        }
        for i in k + 1..p {
            let factor = rows[i][k] / rows[k][k];
            for j in k..p {
                rows[i][j] -= factor * rows[k][j];
            }
            right[i] -= factor * right[k];
        }
    }
    let answer = back_substitute(&rows, &right)?;
    Ok(Some(column(&answer)?))
}

pub fn plot(data: &Dataset, grid: &Tensor, fits: &[Vec<f64>]) -> Result<Figure> {
    let x = values(&data.x)?;
    let y = values(&data.y)?;
    let grid_x = values(grid)?;
    let mut figure = Figure::new("Exact fits").x_label("x").y_label("y");
    figure = figure.with(Series::points(Role::Data, &x, &y));
    for fit in fits {
        let degree = fit.len() - 1;
        let curve = values(&evaluate(fit, grid)?)?;
        figure = figure.with(Series::line(Role::Fit(degree), &grid_x, &curve));
    }
    Ok(figure)
}
