//! Distance matrices, in the layouts that Ripser reads.

use lamph_geometry::DistanceMatrix;
use lamph_runtime::{BudgetVec, Context};

use crate::csv::restore_name;
use crate::error::Fault;
use crate::limits::CONTENTS;
use crate::lines::LineLog;
use crate::table::counts_from;
use crate::text::{Decimal, Row, Scanner, choose_decimal, choose_delimiter, is_number, unquote};
use crate::{Cause, Content, Error, Lines, Source, TableOptions, npy};

/// How a file lays out its distances.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum MatrixFormat {
    /// One row a line, perhaps with names, or only the lower triangle; or a square `.npy` array.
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
    /// The values, row after row: all of them, or one triangle without the diagonal.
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

/// Reads a distance matrix. Of `options`, only the delimiter and the decimal mark apply.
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
                    let wanted = "--input matrix needs 2 axes, and --input lower or upper 1";
                    Err(Cause::Shape { shape, wanted })
                }
            }?)
        }
        (MatrixFormat::Square, _) => {
            let text = source.text("a distance matrix")?;
            read_square(scan(&text, options), options, context)
        }
        (MatrixFormat::Condensed(triangle), _) => {
            let text = source.text("a distance matrix")?;
            read_condensed(scan(&text, options), triangle, options, context)
        }
    })?;
    Ok(Matrix { file: source.name().to_owned(), ..matrix })
}

fn scan<'a>(text: &'a str, options: &TableOptions) -> Scanner<'a> {
    Scanner::new(text, options.delimiter.unwrap_or_else(|| choose_delimiter(text)))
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
            "seem to include the diagonal; leave it out, or give one row a line and --input matrix",
        ));
    }
    Ok(Matrix { size, values, triangle: Some(triangle), ..Matrix::default() })
}

