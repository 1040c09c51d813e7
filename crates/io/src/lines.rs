//! The line of the file that each row came from.

use lamph_runtime::{BudgetVec, Context, Halt};

use crate::limits::CONTENTS;

/// The line of each row, counting from 1. A file that is not text has none.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Lines {
    /// Most files are one run.
    runs: Vec<Run>,
    rows: usize,
}

/// The start of some rows on consecutive lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Run {
    row: usize,
    line: usize,
}

impl Lines {
    /// The line of `row`, which counts from 0.
    pub fn get(&self, row: usize) -> Option<usize> {
        let run = self.runs[..self.runs.partition_point(|run| run.row <= row)].last()?;
        (row < self.rows).then(|| run.line + row - run.row)
    }
}

/// The [`Lines`] of the rows read so far.
pub(crate) struct LineLog {
    runs: BudgetVec<Run>,
    rows: usize,
    /// The line that would continue the last run.
    next_line: usize,
}

impl LineLog {
    pub(crate) fn new(context: &Context) -> Self {
        Self { runs: BudgetVec::new(CONTENTS, context), rows: 0, next_line: 0 }
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    #[inline]
    pub(crate) fn push(&mut self, line: usize) -> Result<(), Halt> {
        if line != self.next_line {
            self.runs.push(Run { row: self.rows, line })?;
        }
        self.rows += 1;
        self.next_line = line + 1;
        Ok(())
    }

    pub(crate) fn finish(self) -> Lines {
        Lines { runs: self.runs.into_vec(), rows: self.rows }
    }
}
