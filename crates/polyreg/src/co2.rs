//! Real data: the carbon dioxide in the air at Mauna Loa.

/// Weekly CO₂ at Mauna Loa Observatory, Hawaii, from March 1958 to December 2001, as CSV text.
///
/// | Column | Holds |
/// |---|---|
/// | `date` | the day, such as `1958-03-29` |
/// | `year` | noon of that day as a decimal year, to four places |
/// | `co2` | parts per million by volume; empty in 59 of the 2,284 weeks |
///
/// The data is in the public domain: C. D. Keeling and T. P. Whorf (2004), in *Trends: A Compendium
/// of Data on Global Change*, Carbon Dioxide Information Analysis Center, Oak Ridge National
/// Laboratory. This is the copy in statsmodels (`statsmodels.datasets.co2`), with `year` added.
///
/// ```
/// let mut lines = polyreg::CO2_CSV.lines();
/// assert_eq!(lines.next(), Some("date,year,co2"));
/// assert_eq!(lines.next(), Some("1958-03-29,1958.2397,316.1"));
/// ```
pub const CO2_CSV: &str = include_str!("co2.csv");

/// One line of credit, to show wherever [`CO2_CSV`] is shown.
pub const CO2_CREDIT: &str =
    "Mauna Loa CO₂: C. D. Keeling and T. P. Whorf (2004), public domain, by way of statsmodels";
