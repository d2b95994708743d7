import json

import pandas as pd
import pytest

import fca_explore as fca

ORDERS = [
    "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree",
    "DISAGREE STRONGLY|tend to disagree|Neutral|Somewhat Agree|agree",
    "1 - Strongly disagree|2 - Disagree|4 - Agree",
    "Never|Rarely|Sometimes|Often|Always",
    "Never|Once in a while|About half the time|Usually|Always",
    "Never|Once a year or less|Once a month or less|A few times per month|Every day",
    "Very poor|Poor|Fair|Good|Very good|Excellent",
    "Extremely unlikely|Unlikely|Somewhat likely|Very likely",
    "Not at all likely|Not very likely|Somewhat likely|Extremely likely",
    "Very dissatisfied|Neither satisfied nor dissatisfied|Satisfied",
    "Not important|Slightly important|Moderately important|Important|Very important",
    "Very unfavorably|Neither favorably nor unfavorably (neutral)|Somewhat favorably",
    "Very unfavourable|Favourable",
    "No, not rude at all|Yes, somewhat rude|Yes, very rude",
    "Definitely not|Probably not|Probably|Definitely",
]


def context(cells, scales=None):
    return fca.Context.from_dataframe(pd.DataFrame({"q": cells}), scales)


def counts(ctx):
    names = [name.removeprefix("q: ") for name in ctx.attributes]
    return dict(zip(names, ctx.attribute_counts.tolist(), strict=True))


@pytest.mark.parametrize("dtype", ["str", object, "category"])
@pytest.mark.parametrize("order", ORDERS)
def test_the_usual_answers_are_ordinal(order, dtype):
    lowest, *higher = steps = order.split("|")
    ctx = context(pd.Series([*sorted(steps), "Don't know", "Unfamiliar (N/A)", None], dtype=dtype))
    expected = {f">= {step}": len(higher) - k for k, step in enumerate(higher)}
    assert counts(ctx) == {lowest: 1, **expected, "Don't know": 1, "Unfamiliar (N/A)": 1}
    assert (ctx.scales["q"].name, ctx.scales["q"].steps) == ("ordinal", tuple(steps))


def test_spellings_of_a_step_are_one():
    ctx = context(["Disagree", "agree", "Agree", "AGREE ", "Strongly agree."])
    assert list(counts(ctx).values()) == [1, 4, 1]


def test_agree_or_more_exists_where_nobody_disagrees():
    ctx = context(["Agree", "Strongly agree", "No opinion"])
    assert counts(ctx) == {"Agree": 1, ">= Agree": 2, ">= Strongly agree": 1, "No opinion": 1}


@pytest.mark.parametrize(
    "cells",
    [
        ["Fair", "Good", "Very Good", "Premium", "Ideal"],
        ["Never", "Seldom", "Rarely", "Often"],
        ["Poor", "Good"] * 200 + ["Pretty good"],
        ["Agree", "Don't know"],
        ["light red", "dark red", "red"],
    ],
)
def test_an_order_that_we_cannot_be_sure_of_is_not_made_up(cells):
    assert context(cells).scales["q"].name == "nominal"


def test_new_rows_may_bring_other_steps():
    stored = json.dumps(context(["Disagree", "Agree"]).scales.to_json())
    scales = fca.scales.Scales.from_json(json.loads(stored))
    assert counts(context(["strongly agree", "Neutral", "eh?"], scales)) == {
        "Disagree": 0,
        ">= Agree": 1,
    }


def test_the_other_ordinal_scales_know_the_order():
    cells = ["Never", "Often", "Sometimes", "N/A"]
    assert "biordinal" in context(cells).scales.choices("q")
    expected = {"<= Never": 1, ">= Sometimes": 2, ">= Often": 1, "N/A": 1}
    assert counts(context(cells, "biordinal")) == expected
    assert len(context(cells, "nominal").attributes) == 4
