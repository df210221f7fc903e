//! Decides whose each upload is, from what the platform wrote in its name and from the roster.
//! Every comparison is exact. A similar name only ever becomes a suggestion.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{
    concerns::{Concern, Flag},
    uploads::{Owner, Received, owners},
};
use crate::{
    lms::{BY_HAND, Directory, Lms, Person, Quirk, Row},
    record::Facts,
};

#[derive(Default)]
pub struct Student<'a> {
    /// No two in a class have the same id.
    pub person: Person,
    /// Their row in each roster that lists them, with that roster's place, from the latest.
    pub rows: Vec<(usize, &'a Row)>,
    /// All that count for them: their own, their group's, and those of its other members.
    pub uploads: Vec<Received<'a>>,
    /// Their id on the platform of the exports, if it is known.
    pub platform_id: Option<String>,
    /// Whether an upload that could not be placed may be theirs.
    pub may_have_more: bool,
    pub flags: Vec<Flag>,
}

impl<'a> Student<'a> {
    fn with_id(id: &str) -> Self {
        let mut student = Self::default();
        student.person.id = id.into();
        student
    }

    pub fn row_in(&self, roster: usize) -> Option<&'a Row> {
        Some(self.rows.iter().find(|it| it.0 == roster)?.1)
    }

    /// The platform of their uploads, of which some may have been added by hand.
    pub fn platform(&self) -> Option<Lms> {
        let platforms = self.uploads.iter().map(|it| it.platform);
        platforms.min_by_key(|platform| *platform == BY_HAND)
    }

    pub fn is_under_late_policy(&self) -> bool {
        self.uploads.iter().any(Received::is_under_late_policy)
    }

    fn take_as_own(&mut self, owner: &Owner<'a>) {
        let (label, person) = (&owner[0].label, &mut self.person);
        self.uploads.extend(owner.iter().cloned());
        person.other_ids.push(label.id.clone());
        if person.name.is_empty() || person.name == person.id {
            person.name.clone_from(&label.name);
        }
        if owner[0].platform != BY_HAND && !label.has_unusable_id {
            self.platform_id = Some(label.id.clone());
        }
        if label.may_be_group && person.group.is_none() {
            let text = "the upload is named like a group's, whose other members get no grade unless they are under [groups] in assignment.toml";
            self.flags.push(Concern::Identity.flag(text));
        }
    }
}

/// The people of all rosters of the latest one's kind, such as one for each section, and a directory
/// of them in the same order. Without a roster, they are the members under `[groups]`.
pub fn listed<'a>(facts: &'a Facts, notices: &mut Vec<String>) -> (Vec<Student<'a>>, Directory) {
    let (mut students, groups) = (Vec::<Student>::new(), &facts.settings.groups);
    let (mut places, mut later_groups) = (HashMap::new(), HashSet::new());
    let is_of_kind = |&&it: &&usize| Some(facts.rosters[it].platform) == facts.roster_platform();
    for &place in facts.latest_rosters.iter().filter(is_of_kind) {
        let roster = &facts.rosters[place];
        for person in &roster.people {
            let known = *places.entry(&person.id).or_insert(students.len());
            if known == students.len() {
                let mut student = Student::with_id(&person.id);
                student.person.clone_from(person);
                // A later roster has the whole of each group that it mentions.
                student.person.group.take_if(|it| later_groups.contains(it));
                students.push(student);
            }
            let student = &mut students[known];
            student.person.former_names.push(person.name.clone());
            student.rows.push((place, &roster.rows[&person.id]));
        }
        later_groups.extend(roster.people.iter().flat_map(|it| it.group.clone()));
    }
    if facts.roster().is_none() {
        let members: BTreeSet<_> = groups.values().flatten().collect();
        students.extend(members.into_iter().map(|id| Student::with_id(id)));
    }
    let people = directory_of(&students);
    for (group, members) in groups {
        for member in members {
            for i in people.find_or_note(member, "assignment.toml, under [groups]", notices) {
                students[i].person.group = Some(group.clone());
            }
        }
    }
    let people = directory_of(&students);
    (students, people)
}

pub fn directory_of(students: &[Student]) -> Directory {
    Directory::new(students.iter().map(|it| it.person.clone()).collect())
}

enum Place {
    Own(usize),
    Group(Vec<usize>),
    /// The only person of the upload's name. It is theirs unless another id has that name too.
    Named(usize),
    Unknown,
}

