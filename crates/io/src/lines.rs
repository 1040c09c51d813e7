//! The line of the file that each row came from.

use std::ops::Range;

use lamph_runtime::{Halt, Reservation};

/// The line of each row, counting from 1. A file that is not text has none.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Lines {
    /// The first row and line of each run of consecutive lines; most files are one run.
    runs: Vec<(usize, usize)>,
    rows: usize,
    next_line: usize,
}

impl Lines {
    /// The line of `row`, which counts from 0.
    pub fn get(&self, row: usize) -> Option<usize> {
        let run = self.runs.partition_point(|&(first, _)| first <= row).checked_sub(1)?;
        let (first, line) = self.runs[run];
        (row < self.rows).then(|| line + row - first)
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    pub(crate) fn push(&mut self, line: usize, memory: &mut Reservation) -> Result<(), Halt> {
        self.extend(line..line + 1, memory)
    }

    /// Adds a row for each of `lines`.
    #[inline]
    pub(crate) fn extend(
        &mut self,
        lines: Range<usize>,
        memory: &mut Reservation,
    ) -> Result<(), Halt> {
        if lines.start != self.next_line {
            memory.push(&mut self.runs, (self.rows, lines.start))?;
        }
        (self.rows, self.next_line) = (self.rows + lines.len(), lines.end);
        Ok(())
    }
}
