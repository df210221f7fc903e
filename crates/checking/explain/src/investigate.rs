//! Investigates the wrong steps of a verdict, all within one time limit.

use std::{
    collections::HashMap,
    env,
    panic::resume_unwind,
    sync::{Mutex, mpsc},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use checker::{
    Cause, Harness, Status, StepVerdict, Verdict,
    cache::{Entry, Key},
    snapshot,
};
use course::{Lesson, Step, Suspects};
use sandbox::Cancelled;

use crate::{
    advice::{self, Advice},
    findings::{Findings, StepFindings, Suspect},
    search::{Search, locked},
    step_code::StepCode,
    trace::trace,
};

const SECONDS: f64 = 5.0;
/// The environment variable that gives a slow machine longer.
const SECONDS_VARIABLE: &str = "POLYLINGS_SEARCH_SECONDS";

/// Whether an investigation can add anything to the verdict.
pub fn is_worth_investigating(verdict: &Verdict) -> bool {
    verdict.status == Status::CompileError || verdict.steps.iter().any(StepVerdict::is_wrong)
}

pub struct Investigator {
    limit: Duration,
    /// By the code that was searched, since in a class many students write the same wrong step.
    searches: Mutex<HashMap<String, Searched>>,
}

#[derive(Clone)]
struct Searched {
    suspects: Vec<Suspect>,
    ran_out_of_time: bool,
    /// The number of each line of that code.
    lines: Vec<usize>,
}

impl Investigator {
    pub fn new() -> Result<Self> {
        let seconds = env::var(SECONDS_VARIABLE).map_or(Some(SECONDS), |text| text.parse().ok());
        let limit = seconds.and_then(|it| Duration::try_from_secs_f64(it).ok());
        let limit =
            limit.with_context(|| format!("{SECONDS_VARIABLE} has to be a number of seconds"))?;
        Ok(Self::with_limit(limit.min(Duration::from_secs(3600))))
    }

    pub fn with_limit(limit: Duration) -> Self {
        let searches = Mutex::default();
        Self { limit, searches }
    }

    /// The findings in `entry`. If there are none, or a shorter time limit than the present one
    /// stopped them, it calls `find` and stores the result.
    pub fn cached(
        &self,
        entry: &Entry,
        key: &Key,
        find: impl FnOnce() -> Result<Findings>,
    ) -> Result<Findings> {
        let is_complete = |it: &Findings| it.stopped_at.is_none_or(|limit| limit >= self.limit);
        if let Some(findings) = entry.get(key).filter(is_complete) {
            return Ok(findings);
        }
        let findings = find()?;
        entry.put(key, &findings)?;
        Ok(findings)
    }

    /// Only the advice, which is much quicker than the search. `verdict` is the one on `source`.
    pub fn advise(
        &self,
        harness: &Harness,
        lesson: &Lesson,
        source: &[u8],
        verdict: &Verdict,
    ) -> Result<Findings> {
        // Advice is part of the diagnosis, so a shorter search does not take it away.
        let limit = self.limit.max(Duration::from_secs_f64(SECONDS));
        let limited = harness.cancelled_by(harness.cancel().with_deadline(Instant::now() + limit));
        let advice = advice::advise(&limited, lesson, source, verdict)?;
        harness.cancel().check()?;
        let stopped_at = limited.cancel().is_set().then_some(self.limit);
        Ok(Findings {
            advice,
            steps: Vec::new(),
            stopped_at,
        })
    }

    /// Adds the suspects and the traces to the `findings` of [`advise`](Self::advise).
    pub fn investigate(
        &self,
        harness: &Harness,
        lesson: &Lesson,
        source: &[u8],
        verdict: &Verdict,
        mut findings: Findings,
    ) -> Result<Findings> {
        let end = Instant::now() + self.limit;
        let limited = harness.cancelled_by(harness.cancel().with_deadline(end));
        let source = verdict.compiling_source(source);
        let is_wanted = |step: &StepVerdict| match lesson.suspects {
            Suspects::Shown => true,
            // A hint is for one step, so that one gets all the time.
            Suspects::OnHint => verdict
                .current_step()
                .is_some_and(|it| it.name == step.name),
            Suspects::Never => false,
        };
        let mut wrong: Vec<_> = lesson.steps.iter().zip(&verdict.steps).collect();
        wrong.retain(|(_, it)| it.is_wrong() && is_wanted(it));

        for (done, &step) in wrong.iter().enumerate() {
            let code = StepCode::new(lesson, &step.0.name, &source, limited.cancel());
            let share = end.saturating_duration_since(Instant::now()) / (wrong.len() - done) as u32;
            let is_unexplained = findings
                .advice_on(&step.0.name)
                .all(Advice::leaves_cause_open);
            let wants_trace = is_unexplained && lesson.suspects == Suspects::Shown;
            findings.steps.push(match code {
                Some(code) => self.investigate_step(&limited, &code, step, share, wants_trace)?,
                None => StepFindings {
                    name: step.0.name.clone(),
                    ran_out_of_time: limited.cancel().is_set(),
                    ..StepFindings::default()
                },
            });
        }
        harness.cancel().check()?;
        let was_stopped =
            limited.cancel().is_set() || findings.steps.iter().any(|it| it.ran_out_of_time);
        findings.stopped_at = findings.stopped_at.or(was_stopped.then_some(self.limit));
        Ok(findings)
    }

    /// The trace is made if the search finds nothing. If the search is still running after half of
    /// its `time`, the trace is made beside it, so that there is time for it.
    fn investigate_step(
        &self,
        harness: &Harness,
        code: &StepCode,
        step: (&Step, &StepVerdict),
        time: Duration,
        wants_trace: bool,
    ) -> Result<StepFindings> {
        let (sender, found_a_line) = mpsc::channel();
        let (searched, traced) = thread::scope(|scope| {
            let tracer = scope.spawn(move || {
                let is_needed = found_a_line.recv_timeout(time / 2) != Ok(true);
                match is_needed && wants_trace {
                    true => trace(harness, code, step.1),
                    false => Ok(None),
                }
            });
            let searched = self.search(harness, code, step, time);
            let _ = sender.send(searched.as_ref().is_ok_and(|it| !it.suspects.is_empty()));
            (searched, tracer.join())
        });
        let (searched, traced) = (
            searched?,
            traced.unwrap_or_else(|panic| resume_unwind(panic)),
        );
        let trace = match traced {
            Err(error) if error.is::<Cancelled>() => None,
            traced => traced?,
        };
        Ok(StepFindings {
            name: step.0.name.clone(),
            trace: trace.filter(|_| searched.suspects.is_empty()),
            suspects: searched.suspects,
            ran_out_of_time: searched.ran_out_of_time,
        })
    }

    /// Answers that differ only in comments and in other steps share one search.
    fn search(
        &self,
        harness: &Harness,
        code: &StepCode,
        step: (&Step, &StepVerdict),
        time: Duration,
    ) -> Result<Searched> {
        let is_code =
            |(_, line): &(usize, &str)| !line.trim().is_empty() && !line.trim().starts_with("//");
        let (lines, text): (Vec<usize>, Vec<&str>) = (1..)
            .zip(code.tree.source().lines())
            .filter(is_code)
            .unzip();
        let key = format!("{} {}\n{}", code.lesson.id, step.0.name, text.join("\n"));
        if let Some(mut searched) = locked(&self.searches).get(&key).cloned() {
            for suspect in &mut searched.suspects {
                let index = searched
                    .lines
                    .partition_point(|&line| line < suspect.place.line);
                suspect.place.line = lines[index.min(lines.len() - 1)];
            }
            return Ok(searched);
        }
        let (suspects, ran_out_of_time) = search_within(harness, code, step, time)?;
        let searched = Searched {
            suspects,
            ran_out_of_time,
            lines,
        };
        locked(&self.searches).insert(key, searched.clone());
        Ok(searched)
    }
}

/// The suspects, and whether the `time` ran out before any was found.
fn search_within(
    harness: &Harness,
    code: &StepCode,
    (step, verdict): (&Step, &StepVerdict),
    time: Duration,
) -> Result<(Vec<Suspect>, bool)> {
    let until = |time| harness.cancel().with_deadline(Instant::now() + time);
    // Listing all the edits of a very long step would leave no time to try any.
    let (listing, searching) = (until(time / 4), until(time));
    let mut edits = match verdict.cause() {
        Some(Cause::Stopped(stop)) => advice::candle::edits(code, stop),
        _ => Vec::new(),
    };
    edits.extend(code.tree.edits(&|| listing.is_set()));
    let is_incomplete = listing.is_set();
    // The cause of a crash is often on the line of the crash.
    if let Some(place) = verdict.diagnosis.as_ref().and_then(|it| it.place.as_ref()) {
        let lines = code.tree.source().split_inclusive('\n').map(str::len);
        let end: usize = lines.clone().take(place.line).sum();
        let line = lines.take(place.line - 1).sum()..end;
        edits.sort_by_key(|edit| edit.cost - i32::from(line.contains(&edit.place.start)));
    }
    let search = Search {
        harness: &harness.cancelled_by(searching),
        code,
        step,
        verdict,
        expected: &snapshot::cases(code.lesson, &step.name)?,
        further: &snapshot::further_cases(code.lesson, &step.name)?,
        edits,
    };
    let (suspects, was_cancelled) = search.suspects()?;
    let ran_out_of_time = was_cancelled || is_incomplete && suspects.is_empty();
    Ok((suspects, ran_out_of_time))
}
