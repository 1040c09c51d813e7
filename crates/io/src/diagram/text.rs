//! Diagrams as text: CSV, GUDHI's `.pers` files and Ripser's output.

use std::io::{self, Write};

use lamph_persistence::Bar;
use lamph_pipeline::Computed;
use lamph_runtime::{BudgetVec, Context};

use super::Bars;
use crate::csv::{restore_name, spell};
use crate::error::{Fault, excerpt};
use crate::limits::CONTENTS;
use crate::table::columns::find_any;
use crate::table::names::words;
use crate::table::{Column, Layout, Names};
use crate::text::{Decimal, Delimiter, Rows, Text};
use crate::{Cause, TableOptions, write_row};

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
            out.write_all(spell(&mut zmij::Buffer::new(), value).as_bytes())?;
            out.write_all(after)?;
        }
    }
    Ok(())
}

/// Reads a table of bars. `is_pers` says that its name is that of one of GUDHI's files.
pub(super) fn read(
    text: &Text,
    is_pers: bool,
    default_dim: usize,
    context: &Context,
) -> Result<Vec<Computed>, Fault> {
    let options = TableOptions::default();
    let is_blank = || text.lines().all(|line| line.trim().is_empty() || line.starts_with('#'));
    let mut layout = match Layout::of(text, &options, context) {
        Err(Fault { cause: Cause::NoData, .. })
            if is_bare_header(text) || is_pers && is_blank() =>
        {
            return Ok(vec![Bars::new(context).finish()?]);
        }
        layout => layout?,
    };
    let Roles { name, dim, birth, death, mut suspects } = Roles::of(&layout, is_pers)?;
    let mut names = Names::new(context)?;
    let mut diagrams = BudgetVec::new(CONTENTS, context);
    layout.drop_summary(name.as_slice())?;
    layout.read(&[birth, death], &options, context, |record| {
        let index = name.map_or(Ok(0), |column| names.number(record.row.field(column)))?;
        if index == diagrams.len() {
            diagrams.push(Bars::new(context))?;
        }
        suspects.retain(|&column| dimension(record.row.field(column)).is_some_and(|dim| dim < 10));
        let dim = dim.map_or(Ok(default_dim), |column| {
            dimension(record.row.field(column)).ok_or_else(|| record.bad(column, "0, 1, 2, …"))
        })?;
        diagrams[index].push(dim, Bar::new(record.number(birth)?, record.number(death)?))
    })?;
    if let Some(&column) = suspects.first() {
        return Err(Cause::AmbiguousDimension(excerpt(&layout.columns[column].name)).into());
    }
    let mut names = names.finish().into_iter();
    let named = |bars: Bars| {
        let mut computed = bars.finish()?;
        computed.name = names.next().as_deref().map(restore_name);
        Ok(computed)
    };
    diagrams.into_vec().into_iter().map(named).collect()
}

/// A homology dimension, as `1`, `1.0` or `H1`.
fn dimension(field: &str) -> Option<usize> {
    let digits = field.trim_start_matches(['H', 'h', '_']);
    let dim = Decimal::Point.parse(digits).or_else(|| Decimal::Comma.parse(digits))?;
    (dim >= 0.0 && dim.fract() == 0.0).then_some(dim as usize)
}

/// The columns of a table of bars.
struct Roles {
    name: Option<usize>,
    dim: Option<usize>,
    birth: usize,
    death: usize,
    /// If none is called the dimension, those that might be it.
    suspects: Vec<usize>,
}

impl Roles {
    fn of(layout: &Layout, is_pers: bool) -> Result<Self, Cause> {
        let columns = &layout.columns;
        let width = columns.len();
        let reason = match (find_any(columns, &["birth"]), find_any(columns, &["death"])) {
            (Some(birth), Some(death)) => return Ok(Self::named(columns, birth, death)),
            _ if layout.has_header() => "it has no columns called birth and death",
            // Two or three bare columns may as well be points, so GUDHI's layout has to show itself.
            _ if !is_pers && !is_gudhi(&layout.rows) => {
                "it has no header dim,birth,death, and its name does not end in .pers"
            }
            _ if (2..=4).contains(&width) => {
                let dim = width.checked_sub(3);
                return Ok(Self {
                    name: None,
                    dim,
                    birth: width - 2,
                    death: width - 1,
                    suspects: vec![],
                });
            }
            _ => "its rows are not [[field] dim] birth death",
        };
        Err(Cause::NotADiagram(reason))
    }

    fn named(columns: &[Column], birth: usize, death: usize) -> Self {
        let is_made_of = |at: usize, known: &[&str]| {
            let words = words(&columns[at].name);
            !words.is_empty() && words.iter().all(|word| known.contains(&word.as_str()))
        };
        let dims = ["dim", "dimension", "degree", "h", "hom", "homology", "homological"];
        let dim = find_any(columns, &dims[..2])
            .or_else(|| (0..columns.len()).find(|&at| is_made_of(at, &dims)));
        let name = find_any(columns, &["name"]);
        let is_suspect = |&at: &usize| {
            dim.is_none()
                && ![Some(birth), Some(death), name].contains(&Some(at))
                && columns[at].holds_data(at)
                && !is_made_of(at, &["persistence", "lifetime", "length"])
        };
        Self { name, dim, birth, death, suspects: (0..columns.len()).filter(is_suspect).collect() }
    }
}

fn is_bare_header(text: &str) -> bool {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.eq(["dim", "birth", "death"])
}

/// Whether the rows are separated by spaces and have a class that never dies, or our own comment.
fn is_gudhi(rows: &Rows) -> bool {
    rows.delimiter() == Delimiter::Spaces && rows.place.rest.contains("inf")
        || rows.place.comment == Some(&PERS_HEADER[1..])
}

pub(super) fn is_ripser(text: &str) -> bool {
    text[..text.floor_char_boundary(4096)].contains(RIPSER_HEADING)
}

pub(super) fn read_ripser<'a>(text: &str, context: &'a Context) -> Result<Bars<'a>, Fault> {
    let mut bars = Bars::new(context);
    let mut dim = None;
    // Nothing in this format is separated by semicolons, so each line comes as one field.
    let mut rows = Rows::new(text, Delimiter::Semicolon, context);
    while let Some(row) = rows.next()? {
        let line = row.field(0);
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
