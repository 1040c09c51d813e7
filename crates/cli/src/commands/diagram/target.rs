//! Where diagrams and their figures go.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use lamph::Settings;
use lamph_io::{DiagramFormat, Folder, ItemName, update_record, write_diagram, write_named};
use rayon::prelude::*;

use super::{Finished, report};
use crate::console::{Console, Usage, count};
use crate::inputs::extension;
use crate::interrupt;
use crate::output::{
    FOREIGN, Figures, Writer, is_for_a_person, names_a_file, names_a_folder, not_text,
};

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A few lines for a person
    Summary,
    /// dim,birth,death
    Csv,
    /// The bars, with the settings and version that made them
    Json,
    /// GUDHI's format
    Pers,
    /// Compact, with the settings and version
    #[value(alias = "bin")]
    Bincode,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputArguments {
    /// The file to write; for several diagrams, a folder [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// [default: by the file's extension; a summary on a terminal; otherwise csv]
    #[arg(long)]
    format: Option<Format>,
    /// Also draw the diagram, as .svg or .png; for several diagrams, a folder of SVG files
    #[arg(long, value_name = "PATH")]
    plot: Option<PathBuf>,
}

impl OutputArguments {
    pub(super) fn places(&self) -> Vec<&Path> {
        self.output.iter().chain(&self.plot).map(PathBuf::as_path).collect()
    }
}

enum Place<'a> {
    /// A file for each diagram.
    Folder(Folder),
    /// Everything in one file, or on standard output. No format means a summary.
    Together(Option<&'a Path>, Option<DiagramFormat>),
}

pub(super) struct Target<'a> {
    place: Place<'a>,
    figures: Option<Figures<'a>>,
    batch: bool,
    writer: &'a Writer<'a>,
}

impl<'a> Target<'a> {
    pub(super) fn new(
        arguments: &'a OutputArguments,
        batch: bool,
        settings: &Settings,
        writer: &'a Writer,
    ) -> Result<Self> {
        let output = arguments.output.as_deref();
        writer.check(arguments.output.iter().chain(&arguments.plot))?;
        let file = output.filter(|path| !names_a_folder(path));
        let ending = file.map_or_default(extension);
        let is_figure = ["svg", "png"].contains(&&*ending);
        let is_foreign = ending == "npy" || FOREIGN.contains(&&*ending);
        if is_figure || is_foreign && arguments.format.is_none() {
            let hint = if is_figure { "; --plot draws one" } else { "" };
            bail!(Usage(format!(
                "diagrams are written as .csv, .json, .pers or .bin, not .{ending}{hint}"
            )));
        }
        let by_extension = file.and_then(DiagramFormat::of);
        let format = match arguments.format {
            Some(Format::Summary) => None,
            Some(Format::Csv) => Some(DiagramFormat::Csv),
            Some(Format::Json) => Some(DiagramFormat::Json),
            Some(Format::Pers) => Some(DiagramFormat::Pers),
            Some(Format::Bincode) if is_for_a_person(output) => bail!(not_text()),
            Some(Format::Bincode) => Some(DiagramFormat::Bincode),
            None if is_for_a_person(output) => None,
            None => by_extension.or(Some(DiagramFormat::Csv)),
        };
        let has_ending = by_extension.is_some() || is_foreign;
        let place = match (output, format) {
            (Some(path), Some(format))
                if file.is_none() || batch && !has_ending && names_a_file(path) =>
            {
                Place::Folder(Folder::open(path, format, |old| old.difference_from(settings))?)
            }
            (_, Some(format)) if batch && !format.holds_several() => {
                bail!(Usage("this format holds one diagram a file; name a folder with -o".into()))
            }
            _ => Place::Together(output, format),
        };
        let figures =
            arguments.plot.as_deref().map(|path| Figures::new(path, batch)).transpose()?;
        Ok(Self { place, figures, batch, writer })
    }

    pub(super) fn format(&self) -> Option<DiagramFormat> {
        match &self.place {
            Place::Folder(folder) => Some(folder.format()),
            Place::Together(_, format) => *format,
        }
    }

    /// Fails if diagrams with these names would leave unlike ones of an earlier run among them.
    pub(super) fn check(&self, names: &[ItemName]) -> Result<()> {
        match &self.place {
            Place::Folder(folder) => Ok(folder.check(names)?),
            Place::Together(..) => Ok(()),
        }
    }

    /// Writes the files that are this diagram's alone. In a folder of unlike diagrams they wait
    /// until it is known that all of those will be replaced.
    pub(super) fn store(&self, finished: Finished) -> Result<Finished> {
        if let Place::Folder(folder) = &self.place
            && folder.takes_any()
        {
            self.write_into(folder, &finished)?;
        }
        if let Some(figures) = &self.figures {
            let figure = lamph_plot::diagram(&finished.computed.diagram);
            figures.write(&finished.name, figure, self.writer)?;
        }
        Ok(finished)
    }

    fn write_into(&self, folder: &Folder, Finished { name, computed }: &Finished) -> Result<()> {
        self.writer.make(&folder.path(name), || Ok(folder.write(name, computed)?))
    }

    /// Writes what the diagrams share.
    pub(super) fn finish(&self, finished: Vec<Finished>, console: &Console) -> Result<()> {
        match &self.place {
            _ if finished.is_empty() => Ok(()),
            Place::Folder(folder) => {
                if !folder.takes_any() {
                    folder.check(finished.iter().map(|one| &one.name))?;
                    // Each waits for the disk, which serves several at once as fast as one.
                    finished.par_iter().try_for_each(|one| self.write_into(folder, one))?;
                }
                interrupt::deferred(|| folder.finish())?;
                let diagrams = count(finished.len(), "diagram");
                console.note(format_args!("wrote {diagrams} to {}", folder.root().display()));
                Ok(())
            }
            &Place::Together(path, format) => {
                let diagrams: Vec<_> = finished.into_iter().map(|one| one.computed).collect();
                self.writer.write(path, |out| match (format, self.batch) {
                    (None, false) => write!(out, "{}", report::one(&diagrams[0])),
                    (None, true) => write!(out, "{}", report::several(&diagrams)),
                    (Some(format), false) => write_diagram(out, &diagrams[0], format),
                    (Some(format), true) => write_named(out, &diagrams, format),
                })?;
                match path.filter(|path| !self.batch && format.is_some() && names_a_file(path)) {
                    Some(path) => Ok(interrupt::deferred(|| update_record(path, &diagrams[0]))?),
                    None => Ok(()),
                }
            }
        }
    }
}
