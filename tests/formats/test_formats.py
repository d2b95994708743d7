"""The context formats: reading, round trips, bad input."""

import io
import json
import random
import zipfile

import numpy as np
import openpyxl
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

import fca_explore as fca
from fca_explore.formats import workbook_parts

from strategies import contexts

ANIMALS = fca.Context([[0, 1], [1, 1], [0, 0]], ["zebra", "ant", "mölé"], ["small", "007"])
CXT = "B\n\n3\n2\n\nzebra\nant\nmölé\nsmall\n007\n.X\nXX\n..\n"
CEX = """<?xml version="1.0" encoding="UTF-8"?>
<ConceptualSystem><Contexts><Context Identifier="0" Type="Binary"><Attributes>
<Attribute Identifier="5"><Name>small</Name></Attribute>
<Attribute Identifier="0"><Name>007</Name></Attribute></Attributes><Objects>
<Object><Name>zebra</Name><Intent><HasAttribute AttributeIdentifier="0"/></Intent></Object>
<Object><Name>ant</Name><Intent><HasAttribute AttributeIdentifier="0"/>
<HasAttribute AttributeIdentifier="5"/></Intent></Object>
<Object><Name>mölé</Name><Intent/></Object></Objects></Context></Contexts>
<Lattices><Intent><HasAttribute AttributeIdentifier="5"/></Intent></Lattices></ConceptualSystem>
"""
SLF = "[Lattice]\n3\n2\n[Objects]\nzebra\nant\nmölé\n[Attributes]\nsmall\n007\n"
SLF += "[relation]\n0 1 \n1 1\n0 0\n"
G, M, ROWS = list(ANIMALS.objects), list(ANIMALS.attributes), [[1], [0, 1], []]
JSONS = [
    {
        "objects": G,
        "attributes": M,
        "incidence": [["ant", "007"], ["zebra", "007"], ["ant", "small"]],
    },
    {
        "attributes": M,
        "adjacency-list": [{"object": g, "attributes": ANIMALS.intension(g)} for g in G],
    },
    {"objects": G, "properties": M, "context": ROWS, "lattice": []},
    [{"ObjNames": G, "Params": {"AttrNames": M}}, {"Data": [{"Inds": row} for row in ROWS]}],
]
SAMPLES = [
    ("a.cxt", CXT),
    ("named.ctx", CXT.replace("B\n\n3\n2\n\n", "B\n12\n3\n2\n").replace("X", "x")),
    ("no name line.cxt", CXT.replace("B\n\n", "B\n")),
    ("padded.cxt", CXT.replace("\n", " \n").replace("007", "007\n")),
    ("no suffix", CXT),
    ("a.cex", CEX),
    ("misnamed.cxt", CEX),
    ("a.slf", SLF),
    ("a.oal", ":small;007\nzebra:007\nant: 007; small;\n\nmölé:\n"),
    *(("a.json", json.dumps(data, indent=1, ensure_ascii=False)) for data in JSONS),
]


def read(name, content, **options):
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    file.name = name
    return fca.read_context(file, **options)


