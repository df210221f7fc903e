//! The quick way to eigenvalues, whose errors go with the matrix's largest entry.

use std::array;

use anyhow::{Result, bail};

use crate::{
    eigen::{MAX_SWEEPS, uncoupling},
    kernels::{LANES, add_scaled, dot, largest, unit, vectorised},
    threads::in_parts,
};

/// The sine and cosine by which each axis from `first` on is turned with the next.
struct Sweep {
    first: usize,
    turns: Vec<(f64, f64)>,
}

/// The eigenvalues of the symmetric `a`, in no order, and its eigenvectors as rows.
pub fn eigen(mut a: Vec<f64>, p: usize) -> Result<(Vec<f64>, Vec<f64>)> {
    let unit = unit(largest(&a));
    a.iter_mut().for_each(|entry| *entry /= unit);
    let mut couplings = tridiagonalise(&mut a, p);
    let mut found: Vec<f64> = (0..p).map(|i| a[i * p + i]).collect();
    let sweeps = shifted_qr(&mut found, &mut couplings)?;
    found.iter_mut().for_each(|value| *value *= unit);

    let strips = in_parts(p.div_ceil(LANES), LANES * p * p, |part| {
        Vec::from_iter(part.map(|i| strip_of_axes(i * LANES, &a, p, &sweeps)))
    });
    let mut axes = Vec::with_capacity(p * p + LANES);
    for i in 0..p {
        (strips.iter().flatten()).for_each(|strip| axes.extend_from_slice(&strip[i]));
        axes.truncate((i + 1) * p);
    }
    Ok((found, axes))
}

/// A few coordinates of every axis, from `start` on, after all the reflections and turns. So few
/// stay in the cache throughout.
fn strip_of_axes(start: usize, mirrors: &[f64], p: usize, sweeps: &[Sweep]) -> Vec<[f64; LANES]> {
    let mut strip = vec![[0.0; LANES]; p];
    (start..p.min(start + LANES)).for_each(|i| strip[i][i - start] = 1.0);
    vectorised(
        #[inline(always)]
        || {
            for j in 1..p {
                let (normal, mut along) = (&mirrors[(j - 1) * p + j..j * p], [0.0; LANES]);
                for (axis, entry) in strip[j..].iter().zip(normal) {
                    along = array::from_fn(|k| along[k] + entry * axis[k]);
                }
                for (axis, entry) in strip[j..].iter_mut().zip(normal) {
                    *axis = array::from_fn(|k| axis[k] - entry * along[k]);
                }
            }
            for Sweep { first, turns } in sweeps {
                let (axes, mut u) = (&mut strip[*first..], [0.0; LANES]);
                u.copy_from_slice(&axes[0]);
                for (i, &(sin, cos)) in turns.iter().enumerate() {
                    let v = axes[i + 1];
                    axes[i] = array::from_fn(|k| cos * u[k] - sin * v[k]);
                    u = array::from_fn(|k| sin * u[k] + cos * v[k]);
                }
                axes[turns.len()] = u;
            }
        },
    );
    strip
}

/// Reflects the axes until each is coupled only to the next, and returns those couplings. It works
/// on the upper triangle alone.
fn tridiagonalise(a: &mut [f64], p: usize) -> Vec<f64> {
    let (mut couplings, mut pushes) = (vec![0.0; p], Vec::new());
    for j in 1..p {
        // The mirror's normal, of length √2, takes the place of the row that it clears.
        let (above, below) = a.split_at_mut(j * p);
        let normal = &mut above[(j - 1) * p + j..];
        let length = dot(normal, normal).sqrt().copysign(normal[0]);
        if length.abs() < f64::EPSILON.powi(2) {
            normal.fill(0.0);
            continue;
        }
        couplings[j - 1] = -length;
        normal[0] += length;
        let factor = 1.0 / (length * normal[0]).sqrt();
        normal.iter_mut().for_each(|entry| *entry *= factor);

        pushes.clear();
        pushes.resize(p - j, 0.0);
        for (i, row) in below.chunks_exact(p).enumerate() {
            pushes[i] += dot(&row[j + i..], &normal[i..]);
            add_scaled(&mut pushes[i + 1..], normal[i], &row[j + i + 1..]);
        }
        let along = dot(&pushes, normal);
        add_scaled(&mut pushes, -along / 2.0, normal);
        vectorised(
            #[inline(always)]
            || {
                for (i, row) in below.chunks_exact_mut(p).enumerate() {
                    let (entry, push) = (normal[i], pushes[i]);
                    let others = normal[i..].iter().zip(&pushes[i..]);
                    for (value, (its_entry, its_push)) in row[j + i..].iter_mut().zip(others) {
                        *value -= entry * its_push + push * its_entry;
                    }
                }
            },
        );
    }
    couplings
}

/// The QR method with Wilkinson's shift: each sweep down the diagonal weakens the last coupling.
fn shifted_qr(diagonal: &mut [f64], couplings: &mut [f64]) -> Result<Vec<Sweep>> {
    let p = diagonal.len();
    let (mut last, mut sweeps) = (p - 1, Vec::new());
    for _ in 0..MAX_SWEEPS * p {
        let coupled = |i: usize| couplings[i].abs() > f64::EPSILON / 4.0;
        let Some(end) = (0..last).rfind(|&i| coupled(i)) else {
            return Ok(sweeps);
        };
        last = end + 1;
        let first = (0..end).rfind(|&i| !coupled(i)).map_or(0, |i| i + 1);
        let (sin, cos) = uncoupling(diagonal[end], couplings[end], diagonal[last]);
        let shift = diagonal[last] + sin / cos * couplings[end];
        // Each turn leaves a bulge beside the couplings, which the next one pushes further down.
        let (mut kept, mut bulge) = (diagonal[first] - shift, couplings[first]);
        let mut turns = Vec::with_capacity(last - first);
        for i in first..last {
            let length = (kept * kept + bulge * bulge).sqrt();
            let (sin, cos) = match length > f64::EPSILON.powi(4) {
                true => (-bulge / length, kept / length),
                false => (0.0, 1.0),
            };
            if i > first {
                couplings[i - 1] = length;
            }
            let gap = sin * (diagonal[i + 1] - diagonal[i]) - 2.0 * cos * couplings[i];
            diagonal[i] += sin * gap;
            diagonal[i + 1] -= sin * gap;
            couplings[i] = -cos * gap - couplings[i];
            (kept, bulge) = (couplings[i], -sin * couplings[i + 1]);
            couplings[i + 1] *= cos;
            turns.push((sin, cos));
        }
        sweeps.push(Sweep { first, turns });
    }
    bail!(
        "the eigenvalues did not settle in {} sweeps",
        MAX_SWEEPS * p
    )
}
