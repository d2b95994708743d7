"""Which rows satisfy a condition. Missing is unknown, as in SQL: it is neither true nor false."""

import ast
import operator
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from difflib import get_close_matches
from functools import partial, reduce
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy import ndarray
lazy import pyarrow.compute as pc

from fca_explore.core.conditions import EXAMPLE, Condition, Variable, Variables, parse
from fca_explore.core.names import OneOrMore, unknown
from fca_explore.core.values import items
from fca_explore.core.wording import listed
from fca_explore.scaling import operands
from fca_explore.scaling.context_data import ContextData, Remarks
from fca_explore.scaling.cuts import DATE, DURATION, NUMBER
from fca_explore.scaling.operands import MARK, TEXT, Operand, plain_value

_COMPARISONS = {ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt"}
_COMPARISONS |= {ast.GtE: "ge"}
_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
_ARITHMETIC |= {ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv}
_ARITHMETIC |= {ast.Mod: operator.mod, ast.Pow: operator.pow}
_FUNCTIONS = ("abs", "sqrt", "exp", "log", "log10", "floor", "ceil")
_SUMMARIES = ("mean", "median", "min", "max", "sum", "std", "quantile", "count", "nunique")
_METHODS = (
    "isna",
    "notna",
    "isnull",
    "notnull",
    "isin",
    "between",
    "abs",
    "round",
    "fillna",
    "duplicated",
    *_COMPARISONS.values(),
    *_SUMMARIES,
)
_TEXT_METHODS = (
    "contains",
    "match",
    "fullmatch",
    "startswith",
    "endswith",
    "len",
    "lower",
    "upper",
    "strip",
)
_TIME_PARTS = {
    DATE: (
        *("year", "quarter", "month", "day", "hour", "minute", "second", "date"),
        *("dayofweek", "weekday", "dayofyear", "day_name", "month_name"),
    ),
    DURATION: ("days", "total_seconds"),
}
_SUGGEST_AMONG = 5000


class Verdict(NamedTuple):
    """For each row, whether the condition is true and whether it is known.

    ``hints`` name the values that were asked for, and that their column never has.
    """

    true: ndarray
    known: ndarray
    hints: tuple[str, ...] = ()


class _Named(ValueError):
    """An error that needs no introduction."""


def _undefined(name: str, known: Iterable[str]) -> _Named:
    return _Named(f"{unknown('column', name, known)} A text value needs quotes, as in 'red'.")


def check_names(condition: Condition, known: Collection[str]) -> None:
    """For rows that come in batches, which know only the names that they are given."""
    if strangers := sorted(condition.names.difference(known, _FUNCTIONS, ("index", "inf"))):
        raise _undefined(strangers[0], known)


def _negated(truth: Operand) -> Operand:
    return truth.giving(MARK, ~truth.data)


def _both(left: Operand, right: Operand) -> Operand:
    left, right = left.spread(), right.spread()
    false = (left.known & ~left.data) | (right.known & ~right.data)
    return Operand(MARK, ~false, false | (left.known & right.known))


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _offered(kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise _Named(f"A condition has no {kind} {name!r}. It may use {listed(known)}.")


def _text_method(
    texts: Operand,
    name: str,
    pat: Any = None,
    case: bool = True,
    regex: bool = True,
    na: Any = None,
) -> Operand:
    """Patterns go to RE2, whose time is linear whatever the pattern."""
    cells = pa.array(texts.texts(), pa.large_string())
    if name == "len":
        return texts.giving(NUMBER, pc.utf8_length(cells))
    if name in ("lower", "upper", "strip"):
        return texts.giving(TEXT, np.array([getattr(t, name)() for t in texts.texts()], object))
    patterns = list(pat) if _is_list(pat) and name.endswith("with") else [pat]
    if not all(isinstance(pattern, str) for pattern in patterns):
        raise ValueError(f".str.{name} takes a text")
    search = pc.match_substring_regex if regex else pc.match_substring
    search = {"startswith": pc.starts_with, "endswith": pc.ends_with}.get(name, search)
    around = {"match": "^(?:{})", "fullmatch": "^(?:{})$"}.get(name, "{}")
    found = np.zeros(len(cells), np.bool_)
    for pattern in patterns:
        found |= np.asarray(search(cells, around.format(pattern), ignore_case=not case))
    if na is None:
        return texts.giving(MARK, found)
    return texts.giving(MARK, np.where(texts.known, found, bool(na)), np.ones_like(found))


def _time_part(times: Operand, name: str) -> Operand:
    if times.kind not in _TIME_PARTS:
        raise ValueError(f"{times.described()}, not dates")
    _offered(f"part of a {times.kind}", name, _TIME_PARTS[times.kind])
    if name == "date":
        return times.giving(DATE, times.data.astype("datetime64[D]").astype(times.data.dtype))
    part = getattr(pd.Index(times.data), {"weekday": "dayofweek"}.get(name, name))
    found = operands.of_cells(part() if callable(part) else part)
    return times.giving(found.kind, found.data)


class _Evaluation:
    """Nodes give an ``Operand``, a single value, or a list of those."""

    def __init__(self, condition: Condition, context: ContextData) -> None:
        self._condition, self._context = condition, context
        self.hints: dict[str, None] = {}

    def truth(self, node: ast.expr) -> Operand:
        return operands.as_marks(self._row_values(self._value(node)))

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case Variable():
                return self._condition.variables[node.name]
            case ast.Name(name):
                return self._named(name)
            case ast.List(members) | ast.Tuple(members) | ast.Set(members):
                return [self._value(member) for member in members]
            case ast.BoolOp(ast.And(), parts):
                return reduce(_both, map(self.truth, parts))
            case ast.BoolOp(_, parts):
                return _negated(reduce(_both, (_negated(self.truth(part)) for part in parts)))
            case ast.UnaryOp(ast.Not() | ast.Invert(), inner):
                return _negated(self.truth(inner))
            case ast.UnaryOp(sign, inner):
                value, factor = self._value(inner), -1 if isinstance(sign, ast.USub) else 1
                if isinstance(value, int | float):
                    return factor * value
                return self._computed(value, operator.mul, factor)
            case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
                compute = _ARITHMETIC[type(sign)]
                return self._computed(self._value(left), compute, self._value(right))
            case ast.Compare(first, signs, others):
                pairs = zip(signs, pairwise(map(self._value, [first, *others])), strict=True)
                return reduce(_both, (self._related(sign, *sides) for sign, sides in pairs))
            case ast.Attribute(ast.Attribute(inner, "dt"), part):
                return _time_part(self._row_values(self._value(inner)), part)
            case ast.Call(function, arguments, named):
                call = self._function(function)
                options = {str(option.arg): self._value(option.value) for option in named}
                try:
                    return call(*map(self._value, arguments), **options)
                except TypeError:
                    raise ValueError(f"{ast.unparse(function)} takes other arguments") from None
            case ast.Attribute(_, name):
                _offered("method", name, _METHODS)
                raise ValueError(f"a method needs brackets, as in .{name}()")
        what = type(node.op if isinstance(node, ast.BinOp) else node).__name__
        raise _Named(f"A condition cannot hold Python's {what}. It looks like {EXAMPLE}.")

    def _attribute(self, name: str) -> Operand | None:
        if (held := self._context.crosses(name)) is None:
            return None
        gaps = self._context.gaps(self._context.column_of(name))
        return Operand(MARK, held, np.ones_like(held) if gaps is None else ~gaps, name=name)

    def _named(self, name: str, as_text: bool = False) -> Operand | float:
        if self._context.column(name):
            return operands.of_column(self._context, name, as_text)
        if attribute := self._attribute(name):
            return attribute
        if name == "index":
            return replace(operands.of_cells(self._all_rows(), as_text), name=name)
        if name == "inf":
            return np.inf
        raise _undefined(name, self._context.names)

    def _all_rows(self) -> pd.Index:
        if self._context.partial:
            raise _Named(
                f"A scan sees one batch of rows at a time, so it cannot apply "
                f"{self._condition.text!r}, which depends on other rows. "
                "Compare each row with fixed values, as in age > @mean_age."
            )
        table = self._context.table
        return pd.Index(self._context.objects.all) if table is None else table.index

    def _row_values(self, value: Any) -> Operand:
        """A variable may hold a value for each row."""
        if not isinstance(value, ndarray | pd.Series):
            return value if isinstance(value, Operand) else operands.of_value(value)
        index = self._all_rows()
        if isinstance(value, pd.Series) and not value.index.equals(index):
            if not index.isin(value.index).all():
                raise ValueError("the index of a Series lacks some rows; for a list use in")
            value = value.reindex(index)
        if value.shape != index.shape:
            raise ValueError(f"an array needs one value for each of the {len(index):,} rows")
        return operands.of_cells(pd.Series(value))

    def _computed(self, left: Any, compute: operands.Comparison, right: Any) -> Any:
        if isinstance(right, str) and getattr(left, "kind", None) in (DATE, DURATION):
            is_date = left.kind == DATE and right[:4].isdigit() and right[4:5] == "-"
            right = pd.Timestamp(right) if is_date else pd.Timedelta(right)
        result = operands.computed(self._row_values(left), compute, self._row_values(right))
        single = not any(isinstance(side, Operand | ndarray | pd.Series) for side in (left, right))
        return result.data[0] if single and result.known[0] else result

    def _related(self, sign: ast.cmpop, left: Any, right: Any) -> Operand:
        if isinstance(sign, ast.Is | ast.IsNot):
            raise ValueError("compare with == in place of is, and find gaps with .isna()")
        if not isinstance(sign, ast.In | ast.NotIn):
            return self._compared(_COMPARISONS[type(sign)], left, right)
        if isinstance(right, Operand) and not isinstance(left, Operand):
            found = self._holding(right, left)
        else:
            found = self._among(self._row_values(left), right)
        return found if isinstance(sign, ast.In) else _negated(found)

    def _compared(self, how: str, left: Any, right: Any) -> Operand:
        if not isinstance(left, Operand) and isinstance(right, Operand):
            how, left, right = _MIRRORED.get(how, how), right, left
        compare, left = getattr(operator, how), self._row_values(left)
        if isinstance(right, Operand | ndarray | pd.Series):
            return operands.compared(left, compare, self._row_values(right))
        if how in _MIRRORED:
            return operands.compared_with(left, compare, plain_value(right))
        equal = self._among(left, right)
        return equal if how == "eq" else _negated(equal)

    def _among(self, operand: Operand, values: Any) -> Operand:
        if isinstance(values, Operand):
            self._all_rows()
            column = values.spread()
            values = column.data[column.known]
        wanted = [*map(plain_value, values if _is_list(values) else [values])]
        if operand.vocabulary or (operand.kind == TEXT and not self._context.partial):
            self._look_for(operand, wanted)
        return operands.among(operand, wanted)

    def _look_for(self, operand: Operand, wanted: list[Any]) -> None:
        words = operand.words
        typed = {operands.as_word(operand, value) for value in wanted if isinstance(value, str)}
        for word in sorted(typed.difference(words))[:3]:
            near = get_close_matches(word, words[:_SUGGEST_AMONG], n=1)
            advice = f" Did you mean {near[0]!r}?" if near else ""
            self.hints[f"{operand.name} is never {word!r}.{advice}"] = None

    def _holding(self, operand: Operand, value: Any) -> Operand:
        """``value in column``: in a column of lists, whether it is one of the items."""
        scale = self._context.scale(operand.name)
        if scale is None or scale.by != "items":
            return self._among(operand, value)
        item = operands.as_word(replace(operand, vocabulary=scale.levels), plain_value(value))
        return operand.giving(MARK, [item in items(t, scale.separator) for t in operand.texts()])

    def _function(self, node: ast.expr) -> Callable[..., Any]:
        match node:
            case ast.Name(name):
                _offered("function", name, _FUNCTIONS)
                return partial(self._mathematical, name)
            case ast.Attribute(ast.Attribute(inner, "str"), name):
                _offered("text method", name, _TEXT_METHODS)
                if isinstance(inner, ast.Name):
                    return partial(
                        _text_method, self._row_values(self._named(inner.id, True)), name
                    )
                return partial(_text_method, self._row_values(self._value(inner)), name)
            case ast.Attribute(ast.Attribute(_, "dt"), _):
                return lambda: self._value(node)
            case ast.Attribute(inner, name):
                _offered("method", name, _METHODS)
                return self._method(self._row_values(self._value(inner)), name)
        raise _Named(f"A condition calls no function of yours. It may use {listed(_FUNCTIONS)}.")

    def _mathematical(self, name: str, value: Any) -> Operand:
        numbers = operands.as_numbers(self._row_values(value))
        with np.errstate(all="ignore"):
            result = getattr(np, name)(numbers.data.astype(np.float64))
        return numbers.giving(NUMBER, result, numbers.known & ~np.isnan(result))

    def _method(self, operand: Operand, name: str) -> Callable[..., Any]:
        def between(left: Any, right: Any, inclusive: str = "both") -> Operand:
            _offered("value of inclusive=", inclusive, ("both", "neither", "left", "right"))
            low = self._compared("ge" if inclusive in ("both", "left") else "gt", operand, left)
            high = self._compared("le" if inclusive in ("both", "right") else "lt", operand, right)
            return _both(low, high)

        def rounded(decimals: int = 0) -> Operand:
            return operand.giving(NUMBER, operands.as_numbers(operand).data.round(decimals))

        def filled(value: Any) -> Operand:
            read = operands.as_word if operand.kind == TEXT else operands.read_as
            data = np.where(operand.known, operand.data, read(operand, plain_value(value)))
            kind = NUMBER if operand.kind == MARK and data.dtype != np.bool_ else operand.kind
            return replace(operand, kind=kind, data=data, known=np.ones_like(operand.known))

        if name in _COMPARISONS.values():
            return partial(self._compared, name, operand)
        if name in (*_SUMMARIES, "duplicated"):
            return partial(self._across_rows, operand.spread(), name)
        if name.endswith(("na", "null")) and name != "fillna":
            found = operand.known if name.startswith("not") else ~operand.known
            return lambda: operand.giving(MARK, found, np.ones_like(found))
        methods: dict[str, Callable[..., Operand]] = {
            "isin": partial(self._among, operand),
            "abs": partial(self._mathematical, "abs", operand),
            "between": between,
            "round": rounded,
            "fillna": filled,
        }
        return methods[name]

    def _across_rows(self, operand: Operand, name: str, q: float = 0.5, keep: Any = "first") -> Any:
        self._all_rows()
        if name == "duplicated":
            keys = pd.DataFrame({"value": operand.data, "known": operand.known})
            return operand.giving(MARK, keys.duplicated(keep=keep))
        if operand.kind in (TEXT, MARK) and name not in ("count", "nunique"):
            operand = operands.as_numbers(operand)
        present = pd.Series(operand.data[operand.known])
        found = present.quantile(float(q)) if name == "quantile" else getattr(present, name)()
        nothing = Operand(operand.kind, np.zeros(1, operand.data.dtype), np.zeros(1, np.bool_))
        return nothing if pd.isna(found) else found


def evaluate(condition: Condition, context: ContextData) -> Verdict:
    evaluation = _Evaluation(condition, context)
    try:
        found = evaluation.truth(condition.tree).spread()
    except _Named as error:
        raise ValueError(str(error)) from None
    except (ValueError, ArithmeticError, RecursionError) as error:
        reason = str(error).rstrip(".")
        raise ValueError(f"The condition {condition.text!r} cannot be applied: {reason}.") from None
    true, known = (
        np.broadcast_to(a, context.shape[0]) for a in (found.data & found.known, found.known)
    )
    return Verdict(true, known, tuple(evaluation.hints))


def selected(
    context: ContextData,
    where: str | None,
    objects: OneOrMore | None,
    having: OneOrMore | None,
    variables: Variables,
) -> tuple[ndarray, Remarks]:
    """The objects that meet every given criterion."""
    chosen = np.arange(context.shape[0]) if having is None else context.extent(having)
    if objects is not None:
        chosen = chosen[np.isin(chosen, context.objects.locate(objects))]
    if where is None or not str(where).strip():
        return chosen, context.remarks
    true, known, hints = evaluate(parse(where, variables, context.names), context)
    remarks = Remarks(len(chosen) - int(np.count_nonzero(known[chosen])), hints)
    return chosen[true[chosen]], context.remarks.then(remarks)
