//! Puts one student's uploads in order, and works out how late each attempt was.

use std::collections::{BTreeMap, HashMap};

use super::{identity::Student, uploads::Received};
use crate::{
    base::clock::Stamp,
    intake::{File, Upload},
    lms::{BY_HAND, Label, RowStatus},
    record::{Deadline, Event, Facts, Timing},
};

#[derive(Default)]
pub struct Attempt<'a> {
    pub uploads: Vec<Received<'a>>,
    pub timing: Timing,
    /// Whether it is undated only because every roster is older than it.
    pub awaits_time: bool,
    pub stamp: Option<Stamp>,
    /// The places of the exports that had it, from the first.
    pub exports: Vec<usize>,
}

impl<'a> Attempt<'a> {
    /// A folder that is known to be one student's, and on time.
    pub fn only(upload: &'a Upload) -> Self {
        let received = Received {
            platform: BY_HAND,
            label: Label::default(),
            export: 0,
            upload,
        };
        Self {
            uploads: vec![received],
            exports: vec![0],
            ..Self::default()
        }
    }

    /// Each file, with the student's own name for it.
    pub fn files(&self) -> impl Iterator<Item = (&str, &'a File)> {
        self.uploads.iter().flat_map(|received| {
            let files = received.upload.files.iter();
            files.map(|file| (received.file_name(&file.path), file))
        })
    }

    fn is_dated_by_roster(&self) -> bool {
        self.uploads[0].platform.rules().roster_has_times
    }

    /// How late something is that these attempts all had. It is as late as the earliest of them.
    /// An undated copy has a say only if the grader had it before any dated one.
    pub fn earliest<'s>(having: impl Iterator<Item = &'s Self> + Clone) -> (Timing, bool)
    where
        'a: 's,
    {
        let dated = having.clone().filter(|it| it.timing != Timing::Undated);
        let first_added = having.min_by_key(|it| (it.exports[0], it.timing == Timing::Undated));
        let earliest = dated.chain(first_added).min_by_key(|it| it.timing);
        earliest.map_or_else(Default::default, |it| (it.timing, it.awaits_time))
    }
}

/// Whether they hold the same paths, with the same text wherever both texts were kept.
fn are_the_same(a: &[Received], b: &[Received]) -> bool {
    fn content<'a>(all: &[Received<'a>]) -> BTreeMap<&'a str, Option<&'a File>> {
        let files = all
            .iter()
            .flat_map(|it| &it.upload.files)
            .map(|it| (&*it.path, Some(it)));
        let others = all
            .iter()
            .flat_map(|it| it.upload.others.iter().chain(&it.upload.unopened));
        files.chain(others.map(|path| (&**path, None))).collect()
    }
    let (a, b) = (content(a), content(b));
    let agree = |(a, b): (&Option<&File>, &Option<&File>)| {
        a.zip(*b).is_none_or(|(a, b)| a.sha256 == b.sha256)
    };
    a.keys().eq(b.keys()) && a.values().zip(b.values()).all(agree)
}

/// From the first to the latest. `status` gives the student's row of the roster at a place.
pub fn in_order<'a>(
    student: &Student<'a>,
    facts: &Facts,
    status: impl Fn(usize) -> Option<RowStatus>,
    deadline: Option<&Deadline>,
) -> Vec<Attempt<'a>> {
    let mut attempts = gather(&student.uploads);
    date_by_rosters(&mut attempts, facts, &status);
    let has_times = student
        .roster
        .and_then(&status)
        .is_some_and(|it| it.has_times);
    let (mut latest_so_far, mut ordered) = (0, Vec::new());
    for mut attempt in attempts {
        attempt.timing = Timing::of(attempt.stamp, deadline);
        attempt.awaits_time =
            attempt.timing == Timing::Undated && has_times && attempt.is_dated_by_roster();
        let time = attempt
            .stamp
            .and_then(|stamp| stamp.time)
            .map_or(0, |time| time.0);
        let order = attempt.uploads[0].label.order.max(time);
        // An attempt with no number and no time follows all that were added before it.
        latest_so_far = latest_so_far.max(order);
        ordered.push((if order == 0 { latest_so_far } else { order }, attempt));
    }
    ordered.sort_by_key(|(order, _)| *order);
    ordered.into_iter().map(|(_, attempt)| attempt).collect()
}

