//! Prints the SVG of a spiral of points, over a heat map of the distance from the origin.

use lamph_plot::geometry::PointCloud;
use lamph_plot::{Error, Scatter};

fn main() -> Result<(), Error> {
    let turns = (0..200).map(|i| f64::from(i) / 10.0);
    let points = PointCloud::from_rows(turns.map(|t| [t * t.cos(), t * t.sin()]))?;
    let scatter = Scatter::new(&points);
    let values: Vec<f64> = scatter.grid()?.iter().map(|node| node[0].hypot(node[1])).collect();
    print!("{}", scatter.draw_over(&values, "Radius")?.with_title("A spiral").svg());
    Ok(())
}
