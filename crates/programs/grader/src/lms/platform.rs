//! What the grader needs to know of a platform.

use std::fmt;

use anyhow::{Result, bail};

use super::people::{Directory, Person};
use crate::base::{
    clock::{Clock, Stamp},
    points::Points,
    table::{Table, heading},
    text::{is_digits, line},
};

pub type Lms = &'static dyn Platform;

/// A file or folder at the top of an export.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub name: &'a str,
    pub is_folder: bool,
    /// Its first line, if it [is a receipt](Platform::is_receipt).
    pub receipt: Option<&'a str>,
}

/// What the platform wrote into the name of an upload.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    pub id: String,
    /// Of a person or a group.
    pub name: String,
    /// It is higher for a later upload, and 0 if the name does not tell.
    pub order: u64,
    pub stamp: Option<Stamp>,
    /// The rest of the name, which the student chose.
    pub file: String,
    /// The assignment's name or number, on platforms that write it.
    pub assignment: String,
    /// Whether the id is made up for anonymous marking, or may be part of a group's name.
    pub has_unusable_id: bool,
    /// Other people on the roster whose id stands in the name, where it can be read in several ways.
    pub rivals: Vec<usize>,
    /// Whether it is named as the platform names a group's upload.
    pub may_be_group: bool,
}

impl Label {
    pub fn new(id: &str, name: &str, file: &str) -> Self {
        Self {
            id: id.into(),
            name: name.into(),
            file: file.into(),
            ..Self::default()
        }
    }

    pub fn at(self, time: Option<Clock>) -> Self {
        Self {
            order: time.map_or(0, |time| time.0),
            stamp: time.map(|_| Stamp { time, late: false }),
            ..self
        }
    }
}

/// A way in which a platform differs from the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quirk {
    /// The ids in its exports are not those of its roster, so only names connect the two.
    ExportsHaveOtherIds,
    /// It numbers people anew in each assignment, and groups apart from people. So an id alone does
    /// not tell whose an upload is, and an upload in a person's name is not their group's.
    NumbersParticipants,
    /// Its roster, and not its export, says when work came.
    RosterHasTimes,
    /// It can itself give 0 for missing work, and take points off late work.
    LatePolicy,
    /// It ignores a grade that is over the maximum.
    RefusesExtraPoints,
    /// It takes no files back, so the feedback goes in the import file's comments.
    FeedbackInComments,
}

/// Where a roster says who is who.
pub struct Layout {
    pub id: usize,
    /// The parts of a name, in the order in which they are joined.
    pub name: Vec<usize>,
    pub name_separator: &'static str,
}

impl Layout {
    pub fn of(table: &Table, id: &[&str], name: &[&str]) -> Option<Self> {
        Some(Self {
            id: table.column(id)?,
            name: name.iter().filter_map(|it| table.column(&[it])).collect(),
            name_separator: " ",
        })
    }
}

/// What a roster says about one student's work.
#[derive(Clone, Copy, Default)]
pub struct RowStatus {
    pub is_handed_in: bool,
    pub is_draft: bool,
    pub is_locked: bool,
    /// Of the latest attempt.
    pub stamp: Option<Stamp>,
    pub extension: Option<Clock>,
}

/// What a roster has in the place of a grade.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Cell {
    #[default]
    Empty,
    Number(Points),
    /// Such as a letter, or a mark that the student is excused.
    Text(String),
    /// The platform takes no grade for this student.
    Closed,
}

impl Cell {
    pub fn of(text: &str) -> Self {
        match Points::in_cell(text) {
            Some(points) => Self::Number(points),
            None if ["", "-"].contains(&text) => Self::Empty,
            None => Self::Text(text.into()),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(points) => points.fmt(f),
            Self::Text(text) => write!(f, "`{text}`"),
            Self::Empty | Self::Closed => f.write_str("no grade"),
        }
    }
}

/// The column that the instructor wants the grades in.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub title: &'a str,
    /// From `--grade-column`. A column of this name has to exist.
    pub heading: Option<&'a str>,
    pub max: Points,
}

/// Where the grades go in a roster.
#[derive(Clone, Default)]
pub struct Column {
    pub grade: usize,
    pub comment: Option<usize>,
    /// What the platform has the assignment out of.
    pub out_of: Option<Points>,
    pub has_decimal_comma: bool,
    /// Whether the roster lacked it.
    pub is_new: bool,
    /// Whether the platform would ignore the grades in it.
    pub is_ignored: bool,
    /// What the instructor should know of it.
    pub notice: Option<String>,
}

