"""A marker for each exercise, in the order of the lessons."""

from collections.abc import Callable, Sequence
from itertools import combinations
from math import isqrt

import pandas as pd

from fca_explore.api.concept import Concept
from fca_explore.api.context import Context
from fca_explore.api.exploration import Exploration
from fca_explore.api.rules import Rules
from fca_explore.core.wording import braces, percent, plural
from fca_explore.course import marking
from fca_explore.course.marking import MistakeError, need, need_all, need_crosses, outside
from fca_explore.datasets import load

type Marker = Callable[[object], str]

MARKERS: dict[str, Marker] = {}

_WHITE, _FREE = "veil color: white", "gill attachment: free"
_CLOSE, _ONE = "gill spacing: close", "ring number: one"
_NUMBER_ATTRIBUTES = ("even", "odd", "prime", "square", "multiple of 4")
_LARGEST_NUMBER = 10**9


def marks(exercise: str) -> Callable[[Marker], Marker]:
    """Register the marker of an exercise."""
    return lambda marker: MARKERS.setdefault(exercise, marker)


@marks("1.1")
def shared_attributes(answer: object) -> str:
    beings, rows = load("living_beings"), ["frog", "reed"]
    given = marking.attributes(answer, beings)
    need_crosses(beings, rows, given)
    need_all(
        given, beings.intension(rows), "attribute", "Go through the two rows column by column."
    )
    return "An animal and a plant, and the table has a concept for just these two."


@marks("1.2")
def closure(answer: object) -> str:
    beings, start = load("living_beings"), ["lives in water", "needs chlorophyll"]
    given = marking.attributes(answer, beings)
    need(not outside(start, given), "A closure always contains the set that you started from.")
    need_crosses(beings, beings.extension(start), given)
    hint = "First find the objects with both attributes, then all that those objects share."
    need_all(given, beings.closure(start), "attribute", hint)
    return "So in this table every water plant has one seed leaf: your first implication."


@marks("1.3")
def concept_of_three(answer: object) -> str:
    beings = load("living_beings")
    if isinstance(answer, Concept):
        answer = answer.extent, answer.intent
    rows, columns = marking.pair(answer, "(extent, intent)")
    extent, intent = marking.objects(rows, beings), marking.attributes(columns, beings)
    need_crosses(beings, extent, intent)
    grows = "Your rectangle is full of crosses, but not maximal:"
    need(not outside(beings.intension(extent), intent), f"{grows} its objects share more.")
    need(not outside(beings.extension(intent), extent), f"{grows} more objects have that intent.")
    need(len(extent) == 3, f"That is a concept, but of {plural(len(extent), 'object')}, not 3.")
    need("reed" in extent, "That is a concept of three objects, but the reed is not among them.")
    return "There are two such concepts. Can you see the other?"


@marks("1.4")
def eight_concepts(answer: object) -> str:
    if not isinstance(context := getattr(answer, "context", answer), Context):
        raise MistakeError("Give a context, such as the editor's: puzzle.context.")
    need(context.shape == (3, 3), "The context must have 3 objects and 3 attributes.")
    need(
        len(context.lattice()) == 8,
        f"This context has {plural(len(context.lattice()), 'concept')}. For 8, every set of "
        "attributes must be an intent. What must the row of an object be for a pair to be one?",
    )
    return "Each object lacks a different attribute. With n of each, that gives 2ⁿ concepts."


@marks("2.1")
def extent_of_small(answer: object) -> str:
    planets = load("planets")
    given = marking.objects(answer, planets)
    if found := outside(given, planets.extension("small")):
        raise MistakeError(f"No path leads from 'small' to {found[0]!r} going only downwards.")
    hint = "Follow every path downwards, to its very end."
    need_all(given, planets.extension("small"), "object", hint)
    return "None of them is written at the node itself. Labels are inherited along the lines."


