//! The diagrams in some files and folders, with their names and their records.

use std::collections::HashMap;
use std::path::PathBuf;

use lamph_persistence::Diagram;
use lamph_pipeline::{Comparison, Computed};
use lamph_runtime::Context;
use rayon::prelude::*;

use crate::diagram::{self, Contents};
use crate::find::stem;
use crate::record::{self, Entry, folder_of};
use crate::{Cause, Error, ItemName, NamedFile, limits};

/// What files of diagrams may leave unsaid.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ReadOptions {
    /// The dimension of bars that have none, as in some of GUDHI's files.
    pub dim: usize,
    /// Vouches that the diagrams with no record were computed up to this dimension.
    pub assume_max_dim: Option<usize>,
    /// Accepts files with no record among those that their folder has a record of.
    pub allow_mixed: bool,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self { dim: Comparison::DEFAULT_DIM, assume_max_dim: None, allow_mixed: false }
    }
}

/// What [`read_collection`] read.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Collection {
    /// The diagrams, each with a name.
    pub diagrams: Vec<Computed>,
    /// Whether any file gave its diagrams names of their own, as one of several does.
    pub has_batch: bool,
    /// The files that were left out, and why.
    pub errors: Vec<Error>,
}

/// The diagrams of one file, and what is known of them.
struct Loaded<'a> {
    file: &'a NamedFile,
    contents: Contents,
    /// The line of its folder's record that describes it.
    entry: Option<&'a Entry>,
    is_batch: bool,
}

/// Reads the diagrams of `files` in parallel, with what the records of their folders say.
///
/// A bare table of bars with no record cannot tell an empty dimension from one that was not computed.
/// It is taken to have the dimensions in which any such table has a bar that is in its own file, or
/// beside it in a folder that was named as a whole. A diagram that a folder holds in several formats
/// counts once.
pub fn read_collection(
    files: &[NamedFile],
    options: &ReadOptions,
    context: &Context,
) -> Collection {
    let mut collection = Collection::default();
    // A link has the record of the file that it leads to.
    let real = |file: &NamedFile| match file.path.is_symlink() {
        true => file.path.canonicalize().unwrap_or_else(|_| file.path.clone()),
        false => file.path.clone(),
    };
    let paths: Vec<_> = files.iter().map(|file| (!file.is_stdin()).then(|| real(file))).collect();
    let mut records = HashMap::new();
    for folder in paths.iter().flatten().map(|path| folder_of(path)) {
        records.entry(folder).or_insert_with(|| {
            record::read(folder).map_err(|error| collection.errors.push(error)).unwrap_or_default()
        });
    }
    let entry =
        |path: &PathBuf| records[folder_of(path)].get(&*path.file_name()?.to_string_lossy());
    let stage = context.stage("reading", files.len());
    let results: Vec<_> = (files.par_iter().zip(&paths))
        .map(|(file, path)| {
            stage.advance(1).map_err(|halt| Error::in_file(&file.path, halt))?;
            load(file, path.as_ref().and_then(entry), files.len() == 1, options, context)
        })
        .collect();

    let mut loaded = Vec::new();
    for result in results {
        match result {
            Ok(file) => loaded.push(file),
            Err(error) => collection.errors.push(error),
        }
    }
    fill_in_dimensions(&mut loaded, options.assume_max_dim.unwrap_or(0).min(limits::DIMENSION));
    drop_copies(&mut loaded, &mut collection.errors);
    if !options.allow_mixed {
        drop_unrecorded(&mut loaded, &mut collection.errors);
    }
    collection.has_batch = loaded.iter().any(|file| file.is_batch);
    collection.diagrams = loaded.into_iter().flat_map(|file| file.contents.diagrams).collect();
    collection
}

fn load<'a>(
    file: &'a NamedFile,
    entry: Option<&'a Entry>,
    is_alone: bool,
    options: &ReadOptions,
    context: &Context,
) -> Result<Loaded<'a>, Error> {
    let mut contents = diagram::read(&file.open(context)?, options.dim)?;
    let mut name = ItemName::of_path(&file.name).text().to_owned();
    let is_batch = contents.diagrams.iter().any(|computed| computed.name.is_some());
    let entry = entry
        .filter(|entry| matches!(&contents.diagrams[..], [only] if entry.describes(&only.diagram)));
    if let (Some(entry), [computed]) = (entry, &mut contents.diagrams[..]) {
        name = entry.restore(&name);
        if std::mem::take(&mut contents.is_bare) {
            computed.provenance = diagram::provenance(entry.settings.clone())
                .map_err(|cause| Error::in_file(&file.path, cause))?;
            extend_to(&mut computed.diagram, entry.max_dim.min(limits::DIMENSION));
        }
    }
    for computed in &mut contents.diagrams {
        computed.name = Some(match computed.name.take() {
            Some(own) if is_alone => own,
            Some(own) => format!("{name}/{own}"),
            None => name.clone(),
        });
    }
    Ok(Loaded { file, contents, entry, is_batch })
}

