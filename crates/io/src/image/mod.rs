//! Images and volumes, as arrays of grey values.

mod jpeg;
mod pixels;
mod png;
mod tiff;

use crate::{Array, Cause, Content, Error, Source, TableOptions, npy, table};

/// Reads a PNG, JPEG or TIFF image, a `.npy` array or a text table as an array of grey values.
///
/// An image has the shape `[rows, columns]`, and a TIFF of several slices `[slices, rows, columns]`.
/// Values are the stored ones, neither scaled nor inverted. Colour becomes luma: 0.299 R + 0.587 G +
/// 0.114 B.
///
/// # Errors
///
/// If the file is damaged, has no single grey value a pixel (CMYK, transparent parts), says that its
/// pages are time points or channels, or is beyond the memory budget or the [`limits`](crate::limits).
///
/// ```
/// use lamph_io::{Source, TableOptions, read_image};
///
/// let image = read_image(&Source::new("ring.txt", "5 5 5\n5 9 5\n"), &TableOptions::default())?;
/// assert_eq!(image.shape, [2, 3]);
/// # Ok::<(), lamph_io::Error>(())
/// ```
pub fn read_image(source: &Source, options: &TableOptions) -> Result<Array, Error> {
    read(source, options, Wanted::One)
}

/// Reads what [`read_image`] does, as separate images along the first axis.
///
/// These are the time points, channels or positions of a TIFF that has them, each an image or a
/// volume. Otherwise they are the pages, or the first axis of an array.
///
/// # Errors
///
/// As [`read_image`]; if there is only one image; or if two axes are not space, such as time and
/// channels.
pub fn read_image_stack(source: &Source, options: &TableOptions) -> Result<Array, Error> {
    let array = read(source, options, Wanted::Stack)?;
    source.parse(|_| match array.shape.len() {
        3.. if !array.values.is_empty() => Ok(array),
        _ => {
            let wanted = "that is not a stack; leave out `stack`";
            Err(Cause::Shape { shape: array.shape, wanted }.into())
        }
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    /// An image or a volume.
    One,
    /// Separate images or volumes.
    Stack,
}

fn read(source: &Source, options: &TableOptions, wanted: Wanted) -> Result<Array, Error> {
    let bytes = source.bytes();
    source.parse(|context| match source.content() {
        Content::Png => Ok(png::read(bytes, context)?),
        Content::Jpeg => Ok(jpeg::read(bytes, context)?),
        Content::Tiff => Ok(tiff::read(bytes, wanted, context)?),
        Content::Npy => Ok(npy::parse(bytes, context)?),
        _ => table::read_pixels(source, options, context),
    })
}

fn unsupported(found: impl Into<String>, remedy: &'static str) -> Cause {
    Cause::Unsupported { found: found.into(), remedy }
}
