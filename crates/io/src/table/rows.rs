//! Reads the rows of a table whose layout is known.

use std::collections::BTreeMap;

use lamph_runtime::{BudgetVec, Context, Halt, Reservation};

use super::cells::{Cells, Group};
use super::layout::Layout;
use super::options::TableOptions;
use crate::Cause;
use crate::error::{Fault, excerpt};
use crate::limits::CONTENTS;
use crate::lines::LineLog;
use crate::text::{Decimal, Row, choose_decimal, unquote};

/// Values parsed between two visits to the budget: 16 kB, which stays in the first-level cache.
/// It affects only speed.
const BLOCK_VALUES: usize = 2048;

/// Reads the columns that `options` names; or one for each of the `roles`, if the header has one of
/// its names; or all but an index.
pub(crate) fn read_plain<'a>(
    text: &'a str,
    roles: &[&[&str]],
    options: &TableOptions,
    context: &Context,
) -> Result<(Cells, Layout<'a>), Fault> {
    let layout = Layout::of(text, options)?;
    let columns = match options.columns[..] {
        [] => match roles.iter().map(|names| layout.find_any(names)).collect::<Option<Vec<_>>>() {
            Some(columns) if !columns.is_empty() => columns,
            _ => layout.data_columns(&[])?,
        },
        _ => layout.find_all(&options.columns)?,
    };
    Ok((layout.read(&columns, &[], options.decimal, context)?, layout))
}

/// Whether `name` is what spreadsheets call a row that sums up the others.
fn is_total(name: &str) -> bool {
    let words = ["total", "totals", "grand total", "sum", "mean", "average", "median"];
    words.iter().any(|word| word.eq_ignore_ascii_case(name.trim_end_matches(':')))
}

impl Layout<'_> {
    /// Reads `columns` as numbers, and groups the rows by the text in `keys`.
    pub(crate) fn read(
        &self,
        columns: &[usize],
        keys: &[usize],
        decimal: Option<Decimal>,
        context: &Context,
    ) -> Result<Cells, Fault> {
        let mut slots = vec![None; self.kinds.len()];
        for (slot, &column) in columns.iter().enumerate() {
            slots[column] = Some(slot);
        }
        let used = |column| matches!(slots.get(column), Some(Some(_)));
        let decimal = decimal.map_or_else(|| choose_decimal(self.data.clone(), used), Ok)?;
        let plain = keys.is_empty() && slots.iter().flatten().count() == columns.len();

        let mut values = BudgetVec::new(CONTENTS, context);
        let mut lines = LineLog::new(context);
        let mut groups = Groups::new(context)?;
        let mut scanner = self.data.clone();
        let mut row = Row::default();
        let width = columns.len();
        let mut block = vec![0.0; BLOCK_VALUES.next_multiple_of(width)];
        let mut last_block = scanner.clone();
        loop {
            let start = scanner.clone();
            let read = match plain
                .then(|| scanner.read_plain(&slots, decimal, block.chunks_exact_mut(width)))
            {
                Some(read) if !read.is_empty() => read,
                _ if scanner.read(&mut row)? => {
                    self.check_width(&row)?;
                    for (value, &column) in block.iter_mut().zip(columns) {
                        let place = || format!("column {:?}", excerpt(&self.name(column)));
                        *value = decimal
                            .require(row.fields[column], place)
                            .map_err(|c| c.at(row.line))?;
                    }
                    groups.add(&row, keys, lines.rows())?;
                    row.line..row.line + 1
                }
                _ => break,
            };
            values.extend_from_slice(&block[..read.len() * width])?;
            lines.extend(read)?;
            last_block = start;
        }
        let last = std::iter::from_fn(|| last_block.next_row().ok()?).last();
        if let Some(row) = last.filter(|row| is_total(row.fields[0]) && !keys.contains(&0)) {
            return Err(Cause::Totals(excerpt(row.fields[0])).at(row.line));
        }
        Ok(Cells {
            columns: columns.iter().map(|&column| self.name(column)).collect(),
            values,
            lines: lines.finish(),
            groups: groups.finish(),
            units_line: self.units,
        })
    }
}

/// Rows by the text in their grouping columns.
struct Groups<'a, 'c> {
    rows: BTreeMap<Vec<&'a str>, BudgetVec<usize>>,
    /// Stands for the nodes and keys of the map.
    nodes: Reservation,
    /// The key of the latest row, kept to spare an allocation a row.
    key: Vec<&'a str>,
    context: &'c Context,
}

impl<'a, 'c> Groups<'a, 'c> {
    /// The nodes of a B-tree are at least about half full.
    const ENTRY_BYTES: usize = 2 * size_of::<(Vec<&str>, BudgetVec<usize>)>();

    fn new(context: &'c Context) -> Result<Self, Halt> {
        let nodes = context.reserve(0, CONTENTS)?;
        Ok(Self { rows: BTreeMap::new(), nodes, key: Vec::new(), context })
    }

    fn add(&mut self, row: &Row<'a>, keys: &[usize], index: usize) -> Result<(), Fault> {
        if keys.is_empty() {
            return Ok(());
        }
        self.key.clear();
        self.key.extend(keys.iter().map(|&column| row.fields[column]));
        if let Some(rows) = self.rows.get_mut(&self.key) {
            rows.push(index)?;
        } else if let Some(name) = self.key.iter().find(|name| name.contains('\u{fffd}')) {
            // Different names could have been decoded alike.
            return Err(Cause::Encoding { value: excerpt(name) }.at(row.line));
        } else {
            self.nodes.grow(Self::ENTRY_BYTES + size_of_val(&self.key[..]))?;
            self.rows
                .insert(self.key.clone(), BudgetVec::collect([index], CONTENTS, self.context)?);
        }
        Ok(())
    }

    fn finish(self) -> Vec<Group> {
        let owned = |key: Vec<&str>| key.iter().map(|name| unquote(name).into_owned()).collect();
        self.rows
            .into_iter()
            .map(|(key, rows)| Group { key: owned(key), rows: rows.into_vec() })
            .collect()
    }
}
