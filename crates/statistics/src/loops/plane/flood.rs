//! The triangles of a hole, and its outline.
//!
//! At a level of the filtration, a hole is what can be reached from its deepest triangle across edges
//! that have not entered.

use std::collections::BinaryHeap;

use lamph_geometry::internal::{Side, rim};
use lamph_runtime::{BudgetVec, Halt};

use super::{Plane, SEARCH, typical};
use crate::loops::polygon;

/// In choosing the level of an outline, its height above the birth counts to this power, unless the wall
/// is thin. Without it, a small hole in tissue takes in the chance gaps beside it.
const HEIGHT: f64 = 0.3;

/// At so many times the birth no chance gap is left open, and a higher level would only cut off corners.
const HIGHEST: f64 = 2.5;

/// A point is a stray if its distance to measure is so many times that of the wall, as that of the last
/// point before a gap seldom is.
const STRAY: f64 = 2.0;

/// A level for an outline, and how many triangles the hole has there.
struct Choice {
    score: f64,
    triangles: usize,
    level: f64,
}

/// Room for one hole after another.
pub(super) struct Flood<'a> {
    plane: &'a Plane<'a>,
    /// Those of the hole, in the order in which they were reached.
    triangles: BudgetVec<u32>,
    /// For each triangle of the plane, whether it is one of them.
    is_inside: BudgetVec<bool>,
    places: BudgetVec<u32>,
}

impl<'a> Flood<'a> {
    pub(super) fn new(plane: &'a Plane<'a>) -> Result<Self, Halt> {
        Ok(Self {
            plane,
            triangles: BudgetVec::new(SEARCH, plane.context),
            is_inside: BudgetVec::zeroed(plane.triangles().len(), SEARCH, plane.context)?,
            places: BudgetVec::zeroed(plane.delaunay.points().len(), SEARCH, plane.context)?,
        })
    }

    pub(super) fn triangles(&self) -> &[u32] {
        &self.triangles
    }

    fn truncate(&mut self, len: usize) {
        self.triangles[len..].iter().for_each(|&at| self.is_inside[at as usize] = false);
        self.triangles.truncate(len);
    }

    fn add(&mut self, triangle: usize) -> Result<(), Halt> {
        self.is_inside[triangle] = true;
        self.triangles.push(triangle as u32)?;
        self.plane.context.check()
    }

    /// The ends of each edge of a triangle, and the side across it.
    fn edges(&self, triangle: usize) -> [([u32; 2], Side); 3] {
        let cell = &self.plane.triangles()[triangle];
        [0, 1, 2].map(|slot| (cell.edge(slot), cell.across[slot]))
    }

    fn has(&self, side: Side) -> bool {
        self.is_inside.get(side.cell()) == Some(&true)
    }

    /// Takes the hole at a level. From its birth on, no hole reaches the outside.
    pub(super) fn fill(&mut self, scale: usize, deepest: usize, level: f64) -> Result<(), Halt> {
        self.truncate(0);
        self.add(deepest)?;
        let mut next = 0;
        while let Some(&triangle) = self.triangles.get(next) {
            for (ends, across) in self.edges(triangle as usize) {
                if !self.has(across) && self.plane.edge(scale, ends) > level {
                    self.add(across.cell())?;
                }
            }
            next += 1;
        }
        Ok(())
    }

