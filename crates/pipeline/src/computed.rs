//! A diagram, and all that is known about it.

use lamph_persistence::{Bar, Diagram, Generator};
use lamph_runtime::{BudgetVec, Context, Purpose};
use serde::{Deserialize, Serialize};

use crate::{Error, Provenance};

const BARS: Purpose = Purpose { what: "the bars", remedy: "lower `max_dim`" };

/// A diagram and all that is known about it, as [`compute`](crate::compute) or a file gives it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Computed {
    /// What files and messages call it.
    pub name: Option<String>,
    /// The bars.
    pub diagram: Diagram,
    /// How it was made. Only a diagram from elsewhere, or from a bare table of bars, has none.
    pub provenance: Option<Provenance>,
    /// If they were asked for: for each dimension, the generators of its bars, in their order.
    pub generators: Option<Vec<Vec<Generator>>>,
    /// The rows of the landmarks, in the order in which they were chosen, if any were used.
    pub landmarks: Option<Vec<usize>>,
}

impl Computed {
    /// From the generators of each dimension, which must be in the order of their bars.
    pub(crate) fn from_generators(
        found: Vec<Vec<Generator>>,
        context: &Context,
    ) -> Result<Self, Error> {
        let _bars =
            context.reserve_each(found.iter().map(Vec::len).sum(), size_of::<Bar>(), BARS)?;
        let bars = |all: &Vec<Generator>| all.iter().map(|generator| generator.bar).collect();
        let diagram = Diagram::new(found.iter().map(bars).collect())?;
        Ok(Self { generators: Some(found), ..diagram.into() })
    }

    /// Adds the record to the result for a whole filtration, and applies its threshold.
    pub(crate) fn cut(mut self, provenance: Provenance, context: &Context) -> Result<Self, Error> {
        if let Some(threshold) = provenance.settings.threshold {
            let cut = |&Bar { birth, death }: &Bar| {
                let death = if death <= threshold { death } else { f64::INFINITY };
                (birth <= threshold).then_some(Bar { birth, death })
            };
            if let Some(mut dimensions) = self.generators.take() {
                for generators in &mut dimensions {
                    generators.retain_mut(|one| cut(&one.bar).map(|bar| one.bar = bar).is_some());
                    for one in generators.iter_mut().filter(|one| one.bar.death.is_infinite()) {
                        one.death = None;
                    }
                    Generator::sort(generators);
                }
                self = Self::from_generators(dimensions, context)?;
            } else {
                let bars = |bars: &[Bar]| {
                    BudgetVec::collect(bars.iter().filter_map(cut), BARS, context)
                        .map(BudgetVec::into_vec)
                };
                self.diagram =
                    Diagram::new(self.diagram.dimensions().map(bars).collect::<Result<_, _>>()?)?;
            }
        }
        Ok(Self { provenance: Some(provenance), ..self })
    }

    /// Replaces each row `r` by `rows[r]`, for a diagram of a selection of rows.
    ///
    /// # Panics
    ///
    /// If `rows` is shorter than the input was.
    pub fn renumber(&mut self, rows: &[usize]) {
        for generator in self.generators.iter_mut().flatten().flatten() {
            generator.renumber(rows);
        }
        for row in self.landmarks.iter_mut().flatten() {
            *row = rows[*row];
        }
    }
}

impl From<Diagram> for Computed {
    fn from(diagram: Diagram) -> Self {
        Self { name: None, diagram, provenance: None, generators: None, landmarks: None }
    }
}
