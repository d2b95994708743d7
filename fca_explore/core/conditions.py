"""The syntax of conditions. A condition is parsed as a Python expression, and never run as one."""

import ast
import datetime
import keyword
import re
import sys
import warnings
from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Number

import numpy as np

from fca_explore.core.names import unknown
from fca_explore.core.values import label

type Variables = Mapping[str, object]

EXAMPLE = "`cap color` == 'red' and age > 30"
# A text, which is left alone; a name in backticks, with `` for a backtick; a variable; a name that
# Python would respell; or a sign.
_TOKEN = re.compile(
    r"""(?P<text>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")|`(?P<quoted>(?:``|[^`])+)`"""
    r"|@(?P<variable>\w+)|(?<![\w.])(?P<foreign>(?=\w*[^\W\x00-\x7f])[^\W\d]\w*)"
    r"|(?P<sign>[&|#\r\n])"
)
_SIGNS = {"&": " and ", "|": " or ", "#": " ? "}  # a comment would hide the rest in silence


class Variable(ast.expr):
    """``@name``."""

    _fields = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name


@dataclass(frozen=True, eq=False)
class Condition:
    """In the ``tree``, each ``Name`` is a column, an attribute or a function, as typed."""

    text: str
    tree: ast.expr
    variables: Variables

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(node.id for node in ast.walk(self.tree) if isinstance(node, ast.Name))

    def __reduce__(self) -> tuple[object, ...]:
        return parse, (self.text, self.variables)


class _Restorer(ast.NodeTransformer):
    """Puts the names back in place of their placeholders."""

    def __init__(self, held: Mapping[str, ast.expr]) -> None:
        self._held = held

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._held.get(node.id, node)


def callers_variables() -> Variables:
    """What ``@name`` in a condition can refer to: the variables of our caller's caller."""
    frame = sys._getframe(2)
    return ChainMap(frame.f_locals, frame.f_globals)


def _variable(name: str, variables: Variables) -> object:
    if name not in variables:
        raise ValueError(f"There is no variable {name!r} for @{name}.")
    return variables[name]


def parse(text: str, variables: Variables, known: Iterable[str] = ()) -> Condition:
    """Of ``variables``, only those that the text names are kept. ``known`` names feed advice."""
    if not isinstance(text, str):
        raise ValueError(
            f'A condition is text such as "{EXAMPLE}". For names use objects= or having=.'
        )
    held: dict[str, ast.expr] = {}
    used: dict[str, object] = {}

    def placeholder(token: re.Match[str]) -> str:
        if token["text"] or token["sign"]:
            return token["text"] or _SIGNS.get(token["sign"], " ")
        key = f"_held_{len(held)}_"
        if name := token["variable"]:
            held[key], used[name] = Variable(name=name), _variable(name, variables)
        else:
            held[key] = ast.Name(token["foreign"] or token["quoted"].replace("``", "`"))
        return f" {key} "

    code = _TOKEN.sub(placeholder, text).strip()
    try:
        with warnings.catch_warnings(action="ignore"):  # about the backslash of '\d'
            tree = _Restorer(held).visit(ast.parse(code, mode="eval").body)
    except SyntaxError, RecursionError, MemoryError:
        raise ValueError(_unreadable(text, known)) from None
    return Condition(text, tree, used)


def named_condition(text: str, variables: Variables, known: Collection[str]) -> Condition:
    """A condition, or the bare name of an attribute or a yes/no column."""
    if isinstance(text, str) and text in known:
        text = quoted(text)
    elif isinstance(text, str) and not re.search(r"[=<>(`~@&|]|\b(and|or|not|in)\b", text):
        raise unknown("column or attribute", text, known)
    return parse(text, variables, known)


def _unreadable(text: str, known: Iterable[str]) -> str:
    bare = _TOKEN.sub(lambda token: " " if token["text"] or token["quoted"] else token[0], text)
    for name in sorted((name for name in known if name in bare), key=len, reverse=True):
        if name.strip() and quoted(name) != name:
            return f"Cannot read {text!r}. Put the name in backticks: {quoted(name)}."
    if re.search(r"(?<![=!<>])=(?!=)", bare):
        return f"Compare with ==, not =, in {text!r}."
    return f"Cannot read {text!r}. A condition looks like {EXAMPLE}."


def quoted(name: str) -> str:
    """A column or attribute as a condition names it."""
    plain = name.isidentifier() and re.fullmatch(r"\w+", name) and not keyword.iskeyword(name)
    return name if plain else f"`{name.replace('`', '``')}`"


def literal(value: object) -> str:
    """A value, or a list of values, as a condition spells it."""
    if isinstance(value, datetime.datetime | np.datetime64):
        return repr(str(value))  # with its time, since a bare date stands for the whole day
    if isinstance(value, datetime.date | datetime.timedelta | np.timedelta64):
        return repr(label(value))
    if isinstance(value, str):
        return repr(str(value))
    if isinstance(value, Number | np.bool_):
        return f"({value})" if str(value).startswith("-") else str(value)
    if isinstance(value, Iterable):
        members: Iterator[str] = map(literal, value)
        return f"[{', '.join(sorted(members) if isinstance(value, set | frozenset) else members)}]"
    raise ValueError(f"A condition takes numbers, texts, dates and lists, not {value!r:.60}.")


def with_values(text: str, variables: Variables) -> str:
    """The condition with each ``@name`` replaced by its present value.

    >>> with_values("age > @least and mail != '@least'", {"least": 30})
    "age > 30 and mail != '@least'"
    """
    return _TOKEN.sub(
        lambda token: (
            literal(_variable(name, variables)) if (name := token["variable"]) else token[0]
        ),
        text,
    )
