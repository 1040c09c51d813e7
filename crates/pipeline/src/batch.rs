//! Many jobs at once.

use lamph_runtime::{Context, Halt, MayHalt};
use rayon::prelude::*;

/// Runs `job` on each item in parallel, and reports progress by items. One that fails does not stop
/// the others.
///
/// Jobs share the memory budget, so one that is refused memory gets a second try, alone.
///
/// ```
/// use lamph_pipeline::geometry::PointCloud;
/// use lamph_pipeline::{Context, Settings, batch, compute};
///
/// let clouds = [PointCloud::from_rows([[0.0], [1.0]])?, PointCloud::from_rows([[7.0]])?];
/// let settings = Settings::default();
/// for found in batch(&clouds, &Context::default(), |cloud, context| compute(cloud, &settings, context)) {
///     assert!(found?.diagram[1].is_empty());
/// }
/// # Ok::<(), lamph_pipeline::Error>(())
/// ```
pub fn batch<'a, I: Sync, T: Send, E: MayHalt + From<Halt> + Send>(
    items: &'a [I],
    context: &Context,
    job: impl Fn(&'a I, &Context) -> Result<T, E> + Sync,
) -> Vec<Result<T, E>> {
    if let [item] = items {
        return vec![job(item, context)];
    }
    let stage = context.stage("diagrams", items.len());
    let silent = context.silent();
    let first_try = |item| {
        silent.check()?;
        let result = job(item, &silent);
        stage.advance(1)?;
        result
    };
    let mut results: Vec<_> = items.par_iter().with_max_len(1).map(first_try).collect();
    for (result, item) in results.iter_mut().zip(items) {
        if result.as_ref().is_err_and(E::is_out_of_memory) {
            *result = job(item, &silent);
        }
    }
    results
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use lamph_runtime::Purpose;

    use super::*;

    #[test]
    fn jobs_that_fit_only_one_at_a_time_all_succeed() {
        const TEST: Purpose = Purpose { what: "the test", remedy: "ask for less" };
        let context = Context::default().with_memory_budget(1000);
        let tries = AtomicUsize::new(0);
        let both_have_asked = Barrier::new(2);
        let job = |&bytes: &usize, context: &Context| {
            let held = context.reserve(bytes, TEST);
            if tries.fetch_add(1, Relaxed) < 2 {
                both_have_asked.wait();
            }
            held.map(|_| bytes)
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        assert_eq!(pool.install(|| batch(&[600, 700], &context, job)), [Ok(600), Ok(700)]);
        assert_eq!(tries.into_inner(), 3);
    }
}
