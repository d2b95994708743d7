import csv
import gzip
import io
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fca_explore as fca
from fca_explore.streaming import csv_file

from scans import assert_same, mixed_table, small_batches  # noqa: F401

pytestmark = [
    pytest.mark.usefixtures("small_batches"),
    pytest.mark.filterwarnings("ignore::fca_explore.ReadingWarning"),
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "rows.csv"


@pytest.mark.parametrize(
    "dialect",
    [
        {"index": False},
        {"sep": ";", "decimal": ",", "date_format": "%d.%m.%Y", "encoding": "utf-8-sig"},
        {"index": False, "sep": "\t", "lineterminator": "\r\n", "na_rep": "N/A"},
        {"index": False, "lineterminator": "\r"},
    ],
)
def test_dialects(path, dialect):
    mixed_table().to_csv(path, **dialect)
    scan, ctx = fca.scan(path), fca.read_context(path)
    assert_same(scan, ctx)
    where = "weight > 20 and `cap color` != 'red' and legs == 2 and seen < '2022-03-01'"
    assert_same(scan.select(where), ctx.select(where))


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.text('a,; ""\r\n', max_size=30), st.sampled_from(",; "))
def test_a_block_ends_with_its_last_whole_row(text, separator):
    lines = io.StringIO(text, newline="").readlines()
    if lines and not lines[-1].endswith("\n"):  # it may go on in the next block
        lines.pop()
    reader = csv.reader([*lines, "end"], delimiter=separator, skipinitialspace=True)
    n_lines = [0, *(reader.line_num for _ in reader)][-2]
    assert csv_file._row_end(text.encode(), separator) == len("".join(lines[:n_lines]))


@pytest.mark.parametrize("inside", ["\n", "\r", "\r\n"])
@pytest.mark.parametrize("end", ["\n", "\r", "\r\n"])
def test_line_ends_in_cells_and_lone_quotes(path, end, inside):
    rows = f'5" disk,"a{inside}b"{end}' + f'tape,"c{inside}{inside}d"{end}' * 999
    path.write_text(f"p,q{end}{rows * 3}", newline="")
    assert_same(fca.scan(path), fca.read_context(path), 0)
    path.write_text(f"p,q{end}{rows * 3}a,b,c{end}", newline="")
    with pytest.raises(ValueError, match="line 8999: expected 2 cells"):
        fca.scan(path)


def test_level_by_level(path):
    mixed_table().to_csv(path, index=False)
    assert_same(fca.scan(path, memory=0), fca.read_context(path), 0.4)


@pytest.mark.parametrize(
    "text",
    [
        "code,n\n" + "1,2\n7,3\n" * 9000 + "007,2.0\n",
        "size,n\n" + "".join(f"{k % 30},{k % 3}\n" for k in range(9000)) + "big,2\n",
        "Survey of 2024\n\nwho,what,how\n"
        + ("a,b,c\n" * 9 + "\n,,\nd,e\n") * 900
        + "Source: ours\n",
        "disk,n\n" + '5" floppy,1\n' + "tape,2\nreel,3\n" * 5000 + "Total,25001\n",
        "p,q,\n" + "a,b,\nc,d,\n" * 5000,
        "p,q,\n" + "a,b,\nc,d,\n" * 5000 + "a,b,late\n",
        "animal,flies,swims\nhen,X,\ncarp,,X\nduck,X,X\n",
        "length,mass\ncm,kg\n" + "1.5,3\n2.5,4\n7,8\n" * 10,
        "a,b\n",
        "x,n\n" + "".join(f"{k / 8},{k % 3}\n" for k in range(3000)) + "oops,2\ninf,1\n,0\n",
    ],
    ids=lambda text: repr(text[:12] + text[-8:]),
)
def test_untidy_files_read_as_in_memory(path, text):
    path.write_text(text)
    found = []
    for read in fca.scan, fca.read_context:
        with warnings.catch_warnings(record=True) as notes:
            warnings.simplefilter("always")
            found.append((read(path), len(notes)))
    assert_same(found[0][0], found[1][0], 0)
    assert found[0][1] == found[1][1]