/// Gives the diagram empty dimensions up to `max_dim`.
fn extend_to(diagram: &mut Diagram, max_dim: usize) {
    if diagram.max_dim() < max_dim {
        let bars = |dim| diagram.get(dim).unwrap_or_default().to_vec();
        if let Ok(extended) = Diagram::new((0..=max_dim).map(bars).collect()) {
            *diagram = extended;
        }
    }
}

fn fill_in_dimensions(loaded: &mut [Loaded], vouched: usize) {
    let mut shown = HashMap::new();
    for Loaded { file, contents, .. } in loaded.iter().filter(|one| one.contents.is_bare) {
        let top = shown.entry((file.origin, folder_of(&file.path))).or_insert(vouched);
        *top = contents.diagrams.iter().map(|one| one.diagram.max_dim()).fold(*top, usize::max);
    }
    for Loaded { file, contents, .. } in loaded {
        let place = (file.origin, folder_of(&file.path));
        let max_dim = if contents.is_bare { shown[&place] } else { vouched };
        for computed in contents.diagrams.iter_mut().filter(|one| one.provenance.is_none()) {
            extend_to(&mut computed.diagram, max_dim);
        }
    }
}

/// Of a folder's files that differ only in their extensions and hold the same bars, keeps the one
/// that says most. If lamph wrote both and their bars differ, one is out of date, and neither is used.
fn drop_copies(loaded: &mut [Loaded], errors: &mut Vec<Error>) {
    let says = |one: &Computed| {
        (one.provenance.is_some(), one.diagram.max_dim(), one.generators.is_some())
    };
    let mut firsts = HashMap::<(usize, PathBuf), usize>::new();
    for at in 0..loaded.len() {
        let file = loaded[at].file;
        let first = *firsts.entry((file.origin, stem(&file.path))).or_insert(at);
        let Ok([first, later]) = loaded.get_disjoint_mut([first, at]) else { continue };
        let ([kept], [copy]) = (&mut first.contents.diagrams[..], &mut later.contents.diagrams[..])
        else {
            continue;
        };
        let name = ItemName::of_path(&stem(&file.name)).text().to_owned();
        if kept.diagram.dimensions().zip(copy.diagram.dimensions()).all(|(own, other)| own == other)
        {
            if says(copy) > says(kept) {
                std::mem::swap(kept, copy);
            }
            first.entry = first.entry.or(later.entry);
            kept.name = Some(first.entry.map_or(name.clone(), |entry| entry.restore(&name)));
            later.contents.diagrams.clear();
        } else if first.entry.is_some() && later.entry.is_some() {
            errors.push(Error::in_file(&file.path, Cause::SameName(name)));
            first.contents.diagrams.clear();
            later.contents.diagrams.clear();
        }
    }
}

/// A file with no record among those that have one is of another run, or has been replaced.
fn drop_unrecorded(loaded: &mut [Loaded], errors: &mut Vec<Error>) {
    let recorded = || loaded.iter().filter(|one| one.entry.is_some()).map(|one| one.file);
    let by_origin: HashMap<_, _> = recorded().map(|file| (file.origin, &file.path)).collect();
    let by_folder: HashMap<_, _> =
        recorded().map(|file| (folder_of(&file.path), &file.path)).collect();
    for Loaded { file, contents, .. } in loaded.iter_mut().filter(|one| one.entry.is_none()) {
        let beside = by_folder.get(folder_of(&file.path)).filter(|_| !file.is_stdin());
        if let Some(other) = beside.or(by_origin.get(&file.origin))
            && contents.diagrams.iter().any(|one| one.provenance.is_none())
        {
            errors.push(Error::in_file(&file.path, Cause::Unrecorded(other.display().to_string())));
            contents.diagrams.clear();
        }
    }
}
