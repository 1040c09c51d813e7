//! Which columns of a table are coordinates.

use std::collections::BTreeMap;

use super::columns::{Column, ColumnKind, cannot_choose, numeric_columns};
use super::names::{axis, is_label, is_place, numbered};
use crate::Cause;
use crate::error::list;

/// Where a coordinate comes from. Columns count from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Coordinate {
    /// The value of a column.
    Column(usize),
    /// The middle of two columns that bound an object, such as `XMin` and `XMax`.
    Midpoint(usize, usize),
}

/// The coordinates among `columns`, by the first of these rules that applies:
///
/// 1. the one family of names that have x, y and perhaps z as a word, such as `x_centroid`;
/// 2. the one numbered family, such as `PC1`, `PC2`, …;
/// 3. every column but an index, if none has a name, or there are at most three and none looks like
///    a label.
///
/// # Errors
///
/// [`Cause::ChooseColumns`], if none applies or there are several families.
///
/// ```
/// use lamph_io::{Column, ColumnKind, Coordinate, choose_coordinates};
///
/// let column = |name: &str| Column { name: name.into(), kind: ColumnKind::Reals };
/// let chosen = choose_coordinates(&["area", "y_um", "x_um"].map(column))?;
/// assert_eq!(chosen, [Coordinate::Column(2), Coordinate::Column(1)]);
/// assert!(choose_coordinates(&["x", "y", "global_x", "global_y"].map(column)).is_err());
/// # Ok::<(), lamph_io::Cause>(())
/// ```
pub fn choose_coordinates(columns: &[Column]) -> Result<Vec<Coordinate>, Cause> {
    match named_axes(columns)? {
        Some(axes) => Ok(axes),
        None => Ok(unnamed_axes(columns, &[])?.into_iter().map(Coordinate::Column).collect()),
    }
}

/// The columns of x, y and z whose names agree in their other words.
type Family = [Vec<usize>; 3];

/// The first rule of [`choose_coordinates`].
pub(super) fn named_axes(columns: &[Column]) -> Result<Option<Vec<Coordinate>>, Cause> {
    let mut families = BTreeMap::<Vec<String>, Family>::new();
    for (at, column) in columns.iter().enumerate() {
        if let Some((axis, others)) = axis(&column.name) {
            families.entry(others).or_default()[axis].push(at);
        }
    }
    let is_partial = |_: &_, [x, y, _]: &mut Family| x.is_empty() || y.is_empty();
    let partial: Vec<_> = families.extract_if(.., is_partial).collect();
    // Bounds place an object only if nothing else does.
    let [low, high] = ["min", "max"].map(|end| {
        let bounds = families.extract_if(.., |words, _| words.iter().any(|word| word == end));
        bounds.map(|(_, family)| family).collect::<Vec<_>>()
    });
    let has_centres = !families.is_empty();
    let is_box = !has_centres && low.len() == 1 && high.len() == 1;
    let chosen = if has_centres { families.into_values().collect() } else { [low, high].concat() };
    let ask = |rivals: Vec<usize>, what| {
        let rivals = list(rivals.iter().map(|&at| &columns[at].name));
        Err(cannot_choose(columns, format!("{rivals} may {what}")))
    };
    let stray_z = partial.iter().filter(|(words, _)| words.iter().all(|word| is_place(word)));
    let stray_z: Vec<_> = stray_z.flat_map(|(_, [_, _, z])| z.clone()).collect();
    let mut axes = Vec::new();
    for axis in 0..3 {
        let rivals: Vec<_> = chosen.iter().flat_map(|family| family[axis].clone()).collect();
        match rivals[..] {
            [] if chosen.is_empty() => return Ok(None),
            [] if stray_z.is_empty() => {}
            [] => return ask(stray_z, "be a third axis"),
            [column] => axes.push(Coordinate::Column(column)),
            [low, high] if is_box => axes.push(Coordinate::Midpoint(low, high)),
            _ => return ask(rivals, "be the same axis"),
        }
    }
    Ok(Some(axes))
}

/// The other rules of [`choose_coordinates`], for the columns that are not `taken`.
pub(super) fn unnamed_axes(columns: &[Column], taken: &[usize]) -> Result<Vec<usize>, Cause> {
    let ask = |reason| Err(cannot_choose(columns, reason));
    match &numbered_families(columns, taken)[..] {
        [] => {}
        [family] => return Ok(family.clone()),
        several => {
            let firsts = list(several.iter().map(|family| &columns[family[0]].name));
            return ask(format!("{firsts} each start a numbered family"));
        }
    }
    let all = numeric_columns(columns, taken)?;
    if columns.iter().all(|column| column.name.is_empty()) {
        return Ok(all);
    } else if all.len() > 3 {
        return ask("none are called x and y".into());
    }
    let reals = all.iter().filter(|&&at| columns[at].kind == ColumnKind::Reals).count();
    let is_odd = |column: &&Column| {
        is_label(&column.name) && column.kind == ColumnKind::Integers
            || reals == 2 && column.kind == ColumnKind::Integers
    };
    match all.iter().map(|&at| &columns[at]).find(is_odd) {
        Some(label) => ask(format!("{} may be a label", list([&label.name]))),
        None => Ok(all),
    }
}

/// The sets of numeric columns with one stem, whose numbers count from 0 or 1: not `CD3`, `CD4`.
pub(super) fn numbered_families(columns: &[Column], taken: &[usize]) -> Vec<Vec<usize>> {
    let mut stems = BTreeMap::<&str, Vec<(usize, usize)>>::new();
    for (at, column) in columns.iter().enumerate().filter(|(at, _)| !taken.contains(at)) {
        if let Some((stem, number)) = numbered(&column.name).filter(|_| column.holds_data(at)) {
            stems.entry(stem).or_default().push((number, at));
        }
    }
    let family = |mut members: Vec<(usize, usize)>| {
        members.sort_unstable();
        let counts = members.array_windows().all(|[a, b]| b.0 - a.0 == 1);
        let is_numeric = members.iter().all(|&(_, at)| columns[at].kind.is_numeric());
        (members.len() > 1 && members[0].0 <= 1 && counts && is_numeric)
            .then(|| members.into_iter().map(|(_, at)| at).collect())
    };
    stems.into_values().filter_map(family).collect()
}
