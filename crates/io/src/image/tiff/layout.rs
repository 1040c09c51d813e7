//! The axes along which the pages of a TIFF lie.

use lamph_runtime::BudgetVec;

use crate::Cause;
use crate::image::pixels::product;
use crate::image::{Wanted, unsupported};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Axis {
    /// Z, or an axis of which nothing is said.
    Depth,
    Time,
    Channel,
    /// Positions, angles, or whatever else is not known to be space.
    Other,
}

pub(super) struct Layout {
    /// The axes that are longer than 1, with their lengths, the slowest first.
    axes: Vec<(Axis, usize)>,
    /// The page at each place along those, if the pages are not simply in that order.
    pub(super) pages: Option<BudgetVec<usize>>,
    /// Whether the file was written as an array of measurements, whose palette is only for show.
    pub(super) is_described: bool,
}

impl Layout {
    pub(super) fn new(axes: impl IntoIterator<Item = (Axis, usize)>) -> Self {
        let axes = axes.into_iter().filter(|&(_, len)| len != 1).collect();
        Self { axes, pages: None, is_described: true }
    }

    pub(super) fn planes(&self) -> usize {
        product(self.axes.iter().map(|&(_, len)| len))
    }

    /// The layout of `count` such series, one after the other.
    pub(super) fn repeated(self, count: usize) -> Self {
        let axis = if self.axes.is_empty() { Axis::Depth } else { Axis::Other };
        Self::new([(axis, count)].into_iter().chain(self.axes))
    }

    /// The numbers of slices and of volumes, if the file has all the first slices first.
    fn interleaving(&self) -> Option<(usize, usize)> {
        match self.axes[..] {
            [(Axis::Depth, slices), (axis, volumes)] if axis != Axis::Depth => {
                Some((slices, volumes))
            }
            _ => None,
        }
    }

    /// The shape of the array, in which the axes of space come last.
    pub(super) fn shape(&self, page: [usize; 2], wanted: Wanted) -> Result<Vec<usize>, Cause> {
        let mut axes = self.axes.clone();
        if self.interleaving().is_some() {
            axes.reverse();
        }
        let shape = axes.iter().map(|&(_, len)| len).chain(page).collect();
        let separate = match axes[..] {
            [] | [(Axis::Depth, _)] => return Ok(shape),
            [(axis, _)] | [(axis, _), (Axis::Depth, _)] => axis,
            _ => {
                let names: Vec<_> = axes.iter().take(8).map(describe).collect();
                let found = format!("a TIFF of {}", names.join(" x "));
                return Err(unsupported(found, "split it, and save one channel of one position"));
            }
        };
        let wanted = match separate {
            _ if wanted == Wanted::Stack => return Ok(shape),
            Axis::Time => {
                "its first axis is time; add `stack` for a diagram of each time point, or save \
                 them as slices if they are a volume"
            }
            Axis::Channel => {
                "its first axis is channels; add `stack` for a diagram of each, or split the \
                 channels and save one"
            }
            Axis::Depth | Axis::Other => {
                "its first axis is not known to be space; add `stack` for a diagram of each image \
                 along it"
            }
        };
        Err(Cause::Shape { shape, wanted })
    }

    /// The page that holds a plane of that array.
    pub(super) fn page(&self, plane: usize) -> usize {
        let place = match self.interleaving() {
            Some((slices, volumes)) => plane % slices * volumes + plane / slices,
            None => plane,
        };
        self.pages.as_ref().map_or(place, |pages| pages[place])
    }
}

fn describe(&(axis, len): &(Axis, usize)) -> String {
    let noun = match axis {
        Axis::Depth => "slices",
        Axis::Time => "time points",
        Axis::Channel => "channels",
        Axis::Other => "series",
    };
    format!("{len} {noun}")
}

/// The error for a description that does not tell where each of the file's pages belongs.
pub(super) fn misfit(program: &str, pages: usize) -> Cause {
    let pages = if pages == 1 { "one page".into() } else { format!("{pages} pages") };
    let found = format!("a TIFF whose {program} description does not fit its {pages} as one array");
    unsupported(found, "if it was not cut short, save one series of it as a new file")
}
