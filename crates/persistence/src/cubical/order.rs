//! Sorting by a number, at the speed of sorting integers.

use lamph_runtime::{BudgetVec, Buffer, Context, Halt};

use super::CELLS;
use crate::Bar;

/// The indices of `items` by ascending `key`, which is never NaN, and then by index.
pub(super) fn ascending<T>(
    items: &[T],
    key: impl Fn(&T) -> f64,
    context: &Context,
) -> Result<Buffer<u64>, Halt> {
    // Flipping the sign bit, and all the others of a negative number, orders floats as integers.
    let integer = |index: u64| {
        let bits = key(&items[index as usize]).to_bits();
        bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
    };
    // An index replaces the low half of its key, which matters only within runs that tie without it.
    const LOW: u64 = u32::MAX as u64;
    let mut order = Buffer::zeroed(items.len(), CELLS, context)?;
    order.iter_mut().zip(0..).for_each(|(packed, index)| *packed = integer(index) & !LOW | index);
    sort(&mut order, context)?;
    for run in order.chunk_by_mut(|a, b| a ^ b <= LOW).filter(|run| run.len() > 1) {
        run.iter_mut().for_each(|packed| *packed = integer(*packed & LOW) << 32 | *packed & LOW);
        sort(run, context)?;
    }
    order.iter_mut().for_each(|packed| *packed &= LOW);
    Ok(order)
}

/// Sorts keys whose low halves already ascend: by radix on the high halves, if there are many.
fn sort(keys: &mut [u64], context: &Context) -> Result<(), Halt> {
    /// Three digits cover a half, and the counts of one fit in the first cache. With fewer keys than a
    /// digit has values, the counts would cost more than the keys.
    const BITS: usize = 11;
    const BETWEEN_CHECKS: usize = 1 << 16;
    context.check()?;
    if keys.len() < 1 << BITS {
        keys.sort_unstable();
        return Ok(());
    }
    if keys.is_sorted() {
        return Ok(());
    }
    let digit = |key: u64, place: usize| (key >> (32 + BITS * place)) as usize % (1 << BITS);
    let mut counts = [[0u32; 1 << BITS]; 3];
    for chunk in keys.chunks(BETWEEN_CHECKS) {
        context.check()?;
        for &key in chunk {
            (0..3).for_each(|place| counts[place][digit(key, place)] += 1);
        }
    }
    // There are three passes, so they start from the copy to end in `keys`.
    let mut spare = Buffer::zeroed(keys.len(), CELLS, context)?;
    spare.copy_from_slice(keys);
    let (mut from, mut to) = (&mut *spare, keys);
    for (place, slots) in counts.iter_mut().enumerate() {
        slots.iter_mut().fold(0, |start, slot| start + std::mem::replace(slot, start));
        for chunk in from.chunks(BETWEEN_CHECKS) {
            context.check()?;
            for &key in chunk {
                let slot = &mut slots[digit(key, place)];
                to[*slot as usize] = key;
                *slot += 1;
            }
        }
        (from, to) = (to, from);
    }
    Ok(())
}

/// Puts bars in the order of a diagram.
pub(super) fn sort_bars(bars: &mut BudgetVec<Bar>, context: &Context) -> Result<(), Halt> {
    let order = ascending(bars, |bar| -bar.persistence(), context)?;
    let sorted = order.iter().map(|&index| bars[index as usize]);
    let mut sorted = BudgetVec::collect(sorted, CELLS, context)?;
    let runs = sorted.chunk_by_mut(|a, b| a.persistence() == b.persistence());
    for equally_long in runs.filter(|run| run.len() > 1) {
        context.check()?;
        equally_long.sort_unstable_by(|a, b| a.birth.total_cmp(&b.birth));
    }
    *bars = sorted;
    Ok(())
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    #[test]
    fn the_order_is_that_of_a_stable_sort() {
        let mut random = rand::rngs::ChaCha8Rng::seed_from_u64(0);
        let shapes: [fn(f64) -> f64; 5] = [
            |x| x - 0.5,
            |x| (3.0 * x).floor(),
            |x| 1e9 + x,
            |x| -1e9 - x,
            |x| (2000.0 * x - 1000.0).sinh(),
        ];
        for len in [0, 1, 100, 2047, 2048, 70_000] {
            for shape in shapes {
                let keys: Vec<f64> = (0..len).map(|_| shape(random.random())).collect();
                let mut expected: Vec<u64> = (0..len).collect();
                expected.sort_by(|&a, &b| keys[a as usize].total_cmp(&keys[b as usize]));
                assert!(*ascending(&keys, |&key| key, &Context::default()).unwrap() == expected);
            }
        }
    }
}
