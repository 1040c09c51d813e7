//! Where the group and the unit of each cloud come from.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use lamph::{Context, Sample};
use lamph_io::{Identity, Metadata, Source, label, read_metadata};

use crate::console::Usage;

#[derive(Args)]
#[command(next_help_heading = "Groups")]
pub(super) struct LabelArguments {
    /// The column with each cloud's group, in --metadata or beside the points [default: its subfolder]
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,
    /// The column with its patient, animal or culture, if several clouds are from one
    #[arg(long, value_name = "COLUMN")]
    unit: Option<String>,
    /// A .csv or .xlsx table with a row for each cloud
    #[arg(long, value_name = "FILE")]
    pub(super) metadata: Option<PathBuf>,
    /// Its column with the names of the clouds [default: the one that has them]
    #[arg(long, value_name = "COLUMN", requires = "metadata")]
    on: Option<String>,
    /// Its sheet [default: the only one with numbers, or the first]
    #[arg(long, value_name = "NAME", requires = "metadata")]
    metadata_sheet: Option<String>,
}

pub(super) struct Labeller<'a> {
    arguments: &'a LabelArguments,
    metadata: Option<Metadata>,
}

impl LabelArguments {
    fn columns(&self) -> impl Iterator<Item = &str> {
        self.by.iter().chain(&self.unit).map(String::as_str)
    }

    pub(super) fn open(&self, context: &Context) -> Result<Labeller<'_>> {
        let Some(path) = &self.metadata else {
            return Ok(Labeller { arguments: self, metadata: None });
        };
        let wanted = Vec::from_iter(self.columns());
        if wanted.is_empty() {
            bail!(Usage("--metadata needs --by, with the name of its column of groups".into()));
        }
        let metadata =
            read_metadata(&Source::open(path, context)?, &wanted, self.metadata_sheet.as_deref());
        let metadata = metadata.map_err(|error| {
            anyhow::anyhow!(error.to_string().replace("`sheet`", "`metadata_sheet`"))
        })?;
        Ok(Labeller { arguments: self, metadata: Some(metadata) })
    }
}

impl Labeller<'_> {
    fn table_with(&self, column: &str) -> Option<&Metadata> {
        self.metadata.as_ref().filter(|table| table.has(column))
    }

    /// The columns that are to be read beside the points, as grouping columns.
    pub(super) fn columns_of_the_points(&self) -> Vec<&str> {
        self.arguments.columns().filter(|column| self.table_with(column).is_none()).collect()
    }

    fn values(&self, column: &str, clouds: &[Identity]) -> Result<Vec<String>> {
        let own = |cloud: &Identity| {
            let key = cloud.keys.iter().find(|(name, _)| name.eq_ignore_ascii_case(column));
            key.map(
                |(_, value)| {
                    if value == crate::dataset::BLANK { String::new() } else { value.clone() }
                },
            )
        };
        match (clouds.iter().map(own).collect(), self.table_with(column)) {
            (Some(values), _) => Ok(values),
            (None, Some(table)) => Ok(table.join(clouds, column, self.arguments.on.as_deref())?),
            (None, None) => {
                bail!(Usage(format!("an array has no column {column:?}; add --metadata")))
            }
        }
    }

    pub(super) fn samples(&self, clouds: &[Identity]) -> Result<Vec<Sample>> {
        let labels = match &self.arguments.by {
            Some(column) => self.values(column, clouds)?,
            None => clouds.iter().map(folder).collect::<Result<_, _>>()?,
        };
        let sample = |(cloud, label): (&Identity, String)| Sample::new(&cloud.name, label);
        let mut samples = Vec::from_iter(clouds.iter().zip(labels).map(sample));
        if let Some(column) = &self.arguments.unit {
            for (sample, unit) in samples.iter_mut().zip(self.values(column, clouds)?) {
                sample.unit = Some(unit);
            }
        }
        Ok(samples)
    }
}

fn folder(cloud: &Identity) -> Result<String, Usage> {
    match label(&cloud.file) {
        "" => Err(Usage(format!(
            "{} is in no subfolder to name its group; put each group in one, or name a column of \
             groups with --by, beside the points or in --metadata",
            cloud.name
        ))),
        folder => Ok(folder.to_owned()),
    }
}
