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
    /// The row of this run that `fold` gets. In the last run it may be past the end.
    #[inline]
    pub(super) fn row(self, fold: usize, run: usize) -> usize {
        let mixed = (run as u32).wrapping_mul(0x9e37_79b9);
        let start = (mixed ^ (mixed >> 16)).wrapping_mul(0x85eb_ca6b) >> 16;
        run * self.count + ((start + fold as u32) % self.count as u32) as usize
    }

    /// The rows, out of `rows`, that `fold` holds out, in order.
    pub fn held_out(self, fold: usize, rows: usize) -> Vec<usize> {
        let dealt = (0..rows.div_ceil(self.count)).map(|run| self.row(fold, run));
        dealt.filter(|&row| row < rows).collect()
    }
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
