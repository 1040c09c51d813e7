//! Splits text into rows and fields, without copying.

use std::borrow::Cow;
use std::ops::Range;
use std::slice::ChunksExactMut;

use serde::{Deserialize, Serialize};

use super::digits::plain_number;
use super::{Decimal, is_number};
use crate::error::Fault;
use crate::{Cause, limits};

/// What separates the fields of a row. In words: `comma`, `semicolon`, `tab` or `space`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Delimiter {
    /// A comma.
    Comma,
    /// A semicolon.
    Semicolon,
    /// A tab.
    Tab,
    /// Any run of spaces and tabs.
    #[serde(rename = "space")]
    Spaces,
}

impl Delimiter {
    fn byte(self) -> u8 {
        match self {
            Self::Comma => b',',
            Self::Semicolon => b';',
            Self::Tab => b'\t',
            Self::Spaces => b' ',
        }
    }
}

/// The fields of one row, without their padding and outer quotes.
#[derive(Debug, Clone, Default)]
pub(crate) struct Row<'a> {
    pub(crate) line: usize,
    pub(crate) fields: Vec<&'a str>,
    pub(crate) starts_quoted: bool,
}

impl Row<'_> {
    /// The number of fields, less the empty ones at the end.
    pub(crate) fn filled(&self) -> usize {
        self.fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
    }

    pub(crate) fn has_number(&self) -> bool {
        self.fields.iter().any(|field| is_number(field))
    }
}

/// The text of a field in which quotes were doubled.
pub(crate) fn unquote(field: &str) -> Cow<'_, str> {
    if field.contains('"') { field.replace("\"\"", "\"").into() } else { field.into() }
}

