//! The groups and units of some samples, and which of their labels can be exchanged.

use std::collections::{BTreeMap, BTreeSet};

use lamph_pipeline::{Error, Unfit};

use super::{Exchange, Sample};

/// Pairs grow as the square of this, and so do the permutations that each needs.
const MOST_GROUPS: usize = 30;

/// The samples of one group from one unit.
pub(super) struct Cell {
    pub(super) group: usize,
    pub(super) unit: usize,
    /// Their places among those that are kept.
    pub(super) members: Vec<usize>,
}

pub(super) struct Design {
    /// Ascending.
    pub(super) labels: Vec<String>,
    /// The samples that are compared.
    pub(super) kept: Vec<usize>,
    /// Those that say nothing, as their unit has no other label to exchange with.
    pub(super) unpaired: Vec<usize>,
    /// In the order of their units.
    pub(super) cells: Vec<Cell>,
    pub(super) exchange: Exchange,
}

impl Design {
    /// Of the samples that are `usable`.
    pub(super) fn new(samples: &[Sample], usable: impl Fn(usize) -> bool) -> Result<Self, Error> {
        let labels = labels(samples)?;
        check_spelling(samples)?;
        let group = |at: usize| labels.partition_point(|label| *label < samples[at].label);
        let mut units = BTreeMap::<_, BTreeMap<usize, Vec<usize>>>::new();
        for at in (0..samples.len()).filter(|&at| usable(at)) {
            let unit = samples[at].unit.as_ref().ok_or(at);
            units.entry(unit).or_default().entry(group(at)).or_default().push(at);
        }
        let exchange = match samples[0].unit {
            None => Exchange::Clouds,
            Some(_) if units.values().all(|groups| groups.len() == 1) => Exchange::Units,
            Some(_) => Exchange::WithinUnits,
        };
        let mut this =
            Self { labels, kept: Vec::new(), unpaired: Vec::new(), cells: Vec::new(), exchange };
        for (unit, groups) in units.into_values().enumerate() {
            if exchange == Exchange::WithinUnits && groups.len() == 1 {
                this.unpaired.extend(groups.into_values().flatten());
                continue;
            }
            for (group, own) in groups {
                let members = Vec::from_iter(this.kept.len()..this.kept.len() + own.len());
                this.kept.extend(own);
                this.cells.push(Cell { group, unit, members });
            }
        }
        for (group, label) in this.labels.iter().enumerate() {
            let count = this.cells_of(group).count();
            if count < 2 {
                let noun = if exchange == Exchange::Clouds { "clouds" } else { "units" };
                return Err(Unfit::TooFew { label: label.clone(), count, noun }.into());
            }
        }
        Ok(this)
    }

    pub(super) fn cells_of(&self, group: usize) -> impl Iterator<Item = &Cell> + Clone {
        self.cells.iter().filter(move |cell| cell.group == group)
    }

    /// The places of a group's samples among those that are kept.
    pub(super) fn members_of(&self, group: usize) -> impl Iterator<Item = usize> + Clone {
        self.cells_of(group).flat_map(|cell| &cell.members).copied()
    }
}

fn labels(samples: &[Sample]) -> Result<Vec<String>, Unfit> {
    let has_units = samples.iter().any(|sample| sample.unit.is_some());
    for Sample { name, label, unit } in samples {
        let lacks = |what| Unfit::Missing { name: name.clone(), what };
        (!label.is_empty()).ok_or_else(|| lacks("label"))?;
        (!has_units || unit.as_ref().is_some_and(|unit| !unit.is_empty()))
            .ok_or_else(|| lacks("unit"))?;
    }
    let labels = BTreeSet::from_iter(samples.iter().map(|sample| &sample.label));
    match labels.len() {
        2..=MOST_GROUPS => Ok(labels.into_iter().cloned().collect()),
        count => Err(Unfit::Groups { count, most: MOST_GROUPS }),
    }
}

/// A unit that is spelled in two ways would count twice, unseen. Labels may differ so, as genotypes
/// do, and the result lists them.
fn check_spelling(samples: &[Sample]) -> Result<(), Unfit> {
    let mut spellings = BTreeMap::new();
    for unit in samples.iter().filter_map(|sample| sample.unit.as_ref()) {
        let first = *spellings.entry(unit.to_lowercase()).or_insert(unit);
        (first == unit).ok_or_else(|| Unfit::Spelling(first.clone(), unit.clone()))?;
    }
    Ok(())
}
