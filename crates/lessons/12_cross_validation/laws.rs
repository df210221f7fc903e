use anyhow::Result;
use figure::{Figure, Role};
use polyreg::Dataset;

use crate::laws::{data, differ, holds, same, series};

pub fn make_folds(step: fn(&[usize], usize) -> Result<Vec<Vec<usize>>>) -> Result<()> {
    let order = [5, 2, 7, 0, 9, 3, 6, 1, 8, 4];
    let folds = step(&order, 4)?;
    same(
        &Vec::from_iter(folds.iter().map(Vec::len)),
        &[3_usize, 3, 2, 2],
        "For ten rows and `k` = 4, your folds have {a} rows, and they should have {b}.",
        "`k` is the number of folds, and a fold lists only its own rows. Each gets n / k rows, rounded down, and the first n % k folds get one more each.",
    )?;
    same(
        &folds,
        &[&order[..3], &order[3..6], &order[6..8], &order[8..]],
        "The order [5, 2, 7, 0, 9, 3, 6, 1, 8, 4] should give the four folds {b}. Yours are {a}.",
        "The folds are consecutive pieces of `order`, which is shuffled already. Each begins where the last one ended, and holds those entries of `order` unchanged.",
    )
}

pub fn cv_score(step: fn(&Dataset, &[Vec<usize>], usize) -> Result<f64>) -> Result<()> {
    let x = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0];
    let six = data(&x, &[3.0, 0.0, 4.0, 9.0, 1.0, 7.0])?;
    let score = |folds: [[usize; 2]; 3]| step(&six, &folds.map(Vec::from), 1);
    let first = score([[0, 3], [1, 4], [2, 5]])?;
    same(
        &first,
        &score([[1, 4], [2, 5], [0, 3]])?,
        "Your score changes from {a} to {b} when the same three folds are listed in another order.",
        "Every fold has one round, in which it is held out and all the other folds, before it and after it, are fitted. No round uses anything from an earlier round, and all rounds count equally in the mean.",
    )?;
    differ(
        &first,
        &score([[0, 1], [2, 3], [4, 5]])?,
        "Your score is {a} for the folds [[0, 3], [1, 4], [2, 5]], and the same for [[0, 1], [2, 3], [4, 5]].",
        "The given folds say which rows are held out. Each round makes a new fit without those rows, and measures that fit's error on the held-out rows alone.",
    )?;
    let four = data(&x[..4], &[12.0, 0.0, 3.0, 6.0])?;
    same(
        &step(&four, &[vec![0], vec![3, 1], vec![2]], 0)?,
        &39.75,
        "Three folds hold the y [12], [6, 0] and [3]. Degree 0 predicts the mean of the other folds' rows: 3, 7.5 and 6. The errors are then 81, 29.25 and 9, and their mean is {b}. Your score is {a}.",
        "Each round makes one fit to the rows of all the other folds together, and takes its mean squared error on the one fold that is held out. The score is the mean of these errors.",
    )
}

pub fn best_degree(step: fn(&[usize], &[f64]) -> Result<usize>) -> Result<()> {
    let degrees = [10, 20, 30, 40];
    let best = step(&degrees, &[0.9, 0.4, 0.1, 0.6])?;
    holds(
        degrees.contains(&best),
        &best,
        "For the degrees [10, 20, 30, 40], your result is {a}, which is not one of them.",
        "The result is the entry of `degrees` at the index of the smallest score. The degrees may start above 0 and have gaps.",
    )?;
    let law = |scores: [f64; 4], expected: usize, idea| {
        let seen = format!(
            "For the degrees [10, 20, 30, 40] with the scores {scores:?}, you choose {{a}}, and the best is {{b}}."
        );
        same(&step(&degrees, &scores)?, &expected, &seen, idea)
    };
    for (scores, expected) in [
        ([0.9, 0.4, 0.1, 0.6], 30),
        ([5.0, 2.0, 3.0, 1.99], 40),
        ([0.1, 0.9, 0.3, 0.5], 10),
    ] {
        law(
            scores,
            expected,
            "A score is an error, so the best degree has the smallest score of the whole list. This holds even if the difference is tiny, and at any position in the list.",
        )?;
    }
    law(
        [0.9, 0.2, 0.2, 0.5],
        20,
        "If the smallest scores are equal, the lowest of those degrees is chosen, because it is the simplest model.",
    )
}

type Plot = fn(&[usize], &[f64], &[f64], usize) -> Result<Figure>;

pub fn plot(step: Plot) -> Result<()> {
    let (training, scores) = ([6.0, 3.0, 0.5], [7.0, 4.0, 90.0]);
    let figure = step(&[0, 2, 5], &training, &scores, 2)?;
    for (role, heights) in [
        (Role::TrainingError, training),
        (Role::ValidationError, scores),
    ] {
        let name = role.code();
        same(
            &series(&figure, role)?,
            &[[0.0, 2.0, 5.0], heights],
            &format!(
                "For the degrees [0, 2, 5] and the errors {heights:?}, your `{name}` series has {{a}}."
            ),
            "Each line has the degrees as its x values, and its own errors as its y values. `.log_y()` changes the axis, so the numbers stay as they are.",
        )?;
    }
    let marker = series(&figure, Role::named("chosen degree"))?;
    holds(
        marker.x.contains(&2.0),
        &marker,
        "For the degrees [0, 2, 5] and `best` = 2, your \"chosen degree\" series has {a}.",
        "`best` is already a degree, and not an index into the list. It is marked by a vertical line at that x.",
    )
}
