//! TIFF and BigTIFF images, volumes and stacks.
//!
//! A file is a chain of [directories](directory), each of which describes a [page] that is stored in
//! [chunks](chunk): strips or tiles. TIFF itself does not say what the pages are to each other. That
//! [layout] comes from a [description] in the first of them.
//!
//! The tiff crate only decompresses chunks. Given a whole file, it inverts WhiteIsZero values, refuses
//! palettes, misplaces planar tiles, and allocates outside the budget whatever a tag asks for.

mod chunk;
mod description;
mod directory;
mod layout;
mod ome;
mod page;

use lamph_runtime::{BudgetVec, Context};
use tiff::tags::Tag;

use self::directory::Directory;
use self::page::Page;
use super::pixels::{array, blank};
use super::{Wanted, unsupported};
use crate::limits::CONTENTS;
use crate::{Array, Cause};

pub(super) fn read(bytes: &[u8], wanted: Wanted, context: &Context) -> Result<Array, Cause> {
    let directories = Directory::all(bytes, context)?;
    let pages = full_pages(&directories, context)?;
    let first = Page::new(pages[0])?;
    let layout = description::layout(&directories[0], &pages, &first, context)?;
    let shape = layout.shape(first.shape, wanted)?;
    let mut grey = blank(&shape, bytes.len(), context)?;
    for (index, plane) in grey.chunks_mut(first.shape[0] * first.shape[1]).enumerate() {
        let number = layout.page(index);
        let page =
            if pages.len() == 1 { first.following(number) } else { Page::new(pages[number])? };
        if page.shape != first.shape {
            let [a, b] = [first.shape, page.shape].map(|[rows, width]| format!("{width} x {rows}"));
            let found = format!("a TIFF whose pages differ in size, as {a} and {b} do,");
            return Err(unsupported(found, "save one image or one level of it"));
        }
        page.read(plane, context)?;
        if !layout.is_described {
            page.apply_palette(plane)?;
        }
    }
    Ok(array(&shape, grey))
}

/// The pages other than thumbnails, lower levels of a pyramid and masks. There is at least one.
fn full_pages<'a>(
    directories: &[Directory<'a>],
    context: &Context,
) -> Result<BudgetVec<Directory<'a>>, Cause> {
    const REDUCED_OR_MASK: usize = 0b101;
    const OLD_REDUCED: usize = 2;
    let mut pages = BudgetVec::new(CONTENTS, context);
    for &directory in directories {
        if directory.number(Tag::NewSubfileType)?.unwrap_or(0) & REDUCED_OR_MASK == 0
            && directory.number(Tag::SubfileType)? != Some(OLD_REDUCED)
        {
            pages.push(directory)?;
        }
    }
    if pages.is_empty() {
        if directories[0].field(Tag::SubIfd)?.is_some() {
            let found = "a TIFF that keeps its image behind a thumbnail, as cameras' raw files do,";
            return Err(unsupported(found, "export the image as a plain TIFF"));
        }
        // A level that was cut out of a pyramid keeps its mark.
        pages.extend_from_slice(directories)?;
    }
    Ok(pages)
}

fn damaged(reason: impl ToString) -> Cause {
    Cause::damaged("TIFF", reason)
}
