import io
import re
from html import unescape

import pandas as pd
import pytest

import fca_explore as fca
from fca_explore.widgets.explorer.shaping import typed

from explorers import rebuilt, tab, upload

PEOPLE = (
    b"name,age,mood,w\nann,15,low,1\nbob,31,high,2\ncy,47,unsure,1\ndi,70,mid,4\ned,-1.5,low,2\n"
)


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def ex():
    ex = fca.explore()
    upload(tab(ex, "Data"), "people.csv", PEOPLE)
    return ex


def context(ex):
    return ex._state.settings.data


def do(ex, *action):
    tab(ex, "Data").content.act(*action)
    assert ex.notice.html == ""


def shown(ex):
    return unescape(tab(ex, "Data").content.html)


def open_column(ex, name):
    do(ex, "page", "Columns")
    do(ex, "column", name)


def assert_code_rebuilds(ex, **variables):
    assert eval(f"({ex._state.settings.recipe})", {"fca": fca} | variables) == context(ex)
    assert rebuilt(ex, **variables).lattice == ex.diagram.lattice


def test_an_upload_is_stored_but_never_over_another_file(ex, tmp_path):
    assert_code_rebuilds(ex)
    upload(tab(ex, "Data"), "people.csv", PEOPLE)
    upload(tab(ex, "Data"), "people.csv", b"name;a;b\nx;X;\ny;X;X\n")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["people (2).csv", "people.csv"]
    assert (tmp_path / "people.csv").read_bytes() == PEOPLE
    assert ex.lattice.intents == [("a",), ("a", "b")]
    assert_code_rebuilds(ex)


def test_a_failed_upload_leaves_the_data_and_its_message_stays(ex, tmp_path):
    before = context(ex)
    upload(tab(ex, "Data"), "mine.cxt", b"B\n\n2\n")
    do(ex, "page", "Columns")
    ex.minsupp = 0.5
    assert context(ex) is before
    assert "mine.cxt, line" in shown(ex)
    assert "<b>people.csv</b>" in shown(ex)
    assert not (tmp_path / "mine.cxt").exists()
    do(ex, "dismiss", "file")
    assert "mine.cxt" not in shown(ex)


def test_the_limit_and_a_broken_off_upload(ex):
    data = tab(ex, "Data")
    data.upload.act("begin", "large", "large.csv", 200_000_001)
    assert "201 MB, and uploads end at 200 MB" in shown(ex)
    data.upload.act("begin", "never sent", "half.csv", 1000)
    upload(data, "next.csv", b"name;a;b\nx;X;\ny;X;X\n")
    assert context(ex).objects == ("x", "y")


def test_the_options_that_messages_ask_for_add_up(ex):
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        pd.DataFrame({"a": ["u", "v"], "b": ["u", "u"], "c": [1, 2]}).to_excel(
            writer, sheet_name="A"
        )
        days = {"day": ["01/02/2024", "03/04/2024"], "b": ["u", "v"], "c": [1, 2]}
        pd.DataFrame(days).to_excel(writer, sheet_name="B")
    upload(tab(ex, "Data"), "book.xlsx", book.getvalue())
    do(ex, "option", "sheet", "'B'")
    do(ex, "option", "dayfirst", "True")
    assert context(ex).table["day"].dt.month.tolist() == [2, 4]
    assert "fca-refusal" not in shown(ex)
    assert_code_rebuilds(ex)


def test_every_option_of_a_text_file(ex):
    content = "title\n1,5|é|x\n2,5|b|x\n".encode("cp850")
    upload(tab(ex, "Data"), "odd.csv", content)
    options = {"encoding": "cp850", "separator": "|", "skip": "1", "header": "False"}
    for name, text in (options | {"kind": "'table'", "decimal": "','"}).items():
        assert f'data-value="{name}"' in shown(ex)
        do(ex, "option", name, text)
    assert context(ex).table.iloc[0].tolist()[:2] == [1.5, "é"]
    assert_code_rebuilds(ex)


def test_a_table_under_a_strange_ending_waits_for_its_format(ex):
    upload(tab(ex, "Data"), "table.py", b"name;a;b\nx;X;\ny;X;X\n")
    assert "still shows people.csv" in shown(ex)
    do(ex, "option", "format", "'csv'")
    assert context(ex).objects == ("x", "y")
    assert_code_rebuilds(ex)


def test_order_lines_and_weights(ex):
    do(ex, "option", "weights", "'w'")
    assert "w" not in context(ex).columns
    assert "weights='w'" in ex.code
    upload(tab(ex, "Data"), "lines.csv", b"a,b,c\n1,tea,2\n1,jam,1\n2,tea,5\n")
    do(ex, "option", "objects", "'a'")
    do(ex, "option", "items", "'b'")
    assert context(ex).intension("1") == ("tea", "jam")
    assert_code_rebuilds(ex)


