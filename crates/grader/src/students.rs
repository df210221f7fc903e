//! The class: the roster's people, each with the uploads that are theirs.

use std::collections::{BTreeMap, HashMap};

use crate::{
    directory::Directory,
    grades::{Concern, Flag},
    intake::{Owner, Platform, Received},
    roster::Roster,
    settings::{FILE, Settings},
    spelling::{agree, words},
};

pub struct Student<'a> {
    /// No two in a class have the same.
    pub id: String,
    pub name: String,
    pub platform: Platform,
    pub other_ids: Vec<String>,
    pub group: Option<String>,
    /// Their row of the roster.
    pub row: Option<usize>,
    /// Those whose uploads count for them: they themselves, their group and its members.
    pub owners: Vec<&'a Owner<'a>>,
    /// Their id on Canvas, if an upload gave it.
    pub canvas_id: Option<String>,
    pub flags: Vec<Flag>,
}

impl<'a> Student<'a> {
    fn new(id: &str, name: &str, platform: Platform) -> Self {
        Self {
            id: id.into(),
            name: name.into(),
            platform,
            other_ids: Vec::new(),
            group: None,
            row: None,
            owners: Vec::new(),
            canvas_id: None,
            flags: Vec::new(),
        }
    }

    pub fn uploads(&self) -> Vec<&'a Received<'a>> {
        self.owners
            .iter()
            .flat_map(|owner| &owner.uploads)
            .collect()
    }

    fn take(&mut self, owner: &'a Owner<'a>) {
        if !self.owners.iter().any(|known| std::ptr::eq(*known, owner)) {
            self.owners.push(owner);
        }
        if self.owners.len() == 1 || owner.platform != Platform::Folder {
            self.platform = owner.platform;
        }
    }

    fn take_as_own(&mut self, owner: &'a Owner<'a>) {
        self.take(owner);
        self.other_ids.push(owner.id.clone());
        if self.name.is_empty() {
            self.name.clone_from(&owner.name);
        }
        if owner.platform == Platform::Canvas && !owner.is_anonymous() {
            self.canvas_id = Some(owner.id.clone());
        }
        if let Some(name) = owner.doubt {
            let text = format!(
                "`{name}` was read as user {}'s: `--roster` would confirm it",
                owner.id
            );
            self.flags.push(Flag::new(Concern::Identity, text));
        }
    }
}

/// Sorted by id.
pub fn enrol<'a>(
    owners: &'a [Owner<'a>],
    roster: Option<&Roster>,
    settings: &Settings,
    notices: &mut Vec<String>,
) -> Vec<Student<'a>> {
    let mut students = listed(roster, settings, notices);
    let placing = Placing {
        directory: Directory::of(&students),
        roster,
        settings,
    };
    let mut unplaced = Vec::new();
    for owner in owners {
        match placing.by_id_or_group(owner, &students) {
            Some(Place::Own(i)) => students[i].take_as_own(owner),
            Some(Place::Group(members)) => members.iter().for_each(|&i| students[i].take(owner)),
            None => unplaced.push(owner),
        }
    }
    let mut claims: BTreeMap<Option<usize>, Vec<&Owner>> = BTreeMap::new();
    for owner in unplaced {
        claims
            .entry(placing.by_name(owner, &students))
            .or_default()
            .push(owner);
    }
    let mut strangers = Vec::new();
    for (place, claimants) in claims {
        match (place, &claimants[..]) {
            (Some(i), [owner]) => students[i].take_as_own(owner),
            _ => strangers.extend(claimants),
        }
    }
    share_within_groups(
        &mut students,
        roster.is_some_and(|roster| roster.platform == Platform::Moodle),
    );
    if roster.is_some() {
        students.retain(|student| student.row.is_some() || !student.owners.is_empty());
        for student in students.iter_mut().filter(|student| student.row.is_none()) {
            let text = "only on an earlier roster: to import their grade, give one that lists them";
            student.flags.push(Flag::new(Concern::Identity, text));
        }
    }
    add_strangers(&mut students, strangers, roster.is_some());
    for student in students
        .iter_mut()
        .filter(|student| student.name.is_empty())
    {
        student.name.clone_from(&student.id);
    }
    students.sort_by(|a, b| a.id.cmp(&b.id));
    students
}

/// The roster's people, in the settings' groups. Without a roster, those groups' members.
fn listed<'a>(
    roster: Option<&Roster>,
    settings: &Settings,
    notices: &mut Vec<String>,
) -> Vec<Student<'a>> {
    let people = roster.iter().flat_map(|roster| {
        let present = roster
            .people
            .iter()
            .map(|person| (person, Some(person.row)));
        let former = roster.former.iter().map(|person| (person, None));
        present.chain(former).map(|(person, row)| Student {
            other_ids: person.other_ids.clone(),
            group: person.group.clone(),
            row,
            ..Student::new(&person.id, &person.name, roster.platform)
        })
    });
    let mut students: Vec<Student> = people.collect();
    let directory = Directory::of(&students);
    for (group, members) in &settings.groups {
        for member in members {
            if roster.is_none() && students.iter().all(|student| student.id != *member) {
                let student = Student::new(member, "", Platform::Folder);
                students.push(Student {
                    group: Some(group.clone()),
                    ..student
                });
                continue;
            }
            match directory.find(member) {
                Ok(found) => found
                    .iter()
                    .for_each(|&i| students[i].group = Some(group.clone())),
                Err(why) => notices.push(format!("{FILE}: `{member}` under [groups] {why}")),
            }
        }
    }
    students
}

