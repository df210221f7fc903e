//! Dates as numbers: days since 1899-12-30, so that a formula takes a spreadsheet's dates as they are.

use jiff::{
    SignedDuration, Timestamp,
    civil::{Date, DateTime, Time, datetime},
    tz::Offset,
};

pub const UNIT: &str = "days since 1899-12-30";
const EPOCH: DateTime = datetime(1899, 12, 30, 0, 0, 0, 0);
const DAY: f64 = 86_400.0;
const MONTH: f64 = 365.2425 / 12.0;
const MOST_TICKS: f64 = 6.0;

/// Which of the day and the month is first, in a date that ends with its year.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

/// A date such as `13/01/2024`, `13.1.2024` or `01-13-2024`, perhaps with a time.
pub fn read_in(text: &str, order: Order) -> Option<f64> {
    let (date, clock) = text.split_once(' ').unwrap_or((text, "0:00"));
    let between = date.chars().find(|c| "/.-".contains(*c))?;
    let (first, rest) = date.split_once(between)?;
    let (second, year) = rest
        .split_once(between)
        .filter(|(_, year)| year.len() == 4)?;
    let (day, month) = match order {
        Order::DayFirst => (first, second),
        Order::MonthFirst => (second, first),
    };
    let date = Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?).ok()?;
    let mut forms = ["%H:%M", "%H:%M:%S%.f", "%I:%M %p", "%I:%M:%S %p"].into_iter();
    let clock = forms.find_map(|form| Time::strptime(form, clock).ok())?;
    Some(days(date.to_datetime(clock)))
}

/// With its day and month exchanged, if that is a date too.
pub fn exchanged(value: f64) -> Option<f64> {
    let time = time(value);
    Some(days(
        time.with()
            .day(time.month())
            .month(time.day())
            .build()
            .ok()?,
    ))
}

/// An ISO month, date, or date and time. A month is its first day, and an offset leads to UTC.
pub fn read(text: &str) -> Option<f64> {
    // Without its dashes, a date is a number.
    text.get(4..5).filter(|dash| matches!(*dash, "-" | "/"))?;
    // But 2011/12 is more often a season than a month.
    let text = text.replacen('/', "-", if text.len() < 10 { 0 } else { 2 });
    let time = match text.len() {
        7 => format!("{text}-01").parse::<Date>().ok()?.into(),
        10 => text.parse::<Date>().ok()?.into(),
        _ => match text.parse::<Timestamp>() {
            Ok(instant) => Offset::UTC.to_datetime(instant),
            Err(_) => text.parse().ok()?,
        },
    };
    Some(days(time))
}

fn days(time: DateTime) -> f64 {
    time.duration_since(EPOCH).as_secs_f64() / DAY
}

fn time(days: f64) -> DateTime {
    EPOCH.saturating_add(SignedDuration::from_millis(
        (days * DAY * 1e3).round() as i64
    ))
}

pub fn write(days: f64) -> String {
    match time(days) {
        time if time.time() == Time::midnight() => time.date().to_string(),
        time => time.to_string(),
    }
}

/// Evenly spaced round dates, from `first`, that span a range.
pub struct Ticks {
    pub first: f64,
    pub step: f64,
    pub names: Vec<String>,
}

impl Ticks {
    pub fn over((low, high): (f64, f64)) -> Self {
        let seconds =
            [1, 10, 60, 300, 900, 3600, 10_800, 21_600, 43_200].map(|n| f64::from(n) / DAY);
        let months =
            [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000].map(|n| f64::from(n) * MONTH);
        let mut steps = seconds
            .into_iter()
            .chain([1.0, 2.0, 7.0, 14.0])
            .chain(months);
        let step = steps.find(|step| step * MOST_TICKS >= high - low);
        let step = step.unwrap_or(24_000.0 * MONTH);
        // Months have their mean length, so a name is taken from the middle of one.
        let origin = if step < MONTH {
            0.0
        } else {
            days(datetime(2000, 1, 1, 0, 0, 0, 0))
        };
        let first = origin + ((low - origin) / step).floor() * step;
        let (format, margin) = match step {
            _ if step < 60.0 / DAY => ("%H:%M:%S", 0.0),
            ..1.0 => ("%m-%d %H:%M", 0.0),
            ..MONTH => ("%Y-%m-%d", 0.0),
            ..365.0 => ("%Y-%m", 15.0),
            _ => ("%Y", 15.0),
        };
        let name = |i| {
            time(first + f64::from(i) * step + margin)
                .strftime(format)
                .to_string()
        };
        let names = (0..=MOST_TICKS as u8 + 1).map(name).collect();
        Self { first, step, names }
    }
}
