import pandas as pd
import pytest

import fca_explore as fca

TABLE = pd.DataFrame({"id": list("uvw"), "Q1": ["yes", "no", "yes"], "Q2": ["a", "b", None]})


def test_a_renamed_column_is_as_if_the_table_had_that_name():
    names = {"Q1": "Q2", "Q2": "grade", "id": "name"}
    ctx = fca.Context.from_dataframe(TABLE).rename(names)
    expected = fca.Context.from_dataframe(TABLE.rename(columns=names))
    assert (ctx, ctx.columns) == (expected, expected.columns)
    assert ctx.scales.to_json() == expected.scales.to_json()
    assert ctx.table.equals(expected.table)
    assert ctx.select("Q2 and grade == 'a' and name != 'w'").objects == ("u",)


def test_attributes_and_what_was_projected_away():
    ctx = fca.Context.from_dataframe(TABLE).project("Q2").rename({"Q2: a": "top", "Q1": "votes"})
    assert ctx.attributes == ctx.scales["Q2"].attributes == ("top", "Q2: b")
    assert ctx.select("not top and not votes").objects == ("v",)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ({"Q3": "x"}, "no column or attribute 'Q3'"),
        ({"Q1": "Q2"}, "twice"),
        ({"Q2: a": "Q1"}, "twice"),
        ({"Q1": ""}, "empty"),
    ],
)
def test_refusals(names, message):
    with pytest.raises(ValueError, match=message):
        fca.Context.from_dataframe(TABLE).rename(names)
