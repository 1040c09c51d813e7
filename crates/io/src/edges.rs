//! Edge lists: `i j value` a row.

use lamph_filtrations::EdgeList;
use lamph_runtime::{BudgetVec, Context};

use crate::error::Fault;
use crate::limits::CONTENTS;
use crate::table::Cells;
use crate::text::Delimiter;
use crate::{Cause, Content, Error, Lines, Source, TableOptions, limits, npy, table};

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
    /// The line of each edge.
    pub lines: Lines,
}

impl Edges {
    /// The graph as a filtration takes it, with its vertices at `vertex_values` or else at 0.
    ///
    /// It has `vertex_count` vertices; failing that one for each value, or [`vertices`](Self::vertices).
    ///
    /// # Errors
    ///
    /// What [`EdgeList::new`] refuses, such as an edge given twice with two values, with its line.
    pub fn into_edge_list(
        self,
        vertex_count: Option<usize>,
        vertex_values: Option<&[f64]>,
        context: &Context,
    ) -> Result<EdgeList, Error> {
        let count = vertex_count.or(vertex_values.map(<[f64]>::len)).unwrap_or(self.vertices);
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

/// Reads an edge list from a text table or a `.npy` array of three columns.
///
/// # Errors
///
/// If a row is not two vertices and a value, the table can be read in two ways, or it is beyond
/// the memory budget or the [`limits`].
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
        let table = if source.content() == Content::Npy {
            Cells::from_array(npy::parse(source.bytes(), context)?, options, context)?
        } else {
            let text = source.text("an edge list")?;
            let (table, layout) = table::read_plain(&text, ROLES, options, context)?;
            // With spaces, as Ripser has it, `0 1 2` is an edge. With commas it is also pandas' header.
            match layout.doubtful_header {
                Some(line) if layout.data.delimiter() != Delimiter::Spaces => {
                    return Err(Cause::AmbiguousHeader.at(line));
                }
                _ => table,
            }
        };
        let fault = |row: usize, cause| Fault { line: table.lines.get(row), cause };
        if table.columns.len() != 3 {
            let remedy = "an edge is two vertices and a value; choose them with --columns";
            return Err(fault(
                0,
                Cause::Ragged { found: table.columns.len(), expected: 3, remedy },
            ));
        }
        let vertex = |row: usize, column: usize| match table.row(row)[column] {
            value if !(value >= 0.0 && value.fract() == 0.0) => {
                let place = format!("column {:?}", table.columns[column]);
                Err(fault(row, Cause::bad_value(place, &value.to_string(), "a vertex: 0, 1, 2, …")))
            }
            value if value >= limits::VERTICES as f64 => {
                Err(fault(row, Cause::TooLarge { limit: limits::VERTICES, unit: "vertices" }))
            }
            value => Ok(value as usize),
        };
        let mut edges = BudgetVec::with_capacity(table.rows(), CONTENTS, context)?;
        for row in 0..table.rows() {
            edges.push((vertex(row, 0)?, vertex(row, 1)?, table.row(row)[2]))?;
        }
        let vertices = edges.iter().map(|&(i, j, _)| i.max(j) + 1).max().unwrap_or(0);
        let file = source.name().to_owned();
        Ok(Edges { file, vertices, edges: edges.into_vec(), lines: table.lines })
    })
}
