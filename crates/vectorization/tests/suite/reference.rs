//! Each summary computed straight from its definition.

use lamph_persistence::Bar;
use lamph_vectorization::{InfiniteBars, Summary};

use crate::INF;

fn linspace(range: Option<[f64; 2]>, len: usize) -> Vec<f64> {
    let [low, high] = range.unwrap();
    let step = (high - low) / (len - 1) as f64;
    (0..len - 1).map(|i| low + i as f64 * step).chain([high]).collect()
}

fn clamped(bars: &[Bar], range: Option<[f64; 2]>, infinite: InfiniteBars) -> Vec<Bar> {
    let [low, high] = range.unwrap();
    (bars.iter())
        .filter(|bar| bar.birth < bar.death)
        .filter(|bar| infinite == InfiniteBars::Clamp || bar.persistence() < INF)
        .map(|bar| Bar {
            birth: if bar.birth == -INF { low } else { bar.birth },
            death: if bar.death == INF { high } else { bar.death },
        })
        .filter(|bar| bar.birth < bar.death)
        .collect()
}

fn tent(bar: &Bar, t: f64) -> f64 {
    (t - bar.birth).min(bar.death - t).max(0.0)
}

/// The vector of `bars` under a summary with no setting left open.
pub(crate) fn vector(summary: Summary, bars: &[Bar]) -> Vec<f64> {
    match summary {
        Summary::BettiCurve(s) => (linspace(s.range, s.samples).into_iter())
            .map(|t| bars.iter().filter(|bar| bar.birth <= t && t < bar.death).count() as f64)
            .collect(),
        Summary::Landscape(s) => {
            let bars = clamped(bars, s.range, s.infinite);
            let mut vector = vec![0.0; s.layers * s.samples];
            for (sample, t) in linspace(s.range, s.samples).into_iter().enumerate() {
                let mut tents: Vec<f64> = bars.iter().map(|bar| tent(bar, t)).collect();
                tents.sort_by(|a, b| b.total_cmp(a));
                for (layer, height) in tents.into_iter().take(s.layers).enumerate() {
                    vector[layer * s.samples + sample] = height;
                }
            }
            vector
        }
        Summary::Silhouette(s) => {
            let bars = clamped(bars, s.range, s.infinite);
            let weight = |bar: &Bar| bar.persistence().powf(s.power);
            let total: f64 = bars.iter().map(weight).sum();
            let mean = |t| bars.iter().map(|bar| weight(bar) / total * tent(bar, t)).sum();
            linspace(s.range, s.samples).into_iter().map(mean).collect()
        }
        Summary::Entropy(s) => {
            let bars = clamped(bars, s.range, s.infinite);
            let total: f64 = bars.iter().map(|bar| bar.persistence()).sum();
            vec![bars.iter().map(|bar| bar.persistence() / total).map(|p| -p * p.ln()).sum()]
        }
        Summary::PersistenceImage(s) => {
            let births = linspace(s.birth_range, s.resolution[0] + 1);
            let lengths = linspace(s.persistence_range, s.resolution[1] + 1);
            let mass = |bin: &[f64], mean: f64| {
                let erf = |x: f64| libm::erf((x - mean) / s.bandwidth.unwrap() / 2f64.sqrt());
                (erf(bin[1]) - erf(bin[0])) / 2.0
            };
            let mut pixels = vec![0.0; s.resolution[0] * s.resolution[1]];
            for bar in clamped(bars, Some([births[0], INF]), s.infinite) {
                let top = lengths[s.resolution[1]];
                let length = if bar.death == INF { top } else { bar.persistence() };
                for (row, bin) in pixels.chunks_mut(s.resolution[0]).zip(lengths.windows(2)) {
                    for (pixel, column) in row.iter_mut().zip(births.windows(2)) {
                        *pixel += length * mass(bin, length) * mass(column, bar.birth);
                    }
                }
            }
            pixels
        }
        Summary::Histogram(s) => {
            let [width, height] = s.resolution;
            let snap = |range, count: usize, x: f64| {
                let edges = linspace(range, count + 1);
                let bin = edges[1..count].iter().filter(|&&edge| edge <= x).count();
                (bin, (edges[bin] + edges[bin + 1]) / 2.0)
            };
            let mut counts = vec![0.0; width * height + 1];
            for bar in clamped(bars, Some([-INF, INF]), s.infinite) {
                let (i, birth) = snap(s.birth_range, width, bar.birth);
                let (j, death) = snap(s.death_range, height, bar.death);
                counts[if birth < death { j * width + i } else { width * height }] += 1.0;
            }
            counts
        }
        other => panic!("no reference for {other}"),
    }
}
