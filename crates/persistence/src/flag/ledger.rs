//! The births and deaths that critical simplices cause.

use lamph_filtrations::Edge;
use lamph_runtime::{BudgetVec, Context, Halt};

use super::WORK;
use super::classes::Classes;
use crate::union_find::UnionFind;
use crate::{Bar, Field};

/// A bar, and the edges whose values are its ends. In dimension 0 the first is a vertex, twice.
#[derive(Debug, Clone, Copy)]
pub(super) struct Interval {
    pub(super) birth: Edge,
    pub(super) death: Option<Edge>,
}

impl Interval {
    pub(super) fn bar(&self) -> Bar {
        Bar::new(self.birth.value, self.death.map_or(f64::INFINITY, |edge| edge.value))
    }
}

pub(super) struct Ledger<'a> {
    vertices: &'a [f64],
    components: UnionFind,
    /// The classes of dimensions 1 and up.
    classes: Vec<Classes>,
    /// The bars that have ended, by dimension.
    intervals: Vec<BudgetVec<Interval>>,
    context: &'a Context,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(
        vertices: &'a [f64],
        max_dim: usize,
        field: Field,
        context: &'a Context,
    ) -> Result<Self, Halt> {
        let classes =
            (1..=max_dim).map(|dim| Classes::new(dim, field, context)).collect::<Result<_, _>>()?;
        Ok(Self {
            vertices,
            components: UnionFind::new(vertices.len()),
            classes,
            intervals: Vec::from_fn(max_dim + 1, |_| BudgetVec::new(WORK, context)),
            context,
        })
    }

    pub(super) fn max_dim(&self) -> usize {
        self.classes.len()
    }

    pub(super) fn is_connected(&self) -> bool {
        self.components.count() == 1
    }

    /// The edge that brought the oldest living class of a dimension above 0.
    #[inline]
    pub(super) fn eldest(&self, dim: usize) -> Option<Edge> {
        self.classes.get(dim - 1)?.eldest()
    }

    /// A vertex as an edge to itself, so that the elder of two is the lesser.
    fn vertex(&self, vertex: u32) -> Edge {
        Edge::new(vertex, vertex, self.vertices[vertex as usize])
    }

    fn record(&mut self, dim: usize, birth: Edge, death: Option<Edge>) -> Result<(), Halt> {
        if death.is_some_and(|death| death.value <= birth.value) {
            return Ok(());
        }
        self.intervals[dim].push(Interval { birth, death })
    }

    /// Adds an edge whose lune is empty: it joins two components, of which the younger dies, or it
    /// starts a loop.
    pub(super) fn add_edge(&mut self, edge: Edge) -> Result<(), Halt> {
        let (x, y) = (self.components.find(edge.a), self.components.find(edge.b));
        if x == y {
            return self
                .classes
                .first_mut()
                .map_or(Ok(()), |loops| loops.start_class(&[edge.b, edge.a], edge));
        }
        let (x, y) = (self.vertex(x), self.vertex(y));
        let (elder, younger) = (x.min(y), x.max(y));
        self.components.attach(younger.a, elder.a);
        self.record(0, younger, Some(edge))
    }

    /// Adds an unmatched simplex of dimension 2 or more, with ascending vertices, that enters with
    /// `edge`. It kills a class of one dimension less, or else starts one of its own.
    ///
    /// `partner` is as in [`Classes::reduce_boundary`], and is also told the edge before which
    /// all is zero.
    pub(super) fn add_simplex(
        &mut self,
        simplex: &[u32],
        edge: Edge,
        mut partner: impl FnMut(&[u32], Edge) -> Option<u32>,
    ) -> Result<(), Halt> {
        let dim = simplex.len() - 1;
        if let Some(eldest) = self.eldest(dim - 1)
            && let Some(birth) = self.classes[dim - 2].reduce_boundary(
                simplex,
                |face| partner(face, eldest),
                self.context,
            )?
        {
            return self.record(dim - 1, birth, Some(edge));
        }
        self.classes.get_mut(dim - 1).map_or(Ok(()), |classes| classes.start_class(simplex, edge))
    }

    /// Ends the sweep. If the edge `cone` makes the complex a cone, all but the eldest component dies
    /// with it; otherwise whatever lives never dies.
    pub(super) fn close(
        mut self,
        cone: Option<Edge>,
        threshold: f64,
    ) -> Result<Vec<BudgetVec<Interval>>, Halt> {
        let roots: Vec<u32> =
            (0..self.vertices.len() as u32).filter(|&v| self.components.find(v) == v).collect();
        let eldest = roots.iter().map(|&root| self.vertex(root)).min();
        for root in roots {
            let birth = self.vertex(root);
            if birth.value <= threshold {
                self.record(0, birth, cone.filter(|_| Some(birth) != eldest))?;
            }
        }
        for (dim, classes) in (1..).zip(std::mem::take(&mut self.classes)) {
            classes.living().try_for_each(|birth| self.record(dim, birth, cone))?;
        }
        Ok(self.intervals)
    }
}
