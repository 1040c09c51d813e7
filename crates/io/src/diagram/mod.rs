//! Files of persistence diagrams.

mod binary;
mod json;
mod text;

use std::io::{self, Write};
use std::path::Path;

use lamph_persistence::{Bar, Diagram};
use lamph_pipeline::{Computed, Provenance};
use lamph_runtime::{BudgetVec, Context};

pub(crate) use self::binary::MAGIC;
use crate::error::Fault;
use crate::limits::CONTENTS;
use crate::{Cause, Content, Error, Source, TableOptions, limits};

/// A way to write a diagram. Each reads back with exactly the same bars.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum DiagramFormat {
    /// `dim,birth,death`, a bar a row.
    Csv,
    /// The bars, and all else that is known about them.
    Json,
    /// GUDHI's `dim birth death`.
    Pers,
    /// Compact, checksummed bincode, with the settings.
    Bincode,
}

impl DiagramFormat {
    /// The format that the extension of a file names, if it names one.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "csv" => Some(Self::Csv),
            "json" => Some(Self::Json),
            "pers" => Some(Self::Pers),
            "bin" | "bincode" => Some(Self::Bincode),
            _ => None,
        }
    }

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

/// Writes the file of one diagram, without its name: the file's own name is that.
///
/// # Errors
///
/// If `out` fails.
pub fn write_diagram(
    out: &mut dyn Write,
    diagram: &Computed,
    format: DiagramFormat,
) -> io::Result<()> {
    match format {
        DiagramFormat::Csv => text::write_csv(out, std::slice::from_ref(diagram), false),
        DiagramFormat::Json => json::write(out, diagram, false),
        DiagramFormat::Pers => text::write_pers(out, diagram),
        DiagramFormat::Bincode => binary::write(out, diagram),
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
    diagrams: &[Computed],
    format: DiagramFormat,
) -> io::Result<()> {
    match format {
        DiagramFormat::Csv => text::write_csv(out, diagrams, true),
        DiagramFormat::Json => diagrams.iter().try_for_each(|one| json::write(out, one, true)),
        DiagramFormat::Pers | DiagramFormat::Bincode => {
            Err(io::Error::new(io::ErrorKind::InvalidInput, "this format holds one diagram a file"))
        }
    }
}

/// Reads the diagrams in a file of any [`DiagramFormat`], in Ripser's output or in a workbook.
///
/// GUDHI's files may leave out the dimension; those bars get `default_dim`.
///
/// # Errors
///
/// If the file is not a diagram, is damaged, has an invalid bar, or is beyond the memory budget.
pub fn read_diagrams(source: &Source, default_dim: usize) -> Result<Vec<Computed>, Error> {
    Ok(read(source, default_dim)?.diagrams)
}

/// The diagrams of one file.
pub(crate) struct Contents {
    pub(crate) diagrams: Vec<Computed>,
    /// Whether the file is a bare table, which cannot show empty dimensions above its last bar.
    pub(crate) is_bare: bool,
}

pub(crate) fn read(source: &Source, default_dim: usize) -> Result<Contents, Error> {
    source.parse(|context| {
        if source.content() == Content::Diagram {
            let diagrams = vec![binary::read(source.bytes(), context)?];
            return Ok(Contents { diagrams, is_bare: false });
        }
        let text =
            source.table("a persistence diagram", &TableOptions::default()).map_err(|cause| {
                match cause {
                    Cause::ChooseSheet { .. } => {
                        Cause::unsupported("diagrams on several sheets", "give each its own file")
                    }
                    other => other,
                }
            })?;
        if text.trim_start().starts_with('{') {
            Ok(Contents { diagrams: json::read(&text, context)?, is_bare: false })
        } else if text::is_ripser(&text) {
            let diagrams = vec![text::read_ripser(&text, context)?.finish()?];
            Ok(Contents { diagrams, is_bare: false })
        } else {
            let diagrams = text::read(&text, source.is_called("pers"), default_dim, context)?;
            Ok(Contents { diagrams, is_bare: true })
        }
    })
}

/// The `settings` of a file. Those that name no filtration are somebody else's, and no record.
pub(crate) fn provenance(settings: serde_json::Value) -> Result<Option<Provenance>, Cause> {
    if settings.get("filtration").is_none() {
        return Ok(None);
    }
    serde_json::from_value(settings).map_err(|error| Cause::Unsupported {
        found: format!("its settings ({error})"),
        remedy: "if a later version of lamph wrote them, update",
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
    fn finish(self) -> Result<Computed, Fault> {
        let dimensions: Vec<_> =
            self.dimensions.into_vec().into_iter().map(BudgetVec::into_vec).collect();
        Ok(Diagram::new(dimensions).map_err(|error| Cause::damaged("diagram", error))?.into())
    }
}
