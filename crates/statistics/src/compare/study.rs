//! From clouds or diagrams to the verdict.

use lamph_geometry::{PointCloud, classical_mds};
use lamph_pipeline::{Comparison, Computed, Error, InputKind, Unfit, random_rows};
use lamph_runtime::{BudgetVec, Context};

use super::bands::band;
use super::curves::{Curves, Vectors};
use super::design::Design;
use super::permutation::{Outcome, Test, holm};
use super::{COMPARISON, CompareOptions, Curve, Group, LEVEL, Pair, Place, Sample, Verdict, words};

/// By default a cloud is too small if it has fewer points than this, or than the median of the group of
/// the smallest clouds over [`OUTLIER`]. One such cloud would cost all the others most of their points.
const FEWEST_POINTS: usize = 10;
const OUTLIER: usize = 8;

/// More would take hours, and change nothing that matters.
const MOST_REPEATS: usize = 1000;
const MOST_PERMUTATIONS: usize = 10_000_000;

/// The steps of [`compare`](crate::compare), for those who compute the diagrams elsewhere.
pub struct Study<'a> {
    clouds: &'a [PointCloud],
    samples: &'a [Sample],
    options: &'a CompareOptions,
    size: usize,
    design: Design,
}

impl<'a> Study<'a> {
    /// Chooses the size, and the clouds that are compared.
    ///
    /// # Errors
    ///
    /// If a setting is out of range; there is not one sample for each cloud; the clouds differ in
    /// dimension; or there are not 2 to 30 groups, each with two clouds or units that are large enough.
    pub fn new(
        clouds: &'a [PointCloud],
        samples: &'a [Sample],
        options: &'a CompareOptions,
    ) -> Result<Self, Error> {
        validate(clouds.len(), samples, options)?;
        options.settings.validate(InputKind::Points)?;
        let whole = Design::new(samples, |_| true)?;
        if let Some(at) = clouds.iter().position(|cloud| cloud.dim() != clouds[0].dim()) {
            let names = [0, at].map(|at| samples[at].name.clone());
            return Err(
                Unfit::Dimensions { names, dims: [0, at].map(|at| clouds[at].dim()) }.into()
            );
        }
        let size = options.size.unwrap_or_else(|| common_size(clouds, &whole));
        let design =
            Design::new(samples, |at| clouds[at].len() >= size).map_err(|error| match error {
                Error::Unfit(Unfit::TooFew { label, .. }) => Unfit::TooSmall { label, size }.into(),
                other => other,
            })?;
        Ok(Self { clouds, samples, options, size, design })
    }

    /// The number of thinned clouds.
    pub fn draws(&self) -> usize {
        self.design.kept.len() * self.options.repeats
    }

    /// One of them. Its rows are in random order, so that Λ has other partitions each time.
    ///
    /// # Errors
    ///
    /// Never, for a cloud that is valid.
    ///
    /// # Panics
    ///
    /// Unless `draw` is below [`draws`](Self::draws).
    pub fn draw(&self, draw: usize) -> Result<PointCloud, Error> {
        let cloud = &self.clouds[self.design.kept[draw / self.options.repeats]];
        // The low streams are those of the permutations.
        let rows = random_rows(cloud.len(), self.size, self.options.seed, !(draw as u64));
        Ok(cloud.select(rows)?)
    }

    /// The verdict, from the diagram of each draw.
    ///
    /// # Errors
    ///
    /// If they are not as many as the draws or not made alike, or the work is halted.
    pub fn conclude(&self, diagrams: &[Computed], context: &Context) -> Result<Verdict, Error> {
        if diagrams.len() != self.draws() {
            return Err(Unfit::Count { samples: self.draws(), items: diagrams.len() }.into());
        }
        let diagrams = Vec::from_iter(diagrams);
        let mut verdict =
            judge(&diagrams, self.samples, &self.design, Some(self.size), self.options, context)?;
        let small =
            self.clouds.iter().zip(self.samples).filter(|(cloud, _)| cloud.len() < self.size);
        verdict.too_small = small.map(|(_, sample)| sample.name.clone()).collect();
        verdict.methods = words::methods(&verdict, &diagrams, self.options);
        Ok(verdict)
    }
}

fn validate(items: usize, samples: &[Sample], options: &CompareOptions) -> Result<(), Unfit> {
    (items == samples.len()).ok_or(Unfit::Count { samples: samples.len(), items })?;
    let within = |setting, value: usize, least, most| {
        (least..=most).contains(&value).ok_or(Unfit::Range { setting, value, least, most })
    };
    within("size", options.size.unwrap_or(3), 3, PointCloud::MAX_LEN)?;
    within("repeats", options.repeats, 1, MOST_REPEATS)?;
    within("permutations", options.permutations, 99, MOST_PERMUTATIONS)
}

