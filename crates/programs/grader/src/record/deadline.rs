//! When work is due, and how late it came.

use anyhow::{Context, Result, bail};
use jiff::{ToSpan, Unit, ZonedDateTime, civil::time, fmt::temporal::Pieces, tz::TimeZone};

use crate::base::{
    clock::{Clock, Stamp},
    text::line,
};

#[derive(Clone)]
pub struct Deadline {
    /// The last second that is on time.
    due: ZonedDateTime,
    /// The zone of the times in the exports.
    clock: TimeZone,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timing {
    #[default]
    OnTime,
    /// There is a deadline, and nothing says when the work came.
    Undated,
    /// A penalty may apply, and only a fresh roster can say when the work came.
    Awaited,
    /// The platform says that it is late, but not by how much.
    Flagged,
    /// Each day that was begun counts.
    Days(u32),
}

impl Deadline {
    /// `due` is such as `2026-09-20 23:59 Europe/Oslo`.
    pub fn new(due: &str, export_zone: Option<&str>) -> Result<Self> {
        let due = moment(due, None)?;
        let clock = export_zone.map_or(Ok(due.time_zone().clone()), zone)?;
        Ok(Self { due, clock })
    }

    /// `until` is a number of days, or a time whose zone may be left out.
    pub fn extended(&self, until: &str) -> Result<Self> {
        let due = match until.parse::<u8>() {
            Ok(days) => self.due.checked_add(i64::from(days).days())?,
            Err(_) => moment(until, Some(self.due.time_zone()))?,
        };
        Ok(Self {
            due,
            ..self.clone()
        })
    }

    /// The later of this and a time on the platform's clock, which lasts to the end of its minute.
    pub fn or_later(&self, until: Option<Clock>) -> Self {
        let until = until.and_then(|time| self.zoned(Clock(time.0 / 100 * 100 + 59)));
        let due = until
            .filter(|it| *it > self.due)
            .unwrap_or(self.due.clone());
        Self {
            due,
            ..self.clone()
        }
    }

    fn zoned(&self, time: Clock) -> Option<ZonedDateTime> {
        let time = time.civil()?.to_zoned_datetime(self.clock.clone()).ok()?;
        Some(time.with_time_zone(self.due.time_zone().clone()))
    }

    fn timing(&self, time: Clock) -> Option<Timing> {
        let came = self.zoned(time)?;
        if came <= self.due {
            return Some(Timing::OnTime);
        }
        let over = self.due.until((Unit::Day, &(&came - 1.second()))).ok()?;
        Some(Timing::Days(over.get_days().unsigned_abs() + 1))
    }
}

impl Timing {
    pub fn of(stamp: Option<Stamp>, deadline: Option<&Deadline>) -> Self {
        match stamp {
            None if deadline.is_some() => Self::Undated,
            None => Self::OnTime,
            Some(Stamp { time, late }) => (deadline.zip(time))
                .and_then(|(deadline, time)| deadline.timing(time))
                .unwrap_or(if late { Self::Flagged } else { Self::OnTime }),
        }
    }

    pub fn is_dated(self) -> bool {
        ![Self::Undated, Self::Awaited].contains(&self)
    }

    pub fn is_late(self) -> bool {
        self >= Self::Flagged
    }

    pub fn days(self) -> u32 {
        match self {
            Self::Days(days) => days,
            _ => 0,
        }
    }
}

fn zone(name: &str) -> Result<TimeZone> {
    TimeZone::get(name).ok().with_context(|| {
        format!(
            "`{}` is not a time zone, such as America/New_York or UTC",
            line(name)
        )
    })
}

/// A date alone means the end of that day, and a time means the end of its minute.
fn moment(text: &str, usual_zone: Option<&TimeZone>) -> Result<ZonedDateTime> {
    let example = || {
        format!(
            "`{}` is not a time such as \"2026-09-20 23:59 Europe/Oslo\"",
            line(text)
        )
    };
    let named = text
        .trim()
        .rsplit_once(' ')
        .filter(|(_, last)| last.starts_with(char::is_alphabetic));
    let pieces = Pieces::parse(named.map_or(text, |(start, _)| start).trim());
    let pieces = pieces.ok().with_context(example)?;
    let zone = match (
        named,
        pieces.to_time_zone()?,
        pieces.to_numeric_offset(),
        usual_zone,
    ) {
        (Some((_, name)), ..) => zone(name)?,
        (_, Some(zone), ..) => zone,
        (_, _, Some(offset), _) => TimeZone::fixed(offset),
        (.., Some(zone)) => zone.clone(),
        _ => bail!("{}: it needs its time zone", example()),
    };
    let at = pieces.time().unwrap_or(time(23, 59, 0, 0));
    let second = if at.second() == 0 { 59 } else { at.second() };
    Ok(pieces
        .date()
        .at(at.hour(), at.minute(), second, 0)
        .to_zoned_datetime(zone)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn days(deadline: &Deadline, digits: u64) -> u32 {
        deadline.timing(Clock(digits)).unwrap().days()
    }

    #[test]
    fn each_day_that_is_begun_counts_also_when_the_clocks_change() {
        let deadline = Deadline::new("2024-11-02 23:59 America/New_York", None).unwrap();
        let times = [
            20241102235959,
            20241103000000,
            20241103235959,
            20241104000000,
        ];
        assert_eq!(times.map(|time| days(&deadline, time)), [0, 1, 1, 2]);
        for extension in [
            "1",
            "2024-11-03",
            "2024-11-04 04:59 UTC",
            "2024-11-03T23:59:00-05:00",
        ] {
            let extended = deadline.extended(extension).unwrap();
            assert_eq!(
                times.map(|time| days(&extended, time)),
                [0, 0, 0, 1],
                "{extension}"
            );
        }
    }

    #[test]
    fn an_export_may_keep_another_zones_time() {
        let deadline = Deadline::new("2024-09-20 17:00 Europe/Oslo", Some("UTC")).unwrap();
        assert_eq!(
            [20240920150000, 20240920150100].map(|time| days(&deadline, time)),
            [0, 1]
        );
        for bad in [
            "2024-09-20 17:00",
            "20/09/2024 17:00 UTC",
            "2024-09-20 5:00 PM",
            "soon",
        ] {
            assert!(Deadline::new(bad, None).is_err(), "{bad}");
        }
    }
}
