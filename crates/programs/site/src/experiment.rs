//! A learner's compiled program, run again for each position of its sliders.

use anyhow::Result;
use checker::{Checker, Picture, Run, build::Program};
use course::{Lesson, Part};
use figure::Slider;
use pages::{escape, prose};
use serde_json::{Value, json};

/// Marks what the page hides until the prediction has been answered or skipped.
const RESULT: &str = " class=\"result\"";

pub struct Experiment<'a> {
    checker: Checker<'a>,
    /// `None` if `main` does not compile.
    program: Option<Program>,
    sliders: Vec<Slider>,
    /// With every slider at its default.
    unmoved: Option<Run>,
    unmoved_plots: Vec<String>,
    /// The lesson's Markdown, which gives the order of the plots.
    page: String,
}

impl<'a> Experiment<'a> {
    pub fn new(checker: Checker<'a>, lesson: &Lesson) -> Result<Self> {
        let program = checker.experiment(lesson)?;
        let run = program
            .as_ref()
            .map(|it| checker.run_main(it, None))
            .transpose()?;
        let passed = checker.verdict(lesson)?.passed();
        let checked = checker.pictures(lesson);
        let pictures = match &run {
            // Whoever has passed may change `main` as they like, and has no target to meet. An
            // untouched starter is never run by a check, but its `main` may draw all the same.
            Some(run) if passed || checked.is_empty() => Picture::of_main(&[], &run.cases),
            _ => checked,
        };
        let page = lesson.read(Part::Page).unwrap_or_default();
        Ok(Self {
            sliders: run.iter().flat_map(|run| run.sliders.clone()).collect(),
            unmoved_plots: plots(pictures, &page)?,
            unmoved: run,
            checker,
            program,
            page,
        })
    }

    pub fn sliders(&self) -> Value {
        let described = |slider: &Slider| {
            let mut json = json!(slider);
            json["logarithmic"] = slider.is_logarithmic().into();
            json
        };
        let ran = self.unmoved.as_ref().is_some_and(Run::finished);
        json!({"sliders": self.sliders.iter().map(described).collect::<Value>(), "ran": ran})
    }

    /// The plots and the output, as HTML. It takes only its own sliders, and numbers in their range.
    pub fn run(&self, settings: &[(String, f64)]) -> Result<String> {
        let variable = Slider::environment(&self.sliders, settings)?;
        match &self.program {
            Some(program) if !settings.is_empty() => {
                let run = self.checker.run_main(program, Some(variable))?;
                let mut plots = plots(Picture::of_main(&[], &run.cases), &self.page)?;
                // There may be room for only one, and it should be one that the sliders change.
                plots.sort_by_key(|plot| self.unmoved_plots.contains(plot));
                Ok(shown(&plots, Some(&run)))
            }
            _ => Ok(shown(&self.unmoved_plots, self.unmoved.as_ref())),
        }
    }
}

fn plots(mut pictures: Vec<Picture>, page: &str) -> Result<Vec<String>> {
    // One that the page does not show is the learner's own, or a wrong step's, and comes first.
    pictures.sort_by_key(|picture| page.find(&format!("/{}.svg", picture.name)));
    let mut plots = Vec::new();
    for picture in &pictures {
        if let Some(plot) = pages::over_target(picture)? {
            let caption = prose(&picture.caption);
            // A step's own plot is part of its diagnosis, and does not answer the prediction.
            let class = if picture.is_from_main() { RESULT } else { "" };
            plots.push(format!(
                "<figure{class}>{plot}<figcaption>{caption}</figcaption></figure>"
            ));
        }
    }
    Ok(plots)
}

fn shown(plots: &[String], run: Option<&Run>) -> String {
    let mut html = String::new();
    if let Some(why) = run.and_then(Run::why_main_stopped) {
        html += &format!("<p>{}</p>", prose(&why));
    }
    html += &plots.concat();
    if let Some(run) = run.filter(|run| !run.output.is_empty()) {
        html += &format!(
            "<details{RESULT} open><summary>What <code>main</code> printed</summary><pre>{}</pre></details>",
            escape(&run.output)
        );
    }
    html
}
