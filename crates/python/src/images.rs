//! Diagrams of images.

use lamph::filtrations::{LevelSets, Pixels};
use lamph::{Context, Diagram, Error, Image, Options};
use numpy::{PyArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::arrays::NewTable;
use crate::collections::entries_in_place;
use crate::diagrams::dimensions;
use crate::options::Settings;
use crate::run::{OrRaise, each_or_raise, run};

type Array<'py> = Bound<'py, PyArrayDyn<f64>>;

/// The pixels of the largest image that is sure to take a few milliseconds at most.
const BRIEF: usize = 1 << 14;

/// How an array is read as an image: the keywords `superlevel` and `vertices`.
#[derive(Clone, Copy, FromPyObject)]
struct Reading(bool, bool);

impl Reading {
    fn diagram(
        self,
        (values, shape): (&[f64], &[usize]),
        options: &Options,
        context: &Context,
    ) -> Result<Diagram, Error> {
        let Self(superlevel, vertices) = self;
        let image = Image::new(values, shape)?
            .with_level_sets(if superlevel { LevelSets::Superlevel } else { LevelSets::Sublevel })
            .with_pixels(if vertices { Pixels::Vertices } else { Pixels::TopCells });
        lamph::diagram_from_image(&image, options, context)
    }
}

fn pixels<'a>(array: &'a Array<'_>) -> PyResult<(&'a [f64], &'a [usize])> {
    Ok((entries_in_place(array)?, array.shape()))
}

#[pyfunction]
fn diagram_from_image<'py>(
    image: Array<'py>,
    reading: Reading,
    settings: Settings<'py>,
    progress: Option<&Bound<'py, PyAny>>,
) -> PyResult<Vec<NewTable<'py>>> {
    let (py, pixels, options) = (image.py(), pixels(&image)?, settings.options()?);
    let diagram = run(py, image.len() <= BRIEF, progress, |context| {
        reading.diagram(pixels, &options, context)
    })?;
    Ok(dimensions(py, diagram.or_raise()?))
}

#[pyfunction]
fn diagrams_from_images<'py>(
    py: Python<'py>,
    images: Vec<Array<'py>>,
    reading: Reading,
    settings: Settings<'py>,
    progress: Option<&Bound<'py, PyAny>>,
) -> PyResult<Vec<Vec<NewTable<'py>>>> {
    let images = images.iter().map(pixels).collect::<PyResult<Vec<_>>>()?;
    let options = settings.options()?;
    let results = run(py, false, progress, |context| {
        lamph::batch(&images, context, |&image, context| {
            let diagram = || reading.diagram(image, &options, context);
            if image.0.len() <= BRIEF { lamph::runtime::sequentially(diagram) } else { diagram() }
        })
    })?;
    let diagrams = each_or_raise("image", 0, results)?;
    Ok(diagrams.into_iter().map(|diagram| dimensions(py, diagram)).collect())
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(diagram_from_image, module)?)?;
    module.add_function(wrap_pyfunction!(diagrams_from_images, module)?)
}
