//! Each student with all that their grade rests on, except for the verdicts.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Result, anyhow};

use super::{
    attempts::{Attempt, in_order},
    concerns::Concern,
    decisions::{Decisions, Mark},
    identity::{Student, directory_of, enrol},
    on_platform::OnPlatform,
    work::Work,
    written::Written,
};
use crate::{
    base::text::{file_name, some_of},
    intake::Recogniser,
    lms::{BY_HAND, RowStatus},
    record::{Deadline, Facts, MarkBasis, MarksFolder, Timing},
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
    pub facts: &'a Facts<'a>,
    /// Sorted by id.
    pub cases: Vec<Case<'a>>,
    /// What concerns no one student.
    pub notices: Vec<String>,
    /// Why no import file may be written.
    pub holds: Vec<String>,
    pub new_mark_bases: BTreeMap<String, MarkBasis>,
}

impl<'a> Case<'a> {
    fn of(
        mut student: Student<'a>,
        extension: Option<&Deadline>,
        facts: &'a Facts,
        known: &Recogniser,
    ) -> Self {
        let (settings, statuses) = (facts.settings, student.rows.iter().map(|it| it.1.status));
        let status = statuses.clone().next().unwrap_or_default();
        let granted = statuses.filter_map(|status| status.extension).max();
        let deadline = extension.or(settings.deadline.as_ref());
        let deadline = deadline.map(|deadline| deadline.or_later(granted));
        let attempts = in_order(&student, facts, deadline.as_ref());
        if status.is_draft {
            let text = "a draft, graded as it stands";
            student.flags.push(Concern::Draft.flag(text));
        }
        let latest = attempts.iter().filter_map(Attempt::time).max();
        if latest.is_some() && status.stamp.and_then(|it| it.time) > latest {
            let text = "the roster shows a later submission than the one graded: give a newer export. If an earlier roster was out of date, `--withdraw` it";
            student.flags.push(Concern::Files.flag(text));
        }
        Self {
            file_name: String::new(),
            work: Work::of(&attempts, &settings.tasks, known, &facts.record.texts),
            written: Written::of(&attempts, facts),
            decisions: Decisions::default(),
            on_platform: OnPlatform::of(&student, facts),
            status,
            has_extension: extension.is_some(),
            student,
        }
    }
}

impl<'a> Class<'a> {
    pub fn of(facts: &'a Facts, marks: &MarksFolder, known: &Recogniser) -> Result<Self> {
        let (settings, mut notices) = (facts.settings, marks.notices.clone());
        let strays: BTreeSet<_> = facts.exports.iter().flat_map(|it| &it.1.strays).collect();
        let stray = |name| format!("`{name}` belongs to nobody, and was not graded");
        notices.extend(strays.into_iter().map(stray));
        if let Some(roster) = facts.roster() {
            let column = roster.column.clone().map_err(|problem| anyhow!(problem))?;
            if column.is_new && roster.platform != BY_HAND {
                notices.push(format!("the roster has no column for `{}`, so the import file adds one. To use an existing column, name it with `--title` or `--grade-column`", settings.title));
            }
            notices.extend(column.notice);
        }
        let students = enrol(facts, &mut notices);
        let people = directory_of(&students);
        for meant in settings.aliases.values() {
            people.find_or_note(meant, "assignment.toml, under [aliases]", &mut notices);
        }
        // A group's extension comes first, so that a member's own counts over it.
        let (mut listed, mut extensions) = (Vec::from_iter(&settings.extensions), HashMap::new());
        listed.sort_by_key(|(who, _)| people.in_group(who).is_empty());
        for (who, until) in listed {
            let place = "assignment.toml, under [extensions]";
            let found = people.find_or_note(who, place, &mut notices);
            extensions.extend(found.into_iter().map(|i| (i, until)));
        }
        let mut spellings: HashMap<String, usize> = HashMap::new();
        for id in people.people.iter().map(|person| person.id.to_lowercase()) {
            *spellings.entry(id).or_default() += 1;
        }

        let (mut cases, mut new_mark_bases) = (Vec::new(), BTreeMap::new());
        for (i, student) in students.into_iter().enumerate() {
            let mut case = Case::of(student, extensions.get(&i).copied(), facts, known);
            let id = &case.student.person.id;
            case.file_name = file_name(id, spellings[&id.to_lowercase()] > 1);
            cases.push(case);
        }
        for row in &marks.rows {
            let mark = Mark::read(row, facts, &mut new_mark_bases);
            for i in people.find_or_note(&row.student, &row.file, &mut notices) {
                let case = &mut cases[i];
                let (id, decisions) = (&case.student.person.id, &mut case.decisions);
                match &mark {
                    Ok(mark) => decisions.add(Mark {
                        work: facts
                            .memory
                            .work_marked(&mark.key(id), id, mark.item.part()),
                        ..mark.clone()
                    }),
                    Err(fault) => decisions.faults.push(format!("{}: {fault}", row.file)),
                }
            }
        }
        let holds = marks.unreadable.clone();
        let mut class = Self {
            facts,
            cases,
            notices,
            holds,
            new_mark_bases,
        };
        class.check_maximum();
        class.note_what_is_lacking();
        Ok(class)
    }

    /// Grades are scaled to the platform's maximum, unless they seem to include lessons by mistake.
    fn check_maximum(&mut self) {
        let (settings, max) = (self.facts.settings, self.facts.settings.max());
        let mut unanswered: Vec<&String> = settings.tasks.iter().map(|it| &it.lesson.id).collect();
        for work in self.cases.iter().map(|case| &case.work.lessons) {
            unanswered.retain(|id| work[*id].candidates.is_empty());
        }
        let has_work = self.cases.iter().any(|it| !it.student.uploads.is_empty());
        let lessons = some_of(&unanswered);
        let unset =
            format!("nobody has a file for {lessons}: `--lessons` chooses the lessons that count");
        let out_of = self.facts.roster().and_then(|it| it.grade_column()?.out_of);
        let differs = out_of.filter(|it| *it != max).map(|out_of| {
            format!("the roster's column is out of {out_of}, and these grades are out of {max}")
        });
        match (differs, has_work && !unanswered.is_empty()) {
            (Some(it), true) => self.holds.push(format!("{it}, but {unset}")),
            (Some(it), false) => self
                .notices
                .push(it + ", so the import file has them scaled"),
            (None, is_unset) => self.notices.extend(is_unset.then_some(unset)),
        }
    }

    fn note_what_is_lacking(&mut self) {
        let undated = self.cases.iter().filter_map(|case| {
            let mut files = case.work.lessons.values().flat_map(|it| &it.candidates);
            let has_one = files.any(|file| file.timing == Timing::Undated);
            has_one.then_some(&case.student.person.id)
        });
        let undated = some_of(&undated.collect::<Vec<_>>());
        let notice =
            format!("no time is known for some work of {undated}, so `due` does not apply to it");
        self.notices.extend((!undated.is_empty()).then_some(notice));
        let mut platforms = self.facts.platforms();
        let needs_roster = platforms.find(|platform| platform.blank_roster(&[]).is_none());
        if let Some(platform) = needs_roster.filter(|it| self.facts.roster_platform() != Some(*it))
        {
            let name = platform.name();
            let notice = format!(
                "for an import file, download the grades from {name}, and give them with `--roster`"
            );
            self.notices.push(notice);
        }
    }
}
