//! The illustrations of lesson 12.

use anyhow::Result;
use figure::{Figure, Role, Series};
use polyreg::{Dataset, values};

/// Draws which rows are held out in each round.
pub fn rounds(data: &Dataset, folds: &[Vec<usize>]) -> Result<()> {
    let x = values(&data.x)?;
    let mut figure = Figure::new("Every row is held out exactly once")
        .x_label("x")
        .y_label("round")
        .y_range(0.2, folds.len() as f64 + 0.8);
    for (role, held_out) in [(Role::Data, false), (Role::named("held out"), true)] {
        let (mut across, mut rounds) = (Vec::new(), Vec::new());
        for (round, fold) in folds.iter().enumerate() {
            for row in (0..x.len()).filter(|row| fold.contains(row) == held_out) {
                across.push(x[row]);
                rounds.push((round + 1) as f64);
            }
        }
        let series = Series::points(role, &across, &rounds);
        figure = figure.with(match held_out {
            true => series.colour(213, 94, 0),
            false => series.colour(190, 190, 190).label("fitted"),
        });
    }
    figure.save("12_folds")
}

/// Saves the learner's plot of the scores, with another title if the `best` degree is at one end.
pub fn save_scores(mut figure: Figure, degrees: &[usize], best: usize) -> Result<()> {
    if [degrees.first(), degrees.last()].contains(&Some(&best)) {
        figure.title = "The validation error is lowest at one end".into();
    }
    figure.save("12_scores")
}
