//! Random selections of the points.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

/// `count` distinct rows of `n`, or all if there are no more, in random order. A seed has many streams.
pub fn random_rows(n: usize, count: usize, seed: u64, stream: u64) -> Vec<usize> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(stream);
    rand::seq::index::sample(&mut random, n, count.min(n)).into_vec()
}
