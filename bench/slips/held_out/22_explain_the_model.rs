use anyhow::Result;
use candle_core::Tensor;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Scaler, Surface, matrix, mse, values};

pub fn weight_importance(features: &Tensor, weights: &Tensor) -> Result<Vec<f64>> {
    let s = values(&Scaler::fit(features)?.scale)?;
    let w = values(weights)?;
    let mut sizes = Vec::new();
    for j in 1..w.len() {
        sizes.push(w[j].abs() * s[j]);
    }
    Ok(sizes)
}

pub fn shuffle_input(x: &Tensor, input: usize, order: &[usize]) -> Result<Tensor> {
    let (n, k) = x.dims2()?;
    let old = x.to_vec2::<f64>()?;
    let mut rows = old.clone();
    for i in 0..n {
        rows[i][input] = old[order[i]][input];
    }
    matrix(&rows.concat(), n, k)
}

pub fn permutation_importance(
    model: &Surface,
    data: &Dataset,
    orders: &[Vec<usize>],
) -> Result<Vec<f64>> {
    let base = mse(&model.predict(&data.x)?, &data.y)?;
    let mut result = Vec::new();
    for input in 0..data.x.dim(1)? {
        let mut total = 0.0;
        for order in orders {
            let mixed = shuffle_input(&data.x, input, order)?;
            let error = mse(&model.predict(&mixed)?, &data.y)?;
            total += error - base;
        }
        result.push(total / orders.len() as f64);
    }
    Ok(result)
}

pub fn plot(inputs: &[&str], measures: &[(&'static str, Vec<f64>)]) -> Result<Figure> {
    let mut figure = Figure::new("Importance")
        .x_label("input")
        .y_label("importance")
        .x_names(inputs);
    for i in 0..measures.len() {
        figure = figure.with(Series::bars(Role::named(measures[i].0), &measures[i].1));
    }
    Ok(figure)
}
