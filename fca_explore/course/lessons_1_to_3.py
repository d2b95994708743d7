"""Markers for contexts, line diagrams and scaling."""

from typing import Any

import pandas as pd

from fca_explore.api.context import Context
from fca_explore.core.wording import braces, plural
from fca_explore.course import marking
from fca_explore.course.marking import Marker, MistakeError, need, need_all, need_crosses, outside
from fca_explore.datasets import load


def shared_attributes(answer: Any) -> str:
    beings, rows = load("living_beings"), ["frog", "reed"]
    given = marking.attributes(answer, beings)
    need_crosses(beings, rows, given)
    need_all(
        given, beings.intension(rows), "attribute", "Go through the two rows column by column."
    )
    return "An animal and a plant, and the table has a concept for just these two."


def closure(answer: Any) -> str:
    beings, start = load("living_beings"), ["lives in water", "needs chlorophyll"]
    given = marking.attributes(answer, beings)
    need(not outside(start, given), "A closure always contains the set that you started from.")
    need_crosses(beings, beings.extension(start), given)
    hint = "First find the objects with both attributes, then all that those objects share."
    need_all(given, beings.closure(start), "attribute", hint)
    return "So in this table every water plant has one seed leaf: your first implication."


def concept_of_three(answer: Any) -> str:
    beings = load("living_beings")
    rows, columns = marking.pair(answer, "(extent, intent)")
    extent, intent = marking.objects(rows, beings), marking.attributes(columns, beings)
    need_crosses(beings, extent, intent)
    grows = "Your rectangle is full of crosses, but not maximal:"
    need(not outside(beings.intension(extent), intent), f"{grows} its objects share more.")
    need(not outside(beings.extension(intent), extent), f"{grows} more objects have that intent.")
    need(len(extent) == 3, f"That is a concept, but of {plural(len(extent), 'object')}, not 3.")
    need("reed" in extent, "That is a concept of three objects, but the reed is not among them.")
    return "There are two such concepts. Can you see the other?"


def eight_concepts(answer: Any) -> str:
    context = getattr(answer, "context", answer)
    need(isinstance(context, Context), "Give a context, such as the editor's: puzzle.context.")
    need(context.shape == (3, 3), "The context must have 3 objects and 3 attributes.")
    need(
        len(context.lattice()) == 8,
        f"This context has {plural(len(context.lattice()), 'concept')}. For 8, every set of "
        "attributes must be an intent. What must the row of an object be for a pair to be one?",
    )
    return "Each object lacks a different attribute. With n of each, that gives 2ⁿ concepts."


def extent_of_small(answer: Any) -> str:
    planets = load("planets")
    given = marking.objects(answer, planets)
    for name in outside(given, planets.extension("small")):
        raise MistakeError(f"No path leads from 'small' to {name!r} going only downwards.")
    hint = "Follow every path downwards, to its very end."
    need_all(given, planets.extension("small"), "object", hint)
    return "None of them is written at the node itself. Labels are inherited along the lines."


def join_of_two(answer: Any) -> str:
    planets, two = load("planets"), ["Pluto", "Jupiter"]
    given = marking.attributes(answer, planets)
    for planet in two:
        for name in outside(given, planets.intension([planet])):
            raise MistakeError(f"{name!r} is not above {planet}, and the join lies above both.")
    hint = "Take the lowest node above both planets, and collect the labels at and above it."
    need_all(given, planets.intension(two), "attribute", hint)
    return "Its extent also has Saturn, Uranus and Neptune: a join may be more than a union."


def harmless_planet(answer: Any) -> str:
    planets = load("planets")
    row = tuple(marking.attributes(answer, planets))
    for planet in planets.objects:
        need(planets.intension([planet]) != row, f"That is the row of {planet}. Find a new one.")
    need(
        planets.closure(row) == row,
        f"No node has exactly the intent {braces(row)}, so this row would need a new node. "
        "Which nodes carry no planet yet?",
    )
    return "Its name would go to a node that is there already. Such an object is reducible."


def interordinal_concepts(answer: Any) -> str:
    column = pd.DataFrame({"size": [1, 2, 3, 4]})

    def concepts(scale: str) -> int:
        return len(Context.from_dataframe(column, scales=scale).lattice())

    right = concepts("interordinal")
    slips = {
        right - 1: "Nearly. What is the extent of '<= 1' together with '>= 4'?",
        concepts("nominal"): "Intervals of one, two, three and four values all count.",
        concepts("ordinal"): "That is the ordinal scale. Here there are bounds from both sides.",
        concepts("contranominal"): "Not every set is an extent: no bounds pick out 1 and 3 alone.",
    }
    marking.need_count(answer, right, slips, "The extents are the intervals. List them by length.")
    return "Ten intervals and the empty extent. With n values there are n(n + 1)/2 + 1."


def adults_and_seniors(answer: Any) -> str:
    ages = marking.table("titanic")[["Age"]]
    try:
        context = Context.from_dataframe(ages, scales={"Age": answer})
    except ValueError as problem:
        raise MistakeError(f"That does not work as a scale. {problem}") from None
    crosses = context.to_dataframe().to_numpy().T
    for age in (18, 60):
        wanted = (ages["Age"] >= age).to_numpy()
        need(
            (crosses == wanted).all(axis=1).any(),
            f"No attribute holds exactly the passengers of {age} or more. Your scale gives "
            f"{braces(context.attributes[:6] + ('...',) * (len(crosses) > 6))}. "
            "Someone of 70 belongs to both groups, so they must overlap.",
        )
    need(len(crosses) == 2, f"Both groups are there, but among {len(crosses)} attributes, not 2.")
    return "The lattice is a chain, and it knows that every senior is an adult."


def women_who_survived(answer: Any) -> str:
    table = marking.table("titanic")
    women, lived, upper = table["Sex"] == "female", table["Survived"] == 1, table["Pclass"] <= 2
    group = women & upper
    slips = {
        (group & lived).mean(): "That is their share of all passengers. Divide by the group.",
        group.mean(): "That is the size of the group. How many of them survived?",
        group[lived].mean(): "That is their share of the survivors. Divide by the group.",
        lived[women].mean(): "That is for all women. Leave out the third class.",
        lived[upper].mean(): "That is for men and women together.",
        lived[group & (table["Pclass"] == 2)].mean(): "That is the second class alone.",
        lived[women & (table["Pclass"] >= 2)].mean(): "That is the second and the third class.",
    }
    hint = "Divide the support of the group with 'Survived' by that of the group."
    marking.need_share(answer, lived[group].mean(), slips, hint)
    return "161 of 170. With a nominal scale this group would not have been a concept."


MARKERS: dict[str, Marker] = {
    "1.1": shared_attributes,
    "1.2": closure,
    "1.3": concept_of_three,
    "1.4": eight_concepts,
    "2.1": extent_of_small,
    "2.2": join_of_two,
    "2.3": harmless_planet,
    "3.1": interordinal_concepts,
    "3.2": adults_and_seniors,
    "3.3": women_who_survived,
}