fn place(received: &Received, people: &Directory, facts: &Facts) -> Place {
    let (platform, label, aliases) = (received.platform, &received.label, &facts.settings.aliases);
    let meant = aliases.get(&label.name).or(aliases.get(&label.id));
    match meant.map(|meant| people.find(meant)) {
        Some(Ok(found)) if found.len() == 1 => return Place::Own(found[0]),
        Some(Ok(members)) => return Place::Group(members),
        _ => {}
    }
    let is_own_roster = facts.roster_platform() == Some(platform);
    let shares_ids =
        is_own_roster && platform != BY_HAND && !platform.has(Quirk::ExportsHaveOtherIds);
    let (holder, named) = (
        platform.holder(label, people),
        platform.named(label, people),
    );
    let members = people.in_group(&label.name);
    // Where a group's upload has one member's id, that id has to be in the group.
    let has_member = holder.is_some_and(|it| members.contains(&it));
    let is_of_group = has_member || !shares_ids || platform.has(Quirk::NumbersParticipants);
    match holder {
        Some(i) if named.contains(&i) => Place::Own(i),
        _ if !members.is_empty() && is_of_group => Place::Group(members),
        Some(i) if platform.id_is_enough(label, &people.people[i], is_own_roster) => Place::Own(i),
        _ if !shares_ids && named.len() == 1 => Place::Named(named[0]),
        _ => Place::Unknown,
    }
}

/// Sorted by id.
pub fn enrol<'a>(facts: &'a Facts, notices: &mut Vec<String>) -> Vec<Student<'a>> {
    let (mut students, people) = listed(facts, notices);
    let (owners, roster) = (owners(facts, &people), facts.roster_platform());
    let (mut places, mut claims) = (Vec::new(), HashMap::<_, HashSet<_>>::new());
    for first in owners.iter().map(|owner| &owner[0]) {
        let place = place(first, &people, facts);
        if let Place::Own(i) | Place::Named(i) = place {
            let ids = claims.entry((i, first.platform.name())).or_default();
            ids.insert(&first.label.id);
        }
        places.push(place);
    }
    let mut strangers = Vec::new();
    for (owner, place) in owners.iter().zip(places) {
        let (platform, mut sharing) = (owner[0].platform, Vec::new());
        let is_contested = |i| platform != BY_HAND && claims[&(i, platform.name())].len() > 1;
        let is_personal = platform.has(Quirk::NumbersParticipants) && roster == Some(platform);
        match place {
            Place::Named(i) if is_contested(i) => strangers.push(owner),
            Place::Own(i) | Place::Named(i) => {
                students[i].take_as_own(owner);
                let group = people.people[i].group.iter().filter(|_| !is_personal);
                sharing.extend(group.flat_map(|name| people.in_group(name)));
                sharing.retain(|member| *member != i);
            }
            Place::Group(members) => sharing = members,
            Place::Unknown => strangers.push(owner),
        }
        for member in sharing {
            students[member].uploads.extend(owner.iter().cloned());
        }
    }
    for alike in strangers.chunk_by(|a, b| a[0].label.id == b[0].label.id) {
        add_strangers(&mut students, alike, &people, roster.is_some());
    }

    let latest = facts.latest_rosters.first();
    let is_former =
        |student: &Student| student.rows.first().is_some_and(|it| Some(&it.0) != latest);
    students.retain(|student| !is_former(student) || !student.uploads.is_empty());
    for student in &mut students {
        student.uploads.sort_by_key(|received| received.export);
        if is_former(student) {
            let text = "only on an earlier roster: to import their grade, give one that lists them";
            student.flags.push(Concern::Identity.flag(text));
        }
        if student.person.name.is_empty() {
            student.person.name.clone_from(&student.person.id);
        }
    }
    students.sort_by(|a, b| a.person.id.cmp(&b.person.id));
    students
}

/// Uploads that have one id and are on no list are graded under that id.
fn add_strangers<'a>(
    all: &mut Vec<Student<'a>>,
    alike: &[&Owner<'a>],
    people: &Directory,
    has_roster: bool,
) {
    let is_numbered = |owner: &&&Owner| owner[0].platform.has(Quirk::NumbersParticipants);
    let are_several = alike.iter().filter(is_numbered).count() > 1;
    for (n, own) in (1..).zip(alike.chunks(if are_several { 1 } else { alike.len() })) {
        let (label, upload) = (&own[0][0].label, &own[0][0].upload.name);
        let (mut student, holder) = (Student::with_id(&label.id), people.with_id(&label.id));
        own.iter().for_each(|owner| student.take_as_own(owner));
        if holder.is_some() || are_several {
            (student.person.id, student.platform_id) = (format!("{}/{n}", label.id), None);
            student.person.other_ids.clear();
        }
        if has_roster {
            let mut meant = Vec::from_iter(holder);
            meant.extend(people.similar_to(&label.name));
            meant.iter().for_each(|&i| all[i].may_have_more = true);
            meant.extend(&label.rivals);
            meant.dedup();
            let suggestion = people.suggestion(&meant);
            let text = format!(
                "`{upload}` does not name exactly one student of the roster{suggestion}. It is in no import file until [aliases] or [groups] in assignment.toml says whose it is"
            );
            (student.flags, student.platform_id) = (vec![Concern::Identity.flag(text)], None);
        } else if are_several {
            let text = "its id comes with more than one name, and each is graded apart";
            student.flags.push(Concern::Identity.flag(text));
        }
        all.push(student);
    }
}
