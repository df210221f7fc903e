//! The part of an axis that is drawn, and where its ticks go.

use crate::{
    axis::{Axis, FARTHEST, Scale},
    figure::Figure,
    series::{Mark, Series},
};

impl Figure {
    /// This figure with the ranges that `other` is drawn with, so that the two can be compared by
    /// eye. A range is widened where it would hide a point that this figure shows by itself. An
    /// axis whose scale differs keeps its own range, since that is the difference.
    pub fn on_axes_of(mut self, other: &Figure) -> Self {
        let ((x, y), (xs, ys)) = (spans(other), extents(&self));
        for (axis, span, positions) in [(&mut self.x, x, xs), (&mut self.y, y, ys)] {
            if axis.scale == span.scale {
                axis.range = span.widened_for(axis, &positions).range();
            }
        }
        self
    }
}

/// The stretch of an axis that is drawn, as positions. Always finite, with `low < high`.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub scale: Scale,
    low: f64,
    high: f64,
}

pub(crate) fn spans(figure: &Figure) -> (Span, Span) {
    let (xs, ys) = extents(figure);
    (Span::of(&figure.x, &xs), Span::of(&figure.y, &ys))
}

/// The positions that the figure's series take up along each axis.
pub(crate) fn extents(figure: &Figure) -> (Vec<f64>, Vec<f64>) {
    let (mut xs, mut ys) = (Vec::new(), Vec::new());
    for series in &figure.series {
        for (x, y) in positions(series, figure.x.scale, figure.y.scale).flatten() {
            match series.mark {
                Mark::Vertical => xs.push(x),
                Mark::Horizontal => ys.push(y),
                Mark::Bars => {
                    xs.extend([x - 0.45, x + 0.45]);
                    ys.push(y);
                    ys.extend(figure.y.scale.position(0.0));
                }
                Mark::Points | Mark::Line => {
                    xs.push(x);
                    ys.push(y);
                }
            }
        }
    }
    (xs, ys)
}

/// Each point's position, or `None` where it has none. Nothing if x and y do not pair up.
pub(crate) fn positions(
    series: &Series,
    x_scale: Scale,
    y_scale: Scale,
) -> impl Iterator<Item = Option<(f64, f64)>> {
    let paired = series.x.len() == series.y.len();
    let points = series.x.iter().zip(&series.y).filter(move |_| paired);
    points.map(move |(&x, &y)| match series.mark {
        Mark::Vertical => Some((x_scale.position(x)?, 0.0)),
        Mark::Horizontal => Some((0.0, y_scale.position(y)?)),
        _ => Some((x_scale.position(x)?, y_scale.position(y)?)),
    })
}

impl Span {
    fn of(axis: &Axis, positions: &[f64]) -> Self {
        let scale = axis.scale;
        let wide = |low: f64, high: f64| high - low > 1e-12 * low.abs().max(high.abs()).max(1e-280);
        if let [low, high] = axis.range[..]
            && let (Some(low), Some(high)) = (scale.position(low), scale.position(high))
            && wide(low, high)
        {
            return Self { scale, low, high };
        }
        let low = positions.iter().copied().reduce(f64::min).unwrap_or(0.0);
        let high = positions.iter().copied().reduce(f64::max).unwrap_or(1.0);
        let margin = if wide(low, high) {
            0.04 * (high - low)
        } else {
            (0.1 * low.abs()).max(0.5)
        };
        Self {
            scale,
            low: low - margin,
            high: high + margin,
        }
    }

    /// This span, widened if it would hide one of the `positions` that `axis` shows by itself.
    pub fn widened_for(self, axis: &Axis, positions: &[f64]) -> Self {
        let own = Self::of(axis, positions);
        let holds = |span: Self, position| (span.low..=span.high).contains(position);
        if positions
            .iter()
            .all(|at| holds(self, at) || !holds(own, at))
        {
            return self;
        }
        Self {
            low: self.low.min(own.low),
            high: self.high.max(own.high),
            ..self
        }
    }

