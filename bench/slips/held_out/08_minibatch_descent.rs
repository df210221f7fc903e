use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Rng, column, mse, permutation};

pub fn batches(data: &Dataset, size: usize, rng: &mut Rng) -> Result<Vec<Dataset>> {
    let n = data.x.dim(0)?;
    let order = permutation(rng, n);
    let mut result = Vec::new();
    let mut from = 0;
    while from < n {
        let to = (from + size).min(n);
        result.push(data.take(&order[from..to])?);
        from += size;
    }
    Ok(result)
}

pub fn epoch(batches: &[Dataset], start: &Tensor, rate: f64) -> Result<Tensor> {
    let mut w = start.clone();
    for batch in batches {
        let m = batch.x.dim(0)? as f64;
        let prediction = batch.x.matmul(&w)?;
        let residuals = (&prediction - &batch.y)?;
        let sums = batch.x.t()?.matmul(&residuals)?;
        let gradient = (sums * (2.0 / m))?;
        w = (&w - &(gradient * rate)?)?;
    }
    Ok(w)
}

pub fn train(
    data: &Dataset,
    size: usize,
    rate: f64,
    epochs: usize,
    rng: &mut Rng,
) -> Result<(Tensor, Vec<f64>)> {
    let p = data.x.dim(1)?;
    let mut weights = column(&vec![0.0; p])?;
    let mut losses = Vec::new();
    for _ in 0..epochs {
        losses.push(mse(&data.x.matmul(&weights)?, &data.y)?);
        let dealt = batches(data, size, rng)?;
        weights = epoch(&dealt, &weights, rate)?;
    }
    Ok((weights, losses))
}

pub fn plot(runs: &[(usize, Vec<f64>)]) -> Result<Figure> {
    let mut figure = Figure::new("Batch sizes")
        .x_label("epoch")
        .y_label("loss")
        .log_y();
    for (size, losses) in runs {
        let mut xs = Vec::new();
        for i in 0..losses.len() {
            xs.push(i as f64);
        }
        let role = Role::numbered("batch size", *size);
        figure = figure.with(Series::line(role, &xs, losses));
    }
    Ok(figure)
}
