//! The people of a class, and how to look one up.

use std::{cell::OnceCell, collections::HashMap};

use crate::base::names::{are_similar, ascii_words, family_first, key, letters};

#[derive(Clone, Default)]
pub struct Person {
    pub id: String,
    /// Empty if the roster gives none.
    pub name: String,
    /// The names that the rosters gave them, which may have changed.
    pub former_names: Vec<String>,
    /// Such as a login or an e-mail address.
    pub other_ids: Vec<String>,
    /// The user name that ends the name of their git clone.
    pub git_user: Option<String>,
    pub group: Option<String>,
}

impl Person {
    pub fn names(&self) -> impl Iterator<Item = &String> {
        let all = [&self.name].into_iter().chain(&self.former_names);
        all.filter(|name| !name.is_empty())
    }

    /// Such as `Jane Doe (31)`.
    pub fn who(&self) -> String {
        match self.name.is_empty() || self.name == self.id {
            true => self.id.clone(),
            false => format!("{} ({})", self.name, self.id),
        }
    }
}

type Index = HashMap<String, Vec<usize>>;

/// Every look-up is exact, and returns places in `people`.
#[derive(Default)]
pub struct Directory {
    pub people: Vec<Person>,
    ids: HashMap<String, usize>,
    any_ids: Index,
    git_users: Index,
    names: Index,
    family_first: Index,
    groups: Index,
    name_words: OnceCell<Vec<Vec<String>>>,
}

/// A spreadsheet drops an id's first zeros, and may add decimals.
fn as_typed(id: &str) -> String {
    let id = id.trim().trim_start_matches(['#', '\'']).to_lowercase();
    let whole = id.strip_suffix(".00").or(id.strip_suffix(".0"));
    let number = whole.unwrap_or(&id).parse::<u64>();
    number.map_or(id, |number| number.to_string())
}

fn only(found: Option<&Vec<usize>>) -> Option<usize> {
    found.filter(|found| found.len() == 1).map(|found| found[0])
}

impl Directory {
    pub fn new(people: Vec<Person>) -> Self {
        let mut new = Self::default();
        for (i, person) in people.iter().enumerate() {
            let add = |index: &mut Index, key: String| {
                let holders = index.entry(key).or_default();
                holders.extend((holders.last() != Some(&i)).then_some(i));
            };
            new.ids.insert(person.id.clone(), i);
            for id in person.other_ids.iter().chain([&person.id]) {
                add(&mut new.any_ids, as_typed(id));
            }
            for name in person.names() {
                add(&mut new.names, key(name));
                add(&mut new.family_first, family_first(name));
            }
            if let Some(user) = &person.git_user {
                add(&mut new.git_users, user.to_lowercase());
            }
            if let Some(group) = &person.group {
                add(&mut new.groups, letters(group));
            }
        }
        Self { people, ..new }
    }

    pub fn with_id(&self, id: &str) -> Option<usize> {
        self.ids.get(id).copied()
    }

    /// For an id that a person typed, which may also be a login or an e-mail address.
    pub fn with_any_id(&self, id: &str) -> Option<usize> {
        (self.with_id(id)).or_else(|| only(self.any_ids.get(&as_typed(id))))
    }

    pub fn with_git_user(&self, user: &str) -> Option<usize> {
        only(self.git_users.get(&user.to_lowercase()))
    }

    pub fn with_name(&self, name: &str) -> &[usize] {
        self.names.get(&key(name)).map_or(&[], Vec::as_slice)
    }

    /// For a name such as `doejane`.
    pub fn with_family_name_first(&self, name: &str) -> &[usize] {
        let found = self.family_first.get(&letters(name));
        found.map_or(&[], Vec::as_slice)
    }

    /// The members of the group. There are none if two groups could be meant.
    pub fn in_group(&self, name: &str) -> Vec<usize> {
        let mut members = self.groups.get(&letters(name)).cloned().unwrap_or_default();
        let group = |i: &usize| self.people[*i].group.as_deref();
        if members.iter().any(|i| group(i) != group(&members[0])) {
            members.retain(|i| group(i) == Some(name));
        }
        members
    }

    /// The student with this id or name, or the members of this group. An error continues a
    /// sentence that starts with `text`.
    pub fn find(&self, text: &str) -> Result<Vec<usize>, String> {
        if let Some(student) = self.with_any_id(text) {
            return Ok(vec![student]);
        }
        let named = self.with_name(text).to_vec();
        match (self.in_group(text), named.len()) {
            (members, _) if !members.is_empty() => Ok(members),
            (_, 1) => Ok(named),
            (_, 0) => Err(format!(
                "is nobody's id, name or group{}",
                self.suggestion(&self.similar_to(text))
            )),
            _ => Err("is the name of more than one student, so write the id".into()),
        }
    }

    /// As [`find`](Self::find), for a text that stands in this `place`. A failure becomes a notice.
    pub fn find_or_note(&self, text: &str, place: &str, notices: &mut Vec<String>) -> Vec<usize> {
        let note = |why: &String| notices.push(format!("{place}: `{text}` {why}. It is not used"));
        self.find(text).inspect_err(note).unwrap_or_default()
    }

    pub fn similar_to(&self, name: &str) -> Vec<usize> {
        let words = || self.people.iter().map(|it| ascii_words(&it.name)).collect();
        let (known, wanted) = (self.name_words.get_or_init(words), ascii_words(name));
        (0..known.len())
            .filter(|&i| are_similar(&known[i], &wanted))
            .collect()
    }

    /// Such as `, but may mean Jane Doe (31)`, or nothing.
    pub fn suggestion(&self, places: &[usize]) -> String {
        let names: Vec<String> = places
            .iter()
            .take(3)
            .map(|&i| self.people[i].who())
            .collect();
        match names.is_empty() {
            true => String::new(),
            false => format!(", but may mean {}", names.join(" or ")),
        }
    }
}