    pub fn range(&self) -> Vec<f64> {
        match self.scale {
            Scale::Linear => vec![self.low, self.high],
            Scale::Log => vec![10f64.powf(self.low), 10f64.powf(self.high)],
        }
    }

    /// 0 at the low end of the axis, 1 at the high end.
    pub fn fraction(&self, position: f64) -> f64 {
        ((position - self.low) / (self.high - self.low)).clamp(-FARTHEST, FARTHEST)
    }

    /// Each tick's fraction and text.
    pub fn ticks(&self, names: &[String], whole_numbers: bool) -> Vec<(f64, String)> {
        let ticks = if !names.is_empty() {
            let numbered = names.iter().enumerate();
            numbered.map(|(i, name)| (i as f64, name.clone())).collect()
        } else if self.scale == Scale::Log {
            self.log_ticks()
        } else {
            linear_ticks(self.low, self.high, whole_numbers)
        };
        ticks
            .into_iter()
            .map(|(position, text)| (self.fraction(position), text))
            .filter(|(fraction, _)| (-1e-9..=1.0 + 1e-9).contains(fraction))
            .collect()
    }

    fn log_ticks(&self) -> Vec<(f64, String)> {
        let decades = self.high - self.low;
        if decades < 0.8 {
            let range = self.range();
            let ticks = linear_ticks(range[0], range[1], false).into_iter();
            return ticks.map(|(value, text)| (value.log10(), text)).collect();
        }
        if decades > 2.5 {
            let exponents = multiples(self.low, self.high, round_step(decades).max(1.0));
            let plain = self.low > -4.0 && self.high < 6.0;
            let text = |exponent: f64| match plain {
                true => decimal(10f64.powf(exponent), -exponent),
                false => power_of_ten(exponent as i32),
            };
            return exponents.map(|at| (at, text(at))).collect();
        }
        multiples(self.low - 1.0, self.high, 1.0)
            .flat_map(|exponent| [1.0, 2.0, 5.0].map(|digit| (digit, exponent)))
            .map(|(digit, exponent): (f64, f64)| {
                let text = match (-5.0..6.0).contains(&exponent) {
                    true => decimal(digit * 10f64.powf(exponent), -exponent),
                    false => format!("{digit}×{}", power_of_ten(exponent as i32)),
                };
                (digit.log10() + exponent, text)
            })
            .collect()
    }
}

fn linear_ticks(low: f64, high: f64, whole_numbers: bool) -> Vec<(f64, String)> {
    let step = round_step(high - low).max(if whole_numbers { 1.0 } else { 0.0 });
    let places = -step.log10().floor();
    let magnitude = low.abs().max(high.abs()).log10().floor();
    let text = |value: f64| {
        if value == 0.0 {
            "0".into()
        } else if (-4.0..6.0).contains(&magnitude) {
            decimal(value, places)
        } else {
            let digits = (magnitude + places).clamp(0.0, 15.0) as usize;
            format!("{value:.digits$e}").replace('-', "−")
        }
    };
    let ticks = multiples(low, high, step);
    ticks.map(|value| (value, text(value))).collect()
}

/// 1, 2 or 5 times a power of ten, giving at most about nine ticks.
fn round_step(width: f64) -> f64 {
    let rough = width / 9.0;
    let power = 10f64.powf(rough.log10().floor());
    let digit = [1.0, 2.0, 5.0].into_iter().find(|d| d * power >= rough);
    digit.unwrap_or(10.0) * power
}

fn multiples(low: f64, high: f64, step: f64) -> impl Iterator<Item = f64> {
    let first = (low / step - 1e-9).ceil();
    (0..12)
        .map(move |i| (first + f64::from(i)) * step + 0.0)
        .filter(move |value| *value <= high + 1e-9 * step)
}

fn decimal(value: f64, places: f64) -> String {
    let places = places.clamp(0.0, 17.0) as usize;
    format!("{value:.places$}").replace('-', "−")
}

fn power_of_ten(exponent: i32) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |c: char| c.to_digit(10).map_or('⁻', |digit| DIGITS[digit as usize]);
    let raised: String = exponent.to_string().chars().map(raise).collect();
    format!("10{raised}")
}
