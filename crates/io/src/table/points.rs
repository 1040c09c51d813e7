//! Files of points.

use lamph_geometry::PointCloud;

use super::cells::{Cells, Group};
use super::layout::Layout;
use super::options::TableOptions;
use crate::error::{Fault, excerpt};
use crate::{Cause, Content, Error, Lines, Source, npy, off};

/// The chosen columns of a table.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Table {
    /// The name of the [`Source`].
    pub file: String,
    /// The names of the columns, or their numbers from 1. Never empty.
    pub columns: Vec<String>,
    /// The values, row after row.
    pub values: Vec<f64>,
    /// The line of each row.
    pub lines: Lines,
    /// The groups that [`TableOptions::group_by`] asked for, in order of their keys.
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

    /// Whether the table is square and nearly symmetric, with zeros on its diagonal and not only there.
    pub fn resembles_distances(&self) -> bool {
        /// The relative difference that `DistanceMatrix::from_square` allows between mirror entries.
        const ASYMMETRY: f64 = 1e-3;
        let n = self.columns.len();
        let mirrored =
            |a: f64, b: f64| a >= 0.0 && (a == b || (a - b).abs() <= ASYMMETRY * a.max(b));
        self.rows() == n
            && (0..n).all(|i| self.row(i)[i] == 0.0)
            && (0..n).all(|i| (0..i).all(|j| mirrored(self.row(i)[j], self.row(j)[i])))
            && self.values.iter().any(|&value| value > 0.0)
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

    fn new(source: &Source, cells: Cells) -> Self {
        let Cells { columns, values, lines, groups, units_line } = cells;
        let file = source.name().to_owned();
        Self { file, columns, values: values.into_vec(), lines, groups, units_line }
    }
}

/// Reads points from a text table, a `.npy` array or an OFF file.
///
/// Unless `options` names them, the coordinates are the columns called x, y and z, or QuPath's
/// centroids; failing that every column but an index, if all are numeric.
///
/// # Errors
///
/// If the file holds no table of numbers, can be read in two ways that `options` does not decide
/// between, or is beyond the memory budget.
///
/// ```
/// use lamph_io::{Source, TableOptions, read_points};
///
/// let source = Source::new("cells.csv", "x,y,type\n0,0,CD8\n3,4,CD68\n1,1,CD8\n");
/// let options = TableOptions { group_by: vec!["type".into()], ..TableOptions::default() };
/// let table = read_points(&source, &options)?;
/// assert_eq!(table.groups[1].key, ["CD8"]);
/// assert_eq!(table.groups[1].rows, [0, 2]);
/// assert_eq!(table.into_cloud()?.len(), 3);
/// # Ok::<(), lamph_io::Error>(())
/// ```
pub fn read_points(source: &Source, options: &TableOptions) -> Result<Table, Error> {
    source.parse(|context| {
        if source.content() == Content::Npy {
            let array = npy::parse(source.bytes(), context)?;
            return Ok(Table::new(source, Cells::from_array(array, options, context)?));
        }
        let text = source.text("a table of points")?;
        if let Some((array, lines)) = off::parse(&text, context)? {
            let cells = Cells { lines, ..Cells::from_array(array, options, context)? };
            return Ok(Table::new(source, cells));
        }
        let layout = Layout::of(&text, options)?;
        let keys = layout.find_all(&options.group_by)?;
        let named = match options.columns[..] {
            [] => layout.named_coordinates()?,
            _ => Some(layout.find_all(&options.columns)?),
        };
        let guessed = named.is_none();
        let columns = named.map_or_else(|| layout.data_columns(&keys), Ok)?;
        let table = Table::new(source, layout.read(&columns, &keys, options.decimal, context)?);
        if guessed && table.columns == ["dim", "birth", "death"] {
            return Err(Content::Diagram.is_not("a table of points").into());
        }
        // The caller has a better question to ask about a table of distances.
        if table.resembles_distances() {
            return Ok(table);
        }
        if let Some(line) = layout.doubtful_header {
            return Err(Cause::AmbiguousHeader.at(line));
        }
        if guessed && columns[0] == 0 {
            refuse_row_numbers(&table)?;
        }
        match table.values.iter().position(|value| !value.is_finite()) {
            Some(at) => {
                let place = format!("column {:?}", table.columns[at % columns.len()]);
                let cause =
                    Cause::bad_value(place, &table.values[at].to_string(), "a finite number");
                Err(Fault { line: table.lines.get(at / columns.len()), cause })
            }
            None => Ok(table),
        }
    })
}

fn refuse_row_numbers(table: &Table) -> Result<(), Cause> {
    let start = table.values[0];
    let counts = (0..table.rows()).all(|row| table.row(row)[0] == start + row as f64);
    if !(counts && (start == 0.0 || start == 1.0) && table.rows() > 2 && table.columns.len() > 1) {
        return Ok(());
    }
    let list = |names: &[String]| match names {
        [first, .., last] if names.len() > 8 => format!("{},…,{}", excerpt(first), excerpt(last)),
        _ => names.iter().map(|name| excerpt(name)).collect::<Vec<_>>().join(","),
    };
    Err(Cause::AmbiguousIndex { without: list(&table.columns[1..]), with: list(&table.columns) })
}
