"""Markers for nested diagrams, closure systems, and projection and selection."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from fca_explore.api.context import Context
from fca_explore.core.wording import braces
from fca_explore.course import marking
from fca_explore.course.marking import Marker, MistakeError, need, need_all, need_crosses, outside
from fca_explore.datasets import load


def _factors(context: Context, inner: Sequence[str]) -> tuple[int, int]:
    outer = outside(context.attributes, inner)
    return len(context.project(inner).lattice()), len(context.project(outer).lattice())


def unrealised_nodes(answer: Any) -> str:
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


def implication_of_a_node(answer: Any) -> str:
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
    return "The hollow node and the filled one below it stand for the same mushrooms."


def tightest_nesting(answer: Any) -> str:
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


def key_of_the_frog(answer: Any) -> str:
    beings = load("living_beings")
    given = marking.attributes(answer, beings)
    need_crosses(beings, ["frog"], given)
    for other in outside(beings.extension(given), ["frog"]):
        raise MistakeError(f"The {other} has all of these too, so their closure is too small.")
    need(
        all(len(beings.extension(outside(given, [name]))) > 1 for name in given),
        "That generates the intent, but is not minimal: one can go without changing the support.",
    )
    return "This intent has two keys. TITANIC finds both, and closes both to the same set."


def candidates(answer: Any) -> str:
    keys, given = {"ab", "ac", "ad", "bc", "bd"}, set()
    for entry in marking.listed(answer, "a set of words, such as {'xyz', 'xyw'}"):
        letters = marking.listed([*entry] if isinstance(entry, str) else entry, "words")
        given.add("".join(marking.names(letters, "item", tuple("abcd"))))

    def gaps(items: Sequence[str]) -> list[str]:
        return outside(map("".join, combinations(items, 2)), keys)

    for word in sorted(given):
        need(len(word) == 3, f"The next level has sets of three items, and {word!r} is not one.")
        for gap in gaps(word):
            raise MistakeError(f"{word!r} is pruned unweighed: its subset {gap!r} is no key.")
    right = ["".join(three) for three in combinations("abcd", 3) if not gaps(three)]
    need_all(given, right, "candidate", "Join the keys that differ only in their last item.")
    return "Half of the four sets of three never reach the data."


def next_intent(answer: Any) -> str:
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


def distinct_rows(answer: Any) -> str:
    need(callable(answer), "Give the function itself, without calling it.")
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


def number_of_classes(answer: Any) -> str:
    lattice, kept = load("planets").lattice(), ["small", "far from the sun", "moon"]
    slips = {
        2 ** len(kept): "Not every subset occurs: is there a planet far away without a moon?",
        len(lattice): "That is all the concepts. Those that agree on the three count once.",
    }
    hint = "Cut each of the intents down to the three attributes, and count the different results."
    marking.need_count(answer, len(lattice.project(kept)), slips, hint)
    return "Of the 8 subsets, the two with 'far from the sun' but without 'moon' do not occur."


def representative(answer: Any) -> str:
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


def exact_selection(answer: Any) -> str:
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


MARKERS: dict[str, Marker] = {
    "7.1": unrealised_nodes,
    "7.2": implication_of_a_node,
    "7.3": tightest_nesting,
    "8.1": key_of_the_frog,
    "8.2": candidates,
    "8.3": next_intent,
    "8.4": distinct_rows,
    "9.1": number_of_classes,
    "9.2": representative,
    "9.3": exact_selection,
}
