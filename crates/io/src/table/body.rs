//! The rows of a table whose layout is known.

use std::collections::BTreeSet;

use lamph_runtime::{BudgetVec, Context};

use super::columns::{self, Column};
use super::layout::Layout;
use super::options::{Condition, TableOptions};
use crate::error::{Fault, excerpt, list};
use crate::limits::CONTENTS;
use crate::lines::LineLog;
use crate::text::{Decimal, Row, choose_decimal};
use crate::{Cause, Lines};

/// A row that has a field for each column, and meets the conditions.
pub(crate) struct Record<'r> {
    pub(crate) row: Row<'r>,
    /// The number of records before it.
    pub(crate) index: usize,
    columns: &'r [Column],
    decimal: Decimal,
}

impl Record<'_> {
    #[inline(always)]
    pub(crate) fn number(&self, column: usize) -> Result<f64, Cause> {
        self.decimal.require(self.row.field(column), || self.place(column))
    }

    /// The error for a field that is not what is `wanted`.
    pub(crate) fn bad(&self, column: usize, wanted: &'static str) -> Cause {
        Cause::bad_value(self.place(column), self.row.field(column), wanted)
    }

    fn place(&self, column: usize) -> String {
        format!("column {:?}", excerpt(&columns::name(self.columns, column)))
    }
}

/// Where the records were.
pub(crate) struct Origins {
    pub(crate) lines: Lines,
    /// Their indices among all the rows, if there were conditions.
    pub(crate) rows: Option<Vec<usize>>,
}

impl Layout<'_> {
    /// Visits each record. The columns in `numbers` decide the decimal mark.
    pub(crate) fn read(
        &mut self,
        numbers: &[usize],
        options: &TableOptions,
        context: &Context,
        mut visit: impl FnMut(&Record) -> Result<(), Cause>,
    ) -> Result<Origins, Fault> {
        let mut sieve = Sieve::new(&options.keep, &self.columns)?;
        let mut used = vec![false; self.columns.len()];
        for &column in numbers.iter().chain(&sieve.compared()) {
            used[column] = true;
        }
        let is_used = |column| used.get(column) == Some(&true);
        let decimal = choose_decimal(options.decimal, &mut self.rows, is_used)?;
        let delimiter = self.rows.delimiter();
        let mut lines = LineLog::new(context);
        let mut kept = BudgetVec::new(CONTENTS, context);
        for position in 0.. {
            let Some(row) = self.rows.next()? else { break };
            context.check()?;
            if row.len() != self.columns.len() {
                super::layout::check_width(&row, self.columns.len(), delimiter)?;
            }
            let record = Record { row, index: lines.rows(), columns: &self.columns, decimal };
            if !options.keep.is_empty() {
                if !sieve.passes(&record).map_err(|cause| cause.at(row.line))? {
                    continue;
                }
                kept.push(position)?;
            }
            visit(&record).map_err(|cause| cause.at(row.line))?;
            lines.push(row.line)?;
        }
        sieve.finish(lines.rows())?;
        let rows = (!options.keep.is_empty()).then(|| kept.into_vec());
        Ok(Origins { lines: lines.finish(), rows })
    }
}

/// The conditions on the rows.
struct Sieve<'a>(Vec<Test<'a>>);

struct Test<'a> {
    condition: &'a Condition,
    column: usize,
    /// Whether the latest row met it, and whether any has.
    holds: bool,
    has_held: bool,
    /// Some of the column's values, to show beside one that is misspelt.
    values: BTreeSet<String>,
}

impl<'a> Sieve<'a> {
    fn new(conditions: &'a [Condition], columns: &[Column]) -> Result<Self, Cause> {
        let test = |condition: &'a Condition| {
            let column = columns::find(columns, &condition.column)?;
            Ok(Test { condition, column, holds: false, has_held: false, values: BTreeSet::new() })
        };
        conditions.iter().map(test).collect::<Result<_, _>>().map(Self)
    }

    /// The columns that must hold numbers.
    fn compared(&self) -> Vec<usize> {
        let tests = self.0.iter().filter(|test| test.condition.sign.contains(['<', '>']));
        tests.map(|test| test.column).collect()
    }

    fn passes(&mut self, record: &Record) -> Result<bool, Cause> {
        const SHOWN: usize = 20;
        for test in &mut self.0 {
            let field = record.row.field(test.column);
            let number = match test.condition.sign.contains(['<', '>']) {
                true if !crate::text::is_gap(field) => Some(record.number(test.column)?),
                _ => record.decimal.parse(field),
            };
            test.holds = test.condition.holds(field, number);
            test.has_held |= test.holds;
            if !test.has_held && test.values.len() < SHOWN && !test.values.contains(field) {
                test.values.insert(field.to_owned());
            }
        }
        let is_equal = |test: &&Test| test.condition.sign == "=";
        let is_met = |column| self.0.iter().filter(is_equal).any(|t| t.column == column && t.holds);
        Ok(self.0.iter().all(|test| test.holds || is_equal(&test) && is_met(test.column)))
    }

    /// Fails if a condition never held, as it is then likely misspelt, or if no row was `kept`.
    fn finish(self, kept: usize) -> Result<(), Cause> {
        if let Some(test) = self.0.iter().find(|test| !test.has_held) {
            let hint = format!("the column has values such as {}", list(&test.values));
            return Err(Cause::NoMatch { condition: test.condition.to_string(), hint });
        }
        let all: Vec<_> = self.0.iter().map(|test| test.condition.to_string()).collect();
        match kept {
            0 if all.is_empty() => Err(Cause::NoData),
            0 => Err(Cause::NoMatch { condition: all.join(" and "), hint: "ask for less".into() }),
            _ => Ok(()),
        }
    }
}