/// A place in a text. It passes over blank lines and comments; lines end in LF, CRLF or CR.
#[derive(Debug, Clone)]
pub(crate) struct Scanner<'a> {
    text: &'a str,
    at: usize,
    line: usize,
    delimiter: Delimiter,
    /// The last comment passed, without its `#`.
    pub(crate) comment: Option<&'a str>,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(text: &'a str, delimiter: Delimiter) -> Self {
        Self { text, at: 0, line: 1, delimiter, comment: None }
    }

    pub(crate) fn delimiter(&self) -> Delimiter {
        self.delimiter
    }

    /// The text that has not been read.
    pub(crate) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Reads the next row that has something in it. Returns false at the end of the text.
    pub(crate) fn read(&mut self, row: &mut Row<'a>) -> Result<bool, Fault> {
        while let Some(line) = self.start_row() {
            row.line = line;
            row.starts_quoted = self.peek() == Some(b'"');
            row.fields.clear();
            loop {
                let (field, last) = self.field()?;
                row.fields.push(field);
                if last {
                    break;
                } else if row.fields.len() == limits::COLUMNS {
                    return Err(
                        Cause::TooLarge { limit: limits::COLUMNS, unit: "columns" }.at(line)
                    );
                }
            }
            if row.filled() > 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The fast path of [`read`](Self::read), for rows on consecutive lines that have one field for
    /// each of `slots`, and a plain number wherever that names a place in a row of `block`. It stops
    /// before any other row, and returns the lines that it read.
    #[inline(never)]
    pub(crate) fn read_plain(
        &mut self,
        slots: &[Option<usize>],
        decimal: Decimal,
        block: ChunksExactMut<f64>,
    ) -> Range<usize> {
        // A copy can stay in registers.
        let mut scanner = self.clone();
        for values in block {
            let Some(end) = scanner.plain_row(slots, decimal, values) else { break };
            scanner.at = end;
            scanner.end_line();
        }
        std::mem::replace(self, scanner).line..self.line
    }

    /// Where the row ends, if it is plain.
    #[inline(always)]
    fn plain_row(
        &self,
        slots: &[Option<usize>],
        decimal: Decimal,
        values: &mut [f64],
    ) -> Option<usize> {
        let (bytes, delimiter) = (self.text.as_bytes(), self.delimiter.byte());
        let spaces = self.delimiter == Delimiter::Spaces;
        let mark = if decimal == Decimal::Comma { b',' } else { b'.' };
        if mark == delimiter
            || matches!(self.peek()?, b'#' | b'`' | b' ' | b'\t') && slots[0].is_none()
        {
            return None;
        }
        let mut at = self.at;
        for (column, slot) in slots.iter().enumerate() {
            if column > 0 {
                (bytes[at] == delimiter).then_some(())?;
                at += 1;
            }
            while *bytes.get(at)? == b' ' {
                at += 1;
            }
            if let &Some(slot) = slot {
                (values[slot], at) = plain_number(bytes, at, mark)?;
            } else if bytes[at] == b'"' {
                at += bytes[at + 1..]
                    .iter()
                    .position(|&byte| matches!(byte, b'"' | b'\n' | b'\r'))?
                    + 2;
                (bytes[at - 1] == b'"' && at < bytes.len()).then_some(())?;
            } else {
                // Tabs and line ends are below the space; whatever else is goes the slow way too.
                let len = bytes[at..].iter().position(|&byte| byte == delimiter || byte < b' ')?;
                (!spaces || len > 0 && bytes[at] != b'#').then_some(())?;
                at += len;
            }
        }
        matches!(bytes[at], b'\n' | b'\r').then_some(at)
    }

    /// The next row, for callers that read only a few.
    pub(crate) fn next_row(&mut self) -> Result<Option<Row<'a>>, Fault> {
        let mut row = Row::default();
        Ok(self.read(&mut row)?.then_some(row))
    }

    /// Moves to the first field of the next row, and returns its line.
    #[inline]
    pub(crate) fn start_row(&mut self) -> Option<usize> {
        loop {
            self.skip_padding();
            match self.peek()? {
                b'\n' | b'\r' => self.end_line(),
                b'#' if self.at_comment() => self.comment = Some(&self.skip_line()[1..]),
                b'`' if self.rest().starts_with("```") => _ = self.skip_line(),
                _ => return Some(self.line),
            }
        }
    }

    /// The next field, and whether it ends its row.
    #[inline]
    pub(crate) fn field(&mut self) -> Result<(&'a str, bool), Fault> {
        self.skip_padding();
        let field = if self.peek() == Some(b'"') { self.quoted()? } else { self.bare() };
        self.skip_padding();
        let spaces = self.delimiter == Delimiter::Spaces;
        if spaces && self.rest().starts_with("# ") {
            self.skip_line();
        }
        let last = matches!(self.peek(), None | Some(b'\n' | b'\r'));
        if last {
            self.end_line();
        } else if !spaces {
            self.at += 1;
        }
        Ok((field, last))
    }

    #[inline]
    fn bare(&mut self) -> &'a str {
        let delimiter = self.delimiter.byte();
        let other = if self.delimiter == Delimiter::Spaces { b'\t' } else { delimiter };
        let rest = self.rest();
        let ends = |byte| byte == delimiter || byte == other || byte == b'\n' || byte == b'\r';
        let len = rest.bytes().position(ends).unwrap_or(rest.len());
        self.at += len;
        rest[..len].trim_ascii_end()
    }

    fn quoted(&mut self) -> Result<&'a str, Fault> {
        let line = self.line;
        let start = self.at + 1;
        while self.peek() == Some(b'"') {
            self.at += 1;
            self.at += self.rest().find('"').ok_or_else(|| Cause::OpenQuote.at(line))? + 1;
        }
        let field = &self.text[start..self.at - 1];
        let end = self.at;
        self.skip_padding();
        let separated = match self.peek() {
            None | Some(b'\n' | b'\r') => true,
            Some(_) if self.delimiter == Delimiter::Spaces => self.at > end,
            Some(byte) => byte == self.delimiter.byte(),
        };
        if !separated {
            return Err(Cause::OpenQuote.at(line));
        }
        self.line += field.bytes().filter(|&byte| byte == b'\n').count();
        Ok(field)
    }

    /// Not every `#` starts a comment: to drop the row `#N/A,3` or `#ff0000,1,2` would lose a
    /// point unnoticed, and `#,x,y` is a header.
    fn at_comment(&self) -> bool {
        let line = self.rest()[1..].split(['\n', '\r']).next().unwrap_or_default();
        let mut fields = line.split(char::from(self.delimiter.byte()));
        let first = fields.next().unwrap_or_default();
        let spreadsheet_error = first == "N/A"
            || first.ends_with(['!', '?'])
                && !first.contains(|c: char| c.is_lowercase() || c == ' ');
        if spreadsheet_error {
            false
        } else if self.delimiter == Delimiter::Spaces {
            true
        } else if first.is_empty() {
            line.is_empty() || self.delimiter == Delimiter::Tab
        } else {
            first.starts_with([' ', '#']) || is_number(first) || !fields.any(is_number)
        }
    }

    #[inline]
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline]
    fn skip_padding(&mut self) {
        while self.peek() == Some(b' ')
            || self.peek() == Some(b'\t') && self.delimiter != Delimiter::Tab
        {
            self.at += 1;
        }
    }

    /// Moves to the end of the line, and returns what it passed.
    fn skip_line(&mut self) -> &'a str {
        let line = self.rest().split(['\n', '\r']).next().unwrap_or_default();
        self.at += line.len();
        line
    }

    #[inline]
    fn end_line(&mut self) {
        self.at += usize::from(self.peek() == Some(b'\r'));
        self.at += usize::from(self.peek() == Some(b'\n'));
        self.line += 1;
    }
}
