//! Finds two rings, one a tenth the size of the other.

use lamph_statistics::geometry::PointCloud;
use lamph_statistics::{Context, Error, LoopOptions, loops};

fn main() -> Result<(), Error> {
    let ring = |x: f64, radius: f64| {
        let angles = (0..100).map(|i| f64::from(i) * std::f64::consts::TAU / 100.0);
        angles.map(move |angle| [x + radius * angle.cos(), radius * angle.sin()])
    };
    let points = PointCloud::from_rows(ring(0.0, 10.0).chain(ring(15.0, 1.0)))?;
    for found in loops(&points, &LoopOptions::default(), &Context::default())?.loops {
        println!("a loop around {:.1?}, with p = {:.0e}", found.centre, found.p_value);
    }
    Ok(())
}
