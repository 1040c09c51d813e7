//! The vertices of an OFF file.

use lamph_runtime::{BudgetVec, Context};

use crate::error::Fault;
use crate::limits::CONTENTS;
use crate::lines::LineLog;
use crate::text::{Decimal, Delimiter, Row, Rows};
use crate::{Array, Cause, Lines};

/// What stands above the vertices.
struct Header {
    dim: usize,
    vertices: usize,
    faces: usize,
    /// Whether the keyword promises normals, colours or texture coordinates after each vertex.
    has_extras: bool,
}

/// The fields before any comment.
fn words<'r>(row: &Row<'r>) -> Vec<&'r str> {
    row.fields().take_while(|field| !field.starts_with('#')).collect()
}

/// The vertices and their lines, or `None` if `text` does not start as an OFF file does.
///
/// The keyword may be left out. `is_off` says whether the file is then one, if that is known.
pub(crate) fn parse(
    text: &str,
    is_off: Option<bool>,
    context: &Context,
) -> Result<Option<(Array, Lines)>, Fault> {
    let mut rows = Rows::new(text, Delimiter::Spaces, context);
    let Some(Header { dim, vertices, faces, has_extras }) = header(&mut rows, is_off)? else {
        return Ok(None);
    };
    let mut values = BudgetVec::new(CONTENTS, context);
    let mut lines = LineLog::new(context);
    while lines.rows() < vertices {
        let short = || format!("it ends after {} of {vertices} vertices", lines.rows());
        let row = rows.next()?.ok_or_else(|| Cause::damaged("OFF", short()))?;
        let fields = words(&row);
        // Many programs add RGB or RGBA, whatever the keyword.
        if !fields
            .len()
            .checked_sub(dim)
            .is_some_and(|more| has_extras || matches!(more, 0 | 3 | 4))
        {
            let remedy = "give each vertex one line, and check their number in the header";
            return Err(Cause::Ragged { found: fields.len(), expected: dim, remedy }.at(row.line));
        }
        for (at, field) in fields[..dim].iter().enumerate() {
            let bad = || Cause::bad_value(format!("coordinate {}", at + 1), field, "a number");
            let value = field.parse().ok().or_else(|| Decimal::Comma.parse(field));
            values.push(value.ok_or_else(|| bad().at(row.line))?)?;
        }
        lines.push(row.line)?;
    }
    if faces == 0
        && let Some(row) = rows.next()?
    {
        let reason = format!("it has more than its {vertices} vertices");
        return Err(Cause::damaged("OFF", reason).at(row.line));
    }
    Ok(Some((Array { shape: vec![vertices, dim], values: values.into_vec() }, lines.finish())))
}

fn header(rows: &mut Rows, is_off: Option<bool>) -> Result<Option<Header>, Fault> {
    let Ok(Some(row)) = rows.next() else { return Ok(None) };
    let line = row.line;
    let count = |word: &str| word.parse::<usize>().ok();
    let first = words(&row);
    // The keyword is [ST][C][N][4][n]OFF. The counts may follow it, and in ModelNet's files touch it.
    let Some((prefix, glued)) = first.first().and_then(|word| word.split_once("OFF")) else {
        let counts: Option<Vec<_>> = first.into_iter().map(count).collect();
        return match counts.as_deref() {
            Some(&[vertices, faces, _]) => bare_header(rows, vertices, faces, is_off, line),
            _ => Ok(None),
        };
    };
    let space = prefix.trim_prefix("ST").trim_prefix("C").trim_prefix("N");
    if !["", "4", "n", "4n"].contains(&space) || !glued.is_empty() && count(glued).is_none() {
        return Ok(None);
    }
    let has_extras = space != prefix;
    let (has_dim, is_homogeneous) = (space.contains('n'), space.contains('4'));
    let mut counts: Vec<_> = count(glued).map(Some).into_iter().collect();
    counts.extend(first[1..].iter().copied().map(count));
    while counts.len() <= usize::from(has_dim)
        && let Some(row) = rows.next()?
    {
        counts.extend(words(&row).into_iter().map(count));
    }
    if !has_dim {
        counts.insert(0, Some(3));
    }
    let [Some(dim @ 1..), Some(vertices), Some(faces), ..] = counts[..] else {
        let reason = "the numbers of vertices, faces and edges are expected";
        return Err(Cause::damaged("OFF", reason).at(line));
    };
    // As in GUDHI, the fourth number of 4OFF is a coordinate.
    let dim = dim.saturating_add(is_homogeneous.into());
    Ok(Some(Header { dim, vertices, faces, has_extras }))
}

/// Three integers on the first `line` are a header if they count the rows below it.
fn bare_header(
    rows: &mut Rows,
    vertices: usize,
    faces: usize,
    is_off: Option<bool>,
    line: usize,
) -> Result<Option<Header>, Fault> {
    let lines = rows.place.rest.lines().map(str::trim);
    let mut lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    let counts_rows = vertices > 1 && Some(lines.clone().count()) == vertices.checked_add(faces);
    let is_face = |line: &str| line.split_whitespace().count() > 3;
    match is_off {
        Some(false) => Ok(None),
        None if !counts_rows => Ok(None),
        None if !lines.nth(vertices).is_some_and(is_face) => match faces {
            0 => Err(Cause::AmbiguousHeader("counts the others, as in an OFF file").at(line)),
            _ => Ok(None),
        },
        _ => Ok(counts_rows.then_some(Header { dim: 3, vertices, faces, has_extras: false })),
    }
}
