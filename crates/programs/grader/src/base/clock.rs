//! Times as platforms write them, which is without a zone.

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

/// A time on the platform's clock, as the digits `YYYYMMDDhhmmss`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Clock(pub u64);

impl Clock {
    const DIGITS: &str = "%Y%m%d%H%M%S";

    /// `text` in the first of these `strptime` forms that fits it.
    pub fn read(text: &str, forms: &[&str]) -> Option<Self> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let read = |form: &&str| DateTime::strptime(form, &text).ok();
        let digits = forms.iter().find_map(read)?.strftime(Self::DIGITS);
        digits.to_string().parse().ok().map(Self)
    }

    pub fn civil(self) -> Option<DateTime> {
        DateTime::strptime(Self::DIGITS, self.0.to_string()).ok()
    }
}

/// What a platform says about when something was handed in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stamp {
    pub time: Option<Clock>,
    /// Whether the platform calls it late.
    pub late: bool,
}
