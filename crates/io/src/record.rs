//! The record that a folder holds beside its diagrams: how each was made, and what it is called.
//!
//! It has a line of JSON for each file, added as soon as that is written, so an interrupted run loses
//! nothing and several runs can share a folder. The last line about a file counts, and only while the
//! file has the bars that it had then.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

use lamph_persistence::Diagram;
use lamph_pipeline::Computed;
use same_file::Handle;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::output::{refuse_read_only, resolve};
use crate::{Error, ItemName, write_atomically};

/// It is hidden, so that it is not taken for a diagram by whatever lists the folder.
const FILE_NAME: &str = ".lamph.jsonl";

/// A line of the record.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// The file, below the folder that was written: this one, or one above it.
    pub(crate) file: String,
    /// The diagram's name, which has as many parts.
    name: String,
    /// See [`checksum`].
    crc32: u32,
    pub(crate) max_dim: usize,
    pub(crate) settings: Value,
}

/// The lines of a record, by the name of their file.
pub(crate) type Record = BTreeMap<String, Entry>;

/// Of the bars and not of the file's bytes, which change if it is merely saved again.
fn checksum(diagram: &Diagram) -> u32 {
    let mut bytes = Vec::new();
    for (dim, bar) in diagram.bars() {
        bytes.extend([dim as f64, bar.birth + 0.0, bar.death + 0.0].map(f64::to_le_bytes));
    }
    crc32fast::hash(bytes.as_flattened())
}

impl Entry {
    pub(crate) fn new(file: &Path, name: &str, computed: &Computed) -> io::Result<Self> {
        Ok(Self {
            file: ItemName::of_path(file).text().to_owned(),
            name: name.to_owned(),
            crc32: checksum(&computed.diagram),
            max_dim: computed.diagram.max_dim(),
            settings: serde_json::to_value(&computed.provenance)?,
        })
    }

    pub(crate) fn describes(&self, diagram: &Diagram) -> bool {
        self.crc32 == checksum(diagram)
    }

    /// `spelled`, which comes from the file's path, with what was escaped there restored.
    pub(crate) fn restore(&self, spelled: &str) -> String {
        let stem = self.file.rsplit_once('.').map_or(&*self.file, |(stem, _)| stem);
        let mut parts: Vec<_> = spelled.split('/').collect();
        let recorded = stem.rsplit('/').zip(self.name.rsplit('/'));
        for (part, (escaped, plain)) in parts.iter_mut().rev().zip(recorded) {
            if *part == escaped {
                *part = plain;
            }
        }
        parts.join("/")
    }

    fn line(&self) -> io::Result<Vec<u8>> {
        let mut line = serde_json::to_vec(self)?;
        line.push(b'\n');
        Ok(line)
    }
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// Runs `work` on the record of `folder`, while no other thread or process does.
fn with_record<T>(
    folder: &Path,
    options: &OpenOptions,
    lock: fn(&File) -> io::Result<()>,
    work: impl FnOnce(&Path, &mut File) -> io::Result<T>,
) -> Result<T, Error> {
    let path = folder.join(FILE_NAME);
    let locked = || {
        let real = resolve(&path)?;
        loop {
            // Some network disks have no locks. One run at a time is safe without.
            let mut held = Handle::from_file(options.open(&real).inspect(|file| _ = lock(file))?)?;
            // Whoever held the lock before may have put a tidy record in the place of this one.
            if held == Handle::from_path(&real)? {
                return work(&real, held.as_file_mut());
            }
        }
    };
    locked().map_err(|error| Error::in_file(&path, error))
}

fn contents(file: &mut File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A line that a crash has cut short is passed over, and its file has no record.
fn parse(bytes: &[u8]) -> Record {
    let lines = bytes.split(|&byte| byte == b'\n');
    let entries = lines.filter_map(|line| serde_json::from_slice::<Entry>(line).ok());
    let own_name = |entry: &Entry| entry.file.rsplit('/').next().unwrap_or_default().to_owned();
    entries.map(|entry| (own_name(&entry), entry)).collect()
}

pub(crate) fn read(folder: &Path) -> Result<Record, Error> {
    let read = |_: &Path, file: &mut File| Ok(parse(&contents(file)?));
    match with_record(folder, OpenOptions::new().read(true), File::lock_shared, read) {
        Err(Error { cause: crate::Cause::Io(error), .. })
            if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
        {
            Ok(Record::new())
        }
        result => result,
    }
}

pub(crate) fn append(folder: &Path, entry: &Entry) -> Result<(), Error> {
    let write = |_: &Path, file: &mut File| {
        let old = file.metadata()?;
        refuse_read_only(&old)?;
        let mut last = *b"\n";
        if old.len() > 0 {
            file.seek(SeekFrom::End(-1))?;
            file.read_exact(&mut last)?;
        }
        // A line that was cut short must not take this one with it.
        let start: &[u8] = if last == *b"\n" { b"" } else { b"\n" };
        file.write_all(&[start, &entry.line()?].concat())
    };
    // Windows locks only a file that is open for reading.
    with_record(folder, OpenOptions::new().read(true).append(true).create(true), File::lock, write)
}

/// Leaves one line for each file, in order, so that the record does not depend on the threads.
pub(crate) fn tidy(folder: &Path) -> Result<(), Error> {
    with_record(folder, OpenOptions::new().read(true).write(true), File::lock, |path, file| {
        let old = contents(file)?;
        let lines: io::Result<Vec<_>> = parse(&old).values().map(Entry::line).collect();
        let new = lines?.concat();
        if new == old { Ok(()) } else { write_atomically(path, |out| out.write_all(&new)) }
    })
}

/// Notes that `computed` was written to the file at `path`, if its folder holds a record.
///
/// # Errors
///
/// If the record cannot be written.
pub fn update_record(path: &Path, computed: &Computed) -> Result<(), Error> {
    let folder = folder_of(path);
    if !resolve(&folder.join(FILE_NAME)).is_ok_and(|record| record.is_file()) {
        return Ok(());
    }
    let file = Path::new(path.file_name().unwrap_or_default());
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    let entry = Entry::new(file, &name, computed).map_err(|error| Error::in_file(path, error))?;
    append(folder, &entry)?;
    tidy(folder)
}
