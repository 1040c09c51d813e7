//! `lamph diagram`

mod compute;
mod report;
mod target;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use clap::Args;
use lamph::Context;
use lamph::{Halt, MayHalt};
use lamph_io::{DiagramFormat, Record};
use rayon::prelude::*;

use self::compute::ComputeArguments;
use self::target::{OutputArguments, Target};
use crate::console::{Console, refuse_unused};
use crate::dataset::{DataArguments, Dataset, Item};
use crate::inputs::{self, Input, Search, spell};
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

/// A diagram, with its name as a relative path.
struct Finished {
    path: PathBuf,
    record: Record,
}

/// One run of the command.
struct Job<'a> {
    arguments: &'a Arguments,
    vertices: Option<Vec<f64>>,
    target: &'a Target<'a>,
    one_file: bool,
}

/// What became of one file: what to say about it, and each of its diagrams.
struct Outcome {
    columns: Vec<String>,
    notes: Vec<String>,
    diagrams: Vec<Result<Finished>>,
}

impl Arguments {
    pub(crate) fn run(self, console: &Console) -> Result<()> {
        self.data.validate()?;
        self.compute.validate(self.data.input)?;
        let search = Search { extensions: self.data.extensions(), skip: &self.output.places() };
        let inputs = inputs::find(&self.paths, &search, console)?;
        let one_file = inputs::is_one_file(&self.paths);
        let batch = !one_file || self.data.splits();
        let mut writer = Writer::new(&inputs, console);
        self.data.vertex_values.iter().for_each(|path| writer.protect(path));
        let target = Target::new(&self.output, batch, &writer)?;
        if target.format() != Some(DiagramFormat::Json) {
            refuse_unused(&[("cycles", self.compute.cycles)], "this format; add --format json")?;
        }
        let vertices = self.data.read_vertex_values(&console.context)?;
        let job = Job { arguments: &self, vertices, target: &target, one_file };

        let (mut finished, mut columns) = (Vec::new(), BTreeSet::new());
        for (input, outcome) in inputs.iter().zip(job.all(&inputs, &console.context)) {
            if !outcome.columns.is_empty() && columns.insert(outcome.columns.clone()) {
                console.note(report::columns(
                    &outcome.columns,
                    (columns.len() > 1).then_some(&input.path),
                ));
            }
            outcome.notes.iter().for_each(|note| console.note(note));
            let alone = one_file && outcome.diagrams.len() == 1;
            for diagram in outcome.diagrams {
                match diagram {
                    Ok(diagram) => finished.push(diagram),
                    Err(error) if alone => return Err(error),
                    Err(error) => console.fail(&error),
                }
            }
        }
        report::differing_psi(&finished).iter().for_each(|note| console.note(note));
        report::error_bound(&finished).iter().for_each(|note| console.note(note));
        target.finish(finished, console)
    }
}

impl Job<'_> {
    /// Files share the memory budget, so one that is refused memory gets a second try, alone.
    fn all(&self, inputs: &[Input], context: &Context) -> Vec<Outcome> {
        if let [input] = inputs {
            return vec![self.store(self.file(input, context))];
        }
        let (stage, silent) = (context.stage("diagrams", inputs.len()), context.silent());
        let first_try = |input: &Input| {
            let outcome = self.file(input, &silent);
            _ = stage.advance(1);
            (input.is_stdin() || !outcome.lacked_memory()).then(|| self.store(outcome))
        };
        let outcomes: Vec<_> = inputs.par_iter().with_max_len(1).map(first_try).collect();
        let second_try = |input| self.store(self.file(input, &silent));
        outcomes
            .into_iter()
            .zip(inputs)
            .map(|(first, input)| first.unwrap_or_else(|| second_try(input)))
            .collect()
    }

    fn file(&self, input: &Input, context: &Context) -> Outcome {
        let Arguments { data, compute, .. } = self.arguments;
        let read = || data.read(&input.open(context)?, self.vertices.as_deref(), context);
        let computed = read()
            .and_then(|set| Ok((compute.diagrams(&set, context).context(set.file.clone())?, set)));
        let (records, Dataset { file, columns, items, notes, .. }) = match computed {
            Ok(computed) => computed,
            Err(error) => {
                return Outcome {
                    columns: Vec::new(),
                    notes: Vec::new(),
                    diagrams: vec![Err(error)],
                };
            }
        };
        let finish = |(Item { part, .. }, record): (Item, Result<Record, lamph::Error>)| {
            let record = record
                .with_context(|| [std::slice::from_ref(&file), &part[..]].concat().join(", "))?;
            let path = input.name_of(&part, self.one_file);
            Ok(Finished { record: Record { name: Some(spell(&path)), ..record }, path })
        };
        Outcome { columns, notes, diagrams: items.into_iter().zip(records).map(finish).collect() }
    }

    /// Writes the diagrams that have files of their own at once, so that an interruption loses little.
    fn store(&self, outcome: Outcome) -> Outcome {
        let diagrams = outcome.diagrams.into_iter().map(|diagram| self.target.store(diagram?));
        Outcome { diagrams: diagrams.collect(), ..outcome }
    }
}

impl Outcome {
    fn lacked_memory(&self) -> bool {
        self.diagrams.iter().filter_map(|diagram| diagram.as_ref().err()).any(|error| {
            let reading = error.downcast_ref().and_then(lamph_io::Error::halt);
            let computing = error.downcast_ref().and_then(lamph::Error::halt);
            matches!(reading.or(computing), Some(Halt::OutOfMemory { .. }))
        })
    }
}
