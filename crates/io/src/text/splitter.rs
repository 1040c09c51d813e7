//! CSV readers that are used again. To build one takes longer than to read a small file, and
//! `csv_core`'s clones are incomplete.

use std::cell::RefCell;

use csv_core::{Reader, ReaderBuilder};

thread_local! {
    /// Readers at rest, each with its delimiter. There are only as many as were ever in use at once.
    static SPARE: RefCell<Vec<(u8, Reader)>> = const { RefCell::new(Vec::new()) };
}

/// A reader that is taken when it is first needed, and given back when this is dropped.
pub(super) struct Splitter {
    delimiter: u8,
    reader: Option<Reader>,
}

impl Splitter {
    pub(super) fn new(delimiter: u8) -> Self {
        Self { delimiter, reader: None }
    }

    #[inline]
    pub(super) fn reader(&mut self) -> &mut Reader {
        self.reader.get_or_insert_with(|| take(self.delimiter))
    }
}

#[cold]
fn take(delimiter: u8) -> Reader {
    let spare = SPARE.with_borrow_mut(|spare| {
        let at = spare.iter().position(|(own, _)| *own == delimiter)?;
        Some(spare.swap_remove(at).1)
    });
    spare.unwrap_or_else(|| ReaderBuilder::new().delimiter(delimiter).build())
}

impl Drop for Splitter {
    fn drop(&mut self) {
        if let Some(mut reader) = self.reader.take() {
            reader.reset();
            SPARE.with_borrow_mut(|spare| spare.push((self.delimiter, reader)));
        }
    }
}
