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
    let size = b.len();
    let mut w = vec![0.0; size];
    for i in (0..size).rev() {
        let mut known = 0.0;
        for j in i + 1..size {
            known += upper[i][j] * w[j];
        }
        w[i] = (b[i] - known) / upper[i][i];
    }
    Ok(w)
}

pub fn solve(a: &Tensor, b: &Tensor) -> Result<Option<Tensor>> {
    let mut rows = a.to_vec2::<f64>()?;
    let mut right = values(b)?;
    let p = rows.len();
    let largest = a.abs()?.max_all()?.to_scalar::<f64>()?;
    for k in 0..p {
        let mut best = k;
        for i in k + 1..p {
            if rows[i][k].abs() > rows[best][k].abs() {
                best = i;
            }
        }
        rows.swap(k, best);
        right.swap(k, best);
        if rows[k][k].abs() <= NEGLIGIBLE * largest {
            return Ok(None);
        }
        for r in k + 1..p {
            let factor = rows[r][k] / rows[k][k];
            for c in k..p {
                rows[r][c] -= factor * rows[k][c];
            }
            right[r] -= factor * right[k];
        }
    }
    let answer = back_substitute(&rows, &right)?;
    Ok(Some(column(&answer)?))
}

pub fn plot(data: &Dataset, grid: &Tensor, fits: &[Vec<f64>]) -> Result<Figure> {
    let dots = Series::points(Role::Data, &values(&data.x)?, &values(&data.y)?);
    let mut figure = Figure::new("Fits").x_label("x").y_label("y").with(dots);
    let xs = values(grid)?;
    for fit in fits {
        let ys = values(&evaluate(fit, grid)?)?;
        figure = figure.with(Series::line(Role::Fit(fit.len() - 1), &xs, &ys));
    }
    Ok(figure)
}
