import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import lamph

RANDOM = np.random.default_rng(0)
PLANE, SPACE = RANDOM.random((400, 2)), RANDOM.random((200, 3))
TRIANGLE = [[0], [1], [2], [0, 1], [1, 2], [0, 2], [0, 1, 2]]
VALUES = [0, 0, 0, 1, 1, 2, 5]


@pytest.mark.parametrize("threshold", [None, 0, 0.07])
def test_planar_rips_has_the_bars_of_its_matrix(threshold):
    expected = lamph.diagram_from_matrix(lamph.dissimilarity(PLANE, "rips"), threshold=threshold)
    for generators in (False, True):
        for points in (PLANE, np.insert(PLANE, 1, 7, axis=1)):
            found = lamph.diagram(points, "rips", threshold=threshold, generators=generators)
            assert found == expected


@pytest.mark.parametrize("points", [PLANE, SPACE])
def test_a_threshold_cuts_alpha_and_its_generators(points):
    whole = lamph.diagram(points, lamph.Alpha(), max_dim=2)
    assert np.array_equal(whole[0], lamph.diagram_from_matrix(pdist(points))[0])
    limit = np.median(whole[1][:, 1])
    cut = lamph.diagram(points, "alpha", max_dim=2, threshold=limit, generators=True)
    assert cut == lamph.diagram(points, "alpha", max_dim=2, threshold=limit, field=5)
    born = whole[1][whole[1][:, 0] <= limit]
    born[born[:, 1] > limit, 1] = np.inf
    assert sorted(cut[1].tolist()) == sorted(born.tolist())
    for (birth, death), generator in zip(cut[1], cut.generators[1]):
        assert pdist(points[list(generator.birth)])[0] == pytest.approx(birth, rel=1e-15)
        assert len(generator.death or ()) == (0 if death == np.inf else 3)


def test_a_cavity_is_lined_by_its_points_and_keeps_them_in_files(tmp_path):
    shell = RANDOM.normal(size=(150, 3))
    shell /= np.linalg.norm(shell, axis=1, keepdims=True)
    found = lamph.diagram(np.vstack([SPACE + 3, shell]), "alpha", max_dim=2, generators=True)
    lamph.save(found, tmp_path / "a.json")
    for copy in (found, lamph.load(tmp_path / "a.json"), pickle.loads(pickle.dumps(found))):
        cavity = copy.generators[2][0]
        assert copy[2][0, 1] == pytest.approx(2, rel=1e-14)
        assert (len(cavity.birth), len(cavity.death)) == (3, 4)
        assert cavity.cycle.tolist() == list(range(200, 350))
        assert copy.settings["filtration"] == "alpha"


def test_alpha_in_batches_and_at_any_number_of_threads():
    clouds = [
        RANDOM.random((30_000, 2)),
        RANDOM.integers(0, 20, (5000, 3)),
        PLANE[:1],
        PLANE[:, :1],
    ]
    before = lamph.get_threads()
    try:
        lamph.set_threads(1)
        alone = [lamph.diagram(cloud, lamph.Alpha()) for cloud in clouds]
        rips = lamph.diagram(clouds[0], lamph.Rips())
        lamph.set_threads(3)
        assert lamph.diagrams(clouds, lamph.Alpha()) == alone
        assert lamph.diagram(clouds[0], lamph.Rips()) == rips
    finally:
        lamph.set_threads(before)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lamph.diagram(RANDOM.random((9, 4)), "alpha"), "4 dimensions.*use the rips"),
        (lambda: lamph.diagram(PLANE, "alpha", landmarks=9), "`landmarks` does not apply"),
        (lambda: lamph.diagram(PLANE, "alpha", threshold=-1), "threshold"),
        (lambda: lamph.diagram(PLANE, "rips", threshold=-1), "threshold"),
        (lambda: lamph.diagram(PLANE, "alpha", field=4), "prime"),
        (lambda: lamph.diagram_from_matrix([1.0], "alpha"), "does not apply to a matrix"),
        (lambda: lamph.dissimilarity(PLANE, "alpha"), "no flag complex"),
        (lambda: lamph.FlagComplex(PLANE, "alpha"), "no flag complex"),
        (lambda: lamph.pairwise([lamph.diagram(PLANE, f) for f in ("alpha", "rips")]), "alpha"),
    ],
)
def test_what_alpha_cannot_do_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_complex_may_come_in_any_form():
    expected = [[[0, np.inf], [0, 1], [0, 1]], [[2, 5]]]
    blocks = [np.array(TRIANGLE[:3]), np.array(TRIANGLE[3:6], np.uint8), np.array(TRIANGLE[6:])]
    for simplices, values in [
        (TRIANGLE, VALUES),
        (TRIANGLE[::-1], np.array(VALUES, np.float32)[::-1]),
        ((frozenset(10**12 * v for v in simplex) for simplex in TRIANGLE), VALUES),
        (pd.Series(map(np.array, TRIANGLE)), pd.Series(VALUES)),
        (blocks, VALUES),
        ([*blocks, np.empty((0, 4))], VALUES),
    ]:
        found = lamph.diagram_from_complex(simplices, values)
        assert [bars.tolist() for bars in found] == expected
    assert found.settings["input"] == "complex" and found.settings["size"] == 7
    assert lamph.diagram_from_complex(TRIANGLE, VALUES, threshold=3)[1].tolist() == [[2, np.inf]]


@pytest.mark.parametrize(
    ("simplices", "values", "message"),
    [
        (TRIANGLE[1:], VALUES[1:], r"\[0, 1\] lacks its face \[0\]"),
        (
            TRIANGLE,
            [0, 0, 0, 1, 6, 2, 5],
            r"\[0, 1, 2\] enters at 5, before its face \[1, 2\] at 6",
        ),
        (TRIANGLE, VALUES[1:], "7 simplices"),
        (np.array([[0, 1, 2]]), [1], r"lacks its face \[1, 2\]"),
        ([[0], [0.5]], [0, 0], "0.5 is no vertex"),
        ([[0], [-1]], [0, 0], "-1 is no vertex"),
        ([[2**53 + 1]], [0], "no vertex"),
        ([0, 1], [0, 0], "must be a list of numbered vertices"),
        ([["a"]], [0], "must be a list of numbered vertices"),
        (["1", "2", "12"], [0, 0, 1], "must be a list of numbered vertices"),
        ([[0], []], [0, 0], "simplex 1 has 0 vertices"),
        ([], [], "no simplices"),
    ],
)
def test_a_bad_complex_is_refused(simplices, values, message):
    with pytest.raises(ValueError, match=message):
        lamph.diagram_from_complex(simplices, values)
