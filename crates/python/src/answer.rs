//! A diagram and all that is known about it, between the library and Python's `Diagram`.

use lamph::{Bar, Computed, Diagram, Generator};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::{NewTable, table};
use crate::collections::Collection;
use crate::records::Provenance;
use crate::run::OrRaise;

type Ends = (usize, usize);

/// The rows of a bar's birth, of its death, and of its cycle.
#[derive(IntoPyObject, FromPyObject)]
struct Origin(Ends, Option<Ends>, Vec<usize>);

/// The bars of each dimension, the record, the generators and the landmarks.
#[derive(IntoPyObject)]
pub(crate) struct Answer<'py>(
    Vec<NewTable<'py>>,
    Option<Provenance>,
    Option<Vec<Vec<Origin>>>,
    Option<Vec<usize>>,
);

/// An [`Answer`] on its way back.
#[derive(FromPyObject)]
pub(crate) struct Parts<'py>(
    Collection<'py>,
    Option<Bound<'py, Provenance>>,
    Option<Vec<Vec<Origin>>>,
    Option<Vec<usize>>,
);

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
    pub(crate) fn new(py: Python<'py>, computed: Computed) -> Self {
        let origin =
            |one: Generator| Origin(one.birth.into(), one.death.map(Into::into), one.cycle);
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
    pub(crate) fn computed(self) -> PyResult<Computed> {
        let Self(arrays, provenance, origins, landmarks) = self;
        let given = arrays.slices()?;
        let diagram = Diagram::new(given.iter().map(|bars| bars.to_vec()).collect()).or_raise()?;
        let mut computed = Computed::from(diagram);
        computed.provenance = provenance.map(|record| record.get().0.clone());
        computed.landmarks = landmarks;
        if let Some(origins) = origins {
            let is_in_order = computed.diagram.dimensions().eq(given.iter().copied());
            if !is_in_order || !origins.iter().map(Vec::len).eq(given.iter().map(|bars| bars.len()))
            {
                return Err(PyValueError::new_err(
                    "the bars were changed, and no longer match the generators; set those to None",
                ));
            }
            let generator = |(&bar, Origin(birth, death, cycle)): (&Bar, Origin)| Generator {
                bar,
                birth: birth.into(),
                death: death.map(Into::into),
                cycle,
            };
            let each = given.iter().zip(origins);
            computed.generators = Some(
                each.map(|(bars, rows)| bars.iter().zip(rows).map(generator).collect()).collect(),
            );
        }
        Ok(computed)
    }
}
