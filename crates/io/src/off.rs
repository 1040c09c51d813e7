//! The vertices of an OFF file.

use lamph_runtime::{BudgetVec, Context};

use crate::error::Fault;
use crate::limits::CONTENTS;
use crate::lines::LineLog;
use crate::text::{Decimal, Delimiter, Row, Scanner};
use crate::{Array, Cause, Lines};

/// The vertices and their lines, or `None` if `text` does not start as an OFF file does.
pub(crate) fn parse(text: &str, context: &Context) -> Result<Option<(Array, Lines)>, Fault> {
    let mut scanner = Scanner::new(text, Delimiter::Spaces);
    let Ok(Some(mut row)) = scanner.next_row() else { return Ok(None) };
    // Colours and normals follow the coordinates in the variants that have them.
    let Some((variant @ ("" | "n" | "C" | "N" | "CN"), glued)) = row.fields[0].split_once("OFF")
    else {
        return Ok(None);
    };
    if !glued.bytes().all(|byte| byte.is_ascii_digit()) {
        return Ok(None);
    }
    let damaged = |reason: String, row: &Row| Cause::damaged("OFF", reason).at(row.line);

    // The counts may share the keyword's line, and in ModelNet's files touch it.
    let mut counts: Vec<_> = [glued].into_iter().chain(row.fields[1..].iter().copied()).collect();
    counts.retain(|count| !count.is_empty());
    let skip = usize::from(variant == "n");
    while counts.len() <= skip && scanner.read(&mut row)? {
        counts.extend(&row.fields);
    }
    let count = |at: usize| counts.get(at).and_then(|count| count.parse::<usize>().ok());
    let dim = if variant == "n" { count(0) } else { Some(3) };
    let (Some(dim @ 1..), Some(vertices), Some(faces)) = (dim, count(skip), count(skip + 1)) else {
        return Err(damaged("the numbers of vertices, faces and edges are expected".into(), &row));
    };

    let mut values = BudgetVec::new(CONTENTS, context);
    let mut lines = LineLog::new(context);
    while lines.rows() < vertices {
        if !scanner.read(&mut row)? {
            let reason = format!("it ends after {} of {vertices} vertices", lines.rows());
            return Err(damaged(reason, &row));
        }
        let found = row.fields.len();
        if found < dim || found > dim && matches!(variant, "" | "n") {
            let remedy = "give each vertex one line, and check their number in the header";
            return Err(Cause::Ragged { found, expected: dim, remedy }.at(row.line));
        }
        for (at, field) in row.fields[..dim].iter().enumerate() {
            let bad = || Cause::bad_value(format!("coordinate {}", at + 1), field, "a number");
            let value = field.parse().ok().or_else(|| Decimal::Comma.parse(field));
            values.push(value.ok_or_else(|| bad().at(row.line))?)?;
        }
        lines.push(row.line)?;
    }
    if faces == 0 && scanner.read(&mut row)? {
        return Err(damaged(format!("it has more than its {vertices} vertices"), &row));
    }
    Ok(Some((Array { shape: vec![vertices, dim], values: values.into_vec() }, lines.finish())))
}
