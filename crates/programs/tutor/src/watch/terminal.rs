//! Switches the terminal to a full screen, and restores it afterwards.

use std::{
    io::{self, Write, stdout},
    panic,
    sync::{Arc, Mutex, mpsc::Sender},
    thread,
    time::Duration,
};

use anstream::{AutoStream, ColorChoice};
use crossterm::{
    cursor, event, execute, queue,
    terminal::{self, Clear, ClearType},
};
use plumbing::text::without_colour;

use super::state::Event;

pub struct Terminal {
    /// Held by whoever may read keys: our reader, or a program such as the editor.
    keyboard: Arc<Mutex<()>>,
    colour: bool,
    on_screen: Vec<String>,
}

fn enter() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(
        stdout(),
        terminal::EnterAlternateScreen,
        terminal::DisableLineWrap,
        cursor::Hide
    )
}

fn leave() {
    let _ = execute!(
        stdout(),
        cursor::Show,
        terminal::EnableLineWrap,
        terminal::LeaveAlternateScreen
    );
    let _ = terminal::disable_raw_mode();
}

impl Terminal {
    pub fn new(events: Sender<Event>) -> io::Result<Self> {
        let terminal = Self {
            keyboard: Arc::default(),
            colour: AutoStream::choice(&stdout()) != ColorChoice::Never,
            on_screen: Vec::new(),
        };
        let report_panic = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            leave();
            report_panic(info);
        }));
        enter()?;
        let keyboard = Arc::clone(&terminal.keyboard);
        thread::spawn(move || {
            let _ = forward_input(&keyboard, &events);
            let _ = events.send(Event::InputClosed);
        });
        Ok(terminal)
    }

    /// Columns and rows.
    pub fn size(&self) -> (usize, usize) {
        match terminal::size() {
            Ok((columns @ 1.., rows @ 1..)) => (columns.into(), rows.into()),
            _ => (80, 24),
        }
    }

    pub fn show(&mut self, lines: Vec<String>) -> io::Result<()> {
        if lines == self.on_screen {
            return Ok(());
        }
        let mut frame = Vec::new();
        for (row, line) in lines.iter().enumerate() {
            queue!(
                frame,
                cursor::MoveTo(0, row as u16),
                Clear(ClearType::CurrentLine)
            )?;
            match self.colour {
                true => write!(frame, "{line}")?,
                false => write!(frame, "{}", without_colour(line))?,
            }
        }
        self.on_screen = lines;
        let mut out = stdout().lock();
        out.write_all(&frame)?;
        out.flush()
    }

    /// Runs `work` with the terminal in its usual state.
    pub fn aside<T>(&mut self, work: impl FnOnce() -> T) -> io::Result<T> {
        let _keyboard = self.keyboard.lock();
        leave();
        let result = work();
        self.on_screen.clear();
        enter().map(|()| result)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        leave();
    }
}

fn forward_input(keyboard: &Mutex<()>, events: &Sender<Event>) -> anyhow::Result<()> {
    loop {
        let turn = keyboard.lock();
        if event::poll(Duration::from_millis(50))? {
            events.send(Event::Input(event::read()?))?;
        }
        drop(turn);
        // Lets a waiting `aside` have the lock.
        thread::sleep(Duration::from_millis(1));
    }
}
