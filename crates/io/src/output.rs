//! Making files: whole or not at all, and never at the cost of one that should be kept.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

/// What a write to a path would reach, however the path is spelled.
///
/// The paths here are absolute and free of links and `..`, even if they do not exist yet.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Destination {
    /// A file, which is made or replaced.
    File(PathBuf),
    /// A folder: one that exists, or a name that ends in a separator.
    Folder(PathBuf),
    /// A device, a pipe or a stream of another process, which is added to.
    Stream(PathBuf),
    /// A stream that this process has open, as `/dev/stdout` and `/dev/fd/3` are. So is the file
    /// to which standard output or standard error is redirected.
    Descriptor(i32),
}

impl Destination {
    /// Standard output.
    pub const STDOUT: Self = Self::Descriptor(1);

    /// Follows `path`, and changes nothing.
    ///
    /// # Errors
    ///
    /// If it is empty, or its links go round in a circle.
    pub fn of(path: &Path) -> io::Result<Self> {
        let real = resolve(path)?;
        let existing = fs::metadata(&real).ok();
        let is_folder = path.to_string_lossy().ends_with(std::path::is_separator)
            || existing.as_ref().is_some_and(fs::Metadata::is_dir);
        Ok(if is_folder {
            Self::Folder(real)
        } else if existing.is_none() && !is_descriptor(&real) {
            Self::File(real)
        } else if let Some(number) = own_descriptor(&real) {
            Self::Descriptor(number)
        } else if real.is_file() && !is_descriptor(&real) {
            Self::File(real)
        } else {
            Self::Stream(real)
        })
    }

    /// Checks that no protected file is in the way. Call it before long work, to fail early.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::PermissionDenied`], for a file that is read-only or that this user may not write.
    pub fn check(&self) -> io::Result<()> {
        // A rename would ask only the folder for permission.
        if let Self::File(path) = self
            && let Ok(old) = path.metadata()
        {
            refuse_read_only(&old)?;
            OpenOptions::new().write(true).open(path)?;
        }
        Ok(())
    }
}

/// The system would let root write it.
pub(crate) fn refuse_read_only(file: &fs::Metadata) -> io::Result<()> {
    if file.permissions().readonly() {
        let message = "the file is read-only; make it writable, or choose another place";
        return Err(io::Error::new(ErrorKind::PermissionDenied, message));
    }
    Ok(())
}

/// Replaces the file at `path` with what `write` writes, so that no reader ever meets half of it.
///
/// Missing folders are made, a link is followed even if it dangles, and the permissions are kept.
/// A [stream](Destination) is simply written to.
///
/// An old file is replaced only once the new one is on the disk, so a power cut leaves one of the
/// two. A file that replaces nothing is not waited for, which keeps batches fast.
///
/// # Errors
///
/// If `write` fails, the file is [protected](Destination::check), or it cannot be made.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let destination = Destination::of(path)?;
    destination.check()?;
    match destination {
        Destination::File(path) => replace(&path, write),
        Destination::Folder(_) => {
            Err(io::Error::new(ErrorKind::IsADirectory, "this is a folder; name a file"))
        }
        Destination::Stream(path) => {
            write_buffered(OpenOptions::new().append(true).open(path)?, write)
        }
        Destination::Descriptor(number) => write_buffered(duplicate(number)?, write),
    }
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

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // Made as any new file is, and not private as temporary ones are.
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    let old = fs::metadata(path).ok();
    if let Some(old) = &old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and only a member may give it to a group.
            _ = fchown(&new, None, Some(old.gid()));
            _ = fchown(&new, Some(old.uid()), None);
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    write_buffered(new.as_file_mut(), write)?;
    if let Some(old) = old {
        if is_unchanged(path, &old, new.path()).unwrap_or(false) {
            return Ok(());
        }
        new.as_file().sync_data()?;
    }
    // Unlike `persist`, this replaces a file that is open on Windows, as a locked record is.
    fs::rename(new.path(), path)?;
    new.disable_cleanup(true);
    Ok(())
}

/// Whether a small file already holds what `new` does, in which case it gets the present time as if
/// it had been replaced. A batch that is run again thus waits only for the results that differ.
fn is_unchanged(path: &Path, old: &fs::Metadata, new: &Path) -> io::Result<bool> {
    /// Both are read whole, outside any budget.
    const SMALL: u64 = 1 << 18;
    // Its other names, such as that in a backup, are not to be touched.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::nlink(old) > 1 {
        return Ok(false);
    }
    let is_same = old.len() <= SMALL
        && old.len() == new.metadata()?.len()
        && fs::read(path)? == fs::read(new)?;
    if is_same {
        OpenOptions::new().write(true).open(path)?.set_modified(new.metadata()?.modified()?)?;
    }
    Ok(is_same)
}

/// Like [`fs::canonicalize`], but as if the missing folders had been made, and without passing from
/// a descriptor to the file behind it.
pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
    /// As many as Linux follows.
    const LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    'walk: for _ in 0..=LINKS {
        let mut real = PathBuf::new();
        let mut parts = path.components();
        while let Some(part) = parts.next() {
            if part == Component::ParentDir {
                real.pop();
                continue;
            }
            real.push(part);
            let rest = parts.as_path();
            if let Ok(target) = real.read_link()
                && !(rest.as_os_str().is_empty() && is_descriptor(&real))
            {
                path = real.with_file_name("").join(target).join(rest);
                continue 'walk;
            }
        }
        return Ok(real);
    }
    Err(io::Error::other("its links go round in a circle; remove one, or choose another place"))
}

/// Whether a resolved path is in some process's folder of open streams.
fn is_descriptor(real: &Path) -> bool {
    let folder = real.parent().unwrap_or(real);
    folder == "/dev/fd" || folder.starts_with("/proc") && folder.ends_with("fd")
}

/// The number under which this process has a resolved path open for its output.
fn own_descriptor(real: &Path) -> Option<i32> {
    let own = resolve(Path::new("/dev/fd")).ok()?;
    if real.parent() == Some(&own) {
        return real.file_name()?.to_str()?.parse::<u16>().ok().map(i32::from);
    }
    let file = file_id::get_file_id(real).ok().filter(|_| real.is_file())?;
    let is_redirected = |number: &i32| {
        file_id::get_file_id(own.join(number.to_string())).is_ok_and(|id| id == file)
    };
    [1, 2].into_iter().find(is_redirected)
}

/// Opening the stream by its name would not share its position with the shell's other commands,
/// which would then write over the result.
#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library has no safe way from a number to a stream")]
fn duplicate(number: i32) -> io::Result<File> {
    // SAFETY: the number is not -1, and the caller named this stream as the one to write to. It is
    // borrowed for one system call, which leaves it as it is, and fails if it is not open.
    let stream = unsafe { std::os::fd::BorrowedFd::borrow_raw(number) };
    Ok(stream.try_clone_to_owned()?.into())
}

#[cfg(not(unix))]
fn duplicate(_number: i32) -> io::Result<File> {
    Err(ErrorKind::Unsupported.into())
}
