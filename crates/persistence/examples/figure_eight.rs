//! Finds the two loops of a figure of eight, and the points that each runs through.

use std::f64::consts::TAU;

use lamph_persistence::filtrations::{EdgeValues, Filtration};
use lamph_persistence::geometry::PointCloud;
use lamph_persistence::{Context, Field, Generator, generators};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let angles = (0..32).map(|step| TAU * f64::from(step) / 32.0);
    let points = PointCloud::from_rows(angles.map(|t| [2.0 * t.cos(), (2.0 * t).sin()]))?;

    let context = Context::default();
    let rips = Filtration::new(EdgeValues::new(points), None, &context)?;
    for Generator { bar, cycle, .. } in &generators(&rips, 1, Field::default(), &context)?[1] {
        println!("a loop from {:.2} to {:.2}, through the points {cycle:?}", bar.birth, bar.death);
    }
    Ok(())
}
