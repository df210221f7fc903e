//! What the names in an export tell: whose a file is, and which lesson it answers.

use course::Lesson;
use serde::{Deserialize, Serialize};

use super::{Clock, canvas};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Platform {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    /// A folder or zip named after the student.
    Folder,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    pub platform: Platform,
    pub id: String,
    pub name: String,
    /// Canvas's attachment id, or a [`Clock`]'s digits. It is 0 if the name has neither.
    pub attempt: u64,
    pub late: bool,
    /// The student's own name for the file, if the platform put its prefix before one.
    pub file: String,
    /// Blackboard's name for the assignment, or Brightspace's number.
    pub assignment: String,
}

impl Label {
    /// `None` for a loose file that belongs to nobody.
    pub fn of(name: &str, is_folder: bool) -> Option<Self> {
        let on_canvas = || canvas::likeliest(canvas::readings(name), &|_| None, None);
        let own = || {
            let stem = if is_folder { name } else { zip_stem(name)? };
            Some(Self::new(Platform::Folder, stem, stem).with_file(name))
        };
        (moodle(name)
            .or_else(|| blackboard(name))
            .or_else(|| brightspace(name)))
        .or_else(|| on_canvas().filter(|_| !is_folder))
        .or_else(own)
    }

    pub fn new(platform: Platform, id: &str, name: &str) -> Self {
        Self {
            platform,
            id: id.into(),
            name: name.into(),
            attempt: 0,
            late: false,
            file: String::new(),
            assignment: String::new(),
        }
    }

    fn with_file(self, file: &str) -> Self {
        Self {
            file: file.into(),
            ..self
        }
    }
}

pub fn zip_stem(name: &str) -> Option<&str> {
    let (stem, extension) = name.rsplit_once('.')?;
    extension.eq_ignore_ascii_case("zip").then_some(stem)
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `<Full Name or Group>_<id>_assignsubmission_<kind>[_<file>]`. The default group has no id.
fn moodle(name: &str) -> Option<Label> {
    let (owner, rest) = name.split_once("_assignsubmission_")?;
    let numbered = owner.rsplit_once('_').filter(|(_, id)| is_digits(id));
    let (person, id) = numbered.unwrap_or((owner, owner));
    let file = rest.split_once('_').map_or("", |(_, file)| file);
    Some(Label::new(Platform::Moodle, id, person).with_file(file))
}

/// `<Assignment>_<user>_attempt_<YYYY-MM-DD-HH-MM-SS>[_<file>]`. Both the assignment and the user
/// may have underscores, so the id is left as the two together.
fn blackboard(name: &str) -> Option<Label> {
    name.match_indices("_attempt_").find_map(|(at, mark)| {
        let (time, file) = name[at + mark.len()..].split_at_checked(19)?;
        let file = file.strip_prefix('_').unwrap_or(file);
        Some(Label {
            attempt: time.replace('-', "").parse().ok()?,
            ..Label::new(Platform::Blackboard, &name[..at], "").with_file(file)
        })
    })
}

/// `<user>-<folder> - <Name> - Sep 20, 2024 1035 PM[ - <file>]`.
fn brightspace(name: &str) -> Option<Label> {
    let parts: Vec<&str> = name.split(" - ").collect();
    let (id, folder) = parts[0]
        .split_once('-')
        .filter(|(id, folder)| is_digits(id) && is_digits(folder))?;
    let is_year = |digits: &str| digits.len() == 4 && digits.starts_with("20");
    let date =
        (2..parts.len()).find(|&i| parts[i].split(|c: char| !c.is_ascii_digit()).any(is_year))?;
    let (person, file) = (parts[1..date].join(" - "), parts[date + 1..].join(" - "));
    Some(Label {
        // Dates in another form cannot be put in order, so differing attempts come out as ambiguous.
        attempt: brightspace_time(parts[date]).map_or(0, |time| time.0),
        assignment: folder.into(),
        ..Label::new(Platform::Brightspace, id, &person).with_file(&file)
    })
}

fn brightspace_time(text: &str) -> Option<Clock> {
    let [month, day, year, time, half] = text.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let text = format!("{month:.3} {day} {year} {time:0>4} {half:.2}");
    Clock::read(&text, &["%b %d, %Y %I%M %p"])
}

/// The number of the copy, if this is a file of written answers: 1 for `answers (1).md`.
pub fn written_copy(file: &str) -> Option<u32> {
    let file = file.to_lowercase();
    let stem = file.strip_suffix(".md").or(file.strip_suffix(".txt"))?;
    let copy = stem
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once('(')?.1.parse().ok());
    stem.contains("answers").then(|| copy.unwrap_or(0))
}

