pub mod illustrations;
pub mod laws;

use anyhow::{Result, ensure};
use candle_core::Tensor;
use figure::Figure;
use polyreg::{Dataset, Puzzle, Rng, Surface, matrix, mse, normal, rng};

use probe::{Probe, call, fields, score};

const TRAINING_ROWS: usize = 120;
const FRESH_ROWS: usize = 400;
/// The most error on fresh rows that passes, in noise floors.
pub const PASS_MARK: f64 = 1.75;
/// Looser, so that a method which passed the public check does not lose its points to luck.
pub const HIDDEN_PASS_MARK: f64 = 2.25;
pub const PUBLIC_SEED: u64 = 2600;

pub fn plot(step: fn(&Dataset, &Tensor, usize) -> Result<Figure>, probe: &mut Probe) -> Result<()> {
    let cells = probe.numbers(&[2.0, -1.0, 0.0, 4.5, 7.0, 3.0]);
    let (x, y) = (matrix(&cells, 3, 2)?, probe.column(&[4.0, -1.5, 6.0])?);
    let (data, predicted, input) = (Dataset { x, y }, probe.column(&[3.0, 0.5, 2.0])?, 1);
    call!(probe, "three rows", step(&data, &predicted, input))?;
    for input in [0, probe.count(2, 2..=3)] {
        let n = probe.count(7, 5..=11);
        let mut draw = |columns| normal(probe.rng(), n, columns);
        let (x, y, predicted) = (draw(4)?, draw(1)?, draw(1)?);
        let data = Dataset { x, y };
        call!(probe, "four inputs", step(&data, &predicted, input))?;
    }
    Ok(())
}

/// One puzzle's rows. The step predicts them all: the training rows, and then the fresh ones.
pub struct Round {
    pub training: Dataset,
    pub x: Tensor,
    y: Tensor,
    truth: Tensor,
}

/// Mean squared errors, each as a multiple of the truth's own on the same rows.
#[derive(Clone, Copy, Debug)]
pub struct Errors {
    pub training: f64,
    pub fresh: f64,
}

impl Round {
    fn new(rng: &mut Rng) -> Result<Self> {
        let puzzle = Puzzle::new(rng);
        let training = puzzle.sample(TRAINING_ROWS, rng)?;
        let fresh = puzzle.sample(FRESH_ROWS, rng)?;
        let x = Tensor::cat(&[&training.x, &fresh.x], 0)?;
        Ok(Self {
            y: Tensor::cat(&[&training.y, &fresh.y], 0)?,
            truth: puzzle.truth(&x)?,
            training,
            x,
        })
    }

    fn errors(&self, predicted: &Tensor) -> Result<Errors> {
        let (shape, wanted) = (predicted.dims(), self.y.dims());
        ensure!(
            shape == wanted,
            "the predictions have shape {shape:?}, where {wanted:?} is expected: one for each row of `x`"
        );
        let error = |start, rows| {
            let of = |all: &Tensor| {
                mse(
                    &all.narrow(0, start, rows)?,
                    &self.y.narrow(0, start, rows)?,
                )
            };
            let ratio = of(predicted)? / of(&self.truth)?;
            anyhow::Ok(if ratio.is_nan() { f64::INFINITY } else { ratio })
        };
        Ok(Errors {
            training: error(0, TRAINING_ROWS)?,
            fresh: error(TRAINING_ROWS, FRESH_ROWS)?,
        })
    }
}

/// Three puzzles, of which the middle result counts, so that one draw's luck decides nothing.
pub struct Contest(pub [Round; 3]);

impl Contest {
    pub fn new(seed: u64) -> Result<Self> {
        let mut rng = rng(seed);
        let mut round = || Round::new(&mut rng);
        Ok(Self([round()?, round()?, round()?]))
    }

    pub fn enter(&self, method: impl Fn(&Dataset, &Tensor) -> Result<Tensor>) -> Result<Errors> {
        self.errors(&self.predictions(method)?)
    }

    fn predictions(
        &self,
        method: impl Fn(&Dataset, &Tensor) -> Result<Tensor>,
    ) -> Result<Vec<Tensor>> {
        self.0
            .iter()
            .map(|round| method(&round.training, &round.x))
            .collect()
    }

    fn errors(&self, predictions: &[Tensor]) -> Result<Errors> {
        let mut all = Vec::new();
        for (round, predicted) in self.0.iter().zip(predictions) {
            all.push(round.errors(predicted)?);
        }
        all.sort_by(|a, b| a.fresh.total_cmp(&b.fresh));
        Ok(all[1])
    }
}

impl Errors {
    pub fn diagnosis(self, pass_mark: f64) -> &'static str {
        // No puzzle's y varies enough for the plain mean to miss by this much.
        const BROKEN: f64 = 200.0;
        if self.fresh <= pass_mark {
            "good"
        } else if self.training > BROKEN || self.fresh.is_infinite() {
            "broken"
        } else if self.training > 1.0 {
            "underfit"
        } else {
            "overfit"
        }
    }
}

fn in_floors(error: f64) -> String {
    match error.is_finite() {
        true => format!("{error:.2} times the noise floor"),
        false => "not a finite number".into(),
    }
}

pub fn predict(step: fn(&Dataset, &Tensor) -> Result<Tensor>, probe: &mut Probe) -> Result<()> {
    let contest = Contest::new(probe.seed(PUBLIC_SEED))?;
    let pass_mark = probe.either(PASS_MARK, HIDDEN_PASS_MARK);
    let plain =
        |degree| contest.enter(|rows, x| Surface::fit(&rows.x, &rows.y, degree)?.predict(x));
    let (line, quartic) = (plain(1)?.fresh, plain(4)?.fresh);

    // All three rounds run within one recorded call, which shows the first one's arguments.
    let Round { training, x, .. } = &contest.0[0];
    let all_rounds = |_: &Dataset, _: &Tensor| contest.predictions(step);
    let label = "the first of three puzzles; the middle result counts";
    call!(probe, label, all_rounds(training, x), |predictions| {
        let errors = contest.errors(&predictions?)?;
        let Errors { training, fresh } = errors;
        // Rounded up, so that an error just over the pass mark is not shown as equal to it.
        let [training, fresh] = [training, (100.0 * fresh).ceil() / 100.0].map(in_floors);
        score(format!(
            "Your error on fresh rows is {fresh}. The pass mark is \
             {pass_mark} or less.\nOn the training rows it is {training}. For \
             comparison, on fresh rows a line has {line:.2} and plain degree 4 has {quartic:.2}."
        ))?;
        Ok(fields! { "the judgement of your model" => errors.diagnosis(pass_mark) })
    })
}
