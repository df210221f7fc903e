//! Each student with all that their grade rests on, except for the verdicts.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use course::Course;

use super::{
    attempts::{Attempt, in_order},
    concerns::{Concern, Flag},
    decisions::{Decisions, Mark},
    identity::{Student, enrol},
    on_platform::OnPlatform,
    work::Work,
    written::Written,
};
use crate::{
    base::{
        table::Table,
        text::{file_name, some_of},
    },
    intake::Recogniser,
    lms::{Column, Directory, RowStatus},
    record::{Deadline, Facts, MarkBasis, MarksFolder, Settings, Timing},
};

pub struct Case<'a> {
    pub student: Student<'a>,
    /// Their name among the files of the results.
    pub file_name: String,
    pub work: Work<'a>,
    pub written: Written,
    pub decisions: Decisions,
    pub on_platform: OnPlatform<'a>,
    /// What the latest roster that lists them says.
    pub status: RowStatus,
    pub has_extension: bool,
}

pub struct Class<'a> {
    /// Sorted by id.
    pub cases: Vec<Case<'a>>,
    /// The latest roster, with its column for the grades. `None` if it cannot take them.
    pub sheet: Option<(Table, Column)>,
    /// What concerns no one student.
    pub notices: Vec<String>,
    /// Why no import file may be written.
    pub holds: Vec<String>,
    pub new_mark_bases: BTreeMap<String, MarkBasis>,
}

impl<'a> Class<'a> {
    pub fn of(
        course: &Course,
        recogniser: &Recogniser,
        facts: &'a Facts,
        settings: &Settings,
        marks: &MarksFolder,
    ) -> Result<Self> {
        let mut notices = marks.notices.clone();
        let strays: BTreeSet<_> = facts.exports.iter().flat_map(|it| &it.1.strays).collect();
        notices.extend(
            strays
                .iter()
                .map(|name| format!("`{name}` belongs to nobody, and was not graded")),
        );
        let students = enrol(facts, settings, &mut notices);
        let directory = Directory::new(students.iter().map(|it| it.person.clone()).collect());
        let mut sheets = sheets(facts, settings, &mut notices)?;
        let extensions = extensions(settings, &directory, &mut notices);
        let mut spellings: HashMap<String, usize> = HashMap::new();
        for student in &students {
            *spellings
                .entry(student.person.id.to_lowercase())
                .or_default() += 1;
        }

        let mut cases = Vec::new();
        for (i, mut student) in students.into_iter().enumerate() {
            let kind = student.roster.map(|place| facts.rosters[place].platform);
            let row = |place: usize| {
                let roster = Some(&facts.rosters[place]).filter(|it| Some(it.platform) == kind)?;
                let row = *roster.rows.get(&student.person.id)?;
                let grade = sheets[place]
                    .as_ref()
                    .map_or("", |(table, column)| table.cell(row, column.grade));
                Some((roster, row, grade))
            };
            let status_in = |place| {
                row(place).map(|(roster, row, grade)| {
                    roster.platform.row_status(&roster.table, row, grade)
                })
            };
            let cell_in = |place| {
                let (roster, _, grade) = row(place)?;
                Some((roster.platform.cell(grade), &sheets[place].as_ref()?.1))
            };
            let granted = (0..facts.rosters.len())
                .filter_map(|place| status_in(place)?.extension)
                .max();
            let deadline = extensions.get(&i).copied().or(settings.deadline.as_ref());
            let deadline =
                deadline.map(|it| granted.map_or(it.clone(), |until| it.or_later(until)));
            let attempts = in_order(&student, facts, status_in, deadline.as_ref());
            let status = student.roster.and_then(status_in).unwrap_or_default();
            let on_platform = OnPlatform::of(&student, facts, cell_in);
            student.flags.extend(roster_flags(status, &attempts));
            cases.push(Case {
                file_name: file_name(
                    &student.person.id,
                    spellings[&student.person.id.to_lowercase()] > 1,
                ),
                work: Work::of(&attempts, &settings.lessons(), recogniser, |hash| {
                    facts.record.text(hash)
                }),
                written: Written::of(&attempts, settings, facts.record),
                decisions: Decisions::default(),
                on_platform,
                status,
                has_extension: extensions.contains_key(&i),
                student,
            });
        }

        let mut new_mark_bases = BTreeMap::new();
        for row in &marks.rows {
            let mark = Mark::read(row, (course, settings), &facts.memory, &mut new_mark_bases);
            let found = directory.find(&row.student).unwrap_or_else(|why| {
                notices.push(format!(
                    "{}: `{}` {why}, so that row is not used",
                    row.file, row.student
                ));
                Vec::new()
            });
            for i in found {
                match mark.clone() {
                    Ok(mark) => cases[i].decisions.add(mark),
                    Err(fault) => cases[i]
                        .decisions
                        .faults
                        .push(format!("{}: {fault}", row.file)),
                }
            }
        }
        for meant in settings.aliases.values() {
            let why = directory.find(meant).err();
            notices.extend(
                why.map(|why| format!("{}: `{meant}` under [aliases] {why}", Settings::FILE)),
            );
        }
        let sheet = facts
            .rosters_latest_first()
            .first()
            .and_then(|&place| sheets[place].take());
        let mut class = Self {
            cases,
            sheet,
            notices,
            holds: marks.unreadable.clone(),
            new_mark_bases,
        };
        class.note_likely_slips(facts, settings);
        Ok(class)
    }

