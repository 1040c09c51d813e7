//! Fits each kind of summary to two diagrams, and prints the largest entry of the first one's vector.

use lamph_vectorization::persistence::Bar;
use lamph_vectorization::{Error, Summary, Vectorizer};

fn main() -> Result<(), Error> {
    let diagrams = [
        vec![Bar::new(0.0, 4.0), Bar::new(1.0, 3.0), Bar::new(2.5, f64::INFINITY)],
        vec![Bar::new(0.5, 5.0)],
    ];
    for summary in Summary::all() {
        let vectorizer = Vectorizer::fit(summary, &diagrams)?;
        let vector = vectorizer.apply(&diagrams[0])?;
        println!("{summary:<10} length {:>3}, largest {:.3}", vector.len(), vector.max());
    }
    Ok(())
}
