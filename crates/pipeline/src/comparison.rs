//! The checks that make it meaningful to compare diagrams, or to put them in one table of features.

use std::fmt::Display;

use lamph_persistence::Bar;

use crate::{Computed, Error, Provenance};

/// Which dimensions of some diagrams to compare or vectorize. The default is H1.
///
/// It refuses a dimension that was not computed, and diagrams that were
/// [not made alike](Provenance::difference). Those with no record are checked for the former alone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Comparison {
    /// The homology dimensions.
    pub dims: Vec<usize>,
    /// Whether to accept diagrams that were made in different ways.
    pub allow_mixed: bool,
}

impl Default for Comparison {
    fn default() -> Self {
        Self { dims: vec![Self::DEFAULT_DIM], allow_mixed: false }
    }
}

impl Comparison {
    /// The dimension that is compared unless another is chosen: that of loops.
    pub const DEFAULT_DIM: usize = 1;

    /// For each diagram, its bars in each dimension: what the methods of a
    /// [`Metric`](lamph_metrics::Metric) take. For queries and a collection, chain them and split
    /// the result.
    ///
    /// # Errors
    ///
    /// If a dimension was not computed or can have no bars, or the diagrams are unlike.
    pub fn bars<'a>(
        &self,
        diagrams: impl IntoIterator<Item = &'a Computed>,
    ) -> Result<Vec<Vec<&'a [Bar]>>, Error> {
        let diagrams = Vec::from_iter(diagrams);
        self.check(&diagrams, &[])?;
        let bars = |one: &'a Computed| self.dims.iter().map(|&dim| &one.diagram[dim]).collect();
        Ok(diagrams.into_iter().map(bars).collect())
    }

    /// As [`check_records`](Self::check_records), and that every diagram has the dimensions.
    pub(crate) fn check(
        &self,
        diagrams: &[&Computed],
        fitted_on: &[Provenance],
    ) -> Result<Vec<Provenance>, Error> {
        let name = |index: usize| {
            std::fmt::from_fn(move |f| match &diagrams[index].name {
                Some(name) => f.write_str(name),
                None => write!(f, "diagram {index}"),
            })
        };
        let dim = self.top()?;
        if let Some(index) = diagrams.iter().position(|one| one.diagram.max_dim() < dim) {
            let name = name(index).to_string();
            let max_dim = diagrams[index].diagram.max_dim();
            return Err(match diagrams[index].provenance {
                Some(_) => Error::NotComputed { name, dim, max_dim },
                None => Error::Unvouched { name, dim },
            });
        }
        // Any computation of H0 gives a bar, so a diagram with others but none there is an extract.
        let is_extract_without_them = |one: &&Computed| {
            let first = one.diagram.bars().next().map(|(dim, _)| dim);
            one.provenance.is_none() && first.is_some_and(|first| dim < first)
        };
        if !diagrams.is_empty() && diagrams.iter().all(is_extract_without_them) {
            return Err(Error::Extract { name: name(0).to_string(), dim });
        }
        let records = diagrams.iter().map(|one| one.provenance.as_ref());
        self.check_records((0..).map(name).zip(records), fitted_on)
    }

    /// Checks the records of some diagrams, by name, against each other and against those that a
    /// model was fitted on. Returns the few that stand for them all in later checks.
    ///
    /// # Errors
    ///
    /// [`Error::NotComputed`], [`Error::AlwaysEmpty`] or [`Error::Unlike`].
    pub fn check_records<'a, N: Display>(
        &self,
        records: impl IntoIterator<Item = (N, Option<&'a Provenance>)>,
        fitted_on: &'a [Provenance],
    ) -> Result<Vec<Provenance>, Error> {
        let records = Vec::from_iter(records);
        self.check_dimensions(&records)?;
        if self.allow_mixed {
            return Ok(Vec::new());
        }
        let mut witnesses: Vec<(&dyn Display, &Provenance)> =
            fitted_on.iter().map(|record| (&"the model" as &dyn Display, record)).collect();
        for (name, record) in &records {
            if let Some(record) = record
                && is_new_witness(name, record, &witnesses)?
            {
                witnesses.push((name, record));
            }
        }
        Ok(witnesses.into_iter().map(|(_, record)| record.clone()).collect())
    }

    fn top(&self) -> Result<usize, Error> {
        self.dims.iter().copied().max().ok_or(Error::NoDimensions)
    }

    fn check_dimensions(
        &self,
        records: &[(impl Display, Option<&Provenance>)],
    ) -> Result<(), Error> {
        let dim = self.top()?;
        let lowest = self.dims.iter().copied().fold(dim, usize::min);
        let known = || records.iter().filter_map(|(name, record)| Some((name, (*record)?)));
        let too_few_axes = |record: &Provenance| record.axes().filter(|&axes| axes <= lowest);
        // One flat image among others is merely one without loops.
        if let Some((name, first)) = known().next()
            && let Some(axes) = too_few_axes(first)
            && known().all(|(_, record)| too_few_axes(record).is_some())
        {
            return Err(Error::AlwaysEmpty { name: name.to_string(), axes, dim: lowest });
        }
        for (name, record) in records {
            if let Some(max_dim) = record.map(|record| record.settings.max_dim)
                && max_dim < dim
            {
                return Err(Error::NotComputed { name: name.to_string(), dim, max_dim });
            }
        }
        Ok(())
    }
}

/// Checks `record` against the witnesses, and tells whether it must become one.
///
/// Diagrams are alike in a setting if all asked for the same or all got the same. The first record,
/// and the first to differ from it in that setting, show which of the two holds, so any later one
/// that is unlike some diagram is unlike one of these.
fn is_new_witness(
    name: &dyn Display,
    record: &Provenance,
    witnesses: &[(&dyn Display, &Provenance)],
) -> Result<bool, Error> {
    let Some((_, first)) = witnesses.first() else { return Ok(true) };
    if record.settings == first.settings && record.asked == first.asked {
        return Ok(false);
    }
    for (other_name, other) in witnesses {
        if let Some(difference) = other.difference(record) {
            let names = [other_name.to_string(), name.to_string()];
            return Err(Error::Unlike { names, settings: difference.settings });
        }
    }
    let known: Vec<_> = witnesses.iter().map(|(_, other)| other.aspects()).collect();
    let is_uniform = |at: usize| known.iter().all(|aspects| aspects[at] == known[0][at]);
    let mut own = record.aspects().into_iter().enumerate();
    Ok(own.any(|(at, aspect)| aspect != known[0][at] && is_uniform(at)))
}
