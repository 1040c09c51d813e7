import json
import math
import re
from pathlib import Path

import numpy as np
import pytest

import lamph

FIXTURES = Path(__file__).parents[3] / "fixtures"
PEERS = json.loads((FIXTURES / "distances.json").read_text())
A, B = [[0, 10], [20, 22]], [[3, 14]]


def random_bars(count, size):
    return list(np.sort(np.random.default_rng(0).random((count, size, 2))))


@pytest.mark.parametrize("case", PEERS["diagrams"])
def test_distances_agree_with_gudhi(case):
    a, b = (np.array(case[name], dtype=float) for name in "ab")
    for ground, order, expected in case["distances"]:
        assert lamph.wasserstein(a, b, float(order), ground=ground) == pytest.approx(
            expected, 1e-11
        )
    assert lamph.bottleneck(a, b) == pytest.approx(case["distances"][0][2], 1e-11)
    exact = lamph.wasserstein(a, b)
    assert exact * (1 - 1e-12) <= lamph.wasserstein(a, b, tolerance=0.01) <= exact * 1.01


@pytest.mark.parametrize("case", PEERS["grids"])
def test_transport_agrees_with_pot(case):
    a, b = (np.reshape(case[name], case["shape"]) for name in "ab")
    for ground, order, expected in case["distances"]:
        settings = {"spacing": case["spacing"], "order": order, "ground": ground}
        cost = lamph.transport(a, np.asfortranarray(b), **settings)
        assert cost == pytest.approx(expected, 1e-11)
        assert lamph.pairwise_transport([a, b], **settings).tolist() == [[0, cost], [cost, 0]]
        assert lamph.pairwise_transport([a], [a, b], **settings).tolist() == [[0, cost]]


def test_bars_may_come_in_any_form():
    spaced = np.repeat(A, 2, axis=0).astype(float)[::2]
    for a in [A, tuple(map(tuple, A)), np.float32(A), np.asfortranarray(A, dtype=float), spaced]:
        assert (lamph.bottleneck(a, B), lamph.wasserstein(a, B)) == (4, 5)
    assert lamph.wasserstein([], np.empty((0, 2))) == 0
    assert lamph.wasserstein([[0, math.inf]], []) == math.inf


def test_matching_names_rows_and_the_diagonal():
    distance, pairs = lamph.matching(A, [[50, 51], *B])
    assert (distance, pairs.tolist()) == (5.5, [[0, 1], [1, -1], [-1, 0]])
    assert lamph.matching(A, B, metric="bottleneck").distance == 4
    assert lamph.matching([], []).pairs.shape == (0, 2)


def test_whole_diagrams_give_h1_or_the_largest_of_several_dimensions():
    diagrams = lamph.diagrams(np.random.default_rng(0).random((5, 60, 2)), lamph.Rips())
    h0, h1 = (lamph.pairwise([diagram[dim] for diagram in diagrams]) for dim in (0, 1))
    assert (lamph.pairwise(diagrams) == h1).all()
    assert (lamph.pairwise(iter(diagrams), dim=(1, 0)) == np.maximum(h0, h1)).all()
    assert lamph.wasserstein(*diagrams[:2]) == h1[0, 1]
    assert lamph.wasserstein(*diagrams[:2], dim=np.int64(0)) == h0[0, 1]
    assert lamph.wasserstein(*diagrams[:2], dim=[1, 0]) == max(h0[0, 1], h1[0, 1])


@pytest.mark.parametrize("settings", [{}, {"order": 2}, {"metric": "bottleneck"}])
def test_nearest_is_the_start_of_each_sorted_row(settings):
    bars = random_bars(200, 12)
    matrix = lamph.pairwise(bars[:7], bars, **settings)
    assert (matrix == lamph.pairwise(bars, **settings)[:7]).all()
    indices, distances = lamph.nearest(bars[:7], bars, k=5, **settings)
    assert (indices == np.argsort(matrix, kind="stable")[:, :5]).all()
    assert (distances == np.sort(matrix)[:, :5]).all()


def test_empty_collections():
    assert lamph.pairwise([]).shape == (0, 0)
    assert lamph.pairwise([A], []).shape == (1, 0)
    assert [part.shape for part in lamph.nearest([], [A], k=1)] == [(0, 1), (0, 1)]


