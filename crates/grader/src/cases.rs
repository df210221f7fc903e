//! The class, each student with all that their grade rests on but for the verdicts.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use course::Course;

use crate::{
    deadline::Deadline,
    directory::Directory,
    facts::Facts,
    grades::{Concern, Flag},
    intake::{Handed, Owner, Platform, Wanted, Work},
    marks::Decisions,
    settings,
    students::{Student, enrol},
    text::{file_name, some_of},
};

pub struct Case<'a> {
    pub student: Student<'a>,
    /// Their name among the results' files.
    pub file_name: String,
    pub work: Work,
    pub decisions: Decisions,
    pub extension: Option<&'a Deadline>,
}

/// Sorted by id.
pub fn cases<'a>(
    course: &Course,
    facts: &'a Facts,
    owners: &'a [Owner<'a>],
    notices: &mut Vec<String>,
) -> Result<Vec<Case<'a>>> {
    let (settings, roster) = (&facts.settings, facts.roster.as_ref());
    let strays: BTreeSet<_> = facts
        .archive
        .exports
        .iter()
        .flat_map(|export| &export.strays)
        .collect();
    notices.extend(
        strays
            .iter()
            .map(|name| format!("`{name}` belongs to nobody, and was not graded")),
    );
    let students = enrol(owners, roster, settings, notices);
    let directory = Directory::of(&students);
    let mut spellings: HashMap<String, usize> = HashMap::new();
    for student in &students {
        *spellings.entry(student.id.to_lowercase()).or_default() += 1;
    }
    let wanted = Wanted::new(&settings.lessons(), settings.answers_file())?;
    let mut cases = Vec::new();
    for mut student in students {
        if roster
            .zip(student.row)
            .is_some_and(|(roster, row)| roster.is_draft(row))
        {
            student.flags.push(Flag::new(
                Concern::Draft,
                "a draft on Moodle, graded as it stands",
            ));
        }
        if student.group.is_none()
            && student
                .owners
                .iter()
                .any(|owner| owner.may_be_canvas_group())
        {
            let text = format!(
                "the upload is named like a group's, whose other members get no grade unless they are under [groups] in {}",
                settings::FILE
            );
            student.flags.push(Flag::new(Concern::Identity, text));
        }
        cases.push(Case {
            file_name: file_name(&student.id, spellings[&student.id.to_lowercase()] > 1),
            work: wanted.work(&student.uploads()),
            decisions: Decisions::default(),
            extension: None,
            student,
        });
    }
    for sheet in &facts.sheets {
        sheet.deal(course, settings, &directory, &mut cases, notices);
    }
    // A group's comes first, so that a member's own counts over it.
    let mut extensions: Vec<_> = settings.extensions.iter().collect();
    extensions.sort_by_key(|(who, _)| directory.in_group(who).is_empty());
    for (who, until) in extensions {
        match directory.find(who) {
            Ok(found) => found.iter().for_each(|&i| cases[i].extension = Some(until)),
            Err(why) => notices.push(format!(
                "{}: `{who}` under [extensions] {why}",
                settings::FILE
            )),
        }
    }
    for meant in settings.aliases.values() {
        let why = directory.find(meant).err();
        notices
            .extend(why.map(|why| format!("{}: `{meant}` under [aliases] {why}", settings::FILE)));
    }
    notices.extend(likely_slips(&cases, facts));
    Ok(cases)
}

/// What the instructor probably did not mean, or has yet to give.
fn likely_slips(cases: &[Case], facts: &Facts) -> Vec<String> {
    let mut slips = Vec::new();
    let mut unanswered = facts.settings.lessons();
    unanswered.retain(|lesson| {
        cases
            .iter()
            .all(|case| case.work.lessons[&lesson.id] == Handed::Missing)
    });
    let unanswered: Vec<_> = unanswered.iter().map(|lesson| &lesson.id).collect();
    if !unanswered.is_empty() {
        slips.push(format!(
            "nobody has a file for {}: `--lessons` chooses the lessons that count",
            some_of(&unanswered)
        ));
    }
    let is_undated = |case: &&Case| {
        let mut stamps = case
            .work
            .lessons
            .values()
            .filter_map(|handed| handed.answer())
            .flat_map(|answer| &answer.stamps);
        case.student.platform != Platform::Canvas && stamps.any(|stamp| stamp.time.is_none())
    };
    let undated: Vec<_> = cases
        .iter()
        .filter(is_undated)
        .map(|case| &case.student.id)
        .collect();
    if facts.settings.deadline.is_some() && !undated.is_empty() {
        slips.push(format!(
            "no time is known for work of {}, so `due` does not apply to it. Moodle's times come from an English worksheet that is given with the export",
            some_of(&undated)
        ));
    }
    let has_worksheet = facts
        .roster
        .as_ref()
        .is_some_and(|roster| roster.platform == Platform::Moodle);
    if !has_worksheet
        && cases
            .iter()
            .any(|case| case.student.platform == Platform::Moodle)
    {
        slips.push(
            "for Moodle's import file and feedback zip, give its grading worksheet with `--roster`"
                .into(),
        );
    }
    slips
}
