"""Surveys as their tools export them, missing codes, and weights."""

import io

import pandas as pd
import pytest

import fca_explore as fca

from files import read, rows, told

pytestmark = pytest.mark.filterwarnings("error")

QUALTRICS = """\
StartDate,ResponseId,RecipientEmail,Q1,Q2_1,Q2_2,Q2_3_TEXT
Start Date,Response ID,Recipient Email,Do you work?,How? - Selected Choice - Bus,\
How? - Selected Choice - Bike,How? - Other - Text
"{""ImportId"":""startDate""}","{""ImportId"":""_recordId""}",,"{""ImportId"":""QID1""}",,,
2024-01-31,R_1,,Yes,Bus,Bike,
2024-01-31,R_2,,No,,Bike,on foot
2024-01-31,R_3,,Yes,,,
"""
SURVEY_MONKEY = """\
Respondent ID,Do you work?,How?,,,Rate them,
,Response,Bus,Bike,Other (please specify),Bus,Bike
R_1,Yes,Bus,Bike,,fine,slow
R_2,No,,Bike,on foot,slow,slow
R_3,Yes,,,,,
"""


@pytest.mark.parametrize("text", [QUALTRICS, SURVEY_MONKEY])
def test_headers_of_several_rows(text):
    for ctx in read(text), fca.Context.from_dataframe(pd.read_csv(io.StringIO(text))):
        assert ctx.objects == ("R_1", "R_2", "R_3")
        assert ctx.extension("Do you work?") == ("R_1", "R_3")
        assert ctx.columns["How?"] == ("How?: Bike", "How?: Bus")
        assert ctx.select("not `How?: Bus`").objects == ("R_2",)  # R_3 gave no answer
        assert ctx.attribute_counts.min() > 0
        assert not any("foot" in name for name in ctx.attributes)
    assert read(text, header=True, skip=0).shape[0] > 3


def test_a_grid_of_ratings_keeps_its_columns():
    assert read(SURVEY_MONKEY).columns["Rate them - Bike"] == ("Rate them - Bike: slow",)


@pytest.mark.parametrize(
    ("cells", "options"),
    [
        (["Bus, Bike", "Bike", "Bike, Car", "Bus"], ["Bus Bike", "Bike", "Bike Car", "Bus"]),
        (["Rail (a, b), Bus", "Bus", "Bus, Car"], ["Rail_(a,_b) Bus", "Bus", "Bus Car"]),
        (["1,2", "2,3", "1"], ["1 2", "2 3", "1"]),
        (["1,2,12", "4", None], ["1 2 12", "4", ""]),
        (["Yes, often", "Yes, rarely", "No", "Yes"], ["Yes,_often", "Yes,_rarely", "No", "Yes"]),
        (["Ulm, DE", "Kiel, DE", "Ulm"], ["Ulm,_DE", "Kiel,_DE", "Ulm"]),
    ],
)
def test_options_in_one_cell(cells, options):
    table = pd.DataFrame({"id": range(len(cells)), "q": cells})
    expected = [{f"q: {o.replace('_', ' ')}" for o in cell.split()} for cell in options]
    for ctx in read(table.to_csv(index=False)), fca.Context.from_dataframe(table):
        assert list(rows(ctx).values()) == expected


def test_decimal_commas_are_no_codes():
    assert read('id,q\na,"1,5"\nb,"2,5"\nc,1\n').table["q"].tolist() == [1.5, 2.5, 1]
    assert read('id,q\na,"1,2"\nb,"2,3"\nc,1\n', decimal=",").table["q"].tolist() == [1.2, 2.3, 1]


@pytest.mark.parametrize(
    "text",
    [
        "id,q - Corn,q - Peas\na,Corn,Peas\nb,,Peas\nc,,\n",
        "id,q - CORN.,q - Peas\na,Corn,Peas\nb,,Peas\nc,,\n",
        "id,q [Corn],q [Peas]\na,Corn,Peas\nb,,Peas\nc,,\n",
    ],
)
def test_a_column_for_each_option(text):
    ctx = read(text)
    assert rows(ctx) == {"a": {"q: Corn", "q: Peas"}, "b": {"q: Peas"}, "c": set()}
    assert ctx.scales.to_dataframe().loc["q", "missing"] == 1
    assert read(text, scales=ctx.scales) == ctx
    assert len(read(text, scales="nominal").columns) == 2


def test_options_without_a_question_and_with_marks():
    assert rows(read("id,Corn,Peas\na,Corn,\nb,Corn,Peas\n")) == {
        "a": {"Corn"},
        "b": {"Corn", "Peas"},
    }
    q = "Select all that apply."
    ctx = read(f"id,{q} - Corn,{q} - Peas\na,1,0\nb,0,0\nc,1,1\n")
    assert ctx.columns == {q: (f"{q}: Corn", f"{q}: Peas")}
    assert ctx.select(f"not `{q}: Peas`").objects == ("a",)


ANSWERS = "id,q,vote,n\na,1,yes,-1\nb,-1,Don't know,2.5\nc,2,no,4\n"


def test_missing_codes():
    table = pd.read_csv(io.StringIO(ANSWERS))
    for make in (
        lambda codes: read(ANSWERS, missing=codes),
        lambda codes: fca.Context.from_dataframe(table, missing=codes),
        lambda codes: fca.Context.from_dataframe(table.astype({"vote": "category"}), missing=codes),
    ):
        ctx = make([-1, "Don't know"])
        assert ctx.table.isna().sum().tolist() == [1, 1, 1]
        assert (ctx.columns["q"], ctx.columns["vote"]) == (("q: 1", "q: 2"), ("vote",))
        assert make({"q": -1}).table.isna().sum().tolist() == [1, 0, 0]
        with pytest.raises(ValueError, match="Did you mean 'vote'"):
            make({"vot": -1})


def test_na_is_missing_in_a_file_that_uses_it_among_numbers():
    text = "id,mass,sex,country\na,3.5,MALE,NA\nb,NA,NA,DE\nc,4.5,FEMALE,FR\n"
    ctx = read(text)
    assert ctx.columns["sex"] == ("sex: FEMALE", "sex: MALE")
    assert "country: NA" in ctx.attributes
    assert "sex: NA" in read(text.replace("b,NA", "b,4")).attributes


def test_weights():
    text = "id,weight,ok,c\na,0.5,yes,u\nb,0,no,v\nc,2,no,u\n"
    for ctx in (
        read(text, weights="weight"),
        fca.Context.from_dataframe(pd.read_csv(io.StringIO(text)), weights="weight"),
    ):
        assert ctx._data.weights.tolist() == [0.5, 2]
        assert (ctx.objects, ctx.attributes) == (("a", "c"), ("ok", "c: u"))
        assert "1 row with weights= of 0 (b)" in told(ctx)
    assert read(text)._data.weights is None
    assert "weights='weight'" in told(read(text))
    for wrong in ("-1", "", "many", "inf"):
        with pytest.raises(ValueError, match="the object 'b' has") as caught:
            read(text.replace("b,0", f"b,{wrong}"), weights="weight")
        assert caught.value.option == "weights"
