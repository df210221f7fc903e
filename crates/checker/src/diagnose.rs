//! Finds what can be said of a step from its run alone.

use anyhow::Result;

use crate::{
    Build, Cause, Diagnosis, Ending, Expected, Fingerprint, Input, Place, Run, Status, Workbench,
    compare::{self, across_cases, first_mismatch},
    step_status,
};

impl Workbench {
    /// For the step at `index`, whose `run` does not pass.
    pub(crate) fn diagnose(
        &self,
        expected: &Expected,
        build: &Build,
        index: usize,
        run: &Run,
    ) -> Result<Diagnosis> {
        let (step, cases) = (&expected.lesson.steps[index], &expected.steps[index]);
        if let Some(function) = run.handed_over(step) {
            return Ok(Cause::HandedOver(function.clone()).into());
        }
        let status = step_status(step, cases, run);
        let (case, cause) = match (
            first_mismatch(cases, &run.cases, step.tolerance),
            &run.ending,
        ) {
            (Some(mut found), _) => {
                let pattern = &mut found.differences[0].pattern;
                *pattern = pattern
                    .take()
                    .or_else(|| across_cases(cases, &run.cases, step.tolerance));
                (found.case, Cause::Differs(found.differences))
            }
            (_, Ending::Stopped(_)) if status == Status::Todo => (usize::MAX, Cause::Todo),
            (_, Ending::Stopped(stop)) => (run.cases.len(), Cause::Stopped(stop.clone())),
            (_, Ending::TimedOut(why) | Ending::Crashed(why)) => {
                (run.cases.len(), Cause::NoResult(why.clone()))
            }
            (_, Ending::Finished) => (
                run.cases.len(),
                Cause::NoResult("It did not answer every call.".into()),
            ),
        };
        let mut diagnosis = Diagnosis {
            input: cases.get(case).map(|failed| Input::new(case, &failed.call)),
            read_stdin: run.read_stdin,
            ..cause.into()
        };
        if let (Cause::Todo | Cause::Stopped(_), Ending::Stopped(stop)) =
            (&diagnosis.cause, &run.ending)
        {
            diagnosis.place = stop
                .line
                .and_then(|line| Place::new(&build.file, &build.source, line));
        }
        if matches!(status, Status::Failed | Status::Crashed) {
            diagnosis.results = Fingerprint::values_of(run);
            let known =
                Fingerprint::recognise(expected.mistakes()?, step, &diagnosis.results, case);
            diagnosis.known.extend(known);
        }
        let is_unexplained =
            diagnosis.known.is_empty() && matches!(diagnosis.cause, Cause::Differs(_));
        if let (Some(program), Ending::Finished) = (&build.program, &run.ending)
            && is_unexplained
        {
            let again = self.run(program, &step.name, None)?;
            let mut pairs = run.cases.iter().zip(&again.cases);
            diagnosis.varies =
                pairs.any(|(a, b)| compare::values_vary(&a.value, &b.value, step.tolerance));
        }
        Ok(diagnosis)
    }
}
