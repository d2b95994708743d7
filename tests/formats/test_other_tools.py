"""The context files of Galicia, Colibri and conexp-clj."""

import pytest

import fca_explore as fca

from files import read, rows

GALICIA = """<?xml version="1.0"?><Galicia_Document><BinaryContext numberObj="3" numberAtt="2">
<Name>birds</Name><Object>duck</Object><Object>hen</Object><Object>cat</Object>
<Attribute>bird</Attribute><Attribute>swims</Attribute>
<BinRel idxO="0" idxA="0"/><BinRel idxO="0" idxA="1"/><BinRel idxO="1" idxA="0"/>
</BinaryContext></Galicia_Document>"""
COLIBRI = "# birds\nduck:\tbird\tswims;\nhen: bird;\ncat:;\n"
SIMPLE = """conexp-clj simple
{:context [#{"duck" hen "cat"} #{"bird" "swims"} #{["duck" "bird"] [hen "bird"] ["duck" "swims"]}]}
"""


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.bin.xml", GALICIA), ("a.con", COLIBRI), ("a.txt", COLIBRI), ("a.ctx", SIMPLE)],
)
def test_with_names(name, text):
    assert rows(read(text, name)) == {"duck": {"bird", "swims"}, "hen": {"bird"}, "cat": set()}


@pytest.mark.parametrize(
    ("name", "text"), [("a.cxt", "A\n3\n2\nXX\nX.\n..\n"), ("a.csv", "binary CSV\n1,1\n1,0\n0,0\n")]
)
def test_without_names(name, text):
    assert read(text, name) == fca.Context([[1, 1], [1, 0], [0, 0]])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.xml", GALICIA.replace('idxO="1"', 'idxO="3"'), "line 4: expected idxO"),
        ("a.con", COLIBRI + "dog barks\n", "line 5: expected 'object:"),
        ("a.ctx", SIMPLE.replace("[hen", "[cow"), "cow"),
        ("a.ctx", SIMPLE[:-9], "expected {:context"),
        ("a.cxt", "A\n3\n2\nXX\nX.\n", "expected 3 rows"),
        ("a.csv", "binary CSV\n1,1\n1\n", "line 3: expected a row of 2"),
    ],
)
def test_damaged(name, text, message):
    with pytest.raises(ValueError, match=message):
        read(text, name)


def test_numbered_objects_and_attributes_differ_in_burmeister(tmp_path):
    fca.Context([[1, 0], [1, 1]]).write(tmp_path / "a.cxt", names=False)
    ctx = fca.read_context(tmp_path / "a.cxt")
    assert (ctx.objects, ctx.attributes) == (("g0", "g1"), ("m0", "m1"))


def test_a_dense_table_has_a_limit():
    with pytest.raises(fca.LimitError, match="to_sparse"):
        fca.Context.from_transactions([i] for i in range(30_000)).to_dataframe()


def test_binary_csv_with_blanks_after_its_lines():
    assert read("binary CSV \n1,0 \n1,1 \n", "a.txt") == read("binary CSV\n1,0\n1,1\n", "a.txt")
