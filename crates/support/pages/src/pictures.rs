//! An answer's plots, with what is wrong in them laid over the target.

use anyhow::Result;
use checker::{Picture, compare::agree};
use course::Tolerance;
use figure::{Figure, Role, Series};
use record::Value;

use crate::{escape, prose};

/// A smaller difference could not be seen.
const VISIBLE: Tolerance = Tolerance {
    relative: 1e-4,
    absolute: 1e-10,
};

/// Each of the answer's plots beside its target.
pub fn pictures(pictures: &[Picture]) -> Result<String> {
    let pair = |picture: &Picture| {
        let blank = || "<div class=\"blank\">Not drawn</div>".into();
        let yours = over_target(picture)?.unwrap_or_else(blank);
        let mut panels = format!("<div><h4>Yours</h4>{yours}</div>");
        if let Some(target) = &picture.target {
            panels += &format!("<div><h4>Target</h4>{}</div>", plot(target)?);
        }
        let caption = prose(&picture.caption);
        Ok(format!(
            "<figure><figcaption>{caption}</figcaption><div class=\"pair\">{panels}</div></figure>"
        ))
    };
    pictures.iter().map(pair).collect()
}

/// The answer's plot, if it drew one, over the target's series that it misses.
pub fn over_target(picture: &Picture) -> Result<Option<String>> {
    let Some(yours) = picture.yours_on_target_axes() else {
        return Ok(None);
    };
    let wanted = picture.target.iter().flat_map(|target| &target.series);
    let is_missed = |series: &&Series| {
        series.role != Role::Note && !yours.series.iter().any(|own| look_alike(series, own))
    };
    let missed: Vec<Series> = wanted.filter(is_missed).cloned().collect();
    Ok(Some(image(&yours.to_small_svg(&missed)?, &yours.title)))
}

fn look_alike(a: &Series, b: &Series) -> bool {
    let alone = |series: &Series| Value::Figure(Box::new(Figure::default().with(series.clone())));
    a.role == b.role && agree(&alone(a), &alone(b), VISIBLE)
}

pub fn plot(figure: &Figure) -> Result<String> {
    Ok(image(&figure.to_small_svg(&[])?, &figure.title))
}

/// `svg` must be our own drawing, since it goes into the page as it is.
pub fn image(svg: &str, description: &str) -> String {
    let description = match description.trim() {
        "" => "A plot".into(),
        text => escape(text),
    };
    format!("<span class=\"plot\" role=\"img\" aria-label=\"{description}\">{svg}</span>")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_series_that_differ_are_laid_under_a_plot() {
        let figure = |x: &[f64], curve: &[f64]| {
            Figure::new("Two series")
                .with(Series::points(Role::Data, x, x))
                .with(Series::line(Role::Fit(1), &[0.0, 1.0], curve))
        };
        let marks = |yours| {
            let picture = Picture {
                name: String::new(),
                caption: String::new(),
                yours: Some(yours),
                target: Some(figure(&[0.0, 0.5, 1.0], &[0.0, 1.0])),
            };
            let svg = over_target(&picture).unwrap().unwrap();
            let pale = svg.lines().filter(|line| line.contains("#FAD66E"));
            pale.map(|line| line[1..5].to_string()).collect::<Vec<_>>()
        };
        assert!(marks(figure(&[1.0, 0.5, 0.0], &[0.0, 1.0 + 1e-9])).is_empty());
        // The rectangle is the legend's.
        assert_eq!(
            marks(figure(&[0.0, 0.5, 1.0], &[0.0, 0.9])),
            ["poly", "rect"]
        );
        assert_eq!(
            marks(figure(&[0.0], &[0.0, 1.0])),
            ["circ", "circ", "circ", "rect"]
        );
    }
}
