"""Which objects satisfy a condition in pandas' query syntax."""

import ast
import keyword
import re
import sys
import tokenize
from collections import ChainMap
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.core import bitsets
from fca_explore.core.incidence import Incidence
from fca_explore.core.names import Attributes, unknown

# A Python string literal, which is left alone, or a name in backticks, with `` for a backtick.
_QUOTED = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`((?:``|[^`])+)`""")
_QUOTED_OR_WORD = re.compile(rf"{_QUOTED.pattern}|(?<![\w.@])([^\W\d]\w*)")
# What may come before and after a name that stands as a truth value.
_OPENS = re.compile(r"(^|[&|~]|\b(and|or|not)\b)[\s(]*$")
_CLOSES = re.compile(r"[\s)]*($|[&|]|(and|or)\b)")
_CROSSES = "\0crosses"
_EXAMPLE = "`cap color` == 'red' and age > 30"
_YES_OR_NO = ("boolean", "empty")


def callers_variables() -> Mapping[str, Any]:
    """What ``@name`` in a condition can refer to: the variables of our caller's caller."""
    frame = sys._getframe(2)
    return ChainMap(frame.f_locals, frame.f_globals)


def mentioned(condition: str, names: Any) -> list[str]:
    """Those ``names`` that the condition may refer to."""
    return [name for name in names if name.replace("`", "``") in condition]


def without_quoted(condition: str) -> str:
    """The condition's own code: each text is emptied, and each name in backticks is ``column``."""
    return _QUOTED.sub(lambda found: " column " if found[1] else "''", condition)


def crosses_key(attribute: str, columns: Any) -> str:
    """The column for an attribute's crosses. A yes/no column has its attribute's name already."""
    return attribute + _CROSSES if attribute in columns else attribute


def with_attributes(
    condition: str, table: pd.DataFrame | None, incidence: Incidence, attributes: Attributes
) -> pd.DataFrame:
    """The table, with a column for the objects' names or an attribute if the condition names it."""
    frame = pd.DataFrame(index=range(incidence.n_objects)) if table is None else table
    naming = frame.index.name
    if isinstance(naming, str) and naming not in frame.columns and mentioned(condition, [naming]):
        frame = pd.concat([frame, pd.Series(frame.index, frame.index)], axis=1)
    names = mentioned(condition, attributes.all)
    if not names:
        return frame
    packed = incidence.packed_columns(attributes.locate(names))
    keys = [crosses_key(name, frame.columns) for name in names]
    marks = pd.DataFrame(bitsets.unpack(packed, incidence.n_objects).T, frame.index, keys)
    return pd.concat([frame, marks], axis=1)


def satisfying(
    condition: str, table: pd.DataFrame, variables: Mapping[str, Any], also_known: Any = ()
) -> ndarray:
    """One boolean per row. ``@name`` reads ``variables``; ``also_known`` feeds suggestions.

    pandas is handed the condition with placeholders for the quoted names, so no text from the
    data ever reaches its parser.
    """
    if not isinstance(condition, str):
        raise ValueError(
            f'A condition is text such as "{_EXAMPLE}". For names use objects= or having=.'
        )
    known = [name for name in (*table.columns, *also_known) if not name.endswith(_CROSSES)]
    columns = {
        name: table[name] for name in mentioned(condition, table.columns) if name.isidentifier()
    }

    def placeholder(match: re.Match[str]) -> str:
        if match[1] is None and match[2] is None:
            return repr(ast.literal_eval(match[0]))
        name, text = match[2] or match[1].replace("``", "`"), match.string
        alone = _OPENS.search(text[: match.start()]) and _CLOSES.match(text, match.end())
        if alone and name + _CROSSES in table.columns:
            name += _CROSSES
        elif match[2]:
            return name
        elif name not in table.columns:
            raise NameError(f"name '{name}' is not defined")
        key = f"_quoted_{len(columns)}"
        columns[key] = table[name]
        return f" {key} "

    try:
        marks: Any = pd.eval(
            _QUOTED_OR_WORD.sub(placeholder, " ".join(condition.splitlines())).strip(),
            engine="python",
            resolvers=({"index": table.index.to_series(), **columns},),  # type: ignore[arg-type]
            local_dict=dict(variables),
            global_dict={},
            level=1,  # pandas accepts @ only below the top level
        )
    except NameError as error:
        raise _undefined(str(error), known) from None
    except SyntaxError, tokenize.TokenError:
        raise ValueError(_unreadable(condition, known)) from None
    except Exception as error:  # the condition is the user's code: it can raise anything
        if "assign" in str(error).lower():
            raise ValueError(f"Compare with ==, not =, in {condition!r}.") from None
        raise ValueError(f"The condition {condition!r} cannot be applied: {error}") from error
    if np.shape(marks) != (len(table),) or pd.api.types.infer_dtype(marks) not in _YES_OR_NO:
        raise ValueError(
            f"The condition {condition!r} does not give yes or no for each row. "
            f"Compare a column with a value, as in {_EXAMPLE}."
        )
    return pd.Series(marks).astype("boolean").to_numpy(np.bool_, na_value=False)


def _undefined(message: str, known: list[str]) -> ValueError:
    name = message.partition("'")[2].rpartition("'")[0]
    if message.startswith("local variable"):
        return ValueError(f"There is no variable {name!r} for @{name}.")
    return ValueError(f"{unknown('column', name, known)} A text value needs quotes, as in 'red'.")


def _unreadable(condition: str, known: list[str]) -> str:
    bare = _QUOTED.sub("", condition)
    for name in sorted(mentioned(bare, known), key=len, reverse=True):
        if keyword.iskeyword(name) or not name.isidentifier():
            return f"Cannot read {condition!r}. Put the name in backticks: `{name}`."
    return f"Cannot read {condition!r}. A condition looks like {_EXAMPLE}."
