//! From verdicts, deadlines and the markers' decisions to points.
//!
//! A mark on a step comes first, then the lesson's late penalty, then a mark on the lesson, and
//! last a mark on the total.

use std::collections::HashMap;

use anyhow::Result;
use checker::{Status, StepVerdict, Verdict};

use crate::{
    archive::Archive,
    cases::Case,
    deadline::Lateness,
    grades::{
        Concern, Delay, Flag, LessonGrade, Outcome, QuestionGrade, StepGrade, StudentGrade,
        Written, by_item,
    },
    intake::{Answer, Handed, Platform},
    marks::Item,
    points::Points,
    questions::{answers_in, latest_answer},
    secret::sha256,
    settings::{Settings, Task},
};

/// What each different answer earns by its verdict, by its lesson's id and its hash.
pub type Verdicts<'a> = HashMap<(&'a str, &'a str), LessonGrade>;

impl LessonGrade {
    /// For a lesson that was not run. Only a grader error leaves it without a score.
    fn unjudged(task: Task, status: Outcome, reason: Option<String>) -> Self {
        Self {
            id: task.lesson.id.clone(),
            status,
            points: (status != Outcome::GraderError).then_some(Points::ZERO),
            max: task.max,
            reason,
            file: None,
            sha256: None,
            delay: Delay::default(),
            steps: Vec::new(),
        }
    }

    /// For a lesson that has no file to judge.
    pub fn without_answer(task: Task, handed: &Handed) -> Self {
        match handed {
            Handed::Failed(error) => {
                Self::unjudged(task, Outcome::GraderError, Some(error.clone()))
            }
            Handed::Unreadable(reason) => {
                Self::unjudged(task, Outcome::Unreadable, Some(reason.clone()))
            }
            _ => Self::unjudged(task, Outcome::Missing, None),
        }
    }

    /// A step's status alone decides its points. An error is ours.
    pub fn of(task: Task, verdict: Result<&Verdict, &anyhow::Error>) -> Self {
        let verdict = match verdict {
            Ok(verdict) => verdict,
            Err(error) => {
                return Self::unjudged(task, Outcome::GraderError, Some(format!("{error:#}")));
            }
        };
        let grade = |(i, step): (usize, &StepVerdict)| {
            let max = task.max.share(i, verdict.steps.len());
            let told = step
                .diagnosis
                .as_ref()
                .filter(|_| step.mistake().is_some())
                .map(|told| {
                    // A plot's mistake is told by what was seen of it.
                    [told.explanations(), told.observations(&step.name)].concat()
                });
            let told = told.into_iter().flatten().next().unwrap_or_default();
            StepGrade {
                name: step.name.clone(),
                status: step.status,
                points: if step.status == Status::Passed {
                    max
                } else {
                    Points::ZERO
                },
                max,
                mistake: step.mistake().map(Into::into),
                explanation: told
                    .trim_start_matches(&format!("`{}`: ", step.name))
                    .into(),
                only_public: step.is_only_public(),
            }
        };
        let steps: Vec<StepGrade> = verdict.steps.iter().enumerate().map(grade).collect();
        Self {
            points: Some(steps.iter().map(|step| step.points).sum()),
            steps,
            ..Self::unjudged(task, Outcome::of(verdict.status), None)
        }
    }
}

