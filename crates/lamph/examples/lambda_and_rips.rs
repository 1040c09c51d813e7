//! Two rings, one a tenth the size of the other. Λ gives them like bars, and Rips does not.

use lamph::{Context, Error, Filter, PointCloud};

fn main() -> Result<(), Error> {
    let ring = |x: f64, radius: f64| {
        let angles = (0..100).map(|i| f64::from(i) * std::f64::consts::TAU / 100.0);
        angles.map(move |angle| [x + radius * angle.cos(), radius * angle.sin()])
    };
    let points = PointCloud::from_rows(ring(0.0, 10.0).chain(ring(15.0, 1.0)))?;
    for filter in [Filter::default(), Filter::Rips] {
        let found = lamph::compute(&points, &filter.into(), &Context::default())?;
        let lengths: Vec<_> = found.diagram[1].iter().map(|bar| bar.persistence()).collect();
        println!("{filter}: loops of length {lengths:.2?}");
    }
    Ok(())
}
