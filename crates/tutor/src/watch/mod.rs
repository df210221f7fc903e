//! `cargo xtask watch`: checks each lesson as it is saved.
//!
//! Saves, keys and finished checks all arrive on one channel. A check runs on its own thread, and
//! a newer save calls it off, so the last content always wins. The search for a slip follows
//! a verdict in the same way, and gives way to any check.

mod interface;
mod list;
mod saves;
mod site;
mod terminal;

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
use checker::{Checker, Status, StepVerdict, Verdict};
use course::{Course, Lesson, Side};
use interface::{Interface, Request};
use saves::Saves;
use site::Site;

use crate::all_verdicts;

/// How often the loop looks for a signal, and with `--poll` for saves.
const TICK: Duration = Duration::from_millis(50);

enum Event {
    /// Something happened to a file: perhaps a save.
    Stirred,
    /// The core crate or a snapshot changed.
    CourseChanged,
    Input(crossterm::event::Event),
    InputClosed,
    SiteSaid(String),
    /// What the running check knows so far.
    Foretold(Verdict),
    Checked(Result<Verdict>),
    Searched(Job, Result<Verdict>),
}

/// A lesson being worked on, and the flag that calls that off.
type Job = (usize, Arc<AtomicBool>);

/// What there is to show.
struct Progress<'a> {
    course: &'a Course,
    verdicts: Vec<Verdict>,
    current: usize,
    activity: Activity,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Activity {
    Idle,
    Checking,
    /// The check of this lesson goes on, but its status has been shown.
    Finishing(usize),
    Searching,
}

impl Progress<'_> {
    fn lesson(&self) -> &Lesson {
        &self.course.lessons[self.current]
    }

    fn verdict(&self) -> &Verdict {
        &self.verdicts[self.current]
    }
}

struct Session<'a> {
    progress: Progress<'a>,
    /// `None` without a terminal.
    interface: Option<Interface>,
    sender: Sender<Event>,
    site: Option<Site>,
    /// Lessons to check, the most urgent last.
    waiting: Vec<usize>,
    running: Option<Job>,
    /// The latest search. It stays here when it has ended, so that one which fails is not repeated.
    search: Option<Job>,
}

pub fn run(course: &Course, start: Option<&Lesson>, poll: bool) -> Result<()> {
    ensure!(!course.lessons.is_empty(), "this course has no lessons");
    let (sender, events) = mpsc::channel();
    // Watching starts first, so that a save during the first build is not missed.
    let mut saves = Saves::new(course, (!poll).then(|| sender.clone()))?;
    let checker = Checker::new(course, Side::Exercises)?;
    checker.kit().build(course)?;
    let verdicts = all_verdicts(&checker)?;
    let opens_at =
        |verdict: &Verdict| start.map_or(!verdict.passed(), |lesson| lesson.id == verdict.id);
    let current = verdicts
        .iter()
        .position(opens_at)
        .unwrap_or(verdicts.len() - 1);

    let stop = Arc::new(AtomicBool::new(false));
    for &signal in checker::platform::ENDING_SIGNALS {
        signal_hook::flag::register(signal, Arc::clone(&stop))?;
    }
    let interactive = stdin().is_terminal() && stdout().is_terminal();
    let mut session = Session {
        site: None,
        progress: Progress {
            course,
            verdicts,
            current,
            activity: Activity::Idle,
        },
        interface: interactive
            .then(|| Interface::new(sender.clone()))
            .transpose()?,
        sender,
        waiting: vec![current],
        running: None,
        search: None,
    };
    thread::scope(move |scope| {
        let mut serve = || {
            while !stop.load(Ordering::Relaxed) {
                session.start_next_check(scope);
                session.draw()?;
                let event = events.recv_timeout(TICK).ok();
                if matches!(event, Some(Event::Stirred)) || saves.due() {
                    session.saved(saves.look());
                }
                if let Some(event) = event
                    && !session.handle(event)?
                {
                    break;
                }
            }
            Ok(())
        };
        let outcome = serve();
        session.cancel();
        session.cancel_search();
        outcome
    })
}

