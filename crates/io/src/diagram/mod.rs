//! Files of persistence diagrams.

mod binary;
mod json;
mod text;

use std::io::{self, Write};

use lamph_persistence::{Bar, Diagram, Generator};
use lamph_runtime::{BudgetVec, Context};

pub(crate) use self::binary::MAGIC;
use crate::error::Fault;
use crate::limits::CONTENTS;
use crate::{Cause, Content, Error, Source, limits};

/// A way to write a diagram. Each reads back with exactly the same bars.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DiagramFormat {
    /// `dim,birth,death`, a bar a row.
    Csv,
    /// The bars, and all else that a [`Record`] holds.
    Json,
    /// GUDHI's `dim birth death`.
    Pers,
    /// Compact, checksummed bincode, with the settings.
    Bincode,
}

impl DiagramFormat {
    /// Whether one file can hold several diagrams.
    pub fn holds_several(self) -> bool {
        matches!(self, Self::Csv | Self::Json)
    }

    /// The usual ending of a file's name.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Json => "json",
            Self::Pers => "pers",
            Self::Bincode => "bin",
        }
    }
}

/// A diagram, and what a file says about it.
#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    /// Its name, in a file of several.
    pub name: Option<String>,
    /// The bars. Unless the file has settings, it does not show empty dimensions above the last bar.
    pub diagram: Diagram,
    /// The settings that made it.
    pub settings: Option<serde_json::Value>,
    /// Where each bar is in the data, in the order of [`Diagram::bars`]; empty if that is not known.
    /// Only JSON holds these, and they are not read back.
    pub generators: Vec<Generator>,
}

impl From<Diagram> for Record {
    fn from(diagram: Diagram) -> Self {
        Self { name: None, diagram, settings: None, generators: Vec::new() }
    }
}

/// Writes the file of one diagram, without its name: the file's own name is that.
///
/// # Errors
///
/// If `out` fails.
pub fn write_diagram(
    out: &mut dyn Write,
    record: &Record,
    format: DiagramFormat,
) -> io::Result<()> {
    match format {
        DiagramFormat::Csv => text::write_csv(out, std::slice::from_ref(record), false),
        DiagramFormat::Json => json::write(out, record, false),
        DiagramFormat::Pers => text::write_pers(out, record),
        DiagramFormat::Bincode => binary::write(out, record),
    }
}

/// Writes one file of several named diagrams: CSV with a `name` column, or one JSON object after
/// another. The format must be one that [holds several](DiagramFormat::holds_several).
///
/// # Errors
///
/// If `out` fails, or the format holds only one diagram.
pub fn write_named(
    out: &mut dyn Write,
    records: &[Record],
    format: DiagramFormat,
) -> io::Result<()> {
    match format {
        DiagramFormat::Csv => text::write_csv(out, records, true),
        DiagramFormat::Json => records.iter().try_for_each(|record| json::write(out, record, true)),
        _ => {
            Err(io::Error::new(io::ErrorKind::InvalidInput, "this format holds one diagram a file"))
        }
    }
}

/// Reads the diagrams in a file of any [`DiagramFormat`], or in Ripser's output.
///
/// GUDHI's files may leave out the dimension; those bars get `default_dim`.
///
/// # Errors
///
/// If the file is not a diagram, is damaged, has an invalid bar, or is beyond the memory budget.
pub fn read_diagrams(source: &Source, default_dim: usize) -> Result<Vec<Record>, Error> {
    source.parse(|context| {
        if source.content() == Content::Diagram {
            return Ok(vec![binary::read(source.bytes(), context)?]);
        }
        let text = source.text("a persistence diagram")?;
        if text.trim_start().starts_with('{') {
            json::read(&text, context)
        } else {
            text::read(&text, source.name(), default_dim, context)
        }
    })
}

/// Bars as they are read, by dimension.
struct Bars<'a> {
    dimensions: BudgetVec<BudgetVec<Bar>>,
    context: &'a Context,
}

impl<'a> Bars<'a> {
    fn new(context: &'a Context) -> Self {
        Self { dimensions: BudgetVec::new(CONTENTS, context), context }
    }

    /// Notes that dimension `dim` was computed.
    fn cover(&mut self, dim: usize) -> Result<(), Cause> {
        if dim > limits::DIMENSION {
            return Err(Cause::TooLarge { limit: limits::DIMENSION, unit: "dimensions" });
        }
        while self.dimensions.len() <= dim {
            self.dimensions.push(BudgetVec::new(CONTENTS, self.context))?;
        }
        Ok(())
    }

    fn push(&mut self, dim: usize, bar: Bar) -> Result<(), Cause> {
        bar.validate()?;
        self.cover(dim)?;
        Ok(self.dimensions[dim].push(bar)?)
    }

    /// The budget stops counting the bars here, so read all of a file's diagrams before finishing any.
    fn finish(self) -> Result<Record, Fault> {
        let dimensions: Vec<_> =
            self.dimensions.into_vec().into_iter().map(BudgetVec::into_vec).collect();
        Ok(Diagram::new(dimensions).map_err(|error| Cause::damaged("diagram", error))?.into())
    }
}
