import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist, pdist, squareform

import lamph

FIXTURES = Path(__file__).parents[3] / "fixtures"
RECTANGLE = [[0, 0], [3, 0], [3, 4], [0, 4]]
POINTS = np.random.default_rng(0).random((200, 2))
FILTRATIONS = [
    lamph.Lambda(psi=8),
    lamph.Lambda(eta=3, partitions=50),
    lamph.LambdaDTM(),
    lamph.Rips(),
    lamph.DTM(mass=0.05),
    lamph.CkNN(k=5),
    lamph.Gaussian(),
]


def lists(diagram):
    return [bars.tolist() for bars in diagram]


def flag_cases():
    cases = json.loads((FIXTURES / "cases.json").read_text())
    kinds = ("diagram_points", "diagram_matrix", "diagram_edges")
    return [pytest.param(case, id=case["id"]) for case in cases if case["op"] in kinds]


@pytest.mark.parametrize("case", flag_cases())
def test_known_cases(case):
    options = {key: value for key, value in case["input"].items() if value is not None}

    def compute():
        if "points" in options:
            return lamph.diagram(filtration=lamph.Rips(), **options)
        return (lamph.diagram_from_edges if "n" in options else lamph.diagram_from_matrix)(
            **options
        )

    if "error" in case["expect"]:
        with pytest.raises(ValueError, match=r"row \d|\(\d,\d\)|2 x 3|9, must be prime"):
            compute()
        return
    for bars, expected in zip(compute(), case["expect"]["dims"].values()):
        expected = sorted(np.array(expected, dtype=float).tolist())
        np.testing.assert_allclose(sorted(bars.tolist()), expected, rtol=1e-14)


def layouts():
    array = np.array(RECTANGLE, dtype=float)
    read_only = array.copy()
    read_only.flags.writeable = False
    return [
        RECTANGLE,
        read_only,
        np.asfortranarray(array),
        np.repeat(array, 2, axis=1)[:, ::2],
        array.astype(np.int32),
        array.astype(np.uint8),
        array.astype(np.float32),
        array.astype(">f8"),
        np.frombuffer(b"\0" + array.tobytes(), offset=1).reshape(4, 2),
        pd.DataFrame(RECTANGLE, columns=["x", "y"]),
        pd.DataFrame(RECTANGLE).convert_dtypes(),
    ]


@pytest.mark.parametrize("points", layouts())
def test_every_layout_gives_the_same(points):
    diagram = lamph.diagram(points, lamph.Rips())
    assert lists(diagram) == [[[0, np.inf], [0, 4], [0, 3], [0, 3]], [[4, 5]]]
    assert np.array(points, dtype=float).tolist() == RECTANGLE


@pytest.mark.parametrize("filtration", FILTRATIONS, ids=repr)
def test_every_route_gives_the_same(filtration):
    expected = lists(lamph.diagram(POINTS, filtration))
    built = pickle.loads(pickle.dumps(lamph.FlagComplex(POINTS, filtration)))
    matrix, vertices = lamph.dissimilarity(POINTS, filtration), built.vertices()
    routes = [
        built.diagram(),
        lamph.diagram_from_matrix(matrix, vertices=vertices),
        lamph.diagram_from_matrix(squareform(matrix), vertices=vertices),
        lamph.diagram_from_edges(200, built.edges(), vertices=vertices),
        lamph.diagram(POINTS, pickle.loads(pickle.dumps(filtration)), generators=True),
        *lamph.diagrams([POINTS] * 2, filtration),
    ]
    assert all(lists(diagram) == expected for diagram in routes)


@pytest.mark.parametrize("filtration", [lamph.Lambda(), lamph.DTM(), lamph.CkNN()], ids=repr)
def test_a_named_filtration_applies_to_a_matrix(filtration):
    from_matrix = lamph.diagram_from_matrix(pdist(POINTS), filtration)
    for found, expected in zip(from_matrix, lamph.diagram(POINTS, filtration)):
        np.testing.assert_allclose(found, expected, rtol=1e-14)


@pytest.mark.parametrize("kind", [sparse.coo_matrix, sparse.csr_array, sparse.csc_matrix])
def test_a_sparse_matrix_is_an_edge_list(kind):
    matrix = kind(([0.0, 0, 1, 2, 7, 0], ([0, 1, 2, 0, 0, 3], [1, 2, 3, 3, 2, 3])), shape=(4, 4))
    for diagram in lamph.diagram_from_matrix(matrix), lamph.diagram_from_edges(4, matrix):
        assert lists(diagram) == [[[0, np.inf], [0, 1]], [[2, 7]]]


