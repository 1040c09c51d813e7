//! What the caller says about a table.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use crate::Cause;
use crate::text::{Decimal, Delimiter};

/// What a file leaves open. The default works it all out, or says which field is needed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TableOptions {
    /// The columns to read, by name or by number from 1; or `all`.
    pub columns: Vec<String>,
    /// Columns whose values sort the rows into [`Table::groups`](crate::Table::groups).
    pub group_by: Vec<String>,
    /// The rows to keep. They meet every condition, but of several `=` on one column only one.
    pub keep: Vec<Condition>,
    /// Takes the points of several images or slices as one cloud.
    pub pool: bool,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
    /// Whether there is a header.
    pub header: Option<bool>,
    /// What separates the fields.
    pub delimiter: Option<Delimiter>,
    /// The decimal mark.
    pub decimal: Option<Decimal>,
    /// How an edge list calls its vertices.
    pub numbering: Option<Numbering>,
}

/// How an edge list calls its vertices.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Numbering {
    /// 0, 1, 2, …
    FromZero,
    /// 1, 2, 3, …
    FromOne,
    /// By any text, numbers included. They count from 0 in the order in which they appear.
    Names,
}

/// A test of one column, parsed from text such as `Celltype=CD8` or `area>=20`.
///
/// The signs are `=`, `!=`, `<`, `<=`, `>` and `>=`. Numbers compare by their values, and other text
/// is equal only if it is the same.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Condition {
    pub(super) column: String,
    pub(super) sign: &'static str,
    pub(super) value: String,
}

impl Condition {
    /// Whether `field` meets it. `number` is the value that the field has, if any.
    pub(super) fn holds(&self, field: &str, number: Option<f64>) -> bool {
        let order = match number.zip(self.value.parse::<f64>().ok()) {
            _ if field == self.value => Some(Ordering::Equal),
            // Identifiers that are too long for a float must not pass for each other.
            Some((own, wanted)) if own == wanted && own.abs() > 1e15 => None,
            numbers => numbers.and_then(|(own, wanted)| own.partial_cmp(&wanted)),
        };
        match order {
            _ if self.sign == "!=" => order != Some(Ordering::Equal),
            Some(Ordering::Less) => self.sign.contains('<'),
            Some(Ordering::Equal) => self.sign.contains('='),
            Some(Ordering::Greater) => self.sign.contains('>'),
            None => false,
        }
    }
}

impl FromStr for Condition {
    type Err = Cause;

    fn from_str(text: &str) -> Result<Self, Cause> {
        let bad = |wanted| Cause::BadCondition { text: text.to_owned(), wanted };
        let signs = ["==", "!=", "<=", ">=", "=", "<", ">"];
        let found = signs.into_iter().filter_map(|sign| Some((text.find(sign)?, sign)));
        let (at, sign) = found.min_by_key(|&(at, _)| at).ok_or_else(|| bad("NAME=VALUE"))?;
        let value = text[at + sign.len()..].trim().to_owned();
        if sign.contains(['<', '>']) && value.parse::<f64>().is_err() {
            return Err(bad("a comparison with a number"));
        }
        let sign = if sign == "==" { "=" } else { sign };
        Ok(Self { column: text[..at].trim().to_owned(), sign, value })
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.column, self.sign, self.value)
    }
}