@marks("2.2")
def join_of_two(answer: object) -> str:
    planets, two = load("planets"), ["Pluto", "Jupiter"]
    given = marking.attributes(answer, planets)
    for planet in two:
        if found := outside(given, planets.intension([planet])):
            raise MistakeError(f"{found[0]!r} is not above {planet}, and the join lies above both.")
    hint = "Take the lowest node above both planets, and collect the labels at and above it."
    need_all(given, planets.intension(two), "attribute", hint)
    return "Its extent also has Saturn, Uranus and Neptune: a join may be more than a union."


@marks("2.3")
def harmless_planet(answer: object) -> str:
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


@marks("3.1")
def interordinal_concepts(answer: object) -> str:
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


@marks("3.2")
def adults_and_seniors(answer: object) -> str:
    ages = marking.table("titanic")[["Age"]]
    try:
        context = Context.from_dataframe(ages, scales={"Age": answer})
    except ValueError as problem:
        raise MistakeError(f"That does not work as a scale. {problem}") from None
    crosses = context.to_dataframe().to_numpy().T
    overlap = (crosses.sum(axis=0) > 1).any() or len(crosses) < 2
    for age in (18, 60):
        hint = f"One of its steps must be {age}, and hold from there upward."
        wanted = (ages["Age"] >= age).to_numpy()
        need(
            (crosses == wanted).all(axis=1).any(),
            f"No attribute holds exactly the passengers of {age} or more. Your scale gives "
            f"{braces(context.attributes, 6)}. "
            + (hint if overlap else "Someone of 70 belongs to both groups, so they must overlap."),
        )
    need(len(crosses) == 2, f"Both groups are there, but among {len(crosses)} attributes, not 2.")
    return "The lattice is a chain, and it knows that every senior is an adult."


@marks("3.3")
def women_who_survived(answer: object) -> str:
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


@marks("4.1")
def threshold_for_edible(answer: object) -> str:
    minsupp, support = marking.whole_percent(answer), load("mushroom").support("class: edible")
    need(minsupp <= support, f"At {minsupp:.0%}, 'class: edible' is not frequent yet. Go lower.")
    need(minsupp + 0.01 > support, "It is in that iceberg, but in a higher one too.")
    return f"Its support is {support:.2%}. An attribute appears when the threshold reaches that."


@marks("4.2")
def count_from_iceberg(answer: object) -> str:
    iceberg, wanted = load("mushroom").lattice(0.7), [_CLOSE, _ONE, _WHITE]
    slips = {
        concept.count: f"That concept lacks {lacks[0]!r}, so it counts too many."
        for concept in iceberg
        if (lacks := outside(wanted, concept.intent))
    }
    hint = "The answer is the count of a concept: the largest one with all three attributes."
    marking.need_count(answer, iceberg.concept(wanted).count, slips, hint)
    return "That intent also has free gills, but adding them loses no mushroom."


@marks("4.3")
def frequent_but_not_closed(answer: object) -> str:
    mushrooms = load("mushroom")
    given = tuple(marking.attributes(answer, mushrooms))
    if found := outside(["veil type: partial", _ONE], given):
        raise MistakeError(f"The set must contain {found[0]!r}.")
    support = mushrooms.support(given)
    need(support >= 0.7, f"Its support is {support:.2%}, so it is not frequent at 70%.")
    added = tuple(outside(mushrooms.closure(given), given))
    need(added, "That is an intent. Look for two labels whose paths first meet below a third.")
    return f"Its closure adds {braces(added)}, and has the same support."


@marks("5.1")
def counterexample(answer: object) -> str:
    beings = load("living_beings")
    given = marking.objects(answer, beings)
    need(len(given) == 1, "Name one object.")
    row = beings.intension(given)
    if found := outside(["lives in water", "can move"], row):
        raise MistakeError(f"The {given[0]} lacks {found[0]!r}, so the implication claims nothing.")
    need("has limbs" not in row, f"The {given[0]} has the conclusion too, and so agrees with it.")
    return "It has the whole premise and lacks the conclusion. One such object is enough."


