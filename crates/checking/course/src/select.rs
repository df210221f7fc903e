//! From what a person types to the lessons that they mean.

use anyhow::{Result, bail, ensure};
use plumbing::text::printable;

use crate::{course::Course, lesson::Lesson};

impl Course {
    /// The lessons that these words name, once each and in course order. No words means all.
    ///
    /// A word is `2`, `02`, `fit_cubic`, `02_fit_cubic`, a path to the file, a range `1-4`, or
    /// several of those with commas between.
    pub fn select(&self, words: &[impl AsRef<str>]) -> Result<Vec<&Lesson>> {
        let mut numbers = Vec::new();
        for word in words.iter().map(AsRef::as_ref) {
            // A path may have commas of its own.
            let parts = match self.lookup(word) {
                Some(_) => vec![word],
                None => word.split(',').collect(),
            };
            for part in parts {
                numbers.push(self.range(part.trim())?);
            }
        }
        let chosen = |lesson: &&Lesson| {
            words.is_empty() || numbers.iter().any(|range| range.contains(&lesson.number()))
        };
        Ok(self.lessons.iter().filter(chosen).collect())
    }

    /// The lessons of an assignment or a handout. No words means all but those that have to be named.
    pub fn assigned(&self, words: &[impl AsRef<str>]) -> Result<Vec<&Lesson>> {
        let mut lessons = self.select(words)?;
        lessons.retain(|lesson| !(words.is_empty() && lesson.assigned_only_by_name));
        Ok(lessons)
    }

    /// The one lesson that `word` names.
    pub fn lesson(&self, word: &str) -> Result<&Lesson> {
        if let Some(lesson) = self.lookup(word) {
            return Ok(lesson);
        }
        let typed = stem(word);
        let word = printable(word);
        if typed.starts_with(|c: char| c.is_ascii_digit())
            && !typed.contains(char::is_alphabetic)
            && let (Some(first), Some(last)) = (self.lessons.first(), self.lessons.last())
        {
            let (first, last) = (first.number(), last.number());
            bail!("there is no lesson `{word}`: name one from {first} to {last}");
        }
        let likeness = |lesson: &Lesson| {
            let to = |name: &str| strsim::normalized_damerau_levenshtein(&typed, name);
            f64::from(lesson.id.contains(&typed)) + to(&lesson.id).max(to(lesson.name()))
        };
        let lessons = self.lessons.iter().rev();
        match lessons.max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
            Some(nearest) => bail!(
                "there is no lesson `{word}`. Did you mean `{}`?",
                nearest.id
            ),
            None => bail!("this course has no lessons"),
        }
    }

    fn lookup(&self, word: &str) -> Option<&Lesson> {
        let typed = stem(word);
        self.lessons.iter().find(|lesson| {
            let without_zero = format!("{}_{}", lesson.number(), lesson.name());
            typed.parse() == Ok(lesson.number())
                || [&lesson.id, lesson.name(), &without_zero].contains(&typed.as_str())
        })
    }

    fn range(&self, word: &str) -> Result<std::ops::RangeInclusive<usize>> {
        let is_number = |end: &str| end.trim().parse::<usize>().is_ok();
        let ends = word.split_once(['-', '–']);
        let ends = ends.filter(|(first, last)| is_number(first) && is_number(last));
        let (first, last) = ends.unwrap_or((word, word));
        let (first, last) = (self.lesson(first)?.number(), self.lesson(last)?.number());
        ensure!(
            first <= last,
            "the range `{word}` runs backwards: write {last}-{first}"
        );
        Ok(first..=last)
    }
}

fn stem(word: &str) -> String {
    let file = word.trim().rsplit(['/', '\\']).next().unwrap_or_default();
    let file = file.to_lowercase().replace('-', "_");
    file.trim_end_matches(".rs").trim_end_matches(".md").into()
}
