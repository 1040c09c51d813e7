//! The random choice of seeds.

use lamph_geometry::internal::Shared;
use lamph_runtime::{BudgetVec, Context, Halt, Purpose};
use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

/// The seeds of every partition.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Draws {
    pub(crate) psi: usize,
    /// The rows that are a seed at least once, ascending.
    pub(crate) pool: Shared<u32>,
    /// For each partition, `psi` ascending positions in `pool`.
    pub(crate) partitions: Shared<u32>,
}

impl Draws {
    /// Draws `count` sets of `psi` distinct rows of `0..n`, each uniformly, by Floyd's method.
    ///
    /// Only the raw ChaCha8 stream is taken from `rand`, whose sampling may change between its
    /// releases; what a seed gives here must not.
    pub(crate) fn new(
        seed: u64,
        n: usize,
        psi: usize,
        count: usize,
        context: &Context,
    ) -> Result<Self, Halt> {
        const DRAWS: Purpose =
            Purpose { what: "the partitions", remedy: "lower `psi` or `partitions`" };
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut partitions = BudgetVec::with_capacity(psi.saturating_mul(count), DRAWS, context)?;
        // The last partition that has each row, counting from 1; or 0 if none has.
        let mut last_drawn = BudgetVec::<u32>::zeroed(n, DRAWS, context)?;
        for partition in 1..=count as u32 {
            context.check()?;
            for top in n - psi..n {
                // The bias of this reduction to 0..=top is below 2^-32.
                let drawn = ((u128::from(random.next_u64()) * (top as u128 + 1)) >> 64) as usize;
                let row = if last_drawn[drawn] == partition { top } else { drawn };
                last_drawn[row] = partition;
                partitions.push(row as u32)?;
            }
            let start = partitions.len() - psi;
            sort_distinct(&mut partitions[start..]);
        }
        let drawn_rows = (0..n as u32).filter(|&row| last_drawn[row as usize] != 0);
        let pool = BudgetVec::collect(drawn_rows, DRAWS, context)?;
        let mut position = last_drawn;
        for (at, &row) in (0..).zip(&pool) {
            position[row as usize] = at;
        }
        for row in partitions.iter_mut() {
            *row = position[*row as usize];
        }
        Ok(Self { psi, pool: pool.into(), partitions: partitions.into() })
    }

    pub(crate) fn count(&self) -> usize {
        self.partitions.len() / self.psi
    }
}

/// A few rows are placed by counting the lesser ones, which has no branch to mispredict.
fn sort_distinct(rows: &mut [u32]) {
    const FEW: usize = 16;
    if rows.len() > FEW {
        return rows.sort_unstable();
    }
    let mut padded = [u32::MAX; FEW];
    padded[..rows.len()].copy_from_slice(rows);
    for &row in &padded[..rows.len()] {
        rows[padded.iter().map(|&other| u32::from(other < row)).sum::<u32>() as usize] = row;
    }
}
