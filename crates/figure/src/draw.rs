//! Lays a figure out on the page and draws it.

use anyhow::Result;
use plotters::{prelude::*, style::text_anchor::HPos};

use crate::{
    Figure, Mark, Role, Series,
    clip::{self, Point},
    legend::{Entry, Legend},
    pen::{self, FEW_POINTS, INK, Pen, ZOOM, text_width},
    sheet::Sheet,
    span::{self, Span},
    unseen,
};

const TICK_SIZE: f64 = 12.5;
const LABEL_SIZE: f64 = 14.0;
const LINE_HEIGHT: f64 = 17.0;
const GRID: RGBColor = RGBColor(232, 232, 232);
/// Pale, and unlike any colour of the palette.
const TARGET: RGBColor = RGBColor(250, 214, 110);

impl Figure {
    /// The figure as an SVG document.
    pub fn to_svg(&self) -> Result<String> {
        svg(self, &[], Sheet::WIDE)
    }

    /// The same for a narrow column or a phone, laid over the series of a target, if any.
    pub fn to_small_svg(&self, target: &[Series]) -> Result<String> {
        svg(self, target, Sheet::SMALL)
    }
}

/// The `target` series are drawn broad and pale, under the figure's own.
fn svg(figure: &Figure, target: &[Series], sheet: Sheet) -> Result<String> {
    let frame = Frame::new(figure, sheet);
    let colours = pen::colours(figure);
    let placed: Vec<_> = figure.series.iter().map(|s| frame.place(s)).collect();
    let (mut entries, mut outside) = (Vec::new(), 0);
    for (i, series) in figure.series.iter().enumerate() {
        let (text, unmentioned) = unseen::describe(series, &placed[i]);
        let sample = Some((series, colours[i]));
        entries.push(Entry { sample, text });
        outside += unmentioned;
    }
    let swatch = Series::bars(Role::Note, &[]);
    entries.extend((!target.is_empty()).then(|| Entry {
        sample: Some((&swatch, TARGET)),
        text: "the target, where yours differs".into(),
    }));
    entries.push(Entry {
        sample: None,
        text: unseen::of_curves(outside),
    });
    let legend = Legend::new(entries, sheet);
    let legend_top = frame.x_label_top() + LINE_HEIGHT * frame.x_label.len() as f64;
    let (width, height) = (sheet.width, (legend_top + legend.height() + 10.0).round());

    let mut svg = String::new();
    let size = ((width * ZOOM) as u32, (height * ZOOM) as u32);
    let pen = Pen(SVGBackend::with_string(&mut svg, size).into_drawing_area());
    pen.0.fill(&WHITE)?;
    frame.draw_axes(&pen)?;
    for series in target {
        frame.draw_target(&pen, series)?;
    }
    let mut order: Vec<usize> = (0..placed.len()).collect();
    order.sort_by_key(|&i| figure.series[i].mark == Mark::Points && placed[i].len() <= FEW_POINTS);
    for i in order {
        frame.draw_series(&pen, i, &placed[i], colours[i])?;
    }
    let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0)];
    pen.line(&corners.map(|at| frame.on_page(at)), INK, 1.0, false)?;
    legend.draw(&pen, legend_top)?;
    pen.0.present()?;
    drop(pen);

    let drawn = format!(r#"width="{}" height="{}""#, size.0, size.1);
    let shown = format!(r#"width="{width}" height="{height}" stroke-linejoin="round""#);
    Ok(svg.replacen(&drawn, &shown, 1))
}

struct Frame<'a> {
    figure: &'a Figure,
    sheet: Sheet,
    x: Span,
    y: Span,
    y_ticks: Vec<(f64, String)>,
    title: Vec<String>,
    x_label: Vec<String>,
    y_label: Vec<String>,
    left: f64,
    top: f64,
    bottom: f64,
}

