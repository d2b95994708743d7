"""Cells that are easily misread."""

import pandas as pd
import polars as pl
import pytest

import fca_explore as fca
from fca_explore.scaling.column import LONG

from files import read, told

pytestmark = pytest.mark.filterwarnings("error")
AGES = list(range(20, 60))


def both(cells, header="c"):
    table = pd.DataFrame({"id": range(len(cells)), header: cells})
    return read(table.to_csv(index=False)), fca.Context.from_dataframe(table)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ([*map(str, AGES)], AGES),
        ([*map(str, AGES), *"?" * 20], AGES),
        ([f"{age}.5 kg" for age in AGES], [age + 0.5 for age in AGES]),
        ([f"({age})" for age in AGES], [-age for age in AGES]),
        ([f"8:{age}" for age in AGES], [pd.Timedelta(hours=8, minutes=age) for age in AGES]),
        ([f"1:{age} PM" for age in AGES], [pd.Timedelta(hours=13, minutes=age) for age in AGES]),
    ],
)
def test_measures_get_cuts(cells, values):
    for ctx in both(cells):
        assert ctx.table["c"].dropna().tolist() == values
        assert (ctx.scales["c"].name, ctx.n_crosses) == ("bins", len(values))


@pytest.mark.parametrize(
    "cells",
    [
        ["3.1", "3.10", "3.9"],
        [*(str(85000 + age) for age in AGES), "85123A"],
        [*(str(536000 + age) for age in AGES), "C536379"],
        [f"{age} {'kg' if age % 2 else 'g'}" for age in AGES],
        ["M", "m", "M"],
    ],
)
def test_texts_that_stay(cells):
    for ctx in both(cells):
        assert ctx.table["c"].tolist() == cells
    assert "'c'" in told(both(cells)[0])


def test_a_few_ages_and_question_marks():
    assert both(["21", "?", "64"])[0].select("c > 30").objects == ("2",)


@pytest.mark.parametrize("late", ["007", "12345678901234567"])
def test_a_late_code_keeps_a_long_column_as_text(late):
    ctx = read("k,c\n" + "".join(f"a,{k % 500}.25\n" for k in range(LONG)) + f"b,{late}\n")
    assert ctx.table["c"].iloc[-1] == late


def test_prices_are_no_versions():
    assert both(["1.5", "1.50", "2.25"])[0].table["c"].tolist() == [1.5, 1.5, 2.25]


def test_words_that_differ_only_in_case():
    for ctx in both(["berlin", "Berlin", "Berlin", "Ulm"]):
        assert ctx.attribute_counts.to_dict() == {"c: Berlin": 3, "c: Ulm": 1}
        assert "'berlin' and 'Berlin'" in told(ctx)
        assert read("id,c\nu,BERLIN\n", scales=ctx.scales).intension("u") == ("c: Berlin",)
    assert read("id,c\nu,Ulm\nv,ulm\n", scales="nominal").shape == (2, 2)
    assert read("tea,jam\nTea\njam,tea,rye\n").attributes == ("tea", "jam", "rye")


def test_another_column_shows_the_decimal_sign():
    assert read('id,a,b\nu,"1,234","1,5"\nv,2,"2,25"\n').table["a"].tolist() == [1.234, 2]


def test_two_digit_years():
    assert both(["31/01/45", "13/02/05"], "born")[0].table["born"].dt.year.tolist() == [1945, 2005]
    assert both(["31/01/45"], "expires")[0].table["expires"].dt.year.tolist() == [2045]


def test_a_table_without_a_header():
    text = "".join(f"P{i},{10007 + 3 * i},{['Male', 'Female'][i % 2]}\n" for i in range(500))
    with pytest.warns(fca.ReadingWarning, match="line 1: this row is read as data"):
        ctx = read(text)
    assert ctx.attribute_counts["column 3: Male"] == 250
    assert read(text, header=True).shape[0] == 499


@pytest.mark.parametrize(
    "text",
    [
        "age,city,\n34,Ulm,Anna\n51,Kiel,Bo\n28,Ulm,Cy\n",
        "colour,city,\nred,Ulm,Anna\nred,Kiel,Bo\nblue,Ulm,Cy\n",
        "flies,swims,\n1,0,Anna\n0,0,Bo\n1,1,Cy\n",
        "flies,swims\nX,,Anna\n,,Bo\nX,X,Cy\n",
    ],
)
def test_names_in_a_last_untitled_column(text):
    ctx = read(text)
    assert ctx.objects == ("Anna", "Bo", "Cy")
    assert ctx.attributes[0].startswith(text.partition(",")[0])


def test_polars_integers_of_128_bits():
    table = pl.DataFrame({"a": [1, 2], "b": [1, 2**100]}, {"a": pl.Int128, "b": pl.Int128})
    assert fca.Context.from_dataframe(table).attributes == ("a: 1", "a: 2", "b: 1", f"b: {2**100}")


def test_a_dask_frame_is_for_scan():
    dd = pytest.importorskip("dask.dataframe")
    with pytest.raises(ValueError, match=r"fca\.scan"):
        fca.Context.from_dataframe(dd.from_pandas(pd.DataFrame({"a": [1]})))
