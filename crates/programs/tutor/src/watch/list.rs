//! The list of lessons inside `watch`, which can be searched and filtered.

use checker::Verdict;
use course::Lesson;
use crossterm::event::KeyCode;

use super::state::Progress;
use crate::show;

#[derive(Default)]
pub struct List {
    /// Among the rows shown.
    row: usize,
    /// Shows only lessons that pass, or only those that do not.
    passing: Option<bool>,
    search: String,
    typing: bool,
}

pub enum Choice {
    Open(usize),
    Reset(usize),
    Back,
}

impl List {
    pub fn at(lesson: usize) -> Self {
        Self {
            row: lesson,
            ..Self::default()
        }
    }

    fn shown(&self, progress: &Progress) -> Vec<usize> {
        let search = self.search.to_lowercase();
        let wanted = |&i: &usize| {
            let lesson = &progress.course.lessons[i];
            self.passing
                .is_none_or(|passing| passing == progress.verdicts[i].passed())
                && format!("{} {}", lesson.id, lesson.title)
                    .to_lowercase()
                    .contains(&search)
        };
        (0..progress.verdicts.len()).filter(wanted).collect()
    }

    pub fn keys(&self) -> &'static str {
        match self.typing {
            true => "type to search  ↑↓:choose  enter:open  esc:stop searching",
            false => "↑↓:choose  enter:open  /:search  d:done  p:pending  x:reset  q:back",
        }
    }

    pub fn heading(&self) -> String {
        let filter = match self.passing {
            None => "All lessons",
            Some(true) => "Lessons that pass",
            Some(false) => "Lessons that do not pass yet",
        };
        match self.typing || !self.search.is_empty() {
            true => format!(
                "{filter}, with: {}{}",
                self.search,
                if self.typing { "_" } else { "" }
            ),
            false => filter.into(),
        }
    }

    pub fn body(&self, progress: &Progress) -> String {
        let row = |i: usize| (&progress.course.lessons[i], &progress.verdicts[i]);
        let rows: Vec<(&Lesson, &Verdict)> = self.shown(progress).into_iter().map(row).collect();
        if rows.is_empty() {
            return "No lesson matches.".into();
        }
        show::by_part(&rows, Some(self.row.min(rows.len().saturating_sub(1))))
    }

    pub fn key(&mut self, key: KeyCode, progress: &Progress) -> Option<Choice> {
        let shown = self.shown(progress);
        let last = shown.len().saturating_sub(1);
        self.row = self.row.min(last);
        let chosen = shown.get(self.row).copied();
        match key {
            KeyCode::Char(letter) if self.typing => self.search.push(letter),
            KeyCode::Backspace if self.typing => drop(self.search.pop()),
            KeyCode::Esc if self.typing => (self.typing, self.search) = (false, String::new()),
            KeyCode::Char('/' | 's') => self.typing = true,
            KeyCode::Up | KeyCode::Char('k') => self.row = self.row.saturating_sub(1),
            KeyCode::Down | KeyCode::Char('j') => self.row = last.min(self.row + 1),
            KeyCode::Home | KeyCode::Char('g') => self.row = 0,
            KeyCode::End | KeyCode::Char('G') => self.row = last,
            KeyCode::Char(letter @ ('d' | 'p')) => {
                let filter = Some(letter == 'd');
                self.passing = filter.filter(|_| self.passing != filter);
            }
            KeyCode::Enter | KeyCode::Char('c') => return chosen.map(Choice::Open),
            KeyCode::Char('x') => return chosen.map(Choice::Reset),
            KeyCode::Esc | KeyCode::Char('q' | 'l') => return Some(Choice::Back),
            _ => {}
        }
        None
    }
}
