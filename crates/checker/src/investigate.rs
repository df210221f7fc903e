//! What follows a verdict: the search for a failing step's slip, and the trace of its values.

use std::{
    env,
    sync::PoisonError,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use course::{Side, Suspects};
use source::line_at;

use crate::{
    Clues, Diagnosis, Expected, Fingerprint, Known, Pair, Specimen, StepVerdict, Suspect, Verdict,
    Workbench, search::Search, snapshot,
};

/// For all the failing steps of a lesson. With the trace that may follow, it makes five seconds.
const SEARCH_SECONDS: f64 = 4.6;
/// The environment variable that gives a slow machine longer.
const SECONDS_VARIABLE: &str = "POLYLINGS_SEARCH_SECONDS";

/// What a search found, and the numbers of the lines of code that it saw.
pub(crate) struct Searched {
    suspects: Vec<Suspect>,
    lines: Vec<usize>,
}

impl Workbench {
    /// Adds to the `verdict` on `source`. No status changes.
    pub fn investigate(
        &self,
        expected: &Expected,
        side: Side,
        source: &[u8],
        verdict: &mut Verdict,
    ) -> Result<()> {
        let (lesson, started) = (&expected.lesson, Instant::now());
        let source = verdict.compiling_part(source);
        let mut open: Vec<_> = verdict
            .steps
            .iter_mut()
            .enumerate()
            .filter(|(_, it)| it.has_a_slip())
            .collect();
        open.retain(|_| lesson.suspects != Suspects::Never);
        let count = open.len() as u32;
        let seconds = env::var(SECONDS_VARIABLE).map_or(Ok(SEARCH_SECONDS), |text| text.parse());
        let time = seconds
            .ok()
            .and_then(|it| Duration::try_from_secs_f64(it.min(3600.0)).ok());
        let time =
            time.with_context(|| format!("{SECONDS_VARIABLE} has to be a number of seconds"))?;
        for (done, (index, step)) in (0..).zip(open) {
            let name = &lesson.steps[index].name;
            if let Some(specimen) = Specimen::new(lesson, name, &source) {
                let share = time.saturating_sub(started.elapsed()) / (count - done);
                self.investigate_step(expected, index, &specimen, &lesson.file(side), share, step)?;
            }
        }
        verdict.is_investigated = true;
        Ok(())
    }

    fn investigate_step(
        &self,
        expected: &Expected,
        index: usize,
        specimen: &Specimen,
        file: &str,
        time: Duration,
        verdict: &mut StepVerdict,
    ) -> Result<()> {
        let hurried = Self {
            deadline: Some(Instant::now() + time),
            ..self.brief()
        };
        let (step, cases) = (&expected.lesson.steps[index], &expected.steps[index]);
        let clues = snapshot::clues(&expected.lesson, &step.name)?;
        let Some(diagnosis) = &mut verdict.diagnosis else {
            return Ok(());
        };
        let case = diagnosis.input.as_ref().map_or(0, |input| input.case);
        let mut edits = specimen.tree.edits();
        // A crash is often on the line of its cause.
        if let Some(place) = &diagnosis.place {
            let is_there = |byte| line_at(specimen.tree.source(), byte) == place.line;
            edits.sort_by_cached_key(|edit| edit.cost - i32::from(is_there(edit.place.start)));
        }
        let search = Search {
            bench: &hurried,
            specimen,
            step,
            expected: cases,
            clues: &clues,
            case,
            edits,
        };
        verdict.suspects = self.search_once(expected, &search, file)?;
        if verdict.suspects.is_empty() {
            verdict.trace = self.trace_of(specimen, cases, &clues, case)?;
        }
        name_a_pair(expected, index, &clues, diagnosis)
    }

    /// Answers that differ only in comments and in other steps share one search.
    fn search_once(
        &self,
        expected: &Expected,
        search: &Search,
        file: &str,
    ) -> Result<Vec<Suspect>> {
        let is_code =
            |(_, line): &(usize, &str)| !line.trim().is_empty() && !line.trim().starts_with("//");
        let code = (1..)
            .zip(search.specimen.tree.source().lines())
            .filter(is_code);
        let (lines, code): (Vec<usize>, Vec<&str>) = code.unzip();
        let key = format!("{}\n{}", search.step.name, code.join("\n"));
        let searches = || {
            expected
                .searches
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if let Some(Searched {
            suspects,
            lines: theirs,
        }) = searches().get(&key)
        {
            let moved = |suspect: &Suspect| {
                let mut suspect = suspect.clone();
                suspect.place.line = lines[theirs.binary_search(&suspect.place.line).ok()?];
                Some(suspect)
            };
            return Ok(suspects.iter().filter_map(moved).collect());
        }
        let suspects = search.suspects(file)?;
        self.ensure_not_cancelled()?;
        searches().insert(
            key,
            Searched {
                suspects: suspects.clone(),
                lines,
            },
        );
        Ok(suspects)
    }
}

fn name_a_pair(
    expected: &Expected,
    index: usize,
    clues: &Clues,
    diagnosis: &mut Diagnosis,
) -> Result<()> {
    let step = &expected.lesson.steps[index];
    let found = clues
        .pairs
        .iter()
        .find(|pair| pair.first.matches(step, Pair::kept(&diagnosis.results)));
    if let (Some(pair), true) = (found, diagnosis.known.is_empty()) {
        let all = expected.mistakes()?;
        let known = |id: &String| {
            all.iter()
                .find(|it| it.id == *id && it.step == step.name)
                .map(Fingerprint::known)
        };
        diagnosis.known = [&pair.first.id, &pair.second]
            .into_iter()
            .filter_map(known)
            .collect::<Vec<Known>>();
    }
    Ok(())
}
