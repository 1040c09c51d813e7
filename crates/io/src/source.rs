//! Bytes with a name, and what kind of file they are.

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use lamph_runtime::{BudgetVec, Context};

use crate::error::Fault;
use crate::limits::{CONTENTS, FILE_BYTES};
use crate::{Cause, Error};

/// The kind of a file, by its first bytes: a name can mislead, and a pipe has none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// A NumPy array.
    Npy,
    /// A PNG image.
    Png,
    /// A JPEG image.
    Jpeg,
    /// A TIFF image or volume.
    Tiff,
    /// One of DIPHA's files.
    Dipha,
    /// A diagram in lamph's binary format.
    Diagram,
    /// A workbook, or a zip or gzip archive.
    Archive,
    /// Anything else: text, or numbers without a header.
    Plain,
}

impl Content {
    /// Whether this is one of the image formats.
    pub fn is_image(self) -> bool {
        matches!(self, Self::Png | Self::Jpeg | Self::Tiff)
    }

    pub(crate) fn is_not(self, wanted: &'static str) -> Cause {
        let found = match self {
            Self::Npy => "a NumPy array",
            Self::Png | Self::Jpeg | Self::Tiff => "an image",
            Self::Dipha => "a DIPHA file",
            Self::Diagram => "a persistence diagram",
            Self::Plain => "a file of no known format",
            Self::Archive => {
                let found = "a workbook or an archive".to_owned();
                return Cause::Unsupported { found, remedy: "save it as CSV, or unpack it" };
            }
        };
        Cause::WrongContent { found, wanted }
    }
}

/// The bytes of a file, the name that errors call it by, and the budget for reading it.
///
/// Clones share the bytes.
#[derive(Clone)]
pub struct Source {
    name: String,
    /// Bytes that were read here count against the budget, and those that a caller gave do not.
    bytes: Arc<dyn Deref<Target = [u8]> + Send + Sync>,
    context: Context,
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source")
            .field("name", &self.name)
            .field("len", &self.bytes().len())
            .finish_non_exhaustive()
    }
}

impl Source {
    /// Bytes that are already in memory, to be read under the default [`Context`].
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: Arc::new(bytes.into()), context: Context::default() }
    }

    /// Reads the file at `path`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is beyond the memory budget or [`FILE_BYTES`].
    pub fn open(path: &Path, context: &Context) -> Result<Self, Error> {
        let name = path.display().to_string();
        match File::open(path).and_then(|file| Ok((file.metadata()?.len(), file))) {
            Ok((size, file)) => Self::load(name, file, size, context),
            Err(error) => Err(Error { file: name, line: None, cause: error.into() }),
        }
    }

    /// Reads a stream, such as standard input, to its end.
    ///
    /// # Errors
    ///
    /// If the stream fails, or goes beyond the memory budget or [`FILE_BYTES`].
    pub fn read(name: &str, stream: impl Read, context: &Context) -> Result<Self, Error> {
        Self::load(name.to_owned(), stream, 0, context)
    }

    fn load(name: String, stream: impl Read, size: u64, context: &Context) -> Result<Self, Error> {
        match read_bounded(stream, size, context) {
            Ok(bytes) => Ok(Self { name, bytes: Arc::new(bytes), context: context.clone() }),
            Err(cause) => Err(Error { file: name, line: None, cause }),
        }
    }

    /// The name that errors give.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The kind of file.
    pub fn content(&self) -> Content {
        let signatures: [(&[u8], Content); 12] = [
            (crate::npy::MAGIC, Content::Npy),
            (b"\x89PNG", Content::Png),
            (b"\xff\xd8\xff", Content::Jpeg),
            (b"II*\0", Content::Tiff),
            (b"MM\0*", Content::Tiff),
            (b"II+\0", Content::Tiff),
            (b"MM\0+", Content::Tiff),
            (&8_067_171_840_i64.to_le_bytes(), Content::Dipha),
            (crate::diagram::MAGIC, Content::Diagram),
            (b"PK\x03\x04", Content::Archive),
            (b"\x1f\x8b\x08", Content::Archive),
            (b"\xd0\xcf\x11\xe0", Content::Archive),
        ];
        let known = signatures.iter().find(|(magic, _)| self.bytes().starts_with(magic));
        known.map_or(Content::Plain, |&(_, content)| content)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The file as UTF-8, or as its byte-order mark says. Other bytes become U+FFFD, which can
    /// never pass for part of a number.
    pub(crate) fn text(&self, wanted: &'static str) -> Result<Cow<'_, str>, Cause> {
        match self.content() {
            Content::Plain => Ok(encoding_rs::UTF_8.decode(self.bytes()).0),
            other => Err(other.is_not(wanted)),
        }
    }

    /// Runs a reader under the file's context, and puts the file's name on its error.
    pub(crate) fn parse<T>(
        &self,
        reader: impl FnOnce(&Context) -> Result<T, Fault>,
    ) -> Result<T, Error> {
        reader(&self.context).map_err(|fault| fault.in_file(self.name.clone()))
    }
}

/// Reads `stream` in portions, each of which the budget admits before it is read.
///
/// `size` is what the file system reports, which for a pipe is 0.
fn read_bounded(
    mut stream: impl Read,
    size: u64,
    context: &Context,
) -> Result<BudgetVec<u8>, Cause> {
    /// What a pipe holds on Linux, so that one read can empty it.
    const LEAST_PORTION: usize = 1 << 16;
    let too_large = Cause::TooLarge { limit: FILE_BYTES, unit: "bytes" };
    if size > FILE_BYTES as u64 {
        return Err(too_large);
    }
    let mut bytes = BudgetVec::new(CONTENTS, context);
    // A portion that is not filled shows the end, so a file of known size takes only one.
    let mut portion = size as usize + 1;
    while bytes.len() <= FILE_BYTES {
        let mut part = stream.by_ref().take(portion as u64);
        if bytes.edit(portion, |bytes| part.read_to_end(bytes))?? < portion {
            return Ok(bytes);
        }
        portion = bytes.len().max(LEAST_PORTION).min(FILE_BYTES + 1 - bytes.len());
    }
    Err(too_large)
}
