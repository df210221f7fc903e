//! The legend. It stands under the frame, where it can hide no data.

use anyhow::Result;
use plotters::style::{RGBColor, text_anchor::HPos};

use crate::{
    Mark, Series,
    pen::{Pen, text_width},
    sheet::{Sheet, wrap},
};

const TEXT_SIZE: f64 = 13.0;
const SAMPLE_WIDTH: f64 = 28.0;
const TEXT_START: f64 = SAMPLE_WIDTH + 7.0;
const ROW_HEIGHT: f64 = 21.0;
const LINE_HEIGHT: f64 = 16.0;
const MARGIN: f64 = 16.0;
const GAP: f64 = 20.0;

pub(crate) struct Entry<'a> {
    /// What is drawn in front of the text. A remark on the whole figure has nothing.
    pub sample: Option<(&'a Series, RGBColor)>,
    pub text: String,
}

/// An entry with its text in lines.
struct Item<'a> {
    sample: Option<(&'a Series, RGBColor)>,
    lines: Vec<String>,
}

impl Item<'_> {
    fn text_start(&self) -> f64 {
        self.sample.map_or(0.0, |_| TEXT_START)
    }

    fn width(&self) -> f64 {
        let widths = self.lines.iter().map(|line| text_width(line, TEXT_SIZE));
        self.text_start() + widths.fold(0.0, f64::max) + GAP
    }

    fn draw(&self, pen: &Pen, x: f64, y: f64) -> Result<()> {
        if let Some((series, colour)) = self.sample {
            let end = x + SAMPLE_WIDTH;
            match series.mark {
                Mark::Points => {}
                Mark::Bars => pen.block((x + 8.0, y - 6.0), (end, y + 6.0), colour)?,
                _ => pen.line(&[(x, y), (end, y)], colour, 2.0, series.dashed)?,
            }
            if series.mark == Mark::Points || series.dots {
                pen.dot((x + SAMPLE_WIDTH / 2.0, y), 3.5, colour, &series.role)?;
            }
        }
        for (i, line) in self.lines.iter().enumerate() {
            let at = (x + self.text_start(), y + i as f64 * LINE_HEIGHT);
            pen.text(line, at, TEXT_SIZE, HPos::Left)?;
        }
        Ok(())
    }
}

pub(crate) struct Legend<'a> {
    rows: Vec<Vec<Item<'a>>>,
    width: f64,
}

impl<'a> Legend<'a> {
    pub fn new(entries: Vec<Entry<'a>>, sheet: Sheet) -> Self {
        let width = sheet.width - 2.0 * MARGIN;
        let mut rows: Vec<Vec<Item>> = Vec::new();
        for Entry { sample, text } in entries.into_iter().filter(|entry| !entry.text.is_empty()) {
            let lines = wrap(&text, TEXT_SIZE, width - SAMPLE_WIDTH, usize::MAX);
            let item = Item { sample, lines };
            match rows.last_mut() {
                Some(row) if sample.is_some() && row_width(row) + item.width() <= width => {
                    row.push(item)
                }
                _ => rows.push(vec![item]),
            }
        }
        Self { rows, width }
    }

    pub fn height(&self) -> f64 {
        self.rows.iter().map(|row| row_height(row)).sum()
    }

    pub fn draw(&self, pen: &Pen, mut top: f64) -> Result<()> {
        for row in &self.rows {
            let mut x = MARGIN + ((self.width - row_width(row) + GAP) / 2.0).max(0.0);
            for item in row {
                item.draw(pen, x, top + 0.5 * ROW_HEIGHT)?;
                x += item.width();
            }
            top += row_height(row);
        }
        Ok(())
    }
}

fn row_width(row: &[Item]) -> f64 {
    row.iter().map(Item::width).sum()
}

fn row_height(row: &[Item]) -> f64 {
    let further_lines = row.iter().map(|item| item.lines.len() - 1).max();
    ROW_HEIGHT + further_lines.unwrap_or(0) as f64 * LINE_HEIGHT
}
