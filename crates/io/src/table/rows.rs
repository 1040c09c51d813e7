//! Reads the rows of a table whose layout is known.

use std::collections::BTreeMap;

use lamph_runtime::Reservation;

use super::{Group, Layout, Table};
use crate::error::{Fault, excerpt};
use crate::text::{Decimal, Row, choose_decimal, unquote};
use crate::{Cause, Lines};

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
        memory: &mut Reservation,
    ) -> Result<Table, Fault> {
        let mut slots = vec![None; self.kinds.len()];
        columns.iter().enumerate().for_each(|(slot, &column)| slots[column] = Some(slot));
        let used = |column| matches!(slots.get(column), Some(Some(_)));
        let decimal = decimal.map_or_else(|| choose_decimal(self.data.clone(), used), Ok)?;
        let plain = keys.is_empty() && slots.iter().flatten().count() == columns.len();

        let (mut values, mut lines) = (Vec::new(), Lines::default());
        let mut groups = Groups::default();
        let (mut scanner, mut row) = (self.data.clone(), Row::default());
        let width = columns.len();
        let mut block = vec![0.0; 2048_usize.next_multiple_of(width)];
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
                    groups.add(&row, keys, lines.rows(), memory)?;
                    row.line..row.line + 1
                }
                _ => break,
            };
            memory.make_room(&mut values, read.len() * width)?;
            values.extend_from_slice(&block[..read.len() * width]);
            lines.extend(read, memory)?;
            last_block = start;
        }
        let last = std::iter::from_fn(|| last_block.next_row().ok()?).last();
        if let Some(row) = last.filter(|row| is_total(row.fields[0]) && !keys.contains(&0)) {
            return Err(Cause::Totals(excerpt(row.fields[0])).at(row.line));
        }
        Ok(Table {
            columns: columns.iter().map(|&column| self.name(column)).collect(),
            values,
            lines,
            groups: groups.finish(),
            units_line: self.units,
        })
    }
}

/// Rows by the text in their grouping columns.
#[derive(Default)]
struct Groups<'a> {
    rows: BTreeMap<Vec<&'a str>, Vec<usize>>,
    key: Vec<&'a str>,
}

impl<'a> Groups<'a> {
    fn add(
        &mut self,
        row: &Row<'a>,
        keys: &[usize],
        index: usize,
        memory: &mut Reservation,
    ) -> Result<(), Fault> {
        if keys.is_empty() {
            return Ok(());
        }
        self.key.clear();
        self.key.extend(keys.iter().map(|&column| row.fields[column]));
        if let Some(rows) = self.rows.get_mut(&self.key) {
            memory.push(rows, index)?;
        } else if let Some(name) = self.key.iter().find(|name| name.contains('\u{fffd}')) {
            // Different names could have been decoded alike.
            return Err(Cause::Encoding { value: excerpt(name) }.at(row.line));
        } else {
            memory.grow(256)?;
            self.rows.insert(self.key.clone(), vec![index]);
        }
        Ok(())
    }

    fn finish(self) -> Vec<Group> {
        let owned = |key: Vec<&str>| key.iter().map(|name| unquote(name).into_owned()).collect();
        self.rows.into_iter().map(|(key, rows)| Group { key: owned(key), rows }).collect()
    }
}
