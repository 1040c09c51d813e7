//! Roots in a forest of parent links, where a root is its own parent.

use crate::union_find::root;

/// The most nodes that [`find_roots`] takes at once: as many as a byte can number.
pub(super) const WALKS: usize = 256;

/// Replaces each of at most [`WALKS`] nodes by its root.
///
/// Most walks are short but of unpredictable length. So they first advance in step, writing nothing
/// to the forest, and those that have arrived drop out without a branch.
#[inline(always)]
pub(super) fn find_roots(parents: &mut [u32], nodes: &mut [u32; WALKS], count: usize) {
    /// Each climbs three links. The number is an empirical cross-over that affects only speed.
    const STEPS_TOGETHER: usize = 4;
    let mut walking: [u8; WALKS] = std::array::from_fn(|walk| walk as u8);
    let mut count = count.min(WALKS);
    for _ in 0..STEPS_TOGETHER {
        let before = walking;
        for &walk in &before[..std::mem::take(&mut count)] {
            let node = &mut nodes[usize::from(walk)];
            let next = parents[parents[*node as usize] as usize];
            *node = parents[next as usize];
            walking[count % WALKS] = walk;
            count += usize::from(*node != next);
        }
    }
    for &walk in &walking[..count] {
        nodes[usize::from(walk)] = root(parents, nodes[usize::from(walk)]);
    }
}
