"""A diagram knows how it was made, in memory and in files, and unlike ones are not compared."""

import json
import math
import pickle
from pathlib import Path

import numpy as np
import pandas
import pytest

import lamph

RELEASED = Path(__file__).parents[3] / "fixtures/released"
POINTS = np.loadtxt(RELEASED / "points.csv", delimiter=",", skiprows=1)
LAMBDA = lamph.diagram(POINTS)
RIPS = lamph.diagram(POINTS, lamph.Rips())


def generators(diagram):
    return [[(g.birth, g.death, g.cycle.tolist()) for g in gs] for gs in diagram.generators]


def test_settings_are_those_of_the_files():
    stored = json.loads((RELEASED / "diagram.json").read_text())["settings"]
    del stored["columns"]
    assert LAMBDA.settings == {**stored, "eta": math.inf, "defaults": ["psi"]}
    assert pickle.loads(pickle.dumps(LAMBDA)).settings == LAMBDA.settings
    assert lamph.Diagram.from_arrays(LAMBDA).settings is None


def test_every_way_to_a_diagram_keeps_a_record():
    made = {
        ("points", "dtm"): lamph.diagrams([POINTS], "dtm", landmarks=20)[0],
        ("points", "cknn"): lamph.FlagComplex(POINTS, lamph.CkNN()).diagram(),
        ("points", "lambda"): lamph.Persistence().transform([POINTS])[0],
        ("matrix", "rips"): lamph.diagram_from_matrix([1, 2, 3]),
        ("edges", "rips"): lamph.diagram_from_edges(3, [(0, 1, 2)]),
        ("image", "sublevel"): lamph.diagram_from_image([[1, 2]], pixels="vertices"),
        ("image", "superlevel"): lamph.diagrams_from_images([[[1, 2]]], superlevel=True)[0],
    }
    assert [(d.settings["input"], d.settings["filtration"]) for d in made.values()] == list(made)
    assert len(made["points", "dtm"].landmarks) == 20


COMPARISONS = [
    lamph.wasserstein,
    lamph.bottleneck,
    lamph.matching,
    lambda a, b, **more: lamph.wasserstein(a, b, dim=(0, 1), **more),
    lambda a, b, **more: lamph.pairwise([a, b], **more),
    lambda a, b, **more: lamph.pairwise([a], [b], **more),
    lambda a, b, **more: lamph.nearest([a], [b], k=1, **more),
    lambda a, b, **more: lamph.compare_summaries([a, b], **more),
    lambda a, b, **more: lamph.Landscape(**more).fit([a, b]),
    lambda a, b, **more: lamph.BettiCurve(**more).fit_transform([a, b]),
    lambda a, b, **more: pickle.loads(pickle.dumps(lamph.Entropy(**more).fit([a]))).transform([b]),
]


@pytest.mark.parametrize("compare", COMPARISONS)
def test_unlike_diagrams_are_refused(compare):
    with pytest.raises(ValueError, match="filtration = lambda.*filtration = rips.*allow_mixed"):
        compare(LAMBDA, RIPS)
    with pytest.raises(ValueError, match="psi = 8"):
        compare(LAMBDA, lamph.diagram(POINTS, lamph.Lambda(psi=8)))
    assert compare(LAMBDA, RIPS, allow_mixed=True) is not None
    assert compare(LAMBDA, list(RIPS)) is not None
    assert compare(LAMBDA, lamph.diagram(POINTS[:60], lamph.Lambda(seed=1))) is not None


def test_a_dimension_must_have_been_computed_and_be_possible():
    with pytest.raises(ValueError, match="higher max_dim"):
        lamph.pairwise([LAMBDA], dim=2)
    signals = lamph.diagrams_from_images([[0, 2, 1], [0, 0, 0]])
    for compare in (lamph.pairwise, lamph.Landscape().fit):
        with pytest.raises(ValueError, match="can have no H1"):
            compare(signals)
    assert lamph.pairwise(signals, dim=0)[0, 1] == 0.5


def test_one_array_does_not_stand_for_several_dimensions():
    with pytest.raises(ValueError, match="needs whole diagrams"):
        lamph.wasserstein(LAMBDA[1], LAMBDA, dim=(0, 1))


def test_a_filtration_may_carry_other_attributes_but_needs_its_seed():
    labelled = lamph.Rips()
    labelled.label = "plain"
    assert lamph.diagram(POINTS, labelled) == RIPS
    with pytest.raises(ValueError, match="seed = None"):
        lamph.diagram(POINTS, lamph.Lambda(seed=None))


def test_pairs_take_the_dimension_that_they_were_computed_to():
    pairs = [(0, (0, math.inf))]
    with pytest.raises(ValueError, match="max_dim in from_pairs"):
        lamph.pairwise([lamph.Diagram.from_pairs(pairs)])
    assert [bars.shape for bars in lamph.Diagram.from_pairs(pairs, max_dim=1)] == [(1, 2), (0, 2)]


def test_equality_compares_the_bars():
    same = lamph.diagram(POINTS, generators=True)
    assert [same == LAMBDA, same != LAMBDA] == [True, False]
    assert [same == RIPS, same != RIPS] == [False, True]
    assert [None, RIPS, same].index(LAMBDA) == 2
    assert lamph.Diagram.from_arrays([*LAMBDA, []]) == LAMBDA
    assert lamph.Diagram.from_arrays(LAMBDA[:1]) != LAMBDA