impl Case<'_> {
    pub fn grade(
        &self,
        settings: &Settings,
        verdicts: &Verdicts,
        archive: &Archive,
    ) -> Result<StudentGrade> {
        let lessons = settings
            .tasks
            .iter()
            .map(|task| self.lesson(*task, settings, verdicts));
        let lessons: Vec<LessonGrade> = lessons.collect();
        let questions = self.questions(settings, archive)?;
        let parts = (lessons.iter().map(|lesson| (lesson.points, lesson.delay))).chain(
            questions
                .iter()
                .map(|question| (question.points, question.delay)),
        );
        let total = self.decided(&Item::Total, parts.clone().map(|(points, _)| points).sum());
        let student = &self.student;
        let mut grade = StudentGrade {
            student: student.id.clone(),
            name: student.name.clone(),
            platform: student.platform,
            group: student.group.clone(),
            handed_in: !student.owners.is_empty(),
            late: parts
                .into_iter()
                .any(|(_, delay)| delay.lateness != Lateness::OnTime),
            total: total.filter(|_| self.decisions.faults.is_empty()),
            max: settings.max(),
            feedback: format!("feedback/{}.html", self.file_name),
            notes: self.work.notes.clone(),
            flags: student.flags.clone(),
            marks: self.decisions.marks.clone(),
            lessons,
            questions,
            documents: self.work.documents.clone(),
        };
        grade.flags.extend(self.flags(&grade, settings));
        Ok(grade)
    }

    fn decided(&self, item: &Item, earned: Option<Points>) -> Option<Points> {
        self.decisions
            .apply(item, earned)
            .map(|points| points.max(Points::ZERO))
    }

    /// What is left of `earned` if `answer` was late.
    fn delayed(
        &self,
        answer: Option<&Answer>,
        earned: Option<Points>,
        settings: &Settings,
    ) -> (Option<Points>, Delay) {
        let deadline = self.extension.or(settings.deadline.as_ref());
        let lateness = answer
            .map(|answer| Lateness::of(answer, deadline))
            .unwrap_or_default();
        let percent = settings.penalty_per_day * f64::from(lateness.days());
        let (left, penalty) = earned.map(|earned| earned.less(percent)).unzip();
        (
            left,
            Delay {
                lateness,
                days_late: lateness.days(),
                penalty: penalty.unwrap_or_default(),
            },
        )
    }

    fn lesson(&self, task: Task, settings: &Settings, verdicts: &Verdicts) -> LessonGrade {
        let (id, handed) = (&task.lesson.id, &self.work.lessons[&task.lesson.id]);
        let mut grade = match handed {
            Handed::In(answer) => LessonGrade {
                file: Some(answer.path.clone()),
                sha256: Some(answer.sha256.clone()),
                ..verdicts[&(&**id, &*answer.sha256)].clone()
            },
            _ => LessonGrade::without_answer(task, handed),
        };
        let mut earned = Points::ZERO;
        for (i, step) in task.lesson.steps.iter().enumerate() {
            let by_verdict = grade.steps.get(i).map_or(Points::ZERO, |step| step.points);
            let item = Item::Step(id.clone(), step.name.clone());
            let points = self
                .decisions
                .apply(&item, Some(by_verdict))
                .unwrap_or_default();
            earned = earned + points;
            grade
                .steps
                .get_mut(i)
                .into_iter()
                .for_each(|step| step.points = points);
        }
        let earned = grade.points.map(|_| earned.max(Points::ZERO));
        let (item, (left, delay)) = (
            Item::Lesson(id.clone()),
            self.delayed(handed.answer(), earned, settings),
        );
        grade.points = self.decided(&item, left);
        grade.delay = delay;
        if self
            .decisions
            .sets(&item)
            .or(self.decisions.sets(&Item::Total))
            .is_some()
        {
            grade.delay.penalty = Points::ZERO;
        }
        grade
    }

    fn questions(&self, settings: &Settings, archive: &Archive) -> Result<Vec<QuestionGrade>> {
        let read = |file: &Answer| {
            Ok(answers_in(
                &archive.text(&file.sha256)?,
                &settings.questions,
            ))
        };
        let files = &self.work.written;
        let answers = files.iter().map(read).collect::<Result<Vec<_>>>()?;
        let is_unread =
            |handed: &Handed| matches!(handed, Handed::Unreadable(_) | Handed::Failed(_));
        let may_be_elsewhere = !self.work.documents.is_empty()
            || self.work.has_unopened
            || self.work.lessons.values().any(is_unread);
        let grades = settings.questions.iter().map(|question| {
            let item = Item::Question(question.id.clone());
            let (answer, file) = latest_answer(question, files, &answers).unzip();
            let answer = answer.unwrap_or_default();
            let status = match self.decisions.sets(&item) {
                Some(_) => Written::Marked,
                None if answer.is_empty() && !may_be_elsewhere => Written::NoAnswer,
                None => Written::Unmarked,
            };
            let earned = self.decided(&item, (status == Written::NoAnswer).then_some(Points::ZERO));
            let (points, delay) = self.delayed(file.as_ref(), earned, settings);
            let sha256 = (!answer.is_empty()).then(|| sha256(&answer));
            QuestionGrade {
                id: question.id.clone(),
                status,
                points,
                max: question.points,
                sha256,
                delay,
                answer,
            }
        });
        Ok(grades.collect())
    }

    fn flags(&self, grade: &StudentGrade, settings: &Settings) -> Vec<Flag> {
        let mut flags = Vec::new();
        let mut add = |concern, texts: Vec<String>| {
            flags.extend((!texts.is_empty()).then(|| Flag::new(concern, texts.join("; "))));
        };
        let lessons = |is_of_concern: &dyn Fn(&LessonGrade) -> bool| {
            let lessons = grade.lessons.iter().filter(|lesson| is_of_concern(lesson));
            by_item(lessons.map(|lesson| (&*lesson.id, lesson.remark())))
        };
        let questions = |status, remark: &str| {
            let questions = grade
                .questions
                .iter()
                .filter(|question| question.status == status);
            by_item(questions.map(|question| (&*question.id, remark.into())))
        };
        add(Concern::NoScore, self.decisions.faults.clone());
        add(Concern::Marks, self.decisions.doubts.clone());
        if !grade.handed_in {
            add(Concern::Missing, grade.shortfalls());
            return flags;
        }
        add(Concern::NoScore, lessons(&|lesson| lesson.points.is_none()));
        add(
            Concern::Unreadable,
            lessons(&|lesson| lesson.status == Outcome::Unreadable),
        );
        add(
            Concern::OnlyPublic,
            lessons(&|lesson| lesson.steps.iter().any(|step| step.only_public)),
        );
        add(
            Concern::Files,
            if self.work.is_doubtful {
                grade.notes.clone()
            } else {
                Vec::new()
            },
        );
        add(
            Concern::Unmarked,
            questions(Written::Unmarked, "not marked yet"),
        );
        add(
            Concern::CompileError,
            lessons(&|lesson| {
                lesson.status == Outcome::CompileError
                    || lesson
                        .steps
                        .iter()
                        .any(|step| step.status == Status::CompileError)
            }),
        );
        let zeros = grade
            .lessons
            .iter()
            .filter(|lesson| lesson.file.is_some() && lesson.max > Points::ZERO);
        let zeros = zeros.filter(|lesson| lesson.points == Some(Points::ZERO));
        add(
            Concern::Zero,
            match grade.total == Some(Points::ZERO) {
                true => vec!["0 in all".into()],
                false => by_item(zeros.map(|lesson| (&*lesson.id, "no points".into()))),
            },
        );
        let missing = lessons(&|lesson| lesson.status == Outcome::Missing);
        add(
            Concern::Missing,
            [missing, questions(Written::NoAnswer, "no answer, so 0")].concat(),
        );
        let mut late = grade.delays();
        let is_undated = grade
            .lessons
            .iter()
            .any(|lesson| lesson.delay.lateness == Lateness::Flagged);
        if is_undated && (settings.penalty_per_day > 0.0 || self.extension.is_some()) {
            late.push(
                "the export does not say when it came, so no penalty or extension was applied"
                    .into(),
            );
        }
        add(Concern::Late, late);
        if self.work.has_twin_times && grade.platform == Platform::Moodle {
            add(Concern::Files, vec!["two different uploads have one time: give each export with a worksheet that was downloaded with it".into()]);
        }
        flags
    }
}
