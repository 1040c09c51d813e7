//! The numbers of a table, while a reader works on them.

use lamph_runtime::{BudgetVec, Context};

use super::options::TableOptions;
use crate::error::excerpt;
use crate::limits::CONTENTS;
use crate::{Array, Cause, Lines};

/// Rows that agree in the grouping columns.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Group {
    /// Their value in each grouping column.
    pub key: Vec<String>,
    /// Their indices, rising.
    pub rows: Vec<usize>,
}

/// The chosen columns, as in a [`Table`](crate::Table), but still counted against the budget.
pub(crate) struct Cells {
    /// Never empty.
    pub(crate) columns: Vec<String>,
    pub(crate) values: BudgetVec<f64>,
    pub(crate) lines: Lines,
    pub(crate) groups: Vec<Group>,
    pub(crate) units_line: Option<usize>,
}

impl Cells {
    pub(crate) fn rows(&self) -> usize {
        self.values.len() / self.columns.len()
    }

    pub(crate) fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.columns.len()..][..self.columns.len()]
    }

    /// A 1-D or 2-D array as a table, of which `options` may choose columns by number.
    pub(crate) fn from_array(
        array: Array,
        options: &TableOptions,
        context: &Context,
    ) -> Result<Self, Cause> {
        let width = match array.shape[..] {
            _ if array.values.is_empty() => return Err(Cause::NoData),
            [_] => 1,
            [_, width] => width,
            _ => {
                let wanted = "a table has 2 axes; for a volume add --input image, and for several \
                              clouds or images --stack";
                return Err(Cause::Shape { shape: array.shape, wanted });
            }
        };
        if !options.group_by.is_empty() {
            let found = "a grouping column of a file that is not a text table".into();
            return Err(Cause::Unsupported { found, remedy: "leave out --group-by" });
        }
        let all = BudgetVec::adopt(array.values, CONTENTS, context)?;
        if options.columns.is_empty() {
            let columns = (1..=width).map(|number| number.to_string()).collect();
            return Ok(Self::bare(columns, all));
        }
        let find = |name: &String| match name.parse::<usize>() {
            Ok(number) if (1..=width).contains(&number) => Ok(number - 1),
            _ => Err(Cause::BadColumn {
                name: excerpt(name),
                problem: "no column",
                columns: format!("1 to {width}"),
            }),
        };
        let chosen = options.columns.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        let rows = all.chunks_exact(width);
        let len = rows.len().saturating_mul(chosen.len());
        let mut values = BudgetVec::new(CONTENTS, context);
        values.edit(len, |values| {
            values.extend(rows.flat_map(|row| chosen.iter().map(|&column| row[column])));
        })?;
        Ok(Self::bare(options.columns.clone(), values))
    }

    fn bare(columns: Vec<String>, values: BudgetVec<f64>) -> Self {
        Self { columns, values, lines: Lines::default(), groups: Vec::new(), units_line: None }
    }
}
