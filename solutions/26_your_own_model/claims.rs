use std::{cell::Cell, f64::consts::PI, sync::LazyLock};

use anyhow::Result;
use candle_core::Tensor;
use lessons::l26_your_own_model::{
    Contest, HIDDEN_PASS_MARK, PASS_MARK, PUBLIC_SEED, illustrations,
};
use polyreg::{
    Dataset, Puzzle, Scaler, Surface, elastic_net, least_squares, mse, products, rng, terms,
    with_ones,
};

use crate::page_says;

#[path = "../26_your_own_model.rs"]
mod lesson;

const PAGE: &str = "26_your_own_model";

type Method = fn(&Dataset, &Tensor) -> Result<Tensor>;

fn fit(rows: &Dataset, x: &Tensor, features: impl Fn(&Tensor) -> Result<Tensor>) -> Result<Tensor> {
    Ok(features(x)?.matmul(&least_squares(&features(&rows.x)?, &rows.y)?)?)
}

fn plain<const DEGREE: usize>(rows: &Dataset, x: &Tensor) -> Result<Tensor> {
    Surface::fit(&rows.x, &rows.y, DEGREE)?.predict(x)
}

fn without_the_useless_input(rows: &Dataset, x: &Tensor) -> Result<Tensor> {
    let mut kept = terms(4, 4)?;
    kept.retain(|term| !term.contains(&2));
    fit(rows, x, |x| products(x, &kept))
}

fn with_a_wave(rows: &Dataset, x: &Tensor) -> Result<Tensor> {
    fit(rows, x, |x| {
        let wave = (x.narrow(1, 1, 1)? * (PI / 200.0))?.cos()?;
        Ok(Tensor::cat(&[products(x, &terms(4, 2)?)?, wave], 1)?)
    })
}

fn as_the_last_hint_says(rows: &Dataset, x: &Tensor) -> Result<Tensor> {
    let kept = [terms(4, 2)?, vec![vec![1; 3], vec![1; 4]]].concat();
    let scaler = Scaler::fit(&rows.x)?;
    fit(rows, x, |x| products(&scaler.apply(x)?, &kept))
}

fn without_products(rows: &Dataset, x: &Tensor) -> Result<Tensor> {
    let mut kept = terms(4, 4)?;
    kept.retain(|term| term.first() == term.last());
    fit(rows, x, |x| products(x, &kept))
}

fn the_mean(rows: &Dataset, x: &Tensor) -> Result<Tensor> {
    Ok(rows.y.mean_keepdim(0)?.broadcast_as((x.dim(0)?, 1))?)
}

fn zero(_: &Dataset, x: &Tensor) -> Result<Tensor> {
    Ok(x.narrow(1, 0, 1)?.zeros_like()?)
}

/// Every term up to degree 4, standardised, with ridge (a share of 0) or the lasso (1).
fn penalised(rows: &Dataset, x: &Tensor, lambda: f64, l1_share: f64) -> Result<Tensor> {
    let (inputs, all) = (Scaler::fit(&rows.x)?, terms(4, 4)?);
    let raw = |x| products(&inputs.apply(x)?, &all[1..]);
    let scaler = Scaler::fit(&raw(&rows.x)?)?;
    let features = |x| with_ones(&scaler.apply(&raw(x)?)?);
    let weights = elastic_net(&features(&rows.x)?, &rows.y, lambda, l1_share)?;
    Ok(features(x)?.matmul(&weights)?)
}

/// The public contest and 200 hidden ones, each with its seed and its pass mark.
static CONTESTS: LazyLock<Vec<(u64, Contest, f64)>> = LazyLock::new(|| {
    let hidden = (1..=200).map(|seed| (seed, HIDDEN_PASS_MARK));
    let all = [(PUBLIC_SEED, PASS_MARK)].into_iter().chain(hidden);
    all.map(|(seed, mark)| (seed, Contest::new(seed).unwrap(), mark))
        .collect()
});

#[track_caller]
fn always(diagnosis: &str, methods: &[Method]) {
    for (i, method) in methods.iter().enumerate() {
        for (seed, contest, pass_mark) in CONTESTS.iter() {
            let errors = contest.enter(method).unwrap();
            let found = errors.diagnosis(*pass_mark);
            assert_eq!(found, diagnosis, "method {i}, seed {seed}: {errors:?}");
        }
    }
}

/// The errors on `training` and on `fresh` of every term up to `degree`.
fn plain_errors(training: &Dataset, fresh: &Dataset, degree: usize) -> Result<[f64; 2]> {
    let model = Surface::fit(&training.x, &training.y, degree)?;
    let error = |data: &Dataset| mse(&model.predict(&data.x)?, &data.y);
    Ok([error(training)?, error(fresh)?])
}

#[test]
fn sound_methods_always_pass() {
    always(
        "good",
        &[
            lesson::predict,
            |rows, x| penalised(rows, x, 0.07, 1.0),
            without_the_useless_input,
            with_a_wave,
            as_the_last_hint_says,
        ],
    );
}

#[test]
fn unsound_methods_always_get_their_diagnosis() {
    always(
        "underfit",
        &[
            the_mean,
            plain::<1>,
            plain::<2>,
            plain::<3>,
            without_products,
        ],
    );
    always("overfit", &[plain::<4>]);
    always("broken", &[zero, |rows, x| Ok((zero(rows, x)? / 0.0)?)]);
}

