//! The rows of a text. `csv_core` splits them, into buffers that the memory budget counts.

use csv_core::ReadRecordResult;
use lamph_runtime::{BudgetVec, Context, Halt};

use super::splitter::Splitter;
use super::{Delimiter, is_number};
use crate::Cause;
use crate::error::Fault;
use crate::limits::CONTENTS;

/// A place in a text, to come back to.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Place<'a> {
    /// The text that has not been read.
    pub(crate) rest: &'a str,
    pub(crate) line: usize,
    /// The last comment passed, without its `#`.
    pub(crate) comment: Option<&'a str>,
}

/// One row, with at least one field that is not empty.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Row<'r> {
    pub(crate) line: usize,
    /// As the file has it.
    pub(crate) raw: &'r str,
    /// The fields in turn, with `gap` bytes between them.
    joined: &'r str,
    /// 1 if the row has nothing but its fields and delimiters, so that `joined` can be `raw`; or 0.
    gap: usize,
    /// The bytes of the fields before each, and of them all.
    bounds: &'r [usize],
}

impl<'r> Row<'r> {
    pub(crate) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// A field, without its quotes and the padding outside them.
    #[inline(always)]
    pub(crate) fn field(&self, at: usize) -> &'r str {
        let gaps = at * self.gap;
        let field = &self.joined[self.bounds[at] + gaps..self.bounds[at + 1] + gaps];
        let is_padded = |end: Option<&u8>| end.is_some_and(u8::is_ascii_whitespace);
        if is_padded(field.as_bytes().first()) || is_padded(field.as_bytes().last()) {
            return self.unpadded(field);
        }
        field
    }

    fn unpadded(self, field: &'r str) -> &'r str {
        let bare = field.trim_ascii();
        // After padding, as in `1, "a"`, CSV takes quotes for text.
        let inner = bare.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        if self.quotes(field) { field } else { inner.unwrap_or(bare) }
    }

    /// Whether the row has `field` in a pair of quotes.
    fn quotes(&self, field: &str) -> bool {
        /// The search takes time in proportion to the row. Names with padding are in short ones.
        const LONGEST: usize = 1 << 16;
        self.raw.len() > self.bounds[self.len()] + self.len()
            && (self.raw.len() < LONGEST || field.contains(['\n', '\r']))
            && self.raw.contains(&format!("\"{}\"", field.replace('"', "\"\"")))
    }

    /// The line breaks within its fields. CSV lets a quote that is not closed swallow the rows below it.
    fn inner_lines(self) -> Result<usize, Fault> {
        if memchr::memchr2(b'\n', b'\r', self.joined.as_bytes()).is_none() {
            return Ok(0);
        }
        let fields = self.bounds.array_windows().map(|&[start, end]| &self.joined[start..end]);
        if !fields.filter(|field| field.contains(['\n', '\r'])).all(|field| self.quotes(field)) {
            return Err(Cause::OpenQuote.at(self.line));
        }
        Ok(self.joined.matches('\n').count())
    }

    pub(crate) fn fields(self) -> impl DoubleEndedIterator<Item = &'r str> + ExactSizeIterator {
        (0..self.len()).map(move |at| self.field(at))
    }

    /// The number of fields, less the empty ones at the end.
    pub(crate) fn filled(&self) -> usize {
        self.fields().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
    }
}

/// A row that has just been split.
struct Split<'a> {
    /// The text from its start on.
    text: &'a str,
    line: usize,
    fields: usize,
}

/// Reads rows, and passes over blank ones and comments. Lines end in LF, CRLF or CR.
pub(crate) struct Rows<'a> {
    pub(crate) place: Place<'a>,
    delimiter: Delimiter,
    width: usize,
    splitter: Splitter,
    joined: BudgetVec<u8>,
    bounds: BudgetVec<usize>,
}

impl<'a> Rows<'a> {
    pub(crate) fn new(text: &'a str, delimiter: Delimiter, context: &Context) -> Self {
        Self {
            place: Place { rest: text, line: 1, comment: None },
            delimiter,
            width: 0,
            splitter: Splitter::new(delimiter.byte()),
            joined: BudgetVec::new(CONTENTS, context),
            bounds: BudgetVec::new(CONTENTS, context),
        }
    }

    /// Adds empty fields to rows that have fewer than `width`.
    pub(super) fn with_width(self, width: usize) -> Self {
        Self { width, ..self }
    }

    pub(crate) fn delimiter(&self) -> Delimiter {
        self.delimiter
    }

