//! `lamph diagram`

mod compute;
mod report;
mod target;

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use clap::Args;
use lamph::{Computed, Context, Halt, InputKind, MayHalt};
use lamph_io::{DiagramFormat, ItemName, NamedFile, Search, extension};

use self::compute::ComputeArguments;
use self::target::{OutputArguments, Target};
use crate::console::{ColumnNotes, Console, refuse_unused};
use crate::dataset::{DataArguments, Dataset, InputFormat, Item, NONE_LEFT};
use crate::inputs::{self, IMAGES};
use crate::output::Writer;

/// Compute the persistence diagrams of points, distances, graphs or images
#[derive(Args)]
#[command(after_help = "\
Examples:
  lamph diagram cells.csv
  lamph diagram cells.csv --filtration dtm --mass 0.05 --plot cells.svg
  lamph diagram slide.csv --columns x,y --group-by Celltype -o types/
  lamph diagram cells/ -o diagrams/")]
pub(crate) struct Arguments {
    /// Files, or folders of them [default: standard input]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArguments,
    #[command(flatten)]
    data: DataArguments,
    #[command(flatten)]
    compute: ComputeArguments,
}

/// A diagram, and the name of its files.
struct Finished {
    name: ItemName,
    computed: Computed,
}

/// One run of the command.
struct Job<'a> {
    arguments: &'a Arguments,
    vertices: Option<Vec<f64>>,
    target: &'a Target<'a>,
    one_file: bool,
}

/// What became of one file: what to say about it, and each of its diagrams.
#[derive(Default)]
struct Outcome {
    columns: Vec<String>,
    notes: Vec<String>,
    diagrams: Vec<Result<Finished>>,
}

impl Arguments {
    pub(crate) fn run(self, console: &Console) -> Result<()> {
        self.data.validate()?;
        let search = Search {
            extensions: self.data.extensions(),
            is_unsure: self.data.input.is_none(),
            skip: &self.output.places(),
        };
        let inputs = inputs::find(&self.paths, &search, console)?;
        let settings = self.compute.settings(self.likely_kind(&inputs))?;
        let one_file = inputs::is_one_file(&self.paths);
        let mut writer = Writer::new(&inputs, console);
        if let Some(path) = &self.data.vertex_values {
            writer.protect(path);
        }
        let is_batch = !one_file || self.data.splits();
        let target = Target::new(&self.output, is_batch, &settings, &writer)?;
        if target.format() != Some(DiagramFormat::Json) {
            let given = [("cycles", self.compute.generators)];
            refuse_unused(&given, "this format; add --format json")?;
        }
        let names: Vec<_> = inputs.iter().map(|input| input.name_of(&[], one_file)).collect();
        inputs::check_distinct(names.iter().map(ItemName::text))?;
        if !self.data.splits() {
            target.check(&names)?;
        }
        let vertices = self.data.read_vertex_values(&console.context)?;
        let job = Job { arguments: &self, vertices, target: &target, one_file };
        let finished = job.all(&inputs, console)?;
        ensure!(!finished.is_empty() || console.has_failures(), NONE_LEFT);
        inputs::check_distinct(finished.iter().map(|one| one.name.text()))?;
        for note in report::notes(&finished) {
            console.note(note);
        }
        target.finish(finished, console)
    }

    /// What the files hold, as far as can be told without opening them.
    fn likely_kind(&self, inputs: &[NamedFile]) -> InputKind {
        let extension = inputs.first().map_or_default(|input| extension(&input.path));
        match self.data.input.or(InputFormat::of_extension(&extension)) {
            Some(format) => format.kind(),
            None if self.compute.is_for_images() || IMAGES.contains(&&*extension) => {
                InputKind::Image
            }
            None if ["dipha", "complex"].contains(&&*extension) => InputKind::Matrix,
            None => InputKind::Points,
        }
    }
}

impl Job<'_> {
    /// Does every file, and tells the console what became of each, in their order.
    fn all(&self, inputs: &[NamedFile], console: &Console) -> Result<Vec<Finished>> {
        let outcomes = lamph::batch(inputs, &console.context, |input, context| {
            let outcome = self.file(input, context);
            // A file that may get a second try must not be written yet.
            let may_retry = outcome.is_out_of_memory() && !input.is_stdin();
            if may_retry { Err(outcome) } else { Ok(self.store(outcome)) }
        });
        let mut finished = Vec::new();
        let mut columns = ColumnNotes::default();
        for (input, outcome) in inputs.iter().zip(outcomes) {
            let outcome = outcome.unwrap_or_else(|outcome| self.store(outcome));
            columns.tell(&outcome.columns, &input.path, console);
            for note in &outcome.notes {
                console.note(note);
            }
            let is_alone = self.one_file && outcome.diagrams.len() == 1;
            for diagram in outcome.diagrams {
                match diagram {
                    Ok(diagram) => finished.push(diagram),
                    Err(error) if is_alone => return Err(error),
                    Err(error) => console.fail(&error),
                }
            }
        }
        Ok(finished)
    }

    fn file(&self, input: &NamedFile, context: &Context) -> Outcome {
        self.try_file(input, context).unwrap_or_else(Outcome::failed)
    }

    fn try_file(&self, input: &NamedFile, context: &Context) -> Result<Outcome> {
        let Arguments { data, compute, .. } = self.arguments;
        let set = data.read(&input.open(context)?, self.vertices.as_deref(), context)?;
        let results = compute.diagrams(&set, context).context(set.file.clone())?;
        let Dataset { file, columns, items, notes, .. } = set;
        let finish = |(Item { part, .. }, result): (Item, Result<Computed, lamph::Error>)| {
            let place = || [std::slice::from_ref(&file), &part[..]].concat().join(", ");
            let mut computed = result.with_context(place)?;
            let name = input.name_of(&part, self.one_file);
            computed.name = Some(name.text().to_owned());
            Ok(Finished { name, computed })
        };
        let diagrams = items.into_iter().zip(results).map(finish).collect();
        Ok(Outcome { columns, notes, diagrams })
    }

    /// Writes the diagrams that have files of their own at once, so that an interruption loses little.
    fn store(&self, outcome: Outcome) -> Outcome {
        let diagrams = outcome.diagrams.into_iter().map(|diagram| self.target.store(diagram?));
        Outcome { diagrams: diagrams.collect(), ..outcome }
    }
}

impl Outcome {
    fn failed(error: anyhow::Error) -> Self {
        Self { diagrams: vec![Err(error)], ..Self::default() }
    }
}

impl From<Halt> for Outcome {
    fn from(halt: Halt) -> Self {
        Self::failed(halt.into())
    }
}

impl MayHalt for Outcome {
    fn halt(&self) -> Option<&Halt> {
        self.diagrams.iter().filter_map(|diagram| diagram.as_ref().err()).find_map(|error| {
            let reading = error.downcast_ref().and_then(lamph_io::Error::halt);
            reading.or(error.downcast_ref().and_then(lamph::Error::halt)).or(error.downcast_ref())
        })
    }
}
