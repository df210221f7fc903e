use anyhow::Result;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, Polynomial, mse};

pub fn make_folds(order: &[usize], k: usize) -> Result<Vec<Vec<usize>>> {
    let n = order.len();
    let mut folds = Vec::new();
    let mut start = 0;
    for f in 0..k {
        let mut size = n / k;
        if f < n % k {
            size += 1;
        }
        folds.push(order[start..start + size].to_vec());
        start += size;
    }
    Ok(folds)
}

pub fn cv_score(data: &Dataset, folds: &[Vec<usize>], degree: usize) -> Result<f64> {
    let mut total = 0.0;
    for i in 0..folds.len() {
        let mut rows: Vec<usize> = Vec::new();
        for j in 0..folds.len() {
            if j != i {
                rows.extend(&folds[j]);
            }
        }
        let train = data.take(&rows)?;
        let held = data.take(&folds[i])?;
        let fit = Polynomial::fit(&train.x, &train.y, degree)?;
        total += mse(&fit.predict(&held.x)?, &held.y)?;
    }
    Ok(total / folds.len() as f64)
}

pub fn best_degree(degrees: &[usize], scores: &[f64]) -> Result<usize> {
    let mut best = degrees[0];
    let mut lowest = scores[0];
    for i in 1..scores.len() {
        if scores[i] < lowest {
            lowest = scores[i];
            best = degrees[i];
        }
    }
    Ok(best)
}

pub fn plot(degrees: &[usize], training: &[f64], scores: &[f64], best: usize) -> Result<Figure> {
    let mut xs = Vec::new();
    for d in degrees {
        xs.push(*d as f64);
    }
    Ok(Figure::new("Cross-validation")
        .x_label("degree")
        .y_label("error")
        .log_y()
        .with(Series::line(Role::TrainingError, &xs, training))
        .with(Series::line(Role::ValidationError, &xs, scores))
        .with(Series::vertical(Role::named("chosen degree"), best as f64)))
}
