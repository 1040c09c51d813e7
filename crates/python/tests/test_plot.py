"""The figures."""

from xml.etree import ElementTree

import numpy as np
import pytest

import lamph
from lamph import plot

ANGLES = np.linspace(0, 2 * np.pi, 40, endpoint=False)
RING = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
MATRIX = [[0, 3, 4], [3, 0, 5], [4, 5, 0]]


def words(figure):
    """The texts of a figure, as a notebook would get it."""
    root = ElementTree.fromstring(figure._repr_svg_())
    return {node.text for node in root.iter("{http://www.w3.org/2000/svg}text")}


def test_diagrams_and_bare_bars():
    diagram = lamph.diagram(RING, lamph.Rips())
    assert {"H₀, 40 bars", "H₁, 1 bar", "∞", "<a>"} <= words(plot.diagram(diagram, title="<a>"))
    assert plot.diagram(list(diagram)).svg() == plot.diagram(diagram).svg()
    assert "H₂, 2 bars" in words(plot.diagram([[0, 1], [0, 2]], dim=2))
    assert "0 bars" in words(plot.barcode([]))


def test_points_and_distances():
    figure = plot.points(RING, np.arange(40) // 20 + 7, outlines={"Loop": np.arange(40)})
    assert {"7", "8", "Loop"} <= words(figure)
    assert "Filter function (lambda)" in words(plot.filter_function(RING))
    assert {"a", "b", "MDS 1"} <= words(plot.mds(MATRIX, "aab"))
    assert {"a", "c", "Distance"} <= words(plot.distance_matrix(MATRIX, "abc"))


def test_summaries_are_compared_and_drawn():
    twins = [[[t, 2 * t + 1]] for t in (0, 0, 3, 3, 7, 7)]
    ks, curves = lamph.compare_summaries(twins, metric="bottleneck")
    assert ks == [1, 2] and all(curve[0] == 1 for curve in curves.values())
    assert {"Recall@k", "histogram-transport"} <= words(plot.recall_curves(ks, curves))


@pytest.mark.parametrize(
    ("vectorizer", "word"),
    [(lamph.Landscape(), "Layer 5"), (lamph.PersistenceImage(), "Persistence")],
)
def test_summaries(vectorizer, word):
    features = vectorizer.fit_transform([[[0, 1], [0.5, 2]]])
    assert word in words(plot.summary(vectorizer, features[0]))


def test_saving(tmp_path):
    figure = plot.barcode([[0, 1]])
    figure.save(tmp_path / "a.svg")
    figure.save(str(tmp_path / "a.PNG"))
    assert (tmp_path / "a.svg").read_text(encoding="utf-8") == figure.svg()
    assert (tmp_path / "a.PNG").read_bytes().startswith(b"\x89PNG")


def test_saving_keeps_a_read_only_file(tmp_path):
    path = tmp_path / "a.svg"
    path.write_text("old")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        plot.barcode([[0, 1]]).save(path)
    assert path.read_text() == "old"


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: plot.diagram([[2, 1]]), "death before its birth"),
        (lambda: plot.points(RING, ["a"]), "1 labels; give 40"),
        (lambda: plot.points(RING, outlines={"a": [0, 40]}), "row 40"),
        (lambda: plot.filter_function(np.eye(3)), "3 coordinates"),
        (lambda: plot.mds([[0, 1], [2, 0]]), "not symmetric"),
        (lambda: plot.summary(lamph.BettiCurve(), [1]), "not fitted"),
        (lambda: plot.recall_curves([1, 2], {"a": [1]}), "give 2"),
        (lambda: plot.barcode([]).save("a.pdf"), ".svg or .png"),
    ],
)
def test_mistakes_are_value_errors(draw, message):
    with pytest.raises(ValueError, match=message):
        draw()