    /// Takes the hole at the level where it is widest, by its area over its perimeter, short of any
    /// other triangle that `is_taken`.
    ///
    /// At its birth a hole in tissue runs on through narrow gaps, and near its death a hole with noise in
    /// it has fallen to pieces. Either makes it narrower. Returns that level.
    pub(super) fn fill_to_the_wall(
        &mut self,
        scale: usize,
        deepest: usize,
        birth: f64,
        is_thin: bool,
        is_taken: impl Fn(usize) -> bool,
    ) -> Result<f64, Halt> {
        let plane = self.plane;
        let mut memory = plane.context.reserve(0, SEARCH)?;
        self.truncate(0);
        // The latest edge first. Values are positive, so their bits ascend with them.
        let mut frontier = BinaryHeap::from([(f64::INFINITY.to_bits(), deepest)]);
        let power = if is_thin { 0.0 } else { HEIGHT };
        let mut level = f64::INFINITY;
        let mut area = 0.0;
        let mut perimeter = 0.0;
        let mut best = Choice { score: 0.0, triangles: 1, level: birth };
        while let Some(entry @ (bits, triangle)) = frontier.pop() {
            let value = f64::from_bits(bits);
            if value < level && level.is_finite() {
                let height = libm::log((level / birth).min(HIGHEST));
                let score = area / perimeter * libm::pow(height, power);
                // A higher level serves only if the hole meets another before any lower one.
                let score = if value < HIGHEST * birth { score } else { 0.0 };
                if score >= best.score {
                    best = Choice { score, triangles: self.triangles.len(), level: value };
                }
            }
            level = level.min(value);
            if level <= birth || triangle != deepest && is_taken(triangle) {
                break;
            } else if self.is_inside[triangle] {
                continue;
            }
            self.add(triangle)?;
            area += self.area(&plane.triangles()[triangle].vertices.map(|vertex| vertex as usize));
            for (ends, across) in self.edges(triangle) {
                if self.has(across) {
                    perimeter -= plane.length(ends);
                } else {
                    perimeter += plane.length(ends);
                    frontier.push((plane.edge(scale, ends).to_bits(), across.cell()));
                }
            }
            memory.cover(2 * frontier.len() * size_of_val(&entry))?;
        }
        self.truncate(best.triangles);
        Ok(best.level)
    }

    /// Adds the triangles that join stray points to a thin wall at a level, so that those come to lie
    /// inside the outline and do not dent it.
    pub(super) fn take_in_strays(&mut self, scale: usize, level: f64) -> Result<(), Halt> {
        let plane = self.plane;
        let value = |vertex: usize| plane.values[0][vertex];
        let sparse = STRAY * typical(&self.rim()?, value);
        let has_entered = |(ends, _)| plane.edge(scale, ends) <= level;
        for at in 0..self.triangles.len() {
            for ([corner, _], mut side) in self.edges(self.triangles[at] as usize) {
                // Turn about the corner. Unless all that lies behind it is filled, it is part of the wall.
                let mut behind = Vec::new();
                while value(corner as usize) > sparse
                    && side != Side::OUTSIDE
                    && !self.has(side)
                    && self.edges(side.cell()).into_iter().all(has_entered)
                {
                    behind.push(side.cell());
                    side = plane.triangles()[side.cell()].across[(side.slot() + 1) % 3];
                }
                if self.has(side) {
                    behind.into_iter().try_for_each(|triangle| self.add(triangle))?;
                }
            }
        }
        Ok(())
    }

    /// In scaled units.
    fn area(&self, polygon: &[usize]) -> f64 {
        let points = self.plane.delaunay.points();
        let corners = polygon.iter().map(|&vertex| [points[vertex][0], points[vertex][1]]);
        polygon::measure(corners).0
    }

    /// The vertices in turn around the outside of the hole.
    pub(super) fn rim(&mut self) -> Result<Vec<usize>, Halt> {
        let plane = self.plane;
        let triangles = plane.triangles();
        let sides = self
            .triangles
            .iter()
            .flat_map(|&at| [0, 1, 2].map(|slot| Side::new(at as usize, slot)));
        let across = |side: Side| triangles[side.cell()].across[side.slot()];
        let walls = sides.filter(|&side| !self.has(across(side)));
        // The outer rim has the first corner from the left, but so may an island that touches it there.
        let corner = |side: Side| {
            plane.delaunay.points()[triangles[side.cell()].edge(side.slot())[0] as usize]
        };
        let first = walls.clone().map(corner).reduce(|a, b| if b < a { b } else { a });
        let mut outer = Vec::new();
        for start in Vec::from_iter(walls.filter(|&side| Some(corner(side)) == first)) {
            let is_open = |side| self.is_inside.get(across(side).cell()) == Some(&true);
            let cycle = rim(triangles, start, is_open, &mut self.places, plane.context)?;
            if outer.is_empty() || self.area(&cycle) > self.area(&outer) {
                outer = cycle;
            }
        }
        Ok(outer)
    }
}
