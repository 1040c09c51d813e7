//! Bytes with a name.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use flate2::bufread::MultiGzDecoder;
use lamph_runtime::{BudgetVec, Context};

use crate::error::Fault;
use crate::limits::{CONTENTS, FILE_BYTES};
use crate::text::Text;
use crate::{Cause, Content, Error, TableOptions, workbook};

const TOO_LARGE: Cause = Cause::TooLarge { limit: FILE_BYTES, unit: "bytes" };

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

    /// Reads the file at `path`, and unpacks it if it is gzip.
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

    /// Reads a stream, such as standard input, to its end, and unpacks it if it is gzip.
    ///
    /// # Errors
    ///
    /// If the stream fails, or goes beyond the memory budget or [`FILE_BYTES`].
    pub fn read(name: &str, stream: impl Read, context: &Context) -> Result<Self, Error> {
        Self::load(name.to_owned(), stream, 0, context)
    }

    fn load(name: String, stream: impl Read, size: u64, context: &Context) -> Result<Self, Error> {
        match read_bounded(stream, size, context).and_then(|bytes| unpack(bytes, context)) {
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
        Content::of(self.bytes())
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The file's text, for a reader that is after something `wanted`.
    pub(crate) fn text(&self, wanted: &'static str) -> Result<Text<'_>, Cause> {
        match self.content() {
            Content::Plain => Text::decode(self.bytes(), &self.context),
            other => Err(other.is_not(wanted)),
        }
    }

    /// As [`text`](Self::text), or the sheet of a workbook as text.
    pub(crate) fn table(
        &self,
        wanted: &'static str,
        options: &TableOptions,
    ) -> Result<Text<'_>, Cause> {
        match (self.content(), options.sheet.as_deref()) {
            (Content::Archive, sheet) => workbook::read(self.bytes(), sheet, &self.context),
            (_, None) => Ok(self.text(wanted)?.with_delimiter(options.delimiter)),
            (_, Some(_)) => Err(Cause::unsupported("a sheet of text", "leave out `sheet`")),
        }
    }

    /// Whether the name ends in `extension`, or in that and `.gz`.
    pub(crate) fn is_called(&self, extension: &str) -> bool {
        crate::extension(Path::new(&self.name)) == extension
    }

    /// Runs a reader under the file's context, and puts the file's name on its error.
    pub(crate) fn parse<T>(
        &self,
        reader: impl FnOnce(&Context) -> Result<T, Fault>,
    ) -> Result<T, Error> {
        reader(&self.context).map_err(|fault| fault.in_file(self.name.clone()))
    }
}

/// What `bytes` hold if they are gzip, and otherwise themselves.
fn unpack(bytes: BudgetVec<u8>, context: &Context) -> Result<BudgetVec<u8>, Cause> {
    /// Tables of measurements shrink 2 to 10 times.
    const USUAL_RATIO: u64 = 20;
    let [0x1f, 0x8b, _, _, .., a, b, c, d] = bytes[..] else { return Ok(bytes) };
    let contents = |most: u64| MultiGzDecoder::new(&bytes[..]).take(most);
    let unpacked = || {
        // The file ends in its size, but only in that of its last member, and modulo 2³².
        let stated = u32::from_le_bytes([a, b, c, d]).into();
        if stated < (USUAL_RATIO * bytes.len() as u64).min(FILE_BYTES as u64)
            && let start = read_bounded(contents(stated + 1), stated + 1, context)?
            && start.len() as u64 <= stated
        {
            return Ok(start);
        }
        // Counting takes no memory, so a file that expands without end is refused soon.
        let mut sink = io::BufWriter::with_capacity(1 << 18, io::sink());
        let size = io::copy(&mut contents(FILE_BYTES as u64 + 1), &mut sink)?;
        read_bounded(contents(size), size, context)
    };
    unpacked().map_err(|cause| match cause {
        Cause::Io(error) => Cause::damaged("gzip", error),
        other => other,
    })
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
    if size > FILE_BYTES as u64 {
        return Err(TOO_LARGE);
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
    Err(TOO_LARGE)
}
