//! The sizes that a figure is drawn at.

use crate::pen::text_width;

#[derive(Clone, Copy)]
pub(crate) struct Sheet {
    pub width: f64,
    pub frame_height: f64,
    /// Above the frame, with a title of one line.
    pub top: f64,
    pub right: f64,
    /// The middle of the vertical axis's label.
    pub label_x: f64,
    pub title_size: f64,
    /// Whether long texts are wrapped and crowded ticks are thinned.
    pub tight: bool,
}

impl Sheet {
    pub const WIDE: Self = Self {
        width: 680.0,
        frame_height: 340.0,
        top: 46.0,
        right: 656.0,
        label_x: 20.0,
        title_size: 17.0,
        tight: false,
    };

    /// With text as large, so that it can be read on a phone or beside a lesson. The frame
    /// keeps its shape, so that a circle stays one.
    pub const SMALL: Self = Self {
        width: 420.0,
        frame_height: 200.0,
        top: 38.0,
        right: 402.0,
        label_x: 12.0,
        title_size: 14.5,
        tight: true,
    };

    /// The lines of a title or of an axis's label.
    pub fn lines(&self, text: &str, size: f64, room: f64) -> Vec<String> {
        wrap(text, size, room, if self.tight { 3 } else { 1 })
    }
}

/// At least one line, and at most `most`.
pub(crate) fn wrap(text: &str, size: f64, room: f64, most: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        let may_break = lines.len() < most;
        let overflows = |line: &str| text_width(&format!("{line} {word}"), size) > room;
        match lines.last_mut() {
            Some(line) if !(may_break && overflows(line)) => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines
}
