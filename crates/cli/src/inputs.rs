//! The files that the arguments stand for.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use lamph_io::{NamedFile, Search, find_files};

use crate::console::{Console, Usage, count};

pub(crate) const TABLES: &[&str] =
    &["csv", "tsv", "txt", "dat", "xyz", "off", "npy", "xlsx", "xls"];
pub(crate) const IMAGES: &[&str] = &["png", "jpg", "jpeg", "tif", "tiff"];

/// Whether the arguments name one file, or standard input.
pub(crate) fn is_one_file(paths: &[PathBuf]) -> bool {
    paths.len() <= 1 && !paths.iter().any(|path| path.is_dir())
}

/// The extension of a file to write, in lower case.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The files in `paths`, folders in the order of their names. No paths mean standard input.
pub(crate) fn find(
    paths: &[PathBuf],
    search: &Search,
    console: &Console,
) -> Result<Vec<NamedFile>> {
    if paths.is_empty() && io::stdin().is_terminal() {
        bail!(Usage("give a file or a folder to read, or pipe data in; see --help".into()));
    }
    let stdin = [PathBuf::from("-")];
    let listing = find_files(if paths.is_empty() { &stdin } else { paths }, search)?;
    for error in listing.errors {
        console.fail(&error.into());
    }
    if let Some(first) = listing.passed_over.first() {
        let others = count(listing.passed_over.len(), "file");
        let first = first.display();
        console.note(format_args!("passed over {others} of other kinds, such as {first}"));
    }
    Ok(listing.files)
}

/// Fails if two results would have one name, under which a table of them would merge their rows.
pub(crate) fn check_distinct<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let mut seen = std::collections::HashSet::new();
    match names.into_iter().find(|&name| !seen.insert(name)) {
        Some(name) => bail!("two inputs are called {name:?}; give each once, or rename one"),
        None => Ok(()),
    }
}
