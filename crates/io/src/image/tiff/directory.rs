//! The directories of a TIFF, read in place: no count in the file makes anything allocate.

use lamph_runtime::{BudgetVec, Context};
use tiff::tags::Tag;

use super::damaged;
use crate::Cause;
use crate::limits::CONTENTS;

#[derive(Clone, Copy)]
pub(super) struct File<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) is_big_endian: bool,
    /// The bytes of an offset or a count: 4, or 8 in a BigTIFF.
    word: usize,
}

impl<'a> File<'a> {
    pub(super) fn slice(self, start: usize, len: usize) -> Result<&'a [u8], Cause> {
        let slice = self.bytes.get(start..).and_then(|rest| rest.get(..len));
        slice.ok_or_else(|| damaged("it points past its end, so it may have been cut short"))
    }

    /// An unsigned number of up to 8 bytes.
    fn number(self, bytes: &[u8]) -> usize {
        let append = |high: u64, &low: &u8| high << 8 | u64::from(low);
        let number = match self.is_big_endian {
            true => bytes.iter().fold(0, append),
            false => bytes.iter().rfold(0, append),
        };
        number.try_into().unwrap_or(usize::MAX)
    }

    /// An entry is a tag and a type of 2 bytes each, a count, and the values or their offset.
    fn entry_bytes(self) -> usize {
        4 + 2 * self.word
    }
}

/// The tags of one page.
#[derive(Clone, Copy)]
pub(super) struct Directory<'a> {
    pub(super) file: File<'a>,
    /// Its place in the chain.
    pub(super) index: usize,
    entries: &'a [u8],
}

impl<'a> Directory<'a> {
    /// The whole chain, which has at least one.
    pub(super) fn all(bytes: &'a [u8], context: &Context) -> Result<BudgetVec<Self>, Cause> {
        let is_big_tiff = matches!(bytes, [_, _, b'+', ..] | [_, _, _, b'+', ..]);
        let (word, count_bytes) = if is_big_tiff { (8, 8) } else { (4, 2) };
        let file = File { bytes, is_big_endian: bytes.starts_with(b"MM"), word };
        let mut directories = BudgetVec::new(CONTENTS, context);
        let mut start = file.number(file.slice(word, word)?);
        // Directories do not overlap, so together they are no longer than the file.
        let mut room = bytes.len();
        while start != 0 {
            let count = file.number(file.slice(start, count_bytes)?);
            let entries =
                file.slice(start + count_bytes, count.saturating_mul(file.entry_bytes()))?;
            directories.push(Self { file, index: directories.len(), entries })?;
            let len = count_bytes + entries.len();
            room =
                room.checked_sub(len).ok_or_else(|| damaged("its pages go round in a circle"))?;
            start = file.number(file.slice(start + len, word)?);
        }
        if directories.is_empty() { Err(damaged("it has no pages")) } else { Ok(directories) }
    }

    /// Every field with this tag. Some programs write two descriptions.
    pub(super) fn fields(self, tag: Tag) -> impl Iterator<Item = Result<Field<'a>, Cause>> {
        let file = self.file;
        let entries = self.entries.chunks_exact(file.entry_bytes());
        let has_tag = move |entry: &&[u8]| file.number(&entry[..2]) == usize::from(tag.to_u16());
        entries.filter(has_tag).map(move |entry| {
            let size = match file.number(&entry[2..4]) {
                3 | 8 => 2,                 // SHORT, SSHORT
                4 | 9 | 11 | 13 => 4,       // LONG, SLONG, FLOAT, IFD
                5 | 10 | 12 | 16..=18 => 8, // the rationals, DOUBLE, and BigTIFF's own
                _ => 1,
            };
            let (count, value) = entry[4..].split_at(file.word);
            let len = file.number(count).saturating_mul(size);
            let bytes = value.get(..len).map_or_else(|| file.slice(file.number(value), len), Ok)?;
            Ok(Field { file, bytes, size })
        })
    }

    pub(super) fn field(self, tag: Tag) -> Result<Option<Field<'a>>, Cause> {
        self.fields(tag).next().transpose()
    }

    /// The first value of a field.
    pub(super) fn number(self, tag: Tag) -> Result<Option<usize>, Cause> {
        Ok(self.field(tag)?.and_then(|field| field.get(0)))
    }

    /// The value of a field that must be there, and not 0.
    pub(super) fn size(self, tag: Tag) -> Result<usize, Cause> {
        self.number(tag)?
            .filter(|&size| size > 0)
            .ok_or_else(|| damaged(format!("it has no {tag:?}")))
    }
}

/// The values of a tag.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    file: File<'a>,
    pub(super) bytes: &'a [u8],
    /// The bytes of one value.
    size: usize,
}

impl Field<'_> {
    pub(super) fn numbers(self) -> impl ExactSizeIterator<Item = usize> {
        self.bytes.chunks_exact(self.size).map(move |bytes| self.file.number(bytes))
    }

    pub(super) fn get(self, index: usize) -> Option<usize> {
        self.bytes.chunks_exact(self.size).nth(index).map(|bytes| self.file.number(bytes))
    }
}
