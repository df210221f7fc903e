//! The list of platforms, and how a file is recognised as one's.

use anyhow::{Context, Result};

use super::{
    blackboard::Blackboard,
    brightspace::Brightspace,
    canvas::Canvas,
    folders::Folders,
    moodle::Moodle,
    people::Directory,
    platform::{Entry, Label, Lms, Wanted},
    roster::Roster,
};
use crate::base::{
    table::{ByteOrderMark, Table},
    text::line,
};

/// Folders that a person made, and lists that a person typed.
pub const BY_HAND: Lms = &Folders;
/// Where two fit equally well, the earlier one is taken. Canvas's names are the least distinct.
const ALL: [Lms; 5] = [&Moodle, &Brightspace, &Blackboard, &Canvas, BY_HAND];

pub fn by_id(id: &str) -> Result<Lms> {
    let found = ALL.into_iter().find(|platform| platform.id() == id);
    found.with_context(|| format!("the platform `{}` is not known", line(id)))
}

/// The platform that wrote the most of these names. A student can make their own file's name look
/// like another platform's, but it still fits the true one, as all the other names do.
pub fn of_export(entries: &[Entry], expected: Option<Lms>) -> Lms {
    let nobody = Directory::default();
    let count = |platform: Lms| platform.labels(entries, &nobody).iter().flatten().count();
    let platforms = ALL.into_iter().rev().filter(|it| *it != BY_HAND);
    let best = platforms.max_by_key(|it| (count(*it), Some(*it) == expected));
    // One folder with an odd name does not make a platform's export of a class of folders.
    let fits =
        |it: &Lms| count(*it) > 0 && (Some(*it) == expected || 2 * count(*it) >= count(BY_HAND));
    best.filter(fits).unwrap_or(BY_HAND)
}

/// Whose each entry is. A folder or zip that the platform did not name was added by hand.
pub fn labels(platform: Lms, entries: &[Entry], people: &Directory) -> Vec<Option<(Lms, Label)>> {
    let by_hand = BY_HAND.labels(entries, people);
    let both = platform.labels(entries, people).into_iter().zip(by_hand);
    both.map(|(own, by_hand)| {
        own.map(|it| (platform, it))
            .or(by_hand.map(|it| (BY_HAND, it)))
    })
    .collect()
}

pub fn read_roster(text: &str, mark: ByteOrderMark, wanted: Wanted) -> Result<Roster> {
    let grade_column = wanted.heading;
    let lacking = format!(
        "is not a gradebook export of Canvas, Blackboard or Brightspace, nor a list with a column `student`. \
         As Moodle's grading worksheet, it has no column `{}`: name the one for grades with `--grade-column`",
        line(grade_column.unwrap_or("Grade"))
    );
    // Moodle's comes last, because in another language it is known by one heading alone.
    let recognise = |table: &Table| {
        let mut platforms = ALL.into_iter().skip(1).chain([ALL[0]]);
        platforms.find_map(|it| Some((it, it.layout(table, grade_column)?)))
    };
    let (table, (platform, layout)) = Table::parse(text, mark, recognise, &lacking)?;
    Roster::new(platform, &table, &layout, wanted)
}
