//! Pairs an answer's plots with the reference's.

use std::collections::BTreeSet;

use figure::Figure;
use record::{Case, Value};
use serde::{Deserialize, Serialize};

const MOST_PICTURES: usize = 8;
const MOST_SERIES: usize = 100;
const MOST_POINTS: usize = 50_000;
/// How the name of a step's picture ends.
const OF_A_STEP: &str = "_on_the_checkers_input";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Picture {
    /// Letters, digits, `_` and `-` only, so that it can name a file.
    pub name: String,
    pub caption: String,
    pub yours: Option<Figure>,
    pub target: Option<Figure>,
}

/// The case's figure, if it is one. One that is too large to keep is empty, and its title says so.
fn figure_of(case: &Case) -> Option<Figure> {
    let Value::Figure(figure) = &case.value else {
        return None;
    };
    let series = figure.series.len();
    let points: usize = figure.series.iter().map(|series| series.x.len()).sum();
    let too_many = |count, things, most| {
        Figure::new(format!(
            "Not drawn: {count} {things}, over the limit of {most}"
        ))
    };
    Some(if series > MOST_SERIES {
        too_many(series, "series", MOST_SERIES)
    } else if points > MOST_POINTS {
        too_many(points, "points", MOST_POINTS)
    } else {
        Figure::clone(figure)
    })
}

impl Picture {
    /// Pairs each plot of the solution's `main` with the answer's plot of the same name. The
    /// answer's other plots follow.
    pub fn of_main(targets: &[Case], saved: &[Case]) -> Vec<Self> {
        let (mut pictures, mut left_out) = (Vec::<Self>::new(), BTreeSet::new());
        for (i, case) in targets.iter().chain(saved).enumerate() {
            let plain = |c: char| match c.is_alphanumeric() || c == '-' {
                true => c,
                false => '_',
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
                None => _ = left_out.insert(name),
            }
        }
        if let (Some(last), count @ 1..) = (pictures.last_mut(), left_out.len()) {
            last.caption += &format!(
                ". There is no room for {count} more of its plots; `cargo xtask run` saves them all."
            );
        }
        pictures
    }

    /// The figures that a step returned for one of the checker's inputs, if it returns figures.
    pub(crate) fn of_step(step: &str, expected: &Case, actual: &Case) -> Option<Self> {
        Some(Self {
            name: format!("{step}{OF_A_STEP}"),
            caption: format!("Step `{step}`, on {}", expected.call.label),
            target: Some(figure_of(expected)?),
            yours: figure_of(actual),
        })
    }

    /// False if it shows a step's result on one of the checker's inputs.
    pub fn is_from_main(&self) -> bool {
        !self.name.ends_with(OF_A_STEP)
    }

    /// The answer's figure, with the target's ranges, widened so that they hide none of its points.
    pub fn yours_on_target_axes(&self) -> Option<Figure> {
        let yours = self.yours.clone()?;
        Some(match &self.target {
            Some(target) => yours.on_axes_of(target),
            None => yours,
        })
    }
}

#[cfg(test)]
mod tests {
    use figure::{Role, Series};
    use record::Call;

    use super::*;

    fn saved(name: &str, points: usize) -> Case {
        let x = vec![0.0; points];
        let figure = Figure::default().with(Series::points(Role::Data, &x, &x));
        let (label, inputs) = (name.into(), Vec::new());
        Case {
            call: Call { label, inputs },
            value: Value::Figure(Box::new(figure)),
        }
    }

    #[test]
    fn what_is_over_a_limit_is_counted() {
        let names = "α β c d e f g h i j j".split(' ');
        let cases: Vec<Case> = names.map(|name| saved(name, 50_001)).collect();
        let pictures = Picture::of_main(&[], &cases);
        assert_eq!(
            pictures[0].yours.as_ref().unwrap().title,
            "Not drawn: 50001 points, over the limit of 50000"
        );
        assert!(pictures[7].caption.contains("no room for 2 more"));
    }
}