impl<'a> Session<'a> {
    fn checker(&mut self) -> Result<Checker<'a>> {
        let course = self.progress.course;
        let checker = Checker::new(course, Side::Exercises)?;
        let build = || checker.kit().build(course);
        match &mut self.interface {
            Some(interface) if !checker.kit().is_built() => interface.aside(build)??,
            _ => build()?,
        }
        Ok(checker)
    }

    fn cancel(&self) {
        self.running
            .iter()
            .for_each(|(_, flag)| flag.store(true, Ordering::Relaxed));
    }

    fn cancel_search(&mut self) {
        if let Some((_, flag)) = self.search.take() {
            flag.store(true, Ordering::Relaxed);
        }
    }

    fn enqueue(&mut self, lesson: usize) {
        self.waiting.retain(|&other| other != lesson);
        self.waiting.push(lesson);
    }

    fn enqueue_all(&mut self) {
        self.waiting = (0..self.progress.verdicts.len()).rev().collect();
        self.enqueue(self.progress.current);
    }

    /// The lesson that was saved is the one that the learner is working on.
    fn saved(&mut self, lessons: Vec<usize>) {
        let Some(&first) = lessons.first() else {
            return;
        };
        if !lessons.contains(&self.progress.current) {
            self.progress.current = first;
        }
        if self
            .running
            .as_ref()
            .is_some_and(|(lesson, _)| lessons.contains(lesson))
        {
            self.cancel();
        }
        lessons
            .into_iter()
            .rev()
            .for_each(|lesson| self.enqueue(lesson));
        self.enqueue(self.progress.current);
    }

    fn start_next_check<'scope>(&mut self, scope: &'scope Scope<'scope, '_>)
    where
        'a: 'scope,
    {
        if self.running.is_none()
            && let Some(index) = self.waiting.pop()
        {
            self.cancel_search();
            let flag = Arc::<AtomicBool>::default();
            self.running = Some((index, Arc::clone(&flag)));
            self.progress.activity = Activity::Checking;
            let (checker, sender, early) =
                (self.checker(), self.sender.clone(), self.sender.clone());
            let lesson = &self.progress.course.lessons[index];
            scope.spawn(move || {
                let listener = move |it: &Verdict| drop(early.send(Event::Foretold(it.clone())));
                let checker = checker.map(|it| it.cancelled_by(flag).foretelling(listener));
                let _ = sender.send(Event::Checked(checker.and_then(|it| it.verdict(lesson))));
            });
        }

        let index = self.progress.current;
        let is_searched = self.search.as_ref().is_some_and(|job| job.0 == index);
        if self.running.is_none() && !is_searched && self.progress.verdict().awaits_investigation()
        {
            self.cancel_search();
            self.progress.activity = Activity::Searching;
            let job = self.search.insert((index, Arc::default())).clone();
            let (checker, sender) = (self.checker(), self.sender.clone());
            let lesson = &self.progress.course.lessons[index];
            scope.spawn(move || {
                let flag = Arc::clone(&job.1);
                let verdict = checker.and_then(|it| it.cancelled_by(flag).investigate(lesson));
                let _ = sender.send(Event::Searched(job, verdict));
            });
        }
    }

    fn draw(&mut self) -> Result<()> {
        self.interface
            .as_mut()
            .map_or(Ok(()), |interface| interface.draw(&self.progress))
    }

    /// Returns whether to go on.
    fn handle(&mut self, event: Event) -> Result<bool> {
        let outcome = match event {
            Event::Stirred => Ok(()),
            Event::CourseChanged => {
                self.enqueue_all();
                Ok(())
            }
            Event::Foretold(verdict) => self.show(Ok(verdict)),
            Event::Checked(verdict) => {
                let outcome = self.show(verdict);
                (self.running, self.progress.activity) = (None, Activity::Idle);
                outcome
            }
            Event::Searched((_, flag), _) if flag.load(Ordering::Relaxed) => Ok(()),
            Event::Searched((lesson, _), verdict) => {
                self.progress.activity = Activity::Idle;
                verdict.map(|it| self.searched(lesson, it))
            }
            Event::SiteSaid(text) => {
                self.tell(text);
                Ok(())
            }
            Event::InputClosed => return Ok(false),
            Event::Input(input) => match self
                .interface
                .as_mut()
                .map(|it| it.input(input, &mut self.progress))
            {
                Some(Ok(Some(Request::Quit))) => return Ok(false),
                Some(Ok(Some(Request::CheckAll))) => {
                    self.enqueue_all();
                    Ok(())
                }
                Some(Ok(Some(Request::Site))) => self.open_site(),
                Some(Err(error)) => Err(error),
                Some(Ok(None)) | None => Ok(()),
            },
        };
        // The next save may well mend it, so an error does not end the session.
        if let Err(error) = outcome {
            self.tell(format!("error: {error:#}"));
        }
        Ok(true)
    }

    fn tell(&mut self, text: String) {
        match &mut self.interface {
            Some(interface) => interface.tell(text),
            None => eprintln!("{text}"),
        }
    }

    /// Shows what has come of the running check, unless that was called off.
    fn show(&mut self, verdict: Result<Verdict>) -> Result<()> {
        let is_wanted = |(_, flag): &Job| !flag.load(Ordering::Relaxed);
        let Some((lesson, _)) = self.running.clone().filter(is_wanted) else {
            return Ok(());
        };
        let verdict = verdict?;
        let step = verdict
            .current_step()
            .filter(|_| verdict.status != Status::CompileError);
        let is_first = self.progress.activity == Activity::Checking;
        match &mut self.interface {
            Some(interface) => interface.new_verdict(&verdict, is_first),
            None if !is_first => {}
            None => {
                let step = step.map_or(String::new(), |step| format!(" (step {})", step.name));
                println!("{} {}{step}", verdict.id, verdict.status.name());
            }
        }
        self.progress.verdicts[lesson] = verdict;
        self.progress.activity = Activity::Finishing(lesson);
        Ok(())
    }

    fn searched(&mut self, lesson: usize, verdict: Verdict) {
        match &mut self.interface {
            Some(interface) => interface.redraw(),
            // Standard output has one line for each verdict.
            None => {
                let pointers = verdict.steps.iter().flat_map(StepVerdict::pointers);
                pointers.for_each(|(sentence, it)| eprintln!("{sentence} {}", it.question));
            }
        }
        self.progress.verdicts[lesson] = verdict;
    }

    fn open_site(&mut self) -> Result<()> {
        let lesson = self.progress.lesson();
        if !self.site.as_mut().is_some_and(|site| site.open(lesson)) {
            let site = Site::start(self.progress.course, self.sender.clone())?;
            self.site.insert(site).open(lesson);
            self.tell("Starting the site. The first time, it has to be built.".into());
        }
        Ok(())
    }
}
