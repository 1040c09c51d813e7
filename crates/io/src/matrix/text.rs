//! Distance matrices as text.

use lamph_runtime::{BudgetVec, Context};

use super::{Matrix, Triangle, condensed, square};
use crate::csv::restore_name;
use crate::error::Fault;
use crate::limits::CONTENTS;
use crate::lines::LineLog;
use crate::text::{Rows, choose_decimal, counts_from, is_gap, is_number};
use crate::{Cause, TableOptions};

/// The triangle whose rows have these `lengths`: 1, 2, 3, … or the reverse.
fn staircase(lengths: &[usize]) -> Option<Triangle> {
    let steps = 1..=lengths.len();
    if lengths.iter().copied().eq(steps.clone()) {
        Some(Triangle::Lower)
    } else {
        lengths.iter().copied().eq(steps.rev()).then_some(Triangle::Upper)
    }
}

pub(super) fn read_condensed(
    mut rows: Rows,
    triangle: Triangle,
    options: &TableOptions,
    context: &Context,
) -> Result<Matrix, Fault> {
    let decimal = choose_decimal(options.decimal, &mut rows, |_| true)?;
    let mut values = BudgetVec::new(CONTENTS, context);
    let mut lengths = BudgetVec::new(CONTENTS, context);
    while let Some(row) = rows.next()? {
        let is_title = || !row.fields().any(is_number) && !row.field(0).contains(char::is_numeric);
        if values.is_empty() && is_title() {
            continue;
        }
        // A spreadsheet pads a triangle on either side, but a gap within it is a lost value.
        let columns = row.fields().take_while(|field| field.is_empty()).count()..row.filled();
        lengths.push(columns.len())?;
        for column in columns {
            let value = match row.field(column) {
                field if is_gap(field) => Err(Cause::NoDistance(column + 1)),
                field => decimal.require(field, || format!("value {}", column + 1)),
            };
            values.push(value.map_err(|cause| cause.at(row.line))?)?;
        }
    }
    // Line breaks mean nothing, but those of another layout give a mistake away.
    let mistake = match staircase(&lengths).filter(|&own| own != triangle && lengths.len() > 2) {
        Some(Triangle::Lower) => "are laid out as a lower triangle; use `lower`",
        Some(Triangle::Upper) => "are laid out as an upper triangle; use `upper`",
        None if lengths.len() > 1 && lengths.iter().all(|&len| len == lengths.len()) => {
            "are laid out as a square; use `matrix`"
        }
        None => return Ok(condensed(values.into_vec(), triangle)?),
    };
    Err(Cause::WrongTriangle(mistake).into())
}

/// What a first pass shows. Names may be numbers, so it takes the shape to tell them from values.
struct Outline {
    /// The name of each row; empty if they have none.
    names: Vec<String>,
    /// The number of values in each row, up to its last.
    lengths: BudgetVec<usize>,
}

impl Outline {
    /// Leaves `rows` at the first row of values.
    fn of(rows: &mut Rows, context: &Context) -> Result<Self, Fault> {
        let mut body = rows.place;
        let mut above = Vec::new();
        let mut top = Vec::new();
        let mut firsts = BudgetVec::new(CONTENTS, context);
        let mut lengths = BudgetVec::new(CONTENTS, context);
        let mut copies = context.reserve(0, CONTENTS)?;
        while let Some((place, row)) = rows.next_with_place()? {
            let copied = if firsts.is_empty() { row.filled() } else { 1 };
            copies.grow(row.field(0).len() + copied * 2 * size_of::<String>())?;
            if firsts.is_empty() {
                top = row.fields().take(copied).map(str::to_owned).collect();
                body = place;
                // The first row of a lower triangle may have nothing but gaps, and its name.
                let is_bare = top[1..].iter().all(|field| is_gap(field))
                    && (is_gap(&top[0]) || above.len() > 1 && above[..2].contains(&top[0]));
                if !is_bare && !top.iter().any(|field| is_number(field)) {
                    above = std::mem::take(&mut top);
                    continue;
                }
            }
            firsts.push(row.field(0).to_owned())?;
            lengths.push(row.filled())?;
        }
        rows.place = body;
        let width = *lengths.last().ok_or(Cause::NoData)?;
        let repeats_names = |names: &[String]| !names.is_empty() && firsts[1..] == *names;
        // A symmetric matrix repeats its first row too, so not every odd corner makes that a header.
        let corner = top[0] == "name"
            || top[1..].iter().any(|name| !is_number(name) && !is_gap(name))
            || top[0].is_empty() && top[1..].iter().all(|name| name.parse::<usize>().is_ok());
        let has_header = corner && repeats_names(&top[1..])
            || firsts.len() == width && repeats_names(&top) && width > 1
            || firsts.len() == width + 1 && top.len() == width && counts_from(0, &top);
        let mut names = firsts.into_vec();
        if has_header {
            rows.next()?;
            names.remove(0);
            lengths.edit(0, |lengths| lengths.remove(0))?;
        }
        let is_named = !names.iter().any(|name| is_number(name))
            && !names.iter().all(|name| is_gap(name))
            || lengths.iter().max() == Some(&(names.len() + 1))
                && (has_header || above.ends_with(&names));
        if !is_named {
            names.clear();
        }
        lengths.iter_mut().for_each(|len| *len -= usize::from(is_named));
        Ok(Self { names: names.iter().map(|name| restore_name(name)).collect(), lengths })
    }
}

