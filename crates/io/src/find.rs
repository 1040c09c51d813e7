//! The files that some paths stand for, and their names.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use lamph_runtime::Context;
use walkdir::{DirEntry, WalkDir};

use crate::{Cause, Error, ItemName, Source};

/// A file to read.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct NamedFile {
    /// As the user would write it; `-` is standard input.
    pub path: PathBuf,
    /// Its path below the folder that holds all the files. It keeps its extension only if another
    /// file differs in nothing else.
    pub name: PathBuf,
    /// Which of the given paths led to it.
    pub(crate) origin: usize,
}

impl NamedFile {
    /// Whether this is standard input, which can be read only once.
    pub fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    /// The name of a part of the file. Those of the `only` file need no folder of their own.
    pub fn name_of(&self, part: &[String], only: bool) -> ItemName {
        let folder = if only && !part.is_empty() { Path::new("") } else { &self.name };
        part.iter().fold(ItemName::of_path(folder), |name, part| name.join(part))
    }

    /// Reads it.
    ///
    /// # Errors
    ///
    /// As [`Source::open`].
    pub fn open(&self, context: &Context) -> Result<Source, Error> {
        if self.is_stdin() {
            Source::read("standard input", io::stdin().lock(), context)
        } else {
            Source::open(&self.path, context)
        }
    }
}

/// Which files to take from a folder.
#[derive(Debug, Clone, Copy)]
pub struct Search<'a> {
    /// Lists of extensions, in lower case, for kinds of file that are not read together. The first
    /// that matches any file is the one used.
    pub extensions: &'a [&'a [&'a str]],
    /// Whether a later kind may as well be meant, so that many files of it are an error.
    pub is_unsure: bool,
    /// Subfolders to leave out, such as the one for the results.
    pub skip: &'a [&'a Path],
}

impl Search<'static> {
    /// For the files that may be diagrams.
    pub const DIAGRAMS: Self = Self {
        extensions: &[&["csv", "tsv", "txt", "xlsx", "json", "pers", "bin", "bincode"]],
        is_unsure: false,
        skip: &[],
    };
}

/// What [`find_files`] found.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Listing {
    /// The files, those of a folder in the order of their names.
    pub files: Vec<NamedFile>,
    /// The files in folders that have other extensions. Hidden ones are not even here.
    pub passed_over: Vec<PathBuf>,
    /// The parts of folders that could not be searched.
    pub errors: Vec<Error>,
}

/// Lists the files that `paths` name, and those in the folders that they name and their subfolders.
///
/// # Errors
///
/// If a folder has no file with any of the extensions, or it is unclear which kind is meant.
pub fn find_files(paths: &[PathBuf], search: &Search) -> Result<Listing, Error> {
    let mut listing = Listing::default();
    // For each path, the real folder that its files are named from at first.
    let mut bases = Vec::new();
    for (origin, path) in paths.iter().enumerate() {
        if path == Path::new("-") {
            bases.push(None);
            listing.files.push(NamedFile { path: path.clone(), name: "stdin".into(), origin });
        } else if path.is_dir() {
            bases.push(path.canonicalize().ok());
            for file in choose(path, search, &mut listing)? {
                let name = file.strip_prefix(path).unwrap_or(&file).to_owned();
                listing.files.push(NamedFile { path: file, name, origin });
            }
        } else {
            let folder = path.parent().map(|parent| Path::new(".").join(parent));
            bases.push(folder.and_then(|folder| folder.canonicalize().ok()));
            let name = path.file_name().unwrap_or_default().into();
            listing.files.push(NamedFile { path: path.clone(), name, origin });
        }
    }
    name_from_common_folder(&mut listing.files, &bases);
    drop_extensions(&mut listing.files);
    Ok(listing)
}

fn name_from_common_folder(files: &mut [NamedFile], bases: &[Option<PathBuf>]) {
    let holds_all = |folder: &&Path| bases.iter().flatten().all(|base| base.starts_with(folder));
    let Some(root) =
        bases.iter().flatten().take(1).flat_map(|base| base.ancestors()).find(holds_all)
    else {
        return;
    };
    for file in files {
        if let Some(Ok(between)) = bases[file.origin].as_ref().map(|base| base.strip_prefix(root)) {
            file.name = between.join(&file.name);
        }
    }
}

/// `path` without an ending of `.gz`.
fn unpacked(path: &Path) -> PathBuf {
    let is_packed = path.extension().is_some_and(|own| own.eq_ignore_ascii_case("gz"));
    if is_packed { path.with_extension("") } else { path.to_owned() }
}

/// The extension of a file to read, in lower case. That of `a.CSV.gz` is `csv`.
pub fn extension(path: &Path) -> String {
    unpacked(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// `path` without its [`extension`].
pub(crate) fn stem(path: &Path) -> PathBuf {
    unpacked(path).with_extension("")
}

/// Files that differ only in their extensions keep them.
fn drop_extensions(files: &mut [NamedFile]) {
    let mut uses = HashMap::<_, usize>::new();
    for file in &*files {
        *uses.entry(stem(&file.name)).or_default() += 1;
    }
    for file in files.iter_mut().filter(|file| uses[&stem(&file.name)] == 1) {
        file.name = stem(&file.name);
    }
}

/// All in a folder and its subfolders, in the order of their names, but for what is hidden or skipped.
pub(crate) fn walk(
    folder: &Path,
    skip: &[&Path],
) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> + use<> {
    let skip: Vec<_> = skip.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let is_wanted = move |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        // What macOS and Office leave behind is not data either.
        let is_hidden = name.starts_with('.') || name.starts_with("~$") || name == "__MACOSX";
        let is_skipped = || entry.path().canonicalize().is_ok_and(|path| skip.contains(&path));
        entry.depth() == 0 || !(is_hidden || entry.file_type().is_dir() && is_skipped())
    };
    WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted)
}

/// The files of a folder that the search takes. The others go into the listing.
fn choose(folder: &Path, search: &Search, listing: &mut Listing) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for entry in walk(folder, search.skip) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let looped = || io::Error::other("this link leads back to a folder above it");
                let cause = error.into_io_error().unwrap_or_else(looped);
                listing.errors.push(Error::in_file(&path, cause));
            }
        }
    }
    let has = |list: &[&str], file: &PathBuf| list.contains(&&*extension(file));
    let mut take = |list| files.extract_if(.., |file| has(list, file)).collect::<Vec<_>>();
    let mut kinds = search.extensions.iter().map(|list| take(list)).filter(|kind| !kind.is_empty());
    let Some(chosen) = kinds.next() else {
        let endings = search.extensions.concat().join(", .");
        return Err(Error::in_file(folder, Cause::NoFiles { endings }));
    };
    for others in kinds {
        // A figure or two may lie among many tables. More may be the data, and the tables its notes.
        if search.is_unsure && 4 * others.len() > chosen.len() {
            let [one, other] = [&chosen[0], &others[0]].map(|file| file.display().to_string());
            return Err(Error::in_file(folder, Cause::MixedFolder(one, other)));
        }
        listing.passed_over.extend(others);
    }
    listing.passed_over.extend(files);
    Ok(chosen)
}
