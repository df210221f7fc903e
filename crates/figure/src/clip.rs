//! Cuts lines at the frame, which is the unit square.
//!
//! plotters moves an outside point to the border instead, which draws a curve that is not there.

pub(crate) type Point = (f64, f64);

pub(crate) fn inside((x, y): Point) -> bool {
    let unit = -1e-9..=1.0 + 1e-9;
    unit.contains(&x) && unit.contains(&y)
}

/// The visible pieces of a line. A `None` breaks it.
pub(crate) fn pieces(line: &[Option<Point>]) -> Vec<Vec<Point>> {
    let mut pieces: Vec<Vec<Point>> = Vec::new();
    let mut joined = false;
    for pair in line.windows(2) {
        let visible = pair[0].zip(pair[1]).and_then(|(a, b)| segment(a, b));
        match (visible, pieces.last_mut()) {
            (Some((_, end)), Some(piece)) if joined => piece.push(end),
            (Some((start, end)), _) => pieces.push(vec![start, end]),
            (None, _) => {}
        }
        joined = visible.is_some() && pair[1].is_some_and(inside);
    }
    pieces
}

/// The visible points of a line that have no other point to be joined to.
pub(crate) fn lone_points(line: &[Option<Point>]) -> Vec<Point> {
    let stretches = line.split(Option::is_none);
    let lone = stretches.filter(|stretch| stretch.iter().all(|point| *point == stretch[0]));
    lone.filter_map(|stretch| stretch.first()?.filter(|&point| inside(point)))
        .collect()
}

fn segment(a: Point, b: Point) -> Option<(Point, Point)> {
    let flip = |(x, y): Point| (y, x);
    let (a, b) = between_floor_and_ceiling(a, b)?;
    let (a, b) = between_floor_and_ceiling(flip(a), flip(b))?;
    Some((flip(a), flip(b)))
}

fn between_floor_and_ceiling(a: Point, b: Point) -> Option<(Point, Point)> {
    if a.1.max(b.1) < 0.0 || a.1.min(b.1) > 1.0 {
        return None;
    }
    let pull_in = |end: Point, other: Point| {
        let y = end.1.clamp(0.0, 1.0);
        if y == end.1 {
            return end;
        }
        let share = (y - other.1) / (end.1 - other.1);
        (other.0 + share * (end.0 - other.0), y)
    };
    Some((pull_in(a, b), pull_in(b, a)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spike_leaves_the_frame_and_comes_back() {
        let line = [(0.0, 0.0), (0.5, 2.0), (1.0, 0.0)].map(Some);
        let expected = [[(0.0, 0.0), (0.25, 1.0)], [(0.75, 1.0), (1.0, 0.0)]];
        assert_eq!(pieces(&line), expected);
    }

    #[test]
    fn a_segment_with_both_ends_outside_can_cross() {
        let line = [(0.5, -1e300), (0.5, 1e300)].map(Some);
        assert_eq!(pieces(&line), [[(0.5, 0.0), (0.5, 1.0)]]);
        assert!(pieces(&[(0.0, 2.0), (1.0, 3.0)].map(Some)).is_empty());
    }

    #[test]
    fn a_missing_point_breaks_the_line() {
        let at = |x| Some((x, 0.5));
        assert_eq!(pieces(&[at(0.0), at(0.2), None, at(0.6), at(0.8)]).len(), 2);
    }
}
