//! The verdict and the hints, for the panel beside a lesson.

use anyhow::Result;
use checker::{Checker, Status, Verdict};
use course::{Course, Lesson};
use explain::{Findings, advise, explain, hints};
use pages::{badge, escape, prose, prose_and_code};
use serde::Serialize;

use crate::views;

#[derive(Serialize)]
pub struct Panel {
    passed: bool,
    /// The line that is always in view.
    status: String,
    verdict: String,
    /// The links at the end of the lesson.
    next: String,
    /// `None` if they are not known yet.
    hints: Option<Hints>,
}

#[derive(Default, Serialize)]
struct Hints {
    html: String,
    more: bool,
}

impl Panel {
    pub fn quick(checker: &Checker, lesson: &Lesson) -> Result<Self> {
        let verdict = checker.verdict(lesson)?;
        Ok(Self::of(
            checker.course,
            lesson,
            verdict,
            &Findings::default(),
        ))
    }

    pub fn with_advice(checker: &Checker, lesson: &Lesson) -> Result<Self> {
        let (verdict, findings) = advise(checker, lesson)?;
        Ok(Self::of(checker.course, lesson, verdict, &findings))
    }

    /// With the suspect lines, the traced values and the hints.
    pub fn full(checker: &Checker, lesson: &Lesson) -> Result<Self> {
        let (verdict, mut findings) = explain(checker, lesson)?;
        for step in findings.steps.iter_mut().filter(|it| it.trace.is_none()) {
            step.trace = explain::trace(checker, lesson, &step.name)?;
        }
        let panel = Self::of(checker.course, lesson, verdict, &findings);
        let given = hints::given(checker, lesson)?.map(|hints| Hints::of(&hints));
        Ok(Self {
            hints: Some(given.unwrap_or_default()),
            ..panel
        })
    }

    fn of(course: &Course, lesson: &Lesson, mut verdict: Verdict, findings: &Findings) -> Self {
        // The experiment shows what `main` prints, wherever the sliders are.
        verdict.output.clear();
        let done = verdict
            .steps
            .iter()
            .filter(|it| it.status == Status::Passed);
        let next = views::next(course, lesson);
        let news = match hints::step(&verdict) {
            Some(step) => prose(&match findings.suspects(&step.name).first() {
                Some(suspect) => format!("`{}` · look at line {}", step.name, suspect.place.line),
                None => format!(
                    "`{}` · {} of {} steps pass",
                    step.name,
                    done.count(),
                    verdict.steps.len()
                ),
            }),
            None if verdict.passed() => next.clone(),
            None => "Start with the first error.".into(),
        };
        Self {
            passed: verdict.passed(),
            status: format!("{} {news}", badge(verdict.status)),
            verdict: pages::verdict(&verdict, findings),
            next,
            hints: verdict.passed().then(Hints::default),
        }
    }
}

impl Hints {
    fn of(hints: &hints::Hints) -> Self {
        let item = |hint: &String| format!("<li>{}</li>", prose_and_code(hint));
        let html = match hints.shown.len() {
            0 => String::new(),
            count => format!(
                "<h2>Hints for <code>{}</code>: {count} of {}</h2><ol>{}</ol>",
                escape(&hints.step),
                hints.in_all,
                hints.shown.iter().map(item).collect::<String>()
            ),
        };
        let more = hints.shown.len() < hints.in_all;
        Self { html, more }
    }
}
