//! The layout of an OME-TIFF.
//!
//! Its XML has a `Pixels` element for each image, with the sizes of Z, C and T and the order in which
//! they change. `TiffData` elements within it put runs of directories at places along these. The XML
//! may describe a set of files, of which only the planes in this one count.

use lamph_runtime::{BudgetVec, Context};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::directory::Directory;
use super::layout::{Axis, Layout, misfit};
use crate::Cause;
use crate::image::pixels::product;
use crate::limits::CONTENTS;

/// A plane's image, T, C and Z.
type Place = [usize; 4];
const AXES: [Axis; 4] = [Axis::Other, Axis::Time, Axis::Channel, Axis::Depth];
const CHANNEL: usize = 2;

/// A `TiffData` element, with what its `Pixels` say.
#[derive(Clone, Copy, Default)]
struct Run {
    /// The indices of T, C and Z in a [`Place`], the fastest first.
    order: [usize; 3],
    sizes: Place,
    first: Place,
    directory: usize,
    /// Unless the image or the file ends before.
    planes: usize,
}

impl Run {
    fn of_pixels(element: &BytesStart, image: usize) -> Option<Self> {
        let order = attribute(element, "DimensionOrder")?;
        let letters: [u8; 3] = order.strip_prefix("XY")?.as_bytes().try_into().ok()?;
        let [a, b, c] = letters.map(|letter| b"-TCZ".iter().position(|&own| own == letter));
        let [t, channels, z] = ["SizeT", "SizeC", "SizeZ"].map(|name| number(element, name));
        Some(Self {
            order: [a?, b?, c?],
            sizes: [1, t?, channels?, z?],
            first: [image, 0, 0, 0],
            directory: 0,
            planes: usize::MAX,
        })
    }

    fn with_data(self, element: &BytesStart) -> Self {
        let [t, c, z] =
            ["FirstT", "FirstC", "FirstZ"].map(|name| number(element, name).unwrap_or(0));
        let directory = number(element, "IFD");
        let planes = number(element, "PlaneCount").or_else(|| number(element, "NumPlanes"));
        Self {
            first: [self.first[0], t, c, z],
            directory: directory.unwrap_or(0),
            planes: planes.unwrap_or(if directory.is_some() { 1 } else { usize::MAX }),
            ..self
        }
    }

    /// The directory and the place of each plane.
    fn planes(self) -> impl Iterator<Item = (usize, Place)> {
        let next = move |&(mut place): &Place| {
            for axis in self.order {
                if place[axis].saturating_add(1) < self.sizes[axis] {
                    place[axis] += 1;
                    return Some(place);
                }
                place[axis] = 0;
            }
            None
        };
        (self.directory..usize::MAX)
            .zip(std::iter::successors(Some(self.first), next))
            .take(self.planes)
    }
}

pub(super) fn layout(xml: &str, pages: &[Directory], context: &Context) -> Result<Layout, Cause> {
    // One page is one image, even if it kept the XML of the stack that it was taken from.
    let runs = if pages.len() > 1 { runs(xml, context)? } else { None };
    // The axes may be in a companion file.
    let Some(runs) = runs.filter(|runs| !runs.is_empty()) else {
        return Ok(Layout::new([(Axis::Other, pages.len())]));
    };
    let misfit = || misfit("OME", pages.len());
    let mut places = BudgetVec::filled(pages.len(), None, CONTENTS, context)?;
    for run in runs.iter() {
        let page = |directory| pages.binary_search_by_key(&directory, |page| page.index).ok();
        // An image that starts elsewhere is a thumbnail, or was never acquired.
        if page(run.directory).is_some() {
            for (directory, place) in run.planes() {
                if places[page(directory).ok_or_else(misfit)?].replace(place).is_some() {
                    return Err(misfit());
                }
            }
        }
    }
    let mut order = BudgetVec::collect(0..pages.len(), CONTENTS, context)?;
    order.sort_unstable_by_key(|&page| places[page]);
    let mut sizes = [0; 4];
    for (axis, size) in sizes.iter_mut().enumerate() {
        let values = places.iter().flatten().map(|place| place[axis]);
        let mut values = BudgetVec::collect(values, CONTENTS, context)?;
        values.sort_unstable();
        *size = values.chunk_by(usize::eq).count();
    }
    // Different places, as many as a grid of these sizes has, are that grid.
    let is_grid = product(sizes) == pages.len()
        && !places.contains(&None)
        && order.array_windows().all(|&[a, b]| places[a] != places[b]);
    let mut layout = Layout::new(AXES.into_iter().zip(sizes));
    layout.pages = Some(order);
    if is_grid { Ok(layout) } else { Err(misfit()) }
}

/// The runs in this file, or nothing if the XML does not make sense.
fn runs(xml: &str, context: &Context) -> Result<Option<BudgetVec<Run>>, Cause> {
    // The reader keeps the name and the place of each open element, in vectors that double.
    let _open = context.reserve(xml.len().saturating_mul(6), CONTENTS)?;
    let mut reader = Reader::from_str(xml);
    let mut runs = BudgetVec::new(CONTENTS, context);
    let mut own_id = None;
    let mut pixels = Run::default();
    let mut images = 0;
    let mut has_data = false;
    let mut has_channel = false;
    loop {
        let (element, has_content) = match reader.read_event() {
            Ok(Event::Start(element)) => (element, true),
            Ok(Event::Empty(element)) => (element, false),
            Ok(Event::Eof) => break,
            Ok(_) => continue,
            Err(_) => return Ok(None),
        };
        match element.local_name().as_ref() {
            "OME" => own_id = attribute(&element, "UUID"),
            "Pixels" => {
                let Some(run) = Run::of_pixels(&element, images) else { return Ok(None) };
                pixels = run;
                images += 1;
                has_channel = false;
            }
            // SizeC counts the colours of an RGB page too.
            "Channel" | "LogicalChannel" if !has_channel => {
                pixels.sizes[CHANNEL] /= number(&element, "SamplesPerPixel").unwrap_or(1).max(1);
                has_channel = true;
            }
            "TiffData" => {
                runs.push(pixels.with_data(&element))?;
                has_data = true;
            }
            // The file that holds the last run.
            "UUID" if has_content => {
                let Ok(id) = reader.read_text(element.name()) else { return Ok(None) };
                if own_id.as_ref().is_some_and(|own| own != id.trim()) {
                    runs.pop();
                }
            }
            // Lifetimes, angles or tiles that are folded into Z.
            "ModuloAlongZ" => return Ok(None),
            _ => {}
        }
    }
    if images == 1 && !has_data {
        runs.push(pixels)?;
    }
    Ok(Some(runs))
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    Some(element.try_get_attribute(name).ok()??.value.into_owned())
}

fn number(element: &BytesStart, name: &str) -> Option<usize> {
    attribute(element, name)?.trim().parse().ok()
}