enum Place {
    Own(usize),
    Group(Vec<usize>),
}

struct Placing<'a> {
    directory: Directory,
    roster: Option<&'a Roster>,
    settings: &'a Settings<'a>,
}

impl Placing<'_> {
    fn by_id_or_group(&self, owner: &Owner, students: &[Student]) -> Option<Place> {
        let aliases = &self.settings.aliases;
        if let Some(meant) = aliases.get(&owner.name).or(aliases.get(&owner.id)) {
            return match self.directory.find(meant).ok()?[..] {
                [one] => Some(Place::Own(one)),
                ref members => Some(Place::Group(members.into())),
            };
        }
        let holder = self.directory.with_id(&owner.id);
        if let Some(i) = holder.filter(|&i| agree(&students[i].name, &owner.name)) {
            return Some(Place::Own(i));
        }
        let members = self.directory.in_group(&owner.name);
        if !members.is_empty() {
            return Some(Place::Group(members));
        }
        holder
            .filter(|&i| id_is_enough(owner, &students[i]))
            .map(Place::Own)
    }

    /// Where the export's ids are not the roster's kind.
    fn by_name(&self, owner: &Owner, students: &[Student]) -> Option<usize> {
        let shares_ids = self.roster?.platform == owner.platform
            && ![Platform::Brightspace, Platform::Folder].contains(&owner.platform);
        let [one] = self.directory.with_name(&owner.name)[..] else {
            return None;
        };
        let is_taken = students[one]
            .owners
            .iter()
            .any(|own| own.platform == owner.platform);
        (!shares_ids && !is_taken).then_some(one)
    }
}

/// Whether an upload with this student's id is theirs, though its name is not.
fn id_is_enough(owner: &Owner, student: &Student) -> bool {
    let is_part = |word: &String| word.len() > 2 && words(&owner.name).concat().contains(word);
    // Under blind marking, the name is the worksheet's word for a participant.
    let is_blind = |id: &String| {
        words(id).concat() == words(&owner.name).concat() + &owner.id
            || words(id) == words(&owner.name)
    };
    match owner.platform {
        Platform::Folder | Platform::Blackboard => true,
        Platform::Brightspace => false,
        Platform::Moodle if student.other_ids.iter().any(is_blind) => true,
        Platform::Moodle => {
            student.name.is_empty() && (student.group.is_none() || student.row.is_none())
        }
        // A group's upload has one member's id.
        Platform::Canvas => {
            student.name.is_empty()
                || student.group.is_some()
                || owner.may_be_canvas_group()
                || words(&student.name).iter().any(is_part)
        }
    }
}

/// Moodle names a group's work after the group, so there a person's own upload stays theirs.
fn share_within_groups<'a>(students: &mut [Student<'a>], has_worksheet: bool) {
    let mut shared: HashMap<String, Vec<&'a Owner<'a>>> = HashMap::new();
    for student in &*students {
        let on_worksheet = |owner: &&Owner| has_worksheet && owner.platform == Platform::Moodle;
        if let Some(group) = &student.group {
            let owners = student
                .owners
                .iter()
                .copied()
                .filter(|owner| !on_worksheet(owner));
            shared.entry(group.clone()).or_default().extend(owners);
        }
    }
    for student in students {
        let owners = student.group.as_ref().and_then(|group| shared.get(group));
        owners
            .into_iter()
            .flatten()
            .for_each(|owner| student.take(owner));
    }
}

/// Those who are on no list are graded under their uploads' ids.
fn add_strangers<'a>(
    students: &mut Vec<Student<'a>>,
    mut owners: Vec<&'a Owner<'a>>,
    has_roster: bool,
) {
    let taken = Directory::of(students);
    owners.sort_by_key(|owner| (&owner.id, owner.platform, &owner.name));
    for mut alike in owners.chunk_by(|a, b| a.id == b.id) {
        // A folder with a student's id is more of that student's work, as when it came by e-mail.
        let by_hand = match alike {
            [_, last] if last.platform == Platform::Folder => alike.split_off_last(),
            _ => None,
        };
        for (i, &owner) in alike.iter().enumerate() {
            let mut student = Student::new(&owner.id, &owner.name, owner.platform);
            student.take_as_own(owner);
            by_hand.into_iter().for_each(|owner| student.take(owner));
            let holder = taken.with_id(&owner.id).map(|i| &students[i]);
            let id = &owner.id;
            let text = match holder {
                Some(holder) => Some(format!(
                    "the id {id} is {}'s on the roster, so this is in no import file",
                    holder.name
                )),
                None if has_roster => Some(
                    "not on the roster, or not the only one of that name, so in no import file"
                        .into(),
                ),
                None => (alike.len() > 1).then(|| {
                    format!("the id {id} appears with more than one name, and each is graded apart")
                }),
            };
            if holder.is_some() || alike.len() > 1 {
                (student.id, student.canvas_id) = (format!("{id}/{}", i + 1), None);
                student.other_ids.clear();
            }
            let way_on = if has_roster {
                format!(". [aliases] or [groups] in {FILE} can say whose it is")
            } else {
                String::new()
            };
            student
                .flags
                .extend(text.map(|text| Flag::new(Concern::Identity, text + &way_on)));
            students.push(student);
        }
    }
}
