//! Making files: whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Replaces the file at `path` with what `write` writes, so that neither a reader nor an
/// interruption ever meets half of it. Missing folders are made, a link is followed, permissions
/// are kept, and a device or pipe is simply written to.
///
/// The disk is not waited for, which in a batch would take longer than the diagrams do.
///
/// # Errors
///
/// If `write` fails, or the file or its folder cannot be made.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return write_buffered(fs::File::create(path)?, write);
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    fs::create_dir_all(folder)?;
    // Made as any new file is, and not private as temporary ones are.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    existing.map(|old| file.as_file().set_permissions(old.permissions())).transpose()?;
    write_buffered(file.as_file_mut(), write)?;
    Ok(file.persist(target).map(drop)?)
}

/// Passes what `write` writes on to `stream` in large pieces, and flushes it.
///
/// # Errors
///
/// If `write` or `stream` fails.
pub fn write_buffered(
    stream: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut buffer = io::BufWriter::with_capacity(1 << 16, stream);
    write(&mut buffer)?;
    buffer.flush()
}
