//! `lamph compare`

mod labels;
mod report;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;
use lamph::{CompareOptions, Input, InputKind, Parameters, PointCloud, Settings, Verdict};
use lamph_io::{Content, Identity, NamedFile, Search, extension};

use self::labels::{LabelArguments, Labeller};
use self::report::OutputArguments;
use crate::collection::{self, CheckArguments};
use crate::console::{ColumnNotes, Console, Usage, refuse_unused};
use crate::dataset::{Data, DataArguments, NONE_LEFT};
use crate::filter::FilterArguments;
use crate::inputs::{self, TABLES};
use crate::output::Writer;

/// The extensions that only diagrams have.
const DIAGRAMS: &[&str] = &["json", "pers", "bin", "bincode"];

/// Test whether groups of clouds differ in more than their size, and show how
#[derive(Args)]
#[command(after_help = "\
Examples:
  lamph compare cells/ --plot groups.svg
  lamph compare cohort.csv --group-by Image --metadata samples.csv --by outcome --unit patient")]
pub(crate) struct Arguments {
    /// Files of points or of diagrams, or folders of them; subfolders are the groups
    paths: Vec<PathBuf>,
    #[command(flatten)]
    labels: LabelArguments,
    #[arg(long, value_name = "N", help_heading = "Test", help = format!(
        "Thin each cloud to this many points, and leave out smaller ones [default: the smallest \
         that is no outlier, up to {}]", CompareOptions::MOST_POINTS
    ))]
    size: Option<usize>,
    #[arg(long, value_name = "N", help_heading = "Test", help = format!(
        "How many times to thin each [default: {}]", CompareOptions::default().repeats
    ))]
    repeats: Option<usize>,
    /// How many times to shuffle the labels
    #[arg(long, value_name = "N", help_heading = "Test", default_value_t = CompareOptions::default().permutations)]
    permutations: usize,
    /// The highest homology dimension: 0 for clusters, 1 for loops, 2 for cavities
    #[arg(long, default_value_t = Settings::default().max_dim, value_name = "DIM", help_heading = "Test")]
    max_dim: usize,
    #[command(flatten)]
    output: OutputArguments,
    #[command(flatten)]
    data: DataArguments,
    #[command(flatten)]
    filter: FilterArguments,
    #[command(flatten)]
    checks: CheckArguments,
    /// Accept diagrams of groups whose clouds differ in size
    #[arg(long, help_heading = "Checks")]
    allow_unequal_sizes: bool,
}

impl Arguments {
    pub(crate) fn run(self, console: &Console) -> Result<()> {
        self.data.validate()?;
        refuse_unused(&[("vertex-values", self.data.vertex_values.is_some())], "compare")?;
        let format = self.output.format()?;
        let places =
            Vec::from_iter(self.output.places().chain(&self.labels.metadata).map(PathBuf::as_path));
        let search = Search { extensions: &[TABLES, DIAGRAMS], is_unsure: false, skip: &places };
        let inputs = inputs::find(&self.paths, &search, console)?;
        ensure_whole(console)?;
        let mut writer = Writer::new(&inputs, console);
        self.labels.metadata.iter().for_each(|path| writer.protect(path));
        writer.check(self.output.places())?;
        let labeller = self.labels.open(&console.context)?;
        let verdict = match inputs.first().is_some_and(|first| holds_diagrams(first, console)) {
            true => self.of_diagrams(&inputs, &labeller, console)?,
            false => self.of_clouds(&inputs, &labeller, console)?,
        };
        if verdict.has_too_few() && !self.output.shows_summary(format) {
            console.note(verdict.headline());
        }
        self.output.write(&verdict, format, &writer)
    }

    /// `--seed` decides the thinning, and through that Λ's partitions.
    fn options(&self) -> Result<(CompareOptions, Parameters), Usage> {
        let mut parameters = self.filter.parameters();
        let default = CompareOptions::default();
        let seed = parameters.seed.take().unwrap_or(default.seed);
        let with_dim = Parameters { max_dim: Some(self.max_dim), ..parameters.clone() };
        let options = CompareOptions {
            settings: with_dim.settings(InputKind::Points).map_err(Usage::of)?,
            size: self.size,
            repeats: self.repeats.unwrap_or(default.repeats),
            permutations: self.permutations,
            seed,
            allow_unequal_sizes: self.allow_unequal_sizes,
            allow_mixed: self.checks.allow_mixed,
        };
        Ok((options, parameters))
    }

