//! Distance matrices, in the layouts that Ripser reads.

mod text;

use lamph_geometry::{DistanceMatrix, resembles_distances};
use lamph_runtime::{BudgetVec, Context};

use crate::error::Fault;
use crate::limits::CONTENTS;
use crate::{Cause, Content, Error, Lines, Source, TableOptions, npy};

/// How a file lays out its distances.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum MatrixFormat {
    /// One row a line, perhaps with names, or only one triangle; or a square `.npy` array.
    Square,
    /// The values of one triangle, wherever the lines break; or a flat `.npy` array.
    Condensed(Triangle),
    /// DIPHA's distance matrix.
    Dipha,
    /// The lower triangle as little-endian `f32`, with no header.
    Binary,
}

/// One side of the diagonal, read row by row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Triangle {
    /// d10, d20, d21, d30, …
    Lower,
    /// d01, d02, …, d12, …: the order of `pdist`.
    Upper,
}

/// A square matrix, as its file has it.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Matrix {
    /// The name of the [`Source`].
    pub file: String,
    /// The number of rows.
    pub size: usize,
    /// The values, row after row: all of them, with NaN for blanks, or one triangle without the diagonal.
    pub values: Vec<f64>,
    /// The triangle, if the values are only that.
    pub triangle: Option<Triangle>,
    /// The name of each row; empty if the file has none.
    pub names: Vec<String>,
    /// The line of each row, if the file has whole rows as lines.
    pub lines: Lines,
}

impl Matrix {
    /// The values as distances. Take [`names`](Self::names) out first, if they are wanted.
    ///
    /// # Errors
    ///
    /// What [`DistanceMatrix`] refuses, such as NaN or asymmetry, with its line if rows are lines.
    pub fn into_distances(self) -> Result<DistanceMatrix, Error> {
        let distances = match self.triangle {
            None => DistanceMatrix::from_square(&self.values, self.size),
            Some(Triangle::Lower) => DistanceMatrix::from_lower(self.values),
            Some(Triangle::Upper) => DistanceMatrix::from_upper(&self.values),
        };
        distances.map_err(|error| Fault::in_rows(error, &self.lines).in_file(self.file))
    }
}

/// Reads a distance matrix. Of `options`, only the sheet, the delimiter and the decimal mark apply.
///
/// # Errors
///
/// If the file is not laid out as `format` says, or is beyond the memory budget.
///
/// ```
/// use lamph_io::{MatrixFormat, Source, TableOptions, read_matrix};
///
/// let source = Source::new("towns.csv", "name,a,b,c\na,0,3,4\nb,3,0,5\nc,4,5,0\n");
/// let matrix = read_matrix(&source, MatrixFormat::Square, &TableOptions::default())?;
/// assert_eq!(matrix.names, ["a", "b", "c"]);
/// let distances = matrix.into_distances()?;
/// # Ok::<(), lamph_io::Error>(())
/// ```
pub fn read_matrix(
    source: &Source,
    format: MatrixFormat,
    options: &TableOptions,
) -> Result<Matrix, Error> {
    let matrix = source.parse(|context| match (format, source.content()) {
        (MatrixFormat::Binary, _) => Ok(read_binary(source.bytes(), context)?),
        (MatrixFormat::Dipha | MatrixFormat::Square, Content::Dipha) => {
            Ok(read_dipha(source.bytes(), context)?)
        }
        (MatrixFormat::Dipha, other) => Err(other.is_not("a DIPHA distance matrix").into()),
        (_, Content::Npy) => {
            let crate::Array { shape, values } = npy::parse(source.bytes(), context)?;
            Ok(match (format, &shape[..]) {
                (MatrixFormat::Condensed(triangle), [_]) => condensed(values, triangle),
                (MatrixFormat::Square, &[rows, columns]) => square(values, rows, columns),
                _ => {
                    let wanted = "`matrix` needs 2 axes, and `lower` or `upper` 1";
                    Err(Cause::Shape { shape, wanted })
                }
            }?)
        }
        (_, _) => {
            let text = source.table("a distance matrix", options)?;
            let rows = text.rows(context)?;
            match format {
                MatrixFormat::Condensed(side) => text::read_condensed(rows, side, options, context),
                _ => text::read_square(rows, options, context),
            }
        }
    })?;
    Ok(Matrix { file: source.name().to_owned(), ..matrix })
}

