//! `lamph vectorize`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use lamph::vectorization::Summary;
use lamph::{Comparison, Model};
use lamph_io::{Source, label, read_model, write_model, write_npy, write_row};

use crate::collection::{self, CheckArguments};
use crate::console::{Console, count};
use crate::output::{TableFormat, TableOutput, Writer};
use crate::summary::{SummaryArguments, summaries};

/// Turn diagrams into features: one row of numbers for each
#[derive(Args)]
#[command(after_help = "\
Examples:
  lamph vectorize diagrams/ --kind image --dim 1 -o features.csv --save-model model.json
  lamph vectorize query.json --model model.json -o new.csv")]
pub(crate) struct Arguments {
    /// Diagrams, or folders of them [default: standard input]
    #[arg(value_name = "DIAGRAMS")]
    paths: Vec<PathBuf>,
    /// The summary
    #[arg(long, value_parser = summaries(), default_value = "image", conflicts_with = "model")]
    kind: Summary,
    /// Homology dimensions, whose features follow one another
    #[arg(long, default_values_t = Comparison::default().dims, value_delimiter = ',', conflicts_with = "model")]
    dim: Vec<usize>,
    /// Save the fitted ranges and bandwidths, to give new diagrams comparable features
    #[arg(long, value_name = "FILE")]
    save_model: Option<PathBuf>,
    /// Apply a saved model, and fit nothing
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    summary: SummaryArguments,
    #[command(flatten)]
    checks: CheckArguments,
    #[command(flatten)]
    table: TableOutput,
    /// Also write the name and label of each row to this CSV file, as .npy cannot hold them
    #[arg(long, value_name = "FILE")]
    names: Option<PathBuf>,
}

impl Arguments {
    pub(crate) fn run(self, console: &Console) -> Result<()> {
        let format = self.table.format()?;
        let inputs = collection::find(&self.paths, console)?;
        let mut writer = Writer::new(&inputs, console);
        if let Some(path) = &self.model {
            writer.protect(path);
        }
        writer.check(self.table.output.iter().chain(&self.save_model).chain(&self.names))?;

        let (diagrams, model) = if let Some(path) = &self.model {
            self.summary.refuse("a saved model")?;
            let model = read_model(&Source::open(path, &console.context)?)?;
            (self.checks.read(&inputs, &model.dims(), console)?, model)
        } else {
            let summary = self.summary.summary(self.kind)?;
            let diagrams = self.checks.read(&inputs, &self.dim, console)?;
            let model = Model::fit(summary, &diagrams, &self.checks.comparison(&self.dim))?;
            (diagrams, model)
        };
        let blocks = model.transform(&diagrams, self.checks.allow_mixed, &console.context)?;
        let names = collection::names(&diagrams);
        let shape = [names.len(), blocks.iter().map(|block| block.nrows()).sum()];
        let row = |row: usize| {
            blocks.iter().flat_map(move |b| &b.as_slice()[row * b.nrows()..][..b.nrows()]).copied()
        };

        if let Some(path) = &self.save_model {
            writer.write(Some(path), |out| write_model(out, &model))?;
        }
        if let Some(path) = &self.names {
            writer.write(Some(path), |out| collection::write_names(out, &names))?;
        }
        writer.write(self.table.output.as_deref(), |out| match format {
            TableFormat::Npy => write_npy(out, &shape, (0..shape[0]).flat_map(row)),
            TableFormat::Csv => {
                let header = ["name".into(), "label".into()].into_iter();
                write_row(out, header.chain(model.feature_names()), [])?;
                let mut rows = names.iter().enumerate();
                rows.try_for_each(|(at, name)| write_row(out, [name, label(name)], row(at)))
            }
            TableFormat::Summary => {
                let [diagrams, features] = [count(shape[0], "diagram"), count(shape[1], "feature")];
                writeln!(out, "{diagrams}, {features} each\nSave them with -o features.csv")
            }
        })
    }
}