    #[inline(always)]
    pub(crate) fn next(&mut self) -> Result<Option<Row<'_>>, Fault> {
        let Some(split) = self.split_next()? else { return Ok(None) };
        self.row(split).map(Some)
    }

    /// The next row, and the place from which it is read again.
    pub(crate) fn next_with_place(&mut self) -> Result<Option<(Place<'a>, Row<'_>)>, Fault> {
        let Some(split) = self.split_next()? else { return Ok(None) };
        let place = Place { rest: split.text, line: split.line, comment: self.place.comment };
        Ok(Some((place, self.row(split)?)))
    }

    #[inline(always)]
    fn split_next(&mut self) -> Result<Option<Split<'a>>, Halt> {
        while self.start_row() {
            let Place { rest: text, line, .. } = self.place;
            let fields = match self.delimiter {
                Delimiter::Spaces => self.split_at_spaces()?,
                _ => self.split(text)?,
            };
            if !self.joined[..self.bounds[fields]].trim_ascii().is_empty() {
                return Ok(Some(Split { text, line, fields }));
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn row(&mut self, Split { text, line, fields }: Split<'a>) -> Result<Row<'_>, Fault> {
        let raw = &text[..text.len() - self.place.rest.len()];
        let end = self.bounds[fields];
        // A quote that is open to the end of the text loses a byte, but gains the last line's end.
        let is_verbatim = self.delimiter != Delimiter::Spaces
            && fields >= self.width
            && raw.len() == end + fields - 1
            && !matches!(self.joined[end - 1], b'\n' | b'\r');
        if fields < self.width {
            self.bounds.truncate(fields + 1);
            self.bounds.resize(self.width + 1, end)?;
        }
        let bounds = &self.bounds[..=fields.max(self.width)];
        let joined = match is_verbatim {
            true => raw,
            false => {
                let joined = str::from_utf8(&self.joined[..end]).unwrap_or_default();
                self.place.line += Row { line, raw, joined, gap: 0, bounds }.inner_lines()?;
                joined
            }
        };
        Ok(Row { line, raw, joined, gap: usize::from(is_verbatim), bounds })
    }

    /// Moves to the next line that is not blank or a comment, if there is one.
    #[inline(always)]
    fn start_row(&mut self) -> bool {
        // Most rows of a large table start so.
        if let [b'\n', b'-' | b'0'..=b'9', ..] = self.place.rest.as_bytes() {
            self.place.line += 1;
            self.place.rest = &self.place.rest[1..];
            return true;
        }
        self.skip_to_row()
    }

    fn skip_to_row(&mut self) -> bool {
        let place = &mut self.place;
        loop {
            let skipped = match *place.rest.as_bytes() {
                [] => return false,
                [b'\r', b'\n', ..] | [b' ', ..] => 1,
                [b'\t', ..] if self.delimiter != Delimiter::Tab => 1,
                [b'\r' | b'\n', ..] => {
                    place.line += 1;
                    1
                }
                [b'#', ..] if is_comment(&first_line(place.rest)[1..], self.delimiter) => {
                    place.comment.insert(&first_line(place.rest)[1..]).len() + 1
                }
                [b'`', b'`', b'`', ..] => first_line(place.rest).len(),
                _ => return true,
            };
            place.rest = &place.rest[skipped..];
        }
    }

    /// Splits the first row of `text`, which starts at the place, and moves to its end. Returns the
    /// number of fields.
    #[inline(always)]
    fn split(&mut self, text: &str) -> Result<usize, Halt> {
        let reader = self.splitter.reader();
        let (mut read, mut written, mut fields) = (0, 0, 0);
        if self.bounds.len() < 2 {
            self.bounds.resize(2, 0)?;
        }
        loop {
            let (result, more_read, more_written, more_fields) = reader.read_record(
                &text.as_bytes()[read..],
                &mut self.joined[written..],
                &mut self.bounds[1 + fields..],
            );
            read += more_read;
            written += more_written;
            fields += more_fields;
            match result {
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::OutputFull => self.joined.resize(2 * written + 64, 0)?,
                ReadRecordResult::OutputEndsFull => self.bounds.resize(2 * fields + 2, 0)?,
                ReadRecordResult::Record | ReadRecordResult::End => break,
            }
        }
        // The end of the line is left for `start_row`, which counts it.
        let has_end = matches!(text.as_bytes()[..read], [.., b'\n' | b'\r']);
        self.place.rest = &self.place.rest[read - usize::from(has_end)..];
        if read == text.len() {
            reader.reset();
        }
        Ok(fields)
    }

    /// As [`split`](Self::split), for runs of spaces and tabs, which CSV does not know.
    fn split_at_spaces(&mut self) -> Result<usize, Halt> {
        let line = first_line(self.place.rest);
        if line.contains('"') {
            let fields = self.split(line)?;
            self.bounds.truncate(fields + 1);
            if line.contains("  ") {
                self.bounds.edit(0, Vec::dedup)?;
            }
        } else {
            self.place.rest = &self.place.rest[line.len()..];
            self.joined.clear();
            self.bounds.resize(1, 0)?;
            for word in line.split_ascii_whitespace().take_while(|&word| word != "#") {
                self.joined.extend_from_slice(word.as_bytes())?;
                self.bounds.push(self.joined.len())?;
            }
        }
        Ok(self.bounds.len() - 1)
    }
}

fn first_line(text: &str) -> &str {
    &text[..memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())]
}

/// Whether `line`, after its `#`, is a comment. To drop the row `#N/A,3` or `#ff0000,1,2` would lose
/// a point unnoticed, and `#,x,y` is a header.
fn is_comment(line: &str, delimiter: Delimiter) -> bool {
    let mut fields = line.split(char::from(delimiter.byte()));
    let first = fields.next().unwrap_or_default();
    let spreadsheet_error = first == "N/A"
        || first.ends_with(['!', '?']) && !first.contains(|c: char| c.is_lowercase() || c == ' ');
    if spreadsheet_error {
        false
    } else if delimiter == Delimiter::Spaces {
        true
    } else if first.is_empty() {
        line.is_empty() || delimiter == Delimiter::Tab
    } else {
        first.starts_with([' ', '#']) || is_number(first) || !fields.any(is_number)
    }
}
