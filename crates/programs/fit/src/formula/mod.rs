//! A fit as text that gives its curve when it is typed into a calculator or a spreadsheet.

mod nested;

use crate::{
    solvers::{Frame, Sweep},
    wording::{in_full, to_figures},
};

/// How far the formula may stray from the fit, as a share of y's deviation. A ten-thousandth is
/// promised, and the rest is left for the calculator's own rounding.
const TOLERANCE: f64 = 0.8e-4;
/// Terms this many times y's deviation cancel to a curve in about nine figures.
const HANDY: f64 = 1e4;
/// And these in about fifteen, which is all that a spreadsheet takes.
const HOPELESS: f64 = 1e9;

/// What a formula calls a column. A name such as `2012` would be taken for a number.
pub fn symbol(name: &str) -> String {
    match name.contains(char::is_alphabetic) && name.parse::<f64>().is_err() {
        true => name.into(),
        false => format!(
            "column_{}",
            name.replace(|c: char| !c.is_alphanumeric(), "_")
        ),
    }
}

/// An input in its frame. The name is in brackets, unless it is a plain word.
fn framed(name: &str, frame: Frame) -> String {
    let mut text = symbol(name);
    if text.contains(|c: char| !c.is_alphanumeric() && c != '_' && c != '.') {
        text = format!("({text})");
    }
    if frame.centre != 0.0 {
        text = format!("({text} {})", signed(-frame.centre));
    }
    if frame.scale != 1.0 {
        text = format!("({text} / {})", in_full(frame.scale));
    }
    text
}

/// What the fit was made from.
pub struct Domain<'a> {
    pub names: &'a [&'a str],
    /// Of each input. The formula holds throughout them.
    pub ranges: &'a [(f64, f64)],
    /// y's standard deviation.
    pub deviation: f64,
}

pub struct Formula {
    /// Each but the first starts with an operator. They are joined by spaces or line breaks.
    pub lines: Vec<String>,
    pub frames: Vec<Frame>,
}

impl Formula {
    /// In plain powers if they will do, else in round frames, and as a last resort nested.
    pub fn new(domain: &Domain, sweep: &Sweep, degree: usize) -> Self {
        let terms = sweep.terms(degree);
        let choices: [fn((f64, f64)) -> bool; 3] = [
            |_| false,
            |(low, high)| (low + high).abs() > 2.0 * (high - low),
            |_| true,
        ];
        let forms = choices.map(|is_framed| {
            let frame = |&range| {
                if is_framed(range) {
                    Frame::round(range)
                } else {
                    Frame::PLAIN
                }
            };
            let frames: Vec<Frame> = domain.ranges.iter().map(frame).collect();
            let reach = |&i: &usize| frames[i].reach(domain.ranges[i]);
            let sizes = terms
                .iter()
                .map(|factors| factors.iter().map(reach).product());
            let parts: Vec<(f64, f64)> = sweep
                .coefficients(degree, &frames)
                .into_iter()
                .zip(sizes)
                .collect();
            let bulk: f64 = parts[1..].iter().map(|(c, size)| c.abs() * size).sum();
            (
                frames,
                parts,
                if bulk.is_nan() { f64::INFINITY } else { bulk },
            )
        });
        let least = forms
            .iter()
            .map(|form| form.2)
            .fold(f64::INFINITY, f64::min);
        let enough = (HANDY * domain.deviation).max(10.0 * least);
        let form = forms.into_iter().find(|form| form.2 <= enough);
        let (frames, parts, bulk) = form.expect("the least is enough");

        let tolerance = TOLERANCE * domain.deviation;
        if bulk > HOPELESS * domain.deviation && domain.names.len() == 1 && sweep.is_exact() {
            let lines = nested::write(domain, sweep, degree, tolerance);
            return Self { lines, frames };
        }
        let mut lines = Vec::new();
        for (c, factors) in shortened(&parts, tolerance).into_iter().zip(terms) {
            let number = if lines.is_empty() {
                in_full(c)
            } else {
                signed(c)
            };
            match factors {
                _ if c == 0.0 => {}
                [] => lines.push(number),
                _ => lines.push(format!(
                    "{number} * {}",
                    term(factors, domain.names, &frames)
                )),
            }
        }
        if lines.is_empty() {
            lines.push("0".into());
        }
        Self { lines, frames }
    }
}

/// Such as `a^2 * ((b - 10) / 5)`.
pub fn term(factors: &[usize], names: &[&str], frames: &[Frame]) -> String {
    product(factors, " * ", |i| framed(names[i], frames[i]))
}

/// The powers of the inputs among `factors`, or `1`.
pub fn product(factors: &[usize], times: &str, input: impl Fn(usize) -> String) -> String {
    let power = |same: &[usize]| match same.len() {
        1 => input(same[0]),
        n => format!("{}^{n}", input(same[0])),
    };
    let powers: Vec<String> = factors.chunk_by(|a, b| a == b).map(power).collect();
    if powers.is_empty() {
        "1".into()
    } else {
        powers.join(times)
    }
}

fn signed(value: f64) -> String {
    let sign = if value < 0.0 { '-' } else { '+' };
    format!("{sign} {}", in_full(value.abs()))
}

/// Cuts coefficients short, each given with the largest size of its term, for as long as all the
/// cuts together move the sum by no more than `tolerance`.
fn shortened(parts: &[(f64, f64)], tolerance: f64) -> Vec<f64> {
    let cut = |(c, size): (f64, f64), allowed: f64| {
        let mut shorter = [0.0].into_iter().chain((1..17).map(|n| to_figures(c, n)));
        shorter
            .find(|short| (short - c).abs() * size <= allowed)
            .unwrap_or(c)
    };
    let mut allowed = tolerance;
    loop {
        let short: Vec<f64> = parts.iter().map(|&part| cut(part, allowed)).collect();
        let moves = parts
            .iter()
            .zip(&short)
            .map(|((c, size), short)| (short - c).abs() * size);
        if moves.sum::<f64>() <= tolerance || allowed * (parts.len() as f64) <= tolerance {
            return short;
        }
        allowed /= 2.0;
    }
}
