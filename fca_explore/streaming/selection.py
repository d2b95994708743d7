"""Which rows of a batch belong to a selection."""

import ast
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.core import bitsets, conditions
from fca_explore.scaling.scales import Scales
from fca_explore.streaming.patterns import Packer
from fca_explore.streaming.stream import Batch

_ACCESSORS = {"str", "dt"}
_ROW_WISE = {"isna", "notna", "isnull", "notnull", "isin", "between", "abs", "round", "astype"}
_ROW_WISE |= {"fillna", "clip", "eq", "ne", "lt", "le", "gt", "ge", *_ACCESSORS}
_VARIABLE = "_variable_"


def _has_column(node: ast.AST) -> bool:
    functions = {call.func for call in ast.walk(node) if isinstance(call, ast.Call)}
    names = (n for n in ast.walk(node) if isinstance(n, ast.Name) and n not in functions)
    return any(not name.id.startswith(_VARIABLE) for name in names)


def _is_accessor(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and node.attr in _ACCESSORS


def _spans_rows(node: ast.AST, columns: Collection[str]) -> bool:
    """Whether this step of a condition may look at other rows than the one it decides on."""
    match node:
        case ast.Name("index"):
            return "index" not in columns
        case ast.Attribute(value, name) if _has_column(value):
            return name == "cat" if _is_accessor(value) else name not in _ROW_WISE
        case ast.Subscript(value):
            return _has_column(value) and not _is_accessor(value)
        case ast.Compare(_, operators, sides):
            pairs = zip(operators, sides, strict=True)
            among = (side for op, side in pairs if isinstance(op, ast.In | ast.NotIn))
            return _has_column(node.left) and any(map(_has_column, among))
        case ast.Call(function, arguments, named):
            is_isin = isinstance(function, ast.Attribute) and function.attr == "isin"
            own = _VARIABLE in ast.unparse(function) and not _has_column(function)
            return (is_isin or own) and any(map(_has_column, [*arguments, *named]))
    return False


def _check_row_wise(text: str, columns: Collection[str]) -> None:
    plain = conditions.without_quoted(text)
    try:
        tree = ast.parse(" ".join(plain.replace("@", _VARIABLE).split()))
    except SyntaxError:
        return  # the first batch gives the usual message
    if any(_spans_rows(node, columns) for node in ast.walk(tree)):
        raise ValueError(
            f"A scan sees one batch of rows at a time, so it cannot apply {text!r}, which may "
            "depend on other rows. Compare each row with fixed values, as in age > @mean_age."
        )


@dataclass(frozen=True, eq=False)
class Condition:
    """A row must satisfy the ``text``, and have all attributes of ``having``."""

    text: str
    variables: Mapping[str, Any]
    headers: list[str]
    marks: Packer
    names: tuple[str, ...]
    having: Packer
    known: tuple[str, ...]

    @classmethod
    def of(
        cls,
        text: str,
        variables: Mapping[str, Any],
        having: ndarray,
        columns: tuple[str, ...],
        scales: Scales,
    ) -> Condition:
        if not isinstance(text, str):
            raise ValueError(f"A condition is text, not {text!r}. For attributes use having=.")
        text = text.strip()
        _check_row_wise(text, columns)
        attributes = scales.attributes()
        marked = attributes.locate(conditions.mentioned(text, attributes.all))
        used = {name: variables[name] for name in re.findall(r"@(\w+)", text) if name in variables}
        return cls(
            text,
            used,
            conditions.mentioned(text, columns),
            Packer.of(scales, marked),
            tuple(conditions.crosses_key(name, columns) for name in attributes.at(marked)),
            Packer.of(scales, having),
            (*columns, *attributes.all[:1000]),
        )

    @property
    def columns(self) -> set[str]:
        return {*self.headers, *self.marks.columns, *self.having.columns}

    def __call__(self, batch: Batch) -> ndarray:
        keep = np.ones(batch.n_rows, np.bool_)
        if batch.n_rows and self.having.parts:
            size = len(self.having.attributes)
            keep &= np.concatenate(
                [bitsets.sizes(rows) == size for rows in self.having.chunks(batch, None)]
            )
        if batch.n_rows and self.text:
            cells = {header: batch[header].cells.array for header in self.headers}
            if self.names:
                rows = np.concatenate(list(self.marks.chunks(batch, None)))
                cells |= zip(self.names, bitsets.unpack(rows, len(self.names)).T, strict=True)
            table = pd.DataFrame(cells, pd.RangeIndex(batch.n_rows), copy=False)
            keep &= conditions.satisfying(self.text, table, self.variables, self.known)
        return keep


def chosen_rows(batch: Batch, selection: Collection[Condition]) -> ndarray | None:
    """The rows that meet every condition; None stands for all."""
    if not selection:
        return None
    return np.flatnonzero(np.logical_and.reduce([condition(batch) for condition in selection]))