    /// What the instructor probably did not mean, or has yet to give.
    fn note_likely_slips(&mut self, facts: &Facts, settings: &Settings) {
        let mut unanswered: Vec<&String> =
            settings.tasks.iter().map(|task| &task.lesson.id).collect();
        unanswered.retain(|id| {
            self.cases
                .iter()
                .all(|case| case.work.lessons[*id].candidates.is_empty())
        });
        let unanswered_notice = format!(
            "nobody has a file for {}: `--lessons` chooses the lessons that count",
            some_of(&unanswered)
        );
        let max = settings.max();
        let out_of = self
            .sheet
            .as_ref()
            .and_then(|it| it.1.out_of)
            .filter(|it| *it != max && it.number() > 0.0);
        let has_work = self
            .cases
            .iter()
            .any(|case| !case.student.uploads.is_empty());
        match (out_of, unanswered.is_empty() || !has_work) {
            (Some(out_of), true) => self.notices.push(format!("the roster's column is out of {out_of}, and these grades are out of {max}, so the import file has them scaled to {out_of}")),
            (Some(out_of), false) => self.holds.push(format!("the roster's column is out of {out_of}, but these grades are out of {max}, and {unanswered_notice}")),
            (None, false) => self.notices.push(unanswered_notice),
            (None, true) => {}
        }
        let is_undated = |case: &&Case| {
            let mut candidates = case.work.lessons.values().flat_map(|it| &it.candidates);
            candidates.any(|it| it.timing == Timing::Undated && !it.awaits_time)
        };
        let undated: Vec<_> = self
            .cases
            .iter()
            .filter(is_undated)
            .map(|it| &it.student.person.id)
            .collect();
        if !undated.is_empty() {
            self.notices.push(format!(
                "no time is known for some work of {}, so `due` does not apply to it",
                some_of(&undated)
            ));
        }
        let needs_roster = facts.platforms().find(|it| it.blank_roster(&[]).is_none());
        if let Some(platform) =
            needs_roster.filter(|it| facts.roster().map(|it| it.platform) != Some(*it))
        {
            self.notices.push(format!(
                "for an import file, give the grades that you can download from {} with `--roster`",
                platform.name()
            ));
        }
    }
}

/// For each roster, a copy that has the column for the grades. Only the latest one has to have it.
fn sheets(
    facts: &Facts,
    settings: &Settings,
    notices: &mut Vec<String>,
) -> Result<Vec<Option<(Table, Column)>>> {
    let (latest, mut sheets) = (facts.rosters_latest_first().first().copied(), Vec::new());
    for (place, roster) in facts.rosters.iter().enumerate() {
        let (mut table, mut said) = (roster.table.clone(), Vec::new());
        let column = match roster
            .platform
            .column(&mut table, settings.wanted_column(), &mut said)
        {
            column if Some(place) == latest => column.inspect(|_| notices.append(&mut said))?,
            column => column.unwrap_or_default(),
        };
        sheets.push(column.map(|column| (table, column)));
    }
    Ok(sheets)
}

/// By the student's place in the class.
fn extensions<'s>(
    settings: &'s Settings,
    directory: &Directory,
    notices: &mut Vec<String>,
) -> HashMap<usize, &'s Deadline> {
    // A group's comes first, so that a member's own counts over it.
    let mut listed: Vec<_> = settings.extensions.iter().collect();
    listed.sort_by_key(|(who, _)| directory.in_group(who).is_empty());
    let mut extensions = HashMap::new();
    for (who, until) in listed {
        match directory.find(who) {
            Ok(found) => extensions.extend(found.into_iter().map(|i| (i, until))),
            Err(why) => notices.push(format!(
                "{}: `{who}` under [extensions] {why}",
                Settings::FILE
            )),
        }
    }
    extensions
}

fn roster_flags(status: RowStatus, attempts: &[Attempt]) -> impl Iterator<Item = Flag> + use<> {
    let draft = status
        .is_draft
        .then(|| Flag::new(Concern::Draft, "a draft, graded as it stands"));
    let known = attempts.iter().filter_map(|it| it.stamp?.time).max();
    let is_newer = known.is_some() && status.stamp.and_then(|it| it.time) > known;
    let newer = is_newer.then(|| {
        let text = "the roster shows a later submission than the one graded: give a newer export. If an earlier roster was out of date, `--withdraw` it";
        Flag::new(Concern::Files, text)
    });
    draft.into_iter().chain(newer)
}
