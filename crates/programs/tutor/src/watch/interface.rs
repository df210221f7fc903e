//! What `watch` shows in a terminal, and what its keys do.

use std::{io, sync::mpsc::Sender};

use anyhow::{Context, Result};
use checker::{Status, StepVerdict, Verdict};
use course::{Lesson, Part, Side};
use crossterm::event::{Event as Input, KeyCode, KeyEventKind, KeyModifiers};
use explain::hints;

use super::{
    editor::editor,
    list::{Choice, List},
    state::{Activity, Event, Progress},
    terminal::Terminal,
};
use crate::{
    reset,
    show::{self, BOLD, FAINT},
};

const KEYS: &str =
    "n:next h:hint t:trace l:list r:browser x:reset s:solution e:edit c:check q:quit";

/// What a key asks of the session.
pub enum Request {
    CheckAll,
    Hint,
    Trace,
    Site,
    Quit,
}

/// How long a notice stays on the screen.
enum Lasts {
    UntilAVerdict,
    UntilItPasses { lesson: String, step: String },
}

pub struct Interface {
    terminal: Terminal,
    list: Option<List>,
    /// The answer to the last key, shown above the verdict.
    notice: String,
    lasts: Lasts,
    /// The lesson that `y` would reset.
    to_reset: Option<usize>,
    scroll: usize,
    drawn_lesson: usize,
    /// The activity and the size when the screen was last drawn. `None` if it has to be drawn again.
    drawn: Option<(Activity, (usize, usize))>,
}

impl Interface {
    pub fn new(events: Sender<Event>) -> io::Result<Self> {
        Ok(Self {
            terminal: Terminal::new(events)?,
            list: None,
            notice: String::new(),
            lasts: Lasts::UntilAVerdict,
            to_reset: None,
            scroll: 0,
            drawn_lesson: 0,
            drawn: None,
        })
    }

    pub fn aside<T>(&mut self, work: impl FnOnce() -> T) -> io::Result<T> {
        self.drawn = None;
        self.terminal.aside(work)
    }

    pub fn tell(&mut self, notice: String) {
        (self.notice, self.lasts) = (notice, Lasts::UntilAVerdict);
        (self.scroll, self.drawn) = (0, None);
    }

    /// For a hint, or the place of a backup, which the next save should not take away.
    fn pin(&mut self, notice: String, lesson: &Lesson, step: Option<&String>) {
        self.tell(notice);
        if let Some(step) = step {
            self.lasts = Lasts::UntilItPasses {
                lesson: lesson.id.clone(),
                step: step.clone(),
            };
        }
    }

    pub fn show_hint(&mut self, text: String, progress: &Progress) {
        let step = hints::step(progress.verdict()).map(|step| &step.name);
        self.pin(text, progress.lesson(), step);
    }

    pub fn redraw(&mut self) {
        self.drawn = None;
    }

    /// A check can give several verdicts, each more complete. Only the first scrolls to the top.
    pub fn new_verdict(&mut self, verdict: &Verdict, is_first: bool) {
        let outdated = match &self.lasts {
            Lasts::UntilAVerdict => is_first && self.to_reset.is_none(),
            Lasts::UntilItPasses { lesson, step } => {
                let mut steps = verdict.steps.iter();
                verdict.id == *lesson
                    && steps.any(|it| it.name == *step && it.status == Status::Passed)
            }
        };
        if outdated {
            self.notice.clear();
        }
        (self.scroll, self.drawn) = (if is_first { 0 } else { self.scroll }, None);
    }

