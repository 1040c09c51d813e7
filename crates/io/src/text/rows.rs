//! The rows of a text. `csv_core` splits them, into buffers that the memory budget counts.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};
use lamph_runtime::{BudgetVec, Context, Halt};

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
    /// The fields, end to end.
    joined: &'r str,
    /// Where each field starts in `joined`, and where the last one ends.
    bounds: &'r [usize],
}

impl<'r> Row<'r> {
    pub(crate) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// A field, without its quotes and the padding outside them.
    #[inline]
    pub(crate) fn field(&self, at: usize) -> &'r str {
        let field = &self.joined[self.bounds[at]..self.bounds[at + 1]];
        let bare = field.trim_ascii();
        if bare.len() == field.len() { field } else { self.unpadded(field, bare) }
    }

    fn unpadded(&self, field: &'r str, bare: &'r str) -> &'r str {
        // After padding, as in `1, "a"`, CSV takes quotes for text.
        let inner = bare.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        if self.quotes(field) { field } else { inner.unwrap_or(bare) }
    }

    /// Whether the row has `field` in a pair of quotes.
    fn quotes(&self, field: &str) -> bool {
        /// The search takes time in proportion to the row. Names with padding are in short ones.
        const LONGEST: usize = 1 << 16;
        self.raw.len() > self.joined.len() + self.len()
            && (self.raw.len() < LONGEST || field.contains(['\n', '\r']))
            && self.raw.contains(&format!("\"{}\"", field.replace('"', "\"\"")))
    }

    pub(crate) fn fields(self) -> impl DoubleEndedIterator<Item = &'r str> + ExactSizeIterator {
        (0..self.len()).map(move |at| self.field(at))
    }

    /// The number of fields, less the empty ones at the end.
    pub(crate) fn filled(&self) -> usize {
        self.fields().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
    }
}

/// Reads rows, and passes over blank ones and comments. Lines end in LF, CRLF or CR.
pub(crate) struct Rows<'a> {
    pub(crate) place: Place<'a>,
    delimiter: Delimiter,
    width: usize,
    /// Built when it is first needed, as that takes longer than reading a small file.
    reader: Option<Reader>,
    joined: BudgetVec<u8>,
    bounds: BudgetVec<usize>,
}

impl<'a> Rows<'a> {
    pub(crate) fn new(text: &'a str, delimiter: Delimiter, context: &Context) -> Self {
        Self {
            place: Place { rest: text, line: 1, comment: None },
            delimiter,
            width: 0,
            reader: None,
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

    #[inline]
    pub(crate) fn next(&mut self) -> Result<Option<Row<'_>>, Fault> {
        Ok(self.next_with_place()?.map(|(_, row)| row))
    }

    /// The next row, and the place from which it is read again.
    #[inline]
    pub(crate) fn next_with_place(&mut self) -> Result<Option<(Place<'a>, Row<'_>)>, Fault> {
        let (start, fields) = loop {
            let Some(start) = self.start_row() else { return Ok(None) };
            let fields = match self.delimiter {
                Delimiter::Spaces => self.split_at_spaces()?,
                _ => self.split(start.rest)?,
            };
            if !self.joined[..self.bounds[fields]].trim_ascii().is_empty() {
                break (start, fields);
            }
        };
        let end = self.bounds[fields];
        if fields < self.width {
            self.bounds.truncate(fields + 1);
            self.bounds.resize(self.width + 1, end)?;
        }
        let row = Row {
            line: start.line,
            raw: &start.rest[..start.rest.len() - self.place.rest.len()],
            joined: str::from_utf8(&self.joined[..end]).unwrap_or_default(),
            bounds: &self.bounds[..=fields.max(self.width)],
        };
        // CSV lets a quote that is not closed swallow the rows below it.
        if memchr::memchr2(b'\n', b'\r', row.joined.as_bytes()).is_some() {
            self.place.line += row.joined.matches('\n').count();
            let fields = row.bounds.array_windows().map(|&[start, end]| &row.joined[start..end]);
            if !fields.filter(|field| field.contains(['\n', '\r'])).all(|field| row.quotes(field)) {
                return Err(Cause::OpenQuote.at(row.line));
            }
        }
        Ok(Some((start, row)))
    }

    /// Moves to the next line that is not blank or a comment.
    #[inline]
    fn start_row(&mut self) -> Option<Place<'a>> {
        let place = &mut self.place;
        loop {
            let skipped = match *place.rest.as_bytes() {
                [] => return None,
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
                _ => return Some(*place),
            };
            place.rest = &place.rest[skipped..];
        }
    }

    /// Splits the first row of `text`, which starts at the place, and moves to its end. Returns the
    /// number of fields.
    #[inline]
    fn split(&mut self, text: &str) -> Result<usize, Halt> {
        let build = || ReaderBuilder::new().delimiter(self.delimiter.byte()).build();
        let reader = self.reader.get_or_insert_with(build);
        let (mut read, mut written, mut fields) = (0, 0, 0);
        self.bounds.resize(self.bounds.len().max(2), 0)?;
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
