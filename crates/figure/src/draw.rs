//! Lays a figure out on the page and draws it.

use anyhow::Result;
use plotters::{prelude::*, style::text_anchor::HPos};

use crate::{
    Figure, Mark, Role, Series,
    axis::{self, Span},
    clip::{self, Point},
    legend::{Entry, Legend},
    pen::{self, FEW_POINTS, INK, Pen, ZOOM, text_width},
};

const WIDTH: f64 = 680.0;
const RIGHT: f64 = WIDTH - 24.0;
const TOP: f64 = 46.0;
const BOTTOM: f64 = 386.0;
const LEGEND_TOP: f64 = BOTTOM + 54.0;
const TICK_SIZE: f64 = 12.5;
const GRID: RGBColor = RGBColor(232, 232, 232);

pub(crate) fn svg(figure: &Figure) -> Result<String> {
    let frame = Frame::new(figure);
    let colours = pen::colours(figure);
    let placed: Vec<_> = figure.series.iter().map(|s| frame.place(s)).collect();
    let entries = figure.series.iter().enumerate().map(|(i, series)| Entry {
        series,
        colour: colours[i],
        text: legend_text(series, &placed[i]),
    });
    let legend = Legend::new(entries.collect(), WIDTH - 32.0);
    let height = (LEGEND_TOP + legend.height() + 10.0).round();

    let mut svg = String::new();
    let size = ((WIDTH * ZOOM) as u32, (height * ZOOM) as u32);
    let pen = Pen(SVGBackend::with_string(&mut svg, size).into_drawing_area());
    pen.0.fill(&WHITE)?;
    frame.draw_axes(&pen)?;
    let mut order: Vec<usize> = (0..placed.len()).collect();
    order.sort_by_key(|&i| figure.series[i].mark == Mark::Points && placed[i].len() <= FEW_POINTS);
    for i in order {
        frame.draw_series(&pen, i, &placed[i], colours[i])?;
    }
    let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0)];
    pen.line(&corners.map(|at| frame.on_page(at)), INK, 1.0, false)?;
    legend.draw(&pen, 16.0, LEGEND_TOP)?;
    pen.0.present()?;
    drop(pen);

    let drawn = format!(r#"width="{}" height="{}""#, size.0, size.1);
    let shown = format!(r#"width="{WIDTH}" height="{height}" stroke-linejoin="round""#);
    Ok(svg.replacen(&drawn, &shown, 1))
}

/// The label, and why the series is missing in whole or in part, if it is.
fn legend_text(series: &Series, points: &[Option<Point>]) -> String {
    let missing = points.iter().filter(|point| point.is_none()).count();
    let all_finite = series.x.iter().chain(&series.y).all(|v| v.is_finite());
    let cause = match all_finite {
        true => "not positive",
        false => "NaN or infinite",
    };
    let remark = if series.x.len() != series.y.len() {
        format!("not drawn: {} x, {} y", series.x.len(), series.y.len())
    } else if points.is_empty() {
        "not drawn: no points".into()
    } else if missing == points.len() {
        format!("not drawn: {cause}")
    } else if missing > 0 {
        let rest = if is_visible(series, points) {
            ""
        } else {
            "; the rest outside the frame"
        };
        format!("{missing} of {} not drawn: {cause}{rest}", points.len())
    } else if !is_visible(series, points) {
        "not drawn: outside the frame".into()
    } else if series.mark == Mark::Line && points.len() > 2 && !any_inside(points) {
        "nearly all outside the frame".into()
    } else {
        return series.label.clone();
    };
    match (series.label.as_str(), &series.role) {
        ("", Role::Note) => String::new(),
        ("", role) => format!("{role} ({remark})"),
        (label, _) => format!("{label} ({remark})"),
    }
}

fn any_inside(points: &[Option<Point>]) -> bool {
    points.iter().flatten().any(|&point| clip::inside(point))
}

fn is_visible(series: &Series, points: &[Option<Point>]) -> bool {
    series.mark == Mark::Bars
        || any_inside(points)
        || (series.mark == Mark::Line && !clip::pieces(points).is_empty())
}

struct Frame<'a> {
    figure: &'a Figure,
    x: Span,
    y: Span,
    y_ticks: Vec<(f64, String)>,
    left: f64,
}

impl<'a> Frame<'a> {
    fn new(figure: &'a Figure) -> Self {
        let (x, y) = axis::spans(figure);
        let y_ticks = y.ticks(&figure.y.names, false);
        let widths = y_ticks.iter().map(|(_, text)| text_width(text, TICK_SIZE));
        let left = 46.0 + widths.fold(24.0, f64::max).min(150.0);
        Self {
            figure,
            x,
            y,
            y_ticks,
            left,
        }
    }

    /// The points of a series, with the frame as the unit square.
    fn place(&self, series: &Series) -> Vec<Option<Point>> {
        let place = |(x, y)| match series.mark {
            Mark::Vertical => (self.x.fraction(x), 0.5),
            Mark::Horizontal => (0.5, self.y.fraction(y)),
            _ => (self.x.fraction(x), self.y.fraction(y)),
        };
        let positions = axis::positions(series, self.x.scale, self.y.scale);
        positions.map(|point| point.map(place)).collect()
    }

    fn on_page(&self, (x, y): Point) -> Point {
        let (x, y) = (x.clamp(0.0, 1.0), y.clamp(0.0, 1.0));
        (
            self.left + x * (RIGHT - self.left),
            BOTTOM - y * (BOTTOM - TOP),
        )
    }

    fn draw_axes(&self, pen: &Pen) -> Result<()> {
        let figure = self.figure;
        let plotted = figure.series.iter().filter(|s| s.mark != Mark::Vertical);
        let whole_numbers = plotted.flat_map(|s| &s.x).all(|x| x.fract() == 0.0);
        for (fraction, text) in self.x.ticks(&figure.x.names, whole_numbers) {
            let x = self.on_page((fraction, 0.0)).0;
            pen.line(&[(x, TOP), (x, BOTTOM)], GRID, 1.0, false)?;
            pen.line(&[(x, BOTTOM), (x, BOTTOM + 4.0)], INK, 1.0, false)?;
            pen.text(&text, (x, BOTTOM + 15.0), TICK_SIZE, HPos::Center)?;
        }
        for (fraction, text) in &self.y_ticks {
            let (x, y) = self.on_page((0.0, *fraction));
            pen.line(&[(x, y), (RIGHT, y)], GRID, 1.0, false)?;
            pen.line(&[(x - 4.0, y), (x, y)], INK, 1.0, false)?;
            pen.text(text, (x - 8.0, y), TICK_SIZE, HPos::Right)?;
        }
        let (middle_x, middle_y) = self.on_page((0.5, 0.5));
        let room = 2.0 * (WIDTH - middle_x) - 10.0;
        let title_size = (room / text_width(&figure.title, 1.0)).clamp(9.0, 17.0);
        pen.text(&figure.title, (middle_x, 24.0), title_size, HPos::Center)?;
        pen.text(
            &figure.x.label,
            (middle_x, BOTTOM + 37.0),
            14.0,
            HPos::Center,
        )?;
        let turn = FontTransform::Rotate270;
        pen.turned_text(&figure.y.label, (20.0, middle_y), 14.0, HPos::Center, turn)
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
            Mark::Line if !series.dots && present().count() > 1 => clip::pieces(points)
                .iter()
                .try_for_each(|piece| stroke(piece)),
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
                visible.try_for_each(|at| pen.dot(self.on_page(at), radius, colour, &series.role))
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
