//! Decides whose each upload is, from what the platform wrote in its name and from the roster.
//! Every comparison is exact. A similar name only ever becomes a suggestion.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::{
    concerns::{Concern, Flag},
    uploads::{Owner, Received, owners},
};
use crate::{
    base::names::key,
    lms::{BY_HAND, Directory, Label, Lms, Person},
    record::{Facts, Settings},
};

pub struct Student<'a> {
    /// No two in a class have the same id.
    pub person: Person,
    /// The place of the latest roster that lists them.
    pub roster: Option<usize>,
    /// All that count for them: their own, their group's, and those of its other members.
    pub uploads: Vec<Received<'a>>,
    /// Their id on the platform of the exports, if it is known.
    pub platform_id: Option<String>,
    /// Whether an upload that could not be placed may be theirs.
    pub may_have_more: bool,
    pub flags: Vec<Flag>,
}

impl<'a> Student<'a> {
    fn new(person: Person, roster: Option<usize>) -> Self {
        Self {
            person,
            roster,
            uploads: Vec::new(),
            platform_id: None,
            may_have_more: false,
            flags: Vec::new(),
        }
    }

    /// The platform of their uploads, of which some may have been added by hand.
    pub fn platform(&self) -> Option<Lms> {
        let mut platforms = self.uploads.iter().map(|it| it.platform);
        platforms
            .clone()
            .find(|it| *it != BY_HAND)
            .or(platforms.next())
    }

    /// Whether the platform may itself have taken points off their work for being late.
    pub fn is_subject_to_late_policy(&self) -> bool {
        self.uploads.iter().any(Received::is_under_late_policy)
    }

    fn take_as_own(&mut self, owner: &Owner<'a>) {
        let Received {
            platform, label, ..
        } = &owner[0];
        self.uploads.extend(owner.iter().cloned());
        self.person.other_ids.push(label.id.clone());
        if self.person.name.is_empty() || self.person.name == self.person.id {
            self.person.name.clone_from(&label.name);
        }
        if *platform != BY_HAND && !label.is_anonymous {
            self.platform_id = Some(label.id.clone());
        }
        if label.may_be_group && self.person.group.is_none() {
            let text = format!(
                "`{}` is named like a group, whose other members get no grade unless they are under [groups] in {}",
                label.name,
                Settings::FILE
            );
            self.flags.push(Flag::new(Concern::Identity, text));
        }
    }
}

/// The people of all rosters of the latest one's kind, such as one for each section, and each one's
/// latest roster. Without a roster, they are the members under `[groups]`.
pub fn listed(
    facts: &Facts,
    settings: &Settings,
    notices: &mut Vec<String>,
) -> (Directory, Vec<Option<usize>>) {
    let (mut people, mut rosters) = (Vec::<Person>::new(), Vec::new());
    let (mut places, mut later_groups) = (HashMap::<&String, usize>::new(), HashSet::new());
    let kind = facts.roster().map(|roster| roster.platform);
    for place in facts.rosters_latest_first() {
        let roster = &facts.rosters[place];
        for person in roster
            .people
            .iter()
            .filter(|_| Some(roster.platform) == kind)
        {
            if let Some(&known) = places.get(&person.id) {
                people[known].former_names.push(person.name.clone());
                continue;
            }
            // A later roster has the whole of each group that it mentions.
            let group = person.group.clone().filter(|it| !later_groups.contains(it));
            places.insert(&person.id, people.len());
            people.push(Person {
                group,
                ..person.clone()
            });
            rosters.push(Some(place));
        }
        later_groups.extend(roster.people.iter().flat_map(|it| it.group.clone()));
    }
    if kind.is_none() {
        let members: BTreeSet<_> = settings.groups.values().flatten().collect();
        people = members
            .into_iter()
            .map(|id| Person {
                id: id.clone(),
                ..Person::default()
            })
            .collect();
        rosters = vec![None; people.len()];
    }
    let directory = Directory::new(people.clone());
    for (group, members) in &settings.groups {
        for member in members {
            match directory.find(member) {
                Ok(found) => found
                    .iter()
                    .for_each(|&i| people[i].group = Some(group.clone())),
                Err(why) => notices.push(format!(
                    "{}: `{member}` under [groups] {why}",
                    Settings::FILE
                )),
            }
        }
    }
    (Directory::new(people), rosters)
}

enum Place {
    Own(usize),
    Group(Vec<usize>),
    /// The only person of the upload's name. It is theirs unless another id has that name too.
    Named(usize),
    Unknown,
}

struct Placing<'a> {
    people: &'a Directory,
    aliases: &'a BTreeMap<String, String>,
    roster: Option<Lms>,
    /// For each platform, the people by their names as it writes them.
    written: HashMap<&'static str, HashMap<String, Vec<usize>>>,
}

