//! The legend. It stands under the frame, where it can hide no data.

use anyhow::Result;
use plotters::style::{RGBColor, text_anchor::HPos};

use crate::{
    Mark, Series,
    pen::{Pen, text_width},
    sheet::Sheet,
};

const TEXT_SIZE: f64 = 13.0;
const SAMPLE_WIDTH: f64 = 28.0;
const ROW_HEIGHT: f64 = 21.0;
const MARGIN: f64 = 16.0;
const GAP: f64 = 20.0;

pub(crate) struct Entry<'a> {
    pub series: &'a Series,
    pub colour: RGBColor,
    pub text: String,
}

impl Entry<'_> {
    fn width(&self) -> f64 {
        SAMPLE_WIDTH + 7.0 + text_width(&self.text, TEXT_SIZE) + GAP
    }

    fn draw(&self, pen: &Pen, x: f64, y: f64) -> Result<()> {
        let Self { series, colour, .. } = *self;
        let end = x + SAMPLE_WIDTH;
        match series.mark {
            Mark::Points => {}
            Mark::Bars => pen.block((x + 8.0, y - 6.0), (end, y + 6.0), colour)?,
            _ => pen.line(&[(x, y), (end, y)], colour, 2.0, series.dashed)?,
        }
        if series.mark == Mark::Points || series.dots {
            pen.dot((x + SAMPLE_WIDTH / 2.0, y), 3.5, colour, &series.role)?;
        }
        pen.text(&self.text, (end + 7.0, y), TEXT_SIZE, HPos::Left)
    }
}

pub(crate) struct Legend<'a> {
    rows: Vec<Vec<Entry<'a>>>,
    width: f64,
}

impl<'a> Legend<'a> {
    pub fn new(entries: Vec<Entry<'a>>, sheet: Sheet) -> Self {
        let width = sheet.width - 2.0 * MARGIN;
        let mut rows: Vec<Vec<Entry>> = Vec::new();
        for entry in entries.into_iter().filter(|entry| !entry.text.is_empty()) {
            let lines = sheet.lines(&entry.text, TEXT_SIZE, width - SAMPLE_WIDTH);
            match rows.last_mut() {
                Some(row) if row_width(row) + entry.width() <= width => row.push(entry),
                _ => rows.extend(lines.into_iter().map(|text| vec![Entry { text, ..entry }])),
            }
        }
        Self { rows, width }
    }

    pub fn height(&self) -> f64 {
        self.rows.len() as f64 * ROW_HEIGHT
    }

    pub fn draw(&self, pen: &Pen, top: f64) -> Result<()> {
        for (i, row) in self.rows.iter().enumerate() {
            let mut x = MARGIN + ((self.width - row_width(row) + GAP) / 2.0).max(0.0);
            for entry in row {
                entry.draw(pen, x, top + (i as f64 + 0.5) * ROW_HEIGHT)?;
                x += entry.width();
            }
        }
        Ok(())
    }
}

fn row_width(row: &[Entry]) -> f64 {
    row.iter().map(Entry::width).sum()
}
