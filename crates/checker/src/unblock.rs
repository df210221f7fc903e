//! Charges a mistake once: runs a blocked step with the reference's version of what it calls.
//!
//! Such a program holds the solution and could read its own source, so nothing but a status is
//! taken from it.

use anyhow::Result;
use course::Side;

use crate::{Build, Expected, Outline, Status, Workbench, step_status, variants::only_needed};

#[derive(Clone, Copy)]
pub(crate) struct Retried {
    pub passes: bool,
    pub by_accident: bool,
}

impl Workbench {
    /// `None` without a reference, as in a learner's check.
    pub(crate) fn with_right_callees(
        &self,
        expected: &Expected,
        build: &Build,
        index: usize,
        callees: &[&String],
    ) -> Result<Option<Retried>> {
        let Some(reference) = &expected.reference else {
            return Ok(None);
        };
        let (lesson, step) = (&expected.lesson, &expected.lesson.steps[index]);
        let answer = only_needed(&build.salvaged, std::slice::from_ref(&&step.name));
        let source = spliced(&answer, &only_needed(&reference.source, callees), callees);
        let brief = self.brief();
        let attempt = brief.link(
            lesson,
            &lesson.file(Side::Exercises),
            &source,
            &[&step.name],
        )?;
        let mut retried = Retried {
            passes: attempt.program.is_some(),
            by_accident: attempt.report.is_unexplained(),
        };
        let hidden = (&reference.steps[index], Some(reference.seed));
        for (cases, seed) in [(&expected.steps[index], None), hidden] {
            if let (Some(program), true) = (&attempt.program, retried.passes) {
                let run = brief.run(program, &step.name, seed)?;
                retried.passes = step_status(step, cases, &run) == Status::Passed;
                retried.by_accident |= run.by_accident;
            }
        }
        Ok(Some(retried))
    }
}

/// `answer` with the solution's `callees` in place of its own. The rest of the solution is in a
/// private module, where the answer cannot call it.
fn spliced(answer: &str, solution: &str, callees: &[&String]) -> String {
    let mut text = answer.to_owned();
    for function in Outline::of(answer).functions.iter().rev() {
        if callees.contains(&&function.name) {
            text.replace_range(function.whole.clone(), "");
        }
    }
    let names: String = callees.iter().map(|name| format!("{name},")).collect();
    format!(
        "{text}\nmod __reference {{ mod private {{\n{solution}\n}} pub use private::{{{names}}}; }}\n\
         use __reference::{{{names}}};"
    )
}
