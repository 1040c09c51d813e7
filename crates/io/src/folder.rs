//! Writing diagrams to files, and to folders that keep a record of them.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use lamph_pipeline::{Computed, Difference, Provenance};
use rayon::prelude::*;

use crate::output::resolve;
use crate::record::{self, Entry, folder_of, update_record};
use crate::{
    Cause, Destination, DiagramFormat, Error, ItemName, write_atomically, write_diagram,
    write_named,
};

/// A folder that is to get a file for each diagram, and a record of how they were made.
///
/// Nothing in it is ever deleted. Instead, [`check`](Self::check) refuses a run that would leave
/// unlike diagrams of an earlier one among its own.
#[derive(Debug)]
pub struct Folder {
    root: PathBuf,
    format: DiagramFormat,
    /// The files of earlier runs that are unlike the new ones.
    unlike: Vec<(PathBuf, Difference)>,
    /// The subfolders whose records have grown.
    touched: Mutex<BTreeSet<PathBuf>>,
}

impl Folder {
    /// Looks at what `root` holds, if it exists. `difference` tells how an old diagram differs from
    /// the new ones.
    ///
    /// # Errors
    ///
    /// If a record there cannot be read.
    pub fn open(
        root: &Path,
        format: DiagramFormat,
        difference: impl Fn(&Provenance) -> Option<Difference>,
    ) -> Result<Self, Error> {
        let mut unlike = Vec::new();
        let real = resolve(root).map_err(|error| Error::in_file(root, error))?;
        for folder in crate::find::walk(&real, &[]).flatten().filter(|one| one.file_type().is_dir())
        {
            // A subfolder that cannot be read gets nothing from this run, or fails when it does.
            let record = record::read(folder.path());
            let record = if folder.depth() == 0 { record? } else { record.unwrap_or_default() };
            for (name, entry) in record {
                let path = folder.path().join(name);
                // A subfolder that was named for a run of its own is another collection.
                if path == real.join(&entry.file)
                    && let Ok(Some(old)) = crate::diagram::provenance(entry.settings)
                    && let Some(difference) = difference(&old)
                    && path.is_file()
                {
                    unlike.push((root.join(&entry.file), difference));
                }
            }
        }
        Ok(Self { root: root.to_owned(), format, unlike, touched: Mutex::default() })
    }

    /// The folder itself.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The format of its files.
    pub fn format(&self) -> DiagramFormat {
        self.format
    }

    /// The file for a diagram.
    pub fn path(&self, name: &ItemName) -> PathBuf {
        self.root.join(name.file(self.format.extension()))
    }

    /// Whether any diagrams can be written, so that there is no need to wait for all their names.
    pub fn takes_any(&self) -> bool {
        self.unlike.is_empty()
    }

    /// Checks that writing the diagrams with these names would replace all the unlike ones.
    ///
    /// # Errors
    ///
    /// [`Cause::Leftover`], if one would stay.
    pub fn check<'a>(&self, names: impl IntoIterator<Item = &'a ItemName>) -> Result<(), Error> {
        let replaced: HashSet<_> = names.into_iter().map(|name| self.path(name)).collect();
        match self.unlike.iter().find(|(path, _)| !replaced.contains(path)) {
            None => Ok(()),
            Some((path, difference)) => {
                let file = path.strip_prefix(&self.root).unwrap_or(path).display().to_string();
                let settings = difference.settings.clone();
                Err(Error::in_file(&self.root, Cause::Leftover { file, settings }))
            }
        }
    }

    /// Writes a diagram, and adds it to the record. Any thread may call this.
    ///
    /// # Errors
    ///
    /// If either cannot be written.
    pub fn write(&self, name: &ItemName, computed: &Computed) -> Result<(), Error> {
        let path = self.path(name);
        let entry = write_atomically(&path, |out| write_diagram(out, computed, self.format))
            .and_then(|()| Entry::new(&name.file(self.format.extension()), name.text(), computed))
            .map_err(|error| Error::in_file(&path, error))?;
        record::append(folder_of(&path), &entry)?;
        let mut touched = self.touched.lock().unwrap_or_else(PoisonError::into_inner);
        touched.insert(folder_of(&path).to_owned());
        Ok(())
    }

    /// Puts the records in order, once all is written. They are valid without this.
    ///
    /// # Errors
    ///
    /// If one cannot be written.
    pub fn finish(&self) -> Result<(), Error> {
        let touched = self.touched.lock().unwrap_or_else(PoisonError::into_inner);
        touched.iter().try_for_each(|folder| record::tidy(folder))
    }
}