/// The lesson that a file answers, and the number of the copy: 1 for `02_fit_cubic (1).rs`.
pub fn lesson_of<'a>(file: &str, lessons: &'a [Lesson]) -> Option<(&'a Lesson, u32)> {
    let file = file.to_lowercase();
    let stem = file.strip_suffix(".rs").or(file.strip_suffix(".txt"))?;
    let words = stem.split(|c: char| !c.is_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !["", "rs"].contains(word)).collect();
    let stem = format!("_{}_", words.join("_"));
    let is_rust = file.contains(".rs");
    let matches = lessons.iter().filter_map(|lesson| {
        let (id, number, name) = (&lesson.id, lesson.number(), lesson.name());
        let after = |start: String| stem.split_once(&start).map(|(_, rest)| rest);
        let rest = after(format!("_{id}_")).or_else(|| after(format!("_{number}_{name}_")));
        let rest = rest.or_else(|| stem.strip_prefix(&format!("_{name}_")))?;
        let copy = rest.trim_end_matches('_').parse::<u32>();
        // `02_fit_cubic notes.txt` is no answer.
        (is_rust || rest.is_empty() || copy.is_ok()).then(|| (lesson, copy.unwrap_or(0)))
    });
    matches.max_by_key(|(lesson, _)| lesson.id.len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parts(name: &str) -> (String, String, String, bool) {
        let label = Label::of(name, false).unwrap();
        (label.id, label.name, label.file, label.late)
    }

    #[test]
    fn each_platforms_names_come_apart() {
        for (name, id, person, file, late) in [
            (
                "doejane_LATE_1234_98765_02_fit_cubic-1.rs",
                "1234",
                "doejane",
                "02_fit_cubic-1.rs",
                true,
            ),
            (
                "doejane_1234_98765_12_ridge.rs",
                "1234",
                "doejane",
                "12_ridge.rs",
                false,
            ),
            ("_77_5_a.rs", "77", "", "a.rs", false),
            (
                "LATE_anon_x7Kq2_98765_a.zip",
                "x7Kq2",
                "anon",
                "a.zip",
                true,
            ),
            (
                "doejane_1234_text.html",
                "1234",
                "doejane",
                "text.html",
                false,
            ),
            (
                "O'Neil, Jr._31_assignsubmission_file_a_b.rs",
                "31",
                "O'Neil, Jr.",
                "a_b.rs",
                false,
            ),
            (
                "Set 1_j_doe_attempt_2024-09-20-22-35-00_a.rs",
                "Set 1_j_doe",
                "",
                "a.rs",
                false,
            ),
            (
                "12-34 - Li - Wu - Sep 2, 2024 935 PM - a - b.rs",
                "12",
                "Li - Wu",
                "a - b.rs",
                false,
            ),
            (
                "12-34 - Li - 2 sept. 2024 21h35 - a.rs",
                "12",
                "Li",
                "a.rs",
                false,
            ),
            ("李明.ZIP", "李明", "李明", "李明.ZIP", false),
        ] {
            assert_eq!(parts(name), (id.into(), person.into(), file.into(), late));
        }
        assert_eq!(Label::of("jane_02_fit_cubic.rs", false), None);
    }

    #[test]
    fn brightspace_times_sort_as_times() {
        let times = [
            "Dec 31, 2023 1159 PM",
            "Feb 9, 2024 1205 AM",
            "Feb 9, 2024 935 AM",
            "Feb 9, 2024 1035 AM",
            "Feb 9, 2024 1201 PM",
            "Feb 9, 2024 100 PM",
            "Feb 10, 2024 100 AM",
            "Apr 1, 2024 100 AM",
        ];
        assert!(
            times
                .map(|time| brightspace_time(time).unwrap())
                .is_sorted_by(|a, b| a < b)
        );
    }

    #[test]
    fn lessons_are_recognised_as_students_name_them() {
        let course = course::Course::find().unwrap();
        let found =
            |file| lesson_of(file, &course.lessons).map(|(lesson, copy)| (lesson.number(), copy));
        for (file, copy) in [
            ("02_fit_cubic.rs", 0),
            ("02_fit_cubic (1).rs", 1),
            ("02_fit_cubic-12.rs", 12),
            ("02_Fit_Cubic.rs.txt", 0),
            ("02_fit_cubic.rs (2).txt", 2),
            ("02_fit_cubic.txt", 0),
            ("Copy of 2-fit-cubic.RS", 0),
            ("fit_cubic.rs", 0),
            ("02_fit_cubic-5d2f9c1e-8a41-4c7b-9e0a-3b6f1d2c4e5a.rs", 0),
        ] {
            assert_eq!(found(file), Some((2, copy)), "{file}");
        }
        for file in [
            "02_fit_cubic.md",
            "l02_fit_cubic.rs",
            "02_fit_cubic.rs.bak",
            "02_fit_cubic notes.txt",
        ] {
            assert_eq!(found(file), None, "{file}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn an_owner_is_found_whatever_the_name_and_file(
            person in "[a-zé李]{0,8}", id in 1..u64::MAX, file in "([0-9]{1,2}_)?[ é.a-z-][0-9 é.a-z-]{0,20}",
        ) {
            for name in [
                format!("{person}_{id}_98765_{file}"),
                format!("{person}_{id}_assignsubmission_file_{file}"),
                format!("{id}-5 - {person} - Sep 20, 2024 1035 PM - {file}"),
            ] {
                prop_assert_eq!(parts(&name), (id.to_string(), person.clone(), file.clone(), false));
            }
        }
    }
}
