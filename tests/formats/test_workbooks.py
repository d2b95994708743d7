"""What workbooks have and CSV files do not."""

import io
import zipfile

import openpyxl
import pandas as pd
import pytest

import fca_explore as fca

from files import read, rows

pytestmark = pytest.mark.filterwarnings("error")


def saved(*lines, merged=(), far=None):
    book = openpyxl.Workbook()
    for line in lines:
        book.active.append(line)
    for cells in merged:
        book.active.merge_cells(cells)
    if far:
        book.active[far] = "x"
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_merged_cells_count_for_every_row():
    table = pd.DataFrame({"land": list("AAABB"), "town": list("pqrpq"), "n": [1, 2, 2, 1, 3]})
    table.set_index(["land", "town"]).to_excel(content := io.BytesIO())
    assert read(content.getvalue(), "a.xlsx") == fca.Context.from_dataframe(table)


def test_a_merged_title_is_no_header():
    content = saved(
        ["Birds"], [None, "flies", "swims"], ["duck", "X"], ["hen"], merged=["A1:C1", "B3:C3"]
    )
    assert rows(read(content, "a.xlsx")) == {"duck": {"flies", "swims"}, "hen": set()}


def test_formulas_without_a_stored_value():
    content = saved(["name", "n", "twice"], ["u", 2, "=2*B2"], ["v", 3, "=2*B3"])
    with pytest.warns(
        fca.ReadingWarning, match="row 2: no value is stored for 2 formulas.*'twice'"
    ):
        assert read(content, "a.xlsx").attributes == ("n: 2", "n: 3")


def test_a_far_corner_is_refused_before_it_is_allocated():
    with pytest.raises(fca.LimitError, match="50,000,000 cells"):
        read(saved(["a", "b"], far="XFD1000000"), "a.xlsx")


def test_open_document():
    def cell(text, more=""):
        start = f'<table:table-cell office:value-type="string" {more}>'
        return f"{start}<text:p>{text}</text:p></table:table-cell>"

    lines = [
        cell("name") + cell("land"),
        cell("u") + cell("Peru", 'table:number-rows-spanned="2"'),
        cell("v") + "<table:covered-table-cell/>",
    ]
    spaces = (
        f'xmlns:{s}="urn:oasis:names:tc:opendocument:xmlns:{s}:1.0"'
        for s in ("office", "table", "text")
    )
    body = "".join(f"<table:table-row>{line}</table:table-row>" for line in lines)
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {' '.join(spaces)}><office:body><office:spreadsheet>"
            f'<table:table table:name="one">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    assert rows(read(content.getvalue(), "a.ods")) == {"u": {"land: Peru"}, "v": {"land: Peru"}}