/// Writes one diagram, in the format that the extension of `path` names.
///
/// # Errors
///
/// If it names none, or the file cannot be written.
pub fn save_diagram(path: &Path, computed: &Computed) -> Result<(), Error> {
    const FORMATS: &str = "a diagram is written as .csv, .json, .pers or .bin; give one of these";
    let format =
        DiagramFormat::of(path).ok_or_else(|| Error::in_file(path, Cause::Destination(FORMATS)))?;
    write_atomically(path, |out| write_diagram(out, computed, format))
        .map_err(|error| Error::in_file(path, error))?;
    update_record(path, computed)
}

/// Writes several diagrams: to one file if `path` ends in `.csv` or `.json`, or to a
/// folder, as CSV. Those without a name are numbered.
///
/// ```
/// use lamph_io::pipeline::{Filter, compute};
/// use lamph_io::{Context, PointCloud, ReadOptions, Search};
/// use lamph_io::{find_files, read_collection, save_diagrams};
///
/// let context = Context::default();
/// let points = PointCloud::from_rows([[0.0], [2.0]])?;
/// let mut computed = compute(points, &Filter::Rips.into(), &context)?;
/// computed.name = Some("CD4: FoxP3".into());
///
/// let folder = tempfile::tempdir()?;
/// save_diagrams(folder.path(), &[computed.clone()])?;
/// let files = find_files(&[folder.path().into()], &Search::DIAGRAMS)?.files;
/// assert_eq!(read_collection(&files, &ReadOptions::default(), &context).diagrams, [computed]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If two have one name, if the folder would be left with unlike diagrams of an earlier run, or if a
/// file cannot be written.
pub fn save_diagrams(path: &Path, diagrams: &[Computed]) -> Result<(), Error> {
    const FORMATS: &str = "several diagrams are written to a .csv or .json file, or to a folder, whose name has no extension or ends in /";
    if diagrams.is_empty() {
        return Err(Error::in_file(
            path,
            Cause::Destination("there are no diagrams; give one or more"),
        ));
    }
    let digits = (diagrams.len() - 1).to_string().len();
    let mut diagrams = diagrams.to_vec();
    let mut names = Vec::new();
    let mut files = HashSet::new();
    for (index, computed) in diagrams.iter_mut().enumerate() {
        let text = computed.name.get_or_insert_with(|| format!("{index:0digits$}"));
        let name = ItemName::of_text(text);
        if text.split('/').any(str::is_empty) {
            let cause = Cause::bad_value("a name".into(), text, "made of parts that are not empty");
            return Err(Error::in_file(path, cause));
        } else if !files.insert(name.file("")) {
            return Err(Error::in_file(path, Cause::SameName(text.clone())));
        }
        names.push(name);
    }
    let is_folder = match Destination::of(path).map_err(|error| Error::in_file(path, error))? {
        Destination::Folder(_) => true,
        Destination::File(_) => path.extension().is_none(),
        Destination::Stream(_) | Destination::Descriptor(_) => false,
    };
    match DiagramFormat::of(path) {
        _ if is_folder => {
            let new = diagrams.iter().find_map(|computed| computed.provenance.as_ref());
            let folder = Folder::open(path, DiagramFormat::Csv, |old| old.difference(new?))?;
            folder.check(&names)?;
            // Each may wait for the disk, which serves several at once as fast as one.
            names.par_iter().zip(&diagrams).try_for_each(|(name, one)| folder.write(name, one))?;
            folder.finish()?;
            // Two names can be one file, as `CD8` and `cd8` are on some disks.
            let mut files = HashSet::new();
            let is_repeat = |name: &&ItemName| {
                file_id::get_file_id(folder.path(name)).is_ok_and(|file| !files.insert(file))
            };
            names.iter().find(is_repeat).map_or(Ok(()), |name| {
                Err(Error::in_file(path, Cause::SameName(name.text().into())))
            })
        }
        Some(format) if format.holds_several() => {
            write_atomically(path, |out| write_named(out, &diagrams, format))
                .map_err(|error| Error::in_file(path, error))
        }
        _ => Err(Error::in_file(path, Cause::Destination(FORMATS))),
    }
}
