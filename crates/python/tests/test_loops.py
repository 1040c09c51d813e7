import pickle
from pathlib import Path

import numpy as np
import pytest

import lamph

RINGS = np.loadtxt(Path(__file__).parents[3] / "fixtures/two-rings.csv", delimiter=",", skiprows=1)


def test_both_rings_are_found_and_outlined():
    found = pickle.loads(pickle.dumps(lamph.loops(RINGS)))
    assert isinstance(found, list) and found.landmarks is None
    large, small = sorted(found, key=lambda loop: loop.centre[0])
    for loop, centre, radius in [(large, [0, 0], 10), (small, [15, 0], 1)]:
        assert loop.birth < loop.death and loop.p_value < 1e-6
        assert np.linalg.norm(loop.centre - centre) < radius / 20
        np.testing.assert_allclose(np.linalg.norm(RINGS[loop.rows] - centre, axis=1), radius, 0.15)
    with pytest.raises(ValueError, match="`level` is 5"):
        lamph.loops(RINGS, level=5)


def test_landmarks_tell_their_error():
    rough = lamph.diagram(RINGS, lamph.Rips(), landmarks=80, generators=True)
    assert 0 < lamph.bottleneck(rough, lamph.diagram(RINGS, lamph.Rips())) <= rough.error_bound
    assert len(rough.landmarks) == 80 and set(rough.generators[1][0].cycle) < set(rough.landmarks)
