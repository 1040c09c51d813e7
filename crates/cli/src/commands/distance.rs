//! `lamph distance`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use lamph::Comparison;
use lamph::metrics::Metric;
use lamph::runtime::{BudgetVec, Purpose};
use lamph_io::{write_npy, write_row};

use crate::collection::{self, CheckArguments};
use crate::console::{Console, brief, count, tabulate};
use crate::metric::{MetricArguments, describe};
use crate::output::{TableFormat, TableOutput, Writer};

const PAIRS: Purpose =
    Purpose { what: "ranking the pairs", remedy: "save the matrix with `output`" };

/// Compute the distance between every two diagrams
#[derive(Args)]
#[command(after_help = "\
Examples:
  lamph distance diagrams/ -o distances.csv
  lamph distance diagrams/ --metric bottleneck --dim 0,1 -o distances.npy")]
pub(crate) struct Arguments {
    /// Diagrams, or folders of them [default: standard input]
    #[arg(value_name = "DIAGRAMS")]
    paths: Vec<PathBuf>,
    /// Homology dimensions; of several, the largest distance counts
    #[arg(long, default_values_t = Comparison::default().dims, value_delimiter = ',')]
    dim: Vec<usize>,
    #[command(flatten)]
    metric: MetricArguments,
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
        let metric = self.metric.metric()?;
        let inputs = collection::find(&self.paths, console)?;
        let writer = Writer::new(&inputs, console);
        writer.check(self.table.output.iter().chain(&self.names))?;
        let diagrams = self.checks.read(&inputs, &self.dim, console)?;
        let bars = self.checks.comparison(&self.dim).bars(&diagrams)?;
        // Before the distances, which take long.
        let ranked = if format == TableFormat::Summary {
            bars.len() * bars.len().saturating_sub(1) / 2
        } else {
            0
        };
        let pairs = BudgetVec::with_capacity(ranked, PAIRS, &console.context)?;
        let matrix = metric.pairwise(&bars, &console.context)?;
        let names = &collection::names(&diagrams);
        let distances = matrix.as_slice();
        if distances.contains(&f64::INFINITY) {
            console.note("diagrams with unequal numbers of infinite bars are infinitely far apart");
        }

        if let Some(path) = &self.names {
            writer.write(Some(path), |out| collection::write_names(out, names))?;
        }
        writer.write(self.table.output.as_deref(), |out| match format {
            TableFormat::Npy => write_npy(out, &[names.len(); 2], distances.iter().copied()),
            TableFormat::Csv => {
                write_row(out, ["name"].into_iter().chain(names.iter().copied()), [])?;
                let mut rows = names.iter().zip(distances.chunks(names.len()));
                rows.try_for_each(|(name, row)| write_row(out, [name], row.iter().copied()))
            }
            TableFormat::Summary => {
                write!(out, "{}", self.summarize(metric, names, distances, pairs.into_vec()))
            }
        })
    }

    /// Every pair of a few diagrams, or the closest, middle and farthest of many.
    /// `pairs` is empty, with room for all of them.
    fn summarize(
        &self,
        metric: Metric,
        names: &[&str],
        distances: &[f64],
        mut pairs: Vec<usize>,
    ) -> String {
        let n = names.len();
        pairs.extend((0..n * n).filter(|at| at / n < at % n));
        pairs.sort_unstable_by(|&a, &b| distances[a].total_cmp(&distances[b]).then(a.cmp(&b)));
        let shown = match pairs[..] {
            [first, .., last] if n > 5 => {
                vec![("closest", first), ("median", pairs[pairs.len() / 2]), ("farthest", last)]
            }
            _ => pairs.into_iter().map(|at| ("", at)).collect(),
        };
        let rows = shown.into_iter().map(|(rank, at)| {
            vec![rank.into(), names[at / n].into(), names[at % n].into(), brief(distances[at])]
        });
        let heading = format!("{}, {}", count(n, "diagram"), describe(metric, &self.dim));
        format!("{heading}\n{}Save the matrix with -o distances.csv\n", tabulate(rows, 3))
    }
}
