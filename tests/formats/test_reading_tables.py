"""CSV and Excel files as people save them."""

import datetime
import io
import unicodedata

import numpy as np
import openpyxl
import pandas as pd
import pytest

import fca_explore as fca
from fca_explore.formats import delimited

from files import read, rows

pytestmark = pytest.mark.filterwarnings("error")


CROSS = ",flies,swims,Größe\nzebra,,X,X\nant,X,,\nmole,,,\n"
TABLE = (
    "name,age,income,city,member,joined\n"
    "Anna,34,1234.5,Köln,yes,2021-03-14\n"
    "Bo,51,23400.25,None,no,2019-11-02\n"
    "Cy,28,870.75,Köln,yes,2022-01-25\n"
    "Di,45,5100.5,NA,no,2020-07-08\n"
)
BASKETS = "milk,Käse,tea\nbeer\nmilk,eggs,rye bread,beer\nKäse,eggs\n"


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace(",", "\t").encode("utf-16"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "semicolons": lambda text: text.replace(",", ";").replace(".", ","),
    "bars": lambda text: text.replace(",", "|"),
    "sep line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "padding": lambda text: text.replace(",", " , "),
    "quotes": each_line(lambda line: '"' + line.replace(",", '", "') + '"'),
    "last separator": each_line(lambda line: line + ","),
    "no last newline": str.rstrip,
    "blank end": lambda text: text + ",,\n \n\n",
    "comments": lambda text: "# Exported: today\n# by us\n" + text,
    "fence": lambda text: f"```csv\n{text}```\n",
}
SAVED_TABLES = {
    "title": lambda text: "Our survey\n" + text,
    "padded title": lambda text: "Our survey,,,\n,,,\n" + text,
    "margin": each_line(lambda line: "," + line),
    "blank rows": lambda text: "\n" + text.replace("\n", "\n\n,,\n"),
    "short rows": each_line(lambda line: line.rstrip(",")),
    "no corner": lambda text: text.partition(",")[2],
    "letter case": lambda text: text.replace("X", "x", 1).replace("yes", "YES", 1),
}


@pytest.fixture(params=["short", "long"])
def _either_parser(request, monkeypatch):
    if request.param == "long":
        monkeypatch.setattr(delimited, "_LARGE_BYTES", 0)


def test_the_clean_files():
    assert rows(read(CROSS)) == {"zebra": {"swims", "Größe"}, "ant": {"flies"}, "mole": set()}
    assert read(CROSS).table is None
    assert read(BASKETS).attributes == ("milk", "Käse", "tea", "beer", "eggs", "rye bread")
    ctx = read(TABLE)
    assert ctx.columns["city"] == ("city: Köln", "city: NA", "city: None")
    assert ctx.select("age > 30 and income < 2e4 and joined > '2021-01-01'").objects == ("Anna",)


@pytest.mark.usefixtures("_either_parser")
@pytest.mark.parametrize("way", [*SAVED, *SAVED_TABLES])
def test_a_saved_file_gives_the_clean_result(way):
    for text in [CROSS, TABLE] + [BASKETS] * (way in SAVED):
        assert read((SAVED | SAVED_TABLES)[way](text)) == read(text)


