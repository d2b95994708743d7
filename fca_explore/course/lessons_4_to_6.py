"""Markers for icebergs, implications and association rules."""

from math import isqrt
from typing import Any

from fca_explore.api.context import Context
from fca_explore.api.rules import Rules
from fca_explore.core.wording import braces
from fca_explore.course import marking
from fca_explore.course.marking import Marker, MistakeError, need, need_all, outside
from fca_explore.datasets import load

_WHITE, _FREE = "veil color: white", "gill attachment: free"
_CLOSE, _ONE = "gill spacing: close", "ring number: one"
_NUMBER_ATTRIBUTES = ("even", "odd", "prime", "square", "multiple of 4")
_LARGEST_NUMBER = 10**9


def threshold_for_edible(answer: Any) -> str:
    minsupp, support = marking.whole_percent(answer), load("mushroom").support("class: edible")
    need(minsupp <= support, f"At {minsupp:.0%}, 'class: edible' is not frequent yet. Go lower.")
    need(minsupp + 0.01 > support, "It is in that iceberg, but in a higher one too.")
    return f"Its support is {support:.2%}. An attribute appears when the threshold reaches that."


def count_from_iceberg(answer: Any) -> str:
    iceberg, wanted = load("mushroom").lattice(0.7), [_CLOSE, _ONE, _WHITE]
    slips = {
        concept.count: f"That concept lacks {lacks[0]!r}, so it counts too many."
        for concept in iceberg
        if (lacks := outside(wanted, concept.intent))
    }
    hint = "The answer is the count of a concept: the largest one with all three attributes."
    marking.need_count(answer, iceberg.concept(wanted).count, slips, hint)
    return "That intent also has free gills, but adding them loses no mushroom."


def frequent_but_not_closed(answer: Any) -> str:
    mushrooms = load("mushroom")
    given = tuple(marking.attributes(answer, mushrooms))
    for name in outside(["veil type: partial", _ONE], given):
        raise MistakeError(f"The set must contain {name!r}.")
    support = mushrooms.support(given)
    need(support >= 0.7, f"Its support is {support:.2%}, so it is not frequent at 70%.")
    added = tuple(outside(mushrooms.closure(given), given))
    need(added, "That is an intent. Look for two labels whose paths first meet below a third.")
    return f"Its closure adds {braces(added)}, and has the same support."


def counterexample(answer: Any) -> str:
    beings = load("living_beings")
    given = marking.objects(answer, beings)
    need(len(given) == 1, "Name one object.")
    row = beings.intension(given)
    for name in outside(["lives in water", "can move"], row):
        raise MistakeError(f"The {given[0]} lacks {name!r}, so the implication claims nothing.")
    need("has limbs" not in row, f"The {given[0]} has the conclusion too, and so agrees with it.")
    return "It has the whole premise and lacks the conclusion. One such object is enough."


def closure_under_implications(answer: Any) -> str:
    rules = Rules.from_implications(
        [(["b", "e"], ["f"]), (["d"], ["e"]), (["f", "g"], ["h"]), (["b", "c"], ["d"]), ("a", "b")]
    )
    given = marking.names(answer, "attribute", tuple("abcdefgh"))
    need({"a", "c"} <= set(given), "A closure always contains the set that you started from.")
    for name in outside(given, rules.closure(["a", "c"])):
        raise MistakeError(f"Nothing forces {name!r}. A rule fires only with its whole premise.")
    hint = "Go through the list again and again, until a whole round adds nothing."
    need_all(given, rules.closure(["a", "c"]), "attribute", hint)
    return "One round through the list is not enough: a later rule can wake an earlier one."


def pseudo_intent(answer: Any) -> str:
    planets = load("planets")
    given = tuple(marking.attributes(answer, planets))
    need(planets.closure(given) != given, "That is an intent, and a pseudo-intent is not closed.")
    for rule in planets.canonical_basis():
        need(
            not (set(rule.premise) < set(given) and outside(rule.conclusion, given)),
            f"It contains the pseudo-intent {braces(rule.premise)}, but not all of its closure.",
        )
    need(len(given) > 1, "That is a pseudo-intent. Now find one with more than one attribute.")
    return "No planet has all of these, so they imply every attribute."