def test_a_diagram_tells_its_generators_and_pickles():
    diagram = pickle.loads(pickle.dumps(lamph.diagram(RECTANGLE, lamph.Rips(), generators=True)))
    (loop,) = diagram.generators[1]
    assert sorted(loop.cycle) == [0, 1, 2, 3]
    assert [cdist(RECTANGLE, RECTANGLE)[ends] for ends in (loop.birth, loop.death)] == [4, 5]
    assert repr(diagram) == "Diagram(H0: 4 bars [0, inf) [0, 4) [0, 3) ...; H1: 1 bar [4, 5))"


def test_diagrams_of_other_programs_are_accepted():
    expected = [[[0, np.inf], [0, 1]], [], [[2, 3]]]
    pairs = [(2, (2, 3)), (0, (0, 1)), (0, (0, np.inf))]
    assert lists(lamph.Diagram.from_pairs(pairs)) == expected
    arrays = [np.float32([[0, 1], [0, np.inf]]), [], [[2, 3], [4, 4]]]
    assert lists(lamph.Diagram.from_arrays(arrays)) == expected


@pytest.mark.parametrize("settings", [lamph.Lambda(psi=5, partitions=20), lamph.Lambda(4, 9, 2.0)])
def test_a_fitted_kernel_maps_new_points(settings):
    kernel, new = pickle.loads(pickle.dumps(settings.fit(POINTS))), POINTS[:7] + 0.01
    assert kernel.seeds.shape == (settings.partitions, settings.psi)
    products = kernel.features(new) @ kernel.features(POINTS).T
    np.testing.assert_allclose(kernel.similarities(new, POINTS), products, atol=1e-6)
    expected = 1 - lamph.dissimilarity(POINTS, settings)
    np.testing.assert_allclose(kernel.similarities(POINTS), expected, atol=1e-15)
    function = lamph.FilterFunction(POINTS, settings)
    np.testing.assert_allclose(function(new), 4 * (1 - products.max(axis=1)), atol=4e-6)


def test_plain_geometry():
    kernel, lengths = lamph.Gaussian().fit(POINTS), cdist(RECTANGLE, POINTS)
    assert kernel.sigma == pytest.approx(np.median(pdist(POINTS)), rel=1e-15)
    expected = np.exp(-(lengths**2) / (2 * kernel.sigma**2))
    np.testing.assert_allclose(kernel.similarities(RECTANGLE, POINTS), expected, rtol=1e-12)
    assert lamph.hausdorff(RECTANGLE, [[0, 0]]) == 5
    np.testing.assert_allclose(pdist(lamph.mds(cdist(POINTS, POINTS))), pdist(POINTS), atol=1e-12)


def test_a_filter_function_on_a_grid():
    function = pickle.loads(pickle.dumps(lamph.FilterFunction([[0, 0]], lamph.Rips())))
    assert function.grid((2, 3), [(0, 3), (-4, 4)]).tolist() == [[8, 0, 8], [10, 6, 10]]
    assert function.grid().shape == (100, 100)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: lamph.diagram(RECTANGLE, lamph.Lambda(psi=5)), "psi = 5 .* 4 points"),
        (lambda: lamph.diagram(RECTANGLE, lamph.Lambda(psi=2.5)), "psi = 2.5"),
        (lambda: lamph.diagram(RECTANGLE, lamph.DTM(k=2, mass=0.1)), "give one"),
        (lambda: lamph.diagram(RECTANGLE, lamph.Rips), r"lamph.Rips\(\)"),
        (lambda: lamph.diagram(RECTANGLE, "ripz"), "choose from lambda, "),
        (lambda: lamph.diagram(RECTANGLE, max_dim=-1), "max_dim = -1"),
        (lambda: lamph.diagram(np.empty((0, 2))), "no points"),
        (lambda: lamph.diagram([1, 2, 3]), "reshape"),
        (lambda: lamph.diagram([[1j, 2]]), "complex"),
        (lambda: lamph.diagram([["a", "b"]]), "real numbers"),
        (lambda: lamph.diagram(np.ma.masked_equal(RECTANGLE, 4)), "row 2"),
        (lambda: lamph.diagram(sparse.eye(3)), "diagram_from_matrix"),
        (lambda: lamph.diagrams([RECTANGLE, [[np.nan]]]), "cloud 1: row 0"),
        (lambda: lamph.diagram_from_matrix([1, 2, 3, 4, 5]), "length 5"),
        (lambda: lamph.diagram_from_edges(3, [[0, 1.5, 1]]), "edge 0"),
        (lambda: lamph.diagram_from_edges(3, [[0, 3, 1]]), "edge 0"),
        (lambda: lamph.diagram_from_edges(3, [[0, 1, -1]]), "before its vertex"),
        (lambda: lamph.Lambda().fit(RECTANGLE).features([[1, 2, 3]]), "dimension 3 and 2"),
    ],
)
def test_bad_input_is_a_value_error(call, words):
    with pytest.raises(ValueError, match=words):
        call()