    fn of_diagrams(
        &self,
        inputs: &[NamedFile],
        labeller: &Labeller,
        console: &Console,
    ) -> Result<Verdict> {
        let (options, parameters) = self.options()?;
        let given = [
            ("filtration", parameters.filtration.is_some()),
            (
                parameters.first_of_filter().unwrap_or_default(),
                parameters.first_of_filter().is_some(),
            ),
            ("repeats", self.repeats.is_some()),
            ("min-points", self.data.min_points.is_some()),
        ];
        refuse_unused(&given, "diagrams that are ready")?;
        self.data.table.refuse_columns("diagrams that are ready")?;
        if let Some(column) = labeller.columns_of_the_points().first() {
            bail!(Usage(format!(
                "diagrams have no column {column:?}; give a table that has with --metadata"
            )));
        }
        let diagrams = self.checks.read(inputs, &[self.max_dim], console)?;
        ensure_whole(console)?;
        let identity =
            |name: &str| Identity { name: name.into(), file: name.into(), keys: Vec::new() };
        let identities = Vec::from_iter(collection::names(&diagrams).into_iter().map(identity));
        let samples = labeller.samples(&identities)?;
        Ok(lamph::compare_diagrams(&diagrams, &samples, &options, &console.context)?)
    }

    fn of_clouds(
        &self,
        inputs: &[NamedFile],
        labeller: &Labeller,
        console: &Console,
    ) -> Result<Verdict> {
        let (options, _) = self.options()?;
        let given = [
            ("allow-unequal-sizes", self.allow_unequal_sizes),
            ("allow-mixed", self.checks.allow_mixed),
            ("assume-max-dim", self.checks.assume_max_dim.is_some()),
        ];
        refuse_unused(&given, "clouds, which are thinned and computed alike")?;
        let (clouds, identities) = self.read_clouds(inputs, labeller, console)?;
        let samples = labeller.samples(&identities)?;
        Ok(lamph::compare(&clouds, &samples, &options, &console.context)?)
    }

    fn read_clouds(
        &self,
        inputs: &[NamedFile],
        labeller: &Labeller,
        console: &Console,
    ) -> Result<(Vec<PointCloud>, Vec<Identity>)> {
        let mut data = self.data.clone();
        for column in labeller.columns_of_the_points() {
            if self.labels.metadata.is_some() {
                console.note(format_args!(
                    "--metadata has no column {column:?}, so it is read beside the points"
                ));
            }
            if !data.table.group_by.iter().any(|own| own.eq_ignore_ascii_case(column)) {
                data.table.group_by.push(column.to_owned());
            }
        }
        let one_file = inputs::is_one_file(&self.paths);
        let mut clouds = Vec::new();
        let mut identities = Vec::new();
        let mut columns = ColumnNotes::default();
        let stage = console.context.stage("files", inputs.len());
        let context = console.context.silent();
        for input in inputs {
            let set = data.read(&input.open(&context)?, None, &context)?;
            columns.tell(&set.columns, &input.path, console);
            set.notes.iter().for_each(|note| console.note(note));
            for item in set.items {
                let Data::Flag(Input::Points(cloud)) = item.data else {
                    bail!(Usage(format!(
                        "{}: only points can be thinned; compute the diagrams of other input, and compare those",
                        set.file
                    )));
                };
                clouds.push(cloud);
                identities.push(Identity {
                    name: input.name_of(&item.part, one_file).text().to_owned(),
                    file: input.name_of(&[], false).text().to_owned(),
                    keys: data.table.group_by.iter().cloned().zip(item.part).collect(),
                });
            }
            stage.advance(1)?;
        }
        ensure!(!clouds.is_empty(), NONE_LEFT);
        inputs::check_distinct(identities.iter().map(|identity| &*identity.name))?;
        Ok((clouds, identities))
    }
}

/// A verdict on what is left of a cohort would pass for one on all of it.
fn ensure_whole(console: &Console) -> Result<()> {
    ensure!(!console.has_failures(), "no groups are compared while a file cannot be read");
    Ok(())
}

/// Standard input cannot be read twice, and is taken for points.
fn holds_diagrams(file: &NamedFile, console: &Console) -> bool {
    let says_so = || {
        let source = file.open(&console.context.silent()).ok()?;
        let error = lamph_io::read_points(&source, &Default::default()).err()?;
        Some(Content::Diagram.explains(&error.cause))
    };
    DIAGRAMS.contains(&&*extension(&file.path)) || !file.is_stdin() && says_so() == Some(true)
}
