use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{column, elastic_net, matrix, ridge, values};

fn centre(features: &Tensor) -> Result<Tensor> {
    let means = features.mean_keepdim(0)?;
    Ok(features.broadcast_sub(&means)?)
}

pub fn penalty(features: &Tensor, weights: &Tensor, lambda: f64, q: f64) -> Result<f64> {
    let phi = centre(features)?.to_vec2::<f64>()?;
    let w = values(weights)?;
    let n = phi.len();
    let mut total = 0.0;
    for j in 0..w.len() {
        let mut sum = 0.0;
        for i in 0..n {
            sum += (w[j] * phi[i][j]).abs().powf(q);
        }
        total += sum / n as f64;
    }
    Ok(lambda * total)
}

pub fn spreads(features: &Tensor, q: f64) -> Result<Vec<f64>> {
    let centred = centre(features)?;
    let sizes = centred.abs()?.powf(q)?;
    let averages = values(&sizes.mean(0)?)?;
    let mut result = Vec::new();
    for average in averages {
        result.push(average.powf(1.0 / q));
    }
    Ok(result)
}

pub fn fit(features: &Tensor, y: &Tensor, lambda: f64, q: f64) -> Result<Tensor> {
    let mut s = spreads(features, q)?;
    s[0] = 1.0;
    let p = s.len();
    let scaled = features.broadcast_div(&matrix(&s, 1, p)?)?;
    let v = if q == 2.0 {
        ridge(&scaled, y, lambda)?
    } else {
        elastic_net(&scaled, y, lambda, 1.0)?
    };
    let mut back = values(&v)?;
    for j in 1..p {
        back[j] /= s[j];
    }
    column(&back)
}

pub fn plot(factors: &[f64], plain: &[f64], l1: &[f64], l2: &[f64]) -> Result<Figure> {
    let figure = Figure::new("Units")
        .x_label("factor")
        .y_label("error")
        .log_x()
        .log_y()
        .with(Series::line(Role::named("plain ridge"), factors, plain))
        .with(Series::line(Role::numbered("L", 1), factors, l1))
        .with(Series::line(Role::numbered("L", 2), factors, l2));
    Ok(figure)
}