impl<'a> Frame<'a> {
    fn new(figure: &'a Figure, sheet: Sheet) -> Self {
        let (x, y) = span::spans(figure);
        let y_ticks = y.ticks(&figure.y.names, false);
        let widths = y_ticks.iter().map(|(_, text)| text_width(text, TICK_SIZE));
        let title = sheet.lines(&figure.title, sheet.title_size, sheet.width - 16.0);
        let y_label = sheet.lines(&figure.y.label, LABEL_SIZE, sheet.frame_height + 75.0);
        let further = |lines: &[String]| LINE_HEIGHT * (lines.len() - 1) as f64;
        let left =
            sheet.label_x + further(&y_label) + 26.0 + widths.fold(24.0, f64::max).min(150.0);
        let top = sheet.top + further(&title);
        Self {
            figure,
            sheet,
            x,
            y,
            y_ticks,
            title,
            x_label: sheet.lines(&figure.x.label, LABEL_SIZE, sheet.width - left),
            y_label,
            left,
            top,
            bottom: top + sheet.frame_height,
        }
    }

    /// Each tick's fraction and text, and how many ticks on the next text has room.
    fn x_ticks(&self) -> (Vec<(f64, String)>, usize) {
        let plotted = self
            .figure
            .series
            .iter()
            .filter(|s| s.mark != Mark::Vertical);
        let whole_numbers = plotted.flat_map(|s| &s.x).all(|x| x.fract() == 0.0);
        let ticks = self.x.ticks(&self.figure.x.names, whole_numbers);
        let apart = |(a, b): (&(f64, String), &(f64, String))| {
            let needed = (text_width(&a.1, TICK_SIZE) + text_width(&b.1, TICK_SIZE)) / 2.0 + 6.0;
            (b.0 - a.0) * (self.sheet.right - self.left) >= needed
        };
        let fits =
            |&stride: &usize| !self.sheet.tight || ticks.iter().zip(&ticks[stride..]).all(apart);
        let stride = (1..ticks.len()).find(fits).unwrap_or(ticks.len().max(1));
        (ticks, stride)
    }

    /// Names cannot be guessed from their neighbours as numbers can, so crowded ones take turns
    /// in several rows.
    fn tick_rows(&self) -> usize {
        match self.figure.x.names.is_empty() {
            true => 1,
            false => self.x_ticks().1.min(4),
        }
    }

    fn x_label_top(&self) -> f64 {
        self.bottom + 22.0 + 15.0 * self.tick_rows() as f64
    }

    /// The points of a series, with the frame as the unit square.
    fn place(&self, series: &Series) -> Vec<Option<Point>> {
        let place = |(x, y)| match series.mark {
            Mark::Vertical => (self.x.fraction(x), 0.5),
            Mark::Horizontal => (0.5, self.y.fraction(y)),
            _ => (self.x.fraction(x), self.y.fraction(y)),
        };
        let positions = span::positions(series, self.x.scale, self.y.scale);
        positions.map(|point| point.map(place)).collect()
    }

    fn on_page(&self, (x, y): Point) -> Point {
        let (x, y) = (x.clamp(0.0, 1.0), y.clamp(0.0, 1.0));
        (
            self.left + x * (self.sheet.right - self.left),
            self.bottom - y * self.sheet.frame_height,
        )
    }

    fn draw_axes(&self, pen: &Pen) -> Result<()> {
        let Self {
            sheet, top, bottom, ..
        } = *self;
        let ((ticks, stride), rows) = (self.x_ticks(), self.tick_rows());
        for (i, (fraction, text)) in ticks.iter().enumerate() {
            let x = self.on_page((*fraction, 0.0)).0;
            pen.line(&[(x, top), (x, bottom)], GRID, 1.0, false)?;
            pen.line(&[(x, bottom), (x, bottom + 4.0)], INK, 1.0, false)?;
            let row = i % stride;
            if row < rows {
                pen.text(
                    text,
                    (x, bottom + 15.0 * (row + 1) as f64),
                    TICK_SIZE,
                    HPos::Center,
                )?;
            }
        }
        for (fraction, text) in &self.y_ticks {
            let (x, y) = self.on_page((0.0, *fraction));
            pen.line(&[(x, y), (sheet.right, y)], GRID, 1.0, false)?;
            pen.line(&[(x - 4.0, y), (x, y)], INK, 1.0, false)?;
            pen.text(text, (x - 8.0, y), TICK_SIZE, HPos::Right)?;
        }
        let (middle_x, middle_y) = self.on_page((0.5, 0.5));
        let title_x = if sheet.tight {
            sheet.width / 2.0
        } else {
            middle_x
        };
        let room = 2.0 * (sheet.width - title_x) - 10.0;
        let from = |start: f64| (0..).map(move |i| start + LINE_HEIGHT * f64::from(i));
        for (line, y) in self.title.iter().zip(from(sheet.top / 2.0 + 1.0)) {
            let size = (room / text_width(line, 1.0)).clamp(9.0, sheet.title_size);
            pen.text(line, (title_x, y), size, HPos::Center)?;
        }
        for (line, y) in self.x_label.iter().zip(from(self.x_label_top())) {
            pen.text(line, (middle_x, y), LABEL_SIZE, HPos::Center)?;
        }
        for (line, x) in self.y_label.iter().zip(from(sheet.label_x)) {
            let turn = FontTransform::Rotate270;
            pen.turned_text(line, (x, middle_y), LABEL_SIZE, HPos::Center, turn)?;
        }
        Ok(())
    }

