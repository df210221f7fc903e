//! Pairs an answer's plots with the reference's.

use figure::Figure;
use record::{Case, Value};
use serde::{Deserialize, Serialize};

const MOST_PICTURES: usize = 8;
const MOST_SERIES: usize = 100;
const MOST_POINTS: usize = 50_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Picture {
    /// Letters, digits, `_` and `-` only, so that it can name a file.
    pub name: String,
    pub caption: String,
    pub yours: Option<Figure>,
    pub target: Option<Figure>,
}

fn figure_of(case: &Case) -> Option<Figure> {
    let Value::Figure(figure) = &case.value else {
        return None;
    };
    let points: usize = figure.series.iter().map(|series| series.x.len()).sum();
    (figure.series.len() <= MOST_SERIES && points <= MOST_POINTS).then(|| Figure::clone(figure))
}

impl Picture {
    /// Each plot of the reference's `main` with the answer's of that name, then the answer's others.
    pub fn of_main(targets: &[Case], saved: &[Case]) -> Vec<Self> {
        let mut pictures: Vec<Self> = Vec::new();
        for (i, case) in targets.iter().chain(saved).enumerate() {
            let plain = |c: char| {
                if c.is_ascii_alphanumeric() || c == '-' {
                    c
                } else {
                    '_'
                }
            };
            let name: String = case.call.label.chars().take(60).map(plain).collect();
            let (figure, is_target) = (figure_of(case), i < targets.len());
            match pictures.iter().position(|picture| picture.name == name) {
                Some(known) => pictures[known].yours = figure,
                None if pictures.len() < MOST_PICTURES => pictures.push(Self {
                    caption: format!("`{name}`, from `main`"),
                    name,
                    yours: figure.clone().filter(|_| !is_target),
                    target: figure.filter(|_| is_target),
                }),
                None => {}
            }
        }
        pictures
    }

    /// The figures that a step returned for one of the checker's inputs, if it returns figures.
    pub(crate) fn of_step(step: &str, expected: &Case, actual: &Case) -> Option<Self> {
        Some(Self {
            name: format!("{step}_on_the_checkers_input"),
            caption: format!("Step `{step}`, on {}", expected.call.label),
            target: Some(figure_of(expected)?),
            yours: figure_of(actual),
        })
    }

    /// The answer's figure, with the target's ranges.
    pub fn yours_on_target_axes(&self) -> Option<Figure> {
        let yours = self.yours.clone()?;
        Some(match &self.target {
            Some(target) => yours.on_axes_of(target),
            None => yours,
        })
    }
}
