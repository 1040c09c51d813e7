//! From lists of vertices to layers of faces.
//!
//! A simplex is its *prefix*, the face without its highest vertex, and that vertex. Each layer is
//! sorted by these two, so the layers form a tree as in Boissonnat and Maria's simplex tree, but in
//! flat arrays. The other faces of a simplex are those of its prefix, with the highest vertex added.

use lamph_runtime::{BudgetVec, Context, Halt, sort_by_key};

use super::{Layer, SIMPLICES, SimplicialComplex};
use crate::Error;

/// The simplices of one dimension as they were given, each with its vertices ascending.
struct List {
    vertices: BudgetVec<usize>,
    values: BudgetVec<f64>,
}

pub(super) struct Lists<'a> {
    by_dim: Vec<List>,
    context: &'a Context,
}

impl<'a> Lists<'a> {
    pub(super) fn new(context: &'a Context) -> Self {
        Self { by_dim: Vec::new(), context }
    }

    pub(super) fn push(&mut self, vertices: &[usize], value: f64) -> Result<(), Error> {
        self.context.check()?;
        if !(1..=SimplicialComplex::MAX_VERTICES).contains(&vertices.len()) {
            let index = self.by_dim.iter().map(|list| list.values.len()).sum();
            return Err(Error::SimplexSize { index, vertices: vertices.len() });
        }
        while self.by_dim.len() < vertices.len() {
            let vertices = BudgetVec::new(SIMPLICES, self.context);
            self.by_dim.push(List { vertices, values: BudgetVec::new(SIMPLICES, self.context) });
        }
        let list = &mut self.by_dim[vertices.len() - 1];
        let start = list.vertices.len();
        list.vertices.extend(vertices.iter().copied())?;
        let simplex = &mut list.vertices[start..];
        simplex.sort_unstable();
        if simplex.array_windows().any(|[a, b]| a == b) {
            return Err(Error::RepeatedVertex { simplex: simplex.to_vec() });
        } else if !value.is_finite() {
            return Err(Error::SimplexValue { simplex: simplex.to_vec(), value });
        }
        Ok(list.values.push(value + 0.0)?)
    }

    pub(super) fn into_complex(self) -> Result<SimplicialComplex, Error> {
        let total = self.by_dim.iter().map(|list| list.values.len()).sum();
        if total >= u32::MAX as usize {
            return Err(Error::TooManySimplices(total));
        }
        let stage = self.context.stage("faces", total);
        let mut lists = self.by_dim.into_iter();
        let mut tree = Tree::of_vertices(&lists.next().ok_or(Error::NoSimplices)?, self.context)?;
        for list in lists {
            let count = list.values.len();
            tree.add_layer(list)?;
            stage.advance(count)?;
        }
        Ok(tree.complex)
    }
}

/// How to find the simplices of one dimension above 0.
struct Branches {
    /// For each simplex of the layer below, where those start that have it as their prefix.
    starts: BudgetVec<u32>,
    /// The highest vertex of each simplex.
    highest: BudgetVec<u32>,
}

struct Tree<'a> {
    /// The layers so far. Its labels ascend.
    complex: SimplicialComplex,
    /// Those of dimension d are at d − 1.
    branches: Vec<Branches>,
    context: &'a Context,
}

impl<'a> Tree<'a> {
    fn of_vertices(list: &List, context: &'a Context) -> Result<Self, Error> {
        let pairs = list.vertices.iter().copied().zip(list.values.iter().copied());
        let mut pairs = BudgetVec::collect(pairs, SIMPLICES, context)?;
        sort_once_each(&mut pairs, |label| vec![label])?;
        let labels = BudgetVec::collect(pairs.iter().map(|pair| pair.0), SIMPLICES, context)?;
        let values = BudgetVec::collect(pairs.iter().map(|pair| pair.1), SIMPLICES, context)?;
        let layers = vec![Layer { values, faces: BudgetVec::new(SIMPLICES, context) }];
        Ok(Self { complex: SimplicialComplex { labels, layers }, branches: Vec::new(), context })
    }

    #[inline]
    fn vertex(&self, label: usize) -> Option<u32> {
        let labels = &self.complex.labels;
        // Most inputs count their vertices from 0 or 1.
        let guess = label.wrapping_sub(*labels.first()?);
        let is_right = labels.get(guess) == Some(&label);
        Some(if is_right { guess } else { labels.binary_search(&label).ok()? } as u32)
    }

    /// The simplex of dimension `dim` with this prefix and highest vertex.
    #[inline]
    fn child(&self, dim: usize, prefix: u32, highest: u32) -> Option<u32> {
        let branches = &self.branches[dim - 1];
        let [start, end] = [0, 1].map(|next| branches.starts[prefix as usize + next]);
        let place = branches.highest[start as usize..end as usize].binary_search(&highest).ok()?;
        Some(start + place as u32)
    }

