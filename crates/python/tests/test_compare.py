import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas
import pytest

import lamph

RANDOM = np.random.default_rng(0)
PLAIN = [RANDOM.random((n, 2)) for n in range(150, 230, 10)]
HOLED = [cloud[np.linalg.norm(cloud - 0.5, axis=1) > 0.3] for cloud in RANDOM.random((8, 600, 2))]
CLOUDS, LABELS = PLAIN + HOLED, [0] * 8 + [1] * 8


def test_a_verdict_keeps_the_labels_as_they_were_given():
    result = pickle.loads(pickle.dumps(lamph.compare(CLOUDS, np.array(LABELS))))
    assert result.p_value <= 0.002 and 0.3 < result.r2 < 1 and result.size == 150
    assert result.pairs[0].labels == (0, 1) and result.typical[0] < 8 <= result.typical[1]
    landscape = result.curves[2]
    assert (landscape.summary, landscape.dim) == ("landscape", 1) and landscape.ranges
    assert np.all(landscape.low[1] <= landscape.mean[1]) and list(result.map) == list(range(16))
    frame = result.to_frame()
    assert len(frame) == 600 and frame.differs.any() and not frame.differs.all()
    assert repr(result).startswith("The groups differ") and result.methods in repr(result)
    assert "The groups differ" in lamph.plot.groups(result).svg()


def test_an_executor_changes_nothing():
    with ThreadPoolExecutor(2) as pool:
        sent = lamph.compare(CLOUDS, LABELS, filtration="dtm", repeats=2, executor=pool)
    here = lamph.compare(CLOUDS, LABELS, filtration="dtm", repeats=2)
    assert (sent.r2, sent.methods) == (here.r2, here.methods) and "dtm filtration" in here.methods


def test_names_join_labels_and_units():
    named = {f"s{at}": cloud for at, cloud in enumerate(CLOUDS)}
    table = pandas.DataFrame({"group": LABELS, "patient": np.arange(16) // 2}, index=list(named))[
        ::-1
    ]
    result = lamph.compare(named, table.group, table.patient, repeats=2)
    assert result.r2 == lamph.compare(CLOUDS, LABELS, np.arange(16) // 2, repeats=2).r2
    assert result.least_p_value == pytest.approx(1 / 35) and result.typical[0] in named
    with pytest.raises(ValueError, match="nothing for the cloud 's15'"):
        lamph.compare(named, table.group[1:])
    with pytest.warns(UserWarning, match="too few units"):
        lamph.compare(CLOUDS, LABELS, np.arange(16) // 4, repeats=1)


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        (LABELS[1:], {}, "15 labels for 16 clouds"),
        ([np.nan, *LABELS[1:]], {}, "cloud 0 has no label"),
        ([pandas.NA, *LABELS[1:]], {}, "cloud 0 has no label"),
        (["0", *LABELS[1:]], {}, "differ only in type"),
        (LABELS, {"size": 300}, "lower `size`"),
        (LABELS, {"repeats": 0}, "`repeats` is 0"),
        (LABELS, {"permutations": -1}, "permutations = -1"),
    ],
)
def test_mistakes_are_named(labels, options, message):
    with pytest.raises(ValueError, match=message):
        lamph.compare(CLOUDS, labels, **options)


def test_diagrams_need_like_sizes():
    with pytest.raises(ValueError, match="allow_unequal_sizes"):
        lamph.compare(lamph.diagrams(CLOUDS), LABELS)
    with pytest.raises(ValueError, match="arrays of bars"):
        lamph.compare([found[1] for found in lamph.diagrams(CLOUDS, "rips")], LABELS)
    assert lamph.compare(lamph.diagrams(CLOUDS, subsample=150), LABELS).p_value < 0.05


def test_a_subsample_is_of_the_rows_that_it_names():
    found = lamph.diagram(HOLED[0], "rips", subsample=100, generators=True)
    assert len(found[0]) == found.settings["size"] == found.settings["subsample"] == 100
    ends = HOLED[0][list(found.generators[1][0].birth)]
    assert np.linalg.norm(ends[0] - ends[1]) == pytest.approx(found[1][0, 0])
    assert lamph.diagram(PLAIN[0], subsample=150) == lamph.diagram(PLAIN[0])


def test_capitals_tell_labels_apart_but_not_units():
    clouds = list(np.random.default_rng(0).random((8, 30, 2)))
    labels = ["Aa"] * 4 + ["aa"] * 4
    assert len(lamph.compare(clouds, labels).typical) == 2
    with pytest.raises(ValueError, match='"P1" and "p1" differ only in their capitals'):
        lamph.compare(clouds, labels, units=["P1", "p1", "P2", "P2", "P3", "P3", "P4", "P4"])