def _properties(n: int) -> list[str]:
    prime = n > 1 and all(n % d for d in range(2, isqrt(n) + 1))
    holds = (n % 2 == 0, n % 2 == 1, prime, isqrt(n) ** 2 == n, n % 4 == 0)
    return [name for name, true in zip(_NUMBER_ATTRIBUTES, holds, strict=True) if true]


def explored_numbers(answer: Any) -> str:
    exploration: Any = getattr(answer, "exploration", answer)
    need(hasattr(exploration, "question"), "Give the exploration: numbers.exploration.")
    examples = exploration.context
    need(examples.attributes == _NUMBER_ATTRIBUTES, "That is not the exploration of the numbers.")
    for name in examples.objects:
        is_number = name.isdecimal() and len(name) < 20 and 0 < int(name) <= _LARGEST_NUMBER
        need(is_number, f"Name examples by their numbers, from 1 to a billion, not {name!r}.")
        crosses, truth = examples.intension([name]), _properties(int(name))
        for wrong in outside(crosses, truth) + outside(truth, crosses):
            raise MistakeError(f"Your example {name} is wrong about {wrong!r}. Undo, and mend it.")
    # The first nine numbers refute every implication that any number does.
    numbers = Context.from_transactions(map(_properties, range(1, 10)))
    for rule in exploration.implications:
        need(
            not outside(rule.conclusion, numbers.closure(rule.premise)),
            f"You accepted {rule}, but a number below 10 refutes it. Undo back to that question.",
        )
    need(exploration.done, "All is right so far, but there are more questions to answer.")
    return "Every true implication between these properties follows from those that you accepted."


def _need_confidence(answer: Any, premise: str, conclusion: str, hint: str) -> None:
    support = load("mushroom").support
    both = support([premise, conclusion])
    slips = {
        both: "That is the rule's support. Confidence refers to the objects with the premise.",
        both / support(conclusion): "That is the rule the other way round. Divide by the premise.",
        support([premise, _FREE]) / support(premise): "That is the rule that ends at free gills.",
        support(conclusion): "That is the support of the conclusion alone.",
    }
    marking.need_share(answer, both / support(premise), slips, hint)


def confidence_of_an_edge(answer: Any) -> str:
    _need_confidence(answer, _ONE, _CLOSE, "Divide the lower node's support by the upper one's.")
    return "It is below 95 %, which is why that edge has no arrow."


def confidence_of_a_path(answer: Any) -> str:
    hint = "Go down to the largest concept with both attributes, and multiply along the way."
    _need_confidence(answer, _ONE, _WHITE, hint)
    return "The count in the middle cancels, so the product is exact."


def misleading_rule(answer: Any) -> str:
    baskets = load("groceries")
    sides = [marking.attributes(s, baskets) for s in marking.pair(answer, "(premise, conclusion)")]
    need(all(sides), "Neither side may be empty.")
    need(set(sides[0]).isdisjoint(sides[1]), "Leave the premise out of the conclusion.")
    rule = baskets.check([sides])[0]
    need(rule.support >= 0.01, f"Its support is {rule.support:.2%}, which is below 1%.")
    need(rule.confidence >= 0.2, f"Its confidence is {rule.confidence:.1%}, which is below 20%.")
    need(rule.lift < 1, f"Its lift is {rule.lift:.2f}, so the premise does raise the chance.")
    return (
        f"{rule.confidence:.1%} of these baskets have the conclusion, "
        f"but so do {baskets.support(sides[1]):.1%} of all baskets."
    )


MARKERS: dict[str, Marker] = {
    "4.1": threshold_for_edible,
    "4.2": count_from_iceberg,
    "4.3": frequent_but_not_closed,
    "5.1": counterexample,
    "5.2": closure_under_implications,
    "5.3": pseudo_intent,
    "5.4": explored_numbers,
    "6.1": confidence_of_an_edge,
    "6.2": confidence_of_a_path,
    "6.3": misleading_rule,
}
