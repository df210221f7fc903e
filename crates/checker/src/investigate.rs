//! What follows a verdict: the search for a failing step's slip, and the trace of its values.

use anyhow::Result;
use course::Side;

use crate::{Expected, Verdict, Workbench};

impl Workbench {
    /// Adds to the `verdict` on `source`. No status changes.
    pub fn investigate(
        &self,
        _: &Expected,
        _: Side,
        _: &[u8],
        verdict: &mut Verdict,
    ) -> Result<()> {
        verdict.is_investigated = true;
        Ok(())
    }
}