@marks("5.2")
def closure_under_implications(answer: object) -> str:
    rules = Rules.from_implications(
        [(["b", "e"], ["f"]), (["d"], ["e"]), (["f", "g"], ["h"]), (["b", "c"], ["d"]), ("a", "b")]
    )
    given = marking.names(answer, "attribute", tuple("abcdefgh"))
    need({"a", "c"} <= set(given), "A closure always contains the set that you started from.")
    if found := outside(given, rules.closure(["a", "c"])):
        raise MistakeError(
            f"Nothing forces {found[0]!r}. A rule fires only with its whole premise."
        )
    hint = "Go through the list again and again, until a whole round adds nothing."
    need_all(given, rules.closure(["a", "c"]), "attribute", hint)
    return "One round through the list is not enough: a later rule can wake an earlier one."


@marks("5.3")
def pseudo_intent(answer: object) -> str:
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


@marks("5.4")
def explored_numbers(answer: object) -> str:
    if not isinstance(exploration := getattr(answer, "exploration", answer), Exploration):
        raise MistakeError("Give the exploration: numbers.exploration.")
    examples = exploration.context
    need(examples.attributes == _NUMBER_ATTRIBUTES, "That is not the exploration of the numbers.")
    for name in examples.objects:
        is_number = name.isdecimal() and len(name) < 20 and 0 < int(name) <= _LARGEST_NUMBER
        need(is_number, f"Name examples by their numbers, from 1 to a billion, not {name!r}.")
        crosses, truth = examples.intension([name]), _properties(int(name))
        if found := outside(crosses, truth) + outside(truth, crosses):
            raise MistakeError(
                f"Your example {name} is wrong about {found[0]!r}. Undo, and mend it."
            )
    # The first nine numbers refute every implication that any number does.
    numbers = Context.from_transactions(map(_properties, range(1, 10)))
    for rule in exploration.implications:
        need(
            not outside(rule.conclusion, numbers.closure(rule.premise)),
            f"You accepted {rule}, but a number below 10 refutes it. Undo back to that question.",
        )
    need(exploration.done, "All is right so far, but there are more questions to answer.")
    return "Every true implication between these properties follows from those that you accepted."


def _need_confidence(answer: object, premise: str, conclusion: str, hint: str) -> None:
    support = load("mushroom").support
    both = support([premise, conclusion])
    slips = {
        both: "That is the rule's support. Confidence refers to the objects with the premise.",
        both / support(conclusion): "That is the rule the other way round. Divide by the premise.",
        support([premise, _FREE]) / support(premise): "That is the rule that ends at free gills.",
        support(conclusion): "That is the support of the conclusion alone.",
    }
    marking.need_share(answer, both / support(premise), slips, hint)


@marks("6.1")
def confidence_of_an_edge(answer: object) -> str:
    _need_confidence(answer, _ONE, _CLOSE, "Divide the lower node's support by the upper one's.")
    return "It is below 95 %, which is why that edge has no arrow."


@marks("6.2")
def confidence_of_a_path(answer: object) -> str:
    hint = "Go down to the largest concept with both attributes, and multiply along the way."
    _need_confidence(answer, _ONE, _WHITE, hint)
    return "The count in the middle cancels, so the product is exact."


@marks("6.3")
def misleading_rule(answer: object) -> str:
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


def _factors(context: Context, inner: Sequence[str]) -> tuple[int, int]:
    outer = outside(context.attributes, inner)
    return len(context.project(inner).lattice()), len(context.project(outer).lattice())


@marks("7.1")
def unrealised_nodes(answer: object) -> str:
    planets = load("planets")
    inner, outer = _factors(planets, ["small", "medium", "large"])
    concepts = len(planets.lattice())
    slips = {
        inner * outer: "That is all the nodes. Some of them are realised.",
        concepts: "That is the realised nodes: one for each concept.",
    }
    hint = "Count the concepts of the sizes alone, and of the other four attributes alone."
    marking.need_count(answer, inner * outer - concepts, slips, hint)
    return f"{inner} inner times {outer} outer nodes, less the {concepts} concepts."