    fn draw_target(&self, pen: &Pen, series: &Series) -> Result<()> {
        let points = self.place(series);
        let band = |line: &[Point]| {
            let line: Vec<Point> = line.iter().map(|&at| self.on_page(at)).collect();
            pen.line(&line, TARGET, 7.0, false)
        };
        let mut visible = points.iter().flatten().filter(|&&at| clip::inside(at));
        match series.mark {
            Mark::Line => clip::pieces(&points)
                .iter()
                .try_for_each(|piece| band(piece)),
            Mark::Points => {
                let radius = if points.len() <= FEW_POINTS { 6.0 } else { 4.0 };
                visible.try_for_each(|&at| pen.dot(self.on_page(at), radius, TARGET, &Role::Note))
            }
            Mark::Vertical => visible.try_for_each(|&(x, _)| band(&[(x, 0.0), (x, 1.0)])),
            Mark::Horizontal => visible.try_for_each(|&(_, y)| band(&[(0.0, y), (1.0, y)])),
            // A level at each bar's height, wider than the bars that may hide it.
            Mark::Bars => {
                let half = 0.48 * (self.x.fraction(1.0) - self.x.fraction(0.0));
                visible.try_for_each(|&(x, y)| band(&[(x - half, y), (x + half, y)]))
            }
        }
    }

    fn draw_series(
        &self,
        pen: &Pen,
        index: usize,
        points: &[Option<Point>],
        colour: RGBColor,
    ) -> Result<()> {
        let series = &self.figure.series[index];
        let thin = series.role == Role::Note || series.mark != Mark::Line;
        let stroke = |line: &[Point]| {
            let line: Vec<Point> = line.iter().map(|&at| self.on_page(at)).collect();
            pen.line(&line, colour, if thin { 1.2 } else { 2.0 }, series.dashed)
        };
        let present = || points.iter().flatten().copied();
        let mut visible = present().filter(|&point| clip::inside(point));
        match series.mark {
            Mark::Line | Mark::Points => {
                if series.mark == Mark::Line {
                    clip::pieces(points)
                        .iter()
                        .try_for_each(|piece| stroke(piece))?;
                }
                let radius = match points.len() {
                    0..=3 => 5.0,
                    count if count <= FEW_POINTS => 3.6,
                    count if count <= 500 => 2.7,
                    _ => 1.4,
                };
                let dots = match series.mark == Mark::Line && !series.dots {
                    true => clip::lone_points(points),
                    false => visible.collect(),
                };
                let dot = |at| pen.dot(self.on_page(at), radius, colour, &series.role);
                dots.into_iter().try_for_each(dot)
            }
            Mark::Vertical => visible.try_for_each(|(x, _)| stroke(&[(x, 0.0), (x, 1.0)])),
            Mark::Horizontal => visible.try_for_each(|(_, y)| stroke(&[(0.0, y), (1.0, y)])),
            Mark::Bars => {
                let count = |all: &[Series]| all.iter().filter(|s| s.mark == Mark::Bars).count();
                let groups = count(&self.figure.series) as f64;
                let before = count(&self.figure.series[..index]) as f64;
                let width = 0.8 * (self.x.fraction(1.0) - self.x.fraction(0.0)) / groups;
                let base = self
                    .y
                    .scale
                    .position(0.0)
                    .map_or(0.0, |y| self.y.fraction(y));
                present().try_for_each(|(x, y)| {
                    let left = x + (before - groups / 2.0) * width;
                    let top_left = self.on_page((left, y.max(base)));
                    pen.block(top_left, self.on_page((left + width, y.min(base))), colour)
                })
            }
        }
    }
}
