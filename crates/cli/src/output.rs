//! Where results go, and the care that they never replace an input.

use std::collections::{HashMap, HashSet};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context as _, Result, bail};
use clap::{Args, ValueEnum};
use file_id::FileId;
use lamph_io::{Destination, ItemName, NamedFile, write_atomically, write_buffered};
use lamph_plot::Figure;

use crate::console::{Console, Usage};
use crate::inputs::extension;
use crate::interrupt::{self, Interruptible};

/// Extensions that promise a format in which no result is written.
pub(crate) const FOREIGN: &[&str] = &["tsv", "xlsx", "xls", "npz", "parquet", "gz", "zip"];

/// Writes files, other than those that the command reads or has written.
pub(crate) struct Writer<'a> {
    console: &'a Console,
    inputs: HashSet<FileId>,
    /// A lock for each path in lower case. Paths that may be one file, as `CD8` and
    /// `cd8` are on some disks, take turns, so that the second sees what the first has made.
    turns: Mutex<HashMap<String, Arc<Mutex<()>>>>,
    written: Mutex<HashSet<FileId>>,
}

impl<'a> Writer<'a> {
    pub(crate) fn new<'i>(
        inputs: impl IntoIterator<Item = &'i NamedFile>,
        console: &'a Console,
    ) -> Self {
        let mut writer = Self {
            console,
            inputs: HashSet::new(),
            turns: Mutex::default(),
            written: Mutex::default(),
        };
        for input in inputs {
            writer.protect(if input.is_stdin() { Path::new("/dev/stdin") } else { &input.path });
        }
        writer
    }

    pub(crate) fn protect(&mut self, input: &Path) {
        self.inputs.extend(existing_file(input));
    }

    /// Fails if a path is an input or is read-only. Call it before long work, to fail early.
    pub(crate) fn check<'p>(&self, paths: impl IntoIterator<Item = &'p PathBuf>) -> Result<()> {
        let mut files = paths.into_iter().filter(|&path| path != Path::new("-"));
        files.try_for_each(|path| self.destination(path).map(drop))
    }

    /// Where `path` leads, if that may be written.
    fn destination(&self, path: &Path) -> Result<Destination> {
        let name = || path.display().to_string();
        let destination = Destination::of(path).with_context(name)?;
        let file = existing_file(match &destination {
            Destination::File(real) => real,
            _ => path,
        });
        if file.is_some_and(|file| self.inputs.contains(&file)) {
            bail!("{} is an input, and will not be overwritten; choose another place", name());
        }
        destination.check().with_context(name)?;
        Ok(destination)
    }

    /// Writes to `path`, or to standard output if there is none or it is `-`.
    pub(crate) fn write(
        &self,
        path: Option<&Path>,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        match path.filter(|&path| path != Path::new("-")) {
            Some(path) if self.destination(path)? != Destination::STDOUT => self.make(path, || {
                write_atomically(path, |out| write_buffered(Interruptible(out), write))
                    .with_context(|| path.display().to_string())
            }),
            _ => {
                // An empty file was made by the shell for this run, perhaps in a folder of inputs.
                let stdout = Path::new("/dev/stdout");
                if stdout.metadata().is_ok_and(|file| file.len() > 0) {
                    self.destination(stdout)?;
                }
                self.console.print(write)
            }
        }
    }

    /// Lets `make` write the file at `path`, unless that is an input or holds another result.
    pub(crate) fn make(&self, path: &Path, make: impl FnOnce() -> Result<()>) -> Result<()> {
        let Destination::File(real) = self.destination(path)? else {
            return make();
        };
        let key = real.to_string_lossy().to_lowercase();
        let turn = Arc::clone(lock(&self.turns).entry(key).or_default());
        let _turn = lock(&turn);
        if existing_file(&real).is_some_and(|file| lock(&self.written).contains(&file)) {
            bail!("{} would hold two results; give them different names", path.display());
        }
        interrupt::deferred(make)?;
        lock(&self.written).extend(existing_file(&real));
        Ok(())
    }

    pub(crate) fn figure(&self, path: &Path, figure: &Figure) -> Result<()> {
        let bytes = FigureFormat::of(path)?.render(figure)?;
        self.write(Some(path), |out| out.write_all(&bytes))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn names_a_folder(path: &Path) -> bool {
    matches!(Destination::of(path), Ok(Destination::Folder(_)))
}

/// Whether `path` is a file or may become one, as `-`, a device or a redirected stream cannot.
pub(crate) fn names_a_file(path: &Path) -> bool {
    path != "-" && matches!(Destination::of(path), Ok(Destination::File(_)))
}

/// What tells a file from all others, under any of its names.
fn existing_file(path: &Path) -> Option<FileId> {
    path.is_file().then(|| file_id::get_file_id(path).ok())?
}

/// Whether the results are for a person to read: no file is named, and nothing is piped.
pub(crate) fn is_for_a_person(output: Option<&Path>) -> bool {
    output.is_none() && io::stdout().is_terminal()
}

pub(crate) fn not_text() -> Usage {
    Usage("this format is not text; name a file for it with -o".into())
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum FigureFormat {
    Svg,
    Png,
}

impl FigureFormat {
    pub(crate) fn of(path: &Path) -> Result<Self, Usage> {
        match extension(path).as_str() {
            "svg" | "" => Ok(Self::Svg),
            "png" => Ok(Self::Png),
            other => Err(Usage(format!("figures are .svg or .png, not .{other}"))),
        }
    }

    pub(crate) fn render(self, figure: &Figure) -> Result<Vec<u8>> {
        Ok(match self {
            Self::Svg => figure.svg().into_bytes(),
            Self::Png => figure.png()?,
        })
    }
}

/// Where `--plot` puts the figure of each input.
pub(crate) enum Figures<'a> {
    File(&'a Path),
    Folder(&'a Path),
}

impl<'a> Figures<'a> {
    pub(crate) fn new(path: &'a Path, several: bool) -> Result<Self, Usage> {
        if names_a_folder(path) || several && path.extension().is_none() {
            Ok(Self::Folder(path))
        } else if several {
            Err(Usage("there are several figures; give --plot a folder, such as figures/".into()))
        } else {
            FigureFormat::of(path).map(|_| Self::File(path))
        }
    }

    /// In a folder, a figure has its `name` as its title.
    pub(crate) fn write(&self, name: &ItemName, figure: Figure, writer: &Writer) -> Result<()> {
        match self {
            Self::File(path) => writer.figure(path, &figure),
            Self::Folder(folder) => {
                writer.figure(&folder.join(name.file("svg")), &figure.with_title(name.text()))
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum TableFormat {
    /// A few lines for a person
    Summary,
    /// Comma-separated, with names
    Csv,
    /// The numbers alone, as a NumPy array
    Npy,
}

/// Where a table of results goes.
#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct TableOutput {
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    /// [default: by the file's extension; a summary on a terminal; otherwise csv]
    #[arg(long)]
    format: Option<TableFormat>,
}

impl TableOutput {
    pub(crate) fn format(&self) -> Result<TableFormat, Usage> {
        match (self.format, self.output.as_deref().map(extension).as_deref()) {
            (Some(TableFormat::Npy), _) if is_for_a_person(self.output.as_deref()) => {
                Err(not_text())
            }
            (Some(format), _) => Ok(format),
            (None, Some("npy")) => Ok(TableFormat::Npy),
            (None, Some(other))
                if FOREIGN.contains(&other) || ["svg", "png", "json"].contains(&other) =>
            {
                Err(Usage(format!("this table is written as .csv or .npy, not .{other}")))
            }
            _ if is_for_a_person(self.output.as_deref()) => Ok(TableFormat::Summary),
            _ => Ok(TableFormat::Csv),
        }
    }
}
