//! What the program that wrote a TIFF says about its pages.

use lamph_runtime::Context;
use serde::Deserialize;
use tiff::tags::Tag;

use super::directory::Directory;
use super::layout::{Axis, Layout, misfit};
use super::ome;
use super::page::Page;
use crate::Cause;
use crate::image::pixels::product;
use crate::image::unsupported;
use crate::limits::CONTENTS;

/// The layout of the full `pages`, the `first` of which is given. `head` is the file's first
/// directory, which may be a thumbnail.
///
/// It has a plane for each page, or there is one page that [can repeat](Page::can_repeat) so often.
pub(super) fn layout(
    head: &Directory,
    pages: &[Directory],
    first: &Page,
    context: &Context,
) -> Result<Layout, Cause> {
    refuse_private_axes(*head)?;
    let count = pages.len();
    // The first page's own description comes first: that of a thumbnail may be about itself alone.
    let holders = [pages[0]].into_iter().chain((pages[0].index > 0).then_some(*head));
    for field in holders.flat_map(|holder| holder.fields(Tag::ImageDescription)) {
        let bytes = field?.bytes;
        // A byte that is not UTF-8 becomes three.
        let _copy = context.reserve(bytes.len().saturating_mul(3), CONTENTS)?;
        let text = String::from_utf8_lossy(bytes);
        let text = text.trim_end_matches('\0').trim();
        let (program, layout) = if text.starts_with("ImageJ=") || text.starts_with("SCIFIO=") {
            ("ImageJ", imagej(text, first, count))
        } else if text.contains("openmicroscopy.org/") {
            return ome::layout(text, pages, context);
        } else if text.contains("<PerkinElmer-QPI-ImageDescription") {
            return Ok(Layout::new([(Axis::Channel, count)]));
        } else if let Some(shaped) = Shaped::parse(text, context)? {
            ("tifffile", shaped.layout(first)?)
        } else {
            continue;
        };
        let layout = layout.unwrap_or_else(|| Layout::new([(Axis::Other, count)]));
        let planes = layout.planes();
        if planes == count || count == 1 && planes > 1 && first.can_repeat(planes) {
            return Ok(layout);
        }
        // Appending to a file starts a series with a description of its own.
        let is_alike = |page: &Directory| {
            page.fields(Tag::ImageDescription).flatten().any(|field| field.bytes == bytes)
        };
        if planes == 1 || count.is_multiple_of(planes) && pages.iter().step_by(planes).all(is_alike)
        {
            return Ok(layout.repeated(count / planes));
        }
        return Err(misfit(program, count));
    }
    let mut plain = Layout::new([(Axis::Depth, count)]);
    plain.is_described = false;
    Ok(plain)
}

/// Microscopes' formats that pass for TIFF, but keep their axes in tags of their own.
fn refuse_private_axes(head: Directory) -> Result<(), Cause> {
    /// It has a value for each plane.
    const METAMORPH_PLANES: Tag = Tag::Unknown(33629);
    const ZEISS_INFO: Tag = Tag::Unknown(34412);
    let found = if head.field(METAMORPH_PLANES)?.is_some_and(|field| field.numbers().len() > 1) {
        "a MetaMorph stack (STK)"
    } else if head.field(ZEISS_INFO)?.is_some() {
        "a Zeiss LSM file"
    } else {
        return Ok(());
    };
    Err(unsupported(found, "open it in Fiji, and save it as TIFF"))
}

/// From lines such as `slices=5`. Channels change fastest, and time slowest.
fn imagej(text: &str, first: &Page, pages: usize) -> Option<Layout> {
    let value = |key| text.lines().find_map(|line| line.strip_prefix(key)).map(str::trim);
    let size = |key| value(key).map_or(Some(1), |size| size.parse::<usize>().ok());
    let (slices, frames) = (size("slices=")?, size("frames=")?);
    let channels = match size("channels=")? {
        1 if [slices, frames] == [1, 1] => {
            return Some(Layout::new([(Axis::Depth, size("images=")?)]));
        }
        // Bio-Formats counts the colours of RGB pages.
        colours if colours == first.bands.len() && product([slices, frames]) == pages => 1,
        channels => channels,
    };
    let order = value("order=").filter(|order| order.len() == 3).unwrap_or("czt");
    let axis = |letter| match letter {
        'c' => Some((Axis::Channel, channels)),
        'z' => Some((Axis::Depth, slices)),
        't' => Some((Axis::Time, frames)),
        _ => None,
    };
    order.to_lowercase().chars().rev().map(axis).collect::<Option<Vec<_>>>().map(Layout::new)
}

/// The array that tifffile was given.
#[derive(Deserialize)]
struct Shaped {
    shape: Vec<usize>,
    /// A letter for each axis.
    #[serde(default)]
    axes: String,
}

impl Shaped {
    fn parse(text: &str, context: &Context) -> Result<Option<Self>, Cause> {
        // Each number of the shape takes a comma, and a place in a few vectors.
        context.admit(text.matches(',').count().saturating_mul(64), CONTENTS)?;
        Ok(match text.strip_prefix("shape=(") {
            // As its early versions wrote it.
            Some(tuple) => {
                let sizes = tuple.split([',', ')']).map(str::trim).filter(|size| !size.is_empty());
                let shape = sizes.map(|size| size.parse().ok()).collect::<Option<_>>();
                shape.map(|shape| Self { shape, axes: String::new() })
            }
            None => serde_json::from_str(text).ok(),
        })
    }

    /// The axes that are left of those within a page, if its last ones make up a page.
    fn layout(&self, page: &Page) -> Result<Option<Layout>, Cause> {
        let in_page = product(page.shape.into_iter().chain([page.bands.len()]));
        let mut outer = &self.shape[..];
        let mut inner = 1;
        while inner < in_page
            && let Some(&len) = outer.split_off_last()
        {
            inner = inner.saturating_mul(len);
        }
        let letter = |index| self.axes.as_bytes().get(index).map(u8::to_ascii_uppercase);
        // Unless it is told otherwise, tifffile takes an axis of 3 or 4 before the rows for colours.
        if page.is_planar && matches!(letter(outer.len()), Some(b'Z' | b'T' | b'C')) {
            let found = "a TIFF whose slices, time points or channels are stored as colours";
            return Err(unsupported(found, "save it with tifffile's photometric=\"minisblack\""));
        }
        let axis = |index| match letter(index) {
            // Q is "unknown", and I a sequence of pages.
            None | Some(b'Z' | b'Q' | b'I' | b'X' | b'Y') => Axis::Depth,
            Some(b'T') => Axis::Time,
            Some(b'C' | b'S') => Axis::Channel,
            Some(_) => Axis::Other,
        };
        // Channels that come last, as in YXC, make a grey page of each row.
        let is_picture = |index| self.shape[index] == 1 || axis(index) == Axis::Depth;
        if page.bands.len() == 1 && !(outer.len()..self.shape.len()).all(is_picture) {
            let found = format!("a TIFF with the axes {}", crate::error::excerpt(&self.axes));
            return Err(unsupported(found, "save it with Y and X as its last axes"));
        }
        let axes = outer.iter().enumerate().map(|(index, &len)| (axis(index), len));
        Ok((inner == in_page).then(|| Layout::new(axes)))
    }
}
