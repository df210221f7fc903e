//! What the platform has as a student's grade, and who put it there.
//!
//! The record has every grade that was sent and every roster that came back, in order. A roster is
//! compared only with what was sent before it was given.

use super::identity::Student;
use crate::{
    base::points::Points,
    lms::Cell,
    record::{Event, Facts, Sent},
};

#[derive(Clone, Default, PartialEq)]
pub enum Origin {
    /// An import file had it, or there is no grade.
    #[default]
    Grader,
    /// It is a 0 that was there before the student had any work.
    MissingWork,
    /// A person or the platform's late policy set it, in place of one of these grades of ours.
    Platform(Vec<Points>),
}

#[derive(Default)]
pub struct OnPlatform<'a> {
    pub cell: Cell,
    pub origin: Origin,
    /// What the platform has the assignment out of.
    pub out_of: Option<Points>,
    /// All that import files had for them, from the first.
    pub sent: Vec<&'a Sent>,
}

impl<'a> OnPlatform<'a> {
    pub fn of(student: &Student, facts: &'a Facts) -> Self {
        let mut now = Self::default();
        // The grades of ours that the platform may have, and how many of them it cannot have had
        // when someone last changed the grade there.
        let (mut ours, mut outdated) = (Vec::<Points>::new(), 0);
        let (id, mut has_work) = (&student.person.id, false);
        // A late policy gives its 0 at the deadline, which is before any late work.
        let is_all_late = student.uploads.iter().all(|it| it.is_under_late_policy());
        for event in &facts.events {
            let cell = match *event {
                Event::Export(place) => {
                    has_work |= student.uploads.iter().any(|it| it.export == place);
                    continue;
                }
                Event::Sent(all) => {
                    let sent = all.get(id);
                    let grade = sent.and_then(|it| it.grade);
                    now.sent.extend(sent);
                    ours.extend(grade.filter(|it| ours.last() != Some(it)));
                    continue;
                }
                Event::Inherited(by_hand) => {
                    now.cell = Cell::Empty;
                    by_hand.get(id).map_or(Cell::Empty, |it| Cell::Number(*it))
                }
                Event::Roster(place) => {
                    let Some(cell) = student.row_in(place).and_then(|row| row.grade.clone()) else {
                        continue;
                    };
                    now.out_of = facts.rosters[place].grade_column().and_then(|it| it.out_of);
                    cell
                }
                Event::RosterAgain(_) => continue,
            };
            if let Some(known) = ours.iter().rposition(|it| cell == Cell::Number(*it)) {
                // The platform has moved past the earlier ones.
                ours.drain(..known);
                (now.origin, outdated) = (Origin::Grader, 0);
            } else if cell == Cell::Empty {
                now.origin = Origin::Grader;
            } else if cell != now.cell {
                let is_before_work = !has_work || is_all_late && ours.is_empty();
                now.origin = match cell == Cell::Number(Points::ZERO) && is_before_work {
                    true => Origin::MissingWork,
                    false => Origin::Platform(ours[outdated..].to_vec()),
                };
                outdated = ours.len().saturating_sub(1);
            }
            now.cell = cell;
        }
        now
    }
}
