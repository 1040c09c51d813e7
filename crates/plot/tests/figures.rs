//! Every figure is well-formed, holds its data inside its frame, and stays small.

use lamph::vectorization::{
    BettiCurve, Entropy, Histogram, Landscape, PersistenceImage, Silhouette, Summary, Vectorizer,
};
use lamph::{Bar, Context, Diagram, DistanceMatrix, Filter, PointCloud};
use lamph_plot::{Figure, Outline, Scatter, barcode, diagram, distance_matrix, mds_map, summary};
use resvg::usvg;

const INF: f64 = f64::INFINITY;

fn loops(bars: impl IntoIterator<Item = (f64, f64)>) -> Diagram {
    Diagram::new(vec![vec![], bars.into_iter().map(|(b, d)| Bar::new(b, d)).collect()]).unwrap()
}

/// The SVG, once it has been parsed and found to be of a sensible size.
fn checked(figure: &Figure) -> String {
    let svg = figure.svg();
    let tree = usvg::Tree::from_str(&svg, &Default::default(), &Default::default()).unwrap();
    let sizes = [tree.size().width(), tree.size().height()];
    assert!(sizes.iter().all(|size| (50.0..1200.0).contains(size)), "{sizes:?}");
    assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
    svg
}

/// Where the triangles of dimension 1 are in a diagram's frame, less the one in the legend.
fn triangles(svg: &str) -> Vec<[f64; 2]> {
    let paths = svg.lines().filter_map(|line| line.strip_prefix("<path fill=\"#d55e00\" d=\""));
    let moves = paths.flat_map(|path| path.split('M').filter_map(|step| step.split_once('m')));
    let places = moves.map(|(at, _)| at.split_once(' ').unwrap()).map(<[&str; 2]>::from);
    let mut places: Vec<_> = places.map(|at| at.map(|n| n.parse().unwrap())).collect();
    places.pop();
    places
}

#[test]
fn awkward_diagrams_are_drawn_whole() {
    let cases: [&[(f64, f64)]; 8] = [
        &[],
        &[(0.0, INF), (2.0, INF)],
        &[(-7.0, -3.0), (-9.0, INF)],
        &[(-INF, 1.0), (0.0, 1.0), (-INF, INF)],
        &[(5.0, INF)],
        &[(1e9, 1e9 + 1e-3)],
        &[(1e-200, 3e-200)],
        &[(-1e280, 1e280)],
    ];
    let summaries: [Summary; 6] = [
        BettiCurve::default().into(),
        Landscape::default().into(),
        Silhouette::default().into(),
        Entropy::default().into(),
        PersistenceImage::default().into(),
        Histogram::default().into(),
    ];
    for bars in cases {
        let bars = loops(bars.iter().copied());
        let svg = checked(&diagram(&bars));
        let places = triangles(&svg);
        assert_eq!(places.len(), bars[1].len(), "{bars:?}");
        assert!(places.iter().all(|&[x, y]| x > 1.0 && y > 1.0 && x + y < 319.0), "{places:?}");
        let infinite = bars[1].iter().any(|bar| bar.death == INF);
        assert_eq!(svg.contains(">∞<"), infinite);
        assert_eq!(checked(&barcode(&bars)).contains(">∞<"), infinite);
        for settings in summaries {
            let vectorizer = Vectorizer::fit(settings, &[&bars[1]]).unwrap();
            checked(&summary(&vectorizer, vectorizer.apply(&bars[1]).unwrap().as_slice()).unwrap());
        }
    }
    checked(&diagram(&loops([(f64::MIN, f64::MAX)])));
}

#[test]
fn a_hundred_thousand_bars_make_a_small_file() {
    let spread = |i: u32, step: f64| (f64::from(i) * step).fract();
    let bars = loops(
        (0..100_000)
            .map(|i| (spread(i, 0.754_877), spread(i, 0.754_877) + spread(i, 0.569_84).powi(6))),
    );
    assert!(checked(&diagram(&bars)).len() < 1_500_000);
    assert!(checked(&barcode(&bars)).contains("longest 60 of"));
}

#[test]
fn names_stay_text() {
    let points = PointCloud::from_rows([[0.0, 0.0], [1.0, 0.0]]).unwrap();
    let names = ["</text><script>&\0".to_owned(), "long".repeat(1000)];
    let scatter = Scatter { labels: &names, axes: [&names[0], &names[1]], ..Scatter::new(&points) };
    let (matrix, context) = (DistanceMatrix::from_lower(vec![1.0]).unwrap(), Context::default());
    for figure in [
        scatter.draw(),
        distance_matrix(&matrix, &names, &context),
        mds_map(&matrix, &names, &context),
    ] {
        let svg = checked(&figure.unwrap().with_title(&names[0]));
        assert!(svg.contains(">&lt;/text&gt;&lt;script&gt;&amp; <") && !svg.contains("<script"));
    }
}

#[test]
fn data_that_does_not_fit_together_is_refused() {
    let points = PointCloud::from_rows([[1.0]]).unwrap();
    let scatter = Scatter::new(&points);
    checked(&scatter.draw().unwrap());
    let outlines = [Outline { name: String::new(), rows: vec![0, 1] }];
    assert!(Scatter { outlines: &outlines, ..scatter }.draw().is_err());
    let context = Context::default();
    assert!(scatter.grid().is_err() && scatter.draw_over(&[0.0], "").is_err());
    let apart = DistanceMatrix::from_lower(vec![INF]).unwrap();
    checked(&distance_matrix(&apart, &[], &context).unwrap());
    assert!(distance_matrix(&apart, &[String::new()], &context).is_err());
    assert!(mds_map(&apart, &[], &context).is_err());
}

#[test]
fn a_filter_function_is_lowest_at_the_points() {
    let points = PointCloud::from_rows([[0.0, 9.0], [9.0, 5.0], [3.0, 0.0]]).unwrap();
    let context = Context::default();
    let scatter = Scatter::new(&points);
    let function = Filter::Rips.function(&points, &context).unwrap();
    let values = function.evaluate(&scatter.grid().unwrap(), &context).unwrap();
    let svg = checked(&scatter.draw_over(&values, "Rips").unwrap());
    let corners = |paint: &str| -> Vec<Vec<f64>> {
        let path = svg.lines().find(|line| line.contains(paint)).unwrap().split('M').skip(1);
        path.map(|step| step.split([' ', 'H', 'h']).take(2).map(|n| n.parse().unwrap()).collect())
            .collect()
    };
    let (marks, darkest) = (corners("stroke=\"#fff\""), corners("fill=\"#440154\""));
    let near = |a: &[f64], b: &[f64]| (a[0] - b[0]).hypot(a[1] - b[1]) < 6.0;
    assert!(darkest.iter().all(|cell| marks.iter().any(|mark| near(mark, cell))), "{darkest:?}");
}

#[test]
fn clouds_of_any_scale_and_shape() {
    for rows in [
        [[5.0, 5.0]; 2],
        [[0.0, 1e9], [1e-3, 1e9]],
        [[-1e300, 0.0], [1e300, 1.0]],
        [[0.0; 2], [1e-250, 0.0]],
    ] {
        let points = PointCloud::from_rows(rows).unwrap();
        let outlines = [Outline { name: "Loop".into(), rows: vec![0, 1] }];
        checked(&Scatter { outlines: &outlines, ..Scatter::new(&points) }.draw().unwrap());
    }
}

#[test]
fn text_reaches_the_png() {
    let [a, b] = ["8", "9"].map(|title| barcode(&loops([])).with_title(title).png().unwrap());
    assert_eq!(a[..24], b[..24], "the same size");
    assert_ne!(a, b);
}
