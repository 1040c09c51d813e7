//! The ends of a flow.

/// A positive mass at a point.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Site {
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) mass: i64,
    /// The cost of a unit of mass to or from the reservoir.
    pub(crate) toll: f64,
    /// The caller's name for the site.
    pub(crate) id: usize,
}
