//! Edge lists: `i j value` a row.

use lamph_filtrations::EdgeList;
use lamph_runtime::{BudgetVec, Context};

use crate::error::Fault;
use crate::limits::{CONTENTS, VERTICES};
use crate::table::columns::{asked_for, data_columns, find_any};
use crate::table::{ColumnKind, Layout, Names, array_table};
use crate::text::Delimiter;
use crate::{Cause, Content, Error, Lines, Numbering, Source, TableOptions, npy};

/// What the three columns are often called.
const ROLES: &[&[&str]] =
    &[&["source", "from", "i"], &["target", "to", "j"], &["value", "weight", "distance", "length"]];

/// A weighted graph.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Edges {
    /// The name of the [`Source`].
    pub file: String,
    /// One more than the largest vertex.
    pub vertices: usize,
    /// The two vertices of each edge, counting from 0, and its value.
    pub edges: Vec<(usize, usize, f64)>,
    /// The name of each vertex; empty if they are numbered.
    pub names: Vec<String>,
    /// The line of each edge.
    pub lines: Lines,
    /// Whether the vertices may as well be numbered from 1.
    is_doubtful: bool,
}

impl Edges {
    /// The graph as a filtration takes it, with its vertices at `vertex_values` or else at 0.
    ///
    /// It has `vertex_count` vertices; failing that one for each value, or [`vertices`](Self::vertices).
    ///
    /// # Errors
    ///
    /// What [`EdgeList::new`] refuses, such as an edge given twice with two values, with its line.
    /// Also if vertex 0 has no edge, and neither these arguments nor
    /// [`TableOptions::numbering`] show that it is meant.
    pub fn into_edge_list(
        self,
        vertex_count: Option<usize>,
        vertex_values: Option<&[f64]>,
        context: &Context,
    ) -> Result<EdgeList, Error> {
        let count = vertex_count.or(vertex_values.map(<[f64]>::len));
        let refuse = |cause| Err(Error { file: self.file.clone(), line: None, cause });
        if self.is_doubtful && count.is_none_or(|count| count + 1 == self.vertices) {
            return refuse(Cause::AmbiguousNumbering);
        } else if vertex_values.is_some() && !self.names.is_empty() {
            return refuse(Cause::unsupported("values of named vertices", "number the vertices"));
        }
        let count = count.unwrap_or(self.vertices);
        EdgeList::new(count, &self.edges, vertex_values, context).map_err(|error| {
            let line = self.at_fault(&error).and_then(|index| self.lines.get(index));
            Error { file: self.file, line, cause: error.into() }
        })
    }

    /// The index of the edge that `error` is about: the last, if it is listed more than once.
    fn at_fault(&self, error: &lamph_filtrations::Error) -> Option<usize> {
        use lamph_filtrations::Error::{
            ConflictingEdge, EdgeBeforeVertex, EdgeOutOfRange, NanEdge, SelfLoop,
        };
        match *error {
            EdgeOutOfRange { index, .. } | SelfLoop { index, .. } | NanEdge { index, .. } => {
                Some(index)
            }
            ConflictingEdge { a, b, .. } | EdgeBeforeVertex { a, b, .. } => {
                self.edges.iter().rposition(|&(i, j, _)| (i, j) == (a, b) || (j, i) == (a, b))
            }
            _ => None,
        }
    }
}