    /// The simplex with these ascending labels.
    #[inline]
    fn find(&self, labels: &[usize]) -> Option<u32> {
        let mut rest = labels.iter().enumerate().skip(1);
        let descend = |prefix, (dim, &label)| self.child(dim, prefix, self.vertex(label)?);
        rest.try_fold(self.vertex(labels[0])?, descend)
    }

    /// The labels of the simplex that would be the child of `prefix` in the next layer.
    fn labels(&self, [prefix, highest]: [u32; 2]) -> Vec<usize> {
        let mut labels = self.complex.vertices(self.branches.len(), prefix as usize);
        labels.push(self.complex.labels[highest as usize]);
        labels
    }

    /// The error for a simplex of the next layer that is known to lack a face.
    #[cold]
    fn missing_face(&self, simplex: Vec<usize>) -> Error {
        let mut faces = (0..simplex.len()).map(|i| [&simplex[..i], &simplex[i + 1..]].concat());
        let face = faces.find(|face| self.find(face).is_none()).unwrap_or_default();
        Error::MissingFace { simplex, face }
    }

    fn add_layer(&mut self, list: List) -> Result<(), Error> {
        let dim = self.complex.layers.len();
        let split = |key: u64| [(key >> 32) as u32, key as u32];
        let mut keyed = BudgetVec::with_capacity(list.values.len(), SIMPLICES, self.context)?;
        for (simplex, &value) in list.vertices.chunks_exact(dim + 1).zip(&list.values) {
            let found = self.find(&simplex[..dim]).zip(self.vertex(simplex[dim]));
            let (prefix, highest) = found.ok_or_else(|| self.missing_face(simplex.to_vec()))?;
            keyed.push((u64::from(prefix) << 32 | u64::from(highest), value))?;
            self.context.check()?;
        }
        drop(list);
        sort_once_each(&mut keyed, |key| self.labels(split(key)))?;

        let below = self.complex.values(dim - 1);
        let mut faces = BudgetVec::with_capacity(keyed.len() * (dim + 1), SIMPLICES, self.context)?;
        for &(key, value) in keyed.iter() {
            let [prefix, highest] = split(key);
            let simplex = || self.labels([prefix, highest]);
            for i in 0..=dim {
                let face = match dim {
                    _ if i == dim => Some(prefix),
                    1 => Some(highest),
                    _ => self.child(
                        dim - 1,
                        self.complex.faces(dim - 1, prefix as usize)[i],
                        highest,
                    ),
                };
                let face = face.ok_or_else(|| self.missing_face(simplex()))?;
                let later = below[face as usize];
                if later > value {
                    let face = self.complex.vertices(dim - 1, face as usize);
                    return Err(Error::LateFace { simplex: simplex(), value, face, later });
                }
                faces.push(face)?;
            }
            self.context.check()?;
        }
        let keys = keyed.iter().map(|&(key, _)| split(key));
        self.branches.push(Branches::new(below.len(), keys, self.context)?);
        let values = BudgetVec::collect(keyed.iter().map(|pair| pair.1), SIMPLICES, self.context)?;
        self.complex.layers.push(Layer { values, faces });
        Ok(())
    }
}

impl Branches {
    /// From the prefix and the highest vertex of each simplex, ascending.
    fn new(
        prefixes: usize,
        keys: impl ExactSizeIterator<Item = [u32; 2]>,
        context: &Context,
    ) -> Result<Self, Halt> {
        let mut starts = BudgetVec::<u32>::zeroed(prefixes + 1, SIMPLICES, context)?;
        let mut highest = BudgetVec::with_capacity(keys.len(), SIMPLICES, context)?;
        for [prefix, vertex] in keys {
            starts[prefix as usize + 1] += 1;
            highest.push(vertex)?;
        }
        (0..prefixes).for_each(|prefix| starts[prefix + 1] += starts[prefix]);
        Ok(Self { starts, highest })
    }
}

/// Sorts simplices by their keys, and keeps one of those that are listed again with the same value.
fn sort_once_each<K: Copy + Ord + Send>(
    keyed: &mut BudgetVec<(K, f64)>,
    labels: impl Fn(K) -> Vec<usize>,
) -> Result<(), Error> {
    sort_by_key(keyed, |pair| pair.0);
    if let Some([a, b]) = keyed.array_windows().find(|[a, b]| a.0 == b.0 && a.1 != b.1) {
        let values = [a.1.min(b.1), a.1.max(b.1)];
        return Err(Error::ConflictingSimplex { simplex: labels(a.0), values });
    }
    Ok(keyed.edit(0, |keyed| keyed.dedup_by_key(|pair| pair.0))?)
}
