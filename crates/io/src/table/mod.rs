//! Tables of numbers, one row a point.

mod columns;
mod layout;
mod rows;

use lamph_runtime::Reservation;

pub(crate) use self::layout::{Layout, counts_from};
use crate::error::{Fault, excerpt};
use crate::text::{Decimal, Delimiter};
use crate::{Array, Cause, Content, Error, Lines, Source, npy, off};

/// What a file leaves open. The default works it all out, or says which field is needed.
#[derive(Debug, Clone, Default)]
pub struct TableOptions {
    /// The columns to read, by name or by number from 1.
    pub columns: Vec<String>,
    /// Columns whose values sort the rows into [`Table::groups`].
    pub group_by: Vec<String>,
    /// Whether there is a header.
    pub header: Option<bool>,
    /// What separates the fields.
    pub delimiter: Option<Delimiter>,
    /// The decimal mark.
    pub decimal: Option<Decimal>,
}

/// The chosen columns of a table.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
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

/// Rows that agree in the grouping columns.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Group {
    /// Their value in each grouping column.
    pub key: Vec<String>,
    /// Their indices, rising.
    pub rows: Vec<usize>,
}

impl Table {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.values.len() / self.columns.len()
    }

    /// The values of one row.
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.columns.len()..][..self.columns.len()]
    }

    /// Whether the table is square and nearly symmetric, with zeros on its diagonal and not only there.
    pub fn resembles_distances(&self) -> bool {
        let n = self.columns.len();
        let mirrored = |a: f64, b: f64| a >= 0.0 && (a == b || (a - b).abs() <= 1e-3 * a.max(b));
        self.rows() == n
            && (0..n).all(|i| self.row(i)[i] == 0.0)
            && (0..n).all(|i| (0..i).all(|j| mirrored(self.row(i)[j], self.row(j)[i])))
            && self.values.iter().any(|&value| value > 0.0)
    }

    /// A 1-D or 2-D array as a table, of which `options` may choose columns by number.
    pub(crate) fn from_array(array: Array, options: &TableOptions) -> Result<Self, Cause> {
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
        if options.columns.is_empty() {
            let columns = (1..=width).map(|number| number.to_string()).collect();
            return Ok(Self { columns, values: array.values, ..Self::default() });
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
        let rows = array.values.chunks_exact(width);
        let values = rows.flat_map(|row| chosen.iter().map(|&column| row[column])).collect();
        Ok(Self { columns: options.columns.clone(), values, ..Self::default() })
    }
}

/// Reads points from a text table, a `.npy` array or an OFF file.
///
/// Unless `options` names them, the coordinates are the columns called x, y and z, or QuPath's
/// centroids; failing that every column but an index, if all are numeric.
pub fn read_points(source: &Source, options: &TableOptions) -> Result<Table, Error> {
    source.parse(|memory| {
        if source.content() == Content::Npy {
            return Ok(Table::from_array(npy::parse(source.bytes(), memory)?, options)?);
        }
        let text = source.text("a table of points")?;
        if let Some((array, lines)) = off::parse(&text, memory)? {
            return Ok(Table { lines, ..Table::from_array(array, options)? });
        }
        let layout = Layout::of(&text, options)?;
        let keys = layout.find_all(&options.group_by)?;
        let named = match options.columns[..] {
            [] => layout.named_coordinates()?,
            _ => Some(layout.find_all(&options.columns)?),
        };
        let guessed = named.is_none();
        let columns = named.map_or_else(|| layout.data_columns(&keys), Ok)?;
        let table = layout.read(&columns, &keys, options.decimal, memory)?;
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

/// Reads the columns that `options` names; or one for each of the `roles`, if the header has one of
/// its names; or all but an index.
pub(crate) fn read_plain<'a>(
    text: &'a str,
    roles: &[&[&str]],
    options: &TableOptions,
    memory: &mut Reservation,
) -> Result<(Table, Layout<'a>), Fault> {
    let layout = Layout::of(text, options)?;
    let columns = match options.columns[..] {
        [] => match roles.iter().map(|names| layout.find_any(names)).collect::<Option<Vec<_>>>() {
            Some(columns) if !columns.is_empty() => columns,
            _ => layout.data_columns(&[])?,
        },
        _ => layout.find_all(&options.columns)?,
    };
    Ok((layout.read(&columns, &[], options.decimal, memory)?, layout))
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
