//! Puts one student's uploads in order, and works out how late each attempt was.

use std::collections::{BTreeMap, HashMap};

use super::{identity::Student, uploads::Received};
use crate::{
    base::clock::{Clock, Stamp},
    intake::{File, Upload},
    lms::{BY_HAND, Label, Quirk},
    record::{Deadline, Event, Facts, Timing},
};

#[derive(Default)]
pub struct Attempt<'a> {
    pub uploads: Vec<Received<'a>>,
    pub timing: Timing,
    pub stamp: Option<Stamp>,
    /// It is higher for a later attempt, and 0 if the names do not tell.
    order: u64,
    /// The places of the exports that had it, from the first.
    pub exports: Vec<usize>,
}

impl<'a> Attempt<'a> {
    /// A folder that is known to be one student's, and on time.
    pub fn only(upload: &'a Upload) -> Self {
        let mut attempt = Self::default();
        attempt.exports.push(0);
        attempt.uploads.push(Received {
            platform: BY_HAND,
            label: Label::default(),
            export: 0,
            upload,
        });
        attempt
    }

    pub fn time(&self) -> Option<Clock> {
        self.stamp?.time
    }

    fn is_dated_by_roster(&self) -> bool {
        self.uploads[0].platform.has(Quirk::RosterHasTimes)
    }
}

/// How late something is that these attempts all had. It is as late as the earliest of them. An
/// undated copy has a say only if the grader had it before any dated one.
pub fn earliest(having: &[&Attempt]) -> Timing {
    let all = having
        .iter()
        .map(|it| (it.exports[0], !it.timing.is_dated(), it.timing));
    let first_added = all.clone().min();
    let timings = all.filter(|it| !it.1).chain(first_added).map(|it| it.2);
    timings.min().unwrap_or_default()
}

/// Whether they hold the same paths, with the same text wherever both texts were kept.
fn are_the_same(a: &[Received], b: &[Received]) -> bool {
    let [a, b] = [a, b].map(|all| {
        let mut content: BTreeMap<&String, Option<&File>> = BTreeMap::new();
        for upload in all.iter().map(|it| it.upload) {
            content.extend(upload.files.iter().map(|it| (&it.path, Some(it))));
            let others = upload.others.iter().chain(&upload.unopened);
            content.extend(others.map(|path| (path, None)));
        }
        content
    });
    let mut pairs = a.values().zip(b.values()).flat_map(|(a, b)| a.zip(*b));
    a.keys().eq(b.keys()) && pairs.all(|(a, b)| a.sha256 == b.sha256)
}

/// From the first to the latest.
pub fn in_order<'a>(
    student: &Student<'a>,
    facts: &Facts,
    due: Option<&Deadline>,
) -> Vec<Attempt<'a>> {
    let mut attempts = gather(&student.uploads);
    date_by_rosters(&mut attempts, student, facts);
    let has_penalty = facts.settings.penalty_per_day > 0.0;
    let (mut latest_so_far, mut ordered) = (0, Vec::new());
    for mut attempt in attempts {
        attempt.timing = match attempt.time() {
            None if has_penalty && attempt.is_dated_by_roster() => Timing::Awaited,
            _ => Timing::of(attempt.stamp, due),
        };
        let order = attempt.order.max(attempt.time().map_or(0, |time| time.0));
        // An attempt with no number and no time follows all that were added before it.
        latest_so_far = latest_so_far.max(order);
        ordered.push((if order == 0 { latest_so_far } else { order }, attempt));
    }
    ordered.sort_by_key(|(order, _)| *order);
    ordered.into_iter().map(|(_, attempt)| attempt).collect()
}

/// In the order in which they were added. Every export brings unchanged uploads again.
fn gather<'a>(uploads: &[Received<'a>]) -> Vec<Attempt<'a>> {
    // Where each file has its own number, those that are new in one export were handed in together.
    let (mut batches, mut orders) = (HashMap::new(), BTreeMap::<_, u64>::new());
    for it in uploads {
        let batch = (it.export, &it.label.id, it.label.stamp);
        let batch = *batches.entry(&it.upload.name).or_insert(batch);
        let highest = orders.entry(batch).or_default();
        *highest = it.label.order.max(*highest);
    }
    let mut deliveries: BTreeMap<_, Vec<Received>> = BTreeMap::new();
    for it in uploads {
        let order = orders[&batches[&it.upload.name]];
        let source = (order, it.platform.name());
        let key = (it.export, order == 0, source, &it.label.id);
        deliveries.entry(key).or_default().push(it.clone());
    }
    let (mut attempts, mut new_in_export) = (Vec::<Attempt>::new(), HashMap::new());
    let mut latest_of_owner: HashMap<_, (usize, Vec<Received>)> = HashMap::new();
    for ((export, has_no_order, source, owner), delivery) in deliveries {
        let place = match latest_of_owner.get(&(source, owner)) {
            Some((place, earlier)) if !has_no_order || are_the_same(earlier, &delivery) => *place,
            // The undated folders of a group's members in one export are one attempt.
            _ => *new_in_export
                .entry((export, source))
                .or_insert(attempts.len()),
        };
        attempts.resize_with(attempts.len().max(place + 1), Attempt::default);
        let attempt = &mut attempts[place];
        for new in &delivery {
            let inherited = new.upload.inherited.as_ref().and_then(|it| it.stamp);
            let stamps = [attempt.stamp, new.label.stamp, inherited].into_iter();
            attempt.stamp = stamps.flatten().min_by_key(|it| (it.time.is_none(), *it));
            attempt
                .uploads
                .retain(|old| old.upload.name != new.upload.name);
            attempt.uploads.push(new.clone());
        }
        attempt.order = source.0;
        attempt.exports.push(export);
        latest_of_owner.insert((source, owner), (place, delivery));
    }
    attempts
}

/// A roster tells the time of one attempt: the one in the latest export before it. The first roster
/// to do so counts, unless it is stale, which shows in a time that belongs to other work.
fn date_by_rosters(attempts: &mut [Attempt], student: &Student, facts: &Facts) {
    // An earlier release stored the times that it took from rosters, and they may be stale too.
    let take_stored = |it: &mut Attempt| it.is_dated_by_roster().then(|| it.stamp.take())?;
    let stored: Vec<_> = attempts.iter_mut().map(take_stored).collect();
    let mut current = None;
    for event in &facts.events {
        let stamp = match *event {
            Event::Export(export) => {
                let had_it = |it: &Attempt| it.is_dated_by_roster() && it.exports.contains(&export);
                current = attempts.iter().position(had_it).or(current);
                current.and_then(|place| stored[place])
            }
            Event::Roster(it) | Event::RosterAgain(it) => {
                student.row_in(it).and_then(|row| row.status.stamp)
            }
            _ => None,
        };
        let Some((place, stamp)) = current.zip(stamp) else {
            continue;
        };
        let own = &attempts[place];
        let mut then = attempts.iter().filter(|it| it.time() == stamp.time);
        let is_usable = match stamp.time {
            Some(_) => {
                own.time().is_none() && then.all(|it| are_the_same(&it.uploads, &own.uploads))
            }
            None => own.stamp.is_none(),
        };
        if is_usable {
            attempts[place].stamp = Some(stamp);
        }
    }
}