fn read_binary(bytes: &[u8], context: &Context) -> Result<Matrix, Cause> {
    let (items, []) = bytes.as_chunks() else {
        return Err(Cause::damaged("binary", format!("{} bytes are not 4 a value", bytes.len())));
    };
    if !bytes.is_empty() && bytes.iter().all(|byte| b"0123456789.,;-+eE \t\r\n".contains(byte)) {
        return Err(Cause::WrongTriangle("are text; use --input lower"));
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

fn read_condensed(
    mut scanner: Scanner,
    triangle: Triangle,
    options: &TableOptions,
    context: &Context,
) -> Result<Matrix, Fault> {
    let decimal = options.decimal.map_or_else(|| choose_decimal(scanner.clone(), |_| true), Ok)?;
    let mut values = BudgetVec::new(CONTENTS, context);
    let mut lengths = BudgetVec::new(CONTENTS, context);
    while let Some(line) = scanner.start_row() {
        let start = values.len();
        let mut gap = None;
        for column in 1.. {
            let (field, last) = scanner.field()?;
            let place = |column| format!("value {column}");
            match gap {
                // A spreadsheet pads a triangle on either side, but a gap within it is a lost value.
                _ if field.is_empty() => gap = gap.or((values.len() > start).then_some(column)),
                Some(column) => return Err(Cause::Missing { place: place(column) }.at(line)),
                None => {
                    let value = decimal.require(field, || place(column)).map_err(|c| c.at(line))?;
                    values.push(value)?;
                }
            }
            if last {
                break;
            }
        }
        if values.len() > start {
            lengths.push(values.len() - start)?;
        }
    }
    // Line breaks mean nothing, but those of the other triangle give a mistake away.
    let rows = lengths.len();
    match triangle {
        Triangle::Upper if rows > 2 && lengths.iter().copied().eq(1..=rows) => {
            Err(Cause::WrongTriangle("are laid out as a lower triangle; use --input lower").into())
        }
        Triangle::Lower if rows > 2 && lengths.iter().copied().eq((1..=rows).rev()) => {
            Err(Cause::WrongTriangle("are laid out as an upper triangle; use --input upper").into())
        }
        _ if rows > 1 && lengths.iter().all(|&len| len == rows) => {
            Err(Cause::WrongTriangle("are laid out as a square; use --input matrix").into())
        }
        _ => Ok(condensed(values.into_vec(), triangle)?),
    }
}

/// What the first pass over a square matrix keeps of a row.
struct Outline<'a> {
    first: &'a str,
    width: usize,
}

fn read_square(
    mut scanner: Scanner,
    options: &TableOptions,
    context: &Context,
) -> Result<Matrix, Fault> {
    // Names may be numbers, so it takes the shape to tell whether the first row and column are.
    let mut row = Row::default();
    let mut body = scanner.clone();
    let mut words = Row::default();
    let mut rows = BudgetVec::new(CONTENTS, context);
    let mut top = Row::default();
    while scanner.read(&mut row)? {
        if rows.is_empty() && !row.has_number() {
            body = scanner.clone();
            words = row.clone();
            continue;
        } else if rows.is_empty() {
            top = row.clone();
        }
        rows.push(Outline { first: row.fields[0], width: row.filled() })?;
    }
    let width = rows.last().ok_or(Cause::NoData)?.width;
    let top = &top.fields[..top.filled()];
    let firsts = |skip| rows.iter().skip(skip).map(|row| row.first);
    let repeats_names = |names: &[&str]| !names.is_empty() && firsts(1).eq(names.iter().copied());
    // A symmetric matrix repeats its first row too, so not every odd corner makes that a header.
    let corner = top[0] == "name"
        || top[1..].iter().any(|name| !is_number(name))
        || top[0].is_empty() && top[1..].iter().all(|name| name.parse::<usize>().is_ok());
    let header = corner && repeats_names(&top[1..])
        || rows.len() == width && repeats_names(top)
        || rows.len() == width + 1 && top.len() == width && counts_from(0, top.iter().copied());
    if header {
        body.read(&mut row)?;
    }
    let skip = usize::from(header);
    let count = rows.len() - skip;
    let above = &words.fields[..words.filled()];
    let named = !firsts(skip).any(is_number)
        || width == count + 1 && (header || above.ends_with(&firsts(0).collect::<Vec<_>>()));
    let named = usize::from(named);
    let staircase =
        count > 1 && rows[skip..].iter().zip(1 + named..).all(|(row, len)| row.width == len);

    let choose = || choose_decimal(body.clone(), |column| column >= named);
    let decimal = options.decimal.map_or_else(choose, Ok)?;
    let expected = |at: usize| if staircase { at + 1 + named } else { rows[skip].width };
    let (values, lines) = read_rows(body, named, expected, decimal, context)?;
    let names = firsts(skip).take(named * count).map(|name| restore_name(&unquote(name))).collect();
    let matrix =
        if staircase { lower(values, count)? } else { square(values, count, width - named)? };
    Ok(Matrix { names, lines: if staircase { Lines::default() } else { lines }, ..matrix })
}

/// The values and lines of rows whose first `skip` fields are names.
fn read_rows(
    mut scanner: Scanner,
    skip: usize,
    width: impl Fn(usize) -> usize,
    decimal: Decimal,
    context: &Context,
) -> Result<(Vec<f64>, Lines), Fault> {
    let mut values = BudgetVec::new(CONTENTS, context);
    let mut lines = LineLog::new(context);
    let mut row = Row::default();
    while scanner.read(&mut row)? {
        let found = row.filled();
        let expected = width(lines.rows());
        if found != expected {
            let remedy = "give every row one value a column, or use --input lower or --input upper";
            return Err(Cause::Ragged { found, expected, remedy }.at(row.line));
        }
        values.edit(found, |values| -> Result<(), Fault> {
            for (column, field) in row.fields[..found].iter().enumerate().skip(skip) {
                let value = decimal.require(field, || format!("column {}", column + 1));
                values.push(value.map_err(|cause| cause.at(row.line))?);
            }
            Ok(())
        })??;
        lines.push(row.line)?;
    }
    Ok((values.into_vec(), lines.finish()))
}

/// The matrix of `rows` rows of lengths 1, 2, …, which end on the diagonal if all end in 0.
fn lower(mut values: Vec<f64>, rows: usize) -> Result<Matrix, Cause> {
    let mut ends = (0..rows).map(|row| row * (row + 3) / 2).peekable();
    if ends.clone().all(|end| values[end] == 0.0) {
        let mut indices = 0..;
        values.retain(|_| indices.next().and_then(|index| ends.next_if_eq(&index)).is_none());
    }
    condensed(values, Triangle::Lower)
}
