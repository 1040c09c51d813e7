//! The numbers that were read from a table, and what else they may be.

use lamph_geometry::PointCloud;

use super::groups::Group;
use super::pixels::bitmap_shape;
use crate::error::Fault;
use crate::{Error, Lines};

/// What a table of points may well be instead.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lookalike {
    /// A square matrix of distances.
    Matrix,
    /// One row or column that lists a triangle of distances.
    Triangle,
    /// One column that is a Perseus bitmap.
    Bitmap,
}

/// The chosen columns of a table.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Table {
    /// The name of the [`Source`](crate::Source).
    pub file: String,
    /// The names of the columns, or their numbers from 1. Never empty.
    pub columns: Vec<String>,
    /// The values, row after row.
    pub values: Vec<f64>,
    /// The line of each row.
    pub lines: Lines,
    /// The index of each row among all those of the file, if [`keep`](crate::TableOptions::keep) chose some.
    pub kept: Option<Vec<usize>>,
    /// The groups that [`group_by`](crate::TableOptions::group_by) asked for, in order of their keys.
    pub groups: Vec<Group>,
    /// The line of a row of words under the header, which was taken for units and left out.
    pub units_line: Option<usize>,
}

impl Table {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.values.len().checked_div(self.columns.len()).unwrap_or(0)
    }

    /// The values of one row.
    ///
    /// # Panics
    ///
    /// If there is no such row.
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.columns.len()..][..self.columns.len()]
    }

    /// What else the values look like. A caller who was not told that they are points should ask.
    pub fn lookalike(&self) -> Option<Lookalike> {
        let is_bare = self.columns.iter().all(|name| name.parse::<usize>().is_ok());
        if lamph_geometry::resembles_distances(&self.values, self.columns.len()) {
            Some(Lookalike::Matrix)
        } else if self.columns.len() == 1 && bitmap_shape(&self.values).is_some() {
            Some(Lookalike::Bitmap)
        } else if is_bare && (self.rows() == 1 || self.columns.len() == 1) {
            lists_distances(&self.values, self.rows() == 1).then_some(Lookalike::Triangle)
        } else {
            None
        }
    }

    /// The rows as points. Take [`groups`](Self::groups) out first, if they are wanted.
    ///
    /// # Errors
    ///
    /// What [`PointCloud::new`] refuses, such as a coordinate that is not finite, with its line.
    pub fn into_cloud(self) -> Result<PointCloud, Error> {
        PointCloud::new(self.values, self.columns.len())
            .map_err(|error| Fault::in_rows(error, &self.lines).in_file(self.file))
    }
}

/// Whether `values` could be the distances among four or more points. A column is as likely to be
/// points on a line, so unless they are `one_row` they must also obey the triangle inequality.
fn lists_distances(values: &[f64], one_row: bool) -> bool {
    let n = (2 * values.len()).isqrt() + 1;
    let is_triangle = |sides: [usize; 3]| {
        let [a, b, c] = sides.map(|at| values[at]);
        // Printed distances are rounded.
        2.0 * a.max(b).max(c) <= 1.001 * (a + b + c)
    };
    // The triangles of the points 0, 1 and k, in the two orders.
    let lower = |k: usize| is_triangle([0, k * (k - 1) / 2, k * (k - 1) / 2 + 1]);
    let upper = |k: usize| is_triangle([0, k - 1, n + k - 3]);
    n > 3
        && n * (n - 1) / 2 == values.len()
        && values.iter().all(|&value| value >= 0.0)
        && (one_row || (2..n).all(lower) || (2..n).all(upper))
}
