//! `lamph nearest`

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use lamph::Comparison;
use lamph_io::{label, write_row};

use crate::collection::{self, CheckArguments};
use crate::console::{Console, Usage, brief, tabulate};
use crate::metric::{MetricArguments, describe};
use crate::output::{TableFormat, TableOutput, Writer};

/// Find the diagrams that are most like a given one
#[derive(Args)]
#[command(after_help = "Example:\n  lamph nearest query.json diagrams/ -k 5")]
pub(crate) struct Arguments {
    /// The diagram to look for, or a folder of them; - is standard input
    query: PathBuf,
    /// The diagrams to search, or folders of them
    #[arg(value_name = "DIAGRAMS", required = true)]
    paths: Vec<PathBuf>,
    /// How many to find [default: 5, or all if there are fewer]
    #[arg(short, long)]
    k: Option<usize>,
    /// Homology dimensions; of several, the largest distance counts
    #[arg(long, default_values_t = Comparison::default().dims, value_delimiter = ',')]
    dim: Vec<usize>,
    #[command(flatten)]
    metric: MetricArguments,
    #[command(flatten)]
    checks: CheckArguments,
    #[command(flatten)]
    table: TableOutput,
}

impl Arguments {
    pub(crate) fn run(self, console: &Console) -> Result<()> {
        let format = self.table.format()?;
        let metric = self.metric.metric()?;
        if format == TableFormat::Npy {
            bail!(Usage("neighbours have names, which .npy cannot hold; use .csv".into()));
        }
        let queries = collection::find(std::slice::from_ref(&self.query), console)?;
        let inputs = collection::find(&self.paths, console)?;
        let writer = Writer::new(queries.iter().chain(&inputs), console);
        writer.check(&self.table.output)?;
        let queries = self.checks.read(&queries, &self.dim, console)?;
        let diagrams = self.checks.read(&inputs, &self.dim, console)?;
        collection::note_unchecked(queries.iter().take(1).chain(diagrams.first()), console);

        let bars = self.checks.comparison(&self.dim).bars(queries.iter().chain(&diagrams))?;
        let (wanted, offered) = bars.split_at(queries.len());
        let k = self.k.unwrap_or(diagrams.len().min(5));
        let found = metric.nearest(wanted, offered, k, &console.context)?;
        let names = &collection::names(&diagrams);
        let queries = collection::names(&queries);
        let mut rows = queries.into_iter().zip(&found).flat_map(|(query, neighbours)| {
            (1..).zip(neighbours).map(move |(rank, n)| (query, rank, names[n.index], n.distance))
        });

        writer.write(self.table.output.as_deref(), |out| {
            if format == TableFormat::Csv {
                write_row(out, ["query", "name", "label", "rank", "distance"], [])?;
                return rows.try_for_each(|(query, rank, name, distance)| {
                    write_row(out, [query, name, label(name)], [rank.into(), distance])
                });
            }
            let header = vec!["query".into(), "nearest".into(), describe(metric, &self.dim)];
            let rows = rows.map(|(query, rank, name, distance)| {
                vec![
                    if rank == 1 { query.into() } else { String::new() },
                    name.into(),
                    brief(distance),
                ]
            });
            write!(out, "{}", tabulate([header].into_iter().chain(rows), 2))
        })
    }
}