@pytest.mark.parametrize(
    ("cells", "option"),
    [
        ([f"{k * 7:_}".replace("_", ".") for k in range(3000)], {"decimal": ","}),
        ([*map(str, range(9000)), *(f"9.{k:03}" for k in range(900))], {"decimal": ","}),
        ([f"{k % 12 + 1:02}/01/{1900 + k // 12}" for k in range(2000)], {"dayfirst": True}),
    ],
)
def test_what_the_first_values_leave_open_is_asked(path, cells, option):
    path.write_text("x;n\n" + "".join(f"{cell};2\n" for cell in cells))
    with pytest.raises(ValueError, match=f"Pass {next(iter(option))}="):
        fca.scan(path)
    assert_same(fca.scan(path, **option), fca.read_context(path, **option))


def test_several_files_compressed_or_in_other_encodings(path, tmp_path):
    table = mixed_table()[["cap color", "legs", "remark", "weight"]]
    table.to_csv(path, index=False)
    expected = fca.read_context(path)
    for k, part in enumerate([table[:250], table[250:]]):
        (tmp_path / f"{k}.csv.gz").write_bytes(gzip.compress(part.to_csv(index=False).encode()))
    assert_same(fca.scan(tmp_path / "*.gz"), expected)
    for encoding in "cp1252", "utf-16":
        table.to_csv(path, index=False, encoding=encoding)
        assert_same(fca.scan(path, encoding=encoding), expected)
        assert_same(fca.scan(path), expected)
        with pytest.raises(ValueError, match="encoding="):
            fca.scan(path, encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("n_plain", [0, 997, 998, 999, 9000])
def test_the_first_umlaut_may_come_late(path, encoding, n_plain):
    rows = "Ulm,red\n" * n_plain + "Köln,€ tan\nZürich,red\n" * 2000
    path.write_text(f"town,hue\n{rows}", encoding)
    scan = fca.scan(path)
    assert {"town: Köln", "hue: € tan"} <= set(scan.attributes)
    assert_same(scan, fca.read_context(path), 0)


def write_column(path, cells, separator=","):
    rows = (f"{'ab'[k % 2]}{separator}{cell}\n" for k, cell in enumerate(cells))
    path.write_text(f"group{separator}code\n" + "".join(rows))


def test_leading_zeros_that_come_late(path):
    write_column(path, [f"{code:05}" for code in range(10_090, 9_990, -1) for _ in range(60)])
    scan = fca.scan(path)
    assert scan.attribute_counts.tolist() == [3000] * 2 + [60] * 100
    assert_same(scan, fca.read_context(path), 0)


@pytest.mark.parametrize(
    "late",
    [
        ["007"],
        ["1234567890123456789"],
        ["85123A"],
        ["NA", "", "2.5"],
        ["01.5"],
        ["none"] * 1000,
        ["red", "tan"] * 3000,
        ["2024-01-31"] * 3000,
    ],
    ids=lambda late: late[0],
)
def test_late_rows_have_their_say_in_a_columns_type(path, late):
    write_column(path, [*(k // 60 + 20 for k in range(6000)), *late])
    assert_same(fca.scan(path), fca.read_context(path), 0)


def test_a_late_number_shows_the_decimal_sign(path):
    write_column(path, [*(f"{k // 60 + 1}.250" for k in range(6000)), '"7,5"'])
    assert_same(fca.scan(path), fca.read_context(path), 0)


@pytest.mark.parametrize(
    "text",
    [
        "name,p,q\nu,T,F\nv,F,F\nw,T,F\n",
        "animal,p,q\nu,T,F\nv,F,F\nw,T,F\n",
        "p,q\nT,F\nF,F\nT,F\n",
        "q,p\nF,T\nF,F\nF,T\n",
        "hue,p,sex\nred,T,F\nred,F,F\nred,T,F\n",
        "name,p,q\nu,T,F\nv,,F\nw,F,F\n",
    ],
)
def test_a_column_of_only_f(path, text):
    path.write_text(text)
    assert_same(fca.scan(path), fca.read_context(path), 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p,q\n" + "a,b\nc,d\n" * 5000 + "a,b,c\n", "line 10002: expected 2 cells"),
        ("p,q\n" + "a,b\nc,d\n" * 5000 + 'a,"b\n', "closing quote"),
        ("tea,milk\ntea\nmilk,tea,jam\njam\n", "read as baskets"),
        ("", "there are none"),
    ],
    ids=["long row", "open quote", "baskets", "empty"],
)
def test_bad_files(path, text, message):
    path.write_text(text)
    with pytest.raises(ValueError, match=message):
        fca.scan(path)
