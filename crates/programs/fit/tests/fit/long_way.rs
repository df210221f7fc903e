//! Results worked out the long way. The site's tests use these too.

use fit::solvers::Folds;
use polyreg::{Dataset, Polynomial, mse};

/// Cross-validation the long way. `error(train, test)` fits the one and scores the other.
pub fn cross_validate(
    data: &Dataset,
    folds: Folds,
    error: impl Fn(&Dataset, &Dataset) -> f64,
) -> f64 {
    let n = data.x.elem_count();
    let share = |fold| {
        let held = folds.held_out(fold, n);
        let kept: Vec<usize> = (0..n).filter(|i| !held.contains(i)).collect();
        error(&data.take(&kept).unwrap(), &data.take(&held).unwrap()) * held.len() as f64
    };
    (0..folds.count).map(share).sum::<f64>() / n as f64
}

pub fn exact_error(degree: usize) -> impl Fn(&Dataset, &Dataset) -> f64 {
    move |train, test| {
        let fit = Polynomial::fit(&train.x, &train.y, degree).unwrap();
        mse(&fit.predict(&test.x).unwrap(), &test.y).unwrap()
    }
}

/// Works a formula out as a calculator would, with `x` for each name.
pub fn calculate(formula: &str, x: f64) -> f64 {
    let spaced = formula
        .replace('(', "( ")
        .replace(')', " )")
        .replace('^', " ^ ");
    let mut tokens: Vec<&str> = spaced.split_whitespace().rev().collect();
    let value = operate(&mut tokens, x, 0);
    assert!(tokens.is_empty(), "{formula}");
    value
}

fn operate(tokens: &mut Vec<&str>, x: f64, level: usize) -> f64 {
    let Some(operators) = [["+", "-"], ["*", "/"], ["^", "^"]].get(level) else {
        return match tokens.pop().unwrap() {
            "(" => (operate(tokens, x, 0), tokens.pop()).0,
            word if word.starts_with(char::is_alphabetic) => x,
            number => number.parse().unwrap(),
        };
    };
    let mut value = operate(tokens, x, level + 1);
    while let Some(operator) = tokens.pop_if(|token| operators.contains(token)) {
        let right = operate(tokens, x, level + 1);
        value = match operator {
            "+" => value + right,
            "-" => value - right,
            "*" => value * right,
            "/" => value / right,
            _ => value.powf(right),
        };
    }
    value
}
