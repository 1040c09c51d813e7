//! Which summary keeps the nearest neighbours of a collection of diagrams.

use lamph_metrics::{Metric, Transport, lp_pairwise, recall_curve};
use lamph_persistence::Bar;
use lamph_runtime::{Context, Purpose};
use lamph_vectorization::{
    BettiCurve, Histogram, Landscape, PersistenceImage, Silhouette, Summary, Vectorizer,
};
use nalgebra::{DMatrix, DMatrixView};

use crate::Error;

/// Recall@k of several summaries.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct RecallCurves {
    /// The numbers of neighbours, rising.
    pub ks: Vec<usize>,
    /// The name of each summary, and its recall at each of `ks`.
    pub curves: Vec<(&'static str, Vec<f64>)>,
}

/// The [`recall`](lamph_metrics::recall) of each summary of `diagrams`, with `metric` deciding
/// the true neighbours.
///
/// As in Fasy, Qin, Summa and Wenk (2020), every vector has 2,500 entries and is compared in L2,
/// and histograms also by optimal transport of order 1. With no `ks`, they are 1, 2, 5, 10 and so
/// on, up to 100 or half the diagrams.
///
/// # Errors
///
/// If a bar is not valid, a k is not below the number of diagrams, or the work is halted.
pub fn compare_summaries<D: AsRef<[Bar]>>(
    diagrams: &[D],
    metric: Metric,
    ks: &[usize],
    context: &Context,
) -> Result<RecallCurves, Error> {
    /// The length of every summary.
    const FEATURES: usize = 2500;
    const COMPARISON: Purpose =
        Purpose { what: "comparing the summaries", remedy: "use a sample of the diagrams" };
    let n = diagrams.len();
    let mut ks = match ks {
        [] => [1, 2, 5, 10, 20, 50, 100].into_iter().filter(|&k| k <= (n / 2).max(1)).collect(),
        _ => ks.to_vec(),
    };
    ks.sort_unstable();
    ks.dedup();
    if let Some(&k) = ks.iter().find(|k| !(1..n).contains(k)) {
        let available = n.saturating_sub(1);
        return Err(lamph_metrics::Error::InvalidNeighbourCount { k, available }.into());
    }

    let diagrams: Vec<_> = diagrams.iter().map(D::as_ref).collect();
    // Before the true distances, which take long: they, a summary's distances, and its vectors.
    context
        .admit(n.saturating_mul(2 * n + FEATURES).saturating_mul(size_of::<f64>()), COMPARISON)?;
    let truth = metric.pairwise(&diagrams, context)?;
    let curve = |estimate: DMatrix<f64>| {
        // A symmetric matrix is its own transpose, whose rows are contiguous.
        let [truth, estimate] = [&truth, &estimate]
            .map(|matrix| DMatrixView::from_slice_with_strides(matrix.as_slice(), n, n, n, 1));
        recall_curve(truth, estimate, &ks, context)
    };
    let summaries: [Summary; 5] = [
        BettiCurve { samples: FEATURES, ..Default::default() }.into(),
        Landscape { layers: 5, samples: 500, ..Default::default() }.into(),
        Silhouette { samples: FEATURES, ..Default::default() }.into(),
        PersistenceImage { resolution: [50, 50], ..Default::default() }.into(),
        Histogram { resolution: [50, 50], ..Default::default() }.into(),
    ];
    let mut curves = Vec::new();
    for summary in summaries {
        let vectorizer = Vectorizer::fit(summary, &diagrams)?;
        let vectors = vectorizer.transform(&diagrams, context)?;
        curves.push((summary.name(), curve(lp_pairwise(&vectors, 2.0, context)?)?));
        if let Summary::Histogram(_) = summary {
            let transport = Transport::new(Metric::default(), vectorizer.layout())?;
            curves.push(("histogram-transport", curve(transport.pairwise(&vectors, context)?)?));
        }
    }
    Ok(RecallCurves { ks, curves })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_summary_finds_an_exact_twin() {
        let diagrams = [0, 0, 3, 3, 7, 7].map(f64::from).map(|t| [Bar::new(t, 2.0 * t + 1.0)]);
        let compare = |ks| compare_summaries(&diagrams, Metric::default(), ks, &Context::default());
        let RecallCurves { ks, curves } = compare(&[]).unwrap();
        assert_eq!((ks, curves.len()), (vec![1, 2], 6));
        assert!(curves.iter().all(|(_, curve)| curve[0] == 1.0), "{curves:?}");
        assert!(compare(&[6]).unwrap_err().to_string().contains("k is 6, with 5"));
    }
}
