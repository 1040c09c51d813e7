//! To and from petgraph's graphs.

use lamph_runtime::Context;
use petgraph::Undirected;
use petgraph::graph::{self, NodeIndex, UnGraph};
use petgraph::visit::{
    EdgeRef, GraphProp, IntoEdgeReferences, IntoNodeReferences, NodeIndexable, NodeRef,
};

use crate::edge::EDGES;
use crate::{EdgeList, Error, Filtration};

impl EdgeList {
    /// Any undirected petgraph graph, with the values that the closures give its nodes and edges.
    ///
    /// The vertices are numbered in the order in which the graph lists its nodes. For a `Graph` that
    /// is by their indices; the gaps that removals leave in a `StableGraph` are closed.
    ///
    /// ```
    /// use lamph_filtrations::petgraph::graph::UnGraph;
    /// use lamph_filtrations::{Context, Edge, EdgeList};
    ///
    /// // The strongest tie enters first.
    /// let ties = UnGraph::<(), f64>::from_edges([(0, 1, 2.0), (1, 2, 4.0)]);
    /// let context = Context::default();
    /// let list = EdgeList::from_graph(&ties, |_| 0.0, |tie| 1.0 / tie.weight(), &context)?;
    /// assert_eq!(list.edges(), [Edge::new(1, 2, 0.25), Edge::new(0, 1, 0.5)]);
    /// # Ok::<(), lamph_filtrations::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`new`](Self::new). So parallel edges must have one value.
    pub fn from_graph<G>(
        graph: G,
        mut vertex_value: impl FnMut(G::NodeRef) -> f64,
        mut edge_value: impl FnMut(G::EdgeRef) -> f64,
        context: &Context,
    ) -> Result<Self, Error>
    where
        G: IntoNodeReferences
            + IntoEdgeReferences
            + NodeIndexable
            + GraphProp<EdgeType = Undirected>,
    {
        let mut vertices = Vec::new();
        // An edge to a node that is not listed is refused as out of range.
        let mut vertex_at = vec![usize::MAX; graph.node_bound()];
        for node in graph.node_references() {
            vertex_at[graph.to_index(node.id())] = vertices.len();
            vertices.push(vertex_value(node));
        }
        let vertex = |node| vertex_at[graph.to_index(node)];
        let edges = graph
            .edge_references()
            .map(|edge| (vertex(edge.source()), vertex(edge.target()), edge_value(edge)));
        Self::collect(vertices.len(), edges, Some(&vertices), context)
    }
}

impl Filtration {
    /// The flag filtration of any undirected petgraph graph, up to `threshold`: that of
    /// [`EdgeList::from_graph`].
    ///
    /// ```
    /// use lamph_filtrations::petgraph::graph::UnGraph;
    /// use lamph_filtrations::{Context, Filtration};
    ///
    /// let context = Context::default();
    /// let roads = UnGraph::<(), f64>::from_edges([(0, 1, 3.0), (1, 2, 4.0), (2, 0, 9.0)]);
    /// let short = Filtration::from_graph(&roads, |_| 0.0, |road| *road.weight(), Some(5.0), &context)?;
    /// assert_eq!(short.to_graph(&context)?.edge_count(), 2);
    /// # Ok::<(), lamph_filtrations::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`EdgeList::new`] and [`from_edges`](Self::from_edges).
    pub fn from_graph<G>(
        graph: G,
        vertex_value: impl FnMut(G::NodeRef) -> f64,
        edge_value: impl FnMut(G::EdgeRef) -> f64,
        threshold: Option<f64>,
        context: &Context,
    ) -> Result<Self, Error>
    where
        G: IntoNodeReferences
            + IntoEdgeReferences
            + NodeIndexable
            + GraphProp<EdgeType = Undirected>,
    {
        let list = EdgeList::from_graph(graph, vertex_value, edge_value, context)?;
        Self::from_edges(list, threshold, context)
    }

    /// The graph of all vertices and of the edges that enter, weighted by their values.
    ///
    /// A node's index is its vertex, and an edge's index is its place in the order of entry.
    ///
    /// # Errors
    ///
    /// [`Error::Halt`], if the work is cancelled or the graph does not fit in the memory budget.
    pub fn to_graph(&self, context: &Context) -> Result<UnGraph<f64, f64, usize>, Error> {
        let edges = self.counted_edges(context)?;
        let node_bytes = self.vertices().len() * size_of::<graph::Node<f64, usize>>();
        let edge_bytes = edges.len() * size_of::<graph::Edge<f64, usize>>();
        context.admit(node_bytes + edge_bytes, EDGES)?;
        let mut graph = UnGraph::with_capacity(self.vertices().len(), edges.len());
        for &value in self.vertices() {
            graph.add_node(value);
        }
        let node = |vertex: u32| NodeIndex::new(vertex as usize);
        for edge in edges.iter() {
            graph.add_edge(node(edge.a), node(edge.b), edge.value);
        }
        Ok(graph)
    }
}
