//! Properties of random histories of exports, rosters, marks and withdrawals, on every platform.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::world::{DEADLINE, Run, World};
use crate::{base::points::Points, score::Entry};

/// Two have one name, and two names are anagrams. The last two are a group.
const NAMES: [(&str, &str); 6] = [
    ("Amy", "Li"),
    ("May", "Li"),
    ("Jane", "Doe"),
    ("Jane", "Doe"),
    ("Al", "Ng"),
    ("Di", "Oz"),
];
const GROUP: [usize; 2] = [4, 5];
const LAST_DAY_ON_TIME: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lms {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Clones,
}

#[derive(Clone, Debug)]
struct Upload {
    student: usize,
    lesson: usize,
    content: String,
    /// Whose id the file's own name imitates, if anyone's.
    imitates: Option<usize>,
}

#[derive(Clone, Debug)]
enum Step {
    /// With a roster of the same day, or without one.
    Export(Vec<Upload>, bool),
    /// For each student, whether it lists them and what grade it has.
    Roster(Vec<(bool, &'static str)>),
    Mark(usize, &'static str),
    /// Withdraws or restores what the step at this place gave, if it gave anything.
    Withdrawal(usize, bool),
}

fn id(student: usize) -> usize {
    501 + student
}

impl Lms {
    /// Brightspace has only names to go by, so there two namesakes are graded by their aliases.
    fn world(self) -> World {
        let aliases = if self == Self::Brightspace {
            "[aliases]\n3 = 503\n4 = 504"
        } else {
            ""
        };
        World::new(
            DEADLINE,
            &format!("2 = 10\n[groups]\nOwls = [505, 506]\n{aliases}"),
        )
    }

    fn path(self, upload: &Upload, day: usize, number: usize) -> String {
        let prefix = |student: usize| {
            let ((given, family), id) = (NAMES[student], id(student));
            let late = if day > LAST_DAY_ON_TIME { "_LATE" } else { "" };
            match self {
                Self::Canvas => format!(
                    "{}{late}_{id}_{}_",
                    format!("{family}{given}").to_lowercase(),
                    1000 * day + number
                ),
                Self::Moodle => format!("{given} {family}_{id}_assignsubmission_file_"),
                Self::Blackboard => format!("Set_1_{id}_attempt_2024-09-{day}-10-00-00_"),
                Self::Brightspace => format!(
                    "{}-7 - {given} {family} - Sep {day}, 2024 935 PM - ",
                    student + 1
                ),
                Self::Clones => format!("set-1-user-{id}/"),
            }
        };
        let file = ["*", "02_fit_cubic.rs"][upload.lesson];
        format!(
            "{}{}{file}",
            prefix(upload.student),
            upload.imitates.map(prefix).unwrap_or_default()
        )
    }

    /// `days` has the day of each student's latest upload.
    fn roster(self, rows: &[(bool, &str)], days: &BTreeMap<usize, usize>, serial: usize) -> String {
        let mut text = String::from(match self {
            Self::Canvas => "Student,ID,Section,Set 1 (8)",
            Self::Moodle => "Identifier,Full name,Grade,Maximum grade,Last modified (submission)",
            Self::Blackboard => "Username,Set 1 [Total Pts: 20 Score] |4",
            Self::Brightspace => {
                "Username,First Name,Last Name,Set 1 Points Grade,End-of-Line Indicator"
            }
            Self::Clones => "identifier,github_username,Set 1",
        });
        // No two rosters are the same file, so that withdrawing one leaves the others.
        text += &format!(",Quiz {serial}\n");
        for (student, (_, grade)) in rows.iter().enumerate().filter(|(i, row)| row.0 || *i == 0) {
            let ((given, family), id) = (NAMES[student], id(student));
            let time = days
                .get(&student)
                .map_or("-".into(), |day| format!("2024-09-{day} 10:00"));
            text += &match self {
                Self::Canvas => format!("\"{family}, {given}\",{id},A,{grade},\n"),
                Self::Moodle => format!("Participant {id},{given} {family},{grade},20,{time},\n"),
                Self::Blackboard => format!("{id},{grade},\n"),
                Self::Brightspace => format!("#{id},{given},{family},{grade},#,\n"),
                Self::Clones => format!("{id},user-{id},{grade},\n"),
            };
        }
        text
    }
}

/// A history that is played one day at a time, with a run of the grader after each step.
struct Term {
    lms: Lms,
    world: World,
    days: BTreeMap<usize, usize>,
    /// The names of the files that each step gave.
    given: Vec<Vec<String>>,
}

impl Term {
    /// `is_kept` chooses the uploads that are handed in.
    fn played(lms: Lms, steps: &[Step], is_kept: impl Fn(&Upload) -> bool) -> (Self, Run) {
        let mut term = Self {
            lms,
            world: lms.world(),
            days: BTreeMap::new(),
            given: Vec::new(),
        };
        term.world.marks = "student,item,points,adjust\n".into();
        term.world
            .roster("first.csv", &lms.roster(&[(true, ""); 6], &term.days, 99));
        let mut run = term.world.run();
        for step in steps {
            run = term.play(step, 17 + term.given.len(), &is_kept);
        }
        (term, run)
    }

    fn play(&mut self, step: &Step, day: usize, is_kept: impl Fn(&Upload) -> bool) -> Run {
        let (lms, mut given, mut rows) = (self.lms, Vec::new(), None);
        match step {
            Step::Export(uploads, has_roster) => {
                let kept = uploads.iter().enumerate().filter(|it| is_kept(it.1));
                let mut entries: BTreeMap<_, _> = kept
                    .clone()
                    .map(|(i, it)| (lms.path(it, day, i), it.content.clone()))
                    .collect();
                self.days.extend(kept.map(|it| (it.1.student, day)));
                // A visitor keeps the export from being empty, or the same as another.
                entries.insert(format!("visitor/{day}.pdf"), String::new());
                given.push(format!("{day}.zip"));
                self.world
                    .export(&given[0], &entries.into_iter().collect::<Vec<_>>());
                rows = has_roster.then(|| vec![(true, ""); 6]);
            }
            Step::Roster(listed) => rows = Some(listed.clone()),
            Step::Mark(student, row) => self.world.marks += &format!("{},{row}\n", id(*student)),
            Step::Withdrawal(place, is_withdrawn) => {
                for name in self.given.get(*place).into_iter().flatten() {
                    self.world.withdraw(name, *is_withdrawn);
                }
            }
        }
        if let Some(rows) = rows {
            given.push(format!("{day}.csv"));
            self.world
                .roster(&format!("{day}.csv"), &lms.roster(&rows, &self.days, day));
        }
        self.given.push(given);
        self.world.run()
    }
}

type Grade = (Option<Points>, Vec<Option<Points>>, Entry);

/// A student's total, their lessons' points, and what the import file does for them.
fn grade(run: &Run, student: usize) -> Option<Grade> {
    let found = run
        .book
        .students
        .iter()
        .find(|it| it.student == id(student).to_string())?;
    Some((
        found.total,
        found.lessons.iter().map(|it| it.points).collect(),
        found.entry,
    ))
}

fn uploads() -> impl Strategy<Value = Vec<Upload>> {
    let content =
        prop_oneof![5 => "[01]{4}( a)?", 1 => Just("pub fn plot() { todo!() }".to_string())];
    let upload = (
        0..6_usize,
        0..2_usize,
        content,
        prop::option::weighted(0.3, 0..6_usize),
    );
    let upload = upload.prop_map(|(student, lesson, content, imitates)| Upload {
        student,
        lesson,
        content,
        imitates,
    });
    prop::collection::vec(upload, 1..6)
}

fn addition() -> impl Strategy<Value = Step> {
    let cell = prop::sample::select(vec!["", "", "", "0", "5", "7.5", "10"]);
    prop_oneof![
        2 => (uploads(), prop::bool::weighted(0.8)).prop_map(|(uploads, has_roster)| Step::Export(uploads, has_roster)),
        1 => prop::collection::vec((prop::bool::weighted(0.8), cell), 6).prop_map(Step::Roster),
    ]
}

fn history() -> impl Strategy<Value = (Lms, Vec<Step>)> {
    let mark = prop::sample::select(vec![
        "1,,1",
        "2,6,",
        "total,,-2",
        "total,12,",
        "1/grid,0,",
        "1/plot,2,",
    ]);
    let step = prop_oneof![
        4 => addition(),
        1 => (0..6_usize, mark).prop_map(|(student, row)| Step::Mark(student, row)),
        1 => (0..5_usize, prop::bool::weighted(0.7)).prop_map(|(place, is_withdrawn)| Step::Withdrawal(place, is_withdrawn)),
    ];
    let all = vec![
        Lms::Canvas,
        Lms::Moodle,
        Lms::Blackboard,
        Lms::Brightspace,
        Lms::Clones,
    ];
    (prop::sample::select(all), prop::collection::vec(step, 1..9))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, ..fixture::seeded() })]

