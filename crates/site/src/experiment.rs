//! A learner's compiled program, run again for each position of its sliders.

use anyhow::Result;
use checker::{Checker, Ending, Picture, Program, Run};
use course::Lesson;
use figure::Slider;
use pages::{escape, prose};
use serde_json::{Value, json};

pub struct Experiment<'a> {
    checker: Checker<'a>,
    /// `None` if `main` does not compile.
    program: Option<Program>,
    sliders: Vec<Slider>,
    finished: bool,
    /// What there is to show with every slider at its default.
    unmoved: String,
}

impl<'a> Experiment<'a> {
    pub fn new(checker: Checker<'a>, lesson: &Lesson) -> Result<Self> {
        let program = checker.experiment(lesson)?;
        let run = program
            .as_ref()
            .map(|it| checker.run_main(it, &[]))
            .transpose()?;
        let pictures = match &run {
            // Whoever has passed may change `main` as they like, and has no target to meet.
            Some(run) if checker.verdict(lesson)?.passed() => Picture::of_main(&[], &run.cases),
            _ => checker
                .verdict(lesson)
                .and_then(|_| checker.pictures(lesson))?,
        };
        Ok(Self {
            unmoved: shown(&pictures, run.as_ref())?,
            finished: run
                .as_ref()
                .is_some_and(|run| matches!(run.ending, Ending::Finished)),
            sliders: run.map(|run| run.sliders).unwrap_or_default(),
            checker,
            program,
        })
    }

    pub fn sliders(&self) -> Value {
        let described = |slider: &Slider| {
            let mut json = json!(slider);
            json["logarithmic"] = slider.is_logarithmic().into();
            json
        };
        json!({"sliders": self.sliders.iter().map(described).collect::<Value>(), "ran": self.finished})
    }

    /// The plots and the output, as HTML. It takes only its own sliders, and numbers in their range.
    pub fn run(&self, settings: &[(String, f64)]) -> Result<String> {
        let (variable, value) = Slider::environment(&self.sliders, settings)?;
        match &self.program {
            Some(program) if !settings.is_empty() => {
                let run = self.checker.run_main(program, &[(&variable, value)])?;
                shown(&Picture::of_main(&[], &run.cases), Some(&run))
            }
            _ => Ok(self.unmoved.clone()),
        }
    }
}

fn shown(pictures: &[Picture], run: Option<&Run>) -> Result<String> {
    let mut html = String::new();
    if let Some(why) = run.and_then(|run| why_it_stopped(&run.ending)) {
        html += &format!(
            "<p><code>main</code> did not get to its end. {}</p>",
            prose(&why)
        );
    }
    for picture in pictures {
        if let Some(plot) = pages::over_target(picture)? {
            let caption = prose(&picture.caption);
            html += &format!("<figure>{plot}<figcaption>{caption}</figcaption></figure>");
        }
    }
    if let Some(run) = run.filter(|run| !run.output.is_empty()) {
        html += &format!(
            "<details open><summary>What <code>main</code> printed</summary><pre>{}</pre></details>",
            escape(&run.output)
        );
    }
    Ok(html)
}

fn why_it_stopped(ending: &Ending) -> Option<String> {
    match ending {
        Ending::Finished => None,
        Ending::Stopped(stop) if stop.message.starts_with("not yet implemented") => {
            Some("It draws its plots here once the steps are written.".into())
        }
        Ending::Stopped(stop) => Some(format!("It stopped with: {:.400}", stop.message)),
        Ending::TimedOut(why) | Ending::Crashed(why) => Some(why.clone()),
    }
}
