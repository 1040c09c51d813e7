//! Comparing groups. A verdict crosses to Python as JSON.

use lamph::statistics::Study;
use lamph::{CompareOptions, Computed, Error, InputKind, Sample, Verdict};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::answer::Parts;
use crate::arrays::{NewTable, Table, clouds, table};
use crate::memory::{Listed, OBJECT, RESULT, admit};
use crate::options::{Named, parameters, settings};
use crate::run::{OrRaise, run};

/// The name, label and unit of each sample; the settings of the diagrams; and the other options.
#[derive(FromPyObject)]
struct Request<'py>(Vec<(String, String, Option<String>)>, Named<'py>, Named<'py>);

impl Request<'_> {
    fn open(self) -> PyResult<(Vec<Sample>, CompareOptions)> {
        let Self(samples, of_diagrams, others) = self;
        let samples = samples.into_iter().map(|(name, label, unit)| Sample { name, label, unit });
        let settings = settings(&of_diagrams, InputKind::Points)?;
        Ok((samples.collect(), CompareOptions { settings, ..parameters(&others)? }))
    }
}

/// The JSON, the summary for a person, and whether there are too few units.
type Answer = (String, String, bool);

fn answer(verdict: Result<Verdict, Error>) -> PyResult<Answer> {
    let verdict = verdict.or_raise()?;
    let json = serde_json::to_string(&verdict)
        .map_err(|error| PyValueError::new_err(error.to_string()))?;
    Ok((json, verdict.to_string(), verdict.has_too_few()))
}

fn computed(diagrams: Listed<Parts<'_>>) -> PyResult<Vec<Computed>> {
    diagrams.0.into_iter().map(Parts::computed).collect()
}

/// With `diagrams`, those of the clouds that [`thin`] gave.
#[pyfunction]
fn compare(
    py: Python<'_>,
    tables: Listed<Table<'_>>,
    request: Request<'_>,
    diagrams: Option<Listed<Parts<'_>>>,
    progress: Option<&Bound<'_, PyAny>>,
) -> PyResult<Answer> {
    let (samples, options) = request.open()?;
    let clouds = clouds(&tables.0)?;
    let diagrams = diagrams.map(computed).transpose()?;
    answer(run(py, false, progress, |context| match &diagrams {
        None => lamph::compare(&clouds, &samples, &options, context),
        Some(diagrams) => Study::new(&clouds, &samples, &options)?.conclude(diagrams, context),
    })?)
}

#[pyfunction]
fn thin<'py>(
    py: Python<'py>,
    tables: Listed<Table<'py>>,
    request: Request<'py>,
) -> PyResult<Vec<NewTable<'py>>> {
    let (samples, options) = request.open()?;
    let clouds = clouds(&tables.0)?;
    let study = Study::new(&clouds, &samples, &options).or_raise()?;
    admit(study.draws(), OBJECT + size_of_val(study.draw(0).or_raise()?.coordinates()), RESULT)?;
    let draw = |draw| {
        let cloud = study.draw(draw).or_raise()?;
        Ok(table(py, cloud.coordinates().to_vec(), cloud.len(), cloud.dim()))
    };
    (0..study.draws()).map(draw).collect()
}

#[pyfunction]
fn compare_diagrams(
    py: Python<'_>,
    diagrams: Listed<Parts<'_>>,
    request: Request<'_>,
    progress: Option<&Bound<'_, PyAny>>,
) -> PyResult<Answer> {
    let (samples, options) = request.open()?;
    let diagrams = computed(diagrams)?;
    answer(run(py, false, progress, |context| {
        lamph::compare_diagrams(&diagrams, &samples, &options, context)
    })?)
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(compare, module)?)?;
    module.add_function(wrap_pyfunction!(thin, module)?)?;
    module.add_function(wrap_pyfunction!(compare_diagrams, module)?)
}