impl Placing<'_> {
    fn named(&mut self, platform: Lms, label: &Label) -> Vec<usize> {
        let written = self.written.entry(platform.id()).or_insert_with(|| {
            let mut written: HashMap<_, Vec<_>> = HashMap::new();
            for (i, person) in self.people.people.iter().enumerate() {
                let names: HashSet<_> =
                    person.names().map(|it| platform.written_name(it)).collect();
                names
                    .into_iter()
                    .for_each(|name| written.entry(name).or_default().push(i));
            }
            written
        });
        written.get(&key(&label.name)).cloned().unwrap_or_default()
    }

    fn place(
        &mut self,
        Received {
            platform, label, ..
        }: &Received,
    ) -> Place {
        if let Some(meant) = self
            .aliases
            .get(&label.name)
            .or(self.aliases.get(&label.id))
        {
            return match self.people.find(meant) {
                Ok(found) if found.len() == 1 => Place::Own(found[0]),
                Ok(members) => Place::Group(members),
                Err(_) => Place::Unknown,
            };
        }
        let is_own_roster = self.roster == Some(*platform);
        let shares_ids =
            is_own_roster && *platform != BY_HAND && !platform.rules().exports_have_other_ids;
        let (holder, named) = (
            platform.holder(label, self.people),
            self.named(*platform, label),
        );
        let members = self.people.in_group(&label.name);
        // Where an upload has one member's id, a student of the group's name is not that member.
        let is_of_group = !shares_ids
            || platform.rules().numbers_participants
            || holder.is_some_and(|it| members.contains(&it));
        match holder {
            Some(i) if named.contains(&i) => Place::Own(i),
            _ if !members.is_empty() && is_of_group => Place::Group(members),
            Some(i) if platform.id_is_enough(label, &self.people.people[i], is_own_roster) => {
                Place::Own(i)
            }
            _ if !shares_ids && named.len() == 1 => Place::Named(named[0]),
            _ => Place::Unknown,
        }
    }
}

/// Sorted by id.
pub fn enrol<'a>(
    facts: &'a Facts,
    settings: &Settings,
    notices: &mut Vec<String>,
) -> Vec<Student<'a>> {
    let (people, rosters) = listed(facts, settings, notices);
    let roster = facts.roster().map(|roster| roster.platform);
    let listed = people.people.iter().cloned().zip(rosters);
    let mut students: Vec<Student> = listed
        .map(|(person, roster)| Student::new(person, roster))
        .collect();
    let mut placing = Placing {
        people: &people,
        aliases: &settings.aliases,
        roster,
        written: HashMap::new(),
    };
    let owners = owners(facts, &people);
    let places: Vec<Place> = owners
        .iter()
        .map(|owner| placing.place(&owner[0]))
        .collect();

    let mut claims: HashMap<(usize, &str), HashSet<&String>> = HashMap::new();
    for (owner, place) in owners.iter().zip(&places) {
        if let Place::Own(i) | Place::Named(i) = *place {
            claims
                .entry((i, owner[0].platform.id()))
                .or_default()
                .insert(&owner[0].label.id);
        }
    }
    let mut strangers = Vec::new();
    for (owner, place) in owners.iter().zip(places) {
        let platform = owner[0].platform;
        let members = match place {
            Place::Named(i) if platform != BY_HAND && claims[&(i, platform.id())].len() > 1 => None,
            Place::Own(i) | Place::Named(i) => {
                students[i].take_as_own(owner);
                let is_personal = platform.rules().numbers_participants && roster == Some(platform);
                let group = people.people[i].group.as_ref().filter(|_| !is_personal);
                let members = group.into_iter().flat_map(|it| people.in_group(it));
                Some(members.filter(|member| *member != i).collect())
            }
            Place::Group(members) => Some(members),
            Place::Unknown => None,
        };
        strangers.extend(members.is_none().then_some(owner));
        for member in members.into_iter().flatten() {
            students[member].uploads.extend(owner.iter().cloned());
        }
    }
    add_strangers(&mut students, &strangers, &people, roster.is_some());

    let latest = facts.rosters_latest_first().first().copied();
    let is_former = |student: &Student| student.roster.is_some() && student.roster != latest;
    students.retain(|student| !is_former(student) || !student.uploads.is_empty());
    for student in &mut students {
        student.uploads.sort_by_key(|received| received.export);
        if is_former(student) {
            let text = "only on an earlier roster: to import their grade, give one that lists them";
            student.flags.push(Flag::new(Concern::Identity, text));
        }
        if student.person.name.is_empty() {
            student.person.name.clone_from(&student.person.id);
        }
    }
    students.sort_by(|a, b| a.person.id.cmp(&b.person.id));
    students
}

/// Those who are on no list are graded under the ids of their uploads, by which `owners` is sorted.
fn add_strangers<'a>(
    students: &mut Vec<Student<'a>>,
    owners: &[&Owner<'a>],
    people: &Directory,
    has_roster: bool,
) {
    for alike in owners.chunk_by(|a, b| a[0].label.id == b[0].label.id) {
        let is_apart = |owner: &&&Owner| owner[0].platform.rules().numbers_participants;
        let persons: Vec<&[&Owner]> = match alike.iter().filter(is_apart).count() {
            0 | 1 => vec![alike],
            _ => alike.chunks(1).collect(),
        };
        for (n, own) in persons.iter().enumerate() {
            let label = &own[0][0].label;
            let mut student = Student::new(
                Person {
                    id: label.id.clone(),
                    ..Person::default()
                },
                None,
            );
            own.iter().for_each(|owner| student.take_as_own(owner));
            let holder = people.with_id(&label.id);
            if holder.is_some() || persons.len() > 1 {
                (student.person.id, student.platform_id) =
                    (format!("{}/{}", label.id, n + 1), None);
                student.person.other_ids.clear();
            }
            if has_roster {
                let mut meant: Vec<usize> = holder
                    .into_iter()
                    .chain(people.similar_to(&label.name))
                    .collect();
                meant.iter().for_each(|&i| students[i].may_have_more = true);
                meant.extend(&label.rivals);
                meant.dedup();
                student.platform_id = None;
                let text = format!(
                    "`{}` does not name exactly one student of the roster{}. It is in no import file until [aliases] or [groups] in {} says whose it is",
                    own[0][0].upload.name,
                    people.suggestion(&meant),
                    Settings::FILE
                );
                student.flags = vec![Flag::new(Concern::Identity, text)];
            } else if persons.len() > 1 {
                let text = format!(
                    "the id {} comes with more than one name, and each is graded apart",
                    label.id
                );
                student.flags.push(Flag::new(Concern::Identity, text));
            }
            students.push(student);
        }
    }
}
