//! A diagram and all that is known about it, between the library and Python's `Diagram`.

use lamph::{Bar, Computed, Diagram, Generator};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::{NewTable, table};
use crate::collections::Collection;
use crate::memory::{INPUT, Listed, NUMBER, Numbers, OBJECT, RESULT, admit, copied};
use crate::records::Provenance;
use crate::run::OrRaise;

/// The rows of a bar's birth, of its death, and of its cycle.
#[derive(IntoPyObject, FromPyObject)]
struct Origin(Vec<usize>, Option<Vec<usize>>, Vec<usize>);

/// The bars of each dimension, the record, the generators and the landmarks.
#[derive(IntoPyObject)]
pub(crate) struct Answer<'py>(
    Vec<NewTable<'py>>,
    Option<Provenance>,
    Option<Vec<Vec<Origin>>>,
    Option<Vec<usize>>,
);

/// An [`Answer`] on its way back.
pub(crate) struct Parts<'py>(
    Collection<'py>,
    Option<Bound<'py, Provenance>>,
    Option<Vec<Listed<Origin>>>,
    Option<Numbers<usize>>,
);

// Derived, it would turn `MemoryError` into `TypeError`.
impl<'py> FromPyObject<'_, 'py> for Parts<'py> {
    type Error = PyErr;

    fn extract(tuple: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (bars, provenance, origins, landmarks) = tuple.extract()?;
        Ok(Self(bars, provenance, origins, landmarks))
    }
}

/// A checked and sorted copy of the bars of each dimension.
pub(crate) fn diagram(dimensions: &[&[Bar]]) -> PyResult<Diagram> {
    let copies = dimensions.iter().map(|bars| copied(bars).or_raise());
    Diagram::new(copies.collect::<PyResult<_>>()?).or_raise()
}

/// The bars of each dimension.
pub(crate) fn dimensions(py: Python<'_>, diagram: Diagram) -> Vec<NewTable<'_>> {
    let hand_over = |mut bars: Vec<Bar>| {
        bars.shrink_to_fit();
        let rows = bars.len();
        table(py, bytemuck::cast_vec(bars), rows, 2)
    };
    Vec::from(diagram).into_iter().map(hand_over).collect()
}

impl<'py> Answer<'py> {
    /// Fails unless there is room for the Python objects of all these answers, which are made only
    /// when the call returns. The bars are handed over as they are.
    pub(crate) fn admit<'a>(all: impl IntoIterator<Item = &'a Computed>) -> PyResult<()> {
        let bytes = |one: &Computed| {
            let generator = |one: &Generator| 4 * OBJECT + one.cycle.len() * NUMBER;
            let generators: usize = one.generators.iter().flatten().flatten().map(generator).sum();
            let landmarks = one.landmarks.as_ref().map_or(0, Vec::len) * NUMBER;
            size_of::<Self>() + (one.diagram.max_dim() + 4) * OBJECT + generators + landmarks
        };
        admit(all.into_iter().map(bytes).sum(), 1, RESULT)
    }

    pub(crate) fn single(py: Python<'py>, computed: Computed) -> PyResult<Self> {
        Self::admit([&computed])?;
        Ok(Self::new(py, computed))
    }

    pub(crate) fn new(py: Python<'py>, computed: Computed) -> Self {
        let origin = |one: Generator| Origin(one.birth, one.death, one.cycle);
        let origins = |dimension: Vec<Generator>| dimension.into_iter().map(origin).collect();
        Self(
            dimensions(py, computed.diagram),
            computed.provenance.map(Provenance),
            computed.generators.map(|all| all.into_iter().map(origins).collect()),
            computed.landmarks,
        )
    }
}

impl Parts<'_> {
    pub(crate) fn bar_count(&self) -> usize {
        self.0.bar_count()
    }

    pub(crate) fn computed(self) -> PyResult<Computed> {
        let Self(arrays, provenance, origins, landmarks) = self;
        let given = arrays.slices()?;
        let diagram = diagram(&given)?;
        let mut computed = Computed::from(diagram);
        computed.provenance = provenance.map(|record| record.get().0.clone());
        computed.landmarks = landmarks.map(|rows| rows.0);
        if let Some(origins) = origins {
            let is_in_order = computed.diagram.dimensions().eq(given.iter().copied());
            if !is_in_order
                || !origins.iter().map(|rows| rows.0.len()).eq(given.iter().map(|bars| bars.len()))
            {
                return Err(PyValueError::new_err(
                    "the bars were changed, and no longer match the generators; set those to None",
                ));
            }
            let generator = |(&bar, Origin(birth, death, cycle)): (&Bar, Origin)| Generator {
                bar,
                birth,
                death,
                cycle,
            };
            admit(given.iter().map(|bars| bars.len()).sum(), size_of::<Generator>(), INPUT)?;
            let each = given.iter().zip(origins);
            computed.generators = Some(
                each.map(|(bars, rows)| bars.iter().zip(rows.0).map(generator).collect()).collect(),
            );
        }
        Ok(computed)
    }
}