@pytest.mark.parametrize(("name", "text"), SAMPLES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_reading(name, text, encoding):
    for line_end in "\n", "\r\n", "\r":
        assert read(name, text.replace("\n", line_end).encode(encoding)) == ANIMALS


@pytest.mark.parametrize(("name", "text"), SAMPLES)
def test_windows_1252(name, text):
    for line_end in "\n", "\r\n", "\r":
        assert read(name, text.replace("\n", line_end).encode("cp1252")) == ANIMALS


@pytest.mark.parametrize(
    "name", ["é", "Größe", "a×b", "ɑ̃ ʃ ŋ", "猫", "Ω≤∞ → ∀", "👩‍🔬✅", "кот", "€’"]
)
def test_utf8_is_never_taken_for_another_encoding(name):
    for text in f"B\n\n1\n1\n\n{name}\na\nX\n", f"B\n\n1\n1\n\n{name}\nab\nX\n":
        assert read("a.cxt", text).objects == (name,)


def test_utf16_without_a_mark():
    assert read("a.csv", ",flies\nduck,X\n".encode("utf-16-le")).objects == ("duck",)


def test_xml_in_the_encoding_it_declares():
    text = CEX.replace("UTF-8", "windows-1251").replace("mölé", "крот")
    assert read("a.cex", text.encode("cp1251")).objects[2] == "крот"


def test_fimi():
    ctx = read("a.dat", "3 1  3 \n\n1 007\n\n\n")
    assert ctx == fca.Context.from_transactions([["3", "1"], [], ["1", "007"]])
    assert read("no suffix", "3 1\n1\n").shape == (2, 2)


def test_edge_sizes_and_repeated_names():
    assert read("a.cxt", "B\nname\n0\n0").shape == read("a.oal", "").shape == (0, 0)
    assert read("a.cxt", "B\n\n1\n2\n\na\na\na\nX.\n").attributes == ("a", "a (2)")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("formats")


SUFFIXES = ["cxt", "cex", "csv", "tsv", "json", "xlsx"]
AWKWARD = ['R&D "x"', "<5;ä", "007", "=1+1", "-a", "'+b", "'c", "a, b", "NA", "None", "name", "id"]
AWKWARD += ["X", "1", "0", "1.50", "2024-01-02", "Total", "猫", "a|b", "$x_1$", "# no", "true"]
names = st.lists(st.sampled_from(AWKWARD), min_size=9, max_size=9, unique=True)
wild_names = st.lists(st.text(max_size=3), min_size=9, max_size=9, unique=True)


def renamed(ctx, objects, attributes):
    g, m = ctx.shape
    return fca.Context(ctx.to_dataframe().to_numpy(), objects[:g], attributes[:m])


@pytest.mark.parametrize("suffix", SUFFIXES)
@given(contexts(), names, names)
def test_round_trip(folder, suffix, ctx, objects, attributes):
    ctx = renamed(ctx, objects, attributes)
    ctx.write(folder / f"a.{suffix}")
    assert fca.read_context(folder / f"a.{suffix}") == ctx


@pytest.mark.parametrize("suffix", [*SUFFIXES, "dat"])
@given(contexts(3, 3), wild_names, wild_names)
def test_any_names_come_back_or_are_refused(folder, suffix, ctx, objects, attributes):
    ctx, path = renamed(ctx, objects, attributes), folder / f"b.{suffix}"
    path.write_text("earlier work")
    try:
        ctx.write(path)
    except ValueError:
        assert suffix != "json"
        assert path.read_text() == "earlier work"
    else:
        assert fca.read_context(path) == ctx


@pytest.mark.filterwarnings("ignore::fca_explore.ReadingWarning")
@given(st.lists(st.lists(st.integers(0, 9)), max_size=6))
def test_fimi_round_trip(folder, baskets):
    ctx = fca.Context.from_transactions([*baskets, [4]])
    ctx.write(folder / "a.dat")
    assert fca.read_context(folder / "a.dat") == ctx


def test_fimi_drops_names_only_on_request(tmp_path):
    with pytest.raises(ValueError, match=r"'small'.*names=False"):
        ANIMALS.write(tmp_path / "a.dat")
    with pytest.raises(ValueError, match="last object"):
        ANIMALS.write(tmp_path / "a.dat", names=False)
    ANIMALS.subcontext(["zebra", "ant"]).write(tmp_path / "a.dat", names=False)
    assert (tmp_path / "a.dat").read_text() == "1\n0 1\n"


def test_names_stay_text_in_spreadsheets_and_tex(tmp_path):
    ctx = fca.Context([[1, 0]], ["=1+1"], ["@a", r"\b_%"])
    for suffix in "csv", "xlsx", "tex":
        ctx.write(tmp_path / f"a.{suffix}")
    assert (tmp_path / "a.csv").read_text() == ",'@a,\\b_%\n'=1+1,1,0\n"
    cell = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    tex = (tmp_path / "a.tex").read_text()
    assert r"=1+1 & $\times$ &  \\" in tex
    assert r"\b_" not in tex
    assert r"\%" in tex


def test_a_wide_sparse_context_is_not_spelled_out(tmp_path):
    with pytest.raises(fca.LimitError, match="json"):
        fca.Context(scipy.sparse.eye_array(30_000)).write(tmp_path / "a.cxt")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.cxt", "", "line 1: expected the letter B"),
        ("a.cxt", CXT.replace("\n2\n", "\ntwo\n"), "line 4: expected the number of attributes"),
        ("a.cxt", CXT.replace("XX", "X"), "line 12: expected a row of 2 marks"),
        ("a.cxt", CXT.replace("XX", "X?"), "line 12: expected a row of 2 marks"),
        ("a.cxt", CXT[:-3], "line 13: expected 3 object names.*end of the file"),
        ("a.cxt", CXT + "XX\n", "line 14: expected the end of the file"),
        ("a.cex", CEX.replace('r="5"/', 'r="6"/'), "line 7: expected an attribute's Identifier"),
        ("a.cex", CEX.replace('r="5">', 'r="0">'), "line 4: expected an Identifier of its own"),
        ("a.cex", CEX[:200], "line 4: expected well-formed XML"),
        ("a.cex", "<svg/>", "line 1: expected ConExp's elements"),
        ("a.cex", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "line 1: XML entities"),
        ("a.slf", SLF.replace("ant\n", ""), r"line 8: expected \[Attributes\]"),
        ("a.oal", "a:b\nc\n", "line 2: expected 'object:attribute"),
        ("a.dat", "1 2\n3 x\n", "line 2: expected whole numbers"),
        ("a.json", '{"a":\n}', "line 2: expected valid JSON"),
        ("a.json", '[{"a": 1}]', "line 1: expected a context"),
        ("a.json", '{"objects": ["g"], "properties": [],\n"context": [[-1]]}', "line 2: .*-1"),
        ("a.xlsx", "a,b", "expected an intact .xlsx"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
        ("a.parquet", "PAR1", "expected an intact Parquet"),
        ("a.fca", "PK\3\4", "load_lattice"),
    ],
)
def test_errors_give_the_file_the_line_and_what_was_expected(name, content, message):
    with pytest.raises(ValueError, match=f"^{name}.*{message}"):
        read(name, content)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.cxt", "B\n\n1000000000\n2\n"),
        ("a.cxt", "B\n\n1\n" + "9" * 5000),
        ("a.slf", "[Lattice]\n1\n1000000000\n"),
        ("a.cex", "<a>" * 1000),
        ("a.json", "[" * 200_000),
    ],
    ids=range(5),
)
def test_limits(name, content):
    with pytest.raises(fca.LimitError, match="limit"):
        read(name, content)


