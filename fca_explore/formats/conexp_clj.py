"""conexp-clj's own formats: ``simple``, anonymous Burmeister, and binary CSV."""

import json
import re

from fca_explore.core.wording import braces
from fca_explore.formats.source import MAX_NESTING, Parts, Source, quoted

type Form = str | list[Form]
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|#\{|[\[\](){}"]|[^\s,\[\](){}"]+')
_EXPECTED = "expected {:context [objects attributes pairs]} after 'conexp-clj simple'."


def _forms(source: Source) -> list[Form]:
    """Clojure's data, with every collection as a list and every other value as text."""
    stack: list[list[Form]] = [[]]
    for token in _TOKEN.findall("\n".join(source.lines).strip().partition("\n")[2]):
        if token in ("#{", "{", "[", "("):
            stack.append([])
            if len(stack) > MAX_NESTING:
                raise source.beyond_limit(f"it is nested deeper than the limit of {MAX_NESTING}.")
        elif token in ("}", "]", ")") and len(stack) > 1:
            closed = stack.pop()
            stack[-1].append(closed)
        else:
            try:
                stack[-1].append(json.loads(token, strict=False) if token[0] == '"' else token)
            except ValueError:
                raise source.error(_EXPECTED) from None
    return stack[0]


def _name(form: Form) -> str:
    return form if isinstance(form, str) else braces(map(_name, form))


def read_simple(source: Source) -> Parts:
    match _forms(source):
        case [[":context", [list(owners), list(held), list(pairs)]]]:
            objects, attributes = ({_name(f): i for i, f in enumerate(s)} for s in (owners, held))
        case _:
            raise source.error(_EXPECTED)
    if (len(objects), len(attributes)) != (len(owners), len(held)):
        raise source.error("two objects or two attributes have the same name. Rename one.")
    rows: list[list[int]] = [[] for _ in objects]
    for pair in pairs:
        match pair:
            case [g, m] if _name(g) in objects and _name(m) in attributes:
                rows[objects[_name(g)]].append(attributes[_name(m)])
            case _:
                raise source.error(
                    f"expected an object and an attribute, but found {quoted(pair)}."
                )
    return Parts.of_rows(rows, list(objects), list(attributes))


def _filled(source: Source) -> list[int]:
    return [number for number, line in enumerate(source.lines, 1) if line]


def _numbered(source: Source, lines: list[int], width: int, yes: str, no: str) -> Parts:
    incidence = source.crosses(lines, width, yes, no)
    return Parts(incidence, range(len(lines)), [str(index) for index in range(width)])


def read_anonymous(source: Source) -> Parts:
    filled, end = _filled(source), len(source.lines) + 1
    first, second = [*filled[1:3], end, end][:2]
    g, m = source.declared("objects", first), source.declared("attributes", second)
    rows = filled[3:] if m else [end] * g
    if len(rows) != g:
        raise source.expected(f"{g:,} rows and no more", rows[g] if len(rows) > g else end)
    return _numbered(source, rows, m, "Xx", ".")


def read_binary(source: Source) -> Parts:
    source.lines[:] = [re.sub('[,;"]', "", line) for line in source.lines]
    if not (rows := _filled(source)[1:]):
        raise source.expected("rows of 0 and 1", 2)
    return _numbered(source, rows, len("".join(source.lines[rows[0] - 1].split())), "1", "0")
