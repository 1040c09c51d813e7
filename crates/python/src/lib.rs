//! The extension module `lamph._lamph`: arguments in, results out, and no mathematics.
//!
//! The Python side of the package makes every array C-contiguous `float64` before it arrives here.

mod answer;
mod arrays;
mod built;
mod collections;
mod compare;
mod complex;
mod diagrams;
mod distances;
mod figures;
mod files;
mod frames;
mod geometry;
mod kernel;
mod loops;
mod memory;
mod options;
mod pickling;
mod records;
mod run;
mod summaries;
mod two_parameter;
mod vectors;

use pyo3::prelude::*;

#[pymodule]
fn _lamph(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    built::register(module)?;
    collections::register(module)?;
    complex::register(module)?;
    diagrams::register(module)?;
    distances::register(module)?;
    figures::register(module)?;
    files::register(module)?;
    frames::register(module)?;
    geometry::register(module)?;
    kernel::register(module)?;
    loops::register(module)?;
    compare::register(module)?;
    options::register(module)?;
    records::register(module)?;
    run::register(module)?;
    summaries::register(module)?;
    two_parameter::register(module)?;
    vectors::register(module)?;
    Ok(())
}
