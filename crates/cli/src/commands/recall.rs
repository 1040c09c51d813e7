//! `lamph recall`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use lamph::{Comparison, RecallCurves};
use lamph_io::{write_npy, write_row};

use crate::collection::{self, CheckArguments};
use crate::console::{Console, count, tabulate};
use crate::metric::{MetricArguments, describe};
use crate::output::{FigureFormat, TableFormat, TableOutput, Writer};

/// Measure which summary best keeps the nearest neighbours of these diagrams
#[derive(Args)]
#[command(after_help = "Example:\n  lamph recall diagrams/ --dim 1 --plot recall.svg")]
pub(crate) struct Arguments {
    /// Diagrams, or folders of them [default: standard input]
    #[arg(value_name = "DIAGRAMS")]
    paths: Vec<PathBuf>,
    /// The homology dimension
    #[arg(long, default_value_t = Comparison::DEFAULT_DIM)]
    dim: usize,
    /// Numbers of neighbours [default: from 1 to half the diagrams, at most 100]
    #[arg(short, long, value_delimiter = ',')]
    k: Vec<usize>,
    #[command(flatten)]
    metric: MetricArguments,
    #[command(flatten)]
    checks: CheckArguments,
    #[command(flatten)]
    table: TableOutput,
    /// Also draw the curves, as .svg or .png
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

impl Arguments {
    pub(crate) fn run(self, console: &Console) -> Result<()> {
        let format = self.table.format()?;
        let metric = self.metric.metric()?;
        self.plot.as_deref().map(FigureFormat::of).transpose()?;
        let inputs = collection::find(&self.paths, console)?;
        let writer = Writer::new(&inputs, console);
        writer.check(self.table.output.iter().chain(&self.plot))?;
        let diagrams = self.checks.read(&inputs, &[self.dim], console)?;
        let bars = self.checks.comparison(&[self.dim]).bars(&diagrams)?.concat();
        let RecallCurves { ks, curves, .. } =
            lamph::compare_summaries(&bars, metric, &self.k, &console.context)?;

        if let Some(path) = &self.plot {
            let curves = curves.iter().map(|(name, curve)| (*name, &curve[..]));
            writer.figure(path, &lamph_plot::recall_curves(&ks, curves)?)?;
        }
        writer.write(self.table.output.as_deref(), |out| match format {
            TableFormat::Npy => write_npy(
                out,
                &[curves.len(), ks.len()],
                curves.iter().flat_map(|(_, curve)| curve).copied(),
            ),
            TableFormat::Csv => {
                write_row(out, ["summary", "k", "recall"], [])?;
                curves.iter().try_for_each(|(name, curve)| {
                    ks.iter()
                        .zip(curve)
                        .try_for_each(|(&k, &recall)| write_row(out, [name], [k as f64, recall]))
                })
            }
            TableFormat::Summary => {
                let header = ["k".to_owned()].into_iter().chain(ks.iter().map(usize::to_string));
                let rows = curves.iter().map(|(name, curve)| {
                    let values = curve.iter().map(|recall| format!("{recall:.2}"));
                    [name.to_string()].into_iter().chain(values).collect()
                });
                write!(
                    out,
                    "{}: the share of the k nearest by {} that each summary finds\n{}",
                    count(bars.len(), "diagram"),
                    describe(metric, &[self.dim]),
                    tabulate([header.collect()].into_iter().chain(rows), 1)
                )
            }
        })
    }
}
