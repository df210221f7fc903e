//! Drawing in page coordinates, on plotters' SVG backend.

use anyhow::Result;
use plotters::{
    coord::Shift,
    element::DashedPathElement,
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use crate::{Figure, Role, Series, clip::Point};

/// plotters rounds to whole pixels, which makes curves wobble, so we draw large and show small.
pub(crate) const ZOOM: f64 = 10.0;
pub(crate) const INK: RGBColor = RGBColor(34, 34, 34);
/// So few that each one matters: they are drawn large, dark and on top.
pub(crate) const FEW_POINTS: usize = 60;
const GREY: RGBColor = RGBColor(110, 110, 110);

/// Okabe and Ito's colour-blind-safe set, without its faint yellow, then three of Paul Tol's.
const PALETTE: [RGBColor; 9] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(51, 34, 136),
    RGBColor(136, 34, 85),
    RGBColor(153, 153, 51),
];

/// The colour of each series. Those with a meaning in every lesson are neutral, and test data
/// and the degrees that come up again and again keep theirs.
pub(crate) fn colours(figure: &Figure) -> Vec<RGBColor> {
    let usual = |series: &Series| match series.role {
        Role::Fit(3) | Role::Loss(3) => Some(PALETTE[0]),
        Role::Fit(15 | 25) | Role::Loss(15 | 25) => Some(PALETTE[1]),
        Role::Fit(1) | Role::Loss(1) => Some(PALETTE[2]),
        Role::TestData => Some(PALETTE[3]),
        _ => None,
    };
    let reserved: Vec<RGBColor> = figure.series.iter().filter_map(usual).collect();
    let mut spare = PALETTE
        .iter()
        .filter(|colour| !reserved.contains(colour))
        .cycle();
    let mut colours = Vec::new();
    for series in &figure.series {
        colours.push(match (series.colour, &series.role, usual(series)) {
            (Some([red, green, blue]), ..) => RGBColor(red, green, blue),
            (_, Role::Truth, _) => INK,
            (_, Role::Data, _) if series.x.len() <= FEW_POINTS => INK,
            (_, Role::Data | Role::Note, _) => GREY,
            (.., Some(colour)) if !colours.contains(&colour) => colour,
            _ => spare.next().copied().unwrap_or(INK),
        });
    }
    colours
}

/// A generous guess, since no font is at hand to measure with.
pub(crate) fn text_width(text: &str, size: f64) -> f64 {
    text.chars().count() as f64 * size * 0.56
}

pub(crate) struct Pen<'a>(pub DrawingArea<SVGBackend<'a>, Shift>);

fn zoomed((x, y): Point) -> (i32, i32) {
    ((x * ZOOM).round() as i32, (y * ZOOM).round() as i32)
}

impl Pen<'_> {
    pub fn line(&self, points: &[Point], colour: RGBColor, width: f64, dashed: bool) -> Result<()> {
        let mut points: Vec<_> = points.iter().copied().map(zoomed).collect();
        points.dedup();
        let style = colour.stroke_width((width * ZOOM) as u32);
        if dashed {
            let (dash, gap) = (7 * ZOOM as i32, 5 * ZOOM as i32);
            self.0
                .draw(&DashedPathElement::new(points, dash, gap, style))?;
        } else {
            self.0.draw(&PathElement::new(points, style))?;
        }
        Ok(())
    }

    /// Test data is hollow, so that it differs from training data in more than colour.
    pub fn dot(&self, at: Point, radius: f64, colour: RGBColor, role: &Role) -> Result<()> {
        let style = match role {
            Role::TestData => colour.stroke_width((1.3 * ZOOM) as u32),
            Role::Data => colour.mix(0.7).filled(),
            _ => colour.filled(),
        };
        Ok(self
            .0
            .draw(&Circle::new(zoomed(at), (radius * ZOOM) as i32, style))?)
    }

    pub fn block(&self, from: Point, to: Point, colour: RGBColor) -> Result<()> {
        let corners = [zoomed(from), zoomed(to)];
        Ok(self.0.draw(&Rectangle::new(corners, colour.filled()))?)
    }

    pub fn text(&self, text: &str, at: Point, size: f64, anchor: HPos) -> Result<()> {
        self.turned_text(text, at, size, anchor, FontTransform::None)
    }

    pub fn turned_text(
        &self,
        text: &str,
        at: Point,
        size: f64,
        anchor: HPos,
        turn: FontTransform,
    ) -> Result<()> {
        // The backend escapes markup, but XML has no way to write these characters at all.
        let unwritable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        let text: String = text.replace(unwritable, " ").chars().take(200).collect();
        // The backend divides font sizes by 1.24.
        let font = ("sans-serif", size * ZOOM * 1.24)
            .into_font()
            .transform(turn);
        let style = font.color(&INK).pos(Pos::new(anchor, VPos::Center));
        Ok(self.0.draw_text(&text, &style, zoomed(at))?)
    }
}
