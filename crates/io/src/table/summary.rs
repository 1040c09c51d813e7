//! Rows at the end of a table that sum up the others.

use super::layout::Layout;
use crate::Cause;
use crate::error::Fault;

impl Layout<'_> {
    /// Leaves out the four rows with which Fiji sums up its results, and fails on a last row such as
    /// "Total". Their names are in the first or second column, unless that is one of the `keys`.
    pub(crate) fn drop_summary(&mut self, keys: &[usize]) -> Result<(), Fault> {
        let whole = self.rows.place;
        let mut above = whole.rest;
        let mut names = Vec::new();
        let name_columns = || (0..2).filter(|column| !keys.contains(column));
        while names.len() < 4
            && let Some(end) = above.rfind(char::is_alphanumeric)
        {
            above = &above[..above[..end].rfind(['\n', '\r']).map_or(0, |at| at + 1)];
            self.rows.place.rest = &whole.rest[above.len()..];
            let Ok(Some(row)) = self.rows.next() else { break };
            let mut fields = name_columns().filter(|&at| at < row.len()).map(|at| row.field(at));
            names.push(fields.rfind(|field| is_summary(field)).map(str::to_owned));
        }
        self.rows.place = whole;
        if names.iter().map(Option::as_deref).eq(["Max", "Min", "SD", "Mean"].map(Some)) {
            self.rows.place.rest = above;
        } else if let Some(Some(name)) = names.first() {
            let end = whole.rest.rfind(char::is_alphanumeric).unwrap_or(0);
            let line = whole.line + whole.rest[..end].matches('\n').count();
            return Err(Cause::Totals(name.clone()).at(line));
        }
        Ok(())
    }
}

/// Whether `name` is what programs call a row that sums up the others.
fn is_summary(name: &str) -> bool {
    let words =
        ["total", "totals", "grand total", "sum", "mean", "average", "median", "sd", "min", "max"];
    words.iter().any(|word| word.eq_ignore_ascii_case(name.trim_end_matches(':')))
}