def test_shaping_columns_is_in_the_code_and_undoes_step_by_step(ex):
    past = []
    steps = {
        "age": [("missing", "-1.5"), ("cuts", "65, 18"), ("scale", "ordinal"), ("rename", "years")],
        "mood": [("scale", "ordinal"), ("later", "high"), ("later", "high"), ("missing", "unsure")],
    }
    for column, actions in steps.items():
        open_column(ex, column)
        for action in actions:
            past.append(context(ex))
            do(ex, *action)
            assert_code_rebuilds(ex)
    assert context(ex).columns["years"] == ("years: >= 18", "years: >= 65")
    assert context(ex).extension("mood: >= mid") == ("bob", "di")
    assert "ordinal (1 missing)" in shown(ex)
    for earlier in past[::-1]:
        ex.undo()
        assert context(ex) is earlier
    do(ex, "rename", "feeling")
    assert ex._state.settings.recipe.split() == [
        "fca.read('people.csv')",
        ".rename({'mood':",
        "'feeling'})",
    ]


def test_a_refused_choice_is_not_shown_and_its_message_stands_by_it(ex):
    before = context(ex)
    do(ex, "option", "weights", "'mood'")
    assert re.search(r'data-value="weights"><option value="" selected.*fca-refusal', shown(ex))
    open_column(ex, "age")
    do(ex, "cuts", "18, 6o")
    do(ex, "rename", "mood")
    assert context(ex) is before
    assert "'6o' is not a number" in shown(ex)
    assert "would be used twice" in shown(ex)


def test_cuts_set_in_python_stay():
    ctx = fca.datasets.load("titanic").rescale({"Age": fca.scales.bins([18, 65])})
    ex = fca.explore(ctx)
    open_column(ex, "Age")
    for name in "nominal", "ordinal":
        do(ex, "scale", name)
    assert context(ex).columns["Age"] == ("Age: >= 18", "Age: >= 65")
    do(ex, "scale", "bins")
    do(ex, "column", "Embarked")
    do(ex, "missing", "Q")
    assert context(ex).columns["Age"] == ctx.columns["Age"]
    assert not context(ex).table["Embarked"].eq("Q").any()
    assert_code_rebuilds(ex, ctx=ctx)


def test_a_dataframe_can_be_read_again():
    frame = pd.read_csv(io.BytesIO(PEOPLE))
    ex = fca.explore(frame)
    do(ex, "missing_everywhere", "unsure, -1.5")
    do(ex, "option", "objects", "False")
    assert context(ex).table.isna().sum().sum() == 2
    assert_code_rebuilds(ex, frame=frame)


def test_settings_follow_a_column():
    ex = fca.explore()
    tab(ex, "Data").examples.act("example", "zoo")
    ex.view, ex.attributes, ex.having = "line", ["legs", "hair"], ["hair"]
    open_column(ex, "legs")
    do(ex, "scale", "ordinal")
    do(ex, "column", "hair")
    do(ex, "rename", "fur")
    do(ex, "column", "type")
    do(ex, "scale", "dichotomic")
    assert (ex.having, ex.attributes) == (("fur",), ("fur", *context(ex).columns["legs"]))
    assert_code_rebuilds(ex)


def test_usual_answers_show_in_their_order_and_own_spelling(ex):
    answers = ["Agree", "Strongly agree", "Disagree", "Agree", "Strongly disagree"]
    upload(tab(ex, "Data"), "poll.csv", pd.DataFrame({"q": answers, "n": 2}).to_csv().encode())
    open_column(ex, "q")
    order = ["Strongly disagree", "Disagree", "Agree", "Strongly agree"]
    assert re.findall("<li><span>(.*?)<", shown(ex)) == order
    do(ex, "scale", "reverse ordinal")
    assert len(context(ex).extension("q: <= Agree")) == 4


def test_a_scan_shows_its_scales(tmp_path):
    (tmp_path / "people.csv").write_bytes(PEOPLE)
    ex = fca.explore(fca.scan("people.csv", scales={"age": fca.scales.ordinal([18])}))
    do(ex, "column", "age")
    assert re.search("age.*ordinal.*>= 18", shown(ex))


def test_names_stay_text(ex):
    upload(tab(ex, "Data"), "<img>.csv", b"<img>,b,c\n<img>,1,u\nx,2,v\nx,2,v\n")
    assert "<img" not in tab(ex, "Data").content.html
    open_column(ex, "<img>")
    do(ex, "scale", "ordinal")
    assert "<img" not in tab(ex, "Data").content.html


@pytest.mark.parametrize("text", ["18,65", "65 18", " [18, 65] ", "18;65;"])
def test_typed_cuts(text):
    assert typed.cut_points(text, "number") == (18, 65)


@pytest.mark.parametrize("text", ["1,5; 2,5", "1,000", "nan"])
def test_doubtful_cuts_are_refused(text):
    with pytest.raises(ValueError, match=r"two ways|not a number"):
        typed.cut_points(text, "number")


def test_codes_read_back():
    codes = [-1, "No, never", "Don't know", "007"]
    assert typed.codes(typed.spelled(codes)) == codes