@pytest.mark.parametrize("corner", ["", "name", "animal"])
@pytest.mark.parametrize(
    "marks", ["X/", "x/.", "1/0", "1.0/0.0", "TRUE/FALSE", "Yes/no", "ja/nein", "✓/-", "+/-"]
)
def test_marks(corner, marks):
    yes, no = marks.split("/")
    ctx = read(f"{corner},a,b\n007,{yes},{no}\n<5;ä,{no},{no}\n")
    assert rows(ctx) == {"007": {"a"}, "<5;ä": set()}
    assert ctx.attributes == ("a", "b")


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("name,c\nu,red\nv,red\n", {}, {"u": {"c: red"}, "v": {"c: red"}}),
        ("a,b\n1,0\n1,1\n", {}, {"0": {"a"}, "1": {"a", "b"}}),
        ("c\n1,5\n2,5\n", {}, {"0": {"c: < 2"}, "1": {"c: >= 2"}}),
        ("1 2 3\n2 3\n", {}, {"0": {"1", "2", "3"}, "1": {"2", "3"}}),
        ("a\nu,1\nv,0\n", {}, {"u": {"a"}, "v": set()}),
        (",a,a\nu,X,\nu,,X\n", {}, {"u": {"a"}, "u (2)": {"a (2)"}}),
        (",u,v\nu,1,0\nv,1,1\n", {}, {"u": {"u"}, "v": {"u", "v"}}),
        ("b,a,\nX,,u\nX,X,v\n", {}, {"u": {"b"}, "v": {"a", "b"}}),
        ("1,0,0\n0,0,1\n", {}, {"0": {"column 1"}, "1": {"column 3"}}),
        ("ok\nTRUE\nNA\nFALSE\n", {}, {"0": {"ok"}, "1": set(), "2": set()}),
        ("ok\nyes\nn/a\nno\n", {}, {"0": {"ok"}, "1": set(), "2": set()}),
        ("| | a |\n|---|---|\n| u | X |\n", {}, {"u": {"a"}}),
        (
            "p,q\np,r\n",
            {"header": False, "objects": "column 2"},
            {"q": {"column 1: p"}, "r": {"column 1: p"}},
        ),
        ("a,b,a\n\nb\n\n", {}, {"0": {"a", "b"}, "1": set(), "2": {"b"}}),
        ("a,b,c\nb,,\nc,a,\n", {}, {"0": {"a", "b", "c"}, "1": {"b"}, "2": {"a", "c"}}),
        ("Item 1,Item 2\na,b\nc,\n", {}, {"0": {"a", "b"}, "1": {"c"}}),
        ("u,a,b\nv,b\n", {"kind": "baskets", "objects": True}, {"u": {"a", "b"}, "v": {"b"}}),
        ("a b\nb\n", {"kind": "baskets", "separator": " "}, {"0": {"a", "b"}, "1": {"b"}}),
        (
            "u,a\nv,a\n\nu,b\nu,a\nw,\n",
            {"kind": "pairs"},
            {"u": {"a", "b"}, "v": {"a"}, "w": set()},
        ),
        ("order,item\n7,a\n7,b\n8,a\n", {}, {"7": {"a", "b"}, "8": {"a"}}),
        ("attribute,object\na,u\nb,u\n", {}, {"u": {"a", "b"}}),
        ("x,y\nz\n,a\nu,X\n", {"skip": 2}, {"u": {"a"}}),
    ],
)
def test_kinds(text, options, expected):
    assert rows(read(text, **options)) == expected


def test_a_gap_among_zeros_and_ones_shows_as_missing():
    ctx = read("id,ok\na,1\nb,\nc,0\nd,1\n")
    assert (ctx.n_crosses, ctx.scales.to_dataframe().loc["ok", "missing"]) == (2, 1)


def column(cells, separator=",", **options):
    lines = "".join(f'r{i}{separator}"{cell}"\n' for i, cell in enumerate(cells))
    values = read(f"name{separator}c\n{lines}", **options).table["c"]
    return [None if pd.isna(value) else value for value in values]


@pytest.mark.parametrize(
    "cells",
    [
        ["1234.5", "-2"],
        ["1,234.5", "-2"],
        ["1.234,5", "−2"],
        ["1\xa0234,5", "-2,0"],
        ["1'234.5", "-2."],
        ["1.2345E+3", "-2e0"],
        ["$1,234.50", "-$2"],
        ["1234,5 €", "-2 €"],
        ["１２３４．５", "-2"],
    ],
)
def test_number_spellings(cells):
    assert column([*cells, "n/a", "#DIV/0!", ""]) == [1234.5, -2, None, None, None]


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "12", "13", "14"],
        ["1", "2", "3", "?"],
        ["None", "2", "3", "4"],
        ["1.2.10", "1.3.11"],
        ["9" * 20, "9" * 19],
    ],
)
def test_codes_stay_text(cells):
    assert column(cells) == cells


def test_thousands_or_decimals():
    assert column(["1.234", "5"]) == [1.234, 5]
    assert column(["1,234", "5"]) == [1234, 5]
    with pytest.raises(ValueError, match=r"line 2: '1.234' in the column 'c'.*decimal="):
        column(["1.234", "5"], ";")
    assert column(["1.234", "5"], ";", decimal=",") == [1234, 5]
    assert read("name;c;d\nu;1.234;0,5\n").table["c"].tolist() == [1234]


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%d.%m.%Y",
        "%d/%m/%Y",
        "%m/%d/%y",
        "%d %b %Y",
        "%d-%b-%y",
        "%B %d, %Y",
        "%Y-%m-%dT%H:%M:%S+02:00",
        "%m/%d/%Y 12:00 AM",
    ],
)
def test_date_spellings(spelling):
    days = [pd.Timestamp("2024-01-31"), pd.Timestamp("1999-02-03")]
    assert column([day.strftime(spelling) for day in days]) == days


