//! What feedback needs of a verdict, and the smaller part that scoring and the class page need.

use std::collections::HashMap;

use checker::{Picture, Status, StepVerdict, Verdict};
use explain::Findings;
use serde::{Deserialize, Serialize};

/// All that a student is told about one answer.
#[derive(Serialize, Deserialize)]
pub struct Judgement {
    pub verdict: Verdict,
    pub pictures: Vec<Picture>,
    /// These come later, and are cached separately.
    #[serde(skip)]
    pub findings: Findings,
}

impl From<checker::check::Judgement> for Judgement {
    fn from(mut checked: checker::check::Judgement) -> Self {
        checked.pictures.retain(|picture| picture.yours.is_some());
        Self {
            verdict: checked.verdict,
            pictures: checked.pictures,
            findings: Findings::default(),
        }
    }
}

/// By the lesson's id and the hash of the file. An error is the grader's, and not the student's.
pub type Verdicts<'a> = HashMap<(&'a str, &'a str), Result<Judged, String>>;

#[derive(Clone)]
pub struct Judged {
    pub status: Status,
    pub steps: Vec<JudgedStep>,
}

#[derive(Clone, Serialize)]
pub struct JudgedStep {
    pub status: Status,
    /// The id of the known mistake that it matches.
    pub mistake: Option<String>,
    /// A sentence on the known mistake, or else the whole diagnosis.
    #[serde(skip)]
    pub explanation: String,
    pub only_public: bool,
}

impl Judged {
    pub fn of(verdict: &Verdict) -> Self {
        let step = |step: &StepVerdict| {
            let message = step.message();
            let first = message.lines().next().filter(|_| step.mistake().is_some());
            let own_name = format!("`{}`: ", step.name);
            JudgedStep {
                status: step.status,
                mistake: step.mistake().map(Into::into),
                explanation: first
                    .unwrap_or(&message)
                    .trim_start_matches(&own_name)
                    .into(),
                only_public: step.is_only_public(),
            }
        };
        Self {
            status: verdict.status,
            steps: verdict.steps.iter().map(step).collect(),
        }
    }
}
