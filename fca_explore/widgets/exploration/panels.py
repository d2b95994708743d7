"""The exploration's texts: the question, and what is known."""

from collections.abc import Sequence

from markupsafe import Markup

from fca_explore.api.context import Context
from fca_explore.api.exploration import Exploration
from fca_explore.core.markup import html, join
from fca_explore.core.wording import plural
from fca_explore.widgets.markup import button, chips, error, implication, listing, note, tag

_LAST_EXAMPLES = 200


def tools(exploration: Exploration) -> Markup:
    if exploration.path is None:
        saving = note("Answers are not saved yet.")
    elif exploration.saved:
        saving = note(f"Each answer is saved to {exploration.path.name}.")
    else:
        saving = error(f"Not saved: {exploration.path.name} does not hold these answers.")
    return join(
        button("Undo", "undo", disabled=not exploration.answers),
        button("Redo", "redo", disabled=not exploration.undone),
        saving,
    )


def _all_of(names: tuple[str, ...]) -> Markup:
    *first, last = (chips([name]) for name in names)
    return join(first, " and ", last) if first else last


def asking(exploration: Exploration, examples: Context) -> Markup:
    question, n_answers = exploration.question, len(exploration.answers)
    if question is None:
        return html(
            t"<h4>Finished after {plural(n_answers, 'question')}</h4>"
            t"<p>Every implication now follows from the known ones, or is refuted by an example. "
            t"The examples have the concept lattice of the whole domain.</p>"
        )
    sentence = t"Does every object have {_all_of(question.conclusion)}?"
    if question.premise:
        sides = _all_of(question.premise), _all_of(question.conclusion)
        sentence = t"Does every object with {sides[0]} also have {sides[1]}?"
    unseen = not examples.extension(question.premise) and note(
        "No example has this premise yet. Say yes if no object can have it."
        if question.premise
        else "There is no example yet, so any object that lacks one will do."
    )
    return html(
        t'<h4>Question {n_answers + 1:,}</h4><p class="fca-question">{sentence}</p>{unseen}'
    )


def known(exploration: Exploration) -> Markup:
    width = len(exploration.attributes)
    answers = enumerate(exploration.answers, 1)
    sides = [(str(n), *answer.question) for n, answer in answers if not answer.counterexample][::-1]
    sides += [("given", rule.premise, rule.conclusion) for rule in exploration.background]
    rows = [
        t'<tr><td class="fca-note">{source}</td><td>{implication(left, right, width)}</td></tr>'
        for source, left, right in sides
    ]
    return _listing(t"<th>answer</th><th>implication</th>", rows, "No implication is accepted yet.")


def examples(context: Context) -> Markup:
    """The newest come first."""
    frame = context.to_dataframe().iloc[: -_LAST_EXAMPLES - 1 : -1]
    rows = [
        tag("tr", tag("th", name), (tag("td", "×" if held else "") for held in marks))
        for name, marks in zip(frame.index, frame.to_numpy().tolist(), strict=True)
    ]
    head = t"<th></th>", [t"<th><span>{name}</span></th>" for name in context.attributes]
    cut = len(rows) < context.shape[0] and note(f"The newest {len(rows)} are shown.")
    return join(_listing(head, rows, "There is no example yet.", "fca-examples"), cut)


def _listing(head: object, rows: Sequence[object], empty: str, kind: str = "") -> Markup:
    table = listing(head, rows)
    return tag("div", table, class_=f"fca-scroll {kind}", tabindex=0) if rows else note(empty)