def test_day_or_month_first():
    with pytest.raises(ValueError, match=r"line 2: '01/02/2024'.*dayfirst="):
        column(["01/02/2024", "03/04/2024"])
    assert column(["01/02/2024 13:05"], dayfirst=True) == [pd.Timestamp("2024-02-01 13:05")]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (TABLE + "Total,158,30606,,,\n", "line 6: the last row, 'Total'"),
        (TABLE + "\nSource: our own\n", "line 7: the last row"),
        (TABLE.replace("\n", "\n,years,EUR,,,\n", 1), "line 2: this row is taken for units"),
        ("Person,,Money,,,\n" + TABLE, "line 2: this row is taken for the header"),
    ],
)
def test_rows_that_are_no_objects_are_left_out_with_a_warning(text, note):
    with pytest.warns(fca.ReadingWarning, match=note):
        assert read(text) == read(TABLE)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (TABLE.replace("870.75", "about 9"), "line 4: 'about 9' in the column 'income'"),
        (TABLE.replace("2022-01-25", "2022-02-30"), "line 4: '2022-02-30'.* is not a date"),
        (TABLE.replace("None", "Köln."), "line 3: 'Köln' and 'Köln.'"),
        ("name,start date\na,44269\nb,43771\n", "serial numbers"),
        (CROSS.replace("mole,", "mole,?"), r"line 4: .*'flies', but found '\?'"),
        ("name,c\nu,p\nv,q\nw,r\nname,c\nx,s\n", "line 5: the header seems to come again"),
        (BASKETS + "milk.\n", "'milk' and 'milk.'"),
        ("Sales\n\n" + BASKETS, "line 1: 'Sales' is read as a basket"),
    ],
)
def test_doubts_are_told(text, note):
    with pytest.warns(fca.ReadingWarning, match=note):
        read(text)


@pytest.mark.usefixtures("_either_parser")
@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "line 1: expected rows"),
        ("u,a\nu,b\nv,a\n", {}, "line 1: .*kind='pairs'"),
        ("5.1,3.5,setosa\n4.9,3.1,setosa\n", {}, "line 1: .*header=False"),
        ("a,b,c\nd,e,f\ng,h,i,j\n", {}, "kind='baskets'"),
        (TABLE + "Ed,1,2,Paris, France,no,2020-01-01\n", {}, "line 6: expected 6 cells"),
        (TABLE.replace("Cy", '"Cy'), {}, "line 4: expected a closing quote"),
        (CROSS.replace("ant,X", "ant,2"), {"kind": "cross"}, "line 3: expected a mark.*'2'"),
        (TABLE, {"kind": "pairs"}, "Pass objects= and items="),
        (TABLE, {"objects": "nmae"}, "Did you mean 'name'"),
        (TABLE, {"encoding": "ascii"}, "another encoding="),
    ],
)
def test_errors_name_the_file_and_the_way_out(text, options, message):
    with pytest.raises(ValueError, match=f"^data.csv.*{message}"):
        read(text, **options)


@pytest.mark.parametrize(
    "option",
    [{"kind": "basket"}, {"header": 2}, {"skip": -1}, {"separator": ";;"}, {"format": "cvs"}],
)
def test_bad_options(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        read(CROSS, **option)


def test_another_encoding():
    assert read(",ёж\nкот,X\n".encode("cp1251"), encoding="cp1251").objects == ("кот",)


def test_a_long_file_equals_its_dataframe():
    rng, n = np.random.default_rng(0), 101_000
    table = pd.DataFrame(
        {
            "id": [f"{i:07}" for i in range(n)],
            "word": rng.choice(["red", "a, b", None], n),
            "real": np.where(rng.random(n) < 0.1, np.nan, rng.normal(size=n)),
            "whole": rng.integers(-(10**6), 10**6, n),
            "few": rng.integers(0, 5, n),
            "ok": rng.random(n) < 0.5,
            "when": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 10**8, n), "s"),
        }
    )
    assert read(table.to_csv(index=False)) == fca.Context.from_dataframe(table)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, lines in sheets.items():
        sheet = book.create_sheet(title)
        for line in lines:
            sheet.append(line)
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_excel():
    lines = [line.split(",") for line in TABLE.splitlines()]
    for line in lines[1:3]:  # the other rows keep their numbers and dates as text
        line[1:3], line[5] = map(float, line[1:3]), datetime.date.fromisoformat(line[5])
    content = workbook(
        notes=[["About"], ["us"]], data=[["Survey"], [], *([None, *r] for r in lines)]
    )
    assert read(content, "book.XLSX") == read(content, "misnamed.csv") == read(TABLE)
    two = workbook(first=lines, second=[line.split(",") for line in CROSS.splitlines()])
    with pytest.warns(fca.ReadingWarning, match="sheet='second'"):
        assert read(two) == read(TABLE)
    assert read(two, sheet="second") == read(two, sheet=1) == read(CROSS)
    with pytest.raises(ValueError, match="Did you mean 'second'"):
        read(two, sheet="secnd")


def test_parquet():
    table = read(TABLE).table
    assert read(table.to_parquet(), "t.parquet") == read(TABLE)
    pairs = pd.DataFrame({"who": ["u", "u", "v"], "what": ["a", "b", "a"]}).to_parquet()
    assert rows(read(pairs, kind="pairs")) == {"u": {"a", "b"}, "v": {"a"}}
    lists = pd.DataFrame({"items": [["a", "b"], [], ["a"], []]}).to_parquet()
    assert rows(read(lists, kind="baskets")) == {
        "0": {"a", "b"},
        "1": set(),
        "2": {"a"},
        "3": set(),
    }
