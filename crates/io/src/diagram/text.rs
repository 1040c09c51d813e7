//! Diagrams as text: CSV, GUDHI's `.pers` files and Ripser's output.

use std::io::{self, Write};

use lamph_persistence::Bar;
use lamph_pipeline::Computed;
use lamph_runtime::Context;

use super::Bars;
use crate::csv::{restore_name, write_number};
use crate::error::Fault;
use crate::table::{Cells, Layout};
use crate::text::{Delimiter, Scanner};
use crate::{Cause, Group, TableOptions, write_row};

const PERS_HEADER: &str = "# dim birth death";
const RIPSER_HEADING: &str = "persistence intervals in dim ";

pub(super) fn write_csv(out: &mut dyn Write, diagrams: &[Computed], named: bool) -> io::Result<()> {
    write_row(out, &["name", "dim", "birth", "death"][usize::from(!named)..], [])?;
    for Computed { name, diagram, .. } in diagrams {
        let name = named.then(|| name.as_deref().unwrap_or_default());
        // A diagram with no bars keeps its name by one of length zero, which readers drop.
        let placeholder =
            (named && diagram.bars().next().is_none()).then_some((0, Bar::new(0.0, 0.0)));
        for (dim, bar) in diagram.bars().chain(placeholder) {
            write_row(out, name, [dim as f64, bar.birth, bar.death])?;
        }
    }
    Ok(())
}

pub(super) fn write_pers(out: &mut dyn Write, computed: &Computed) -> io::Result<()> {
    writeln!(out, "{PERS_HEADER}")?;
    for (dim, bar) in computed.diagram.bars() {
        for (value, after) in [(dim as f64, b" "), (bar.birth, b" "), (bar.death, b"\n")] {
            write_number(out, value)?;
            out.write_all(after)?;
        }
    }
    Ok(())
}

pub(super) fn read(
    text: &str,
    file: &str,
    default_dim: usize,
    context: &Context,
) -> Result<Vec<Computed>, Fault> {
    let layout = match Layout::of(text, &TableOptions::default()) {
        Err(Fault { cause: Cause::NoData, .. }) if is_bare_header(text) => {
            return Ok(vec![Bars::new(context).finish()?]);
        }
        layout => layout?,
    };
    let find = |names: &[&str]| layout.find_any(names);
    let width = layout.kinds.len();
    let columns: Vec<usize> = match (find(&["birth"]), find(&["death"])) {
        (Some(birth), Some(death)) => {
            find(&["dim", "dimension"]).into_iter().chain([birth, death]).collect()
        }
        _ if layout.names.is_some() => {
            return Err(Cause::NotADiagram("it has no columns called birth and death").into());
        }
        // Two or three bare columns may as well be points, so GUDHI's layout has to show itself.
        _ if !file.to_lowercase().ends_with(".pers") && !is_gudhi(&layout) => {
            let reason = "it has no header dim,birth,death, and its name does not end in .pers";
            return Err(Cause::NotADiagram(reason).into());
        }
        _ if (2..=4).contains(&width) => (width.saturating_sub(3)..width).collect(),
        _ => return Err(Cause::NotADiagram("its rows are not [[field] dim] birth death").into()),
    };
    let name = find(&["name"]);
    let table = layout.read(&columns, name.as_slice(), None, context)?;
    if name.is_none() {
        return Ok(vec![collect(&table, 0..table.rows(), default_dim, context)?.finish()?]);
    }
    let mut groups: Vec<_> = table.groups.iter().collect();
    groups.sort_by_key(|group| group.rows[0]);
    let read = |group: &&Group| collect(&table, group.rows.iter().copied(), default_dim, context);
    let diagrams = groups.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let named = |(group, bars): (&Group, Bars)| {
        let mut computed = bars.finish()?;
        computed.name = Some(restore_name(&group.key[0]));
        Ok(computed)
    };
    groups.into_iter().zip(diagrams).map(named).collect()
}

fn is_bare_header(text: &str) -> bool {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.eq(["dim", "birth", "death"])
}

/// Whether the rows are separated by spaces and have a class that never dies, or our own comment.
fn is_gudhi(layout: &Layout) -> bool {
    layout.data.delimiter() == Delimiter::Spaces && layout.data.rest().contains("inf")
        || layout.data.comment == Some(&PERS_HEADER[1..])
}

fn collect<'a>(
    table: &Cells,
    rows: impl Iterator<Item = usize>,
    default_dim: usize,
    context: &'a Context,
) -> Result<Bars<'a>, Fault> {
    let mut bars = Bars::new(context);
    for row in rows {
        let (dim, ends) = table.row(row).split_at(table.columns.len() - 2);
        let pushed = match dim.first().copied().unwrap_or(default_dim as f64) {
            dim if dim >= 0.0 && dim.fract() == 0.0 => {
                bars.push(dim as usize, Bar::new(ends[0], ends[1]))
            }
            dim => Err(Cause::bad_value("the dimension".into(), &dim.to_string(), "0, 1, 2, …")),
        };
        pushed.map_err(|cause| Fault { line: table.lines.get(row), cause })?;
    }
    Ok(bars)
}

pub(super) fn is_ripser(text: &str) -> bool {
    text[..text.floor_char_boundary(4096)].contains(RIPSER_HEADING)
}

pub(super) fn read_ripser<'a>(text: &str, context: &'a Context) -> Result<Bars<'a>, Fault> {
    let mut bars = Bars::new(context);
    let mut dim = None;
    // Nothing in this format is separated by semicolons, so each line comes as one field.
    let mut scanner = Scanner::new(text, Delimiter::Semicolon);
    while let Some(row) = scanner.next_row()? {
        let line = row.fields[0];
        let bad = |wanted| Cause::bad_value("the line".into(), line, wanted);
        let read = if let Some(heading) = line.strip_prefix(RIPSER_HEADING) {
            dim = heading.trim_end_matches(':').parse().ok();
            dim.ok_or_else(|| bad("a dimension")).and_then(|dim| bars.cover(dim))
        } else if let Some(dim) = dim {
            let bar = ripser_bar(line).ok_or_else(|| bad("a bar such as [1,2)"));
            bar.and_then(|bar| bars.push(dim, bar))
        } else {
            Ok(())
        };
        read.map_err(|cause| cause.at(row.line))?;
    }
    Ok(bars)
}

fn ripser_bar(line: &str) -> Option<Bar> {
    let (birth, death) = line.strip_prefix('[')?.split_once(')')?.0.split_once(',')?;
    let death = if death.trim().is_empty() { "inf" } else { death };
    Some(Bar::new(birth.trim().parse().ok()?, death.trim().parse().ok()?))
}