@marks("7.2")
def implication_of_a_node(answer: object) -> str:
    mushrooms, node = load("mushroom"), ["stalk surface below ring: smooth", "veil color: white"]
    given, closure = marking.attributes(answer, mushrooms), mushrooms.closure(node)
    for name in outside(given, closure):
        confidence = mushrooms.support([*node, name]) / mushrooms.support(node)
        raise MistakeError(
            f"Only {confidence:.1%} of these mushrooms have {name!r}. "
            "Stop at the first filled node below the hollow one."
        )
    hint = "Go down to the first filled node, and see which label lies above it."
    need_all(given, outside(closure, [*node, "veil type: partial"]), "attribute", hint)
    return "The hollow cell and the filled one below it stand for the same mushrooms."


@marks("7.3")
def tightest_nesting(answer: object) -> str:
    beings = load("living_beings")
    given = marking.attributes(answer, beings)
    need(len(given) == 3, f"Choose 3 inner attributes, not {len(given)}.")
    inner, outer = _factors(beings, given)
    sizes = (_factors(beings, three) for three in combinations(beings.attributes, 3))
    need(
        inner * outer == min(a * b for a, b in sizes),
        f"That gives {inner} × {outer} = {inner * outer} nodes, and fewer are possible. Look for "
        "attributes that say little about the other six.",
    )
    return f"{inner} × {outer} = {inner * outer} nodes for {len(beings.lattice())} concepts."


@marks("8.1")
def key_of_the_frog(answer: object) -> str:
    beings = load("living_beings")
    given = marking.attributes(answer, beings)
    need_crosses(beings, ["frog"], given)
    if found := outside(beings.extension(given), ["frog"]):
        raise MistakeError(f"The {found[0]} has all of these too, so their closure is too small.")
    need(
        all(len(beings.extension(outside(given, [name]))) > 1 for name in given),
        "That generates the intent, but is not minimal: one can go without changing the support.",
    )
    return "This intent has two keys. TITANIC finds both, and closes both to the same set."


@marks("8.2")
def candidates(answer: object) -> str:
    keys, given = {"ab", "ac", "ad", "bc", "bd"}, set()
    for entry in marking.listed(answer, "a set of words, such as {'xyz', 'xyw'}"):
        letters = marking.listed([*entry] if isinstance(entry, str) else entry, "words")
        given.add("".join(marking.names(letters, "item", tuple("abcd"))))

    def gaps(items: Sequence[str]) -> list[str]:
        return outside(map("".join, combinations(items, 2)), keys)

    for word in sorted(given):
        need(len(word) == 3, f"The next level has sets of three items, and {word!r} is not one.")
        if found := gaps(word):
            raise MistakeError(f"{word!r} is pruned unweighed: its subset {found[0]!r} is no key.")
    right = ["".join(three) for three in combinations("abcd", 3) if not gaps(three)]
    need_all(given, right, "candidate", "Join the keys that differ only in their last item.")
    return "Half of the four sets of three never reach the data."


@marks("8.3")
def next_intent(answer: object) -> str:
    planets, current = load("planets"), ("far from the sun", "moon")
    given = tuple(marking.attributes(answer, planets))
    order = [attempt.closure for attempt in planets.next_closure_trace() if attempt.accepted]
    need(given in order, f"{braces(given)} is no intent. Close your candidate.")
    distance = order.index(given) - order.index(current)
    need(distance > 0, "That intent does not come later: see the first attribute that differs.")
    need(
        distance == 1,
        "That intent comes later, but not next. Try the attributes from the last to the first, "
        "and reject a closure that adds an attribute before the one that you tried.",
    )
    return "'no moon' and 'near the sun' are tried first, but both bring in 'small'."