/// In the order in which they were added. Every export brings unchanged uploads again.
fn gather<'a>(uploads: &[Received<'a>]) -> Vec<Attempt<'a>> {
    let mut deliveries: BTreeMap<_, Vec<Received>> = BTreeMap::new();
    for it in uploads {
        let key = (
            it.export,
            it.label.order == 0,
            it.label.order,
            it.platform.id(),
            &it.label.id,
        );
        deliveries.entry(key).or_default().push(it.clone());
    }
    let mut attempts: Vec<Attempt> = Vec::new();
    let mut latest_of_owner: HashMap<_, (usize, Vec<Received>)> = HashMap::new();
    for ((export, _, order, platform, owner), delivery) in deliveries {
        let known = latest_of_owner.get(&(order, platform, owner));
        let known = known.filter(|(_, earlier)| order > 0 || are_the_same(earlier, &delivery));
        // The undated folders of a group's members in one export are one attempt.
        let is_beside = |it: &Attempt| {
            order == 0
                && it.exports == [export]
                && it.uploads[0].label.order == 0
                && it.uploads[0].platform.id() == platform
        };
        let place = known
            .map(|it| it.0)
            .or(attempts.iter().position(is_beside))
            .unwrap_or(attempts.len());
        attempts.resize_with(attempts.len().max(place + 1), Attempt::default);
        let attempt = &mut attempts[place];
        let stamps = delivery.iter().flat_map(|it| {
            [
                it.label.stamp,
                it.upload.inherited.as_ref().and_then(|it| it.stamp),
            ]
        });
        attempt.stamp = stamps
            .chain([attempt.stamp])
            .flatten()
            .min_by_key(|it| (it.time.is_none(), *it));
        attempt.uploads.retain(|old| {
            delivery
                .iter()
                .all(|new| new.upload.name != old.upload.name)
        });
        attempt.uploads.extend(delivery.iter().cloned());
        attempt
            .exports
            .extend((attempt.exports.last() != Some(&export)).then_some(export));
        latest_of_owner.insert((order, platform, owner), (place, delivery));
    }
    attempts
}

/// A roster tells the time of one attempt: the one in the latest export before it. The first roster
/// to do so counts, unless it is stale, which shows in a time that belongs to other work.
fn date_by_rosters(
    attempts: &mut [Attempt],
    facts: &Facts,
    status: impl Fn(usize) -> Option<RowStatus>,
) {
    let mut current = None;
    // An earlier release stored the times that it took from rosters, and they may be stale too.
    let stored: Vec<_> = attempts
        .iter_mut()
        .map(|it| it.is_dated_by_roster().then(|| it.stamp.take()))
        .collect();
    for event in &facts.events {
        let stamp = match *event {
            Event::Export(export) => {
                let had_it = |it: &Attempt| it.is_dated_by_roster() && it.exports.contains(&export);
                current = attempts.iter().position(had_it).or(current);
                current.and_then(|place| stored[place]?)
            }
            Event::Roster { place, .. } => status(place).and_then(|it| it.stamp),
            _ => None,
        };
        let Some((place, stamp)) = current.zip(stamp) else {
            continue;
        };
        let time = |attempt: &Attempt| attempt.stamp.and_then(|it| it.time);
        let own = &attempts[place];
        let is_its_owner =
            |it: &Attempt| time(it) == stamp.time && !are_the_same(&it.uploads, &own.uploads);
        let is_usable = match stamp.time {
            Some(_) => time(own).is_none() && !attempts.iter().any(is_its_owner),
            None => own.stamp.is_none(),
        };
        if is_usable {
            attempts[place].stamp = Some(stamp);
        }
    }
}