/// Whether a file can be read as a square matrix that [resembles distances](resembles_distances).
pub fn resembles_matrix(source: &Source, options: &TableOptions) -> bool {
    /// Titles, comments and blank lines, in a file that is small in any case.
    const OTHER_LINES: usize = 1000;
    // A matrix of n rows takes n² bytes at least, so a long table of points is not read again.
    let lines = memchr::memchr_iter(b'\n', source.bytes()).count();
    (lines / 2).saturating_sub(OTHER_LINES) <= source.bytes().len().isqrt()
        && read_matrix(source, MatrixFormat::Square, options).is_ok_and(|matrix| {
            matrix.triangle.is_none() && resembles_distances(&matrix.values, matrix.size)
        })
}

fn square(values: Vec<f64>, rows: usize, columns: usize) -> Result<Matrix, Cause> {
    match rows {
        0 => Err(Cause::NoData),
        _ if rows != columns => Err(Cause::NotSquare { rows, columns }),
        size => Ok(Matrix { size, values, ..Matrix::default() }),
    }
}

fn condensed(values: Vec<f64>, triangle: Triangle) -> Result<Matrix, Cause> {
    let size = (2 * values.len()).isqrt() + 1;
    if values.is_empty() {
        return Err(Cause::NoData);
    } else if size * (size - 1) / 2 != values.len() {
        return Err(Cause::NotTriangular(values.len()));
    }
    // A triangle with its diagonal has a triangular length too, for one point more.
    let diagonal = |row: usize| match triangle {
        Triangle::Lower => row * (row + 3) / 2,
        Triangle::Upper => row * (2 * size - 1 - row) / 2,
    };
    if (0..size - 1).all(|row| values[diagonal(row)] == 0.0) && values.iter().any(|&v| v != 0.0) {
        return Err(Cause::WrongTriangle(
            "seem to include the diagonal; leave it out, or give one row a line and `matrix`",
        ));
    }
    Ok(Matrix { size, values, triangle: Some(triangle), ..Matrix::default() })
}

fn read_binary(bytes: &[u8], context: &Context) -> Result<Matrix, Cause> {
    let (items, []) = bytes.as_chunks() else {
        return Err(Cause::damaged("binary", format!("{} bytes are not 4 a value", bytes.len())));
    };
    if !bytes.is_empty() && bytes.iter().all(|byte| b"0123456789.,;-+eE \t\r\n".contains(byte)) {
        return Err(Cause::WrongTriangle("are text; use `lower`"));
    }
    let values = items.iter().map(|&item| f64::from(f32::from_le_bytes(item)));
    condensed(BudgetVec::collect(values, CONTENTS, context)?.into_vec(), Triangle::Lower)
}

fn read_dipha(bytes: &[u8], context: &Context) -> Result<Matrix, Cause> {
    let damaged = |reason| Cause::damaged("DIPHA", reason);
    let ([_magic, kind, size, items @ ..], []) = bytes.as_chunks() else {
        return Err(damaged("it is cut short".into()));
    };
    let [kind, size] = [*kind, *size].map(u64::from_le_bytes);
    if kind != 7 {
        let found = format!("a DIPHA file of type {kind}");
        return Err(Cause::Unsupported { found, remedy: "only distance matrices (type 7) can" });
    } else if size.checked_mul(size) != Some(items.len() as u64) {
        return Err(damaged(format!("it has {} values for {size} points", items.len())));
    }
    let values =
        BudgetVec::collect(items.iter().copied().map(f64::from_le_bytes), CONTENTS, context)?;
    square(values.into_vec(), size as usize, size as usize)
}
