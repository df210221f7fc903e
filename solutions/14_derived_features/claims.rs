use anyhow::Result;
use candle_core::Tensor;
use lessons::l14_derived_features::illustrations;
use polyreg::{Dataset, Interval, Polynomial, least_squares, mse, values};

use crate::page_says;

#[path = "../14_derived_features.rs"]
mod lesson;

const PAGE: &str = "14_derived_features";

/// The errors inside and outside the training range.
type Errors = (f64, f64);

struct Contest {
    train: Dataset,
    test: Dataset,
}

impl Contest {
    fn new(seed: u64) -> Result<Self> {
        Self::at(25, 1.0, seed)
    }

    fn at(points: usize, frequency: f64, seed: u64) -> Result<Self> {
        Ok(Self {
            train: illustrations::sample(10.0, points, frequency, illustrations::SIGMA, seed)?,
            test: illustrations::sample(16.0, 800, frequency, illustrations::SIGMA, 43)?,
        })
    }

    fn polynomial(&self, degree: usize) -> Result<Errors> {
        self.score(&Polynomial::fit(&self.train.x, &self.train.y, degree)?.predict(&self.test.x)?)
    }

    fn score(&self, prediction: &Tensor) -> Result<Errors> {
        lesson::inside_and_outside(prediction, &self.test, Interval::of(&self.train.x)?)
    }

    fn with(&self, features: fn(&Tensor) -> Result<Tensor>) -> Result<Errors> {
        let weights = least_squares(&features(&self.train.x)?, &self.train.y)?;
        self.score(&features(&self.test.x)?.matmul(&weights)?)
    }

    fn best_polynomial(&self) -> Result<(usize, Errors)> {
        let mut all = Vec::new();
        for degree in 1..=16 {
            all.push((degree, self.polynomial(degree)?));
        }
        all.sort_by(|(_, a), (_, b)| a.0.total_cmp(&b.0));
        Ok(all[0])
    }
}

#[test]
fn the_page_has_the_numbers_of_main() -> Result<()> {
    let contest = Contest::new(7)?;
    let (weights, prediction) = lesson::fit_and_predict(&contest.train, &contest.test.x)?;
    let (w, (inside, outside)) = (values(&weights)?, contest.score(&prediction)?);
    page_says(PAGE, &format!("{:.2}, {:.2} and {:.2}", w[0], w[1], w[2]));
    page_says(PAGE, &format!("error is {inside:.3}"));
    page_says(PAGE, &format!("about {:.2}", illustrations::SIGMA.powi(2)));
    let (degree, rival) = contest.best_polynomial()?;
    page_says(
        PAGE,
        &format!("degree {degree}, has the larger error of {:.3}", rival.0),
    );
    let thousands = rival.1 / 1000.0;
    page_says(
        PAGE,
        &format!("of {outside:.3}, and the polynomial of degree {degree} about {thousands:.0},000"),
    );
    Ok(())
}

#[test]
fn the_right_features_beat_every_degree() -> Result<()> {
    let mut wins_inside = 0;
    for seed in 100..130 {
        let contest = Contest::new(seed)?;
        let (derived, (_, rival)) = (
            contest.with(lesson::derived_features)?,
            contest.best_polynomial()?,
        );
        assert!(rival.1 > 10.0 * derived.1);
        wins_inside += usize::from(derived.0 < rival.0);
    }
    assert!(wins_inside >= 27, "{wins_inside}");
    Ok(())
}

#[test]
fn wrong_features_lose_and_spare_ones_cost_little_inside() -> Result<()> {
    let faster = Contest::at(25, 1.2, 7)?;
    assert!(faster.with(lesson::derived_features)?.0 > 2.0 * faster.best_polynomial()?.1.0);

    let contest = Contest::new(7)?;
    let right = contest.with(lesson::derived_features)?;
    let spare = contest.with(|x| {
        Ok(Tensor::cat(
            &[
                lesson::derived_features(x)?,
                polyreg::powers(x, 4)?.narrow(1, 1, 4)?,
            ],
            1,
        )?)
    })?;
    assert!(spare.0 < 1.15 * right.0);
    assert_eq!((spare.1 / right.1 / 100.0).round(), 16.0);
    page_says(PAGE, "a factor of about 1,600");
    Ok(())
}

#[test]
fn more_points_cure_a_polynomial_only_inside() -> Result<()> {
    let (few, many) = (Contest::new(7)?, Contest::at(200, 1.0, 7)?);
    assert_eq!(few.polynomial(1)?.1.round(), 2.0);
    assert!(few.polynomial(16)?.0 > 1.5 * few.polynomial(6)?.0);
    let (derived, (_, best)) = (
        many.with(lesson::derived_features)?,
        many.best_polynomial()?,
    );
    assert!(many.polynomial(16)?.0 < 1.15 * best.0 && best.0 < 1.1 * derived.0);
    for degree in 1..=16 {
        assert!(many.polynomial(degree)?.1 > 4.0 * derived.1);
    }
    Ok(())
}

#[test]
fn a_cosine_lets_the_wave_shift() -> Result<()> {
    let x = Contest::new(7)?.train.x;
    let features = Tensor::cat(&[lesson::derived_features(&x)?, x.cos()?], 1)?;
    let y = (x + 1.0)?.sin()?;
    assert!(mse(&features.matmul(&least_squares(&features, &y)?)?, &y)? < 1e-24);
    Ok(())
}
