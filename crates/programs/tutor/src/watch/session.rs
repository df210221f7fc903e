//! The loop of `watch`.
//!
//! Saves, keys and finished work all arrive on one channel. Checks, searches, hints and traces run
//! on other threads. So the loop always responds, and a new save cancels the work on the old one.

use std::{
    io::{IsTerminal, stdin, stdout},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Sender},
    },
    thread::{self, Scope},
    time::Duration,
};

use anstream::{eprintln, println};
use anyhow::{Result, ensure};
use checker::{Checker, Status, Verdict};
use course::{Course, Lesson, Side};
use explain::{Findings, StepFindings, advise, explain, is_worth_investigating};
use sandbox::{Cancel, ProcessGroup};

use super::{
    interface::{Interface, Request},
    saves::Saves,
    site,
    state::{Activity, Event, Explanation, Progress},
};
use crate::{hint, trace};

/// How often the loop looks for a signal, and with `--poll` for saves.
const TICK: Duration = Duration::from_millis(50);
/// Hang-up, interrupt, quit and terminate, or those of them that the system has.
const ENDING_SIGNALS: &[i32] = if cfg!(windows) {
    &[2, 15]
} else {
    &[1, 2, 3, 15]
};

struct Session<'scope, 'a> {
    scope: &'scope Scope<'scope, 'a>,
    progress: Progress<'a>,
    /// `None` without a terminal.
    interface: Option<Interface>,
    sender: Sender<Event>,
    site: Option<ProcessGroup>,
    /// Lessons to check, the most urgent last.
    waiting: Vec<usize>,
    /// The lesson that was last opened. Opening a lesson checks it, because its verdict may be only
    /// the one for a list.
    opened: Option<usize>,
    /// The lesson that is being checked.
    checking: Option<(usize, Cancel)>,
    /// Cancels the search, the hints and the traces that were started for the present verdict.
    explaining: Cancel,
    /// The lesson for which that search was started, so that a search which fails is not repeated.
    searched: Option<usize>,
}

pub fn run(course: &Course, start: Option<&Lesson>, poll: bool) -> Result<()> {
    ensure!(!course.lessons.is_empty(), "this course has no lessons");
    let (sender, events) = mpsc::channel();
    // Watching starts first, so that a save during the first build is not missed.
    let mut saves = Saves::new(course, (!poll).then(|| sender.clone()))?;
    let checker = Checker::new(course, Side::Exercises)?;
    checker.kit().build(course)?;
    let verdicts = checker.all_verdicts()?;
    let passes = |lesson: &Lesson| Verdict::passed_among(&verdicts, lesson);
    let start = start.or_else(|| course.to_do(passes).next());
    let opens_at = |verdict: &Verdict| start.is_some_and(|lesson| lesson.id == verdict.id);
    let current = verdicts
        .iter()
        .position(opens_at)
        .unwrap_or(verdicts.len() - 1);

    let stop = Arc::new(AtomicBool::new(false));
    for &signal in ENDING_SIGNALS {
        signal_hook::flag::register(signal, Arc::clone(&stop))?;
    }
    let is_terminal = stdin().is_terminal() && stdout().is_terminal();
    let interface = is_terminal
        .then(|| Interface::new(sender.clone()))
        .transpose()?;
    thread::scope(move |scope| {
        let mut session = Session {
            scope,
            progress: Progress {
                course,
                verdicts,
                current,
                findings: Findings::default(),
                activity: Activity::Idle,
            },
            interface,
            sender,
            site: None,
            waiting: Vec::new(),
            opened: None,
            checking: None,
            explaining: Cancel::default(),
            searched: None,
        };
        while !stop.load(Ordering::Relaxed) {
            session.start_next_work();
            if let Some(interface) = &mut session.interface {
                interface.draw(&session.progress)?;
            }
            let event = events.recv_timeout(TICK).ok();
            if matches!(event, Some(Event::FileChanged)) || saves.due() {
                session.saved(saves.look());
            }
            match event.map(|event| session.handle(event)) {
                Some(Ok(false)) => break,
                // The next save may well mend it, so an error does not end the session.
                Some(Err(error)) => session.tell(format!("error: {error:#}")),
                Some(Ok(true)) | None => {}
            }
        }
        Ok(())
    })
}

