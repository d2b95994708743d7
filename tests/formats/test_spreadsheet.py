import csv

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

import fca_explore as fca
from fca_explore.formats import spreadsheet

NAMES = ["=1+1", "007", "#N/A", 'Größe, "XL"', "-x", " @y"]


@pytest.fixture
def rules():
    ctx = fca.Context([[1] * 6, [1] + [0] * 5, [0] * 6], attributes=NAMES)
    return ctx.check([*((name, NAMES[0]) for name in NAMES[1:]), (NAMES[0], NAMES[1:3])])


def test_a_sheet_has_text_and_numbers(rules, tmp_path):
    rules.save(tmp_path / "rules.XLSX")
    header, *rows = load_workbook(tmp_path / "rules.XLSX")["rules"]
    assert [cell.value for cell in header] == list(rules.to_dataframe())
    assert [row[0].value for row in rows] == [*NAMES[1:], NAMES[0]]
    assert {cell.data_type for row in rows for cell in row[:2]} == {"s"}
    assert [cell.value for cell in rows[-1][1:6]] == pytest.approx(
        ["007; #N/A", 1, 1 / 3, 0.5, 1.5]
    )
    assert rows[0][4].number_format == "0.00%"


def test_a_csv_file_starts_no_formula(rules, tmp_path):
    rules.save(tmp_path / "rules.csv")
    with (tmp_path / "rules.csv").open(encoding="utf-8-sig", newline="") as file:
        _, *rows = csv.reader(file)
    assert [row[0] for row in rows] == [*NAMES[1:4], "'-x", "' @y", "'=1+1"]
    assert rows[-1][1:5] == ["007; #N/A", "1", str(1 / 3), "0.5"]


def test_any_cells(tmp_path):
    cells = {"interval": [(0.12345, 2.0), ()], "n": pd.array([-3, None]), "x": [np.nan, np.inf]}
    spreadsheet.write(pd.DataFrame(cells), tmp_path / "t.xlsx", "t")
    rows = list(load_workbook(tmp_path / "t.xlsx")["t"].values)
    assert rows[1:] == [("0.123; 2", -3, None), (None, None, "inf")]


def test_a_refusal_leaves_the_old_file(rules, tmp_path, monkeypatch):
    (path := tmp_path / "old.xlsx").write_text("old")
    with pytest.raises(ValueError, match=r"\.xlsx or \.csv"):
        rules.save(tmp_path / "rules.txt")
    for name in "bell\a", "x" * 40_000:
        with pytest.raises(ValueError, match=r"as \.csv"):
            fca.Rules.from_implications([(name, "b")]).save(path)
    monkeypatch.setattr(spreadsheet, "MAX_ROWS", 5)
    with pytest.raises(fca.LimitError, match=r"as \.csv"):
        rules.save(path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")
