//! Fitted kernels.

use lamph::kernels::{GaussianKernel, LambdaKernel};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::{NewTable, Table, cloud, transposed};
use crate::memory::{NUMBER, OBJECT, RESULT, admit};
use crate::options::{Named, filter};
use crate::pickling::{from_json, to_json};
use crate::run::{OrRaise, run};

#[pyclass(frozen, module = "lamph._lamph")]
struct Kernel(LambdaKernel);

#[pymethods]
impl Kernel {
    #[new]
    fn load(stored: &str) -> PyResult<Self> {
        from_json(stored).map(Self)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        to_json(&self.0)
    }

    #[staticmethod]
    fn fit(points: Table<'_>, filtration: Named<'_>) -> PyResult<Self> {
        let py = points.py();
        let points = cloud(&points)?;
        let filter = filter(&filtration)?;
        let missing = || PyValueError::new_err(format!("the {filter} filtration has no Λ-kernel"));
        let settings = filter.lambda().ok_or_else(missing)?;
        run(py, false, None, |context| settings.fit(&points, context))?.or_raise().map(Self)
    }

    fn seeds(&self) -> PyResult<Vec<Vec<usize>>> {
        admit(self.0.partitions().len(), OBJECT + self.0.psi() * NUMBER, RESULT)?;
        Ok(self.0.partitions().collect())
    }

    fn eta(&self) -> f64 {
        self.0.eta()
    }

    /// A column for each point.
    fn features<'py>(&self, points: Table<'py>) -> PyResult<NewTable<'py>> {
        let py = points.py();
        let points = cloud(&points)?;
        Ok(transposed(
            py,
            run(py, false, None, |context| self.0.features(&points, context))?.or_raise()?,
        ))
    }

    fn similarities<'py>(&self, a: Table<'py>, b: Option<Table<'py>>) -> PyResult<NewTable<'py>> {
        let py = a.py();
        let a = cloud(&a)?;
        let b = b.as_ref().map(cloud).transpose()?;
        let matrix = run(py, false, None, |context| match b {
            Some(b) => self.0.similarities(&b, &a, context),
            None => self.0.gram(&a, context),
        })?;
        Ok(transposed(py, matrix.or_raise()?))
    }
}

#[pyfunction]
fn gaussian_sigma(points: Table<'_>, sigma: Option<f64>) -> PyResult<f64> {
    let py = points.py();
    let points = cloud(&points)?;
    let kernel = run(py, false, None, |context| {
        sigma.map_or_else(|| GaussianKernel::fit(&points, context), GaussianKernel::new)
    })?;
    Ok(kernel.or_raise()?.sigma())
}

#[pyfunction]
fn gaussian_similarities<'py>(sigma: f64, a: Table<'py>, b: Table<'py>) -> PyResult<NewTable<'py>> {
    let py = a.py();
    let a = cloud(&a)?;
    let b = cloud(&b)?;
    let matrix =
        run(py, false, None, |context| GaussianKernel::new(sigma)?.similarities(&b, &a, context))?;
    Ok(transposed(py, matrix.or_raise()?))
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(gaussian_sigma, module)?)?;
    module.add_function(wrap_pyfunction!(gaussian_similarities, module)?)?;
    module.add_class::<Kernel>()
}
