"""Writes the workbooks of this folder. It needs openpyxl."""

import datetime
from pathlib import Path

import openpyxl


def save(name: str, sheets: dict[str, list[list[object]]]) -> None:
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        if title == "Hidden":
            sheet.sheet_state = "hidden"
        for row in rows:
            sheet.append(row)
    workbook.save(Path(__file__).with_name(name))


cells = [
    [None, "Slide 4"],
    [],
    [None, "x (µm)", "y (µm)", "type", "note"],
    [None, 1200.5, 2, "T", 'a, "b"\nc'],
    [None, -3, "4.25", "B "],
    [None, 7, 8, "T"],
]
save("cells.xlsx", {"Notes": [["By hand"]], "Cells": cells, "Hidden": [[1, 2]], "Blank": []})
dated = [["x", "y"], [1, 2], [], [3, datetime.date(2026, 5, 1)], [4, 5]]
save("sheets.xlsx", {"One": [["x", "y"], [1, 2]], "Two": [["x", "y"], [3, 4]], "Dated": dated})
save("bars.xlsx", {"Bars": [["dim", "birth", "death"], [0, 0, "inf"], [1, 1, 1.5]]})
save("upper.xlsx", {"D": [[None, "a", "b", "c"], ["a", None, 1, 2], ["b", None, None, 3.5], ["c"]]})
