//! Chooses representative words and maps all of them, by a dissimilarity of our own.

use lamph_geometry::{Context, Error, classical_mds, farthest_points, from_fn};

const WORDS: [&str; 7] = ["cold", "cord", "card", "ward", "warm", "worm", "word"];

fn main() -> Result<(), Error> {
    let context = Context::default();
    let differing_letters = from_fn(WORDS.len(), |i, j| {
        WORDS[i].chars().zip(WORDS[j].chars()).filter(|(a, b)| a != b).count() as f64
    });

    let (rows, radius) = farthest_points(&differing_letters, 3, &context)?;
    let chosen: Vec<_> = rows.iter().map(|&row| WORDS[row]).collect();
    println!("every word is within {radius} of one of {chosen:?}");

    let map = classical_mds(&differing_letters, 2, &context)?;
    for (word, place) in WORDS.iter().zip(map.row_iter()) {
        println!("{word} {:6.2} {:6.2}", place[0], place[1]);
    }
    Ok(())
}
