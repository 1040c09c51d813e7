//! Diagrams read from files, and the options for what those may leave unsaid.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use lamph::{Comparison, Computed};
use lamph_io::{Cause, NamedFile, ReadOptions, Search, label, read_collection, write_row};

use crate::console::Console;
use crate::inputs;

#[derive(Args, Clone, Copy, Default)]
#[command(next_help_heading = "Checks")]
pub(crate) struct CheckArguments {
    /// Accept diagrams that were made with different filtrations or settings
    #[arg(long)]
    pub(crate) allow_mixed: bool,
    /// Vouch that files with no record of their settings were computed up to this dimension
    #[arg(long, value_name = "DIM")]
    pub(crate) assume_max_dim: Option<usize>,
}

pub(crate) fn find(paths: &[PathBuf], console: &Console) -> Result<Vec<NamedFile>> {
    inputs::find(paths, &Search::DIAGRAMS, console)
}

impl CheckArguments {
    pub(crate) fn comparison(&self, dims: &[usize]) -> Comparison {
        Comparison { dims: dims.to_vec(), allow_mixed: self.allow_mixed }
    }

    /// Bars with no dimension get the first of `dims`. Bad files are reported and left out.
    pub(crate) fn read(
        &self,
        files: &[NamedFile],
        dims: &[usize],
        console: &Console,
    ) -> Result<Vec<Computed>> {
        let dim = dims.first().copied().unwrap_or(Comparison::DEFAULT_DIM);
        let Self { allow_mixed, assume_max_dim } = *self;
        let options = ReadOptions { dim, assume_max_dim, allow_mixed };
        let collection = read_collection(files, &options, &console.context);
        for error in collection.errors {
            // What is left of a mixed folder would pass for the whole of it.
            if files.len() == 1 || matches!(error.cause, Cause::Unrecorded(_)) {
                return Err(error.into());
            }
            console.fail(&error.into());
        }
        ensure!(!collection.diagrams.is_empty(), "none of the files could be read as a diagram");
        note_unchecked(collection.diagrams.iter(), console);
        Ok(collection.diagrams)
    }
}

/// Tells of a diagram that is compared on trust with others whose settings are known.
pub(crate) fn note_unchecked<'a>(
    diagrams: impl Iterator<Item = &'a Computed> + Clone,
    console: &Console,
) {
    if let Some(bare) = diagrams.clone().find(|one| one.provenance.is_none())
        && diagrams.into_iter().any(|one| one.provenance.is_some())
    {
        let name = bare.name.as_deref().unwrap_or_default();
        console
            .note(format_args!("{name} has no record of its settings to check; .json keeps one"));
    }
}

pub(crate) fn names(diagrams: &[Computed]) -> Vec<&str> {
    diagrams.iter().map(|computed| computed.name.as_deref().unwrap_or_default()).collect()
}

pub(crate) fn write_names(out: &mut dyn Write, names: &[&str]) -> io::Result<()> {
    write_row(out, ["name", "label"], [])?;
    names.iter().try_for_each(|name| write_row(out, [name, label(name)], []))
}
