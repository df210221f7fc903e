//! The part of the checker that runs inside an answer's process.
//!
//! It calls one step on the checker's inputs and writes down what comes back. It holds no
//! expected value and reaches no verdict.

mod clock;
mod events;
#[doc(hidden)]
pub mod notes;
mod probe;
mod recorded;
mod serve;
mod stop;
mod switches;
mod timer;

pub use probe::{Probe, report_broken_law, score, viewed};
pub use recorded::Recorded;
pub use serve::{Answer, serve};
pub use stop::not_compiled;
pub use switches::edit;

/// Glob-imported into an answer, where the answer's own `main` shadows it.
pub mod fallback {
    pub fn main() {}
}

/// Gives [`call!`] an `is_ok` for a step that returns something other than a `Result`.
#[doc(hidden)]
pub trait NotAResult {
    fn is_ok(&self) -> bool {
        false
    }
}

impl<T> NotAResult for T {}

/// Calls a step and records its arguments and result. Arguments are shown under their names in
/// the probe, so pass variables named as the step's parameters are.
///
/// A last argument turns the step's `Result` into what is recorded. Use it to name the parts of a
/// tuple, to settle a free choice such as a sign, or to record that an error was returned.
#[macro_export]
macro_rules! call {
    ($probe:expr, $label:expr, $step:ident($($argument:expr),* $(,)?) $(,)?) => {
        $crate::call!($probe, $label, $step($($argument),*), |result| result)
    };
    ($probe:expr, $label:expr, $step:ident($($argument:expr),* $(,)?), $view:expr $(,)?) => {{
        $probe.announce(&$label, &[$((stringify!($argument), &&$argument)),*])?;
        $probe.call(&mut |returned| {
            #[allow(unused_imports)]
            use $crate::NotAResult as _;
            let result = $step($($argument),*);
            returned(result.is_ok());
            $crate::viewed(result, $view)
        })
    }};
}
