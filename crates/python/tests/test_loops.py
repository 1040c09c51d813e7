import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist, squareform

import lamph

RINGS = np.loadtxt(Path(__file__).parents[3] / "fixtures/two-rings.csv", delimiter=",", skiprows=1)


def test_both_rings_are_found_and_outlined():
    found = pickle.loads(pickle.dumps(lamph.loops(RINGS)))
    assert isinstance(found, list) and found.landmarks is None
    large, small = sorted(found, key=lambda loop: loop.centre[0])
    for loop, centre, radius in [(large, [0, 0], 10), (small, [15, 0], 1)]:
        assert loop.birth < loop.death and loop.p_value == 0.001
        assert loop.area == pytest.approx(np.pi * radius**2, 0.2)
        assert np.linalg.norm(loop.centre - centre) < radius / 20
        np.testing.assert_allclose(np.linalg.norm(RINGS[loop.rows] - centre, axis=1), radius, 0.15)
    with pytest.raises(ValueError, match="`level` is 5"):
        lamph.loops(RINGS, level=5)


def test_only_a_hole_that_others_fill_is_an_exclusion():
    random = np.random.default_rng(0)
    cells = random.random((8000, 2)) * [2, 1]
    cells = cells[np.linalg.norm(cells - [1.5, 0.5], axis=1) > 0.2]
    in_nest = np.linalg.norm(cells - 0.5, axis=1) < 0.2
    is_ours = (random.random(len(cells)) < 0.3) & ~in_nest
    assert len(lamph.loops(cells[is_ours])) == 2
    [nest] = lamph.loops(cells[is_ours], others=cells[~is_ours])
    assert nest.found == 0 and nest.others == pytest.approx(in_nest.sum(), 0.15)
    assert nest.expected == pytest.approx(is_ours.mean() * nest.others)
    with pytest.raises(ValueError, match="only in the plane"):
        lamph.loops(random.random((50, 3)), others=random.random((50, 3)))


def test_a_matrix_gives_the_loops_of_its_points():
    outlines = sorted(sorted(loop.rows) for loop in lamph.loops(RINGS))
    for matrix in (pdist(RINGS), squareform(pdist(RINGS))):
        found = lamph.loops_from_matrix(matrix)
        assert sorted(sorted(loop.rows) for loop in found) == outlines
        assert found[0].area is None and found[0].centre.size == 0
    with pytest.raises(ValueError, match="use diagram_from_matrix, or loops_from_matrix"):
        lamph.loops(squareform(pdist(RINGS)))
    with pytest.raises(ValueError, match="square roots"):
        lamph.loops_from_matrix(pdist(RINGS, "sqeuclidean"))
    with pytest.raises(ValueError, match="shortest_path"):
        lamph.loops_from_matrix(sparse.eye_array(3))


def test_landmarks_tell_their_error():
    rough = lamph.diagram(RINGS, lamph.Rips(), landmarks=80, generators=True)
    assert 0 < lamph.bottleneck(rough, lamph.diagram(RINGS, lamph.Rips())) <= rough.error_bound
    assert len(rough.landmarks) == 80 and set(rough.generators[1][0].cycle) < set(rough.landmarks)
