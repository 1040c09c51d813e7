//! What the caller says about a table.

use crate::text::{Decimal, Delimiter};

/// What a file leaves open. The default works it all out, or says which field is needed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TableOptions {
    /// The columns to read, by name or by number from 1.
    pub columns: Vec<String>,
    /// Columns whose values sort the rows into [`Table::groups`](crate::Table::groups).
    pub group_by: Vec<String>,
    /// Whether there is a header.
    pub header: Option<bool>,
    /// What separates the fields.
    pub delimiter: Option<Delimiter>,
    /// The decimal mark.
    pub decimal: Option<Decimal>,
}
