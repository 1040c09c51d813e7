"""The coordinates of a data frame are chosen as those of a file are."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import lamph

X, Y = np.array([[0.0, 3, 3, 0], [0, 0, 4, 4]]) + 0.5
RECTANGLE = np.column_stack([X, Y])
AREA = [10.5, 80.5, 33.5, 51.5]
IDS = [7, 30, 12, 99]


def assert_holds(frame, points):
    np.testing.assert_array_equal(lamph.dissimilarity(frame, "rips"), cdist(points, points))


@pytest.mark.parametrize(
    "columns",
    [
        {"cell_id": list("abcd"), "x_centroid": X, "y_centroid": Y, "cell_area": AREA},
        {"ObjectNumber": IDS, "Location_Center_X": X, "Location_Center_Y": Y},
        {"CenterY_global_px": Y, "CenterX_global_px": X, "seen": pd.Timestamp(0)},
        {"x_um": X, "y_um": Y, "area": AREA},
        {"XMin": X - IDS, "XMax": X + IDS, "YMin": Y - AREA, "YMax": Y + AREA},
        {"UMAP_1": X, "UMAP_2": Y, "cluster": pd.Categorical(IDS)},
        {"Unnamed: 0": IDS, "width": X, "height": Y, "Unnamed: 3": np.nan},
        {0: X, 1: Y},
    ],
    ids=lambda columns: ",".join(map(str, columns)),
)
def test_the_coordinates_are_found(columns):
    frame = pd.DataFrame(columns)
    assert lamph.diagram(frame, "rips")[1].tolist() == [[4, 5]]
    for form in frame, frame.convert_dtypes(), frame.astype(object), lamph.Points(frame):
        assert_holds(form, RECTANGLE)


def test_a_third_axis_is_kept():
    assert_holds(pd.DataFrame({"x": X, "y": Y, "z_um": AREA}), np.column_stack([X, Y, AREA]))


def test_numbered_columns_are_all_coordinates():
    points = np.column_stack([IDS, X, Y, AREA, IDS])
    assert_holds(pd.DataFrame(points), points)
    assert_holds(pd.DataFrame(points)[[0, 2, 4]], points[:, ::2])
    assert_holds(pd.read_csv(io.StringIO(pd.DataFrame(points).to_csv())), points)


@pytest.mark.parametrize(
    "columns",
    [
        {"global_x": X, "global_y": Y, "x": X, "y": Y, "fov": IDS},
        {"width": X, "height": Y, "cluster": IDS},
        {"width": X, "height": Y, "kind": list("abcd")},
        {"width": X, "height": Y, "area": AREA, "mass": AREA},
    ],
    ids=",".join,
)
def test_a_doubt_is_a_question(columns):
    frame = pd.DataFrame(columns)
    with pytest.raises(ValueError, match=r"of cloud 1 .* df\[\[\.\.\.\]\]\.to_numpy\(\)") as caught:
        lamph.Persistence().fit_transform([RECTANGLE, frame])
    assert all(f'"{name}"' in str(caught.value) for name in columns)
    assert_holds(frame[list(columns)[:2]].to_numpy(), RECTANGLE)


def test_new_points_are_read_like_the_fitted_ones():
    frame = pd.DataFrame({"area": AREA, "y": Y, "x": X})
    assert lamph.FilterFunction(RECTANGLE, "rips")(frame).tolist() == [0] * 4
    assert lamph.FilterFunction(frame, "rips")(RECTANGLE).tolist() == [0] * 4


@pytest.mark.parametrize("names", [list("abcd"), ["V1", "V2", "V3", "V4"], list("wxyz"), None])
def test_a_frame_of_distances_is_a_matrix(names):
    frame = pd.DataFrame(cdist(RECTANGLE, RECTANGLE), index=names, columns=names)
    with pytest.raises(ValueError, match="looks like a matrix"):
        lamph.diagram(frame)
    assert lamph.diagram_from_matrix(frame)[1].tolist() == [[4, 5]]


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"x": [], "y": []}, "no points"),
        ({}, "no points"),
        ({"x": X, "y": [0, np.nan, 1, 1], "area": AREA}, "row 1"),
        ({"x": X, "y": list("abcd")}, "real numbers"),
    ],
)
def test_bad_coordinates_are_refused(columns, words):
    with pytest.raises(ValueError, match=words):
        lamph.diagram(pd.DataFrame(columns))