    pub fn draw(&mut self, progress: &Progress) -> Result<()> {
        if self.drawn_lesson != progress.current {
            self.drawn_lesson = progress.current;
            self.to_reset = None;
            self.tell(String::new());
        }
        let (width, height) = self.terminal.size();
        let state = Some((progress.activity, (width, height)));
        if std::mem::replace(&mut self.drawn, state) == state {
            return Ok(());
        }
        let (heading, body, keys) = match &self.list {
            Some(list) => (
                format!("{BOLD}{}{BOLD:#}", list.heading()),
                list.body(progress),
                list.keys(),
            ),
            None => (lesson_heading(progress), lesson_body(progress), KEYS),
        };
        let mut lines = show::wrapped(&format!("{heading}\n"), width);
        let gap = if self.notice.is_empty() { "" } else { "\n\n" };
        // The body names keys to press, which could be mistaken for answers to the question.
        let body = if self.to_reset.is_some() { "" } else { &body };
        let body = show::wrapped(&format!("{}{gap}{body}", self.notice), width);
        let keys = show::wrapped(keys, width);
        let room = height.saturating_sub(lines.len() + keys.len() + 2).max(1);
        if self.list.is_some() && self.notice.is_empty() {
            let arrow = body.iter().position(|line| line.starts_with('>'));
            self.scroll = arrow.unwrap_or(0).saturating_sub(room / 2);
        }
        self.scroll = self.scroll.min(body.len().saturating_sub(room));
        let below = body.len().saturating_sub(self.scroll + room);
        lines.extend(
            body.into_iter()
                .skip(self.scroll)
                .chain(std::iter::repeat(String::new()))
                .take(room),
        );
        lines.push(if below > 0 {
            format!("{FAINT}{below} more below: ↑ ↓ scroll{FAINT:#}")
        } else {
            String::new()
        });
        let activity = match progress.activity {
            Activity::Idle => "",
            Activity::Checking | Activity::Finishing(_) => "  checking…",
            Activity::Explaining => "  looking closer…",
        };
        lines.push(format!("{}{activity}", show::progress(&progress.verdicts)));
        lines.extend(keys);
        lines.truncate(height);
        Ok(self.terminal.show(lines)?)
    }

    pub fn input(&mut self, input: Input, progress: &mut Progress) -> Result<Option<Request>> {
        let Input::Key(key) = input else {
            return Ok(None);
        };
        if key.kind == KeyEventKind::Release {
            return Ok(None);
        }
        self.drawn = None;
        if key.modifiers.contains(KeyModifiers::CONTROL) {
            return Ok(matches!(key.code, KeyCode::Char('c' | 'd')).then_some(Request::Quit));
        }
        let course = progress.course;
        if let Some(lesson) = self.to_reset.take() {
            self.tell("Nothing was reset.".into());
            if matches!(key.code, KeyCode::Char('y' | 'Y')) {
                (progress.current, self.drawn_lesson, self.list) = (lesson, lesson, None);
                let lesson = &course.lessons[lesson];
                self.pin(
                    reset::run(course, lesson)?,
                    lesson,
                    lesson.steps.first().map(|step| &step.name),
                );
            }
        } else if let Some(list) = &mut self.list {
            self.notice.clear();
            match list.key(key.code, progress) {
                Some(Choice::Open(lesson)) => {
                    (progress.current, self.list, self.scroll) = (lesson, None, 0)
                }
                Some(Choice::Reset(lesson)) => self.ask_to_reset(progress, lesson),
                Some(Choice::Back) => (self.list, self.scroll) = (None, 0),
                None => {}
            }
        } else {
            return self.lesson_key(key.code, progress);
        }
        Ok(None)
    }

