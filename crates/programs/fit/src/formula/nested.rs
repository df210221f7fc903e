//! A curve in one input, in Newton's form: c₀ + (x − a₀)(c₁ + (x − a₁)(…)).
//!
//! Where points bunch, powers about any one centre cancel beyond the digits of an `f64`. This
//! form, with its nodes among those points, does not.

use super::{Domain, framed, shortened};
use crate::{
    solvers::{Frame, Sweep, extent, grid},
    wording::in_full,
};

pub fn write(domain: &Domain, sweep: &Sweep, degree: usize, tolerance: f64) -> Vec<String> {
    let (name, range) = (domain.names[0], domain.ranges[0]);
    let (frame, nodes) = (Frame::round(range), &sweep.basis.nodes[0]);
    let samples = [&grid(range, 500)[..], nodes].concat();
    let (mut products, mut parts) = (vec![1.0_f64; samples.len()], Vec::new());
    for (node, coefficient) in nodes.iter().zip(sweep.on_nodes(degree, &[frame])) {
        parts.push((coefficient, extent(&products).1));
        for (product, x) in products.iter_mut().zip(&samples) {
            *product *= (x - node).abs() / frame.scale;
        }
    }
    let short = shortened(&parts, tolerance);
    let line = |(&centre, &c): (&f64, &f64)| {
        let factor = framed(name, Frame { centre, ..frame });
        format!("+ {factor} * ({}", in_full(c))
    };
    let mut lines = vec![in_full(short[0])];
    lines.extend(nodes.iter().zip(&short[1..]).map(line));
    lines[degree] += &")".repeat(degree);
    lines
}