fn common_size(clouds: &[PointCloud], design: &Design) -> usize {
    let size = |member: usize| clouds[design.kept[member]].len();
    let median = |group| {
        let mut sizes = Vec::from_iter(design.members_of(group).map(size));
        sizes.sort_unstable();
        sizes[sizes.len() / 2]
    };
    let typical = (0..design.labels.len()).map(median).min().unwrap_or(0);
    let least = FEWEST_POINTS.max(typical / OUTLIER);
    let sizes = design.kept.iter().map(|&at| clouds[at].len()).filter(|&size| size >= least);
    sizes.min().unwrap_or(least).min(CompareOptions::MOST_POINTS)
}

pub(super) fn of_diagrams(
    diagrams: &[Computed],
    samples: &[Sample],
    options: &CompareOptions,
    context: &Context,
) -> Result<Verdict, Error> {
    validate(diagrams.len(), samples, options)?;
    if options.size.is_some() {
        return Err(Error::Unused {
            setting: "size",
            subject: "diagrams, which cannot be thinned".into(),
        });
    }
    let design = Design::new(samples, |_| true)?;
    // In the order given, by which a message may name them.
    comparison(options).bars(diagrams)?;
    if !options.allow_unequal_sizes {
        check_sizes(diagrams, samples, &design, options, context)?;
    }
    let kept = Vec::from_iter(design.kept.iter().map(|&at| &diagrams[at]));
    let mut verdict = judge(&kept, samples, &design, None, options, context)?;
    verdict.methods = words::methods(&verdict, &kept, options);
    Ok(verdict)
}

/// Refuses groups that their sizes alone tell apart, even faintly, or whose sizes are far apart.
fn check_sizes(
    diagrams: &[Computed],
    samples: &[Sample],
    design: &Design,
    options: &CompareOptions,
    context: &Context,
) -> Result<(), Error> {
    const FAINTLY: f64 = 2.0 * LEVEL;
    const FAR_APART: f64 = 1.25;
    let mut logs = Vectors::zeroed(design.kept.len(), 1, context)?;
    for (row, &at) in design.kept.iter().enumerate() {
        // Without a record, each point has a bar in H0.
        let Computed { provenance, diagram, .. } = &diagrams[at];
        let size = provenance.as_ref().map_or(diagram[0].len(), |record| record.size);
        (size > 0).ok_or_else(|| Unfit::UnknownSize(samples[at].name.clone()))?;
        logs.row_mut(row)[0] = libm::log(size as f64);
    }
    let groups = Vec::from_iter(0..design.labels.len());
    let typical = |&group: &usize| {
        let members = Vec::from_iter(design.members_of(group));
        (libm::exp(logs.mean(members.into_iter())[0]).round() as usize, &design.labels[group])
    };
    let mut sizes = Vec::from_iter(groups.iter().map(typical));
    sizes.sort_unstable();
    let ends = [sizes[0], sizes[sizes.len() - 1]];
    let test = Test::new(design, &groups, &logs, std::slice::from_ref(&(0..1)), context)?;
    if ends[1].0 as f64 > FAR_APART * ends[0].0 as f64
        || test.run(options.permutations, options.seed, &context.silent())?.p_value <= FAINTLY
    {
        let labels = ends.map(|(_, label)| label.clone());
        return Err(Unfit::Sizes { labels, sizes: ends.map(|(size, _)| size) }.into());
    }
    Ok(())
}

fn comparison(options: &CompareOptions) -> Comparison {
    let max_dim = options.settings.max_dim.min(lamph_persistence::MAX_DIM);
    Comparison { dims: (0..=max_dim).collect(), allow_mixed: options.allow_mixed }
}

/// All but the words, and the clouds that were too small. There are as many diagrams for each sample
/// that the design keeps.
fn judge(
    diagrams: &[&Computed],
    samples: &[Sample],
    design: &Design,
    size: Option<usize>,
    options: &CompareOptions,
    context: &Context,
) -> Result<Verdict, Error> {
    let bars = comparison(options).bars(diagrams.iter().copied())?;
    let curves = Curves::new(&bars, diagrams.len() / design.kept.len(), context)?;
    let groups = Vec::from_iter(0..design.labels.len());
    let test = Test::new(design, &groups, &curves.vectors, &curves.columns, context)?;
    let outcome = test.run(options.permutations, options.seed, context)?;
    let parts = Vec::from_iter(outcome.entries.iter().map(|p| p.max(outcome.p_value) <= LEVEL));
    let (groups, map) = locate(samples, design, &curves, context)?;
    Ok(Verdict {
        p_value: outcome.p_value,
        least_p_value: outcome.least_p_value,
        r2: outcome.r2,
        exchange: design.exchange,
        size,
        too_small: Vec::new(),
        unpaired: design.unpaired.iter().map(|&at| samples[at].name.clone()).collect(),
        groups,
        pairs: pairs(design, &curves, &outcome, options, context)?,
        curves: describe(design, &curves, &parts, options.seed, context)?,
        map,
        methods: String::new(),
    })
}

