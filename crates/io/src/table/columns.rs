//! The columns of a table, and how a user names them.

use super::names::is_index;
use crate::Cause;
use crate::error::{excerpt, list};
use crate::text::{is_gap, is_number};

/// A column of a table.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Column {
    /// Empty if it has none.
    pub name: String,
    /// What its first rows hold.
    pub kind: ColumnKind,
}

/// What most of the values in a column are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColumnKind {
    /// Missing, all of them.
    Empty,
    /// Not numbers.
    Text,
    /// Numbers, all written as integers.
    Integers,
    /// Other numbers.
    Reals,
}

impl ColumnKind {
    pub(crate) fn is_numeric(self) -> bool {
        matches!(self, Self::Integers | Self::Reals)
    }

    pub(super) fn of<'a>(fields: impl Iterator<Item = &'a str>) -> Self {
        let filled = fields.filter(|field| !is_gap(field));
        let (numbers, others): (Vec<_>, Vec<_>) = filled.partition(|field| is_number(field));
        match (numbers.len(), others.len()) {
            (0, 0) => Self::Empty,
            (numbers, others) if numbers < others => Self::Text,
            _ if numbers.iter().all(|field| field.parse::<i64>().is_ok()) => Self::Integers,
            _ => Self::Reals,
        }
    }
}

impl Column {
    /// Whether this column, which is number `at` from 0, is neither padding nor an index.
    pub(crate) fn holds_data(&self, at: usize) -> bool {
        match (self.name.as_str(), self.kind) {
            (_, ColumnKind::Reals) => true,
            ("", kind) => kind != ColumnKind::Empty && at > 0,
            (name, _) => !is_index(name),
        }
    }
}

/// The name of a column, or its number from 1 if it has none.
pub(crate) fn name(columns: &[Column], at: usize) -> String {
    if columns[at].name.is_empty() { (at + 1).to_string() } else { columns[at].name.clone() }
}

fn names(columns: &[Column]) -> String {
    list((0..columns.len()).map(|at| name(columns, at)))
}

pub(crate) fn cannot_choose(columns: &[Column], reason: String) -> Cause {
    Cause::ChooseColumns { reason, columns: names(columns) }
}

/// The column that a user means by `wanted`: a name, then a name in another case, then a number.
pub(crate) fn find(columns: &[Column], wanted: &str) -> Result<usize, Cause> {
    let bad =
        |problem| Cause::BadColumn { name: excerpt(wanted), problem, columns: names(columns) };
    // The micro sign and the Greek mu look alike, and keyboards differ in which they type.
    let fold = |name: &str| name.trim().to_lowercase().replace('µ', "μ");
    let all = || 0..columns.len();
    let exact: Vec<_> = all().filter(|&at| columns[at].name == wanted).collect();
    let loose: Vec<_> = all().filter(|&at| fold(&columns[at].name) == fold(wanted)).collect();
    match (&exact[..], &loose[..], wanted.parse::<usize>()) {
        (&[at], ..) | ([], &[at], _) => Ok(at),
        (_, [], Ok(number)) if (1..=columns.len()).contains(&number) => Ok(number - 1),
        (_, [], _) => Err(bad("no column")),
        _ => Err(bad("more than one column called")),
    }
}

pub(crate) fn find_all(columns: &[Column], wanted: &[String]) -> Result<Vec<usize>, Cause> {
    wanted.iter().map(|name| find(columns, name)).collect()
}

/// The column with the first of `names` that the header has.
pub(crate) fn find_any(columns: &[Column], names: &[&str]) -> Option<usize> {
    let called = |name: &&str| columns.iter().position(|one| one.name.eq_ignore_ascii_case(name));
    names.iter().find_map(called)
}

/// Every column but padding, an index and those `taken`. Without a header nothing shows an index.
pub(crate) fn data_columns(columns: &[Column], taken: &[usize]) -> Vec<usize> {
    let is_bare = columns.iter().all(|column| column.name.is_empty());
    let is_data = |&at: &usize| columns[at].holds_data(if is_bare { at + 1 } else { at });
    (0..columns.len()).filter(is_data).filter(|at| !taken.contains(at)).collect()
}

/// The [`data_columns`], if all of them are numeric.
pub(crate) fn numeric_columns(columns: &[Column], taken: &[usize]) -> Result<Vec<usize>, Cause> {
    let data = data_columns(columns, taken);
    let reason = match data.iter().find(|&&at| !columns[at].kind.is_numeric()) {
        Some(&at) => format!("column {} does not hold numbers", list([name(columns, at)])),
        None if data.is_empty() => "none holds data".into(),
        None => return Ok(data),
    };
    Err(cannot_choose(columns, reason))
}

/// The columns that are `wanted`, if any are. `all` is the [`data_columns`] that hold numbers.
pub(crate) fn asked_for(
    columns: &[Column],
    wanted: &[String],
    taken: &[usize],
) -> Result<Option<Vec<usize>>, Cause> {
    match wanted {
        [] => Ok(None),
        [all] if all == "all" && find(columns, all).is_err() => {
            let text = (0..columns.len()).filter(|&at| !columns[at].kind.is_numeric());
            numeric_columns(columns, &Vec::from_iter(text.chain(taken.iter().copied()))).map(Some)
        }
        _ => find_all(columns, wanted).map(Some),
    }
}