    #[test]
    fn no_upload_changes_a_grade_outside_its_group((lms, steps) in history(), student in 0..6_usize) {
        let (_, with) = Term::played(lms, &steps, |_| true);
        let (_, without) = Term::played(lms, &steps, |upload| upload.student != student);
        let is_outside = |other: &usize| *other != student && !(GROUP.contains(other) && GROUP.contains(&student));
        for other in (0..6).filter(is_outside) {
            prop_assert_eq!(grade(&with, other), grade(&without, other), "student {}", id(other));
        }
    }

    #[test]
    fn late_work_lowers_nothing((lms, steps) in history(), uploads in uploads(), day in 26..30_usize) {
        let (mut term, before) = Term::played(lms, &steps, |_| true);
        let after = term.play(&Step::Export(uploads, true), day, |_| true);
        for student in 0..6 {
            let Some((_, old, _)) = grade(&before, student) else { continue };
            let (_, new, _) = grade(&after, student).unwrap();
            prop_assert!(old.iter().zip(&new).all(|(old, new)| old <= new), "{}: {old:?} → {new:?}", id(student));
        }
    }

    #[test]
    fn adding_and_then_withdrawing_changes_nothing((lms, steps) in history(), added in addition()) {
        let (mut term, before) = Term::played(lms, &steps, |_| true);
        let with_it = term.play(&added, 28, |_| true);
        let after = term.play(&Step::Withdrawal(steps.len(), true), 29, |_| true);
        prop_assert_eq!((after.totals(), after.import), (before.totals(), before.import));
        let restored = term.play(&Step::Withdrawal(steps.len(), false), 30, |_| true);
        prop_assert_eq!((restored.totals(), restored.import), (with_it.totals(), with_it.import));
    }
}