def test_a_frame_is_the_csv_file():
    expected = pandas.read_csv(RELEASED / "diagram.csv")
    pandas.testing.assert_frame_equal(LAMBDA.to_frame(), expected, check_dtype=False)


@pytest.mark.parametrize("extension", ["csv", "pers", "json", "bin"])
def test_one_diagram_is_saved_and_loaded(tmp_path, extension):
    made = lamph.diagram(POINTS, lamph.DTM(mass=0.1), landmarks=60, generators=True)
    lamph.save(made, tmp_path / f"a.{extension}")
    loaded = lamph.load(tmp_path / f"a.{extension}")
    assert loaded == made
    assert loaded.settings == (made.settings if extension in ("json", "bin") else None)
    if extension == "json":
        assert generators(loaded) == generators(made)
        assert loaded.landmarks.tolist() == made.landmarks.tolist()
        assert loaded.error_bound == made.error_bound


@pytest.mark.parametrize("place", ["all.json", "all.csv", "folder"])
def test_several_diagrams_keep_their_names(tmp_path, place):
    made = {"-1": LAMBDA, "T/CD4: FoxP3": lamph.diagram(POINTS[:3])}
    lamph.save(made, tmp_path / place)
    loaded = lamph.load(tmp_path / place)
    assert loaded == made
    np.testing.assert_array_equal(lamph.pairwise(loaded), lamph.pairwise(made.values()))
    if place != "all.csv":
        assert [d.settings for d in loaded.values()] == [d.settings for d in made.values()]
    if place == "folder":
        assert lamph.load(tmp_path / "folder/%2D1.csv").settings == LAMBDA.settings
        with pytest.raises(ValueError, match="would stay"):
            lamph.save([RIPS], tmp_path / place)


def test_faults_of_files(tmp_path):
    with pytest.raises(FileNotFoundError, match="missing.csv"):
        lamph.load(tmp_path / "missing.csv")
    with pytest.raises(ValueError, match="not a persistence diagram"):
        lamph.load(RELEASED / "points.csv")
    for diagrams in (LAMBDA, [LAMBDA]):
        with pytest.raises(ValueError, match=".json"):
            lamph.save(diagrams, tmp_path / "a.xlsx")
    lamph.save(lamph.diagram([[0], [1]]), tmp_path / "a.csv")
    with pytest.raises(ValueError, match="assume_max_dim"):
        lamph.pairwise([lamph.load(tmp_path / "a.csv")])
    assert lamph.pairwise([lamph.load(tmp_path / "a.csv", assume_max_dim=1)]).tolist() == [[0]]


def test_settings_mean_what_they_do_on_the_command_line():
    a, b = [[1, 3]], [[2, 5]]
    assert lamph.wasserstein(a, b, ground="l2") == lamph.wasserstein(a, b, ground="euclidean")
    with pytest.raises(ValueError, match="`order` does not apply to the bottleneck"):
        lamph.pairwise([a, b], metric="bottleneck", order=2)
    both = lamph.PersistenceImage(2, range=(1, 3)).fit([a])
    assert both.birth_edges_.tolist() == both.persistence_edges_.tolist() == [1, 2, 3]
    apart = lamph.PersistenceImage(2, range=(1, 3), y_range=(0, 4)).fit([a])
    assert apart.persistence_edges_.tolist() == [0, 2, 4]


def test_the_dimension_of_a_fit_holds_until_the_next():
    fitted = lamph.BettiCurve().fit([LAMBDA])
    expected = fitted.transform([LAMBDA])
    np.testing.assert_array_equal(fitted.set_params(dim=0).transform([LAMBDA]), expected)


def test_the_files_of_the_first_release():
    for name in ("diagram.csv", "diagram.pers", "diagram.json", "diagram.bin", "cycles.json"):
        assert lamph.wasserstein(lamph.load(RELEASED / name), LAMBDA, dim=(0, 1)) == 0
    assert generators(lamph.load(RELEASED / "cycles.json")) == generators(
        lamph.diagram(POINTS, generators=True)
    )
    expected = np.loadtxt(RELEASED / "distances.csv", delimiter=",", skiprows=1, usecols=(1, 2, 3))
    for name in ("batch.csv", "batch.json"):
        assert lamph.pairwise(lamph.load(RELEASED / name)).tolist() == expected.tolist()


def test_the_pickles_of_the_first_release():
    old = pickle.loads((RELEASED / "objects.pickle").read_bytes())
    assert old["diagram"] == old["generators"] == LAMBDA
    assert old["diagram"].settings is None
    assert generators(old["generators"]) == generators(lamph.diagram(POINTS, generators=True))
    assert old["filtration"] == lamph.LambdaDTM(psi=8)
    kernel = lamph.Lambda(partitions=20).fit(POINTS)
    np.testing.assert_array_equal(old["kernel"].similarities(POINTS), kernel.similarities(POINTS))
    for name, fresh in [
        ("image", lamph.PersistenceImage(5)),
        ("landscape", lamph.Landscape(samples=8)),
    ]:
        assert old[name].get_params() == fresh.get_params()
        np.testing.assert_array_equal(old[name].transform([LAMBDA]), fresh.fit_transform([LAMBDA]))
    assert old["persistence"].transform([POINTS]) == [RIPS]
    small, large = old["loops"]
    assert (small.psi, small.birth, small.rows[:3].tolist()) == (
        8,
        0.6293965439406395,
        [50, 82, 66],
    )
    assert large.centre == pytest.approx([0, 0], abs=0.1) and "k=None" in repr(large)