impl Wanted<'_> {
    pub fn name(&self) -> &str {
        self.heading.unwrap_or(self.title)
    }

    /// The column whose heading is the wanted name, alone or with what `is_suffix` accepts after
    /// it. Columns that the platform has for itself are passed over. If there is none, one is added
    /// at the end.
    pub fn find_or_add(
        &self,
        table: &mut Table,
        is_suffix: impl Fn(&str) -> bool,
        is_reserved: impl Fn(&str) -> bool,
    ) -> Result<Column> {
        let (name, wanted, headings) = (line(self.name()), heading(self.name()), table.headings());
        let is_named = |i: &usize| {
            let text = heading(&headings[*i]);
            let rest = text.strip_prefix(&wanted);
            rest.is_some_and(|rest| rest.is_empty() || is_suffix(rest)) && !is_reserved(&text)
        };
        let (end, all) = (headings.len(), line(&headings.join(", ")));
        let grade = match Vec::from_iter((0..end).filter(is_named))[..] {
            [found] => found,
            [] if self.heading.is_none() => end,
            [] => bail!(
                "the roster has no column `{name}` that can take grades: give `--grade-column` one of {all:.600}"
            ),
            _ => bail!(
                "the roster has more than one column for `{name}`: give the whole heading with `--grade-column`"
            ),
        };
        let is_new = grade == end;
        if is_new {
            table.insert_column(end, &name);
        }
        Ok(Column {
            grade,
            is_new,
            ..Column::default()
        })
    }
}

impl Column {
    /// `out_of` is the maximum as the platform writes it, if it does.
    pub fn set_maximum(&mut self, out_of: &str) {
        self.out_of = Points::in_cell(out_of).filter(|it| *it > Points::ZERO);
        self.has_decimal_comma = out_of.contains(',');
    }
}

/// The word that follows the lower-case `mark` in a heading, as in `<Numeric MaxPoints:10>`.
pub fn word_after(text: &str, mark: &str) -> String {
    let text = heading(text);
    let rest = text.split_once(mark).unwrap_or_default().1.trim_start();
    rest.chars().take_while(|c| !" ]>".contains(*c)).collect()
}

/// A student whose feedback is to be returned.
pub struct Recipient<'a> {
    pub person: &'a Person,
    pub is_on_own_roster: bool,
    /// The name and label of each upload, from the latest export that has any of theirs.
    pub uploads: Vec<(&'a str, &'a Label)>,
}

/// Where a student's feedback goes in `feedback.zip`, and in what form.
pub struct Address {
    pub path: String,
    pub form: Form,
    /// Whether the platform shows it to a whole group.
    pub is_shared: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Page,
    /// The student's code, with the feedback as comments.
    Code,
    /// A zip that holds the feedback.
    Zip,
}

pub trait Platform: Sync {
    /// Its name, and how it differs from the others.
    fn about(&self) -> (&'static str, &'static [Quirk]);

    fn name(&self) -> &'static str {
        self.about().0
    }

    /// As the record and `grades.json` spell it.
    fn id(&self) -> String {
        self.name().to_lowercase()
    }

    fn has(&self, quirk: Quirk) -> bool {
        self.about().1.contains(&quirk)
    }

    /// One for each entry, or `None` where the platform did not write its name. The entries are
    /// those of all the assignment's exports.
    fn labels(&self, entries: &[Entry], people: &Directory) -> Vec<Option<Label>>;

    /// Whether this is a file in which the platform describes an attempt.
    fn is_receipt(&self, _name: &str) -> bool {
        false
    }

    /// Whether this is a file in which the platform describes the export.
    fn is_index(&self, _name: &str) -> bool {
        false
    }

    /// The people on the roster who have this label's name.
    fn named<'a>(&self, label: &Label, people: &'a Directory) -> &'a [usize] {
        people.with_name(&label.name)
    }

    /// The person on the roster who has this label's id.
    fn holder(&self, label: &Label, people: &Directory) -> Option<usize> {
        people.with_id(&label.id)
    }

    /// Whether an upload is the [`holder`](Self::holder)'s although it does not have their name.
    fn id_is_enough(&self, _label: &Label, _holder: &Person, _is_own_roster: bool) -> bool {
        true
    }

    /// `None` if the table is not this platform's roster.
    fn layout(&self, table: &Table, grade_column: Option<&str>) -> Option<Layout>;

    /// The id in a cell of the roster's column of ids.
    fn id_in<'a>(&self, cell: &'a str) -> &'a str {
        // A spreadsheet may add a decimal.
        cell.strip_suffix(".0")
            .filter(|id| is_digits(id))
            .unwrap_or(cell)
    }

    fn row_status(&self, _table: &Table, _row: usize, _grade: &str) -> RowStatus {
        RowStatus::default()
    }

    fn cell(&self, text: &str) -> Cell {
        Cell::of(text)
    }

    /// Finds the column for the grades, or adds it.
    fn column(&self, table: &mut Table, wanted: Wanted) -> Result<Column>;

    /// Whatever else the row needs once it has a comment.
    fn finish_comment(&self, _table: &mut Table, _row: usize) {}

    /// A roster with one row for each of these ids and names, which are its last rows. `None` if
    /// the platform imports only into a roster that it wrote.
    fn blank_roster(&self, _people: &[(&str, &str)]) -> Option<Table> {
        None
    }

    fn import_file(&self) -> String {
        format!("{}.csv", self.id())
    }

    /// What goes wrong if a roster is imported for a second time.
    fn stale_roster_warning(&self) -> &'static str {
        "this roster was used for an earlier import file, so importing it again would undo any grades changed on the platform since"
    }

    fn address(&self, _recipient: &Recipient) -> Option<Address> {
        None
    }
}

impl PartialEq for dyn Platform {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}