fn pairs(
    design: &Design,
    curves: &Curves,
    whole: &Outcome,
    options: &CompareOptions,
    context: &Context,
) -> Result<Vec<Pair>, Error> {
    // The test of the only pair is the whole test.
    if let [a, b] = &design.labels[..] {
        let Outcome { p_value, r2, .. } = *whole;
        return Ok(vec![Pair {
            labels: [a.clone(), b.clone()],
            p_value,
            raw_p_value: p_value,
            r2,
        }]);
    }
    let count = design.labels.len();
    let all = Vec::from_iter((0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b])));
    let permutations = words::permutations_of_pairs(options.permutations, all.len());
    let pair = |chosen: [usize; 2]| {
        let test = Test::new(design, &chosen, &curves.vectors, &curves.columns, context)?;
        let outcome = test.run(permutations, options.seed, context)?;
        let labels = chosen.map(|group| design.labels[group].clone());
        Ok(Pair { labels, p_value: 1.0, raw_p_value: outcome.p_value, r2: outcome.r2 })
    };
    let mut pairs = all.into_iter().map(pair).collect::<Result<Vec<_>, Error>>()?;
    let adjusted = holm(&Vec::from_iter(pairs.iter().map(|pair| pair.raw_p_value)));
    pairs.iter_mut().zip(adjusted).for_each(|(pair, adjusted)| pair.p_value = adjusted);
    Ok(pairs)
}

/// The mean vector of each of a group's units.
fn units_of(
    group: usize,
    design: &Design,
    vectors: &Vectors,
    context: &Context,
) -> Result<Vectors, Error> {
    let members = Vec::from_iter(design.cells_of(group).map(|cell| &cell.members[..]));
    Ok(vectors.means(&members, context)?)
}

/// `parts` says for each entry whether the groups part there.
fn describe(
    design: &Design,
    curves: &Curves,
    parts: &[bool],
    seed: u64,
    context: &Context,
) -> Result<Vec<Curve>, Error> {
    let units =
        (0..design.labels.len()).map(|group| units_of(group, design, &curves.vectors, context));
    let units = units.collect::<Result<Vec<_>, _>>()?;
    let mut described = Vec::new();
    for (block, columns) in curves.blocks.iter().zip(&curves.columns) {
        let bands = units.iter().map(|units| band(units, columns.clone(), seed, context));
        let marked = Vec::from_iter(block.scales.iter().zip(&parts[columns.clone()]));
        let runs = marked.chunk_by(|a, b| a.1 == b.1).filter(|run| *run[0].1);
        described.push(Curve {
            summary: block.summary.to_owned(),
            dim: block.dim,
            scales: block.scales.clone(),
            bands: bands.collect::<Result<_, _>>()?,
            ranges: runs.map(|run| [*run[0].0, *run[run.len() - 1].0]).collect(),
        });
    }
    Ok(described)
}

/// The groups with their most typical clouds, and the map, by the distances that the test uses.
fn locate(
    samples: &[Sample],
    design: &Design,
    curves: &Curves,
    context: &Context,
) -> Result<(Vec<Group>, Vec<Place>), Error> {
    let all = Vec::from_iter(0..design.kept.len());
    let mut scaled = curves.vectors.means(&Vec::from_iter(all.chunks(1)), context)?;
    scaled.standardize(std::slice::from_ref(&(0..all.len())), &curves.columns);
    let mut groups = Vec::new();
    for (group, label) in design.labels.iter().enumerate() {
        let units = units_of(group, design, &scaled, context)?;
        let mean = units.mean(0..units.len());
        let distance =
            |at: usize| scaled.row(at).iter().zip(&mean).map(|(x, y)| (x - y).powi(2)).sum::<f64>();
        let members = design.members_of(group);
        let typical = members.clone().min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        groups.push(Group {
            label: label.clone(),
            clouds: members.count(),
            units: units.len(),
            typical: typical.map_or_default(|at| samples[design.kept[at]].name.clone()),
        });
    }
    let (values, _memory) =
        BudgetVec::collect(scaled.values().iter().copied(), COMPARISON, context)?.into_parts();
    let map = classical_mds(&PointCloud::new(values, scaled.width)?, 2, context)?;
    let mut order = all;
    order.sort_by_key(|&at| design.kept[at]);
    let place = |at: usize| {
        let Sample { name, label, .. } = samples[design.kept[at]].clone();
        Place { name, label, position: [map[(at, 0)], map[(at, 1)]] }
    };
    Ok((groups, order.into_iter().map(place).collect()))
}