def test_histogram_transport_is_the_distance_of_bars_at_cell_centres():
    bars = [np.floor(10 * each) + 0.5 for each in random_bars(6, 30)]
    histogram = lamph.Histogram(resolution=10, range=(0, 10))
    counts = histogram.fit_transform(bars)
    assert (lamph.pairwise_transport(counts, vectorizer=histogram) == lamph.pairwise(bars)).all()
    cost = lamph.transport(counts[0], counts[1], vectorizer=histogram, order=2)
    assert cost == lamph.wasserstein(bars[0], bars[1], order=2)


def test_images_know_their_spacing():
    image = lamph.PersistenceImage(resolution=(8, 5), range=(0, 1))
    a, b = image.fit_transform(random_bars(2, 10))
    plain = lamph.transport(a.reshape(5, 8), b.reshape(5, 8), spacing=(1 / 5, 1 / 8))
    assert lamph.transport(a, b, vectorizer=image) == plain


@pytest.mark.parametrize("order", [1, 2, 3, math.inf])
def test_lp_distances_agree_with_numpy(order):
    vectors = np.random.default_rng(0).normal(size=(6, 19))
    expected = np.linalg.norm(vectors[:, None] - vectors, order, axis=2)
    np.testing.assert_allclose(lamph.pairwise_lp(vectors, order=order), expected, 1e-12)
    np.testing.assert_allclose(
        lamph.pairwise_lp(vectors[:2], vectors, order=order), expected[:2], 1e-12
    )


def test_recall_reads_rows_and_shares_ties():
    truth = [[0, 1, 2], [1, 0, 2], [1, 2, 0]]
    assert lamph.recall(truth, [[0, 1, 2], [5, 0, 6], [9, 8, 0]], k=1) == 2 / 3
    assert lamph.recall(truth, np.zeros((3, 3)), k=1) == 0.5


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lamph.bottleneck(A, [[0, 1], [0, math.nan]]), "bar 1 of the second diagram"),
        (lambda: lamph.wasserstein([[5, 1]], B), "death before its birth"),
        (lambda: lamph.wasserstein([[0, 1, 2]], B), "the shape (1, 3)"),
        (lambda: lamph.wasserstein(A, B, order=0.5), "the order is 0.5"),
        (lambda: lamph.wasserstein(A, B, tolerance=-1), "the tolerance is -1"),
        (lambda: lamph.wasserstein(A, B, ground=2), "ground = 2"),
        (lambda: lamph.wasserstein(A, B, dim=()), "names no dimension"),
        (lambda: lamph.pairwise([A, B], metric="sliced"), 'no distance named "sliced"'),
        (lambda: lamph.pairwise(lamph.diagram(A)), "one diagram"),
        (lambda: lamph.nearest([A], [B], k=2), "k is 2, with 1"),
        (lambda: lamph.nearest([A], [B], k=-1), "k = -1"),
        (lambda: lamph.transport([1, 0], [0, 1]), "vectorizer="),
        (lambda: lamph.transport([[1, 0]], [[0], [1]]), "(1, 2) and (2, 1)"),
        (lambda: lamph.transport([[1, 0]], [[-1, 1]]), "value 0 of the second grid is -1"),
        (lambda: lamph.transport([1], [1], vectorizer=lamph.Histogram()), "not fitted"),
        (lambda: lamph.transport([1], [1], vectorizer=lamph.Histogram().fit([A])), "has 1 values"),
        (lambda: lamph.transport([1], [1], vectorizer=lamph.BettiCurve().fit([A])), "Lp distance"),
        (lambda: lamph.pairwise_lp([[0, 1]], [[0]]), "vectors of 2 and 1 values"),
        (lambda: lamph.recall(np.zeros((3, 3)), np.zeros((3, 3))), "k is 10, with 2"),
    ],
)
def test_bad_input_is_a_value_error(call, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        call()


def test_a_huge_matrix_is_a_memory_error():
    with pytest.raises(MemoryError, match="the matrix of distances"):
        lamph.pairwise_lp(np.zeros((1_000_000, 1)))
