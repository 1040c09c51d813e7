//! Bytes with a name, and what kind of file they are.

use std::borrow::Cow;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use lamph_runtime::{Buffer, Context, Purpose, Reservation};

use crate::error::Fault;
use crate::{Cause, Error, limits};

const CONTENTS: Purpose =
    Purpose { what: "the contents of the file", remedy: "split the file, or subsample it" };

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
#[derive(Debug)]
pub struct Source {
    name: String,
    bytes: Bytes,
    context: Context,
}

#[derive(Debug)]
enum Bytes {
    Given(Vec<u8>),
    /// A buffer and how much of it is filled.
    Read(Buffer<u8>, usize),
}

impl Source {
    /// Bytes that are already in memory, with no budget.
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: Bytes::Given(bytes.into()), context: Context::default() }
    }

    /// Reads the file at `path`.
    pub fn open(path: &Path, context: &Context) -> Result<Self, Error> {
        let name = path.display().to_string();
        match File::open(path).and_then(|file| Ok((file.metadata()?.len(), file))) {
            Ok((size, file)) => Self::load(name, file, size, context),
            Err(error) => Err(Error { file: name, line: None, cause: error.into() }),
        }
    }

    /// Reads a stream, such as standard input, to its end.
    pub fn read(name: &str, stream: impl Read, context: &Context) -> Result<Self, Error> {
        Self::load(name.to_owned(), stream, 0, context)
    }

    fn load(name: String, stream: impl Read, size: u64, context: &Context) -> Result<Self, Error> {
        match read_bounded(stream, size, context) {
            Ok(bytes) => Ok(Self { name, bytes, context: context.clone() }),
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
        match &self.bytes {
            Bytes::Given(bytes) => bytes,
            Bytes::Read(buffer, len) => &buffer[..*len],
        }
    }

    /// The file as UTF-8, or as its byte-order mark says. Other bytes become U+FFFD, which can
    /// never pass for part of a number.
    pub(crate) fn text(&self, wanted: &'static str) -> Result<Cow<'_, str>, Cause> {
        match self.content() {
            Content::Plain => Ok(encoding_rs::UTF_8.decode(self.bytes()).0),
            other => Err(other.is_not(wanted)),
        }
    }

    /// Runs a reader, which counts what it allocates, and puts the file's name on its error.
    pub(crate) fn parse<T>(
        &self,
        reader: impl FnOnce(&mut Reservation) -> Result<T, Fault>,
    ) -> Result<T, Error> {
        (self.context.reserve(0, CONTENTS).map_err(Fault::from))
            .and_then(|mut memory| reader(&mut memory))
            .map_err(|Fault { line, cause }| Error { file: self.name.clone(), line, cause })
    }
}

/// `size` is what the file system reports, which for a pipe is 0.
fn read_bounded(mut stream: impl Read, size: u64, context: &Context) -> Result<Bytes, Cause> {
    let allocate = |needed: u64, wanted: usize| match needed > limits::FILE_BYTES as u64 {
        true => Err(Cause::TooLarge { limit: limits::FILE_BYTES, unit: "bytes" }),
        // One byte more lets the last read find the end.
        false => Ok(Buffer::zeroed(wanted.min(limits::FILE_BYTES) + 1, CONTENTS, context)?),
    };
    let (mut buffer, mut len) = (allocate(size, size as usize)?, 0);
    loop {
        if len == buffer.len() {
            let full = std::mem::replace(
                &mut buffer,
                allocate(len as u64, len.saturating_mul(2).max(1 << 16))?,
            );
            buffer[..len].copy_from_slice(&full);
        }
        match stream.read(&mut buffer[len..]) {
            Ok(0) => return Ok(Bytes::Read(buffer, len)),
            Ok(read) => len += read,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
    }
}
