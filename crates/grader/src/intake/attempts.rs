//! Puts one student's uploads in order, whatever order their exports came in.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use super::{File, Found, Platform, Received};

/// A time on the platform's clock, as the digits `YYYYMMDDhhmmss`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Clock(pub u64);

impl Clock {
    const DIGITS: &str = "%Y%m%d%H%M%S";

    /// `text` in the first of these `strptime` forms that fits it.
    pub fn read(text: &str, forms: &[&str]) -> Option<Self> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let read = |form: &&str| DateTime::strptime(form, &text).ok();
        let time = forms.iter().find_map(read)?;
        time.strftime(Self::DIGITS)
            .to_string()
            .parse()
            .ok()
            .map(Self)
    }

    pub fn civil(self) -> Option<DateTime> {
        DateTime::strptime(Self::DIGITS, self.0.to_string()).ok()
    }
}

/// What the platform says of when something was handed in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stamp {
    pub time: Option<Clock>,
    pub late: bool,
}

impl Stamp {
    /// The one that counts, of two for the same work.
    pub fn earlier(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        let both = a.into_iter().chain(b);
        both.min_by_key(|stamp| (stamp.time.is_none(), *stamp))
    }
}

#[derive(Default)]
pub struct Attempt<'a> {
    pub stamp: Option<Stamp>,
    /// Canvas numbers files, and not attempts, so a later one need not replace this one.
    pub is_one_file: bool,
    uploads: BTreeMap<&'a str, &'a Found>,
}

impl<'a> Attempt<'a> {
    pub fn found(&self) -> impl Iterator<Item = &'a Found> {
        self.uploads.values().copied()
    }

    pub fn files(&self) -> impl Iterator<Item = &'a File> {
        self.found().flat_map(|found| &found.files)
    }

    fn repeats(&self, other: &Self) -> bool {
        let content = |attempt: &Self| {
            let texts: BTreeSet<_> = attempt.files().map(|file| &file.sha256).collect();
            let others = attempt.found().map(|found| found.others.len());
            (texts, others.sum::<usize>())
        };
        content(self) == content(other)
    }
}

/// From the first to the latest. One with no date or number follows all that came before it.
pub fn in_order<'a>(uploads: &[&Received<'a>]) -> Vec<Attempt<'a>> {
    let mut uploads = uploads.to_vec();
    uploads.sort_by_key(|received| received.export);
    let mut attempts: BTreeMap<(u64, Option<usize>), Attempt> = BTreeMap::new();
    for export in uploads.chunk_by(|a, b| a.export == b.export) {
        let so_far = attempts.keys().next_back().map_or(0, |key| key.0);
        for received in export {
            let (label, stamp) = (&received.label, received.stamp());
            let on_worksheet = stamp.and_then(|stamp| stamp.time);
            let place = match label.attempt {
                0 if label.platform == Platform::Canvas => (0, None),
                0 => (
                    on_worksheet.map_or(so_far, |time| time.0),
                    Some(received.export),
                ),
                number => (number, None),
            };
            let attempt = attempts.entry(place).or_default();
            attempt.stamp = Stamp::earlier(attempt.stamp, stamp);
            attempt.is_one_file = label.platform == Platform::Canvas;
            attempt
                .uploads
                .insert(&received.upload.name, &received.upload.found);
        }
    }
    let mut ordered: Vec<Attempt> = Vec::new();
    for ((_, export), mut attempt) in attempts {
        // Every export brings an unchanged submission again.
        if let Some(same) = ordered.pop_if(|last| export.is_some() && last.repeats(&attempt)) {
            attempt.stamp = Stamp::earlier(attempt.stamp, same.stamp);
        }
        ordered.push(attempt);
    }
    ordered
}