pub(super) fn read_square(
    mut rows: Rows,
    options: &TableOptions,
    context: &Context,
) -> Result<Matrix, Fault> {
    let Outline { mut names, lengths } = Outline::of(&mut rows, context)?;
    let skip = usize::from(!names.is_empty());
    // The row of the first or the last point may have only its name.
    let steps = lengths.trim_prefix(&[0]).trim_suffix(&[0]);
    let triangle = staircase(steps).filter(|_| steps.len() > 1);
    let width = lengths.iter().copied().max().unwrap_or(0);
    let decimal = choose_decimal(options.decimal, &mut rows, |column| column >= skip)?;
    let mut values = BudgetVec::new(CONTENTS, context);
    let mut lines = LineLog::new(context);
    while let Some(row) = rows.next()? {
        context.check()?;
        // Blank fields may end a row, but absent ones are a mistake.
        let end = skip + if triangle.is_some() { lengths[lines.rows()] } else { width };
        if row.len() < end {
            let remedy = "give every row one value a column, or use `lower` or `upper`";
            return Err(Cause::Ragged { found: row.len(), expected: end, remedy }.at(row.line));
        }
        for column in skip..end {
            let field = row.field(column);
            values.push(match decimal.require(field, || format!("column {}", column + 1)) {
                Err(_) if is_gap(field) => f64::NAN,
                value => value.map_err(|cause| cause.at(row.line))?,
            })?;
        }
        lines.push(row.line)?;
    }
    let mut matrix = match triangle {
        Some(triangle) => from_staircase(values.into_vec(), steps, triangle)?,
        None => Matrix { lines: lines.finish(), ..with_diagonal(values, lengths.len(), width)? },
    };
    names.truncate(if names.len() == matrix.size { matrix.size } else { 0 });
    matrix.names = names;
    Ok(matrix)
}

/// A square whose diagonal may be left blank. Above a blank diagonal, the last row is a blank line.
fn with_diagonal(mut values: BudgetVec<f64>, rows: usize, width: usize) -> Result<Matrix, Cause> {
    let is_blank = values.iter().step_by(width + 1).all(|value| value.is_nan());
    if !is_blank || !(rows == width || rows + 1 == width) {
        return square(values.into_vec(), rows, width);
    }
    values.resize(width * width, f64::NAN)?;
    values.iter_mut().step_by(width + 1).for_each(|value| *value = 0.0);
    square(values.into_vec(), width, width)
}

/// The rows of a triangle, which include the diagonal if each has a 0 or a blank where that would be.
fn from_staircase(
    mut values: Vec<f64>,
    lengths: &[usize],
    triangle: Triangle,
) -> Result<Matrix, Cause> {
    let diagonal = lengths.iter().scan(0, |start, &len| {
        let first = std::mem::replace(start, *start + len);
        Some(if triangle == Triangle::Lower { first + len - 1 } else { first })
    });
    if diagonal.clone().all(|at| values[at] == 0.0 || values[at].is_nan()) {
        let mut diagonal = diagonal.peekable();
        let mut indices = 0..;
        values.retain(|_| indices.next().and_then(|at| diagonal.next_if_eq(&at)).is_none());
    }
    condensed(values, triangle)
}
