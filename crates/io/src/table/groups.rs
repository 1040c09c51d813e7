//! Rows sorted by the text in some of their columns.

use std::collections::HashMap;

use lamph_runtime::{BudgetVec, Context, Halt, Reservation};

use crate::Cause;
use crate::error::excerpt;
use crate::limits::CONTENTS;
use crate::text::Row;

/// Rows that agree in the grouping columns.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Group {
    /// Their value in each grouping column.
    pub key: Vec<String>,
    /// Their indices, rising.
    pub rows: Vec<usize>,
}

/// Numbers for names, from 0 in the order in which they appear.
pub(crate) struct Names {
    numbers: HashMap<String, usize>,
    reservation: Reservation,
}

impl Names {
    /// A table that grows is briefly there twice, and half empty; and the text has its allocation.
    const ENTRY_BYTES: usize = 4 * size_of::<(String, usize)>() + 32;

    pub(crate) fn new(context: &Context) -> Result<Self, Halt> {
        Ok(Self { numbers: HashMap::new(), reservation: context.reserve(0, CONTENTS)? })
    }

    pub(crate) fn number(&mut self, name: &str) -> Result<usize, Cause> {
        if let Some(&number) = self.numbers.get(name) {
            return Ok(number);
        } else if name.contains(char::REPLACEMENT_CHARACTER) {
            // Different names could have been decoded alike.
            return Err(Cause::Encoding { value: excerpt(name) });
        }
        self.reservation.grow(Self::ENTRY_BYTES + name.len())?;
        self.numbers.insert(name.to_owned(), self.numbers.len());
        Ok(self.numbers.len() - 1)
    }

    pub(super) fn len(&self) -> usize {
        self.numbers.len()
    }

    pub(crate) fn finish(self) -> Vec<String> {
        let mut names = vec![String::new(); self.numbers.len()];
        for (name, number) in self.numbers {
            names[number] = name;
        }
        names
    }
}

/// The [`Group`]s of the rows read so far.
pub(super) struct Groups<'a> {
    keys: &'a [usize],
    names: Names,
    rows: BudgetVec<BudgetVec<usize>>,
    /// The key of the latest row, kept to spare an allocation a row.
    key: String,
    context: &'a Context,
}

impl<'a> Groups<'a> {
    /// Ends each part of a key. No text has it.
    const END: char = '\0';

    pub(super) fn new(keys: &'a [usize], context: &'a Context) -> Result<Self, Halt> {
        let rows = BudgetVec::new(CONTENTS, context);
        Ok(Self { keys, names: Names::new(context)?, rows, key: String::new(), context })
    }

    /// Adds `row`, which is number `index`, unless there are no keys.
    #[inline]
    pub(super) fn add(&mut self, row: &Row, index: usize) -> Result<(), Cause> {
        if self.keys.is_empty() {
            return Ok(());
        }
        self.key.clear();
        for &column in self.keys {
            self.key.push_str(row.field(column));
            self.key.push(Self::END);
        }
        let group = self.names.number(&self.key)?;
        if group == self.rows.len() {
            self.rows.push(BudgetVec::new(CONTENTS, self.context))?;
        }
        Ok(self.rows[group].push(index)?)
    }

    /// The groups, in the order of their keys.
    pub(super) fn finish(self) -> Vec<Group> {
        let group = |(key, rows): (String, BudgetVec<usize>)| Group {
            key: key.split_terminator(Self::END).map(str::to_owned).collect(),
            rows: rows.into_vec(),
        };
        let mut groups: Vec<_> =
            self.names.finish().into_iter().zip(self.rows.into_vec()).map(group).collect();
        groups.sort_by(|one, other| one.key.cmp(&other.key));
        groups
    }
}