    fn lesson_key(&mut self, key: KeyCode, progress: &mut Progress) -> Result<Option<Request>> {
        let (course, passed) = (progress.course, progress.verdict().passed());
        let page = self.terminal.size().1 / 2;
        match key {
            KeyCode::Char('q') => return Ok(Some(Request::Quit)),
            KeyCode::Char('r') => return Ok(Some(Request::Site)),
            KeyCode::Char('c') => return Ok(Some(Request::CheckAll)),
            KeyCode::Char('n') if passed || progress.lesson().can_be_skipped => progress.current = next_open(progress).unwrap_or(progress.current),
            KeyCode::Char('n') => self.tell("This lesson does not pass yet. To skip it, choose another with l.".into()),
            KeyCode::Char('h') => return Ok(Some(Request::Hint)),
            KeyCode::Char('t') => return Ok(Some(Request::Trace)),
            KeyCode::Char('s') if passed || !course.has_solutions() => self.tell(course.solution(progress.lesson())?),
            KeyCode::Char('s') => self.tell(format!(
                "This key shows the solution once the lesson passes. To see it now, run `cargo xtask solution {} --force`.",
                progress.lesson().number()
            )),
            KeyCode::Char('l') => {
                self.list = Some(List::at(progress.current));
                self.tell(String::new());
            }
            KeyCode::Char('x') => self.ask_to_reset(progress, progress.current),
            KeyCode::Char('f') => self.tell(progress.verdict().message()),
            KeyCode::Char('e') => self.edit(progress)?,
            KeyCode::Esc => self.tell(String::new()),
            KeyCode::Up | KeyCode::Char('k') => self.scroll = self.scroll.saturating_sub(1),
            KeyCode::Down | KeyCode::Char('j') => self.scroll += 1,
            KeyCode::Home => self.scroll = 0,
            KeyCode::End => self.scroll = usize::MAX / 2,
            KeyCode::PageUp => self.scroll = self.scroll.saturating_sub(page),
            KeyCode::PageDown | KeyCode::Char(' ') => self.scroll += page,
            _ => {}
        }
        Ok(None)
    }

    fn ask_to_reset(&mut self, progress: &Progress, lesson: usize) {
        let file = progress.course.lessons[lesson].file(Side::Exercises);
        self.tell(format!(
            "{BOLD}Reset {file} to the starter? A backup is kept. (y/n){BOLD:#}"
        ));
        self.to_reset = Some(lesson);
    }

    fn edit(&mut self, progress: &Progress) -> Result<()> {
        let path = progress.lesson().path(Part::Answer(Side::Exercises));
        let mut editor = editor()
            .context("to edit from here, set the variable EDITOR to your editor's command")?;
        let ended = self.aside(|| editor.arg(&path).status())?;
        ended
            .map(drop)
            .with_context(|| format!("could not start `{}`", editor.get_program().display()))
    }
}

fn next_open(progress: &Progress) -> Option<usize> {
    let (course, verdicts) = (progress.course, &progress.verdicts);
    let to_do = || course.to_do(|lesson| Verdict::passed_among(verdicts, lesson));
    let later = to_do().find(|lesson| lesson.id > progress.lesson().id);
    let next = later.or_else(|| to_do().next())?;
    verdicts.iter().position(|verdict| verdict.id == next.id)
}

fn lesson_heading(progress: &Progress) -> String {
    let lesson = progress.lesson();
    let (page, file) = (lesson.page(), lesson.file(Side::Exercises));
    format!(
        "{}\n{FAINT}Read {page} (r opens it) · edit {file}{FAINT:#}",
        show::heading(lesson, progress.verdict())
    )
}

fn lesson_body(progress: &Progress) -> String {
    let (verdict, mut paragraphs) = (progress.verdict(), Vec::new());
    if verdict.passed() {
        let (course, farewell) = (progress.course, show::farewell(progress.course));
        let onward = match next_open(progress).map(|next| &course.lessons[next].id) {
            Some(next) if course.ends_with(progress.lesson()) => {
                format!("That was the last lesson. {farewell} Or press n for {next}.")
            }
            Some(next) => format!("Go on experimenting, or press n for {next}."),
            None => format!("That is the whole course. Well done! {farewell}"),
        };
        paragraphs.push(format!("{BOLD}{onward}{BOLD:#}"));
    }
    if progress.activity == Activity::Finishing(progress.current) && !verdict.has_steps_to_show() {
        // The steps have their rows already, so that the errors do not move when the statuses come.
        let row = |step: &StepVerdict| format!("  {FAINT}· {}{FAINT:#}", step.name);
        paragraphs.push(Vec::from_iter(verdict.steps.iter().map(row)).join("\n"));
    }
    paragraphs.push(show::steps(verdict));
    paragraphs.extend(show::problems(verdict, &progress.findings));
    paragraphs.push(show::full_errors_notice(verdict, "The key f"));
    paragraphs.push(show::experiment(progress.course, verdict));
    show::joined(paragraphs)
}
