"""What reading says of itself: notes, previews and refusals."""

import io
import re
import zipfile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fca_explore as fca
from fca_explore.api.reading import preview

from files import file, read, told

N = 40
COLUMNS = {
    "name": [f"person {i}" for i in range(N)],
    "remark": [f"text number {i}" for i in range(N)],
    "age": list(range(N)),
    "ok": ["yes", "no"] * (N // 2),
    "city": ["Ulm", "Kiel", None, "ulm"] * (N // 4),
    "order_id": [i // 2 for i in range(N)],
    "product": ["tea", "jam", "rye", "tea", None] * (N // 5),
    "w": [0, 0, 1.5, 1.5] * (N // 4),
    "q - Bus": ["Bus", None] * (N // 2),
    "q - Car": [None, None, "Car", "Car"] * (N // 4),
    "q - Other (please specify)": ["on foot", "by boat", None, None] * (N // 4),
}


@pytest.mark.filterwarnings("ignore::fca_explore.ReadingWarning")
@given(
    st.lists(st.sampled_from(list(COLUMNS)), min_size=3, unique=True),
    st.sampled_from(["frame", "parquet", "csv", "titled"]),
    st.booleans(),
)
def test_every_row_and_column_is_in_the_context_or_in_a_note(headers, form, weighted):
    table = pd.DataFrame({header: COLUMNS[header] for header in ["age", *headers]})
    options = {"weights": "w"} if weighted and "w" in table else {}
    text = table.to_csv(index=False)
    if form == "frame":
        ctx = fca.Context.from_dataframe(table, **options)
    elif form == "titled":
        ctx = read(f"Our shop\n\n{text}Source: our own\n", **options)
        assert "'Our shop'" in told(ctx)
        assert "'Source: our own'" in told(ctx)
    else:
        ctx = read(text if form == "csv" else table.to_parquet(), **options)
    for header in table:
        if header not in ctx.columns:
            names = repr(header), repr(header.removeprefix("q - "))
            assert any(
                name in note and re.search(r"\w=", note) for name in names for note in ctx.notes
            )
    are_lines = f"The {N} rows are order lines" in told(ctx)
    weightless = re.search(r"Left out: (\d+) rows with weights=", told(ctx))
    assert ctx.shape[0] + (int(weightless[1]) if weightless else 0) == (N // 2 if are_lines else N)


def test_notes_name_the_reading_and_no_path():
    ctx = read("name;city\nJürgen;Köln\nAnna;München\n".encode("cp1252"))
    assert ctx.notes[0] == "Read as a table, separator ';', code page Windows-1252."
    titanic = fca.datasets.load("titanic")
    assert "titanic.csv" not in titanic._repr_html_()
    assert "names or free text" in titanic._repr_html_()
    assert "<b>" not in read("id,<b>\nu,Ulm\nv,ulm\n")._repr_html_()


@pytest.mark.filterwarnings("ignore:.*Windows-1250 is a guess")
@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ("Björn Åberg", "Hélène Lefèvre", "João Araújo", "Søren Kjær", "Jörg Groß")),
        ("cp1250", ("Dvořák", "Šťastný", "Černý", "Růžička")),
        ("cp1253", ("Γιώργος", "Μαρία", "Νίκος", "Ελένη")),
        ("cp1251", ("Иван", "Ольга", "Николай", "Татьяна")),
        ("gbk", ("张伟", "王芳", "李娜", "刘洋")),
        ("mac_roman", ("Jürgen", "Renée", "Günther", "André")),
    ],
)
def test_code_pages(encoding, names):
    text = ",adult\n" + "".join(f"{name},X\n" for name in names)
    for line_end in "\r\n", "\r":
        assert read(text.replace("\n", line_end).encode(encoding)).objects == names


def test_a_doubtful_code_page_is_a_warning():
    names = "José Muñoz", "Inés Núñez", "Andrés Peña", "Ramón Ibáñez", "María Gómez"
    content = (",adult\n" + "".join(f"{name},X\n" for name in names)).encode("cp1252")
    with pytest.warns(fca.ReadingWarning, match="Windows-1250 is a guess.*encoding='cp1252'"):
        read(content)
    assert read(content, encoding="cp1252").objects == names


@pytest.mark.parametrize("n_times", [1, 9000])
def test_rows_without_any_value_are_counted(n_times, tmp_path):
    (path := tmp_path / "a.csv").write_text("hue,size\n" + "red,big\n,\n\ntan,small\n,\n" * n_times)
    for found in fca.read_context(path), fca.scan(path):
        assert found.shape[0] == 2 * n_times
        assert f"Left out: {2 * n_times:,} rows without any value." in found.notes


def test_a_preview_goes_as_far_as_the_reading():
    seen = preview(file("id;day\nu;01/02/2024\nv;03/04/2024\n"))
    assert seen.rows[:2] == (("id", "day"), ("u", "01/02/2024"))
    assert (seen.columns, seen.separator, seen.error.option) == (("id", "day"), ";", "dayfirst")
    seen = preview(pd.DataFrame(COLUMNS))
    assert (seen.objects, seen.items, seen.error) == ("order_id", "product", None)


def archive(*names):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as members:
        for name in names:
            members.writestr(name, "<a/>")
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cat.jpg", b"\xff\xd8\xff\xe0\0\x10JFIF\0" + bytes(range(256)), "is a picture"),
        ("letter.docx", archive("word/document.xml"), "is a text document"),
        ("all.zip", archive("a.csv"), "Unpack it"),
        ("script.py", "import os\nprint(1, 2)\n", "holds a program"),
        ("a.csc", "FORMAL_CONTEXT\n  a = 1, 1\n", r"ConScript \(.csc\) is not read"),
    ],
    ids=range(5),
)
def test_other_files_are_refused_as_what_they_are(name, content, message):
    with pytest.raises(ValueError, match=message):
        read(content, name)


def test_footer():
    text = "name,n\na,1\nb,2\nTotal,3\n"
    assert read(text, footer=0).objects == ("a", "b", "Total")
    assert read(text, footer=2).objects == ("a",)