#[test]
fn the_public_answers_are_worth_nothing_on_hidden_seeds() -> Result<()> {
    let public = &CONTESTS[0].1;
    let known = Puzzle::new(&mut rng(PUBLIC_SEED));
    let remembered = public
        .0
        .iter()
        .map(|round| lesson::predict(&round.training, &round.x));
    let remembered: Vec<Tensor> = remembered.collect::<Result<_>>()?;
    // This test needs the true curve of the first public round, so check that it has it.
    let first = &public.0[0].training;
    assert!(mse(&known.truth(&first.x)?, &first.y)? < 1.5);
    for (_, contest, pass_mark) in &CONTESTS[1..] {
        let turn = Cell::new(0);
        let replayed =
            contest.enter(|_, _| Ok(remembered[turn.replace(turn.get() + 1)].clone()))?;
        let copied = contest.enter(|_, x| known.truth(x))?;
        assert!(replayed.fresh.min(copied.fresh) > 2.0 * pass_mark);
    }
    Ok(())
}

#[test]
fn the_page_has_the_rules_and_the_errors() -> Result<()> {
    assert_eq!(illustrations::PASS_MARK, PASS_MARK);
    page_says(PAGE, &format!("at most {PASS_MARK} times"));
    page_says(PAGE, &format!("allows {HIDDEN_PASS_MARK}"));
    for degree in 2..=4 {
        page_says(
            PAGE,
            &format!("{} at degree {degree}", terms(4, degree)?.len()),
        );
    }
    let (training, fresh, floor) = illustrations::draw(120, illustrations::SEED)?;
    let plain = |degree| plain_errors(&training, &fresh, degree);
    let ([_, line], [seen, unseen]) = (plain(1)?, plain(4)?);
    let ours = mse(&lesson::predict(&training, &fresh.x)?, &fresh.y)?;
    page_says(PAGE, &format!("Degree 1 has a test error of {line:.0}"));
    page_says(
        PAGE,
        &format!("{seen:.2} on its training rows and {unseen:.2} on the test rows"),
    );
    page_says(
        PAGE,
        &format!("a test error of {ours:.2}, where the floor is {floor:.2}"),
    );
    let ([seen_2, unseen_2], [seen_3, unseen_3]) = (plain(2)?, plain(3)?);
    assert!(floor < seen_3 && seen_3 < seen_2 && unseen < unseen_2 && unseen_2 < unseen_3);

    let (training, fresh, floor) = illustrations::draw(400, illustrations::SEED)?;
    let [low, high] = [2, 4].map(|degree| plain_errors(&training, &fresh, degree).unwrap()[1]);
    page_says(PAGE, &format!("falls to {high:.2}"));
    page_says(PAGE, &format!("stays at {low:.2}"));
    assert!(high < PASS_MARK * floor);
    Ok(())
}

#[test]
fn twenty_terms_without_bias_add_a_fifth_to_the_floor() -> Result<()> {
    let cubes = (0..4).map(|input| vec![input; 3]);
    let kept = [terms(4, 2)?, cubes.collect()].concat();
    let features = |x: &Tensor| {
        let wave = (x.narrow(1, 1, 1)? * (PI / 200.0))?.cos()?;
        Ok(Tensor::cat(&[products(x, &kept)?, wave], 1)?)
    };
    page_says(PAGE, &format!("a list of {} terms", kept.len() + 1));
    let mut means = [0.0; 2];
    for seed in 0..100 {
        let (training, fresh, _) = illustrations::draw(120, seed)?;
        for (mean, rows) in means.iter_mut().zip([&training, &fresh]) {
            *mean += mse(&fit(&training, &rows.x, features)?, &rows.y)? / 100.0;
        }
    }
    let [seen, unseen] = means;
    page_says(
        PAGE,
        &format!("About {seen:.1}</summary> No. That is the training"),
    );
    page_says(PAGE, &format!("About {unseen:.1}</summary> Yes."));
    Ok(())
}

#[test]
fn the_lasso_passes_where_ridge_cannot_and_a_wave_beats_both() -> Result<()> {
    let fresh = |lambda, l1_share| {
        let errors = CONTESTS[0]
            .1
            .enter(|rows, x| penalised(rows, x, lambda, l1_share));
        errors.unwrap().fresh
    };
    for lambda in [1e-5, 1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.1, 1.0] {
        assert!(fresh(lambda, 0.0) > PASS_MARK);
    }
    assert!(fresh(0.03, 1.0).max(fresh(0.1, 1.0)) < PASS_MARK);
    page_says(PAGE, "from λ = 0.03 to 0.1");
    assert!(CONTESTS[0].1.enter(with_a_wave)?.fresh < 1.2);
    Ok(())
}

#[test]
fn an_input_that_acts_through_a_product_can_look_useless() -> Result<()> {
    // Over many rows, input 3 has no more of a trend than the useless input 2.
    let (rows, ..) = illustrations::draw(20_000, illustrations::SEED)?;
    let total = mse(&the_mean(&rows, &rows.x)?, &rows.y)?;
    let left = |inputs: &[usize], degree| {
        let x = inputs.iter().map(|&j| rows.x.narrow(1, j, 1).unwrap());
        let x = Tensor::cat(&x.collect::<Vec<_>>(), 1)?;
        mse(&Surface::fit(&x, &rows.y, degree)?.predict(&x)?, &rows.y)
    };
    assert!(left(&[2], 2)? > 0.999 * total && left(&[3], 1)? > 0.999 * total);
    assert!(left(&[0, 1], 4)? > 3.0 * left(&[0, 1, 3], 4)?);
    Ok(())
}
