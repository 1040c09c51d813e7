//! Files of points.

use lamph_runtime::{BudgetVec, Context};

use super::columns::{self, Column, ColumnKind, asked_for, find_all};
use super::coordinates::{Coordinate, named_axes, unnamed_axes};
use super::groups::Groups;
use super::layers::Layers;
use super::layout::Layout;
use super::names::is_label;
use super::options::TableOptions;
use super::values::{Lookalike, Table};
use crate::error::{Fault, excerpt};
use crate::limits::{COLUMNS, CONTENTS};
use crate::{Array, Cause, Content, Error, Source, npy, off, xyz};

/// Reads points from a text table, a workbook, a `.npy` array, or an OFF or XYZ file.
///
/// Unless `options` names the coordinates, they are those of
/// [`choose_coordinates`](crate::choose_coordinates).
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
    let table = source.parse(|context| {
        if source.content() == Content::Npy {
            return Ok(array_table(npy::parse(source.bytes(), context)?, options, context)?);
        }
        let text = source.table("a table of points", options)?;
        let is_off = source.is_called("off").then_some(true).or(options.header);
        if let Some((array, lines)) = off::parse(&text, is_off, context)? {
            return Ok(Table { lines, ..array_table(array, options, context)? });
        }
        let layout = match xyz::layout(&text, context)? {
            Some(layout) => layout,
            None => Layout::of(&text, options, context)?,
        };
        text_table(layout, options, context)
    })?;
    Ok(Table { file: source.name().to_owned(), ..table })
}

/// A 1-D or 2-D array as a table, of which `options` may choose columns by number.
pub(crate) fn array_table(
    Array { shape, values }: Array,
    options: &TableOptions,
    context: &Context,
) -> Result<Table, Cause> {
    let width = match shape[..] {
        _ if values.is_empty() => return Err(Cause::NoData),
        [_] => 1,
        [_, width @ ..=COLUMNS] => width,
        [_, _] => return Err(Cause::TooLarge { limit: COLUMNS, unit: "columns" }),
        _ => {
            let wanted = "a table has 2 axes; for a volume add `image`, and for several clouds or \
                          images `stack`";
            return Err(Cause::Shape { shape, wanted });
        }
    };
    if !options.group_by.is_empty() || !options.keep.is_empty() {
        let found = "a grouping column of a file that is not a table";
        return Err(Cause::unsupported(found, "leave out `group_by` and `keep`"));
    }
    let all = vec![Column { name: String::new(), kind: ColumnKind::Reals }; width];
    let Some(chosen) = asked_for(&all, &options.columns, &[])? else {
        let columns = (0..width).map(|at| columns::name(&all, at)).collect();
        return Ok(Table { columns, values, ..Table::default() });
    };
    let values = BudgetVec::adopt(values, CONTENTS, context)?;
    let rows = values.chunks_exact(width);
    let mut kept = BudgetVec::with_capacity(rows.len() * chosen.len(), CONTENTS, context)?;
    kept.extend(rows.flat_map(|row| chosen.iter().map(|&column| row[column])))?;
    let columns = chosen.iter().map(|&at| columns::name(&all, at)).collect();
    Ok(Table { columns, values: kept.into_vec(), ..Table::default() })
}

fn text_table(
    mut layout: Layout,
    options: &TableOptions,
    context: &Context,
) -> Result<Table, Fault> {
    let keys = find_all(&layout.columns, &options.group_by)?;
    let (coordinates, is_guessed) = coordinates(&layout.columns, &keys, options)?;
    let ends = |&coordinate: &Coordinate| match coordinate {
        Coordinate::Column(at) => vec![at],
        Coordinate::Midpoint(low, high) => vec![low, high],
    };
    let name = |coordinate| {
        let names = ends(coordinate).into_iter().map(|at| columns::name(&layout.columns, at));
        names.collect::<Vec<_>>().join("..")
    };
    let names: Vec<_> = coordinates.iter().map(name).collect();
    let numbers: Vec<_> = coordinates.iter().flat_map(ends).collect();
    let taken = [&keys[..], &numbers].concat();
    let candidates = if options.pool { &[][..] } else { &layout.columns };
    let mut layers = Layers::new(candidates, &taken, &names, context)?;

    layout.drop_summary(&keys)?;
    let mut values = BudgetVec::new(CONTENTS, context);
    let mut groups = Groups::new(&keys, context)?;
    let origins = layout.read(&numbers, options, context, |record| {
        for &coordinate in &coordinates {
            values.push(match coordinate {
                Coordinate::Column(at) => record.number(at)?,
                Coordinate::Midpoint(low, high) => {
                    record.number(low)?.midpoint(record.number(high)?)
                }
            })?;
        }
        layers.add(&record.row)?;
        groups.add(&record.row, record.index)
    })?;
    let table = Table {
        file: String::new(),
        columns: names,
        values: values.into_vec(),
        lines: origins.lines,
        kept: origins.rows,
        groups: groups.finish(),
        units_line: layout.units,
    };
    if let Some(column) = layers.find_mixed(&table)? {
        return Err(Cause::Layers(excerpt(&layout.columns[column].name)).into());
    }
    // The caller has a better question to ask about a table of distances.
    if table.lookalike() != Some(Lookalike::Matrix) {
        layout.refuse_doubtful_header()?;
        if is_guessed && numbers[0] == 0 {
            refuse_row_numbers(&table)?;
        }
        refuse_non_finite(&table)?;
    }
    Ok(table)
}

/// The coordinates, and whether they have neither been asked for nor are called x and y.
fn coordinates(
    columns: &[Column],
    keys: &[usize],
    options: &TableOptions,
) -> Result<(Vec<Coordinate>, bool), Cause> {
    let plain = |columns: Vec<usize>| columns.into_iter().map(Coordinate::Column).collect();
    let mut taken = keys.to_vec();
    for condition in &options.keep {
        let at = columns::find(columns, &condition.column)?;
        let is_constant = options.keep.len() == 1 && condition.sign == "=";
        let is_class = !columns[at].kind.is_numeric() || is_label(&columns[at].name);
        taken.extend((is_constant || is_class).then_some(at));
    }
    if let Some(asked) = asked_for(columns, &options.columns, &taken)? {
        Ok((plain(asked), false))
    } else if let Some(axes) = named_axes(columns)? {
        Ok((axes, false))
    } else if ["dim", "birth", "death"].iter().all(|name| columns::find(columns, name).is_ok()) {
        Err(Content::Diagram.is_not("a table of points"))
    } else {
        Ok((plain(unnamed_axes(columns, &taken)?), true))
    }
}

fn refuse_non_finite(table: &Table) -> Result<(), Fault> {
    let Some(at) = table.values.iter().position(|value| !value.is_finite()) else { return Ok(()) };
    let place = format!("column {:?}", table.columns[at % table.columns.len()]);
    let cause = Cause::bad_value(place, &table.values[at].to_string(), "a finite number");
    Err(Fault { line: table.lines.get(at / table.columns.len()), cause })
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
