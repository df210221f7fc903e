//! The legend's texts, which account for every point that cannot be seen.

use crate::{
    Mark, Role, Series,
    clip::{self, Point},
};

/// A series' text in the legend, and how many of its points are outside the frame without that
/// text saying so. `points` has the frame as the unit square.
pub(crate) fn describe(series: &Series, points: &[Option<Point>]) -> (String, usize) {
    let total = points.len();
    let placed = points.iter().flatten();
    let missing = total - placed.clone().count();
    let outside = placed.filter(|&&point| !clip::inside(point)).count();
    let all_finite = series.x.iter().chain(&series.y).all(|v| v.is_finite());
    let cause = match all_finite {
        true => "not positive",
        false => "NaN or infinite",
    };
    let mut remarks = Vec::new();
    if series.x.len() != series.y.len() {
        let (x, y) = (series.x.len(), series.y.len());
        remarks.push(format!("not drawn: {x} x, {y} y"));
    } else if total == 0 {
        remarks.push("not drawn: no points".into());
    } else if missing == total {
        remarks.push(format!("not drawn: {cause}"));
    } else if missing > 0 {
        remarks.push(format!("{missing} of {total} not drawn: {cause}"));
    }
    // The reader sees where a curve leaves the frame, so all curves can share one count.
    let is_curve = series.mark == Mark::Line && !series.dots;
    let crosses_frame = total == 2 && !clip::pieces(points).is_empty();
    let is_seen = missing + outside < total || crosses_frame;
    let is_shared = is_curve && (is_seen || series.label.is_empty());
    if outside > 0 && !is_shared {
        remarks.push(match series.mark {
            Mark::Bars => format!("{outside} of {total} cut off"),
            _ => format!("{outside} of {total} outside the frame"),
        });
    }
    let name = match (series.label.as_str(), &series.role) {
        ("", Role::Note) => "no label".into(),
        ("", role) => role.to_string(),
        (label, _) => label.into(),
    };
    let text = match remarks.is_empty() {
        true => shortened(&series.label),
        false => format!("{} ({})", shortened(&name), remarks.join("; ")),
    };
    (text, if is_shared { outside } else { 0 })
}

/// The count that the curves share. Empty if it is zero.
pub(crate) fn of_curves(outside: usize) -> String {
    match outside {
        0 => String::new(),
        1 => "1 point of a curve is outside the frame.".into(),
        _ => format!("{outside} points of curves are outside the frame."),
    }
}

fn shortened(label: &str) -> String {
    match label.char_indices().nth(200) {
        Some((end, _)) => format!("{}…", &label[..end]),
        None => label.into(),
    }
}