/// Reads an edge list from a text table, a workbook or a `.npy` array of three columns.
///
/// # Errors
///
/// If a row is not two vertices and a value, the table can be read in two ways, or it is beyond
/// the memory budget or the [`limits`](crate::limits).
///
/// ```
/// use lamph_io::{Context, Source, TableOptions, read_edges};
///
/// let source = Source::new("graph.csv", "from,to,weight\n0,1,0.5\n1,2,2\n1,0,0.7\n");
/// let graph = read_edges(&source, &TableOptions::default())?;
/// assert_eq!(graph.vertices, 3);
/// let conflict = graph.into_edge_list(None, None, &Context::default()).unwrap_err();
/// assert_eq!(conflict.line, Some(4));
/// # Ok::<(), lamph_io::Error>(())
/// ```
pub fn read_edges(source: &Source, options: &TableOptions) -> Result<Edges, Error> {
    source.parse(|context| {
        let mut names = Names::new(context)?;
        let mut edges = BudgetVec::new(CONTENTS, context);
        let lines = if source.content() == Content::Npy {
            let table = array_table(npy::parse(source.bytes(), context)?, options, context)?;
            three(&table.columns)?;
            for &[i, j, value] in table.values.as_chunks().0 {
                let mut vertex = |number: f64| match options.numbering {
                    Some(Numbering::Names) => names.number(&number.to_string()),
                    numbering => vertex(number, numbering, |wanted| {
                        Cause::bad_value(
                            format!("an end of edge {}", edges.len()),
                            &number.to_string(),
                            wanted,
                        )
                    }),
                };
                let edge = (vertex(i)?, vertex(j)?, value);
                edges.push(edge)?;
            }
            Lines::default()
        } else {
            read_text(source, options, &mut names, &mut edges, context)?
        };
        let vertices = edges.iter().map(|&(i, j, _)| i.max(j) + 1).max().unwrap_or(0);
        let is_doubtful =
            options.numbering.is_none() && edges.iter().all(|&(i, j, _)| i.min(j) > 0);
        let file = source.name().to_owned();
        Ok(Edges {
            file,
            vertices,
            edges: edges.into_vec(),
            names: names.finish(),
            lines,
            is_doubtful,
        })
    })
}

fn read_text(
    source: &Source,
    options: &TableOptions,
    names: &mut Names,
    edges: &mut BudgetVec<(usize, usize, f64)>,
    context: &Context,
) -> Result<Lines, Fault> {
    let text = source.table("an edge list", options)?;
    let mut layout = Layout::of(&text, options, context).map_err(|fault| match fault.cause {
        Cause::NoData if text.contains(char::is_alphabetic) => {
            let remedy = "add a third column with the length of each edge, such as 1 throughout";
            Cause::unsupported("an edge list without values", remedy).into()
        }
        _ => fault,
    })?;
    // With spaces, as Ripser has it, `0 1 2` is an edge. With commas it is also pandas' header.
    if layout.rows.delimiter() != Delimiter::Spaces {
        layout.refuse_doubtful_header()?;
    }
    let all = &layout.columns;
    let by_role = || ROLES.iter().map(|names| find_any(all, names)).collect();
    let columns = asked_for(all, &options.columns, &[])?.or_else(by_role).unwrap_or_else(|| {
        // Among three columns, `source_id` is no index.
        if all.len() == 3 { vec![0, 1, 2] } else { data_columns(all, &[]) }
    });
    let &[i, j, value] = three(&columns)?;
    let has_text = [i, j].iter().any(|&end| all[end].kind == ColumnKind::Text);
    let numbering = options.numbering.or(has_text.then_some(Numbering::Names));
    let numbers = if numbering == Some(Numbering::Names) { &columns[2..] } else { &columns };
    layout.drop_summary(&[i, j])?;
    let origins = layout.read(numbers, options, context, |record| {
        let mut vertex = |end| match (numbering, record.row.field(end)) {
            (_, "") => Err(record.bad(end, "a vertex")),
            (Some(Numbering::Names), name) => names.number(name),
            _ => vertex(record.number(end).unwrap_or(f64::NAN), numbering, |wanted| {
                record.bad(end, wanted)
            }),
        };
        Ok(edges.push((vertex(i)?, vertex(j)?, record.number(value)?))?)
    })?;
    Ok(origins.lines)
}

fn three<T>(columns: &[T]) -> Result<&[T; 3], Cause> {
    let remedy = "an edge is two vertices and a value; choose them with `columns`";
    columns.as_array().ok_or(Cause::Ragged { found: columns.len(), expected: 3, remedy })
}

/// The vertex that a file calls `number`, counted from 0.
fn vertex(
    number: f64,
    numbering: Option<Numbering>,
    bad: impl FnOnce(&'static str) -> Cause,
) -> Result<usize, Cause> {
    let (first, wanted) = match numbering {
        Some(Numbering::FromOne) => (1.0, "a vertex: 1, 2, 3, …"),
        _ => (0.0, "a vertex: 0, 1, 2, … (for others add `numbering` names)"),
    };
    match number - first {
        index if !(index >= 0.0 && index.fract() == 0.0) => Err(bad(wanted)),
        index if index >= VERTICES as f64 => {
            Err(Cause::TooLarge { limit: VERTICES, unit: "vertices" })
        }
        index => Ok(index as usize),
    }
}
