"""HTML in which users' text stays text: whatever is not ``Markup`` already is escaped."""

from collections.abc import Iterable, Sequence
from string.templatelib import Template

from markupsafe import Markup, escape


def join(*parts: object) -> Markup:
    """Parts side by side. Lists and generators are flattened; None and False are left out."""
    pieces: list[str] = []
    for part in parts:
        if isinstance(part, str):
            pieces.append(part if isinstance(part, Markup) else escape(part))
        elif isinstance(part, Template):
            pieces.append(html(part))
        elif isinstance(part, Iterable):
            pieces.append(join(*part))
        elif part is not None and part is not False:
            pieces.append(escape(part))
    return Markup("".join(pieces))


def html(template: Template) -> Markup:
    """The template's own text as it is, and its values as ``join`` writes them.

    >>> html(t"<b>{'R&D'}</b>{[t'<i>{n:,}</i>' for n in (1, 1000)]}")
    Markup('<b>R&amp;D</b><i>1</i><i>1,000</i>')
    """
    return Markup(
        "".join(
            part
            if isinstance(part, str)
            else join(format(part.value, part.format_spec) if part.format_spec else part.value)
            for part in template
        )
    )


def without_math(content: object) -> Markup:
    """A span for each dollar sign keeps MathJax from reading what lies between two as a formula."""
    if isinstance(content, Markup | Template):
        return join(content)
    return Markup(str(join(content)).replace("$", "<span>$</span>"))


def table(
    header: Sequence[object],
    rows: Iterable[Sequence[object]],
    n_left: int,
    named: bool = False,
    style: str = "text-align:right",
) -> Markup:
    """``n_left`` columns are aligned left, and the others have the ``style``.

    The first cell of a ``named`` row heads it.
    """

    # A template for each cell would take most of the time.
    starts = {
        (kind, left): html(t'<{kind} style="{"text-align:left" if left else style}">')
        for kind in ("th", "td")
        for left in (False, True)
    }

    def line(cells: Sequence[object], n_heads: int) -> Markup:
        kinds = ("th" if place < n_heads else "td" for place in range(len(cells)))
        return Markup(
            "".join(
                f"{starts[kind, place < n_left]}{without_math(cell)}</{kind}>"
                for place, (kind, cell) in enumerate(zip(kinds, cells, strict=True))
            )
        )

    head, body = line(header, len(header)), (t"<tr>{line(row, named)}</tr>" for row in rows)
    return html(t"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>")
