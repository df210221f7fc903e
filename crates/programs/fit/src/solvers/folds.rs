//! Which rows are held out together.

/// Deals each run of `count` rows to the `count` folds, starting at a scrambled one.
///
/// So the folds are of one size, each covers the whole of a sorted file, none is in step with a
/// pattern that repeats, and adding a row moves no other.
#[derive(Clone, Copy)]
pub struct Folds {
    pub count: usize,
}

impl Folds {
    /// Below this many rows, the error in one fold is mostly luck.
    pub const ROWS_TO_TRUST: usize = 25;

    /// Five folds, or ten for a handful of rows, which leaves enough of them to try a high degree.
    pub fn of(rows: usize) -> Self {
        let count = if rows < Self::ROWS_TO_TRUST { 10 } else { 5 };
        Self { count }
    }

    /// At most `most` rows, from all through a file.
    pub fn sample(rows: usize, most: usize) -> Vec<usize> {
        let count = rows.div_ceil(most);
        Self { count }.held_out(0, rows)
    }

    /// The row of this run that `fold` gets. In the last run it may be past the end.
    #[inline]
    pub(super) fn row(self, fold: usize, run: usize) -> usize {
        run * self.count + ((scrambled(run) + fold as u32) % self.count as u32) as usize
    }

    /// The rows, out of `rows`, that `fold` holds out, in order.
    pub fn held_out(self, fold: usize, rows: usize) -> Vec<usize> {
        let dealt = (0..rows.div_ceil(self.count)).map(|run| self.row(fold, run));
        dealt.filter(|&row| row < rows).collect()
    }
}

/// A number that looks random, and is the same in every run.
#[inline]
pub fn scrambled(index: usize) -> u32 {
    let mixed = (index as u32).wrapping_mul(0x9e37_79b9);
    (mixed ^ (mixed >> 16)).wrapping_mul(0x85eb_ca6b) >> 16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_held_out_once() {
        for rows in 0..40 {
            let folds = Folds { count: 5 };
            let mut all: Vec<_> = (0..5).flat_map(|f| folds.held_out(f, rows)).collect();
            all.sort();
            assert!(all.into_iter().eq(0..rows));
        }
    }

    #[test]
    fn a_fold_is_not_in_step_with_the_rows() {
        let rows = Folds { count: 5 }.held_out(0, 5000);
        for phase in 0..5 {
            let share = rows.iter().filter(|&row| row % 5 == phase).count();
            assert!((150..250).contains(&share), "{share}");
        }
    }
}
