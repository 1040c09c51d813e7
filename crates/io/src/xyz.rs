//! Chemistry's XYZ files: the number of atoms, a comment, then `element x y z` a line.

use lamph_runtime::Context;

use crate::Cause;
use crate::error::Fault;
use crate::table::{Column, ColumnKind, Layout};
use crate::text::{Delimiter, Rows, is_number};

/// The atoms as a table, or `None` if `text` does not start as such a file does.
pub(crate) fn layout<'a>(text: &'a str, context: &Context) -> Result<Option<Layout<'a>>, Fault> {
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    let mut parts = text.splitn(3, line_end);
    let (Some(Ok(atoms)), Some(_comment), Some(body)) =
        (parts.next().map(|line| line.trim().parse::<usize>()), parts.next(), parts.next())
    else {
        return Ok(None);
    };
    let mut lines = body.split(line_end).filter(|line| !line.trim().is_empty());
    let fields: Vec<_> = lines.next().unwrap_or_default().split_whitespace().take(100).collect();
    if fields.len() < 4 || !fields[1..4].iter().all(|field| is_number(field)) {
        return Ok(None);
    }
    let found = 1 + lines.count();
    match fields[0].parse::<f64>() {
        // An element may be its atomic number, but then only the count shows the format.
        Ok(number) if found != atoms || number.fract() != 0.0 => return Ok(None),
        _ if found > atoms => {
            let remedy = "save one frame of it, and check the number on its first line";
            let found = format!("an XYZ file with more than its {atoms} atoms");
            return Err(Cause::unsupported(found, remedy).into());
        }
        _ if found < atoms => {
            let reason = format!("it ends after {found} of {atoms} atoms");
            return Err(Cause::damaged("XYZ", reason).into());
        }
        _ => {}
    }
    let column = |at: usize| Column {
        name: ["element", "x", "y", "z"].get(at).map_or_default(|&name| name.to_owned()),
        kind: if at == 0 { ColumnKind::Text } else { ColumnKind::Reals },
    };
    let mut rows = Rows::new(body, Delimiter::Spaces, context);
    rows.place.line = 3;
    let columns = (0..fields.len()).map(column).collect();
    Ok(Some(Layout { columns, doubtful_header: None, units: None, rows }))
}