def test_a_workbook_that_unpacks_too_far(monkeypatch):
    monkeypatch.setattr(workbook_parts, "MAX_UNPACKED_BYTES", 1000)
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 2000)
    with pytest.raises(fca.LimitError, match="unpacks"):
        read("a.xlsx", content.getvalue())


FUZZ_ROUNDS = 120
FUZZED = [
    *SAMPLES[:1],
    *SAMPLES[5:6],
    *SAMPLES[7:],
    ("a.dat", "1 2 3\n2 4\n"),
    ("a.csv", ",a,b\nu,X,\nv,1,0\n"),
    (
        "a.csv",
        'Title\n\nname;n;day;c\nu;1,5;31/01/2024;"a;b"\nv;2.000;1 Feb 2024 9:30;b\nTotal;3\n',
    ),
    ("a.csv", "a,b,c\nb\n\nc,a\n"),
]
PIECES = [*'\n\n\n,;:"\t\0 X.0-1[]{}<>/', "", "", "null", "9" * 30, "1e999", "²", "ä", "\r", "name"]


def mutated(text, rng):
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(text) + 1)
        piece = rng.choice([*PIECES, text[rng.randrange(len(text) + 1) :][:9]])
        text = text[:start] + piece + text[start + rng.choice([0, 1, 1, 2, 9]) :]
    return text


@pytest.mark.filterwarnings("ignore::fca_explore.ReadingWarning")
@pytest.mark.parametrize("sample", range(len(FUZZED)))
def test_fuzz(sample):
    (name, text), rng = FUZZED[sample], random.Random(sample)
    options = [{}] + [{"kind": k} for k in ("cross", "table", "pairs", "baskets")] * (
        name == "a.csv"
    )
    messages = []
    for _ in range(FUZZ_ROUNDS):
        try:
            ctx = read(name, mutated(text, rng), **rng.choice(options))
        except ValueError as error:
            messages.append(str(error))
        else:
            assert np.shape(ctx.to_dataframe()) == (len(ctx.objects), len(ctx.attributes))
    assert [message for message in messages if not message.startswith(name)] == []
