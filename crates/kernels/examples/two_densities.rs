//! Neighbours in a dense cluster and in a sparse one: alike to Λ, but not to a Gaussian.

use lamph_kernels::geometry::PointCloud;
use lamph_kernels::{Context, Error, GaussianKernel, Lambda};

fn main() -> Result<(), Error> {
    let context = Context::default();
    let dense = (0..100).map(|i| [0.01 * f64::from(i)]);
    let sparse = (0..100).map(|i| [50.0 + f64::from(i)]);
    let points = PointCloud::from_rows(dense.chain(sparse))?;

    let lambda = Lambda::default().fit(&points, &context)?.gram(&points, &context)?;
    let gaussian = GaussianKernel::new(1.0)?.gram(&points, &context)?;
    println!("similarity of points five places apart");
    for (cluster, pair) in [("dense", (50, 55)), ("sparse", (150, 155))] {
        println!("{cluster:>6}: Λ {:.2}, Gaussian {:.2}", lambda[pair], gaussian[pair]);
    }
    Ok(())
}