@marks("8.4")
def distinct_rows(answer: object) -> str:
    if not callable(answer):
        raise MistakeError("Give the function itself, without calling it.")
    table = marking.table("zoo")
    for columns in [("legs",), ("milk", "type"), ("milk", "eggs", "legs"), ()]:
        try:
            weight = answer(columns)
        except Exception as problem:
            raise MistakeError(
                f"Given the tuple {columns}, your function raised {type(problem).__name__}. "
                "pandas wants a list of columns, and the empty set needs care."
            ) from None
        try:
            value = marking.number(weight)
        except MistakeError:
            raise MistakeError(f"Given {columns}, your function must return one number.") from None
        need(
            value == len({tuple(row) for row in table[list(columns)].to_numpy()}),
            f"Given {columns}, your function returns {weight}. "
            + ("Count equal rows once." if columns else "With no columns, all rows look alike."),
        )
    return "With increasing=True, TITANIC turns this weight into the functional dependencies."


@marks("9.1")
def number_of_classes(answer: object) -> str:
    lattice, kept = load("planets").lattice(), ["small", "far from the sun", "moon"]
    slips = {
        2 ** len(kept): "Not every subset occurs: is there a planet far away without a moon?",
        len(lattice): "That is all the concepts. Those that agree on the three count once.",
    }
    hint = "Cut each of the intents down to the three attributes, and count the different results."
    marking.need_count(answer, len(lattice.project(kept)), slips, hint)
    return "Of the 8 subsets, the two with 'far from the sun' but without 'moon' do not occur."


@marks("9.2")
def representative(answer: object) -> str:
    planets, kept = load("planets"), ["small", "far from the sun", "no moon"]
    given = tuple(marking.attributes(answer, planets))
    need(planets.closure(given) == given, f"{braces(given)} is no intent of the whole lattice.")
    cut, wanted = (
        tuple(name for name in intent if name in kept)
        for intent in (given, planets.intension(["Jupiter"]))
    )
    need(cut == wanted, f"That concept is cut down to {braces(cut)}, and Jupiter's is not.")
    need(given == planets.closure(cut), "That is in the right class, but a greater concept is too.")
    return "It is the closure of what is left, and may hold attributes that were projected away."


@marks("9.3")
def exact_selection(answer: object) -> str:
    mushrooms, minsupp = load("mushroom"), marking.whole_percent(answer)
    mined, selected = mushrooms.lattice(0.3).mincount, mushrooms.select(having="bruises: no")
    percent, size = round(100 * minsupp), selected.shape[0]
    count, lower = (-(-p * size // 100) for p in (percent, percent - 1))
    need(
        count >= mined,
        f"At {minsupp:.0%}, {count:,} of the selected mushrooms make a concept frequent. "
        f"The iceberg only knows concepts with {mined:,} or more.",
    )
    need(lower < mined, "That is exact, but a lower threshold is too.")
    return "The smaller the selection, the less of its lattice an iceberg holds."


@marks("15.1")
def frequent_and_dull(answer: object) -> str:
    titanic = load("titanic")
    given, iceberg = marking.attributes(answer, titanic), titanic.lattice(0.5)
    need(given, "That is the top. Choose a concept below it.")
    share = titanic.support(given)
    need(share >= 0.5, f"Only {percent(share)} of the passengers have that, so it is under water.")
    overall, rate = iceberg.measure("Survived")[[0, iceberg.concept(given).index]]
    told = f"Its rate is {percent(rate)}, against {percent(overall)} overall"
    need(abs(rate - overall) <= 0.05, f"{told}. That is more than five points.")
    return f"{told}: a large group that tells us next to nothing."


@marks("15.2")
def false_alarms(answer: object) -> str:
    slips = {0: "Chance alone passes a test now and then.", 1: "The level holds for each test."}
    marking.need_count(answer, 1600 // 20, slips, "One test in twenty is fooled.")
    return "Without a correction, every search of this size finds something."


@marks("15.3")
def like_with_like(answer: object) -> str:
    def gap(context: Context) -> float:
        return float(context.compare("Embarked == 'C'")["difference"]["Survived"])

    titanic = load("titanic")
    slips = {gap(titanic): "That is the difference among all passengers."}
    hint = "Select Pclass == 1 first, and compare the ports within that."
    marking.need_share(answer, gap(titanic.select("Pclass == 1")), slips, hint)
    return "Much of Cherbourg's lead was that of its first-class passengers."
