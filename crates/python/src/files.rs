//! Files and folders of diagrams.

use std::path::PathBuf;

use lamph::MayHalt;
use lamph_io::{
    Cause, ReadOptions, Search, find_files, read_collection, save_diagram, save_diagrams,
    write_atomically,
};
use pyo3::prelude::*;

use crate::answer::{Answer, Parts};
use crate::memory::{INPUT, Listed, OBJECT, admit};
use crate::options::whole;
use crate::run::{exception, run};

type NamedAnswer<'py> = (Option<String>, Answer<'py>);

fn raise(error: lamph_io::Error) -> PyErr {
    match &error.cause {
        Cause::Io(cause) => std::io::Error::new(cause.kind(), error.to_string()).into(),
        _ => exception(error.halt(), error.to_string()),
    }
}

/// The diagrams with their names, and whether the path is that of a collection.
#[pyfunction]
fn load<'py>(
    py: Python<'py>,
    path: PathBuf,
    dim: &Bound<'py, PyAny>,
    assume_max_dim: Option<&Bound<'py, PyAny>>,
    allow_mixed: bool,
) -> PyResult<(Vec<NamedAnswer<'py>>, bool)> {
    let assume_max_dim = assume_max_dim.map(|top| whole("assume_max_dim", top)).transpose()?;
    let options = ReadOptions { dim: whole("dim", dim)?, assume_max_dim, allow_mixed };
    let read = run(py, false, None, |context| {
        let listing = find_files(std::slice::from_ref(&path), &Search::DIAGRAMS)?;
        let mut collection = read_collection(&listing.files, &options, context);
        match listing.errors.into_iter().chain(std::mem::take(&mut collection.errors)).next() {
            Some(error) => Err(error),
            None => Ok(collection),
        }
    })?;
    let collection = read.map_err(raise)?;
    let is_collection = path.is_dir() || collection.has_batch || collection.diagrams.len() != 1;
    Answer::admit(&collection.diagrams)?;
    let named = |mut one: lamph::Computed| (one.name.take(), Answer::new(py, one));
    Ok((collection.diagrams.into_iter().map(named).collect(), is_collection))
}

#[pyfunction]
fn save(py: Python<'_>, path: PathBuf, diagram: Parts<'_>) -> PyResult<()> {
    let computed = diagram.computed()?;
    run(py, false, None, |_| save_diagram(&path, &computed))?.map_err(raise)
}

#[pyfunction]
fn save_all(
    py: Python<'_>,
    path: PathBuf,
    diagrams: Listed<(Option<String>, Parts<'_>), { 4 * OBJECT }>,
) -> PyResult<()> {
    let named = |(name, parts): (_, Parts)| {
        let mut computed = parts.computed()?;
        computed.name = name;
        Ok(computed)
    };
    // Each copy may be too small to be checked alone.
    let bars = diagrams.0.iter().map(|(_, parts)| parts.bar_count());
    admit(bars.sum(), size_of::<lamph::Bar>(), INPUT)?;
    let diagrams = diagrams.0.into_iter().map(named).collect::<PyResult<Vec<_>>>()?;
    run(py, false, None, |_| save_diagrams(&path, &diagrams))?.map_err(raise)
}

#[pyfunction]
fn save_bytes(py: Python<'_>, path: PathBuf, bytes: &[u8]) -> PyResult<()> {
    py.detach(|| write_atomically(&path, |out| out.write_all(bytes))).map_err(|error| {
        std::io::Error::new(error.kind(), format!("{}: {error}", path.display())).into()
    })
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(load, module)?)?;
    module.add_function(wrap_pyfunction!(save, module)?)?;
    module.add_function(wrap_pyfunction!(save_bytes, module)?)?;
    module.add_function(wrap_pyfunction!(save_all, module)?)
}
