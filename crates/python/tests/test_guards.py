"""Input that could be taken for something else is read rightly, or refused with a way on."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist, squareform

import lamph

POINTS = np.random.default_rng(0).random((30, 2))
DISTANCES = cdist(POINTS, POINTS)
FILTRATIONS = [None, "rips", "lambda", "lambda-dtm", "dtm", "cknn", "gaussian"]


def cosine(rows):
    units = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return 1 - units @ units.T


MEASURES = {
    "corrcoef": lambda rows: 1 - np.corrcoef(rows, dtype=rows.dtype),
    "cdist": lambda rows: cdist(rows, rows, "cosine"),
    "product": cosine,
}


@pytest.mark.parametrize("offset", [0, 10])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("measure", MEASURES)
def test_a_rounded_matrix_gives_the_diagram_of_the_cleaned_one(measure, dtype, offset):
    rows = (np.random.default_rng(1).normal(size=(40, 50)) + offset).astype(dtype)
    matrix = MEASURES[measure](np.vstack([rows, rows[:20]]))
    assert np.diag(matrix).any()
    lower = np.tril(matrix, -1).clip(0)
    condensed = squareform(matrix.T, checks=False)
    for filtration in FILTRATIONS:
        expected = lamph.diagram_from_matrix(lower + lower.T, filtration)
        assert lamph.diagram_from_matrix(matrix, filtration) == expected
        assert lamph.diagram_from_matrix(condensed, filtration) == expected
    np.testing.assert_array_equal(lamph.mds(matrix), lamph.mds(lower + lower.T))
    with pytest.raises(ValueError, match="looks like a matrix"):
        lamph.diagram(matrix)


@pytest.mark.parametrize("spare", [0, np.nan])
@pytest.mark.parametrize("triangle", [np.tril, np.triu])
def test_one_triangle_is_a_matrix(triangle, spare):
    matrix = np.where(triangle(np.ones_like(DISTANCES)), DISTANCES, spare)
    assert lamph.diagram_from_matrix(matrix) == lamph.diagram_from_matrix(DISTANCES)
    with pytest.raises(ValueError, match="looks like a matrix"):
        lamph.diagram(matrix)


def test_similarities_are_refused():
    with pytest.raises(ValueError, match="not similarities"):
        lamph.diagram_from_matrix(np.corrcoef(DISTANCES))


@pytest.mark.parametrize("filtration", ["dtm", "cknn", "gaussian"])
def test_a_weighting_does_not_discard_vertex_values(filtration):
    with pytest.raises(ValueError, match="vertex values"):
        lamph.diagram_from_matrix(DISTANCES, filtration, vertices=np.full(30, -1))


def on_threads(cloud):
    with ThreadPoolExecutor(1) as executor:
        return lamph.diagrams([cloud], executor=executor)


def repickled(value):
    return pickle.loads(pickle.dumps(value))


#: Everything that takes a cloud, with a result that `assert_equal` can compare.
TAKERS = {
    "diagram": lamph.diagram,
    "diagrams": lambda cloud: lamph.diagrams([cloud]),
    "executor": on_threads,
    "loops": lambda cloud: [loop.rows for loop in lamph.loops(cloud)],
    "Persistence": lambda cloud: lamph.Persistence().fit_transform([cloud]),
    "TwoParameterLandscape": lambda cloud: lamph.TwoParameterLandscape(k=3).fit_transform([cloud]),
    "dissimilarity": lamph.dissimilarity,
    "FlagComplex": lambda cloud: repickled(lamph.FlagComplex(cloud)).edges(),
    "FilterFunction": lambda cloud: repickled(lamph.FilterFunction(cloud))(cloud),
    "Lambda.fit": lambda cloud: lamph.Lambda().fit(cloud).features(cloud),
    "Gaussian.fit": lambda cloud: lamph.Gaussian().fit(cloud).similarities(cloud, cloud),
    "hausdorff": lambda cloud: lamph.hausdorff(cloud, cloud),
    "plot.points": lambda cloud: lamph.plot.points(cloud).svg(),
}


@pytest.mark.parametrize("taker", TAKERS)
def test_a_matrix_is_taken_for_points_only_on_request(taker):
    with pytest.raises(ValueError, match=r"diagram_from_matrix.*lamph\.Points"):
        TAKERS[taker](DISTANCES)
    # A further coordinate of 0 changes no distance, and ends the resemblance.
    padded = np.pad(DISTANCES, [(0, 0), (0, 1)])
    np.testing.assert_equal(TAKERS[taker](lamph.Points(DISTANCES)), TAKERS[taker](padded))


def test_small_clouds_need_no_wrapper():
    assert lamph.diagram([[0, 0], [3, 4]], "rips")[0].tolist() == [[0, np.inf], [0, 5]]
    assert lamph.FilterFunction([[0, 0]], "rips")([[0, 1], [1, 0]]).tolist() == [2, 2]


@pytest.mark.parametrize("channels", [3, 4])
def test_a_colour_picture_is_a_volume_only_on_request(channels):
    picture = np.random.default_rng(0).integers(0, 256, (8, 9, channels), dtype=np.uint8)
    with pytest.raises(ValueError, match=r"colour picture.*lamph\.Volume"):
        lamph.diagram_from_image(picture)
    for images in [picture], picture[None]:
        with pytest.raises(ValueError, match=r"image 0 .*lamph\.Volume"):
            lamph.diagrams_from_images(images)
    with pytest.raises(ValueError, match=r"colour picture.*list\(images\)"):
        lamph.diagrams_from_images(picture)

    expected = lamph.diagram_from_image(picture.T)
    assert lamph.diagram_from_image(lamph.Volume(picture)) == expected
    assert lamph.diagrams_from_images([lamph.Volume(picture)]) == [expected]
    assert len(lamph.diagrams_from_images(list(picture))) == 8


def test_a_volume_keeps_its_mask():
    masked = np.ma.masked_less(np.random.default_rng(0).random((5, 6, 3)), 0.3)
    expected = lamph.diagram_from_image(masked.filled(np.inf).T)
    assert lamph.diagram_from_image(lamph.Volume(masked)) == expected
    assert lamph.diagram_from_image(list(masked.T)) == expected


@pytest.mark.parametrize("n", [3, 50])
@pytest.mark.parametrize("kind", ["coo", "csr", "csc"])
def test_sparse_duplicates_are_summed(kind, n):
    data, columns = [1.0, 1, 0, 2, 3], [1, 1, 2, 2, 2]
    if kind == "coo":
        matrix = sparse.coo_array((data, ([0, 0, 0, 1, 1], columns)), shape=(n, n))
    else:
        starts = [0, 3] + [5] * (n - 1)
        matrix = getattr(sparse, f"{kind}_matrix")((data, columns, starts), shape=(n, n))
    expected = lamph.diagram_from_edges(n, [[0, 1, 2], [0, 2, 0], [1, 2, 5]])
    assert lamph.diagram_from_matrix(matrix) == expected
    assert lamph.diagram_from_edges(n, matrix) == expected
    assert matrix.data.tolist() == data


BARS = [[0.0, 1], [0, 2], [0, 3]]
MATRIX = [[0.0, 1, 2], [1, 0, 3], [2, 3, 0]]


@pytest.mark.parametrize(
    ("values", "call"),
    [
        (BARS, lambda bars: lamph.bottleneck(bars, [])),
        (BARS, lambda bars: lamph.pairwise([[bars, bars], [BARS, BARS * 2]])),
        (BARS, lambda bars: lamph.Landscape().fit_transform([bars])),
        (BARS, lambda bars: lamph.Diagram.from_arrays([bars])),
        (BARS, lambda bars: lamph.plot.diagram(bars).svg()),
        (BARS, lamph.diagram),
        (BARS, lambda points: lamph.diagram(lamph.Points(points))),
        (BARS, lamph.pairwise_lp),
        (MATRIX, lamph.diagram_from_matrix),
        ([1.0, 2, 3], lamph.diagram_from_matrix),
        ([[0.0, 1, 1], [1, 2, 3]], lambda edges: lamph.diagram_from_edges(3, edges)),
    ],
)
def test_masked_entries_are_refused(values, call):
    masked = np.ma.masked_equal(values, 3)
    for form in [masked, list(masked)][: masked.ndim]:
        with pytest.raises(ValueError, match=r"masked entry in row [12];"):
            call(form)
    np.testing.assert_equal(call(np.ma.array(values)), call(values))


@pytest.mark.parametrize(
    "kind",
    [
        lamph.BettiCurve,
        lamph.Entropy,
        lamph.Histogram,
        lamph.Landscape,
        lamph.PersistenceImage,
        lamph.Silhouette,
        lamph.TwoParameterLandscape,
    ],
)
def test_a_new_dimension_waits_for_the_next_fit(kind):
    items = [POINTS if kind is lamph.TwoParameterLandscape else lamph.diagram(POINTS, "rips")]
    fitted = kind().fit(items)
    before = fitted.transform(items)
    np.testing.assert_array_equal(fitted.set_params(dim=0).transform(items), before)
    after = fitted.fit_transform(items)
    np.testing.assert_array_equal(after, kind(dim=0).fit_transform(items))
    assert not np.array_equal(after, before)
