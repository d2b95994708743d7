"""The exploration's texts: the question, and what is known."""

from fca_explore.api.context import Context
from fca_explore.api.exploration import Exploration
from fca_explore.core.wording import plural
from fca_explore.widgets.markup import Markup, button, join, note, tag
from fca_explore.widgets.notation import implication, words

_LAST_EXAMPLES = 200


def tools(exploration: Exploration) -> Markup:
    path = exploration.path
    return join(
        button("Undo", "undo", disabled=not exploration.answers),
        button("Redo", "redo", disabled=not exploration.undone),
        note(f"Each answer is saved to {path.name}." if path else "Answers are not saved yet."),
    )


def _all_of(names: tuple[str, ...]) -> Markup:
    *first, last = (words([name]) for name in names)
    return join(first, bool(first) and " and ", last)


def asking(exploration: Exploration, examples: Context) -> Markup:
    question, n_answers = exploration.question, len(exploration.answers)
    if question is None:
        return join(
            tag("h4", f"Finished after {plural(n_answers, 'question')}"),
            tag(
                "p",
                "Every implication now follows from the known ones, or is refuted by an example. "
                "The examples have the concept lattice of the whole domain.",
            ),
        )
    sentence = join("Does every object have ", _all_of(question.conclusion), "?")
    if question.premise:
        sides = _all_of(question.premise), _all_of(question.conclusion)
        sentence = join("Does every object with ", sides[0], " also have ", sides[1], "?")
    unseen = not examples.extension(question.premise) and note(
        "No example has this premise yet. Say yes if no object can have it."
        if question.premise
        else "There is no example yet, so any object that lacks one will do."
    )
    return join(
        tag("h4", f"Question {n_answers + 1:,}"),
        tag("p", sentence, class_="fca-question"),
        unseen,
    )


def known(exploration: Exploration) -> Markup:
    width = len(exploration.attributes)
    rows = [
        tag("tr", tag("td", number, class_="fca-note"), tag("td", implication(*a.question, width)))
        for number, a in enumerate(exploration.answers, 1)
        if not a.counterexample
    ][::-1]
    rows += [
        tag(
            "tr",
            tag("td", "given", class_="fca-note"),
            tag("td", implication(rule.premise, rule.conclusion, width)),
        )
        for rule in exploration.background
    ]
    head = tag("tr", tag("th", "answer"), tag("th", "implication"))
    return _listing(head, rows, "No implication is accepted yet.")


def examples(context: Context) -> Markup:
    """The newest come first."""
    frame = context.to_dataframe().iloc[: -_LAST_EXAMPLES - 1 : -1]
    rows = [
        tag("tr", tag("th", name), (tag("td", "×" * held) for held in marks))
        for name, marks in zip(frame.index, frame.to_numpy().tolist(), strict=True)
    ]
    head = tag("tr", tag("th"), (tag("th", tag("span", name)) for name in context.attributes))
    cut = len(rows) < context.shape[0] and note(f"The newest {len(rows)} are shown.")
    return join(_listing(head, rows, "There is no example yet.", "fca-examples"), cut)


def _listing(head: Markup, rows: list[Markup], empty: str, kind: str = "") -> Markup:
    table = tag("table", tag("thead", head), tag("tbody", rows))
    return tag("div", table, class_=f"fca-scroll {kind}", tabindex=0) if rows else note(empty)
