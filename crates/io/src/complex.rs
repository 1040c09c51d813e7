//! Simplicial complexes as text: the vertices of a simplex and then its value, a row each.

use lamph_filtrations::SimplicialComplex;
use lamph_runtime::{BudgetVec, Context};

use crate::error::Fault;
use crate::limits::CONTENTS;
use crate::text::{Row, Rows, choose_decimal, is_gap, is_number};
use crate::{Cause, Error, Source, TableOptions};

/// What a header may call the column of values.
const VALUE_NAMES: &[&str] = &["value", "values", "filtration", "weight", "time", "birth"];

/// Reads a filtered complex from a text table or a workbook.
///
/// A row has the vertices of a simplex, and last its value, unless a header names another column for
/// that. Blank fields are passed over, so short rows may be padded anywhere.
///
/// # Errors
///
/// If a row is not vertices and a value, the rows are not a filtered complex, or the file is beyond
/// the memory budget or the [`limits`](crate::limits).
///
/// ```
/// use lamph_io::{Source, TableOptions, read_complex};
///
/// let read = |text| read_complex(&Source::new("mesh.txt", text), &TableOptions::default());
/// assert_eq!(read("0 0.5\n1 0.5\n0 1 2.5\n")?.dim(), 1);
/// assert_eq!(read("0 0.5\n1 3.5\n0 1 2.5\n").unwrap_err().line, Some(3));
/// # Ok::<(), lamph_io::Error>(())
/// ```
pub fn read_complex(source: &Source, options: &TableOptions) -> Result<SimplicialComplex, Error> {
    source.parse(|context| {
        let text = source.table("a list of simplices", options)?;
        let listed = Listed::read(text.rows(context)?, options, context)?;
        let simplices = listed.iter().map(|(vertices, row)| (vertices, row.value));
        SimplicialComplex::new(simplices, context).map_err(|error| {
            let is_at_fault = |vertices: &[usize]| {
                let mut sorted = vertices.to_vec();
                sorted.sort_unstable();
                error.simplex() == Some(&sorted)
            };
            let culprit = listed.iter().filter(|(vertices, _)| is_at_fault(vertices)).last();
            Fault { line: culprit.map(|(_, row)| row.line), cause: error.into() }
        })
    })
}

fn is_padding(field: &str) -> bool {
    is_gap(field) || field.eq_ignore_ascii_case("nan")
}

struct Simplex {
    /// Where its vertices end.
    end: usize,
    value: f64,
    line: usize,
}

struct Listed {
    vertices: BudgetVec<usize>,
    simplices: BudgetVec<Simplex>,
}

/// What the rows above the numbers say.
#[derive(Default)]
struct Header {
    /// The columns that are neither vertices nor values: an index, and the dimension.
    others: Vec<usize>,
    value: Option<usize>,
}

impl Header {
    /// Leaves `rows` at the first simplex.
    fn read(rows: &mut Rows) -> Result<Self, Fault> {
        let mut header = Self::default();
        while let Some((place, row)) = rows.next_with_place()? {
            let named = |names: &[&str], at| {
                names.iter().any(|name| name.eq_ignore_ascii_case(row.field(at)))
            };
            let value = (0..row.len()).find(|&at| named(VALUE_NAMES, at));
            if value.is_none() && row.fields().any(is_number) {
                rows.place = place;
                return Ok(header);
            } else if row.filled() > 1 {
                let is_other = |&at: &usize| {
                    at == 0 && row.field(0).is_empty() || named(&["dim", "dimension"], at)
                };
                let value = value.or(Some(row.filled() - 1));
                header = Self { others: (0..row.len()).filter(is_other).collect(), value };
            }
        }
        Err(Cause::NoData.into())
    }

    /// The columns of a row's vertices, and that of its value.
    fn columns(&self, row: &Row) -> (impl Iterator<Item = usize>, usize) {
        // Rows that are not padded end before a last column of values.
        let last = row.filled() - 1;
        let value = self.value.filter(|&value| value < row.len()).unwrap_or(last);
        let is_vertex = move |at: &usize| *at != value && !self.others.contains(at);
        ((0..=last).filter(is_vertex), value)
    }
}

impl Listed {
    fn read(mut rows: Rows, options: &TableOptions, context: &Context) -> Result<Self, Fault> {
        let header = Header::read(&mut rows)?;
        let decimal = choose_decimal(options.decimal, &mut rows, |_| true)?;
        let mut this = Self {
            vertices: BudgetVec::new(CONTENTS, context),
            simplices: BudgetVec::new(CONTENTS, context),
        };
        while let Some(row) = rows.next()? {
            context.check()?;
            let (columns, value) = header.columns(&row);
            let place = |at: usize| format!("field {}", at + 1);
            let start = this.vertices.len();
            for at in columns.filter(|&at| !is_padding(row.field(at))) {
                let Some(vertex) = decimal.parse(row.field(at)).filter(|&v| v as u32 as f64 == v)
                else {
                    let cause = Cause::bad_value(place(at), row.field(at), "a vertex: 0, 1, 2, …");
                    return Err(cause.at(row.line));
                };
                this.vertices.push(vertex as usize)?;
            }
            if this.vertices.len() == start {
                let remedy = "give the vertices of a simplex, and then its value";
                return Err(Cause::Ragged { found: 1, expected: 2, remedy }.at(row.line));
            }
            let value = decimal.require(row.field(value), || place(value));
            let value = value.map_err(|cause| cause.at(row.line))?;
            this.simplices.push(Simplex { end: this.vertices.len(), value, line: row.line })?;
        }
        Ok(this)
    }

    fn iter(&self) -> impl Iterator<Item = (&[usize], &Simplex)> {
        self.simplices.iter().scan(0, |start, simplex| {
            Some((&self.vertices[std::mem::replace(start, simplex.end)..simplex.end], simplex))
        })
    }
}