impl Drop for Session<'_, '_> {
    fn drop(&mut self) {
        self.checking.iter().for_each(|(_, cancel)| cancel.set());
        self.explaining.set();
    }
}

impl<'a> Session<'_, 'a> {
    /// If the libraries have to be built, it leaves the screen to cargo meanwhile.
    fn checker(&mut self, cancel: &Cancel) -> Result<Checker<'a>> {
        let course = self.progress.course;
        let checker = Checker::new(course, Side::Exercises)?;
        if let (Some(interface), false) = (&mut self.interface, checker.kit().is_built()) {
            interface.aside(|| checker.kit().build(course))??;
        }
        Ok(checker.cancelled_by(cancel.clone()))
    }

    fn enqueue(&mut self, lessons: impl DoubleEndedIterator<Item = usize>) {
        for lesson in lessons.rev().chain([self.progress.current]) {
            self.waiting.retain(|&other| other != lesson);
            self.waiting.push(lesson);
        }
    }

    /// The lesson that was saved is the one that the learner is working on.
    fn saved(&mut self, lessons: Vec<usize>) {
        let Some(&first) = lessons.first() else {
            return;
        };
        if !lessons.contains(&self.progress.current) {
            self.progress.current = first;
        }
        let outdated = self.checking.iter().filter(|it| lessons.contains(&it.0));
        outdated.for_each(|(_, cancel)| cancel.set());
        self.enqueue(lessons.into_iter());
    }

    fn start_next_work(&mut self) {
        let current = self.progress.current;
        if self.opened.replace(current) != Some(current) {
            self.enqueue([current].into_iter());
        }
        let is_check_due = self.checking.is_none() && !self.waiting.is_empty();
        if is_check_due || self.searched.is_some_and(|lesson| lesson != current) {
            std::mem::take(&mut self.explaining).set();
            (self.searched, self.progress.findings) = (None, Findings::default());
        }
        if let Some(index) = self.waiting.pop_if(|_| is_check_due) {
            let cancel = Cancel::default();
            let (checker, sender) = (self.checker(&cancel), self.sender.clone());
            let lesson = &self.progress.course.lessons[index];
            (self.checking, self.progress.activity) = (Some((index, cancel)), Activity::Checking);
            self.scope.spawn(move || {
                let early =
                    |verdict: &Verdict| drop(sender.send(Event::EarlyVerdict(verdict.clone())));
                let checked = checker.and_then(|it| it.check(lesson, &early));
                let _ = sender.send(Event::Checked(checked.map(|(_, verdict)| verdict)));
            });
        } else if self.checking.is_none() && self.searched.replace(current).is_none() {
            self.progress.activity = Activity::Idle;
            if is_worth_investigating(self.progress.verdict()) {
                self.start_explaining(|checker, lesson| {
                    Ok(Explanation::Advice(advise(checker, lesson)?.1))
                });
            }
        }
    }

    fn start_explaining(&mut self, work: fn(&Checker, &Lesson) -> Result<Explanation>) {
        let (cancel, sender) = (self.explaining.clone(), self.sender.clone());
        let (checker, lesson) = (self.checker(&cancel), self.progress.lesson());
        if self.checking.is_none() {
            self.progress.activity = Activity::Explaining;
        }
        self.scope.spawn(move || {
            let explanation = checker.and_then(|checker| work(&checker, lesson));
            let _ = sender.send(Event::Explained(cancel, explanation));
        });
    }

    /// Returns whether to go on.
    fn handle(&mut self, event: Event) -> Result<bool> {
        match event {
            Event::FileChanged => {}
            Event::CourseChanged => self.enqueue(0..self.progress.verdicts.len()),
            Event::EarlyVerdict(verdict) => self.show_verdict(Ok(verdict))?,
            Event::Checked(verdict) => {
                let shown = self.show_verdict(verdict);
                (self.checking, self.progress.activity) = (None, Activity::Idle);
                shown?;
            }
            Event::Explained(cancel, _) if cancel.is_set() => {}
            Event::Explained(_, explanation) => {
                if self.progress.activity == Activity::Explaining {
                    self.progress.activity = Activity::Idle;
                }
                if matches!(explanation, Ok(Explanation::Advice(_))) {
                    self.start_explaining(|checker, lesson| {
                        Ok(Explanation::Findings(explain(checker, lesson)?.1))
                    });
                }
                self.show_explanation(explanation?);
            }
            Event::SiteOutput(text) => self.tell(text),
            Event::InputClosed => return Ok(false),
            Event::Input(input) => {
                let request = self
                    .interface
                    .as_mut()
                    .map(|it| it.input(input, &mut self.progress));
                return request
                    .transpose()?
                    .flatten()
                    .map_or(Ok(true), |it| self.carry_out(it));
            }
        }
        Ok(true)
    }

    /// Returns whether to go on.
    fn carry_out(&mut self, request: Request) -> Result<bool> {
        match request {
            Request::Quit => return Ok(false),
            Request::CheckAll => self.enqueue(0..self.progress.verdicts.len()),
            Request::Hint => self.start_explaining(|checker, lesson| {
                hint::next(checker, lesson).map(Explanation::Hint)
            }),
            Request::Trace => self.start_explaining(|checker, lesson| {
                trace::of(checker, lesson, None).map(Explanation::Trace)
            }),
            Request::Site => {
                // The earlier one ends first, so that the new one gets the same port.
                self.site = None;
                self.site = Some(site::start(self.progress.lesson(), self.sender.clone())?);
            }
        }
        Ok(true)
    }

    fn tell(&mut self, text: String) {
        match &mut self.interface {
            Some(interface) => interface.tell(text),
            None => eprintln!("{text}"),
        }
    }

    /// Shows a result of the running check, unless that was cancelled.
    fn show_verdict(&mut self, verdict: Result<Verdict>) -> Result<()> {
        let Some((lesson, _)) = self.checking.clone().filter(|it| !it.1.is_set()) else {
            return Ok(());
        };
        let (verdict, is_first) = (verdict?, self.progress.activity == Activity::Checking);
        match &mut self.interface {
            Some(interface) => interface.new_verdict(&verdict, is_first),
            None if !is_first => {}
            None => {
                let step = verdict
                    .current_step()
                    .filter(|_| verdict.status != Status::CompileError);
                let step = step.map_or(String::new(), |step| format!(" (step {})", step.name));
                println!("{} {}{step}", verdict.id, verdict.status.name());
            }
        }
        self.progress.verdicts[lesson] = verdict;
        self.progress.activity = Activity::Finishing(lesson);
        Ok(())
    }

    fn show_explanation(&mut self, explanation: Explanation) {
        match (&mut self.interface, explanation) {
            (Some(interface), Explanation::Advice(findings) | Explanation::Findings(findings)) => {
                self.progress.findings = findings;
                interface.redraw();
            }
            (Some(interface), Explanation::Hint(text)) => interface.show_hint(text, &self.progress),
            // Standard output has only one line for each verdict.
            (None, Explanation::Advice(findings)) => findings
                .advice
                .iter()
                .for_each(|it| eprintln!("{}", it.text())),
            (None, Explanation::Findings(findings)) => {
                let pointers = findings.steps.iter().flat_map(StepFindings::pointers);
                pointers.for_each(|(sentence, it)| eprintln!("{sentence} {}", it.question));
            }
            (_, Explanation::Hint(text) | Explanation::Trace(text)) => self.tell(text),
        }
    }
}
