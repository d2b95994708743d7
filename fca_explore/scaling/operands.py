"""What a condition computes with: a column as the user sees it, whatever its dtype."""

import datetime
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.core.values import MARKS, are_marks, are_present, is_missing, label, labels, tidy
from fca_explore.core.wording import listed
from fca_explore.scaling import cuts, spellings
from fca_explore.scaling.column_scale import ANSWER
from fca_explore.scaling.context_data import ContextData
from fca_explore.scaling.cuts import DATE, DURATION, NUMBER
from fca_explore.scaling.profile import MANY

MARK, TEXT = "yes/no", "text"

type Comparison = Callable[[Any, Any], Any]


@dataclass(frozen=True, eq=False)
class Operand:
    """Values of one ``kind``, of which some are not ``known``.

    Row ``i`` has the value ``codes[i]``. Without codes there is a value for each row, or one for
    all. ``order`` is that of the words, and ``vocabulary`` has those that the scale knows.
    """

    kind: str
    data: ndarray
    known: ndarray
    codes: ndarray | None = None
    name: str = "this value"
    order: tuple[str, ...] = ()
    vocabulary: tuple[str, ...] = ()
    zone: datetime.tzinfo | None = None
    rank: Callable[[str], int | None] | None = None
    """For a survey's answers: each one's place, or None for such as "Don't know"."""

    def spread(self) -> Operand:
        """With a value for each row."""
        if self.codes is None:
            return self
        return replace(self, data=self.data[self.codes], known=self.known[self.codes], codes=None)

    def giving(self, kind: str, data: Any, known: ndarray | None = None) -> Operand:
        """The result of a function of each value."""
        known = self.known if known is None else known
        return Operand(kind, np.asarray(data), known, self.codes, self.name)

    def texts(self) -> list[str]:
        if self.kind == TEXT:
            return self.data.tolist()
        if self.kind == MARK:
            return np.where(self.data, "yes", "no").tolist()
        return labels(pd.Index(self.data))

    @property
    def words(self) -> list[str]:
        """The texts that it is known to take."""
        return list(dict.fromkeys([*self.vocabulary, *self.data[self.known].tolist()]))

    def described(self) -> str:
        if self.kind == TEXT:
            return f"{self.name} holds texts ({listed(map(repr, self.words), 3)})"
        return f"{self.name} holds {'yes and no' if self.kind == MARK else f'{self.kind}s'}"


def of_cells(cells: pd.Series | pd.Index, as_text: bool = False) -> Operand:
    """One value for each cell."""
    if cells.dtype == np.bool_ and not as_text:
        return Operand(MARK, cells.to_numpy(), np.ones(len(cells), np.bool_))
    values = pd.Index(cuts.plain(cells))
    if values.dtype.kind == "O":
        values = values.where(are_present(values))
    kind = None if as_text else cuts.axis_of(values.dropna())
    if not as_text and pd.api.types.infer_dtype(values) == "boolean":
        marks = pd.array(np.asarray(values, object), "boolean")
        return Operand(MARK, marks.to_numpy(np.bool_, na_value=False), ~marks.isna())
    if kind is None:
        texts = np.array(labels(pd.Index(cells)), object)
        return Operand(TEXT, texts, texts != "")
    column, known = pd.Series(values, copy=False), np.asarray(pd.notna(values))
    if kind == NUMBER:
        if pd.api.types.infer_dtype(values) != "integer":
            return Operand(NUMBER, data := cuts.on_axis(column, NUMBER), ~np.isnan(data))
        whole = np.asarray(column.fillna(0))  # and not as floats, which merge large ones
        return Operand(NUMBER, np.array(whole.tolist()) if whole.dtype == object else whole, known)
    if kind == DURATION:
        return Operand(DURATION, np.asarray(pd.to_timedelta(column), "timedelta64[us]"), known)
    times = pd.to_datetime(column, format="ISO8601").dt
    return Operand(
        DATE, np.asarray(times.tz_localize(None), "datetime64[us]"), known, zone=times.tz
    )


def of_column(context: ContextData, name: str, as_text: bool = False) -> Operand:
    """A column, with the yes and no, or the order of words, that its scale gives it."""
    column, scale = context.column(name), context.scale(name)
    assert column is not None
    if column.is_encoded or column.cells.dtype.kind == "O" or as_text:
        codes, values, _ = column.coded
        found = of_cells(values, as_text)
        blank = np.array([""] if found.kind == TEXT else [0]).astype(found.data.dtype)
        data, known = np.append(found.data, blank), np.append(found.known, False)
        found = replace(found, data=data, known=known, codes=codes)
        if found.kind == TEXT and getattr(values.dtype, "ordered", False):
            found = replace(found, order=tuple(labels(values.dtype.categories)))  # type: ignore[union-attr]
    else:
        found = of_cells(column.cells)
    found = replace(found, name=name)
    if scale is None or as_text:
        return found
    if scale.by == "mark":
        marks = as_marks(found)
        return replace(marks, known=marks.known | scale.blank_means_no)
    if found.kind == TEXT and scale.by == ANSWER:
        return replace(found, order=scale.steps, vocabulary=scale.steps, rank=scale.rank)
    if found.kind == TEXT and scale.by == "value":
        order = scale.levels if scale.is_ordered else found.order
        return replace(found, order=order, vocabulary=scale.levels)
    return found


def as_marks(operand: Operand) -> Operand:
    if operand.kind == MARK:
        return operand
    if operand.kind == NUMBER and np.isin(operand.data[operand.known], (0, 1)).all():
        return operand.giving(MARK, (operand.data == 1) & operand.known)
    if operand.kind == TEXT and are_marks(operand.words):
        return operand.giving(MARK, [MARKS.get(text.casefold(), False) for text in operand.data])
    raise ValueError(f"{operand.described()}, which do not say yes or no for each row")


def as_numbers(operand: Operand) -> Operand:
    if operand.kind == NUMBER:
        return operand
    if operand.kind == MARK:
        return operand.giving(NUMBER, operand.data.astype(np.int64))
    if operand.kind == TEXT:
        numbers = _numbers_in(operand.data)
        if not (misfits := operand.data[operand.known & np.isnan(numbers)]).size:
            return operand.giving(NUMBER, numbers)
        raise ValueError(f"{operand.name} holds {misfits[0]!r}, which is not a number")
    raise ValueError(f"{operand.described()}, not numbers")


def _numbers_in(texts: Iterable[str]) -> ndarray:
    return pd.to_numeric(pd.Series(texts, dtype=object), errors="coerce").to_numpy(np.float64)


def plain_value(value: Any) -> Any:
    """A single value in Python's own types, which adapt to a column's precision."""
    if is_missing(value):
        raise ValueError("nothing equals a missing value; ask for one with .isna()")
    if isinstance(value, datetime.datetime | np.datetime64):
        return pd.Timestamp(value)
    if isinstance(value, datetime.timedelta | np.timedelta64):
        return pd.Timedelta(value)
    if isinstance(value, np.floating | Decimal):
        return float(str(value))
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, datetime.date | pd.Period | pd.Interval):
        return str(value)
    if not isinstance(value, str | Real):
        raise ValueError(f"{value!r:.60} is no number, text or date")
    return value


def of_value(value: Any) -> Operand:
    """One value for all rows."""
    value = plain_value(value)
    return replace(of_cells(pd.Index([value]), isinstance(value, str)), name=repr(value))


def _spelled(text: str, kind: str) -> Any:
    """A text as a file's cell of that kind is read, or a missing value."""
    cell = pd.Series([tidy(text)], dtype="string[pyarrow]")
    try:
        if kind == NUMBER:
            return spellings.numbers(cell, None, lambda: ".").tolist()[0]
        if kind == DURATION:
            return pd.to_timedelta(text, errors="coerce")
        if text[:4].isdigit() and text[4:5] in ("", "-"):
            return pd.to_datetime(text, format="ISO8601", errors="coerce")
        return spellings.dates(cell, None)[0]
    except spellings.Ambiguous:
        raise ValueError(f"{text!r} reads as two dates; write it as in '2024-01-31'") from None


def read_as(operand: Operand, value: Any) -> Any:
    """A single value, read as the cells of a column of numbers, times or marks were."""
    found = value
    if operand.kind == MARK:
        found = MARKS.get(label(value).casefold(), value)
    elif isinstance(value, str):
        found = _spelled(value, operand.kind)
    expected = {DATE: pd.Timestamp, DURATION: pd.Timedelta}.get(operand.kind, Real)
    if is_missing(found) or not isinstance(found, expected):
        example = {DATE: ", as '2024-01-31' is", DURATION: ", as '3 days' is"}.get(operand.kind, "")
        raise ValueError(f"{operand.described()}, and {value!r} is none{example}")
    if isinstance(found, pd.Timestamp) and found.tz:
        found = (found.tz_convert(operand.zone) if operand.zone else found).tz_localize(None)
    return found.to_numpy() if isinstance(found, pd.Timestamp | pd.Timedelta) else found


def as_word(operand: Operand, value: Any) -> str:
    """A value as a column of texts spells it."""
    word = label(value)
    if word in operand.vocabulary or len(word) < 3:  # short codes differ by case
        return word
    alike = [other for other in operand.vocabulary if other.casefold() == tidy(word).casefold()]
    return alike[0] if len(alike) == 1 and word not in operand.words else word


def among(operand: Operand, values: list[Any]) -> Operand:
    """Where the operand equals one of the single ``values``."""
    found = np.zeros(len(operand.data), np.bool_)
    if operand.kind == TEXT:
        numbers = [value for value in values if isinstance(value, int | float)]
        if any(isinstance(value, bool) for value in numbers):
            return among(as_marks(operand), values)
        if numbers and operand.words and np.isnan(_numbers_in(operand.words)).all():
            raise ValueError(f"{operand.described()}, and never the number {numbers[0]}")
        words = [as_word(operand, value) for value in values]
        found |= pd.Index(operand.data, dtype=object).isin(words)
        if rank := operand.rank:  # an answer has several spellings
            places = {rank(word) for word in words} - {None}
            found |= np.array([rank(text) in places for text in operand.data], np.bool_)
        if exact := [number for number in numbers if abs(number) < 2**53]:
            found |= np.isin(_numbers_in(operand.data), exact)
        return operand.giving(MARK, found)
    read = [read_as(operand, value) for value in values]
    if operand.kind == DATE:
        days = [r for r, v in zip(read, values, strict=True) if isinstance(v, str) and ":" not in v]
        found |= np.isin(operand.data.astype("datetime64[D]"), np.array(days, "datetime64[D]"))
    if operand.data.dtype.kind in "iu":
        read = [int(number) for number in read if number % 1 == 0]
    wanted = np.array(read, operand.data.dtype) if operand.data.dtype.kind in "fMmb" else read
    if operand.kind == MARK:
        wanted = [mark for mark in read if mark in (0, 1)]
    return operand.giving(MARK, found | pd.Index(operand.data).isin(wanted))


def _ranks(operand: Operand, scaled: Operand) -> ndarray:
    """Places in the order of ``scaled``. An answer off the scale is neither above nor below any."""
    order = scaled.order
    if scaled.rank and (operand.rank or scaled.rank(operand.data[0]) is not None):
        return np.array([*map(scaled.rank, operand.data)], np.float64)
    ranks = pd.Index(order, dtype=object).get_indexer(pd.Index(operand.data, dtype=object))
    if (strangers := operand.data[operand.known & (ranks < 0)]).size:
        raise ValueError(f"{strangers[0]!r} has no place in the order {' < '.join(order)}")
    return ranks


def compared_with(operand: Operand, compare: Comparison, value: Any) -> Operand:
    """``operand < value`` and the like, for a single value."""
    if operand.kind != TEXT:
        return operand.giving(MARK, compare(operand.data, read_as(operand, value)))
    if not operand.known.any():
        return operand.giving(MARK, operand.known)
    word = as_word(operand, value)
    if operand.order:
        rank = _ranks(of_value(word), operand)
        return operand.giving(MARK, compare(_ranks(operand, operand), rank))
    if isinstance(value, Real):
        return compared_with(as_numbers(operand), compare, value)
    words = operand.words
    if not np.isnan(_numbers_in([word, *words])).any():
        return compared_with(as_numbers(operand), compare, float(word))
    if len(word) > 1 and len(words) <= MANY and word in words:
        raise ValueError(
            f"the words of {operand.name} have no order; give them one with "
            "fca.scales.ordinal([...]), or list them with in [...]"
        )
    return operand.giving(MARK, compare(operand.data, word))


def compared(left: Operand, compare: Comparison, right: Operand) -> Operand:
    """Two operands, row by row."""
    kinds = {left.kind, right.kind}
    if kinds == {TEXT}:
        scaled = left if left.order else right
        if scaled.order and compare not in (operator.eq, operator.ne):
            left, right = (side.giving(NUMBER, _ranks(side, scaled)) for side in (left, right))
    elif kinds == {TEXT, MARK}:
        left, right = as_marks(left), as_marks(right)
    elif len(kinds) > 1:
        left, right = as_numbers(left), as_numbers(right)
    left, right = left.spread(), right.spread()
    return Operand(MARK, compare(left.data, right.data), left.known & right.known)


def computed(left: Operand, compute: Comparison, right: Operand) -> Operand:
    """Arithmetic, row by row. What has no result, as a division by zero has none, is unknown."""
    if not {left.kind, right.kind} & {DATE, DURATION}:
        left, right = as_numbers(left), as_numbers(right)
    left, right = left.spread(), right.spread()
    known, sides = left.known & right.known, [left.data, right.data]
    if left.kind == right.kind == NUMBER:
        exact = compute in (operator.add, operator.sub, operator.mod, operator.floordiv) and all(
            side.dtype.kind in "iu" and abs(side.astype(np.float64)).max(initial=0) < 2**62
            for side in sides
        )
        sides = [side.astype(np.int64 if exact else np.float64) for side in sides]
        if compute in (operator.truediv, operator.mod, operator.floordiv):
            known = known & (sides[1] != 0)
    try:
        with np.errstate(all="ignore"):
            result = compute(*sides)
    except TypeError:
        raise ValueError(f"{left.described()} and {right.described()}") from None
    kind = {"M": DATE, "m": DURATION}.get(result.dtype.kind, NUMBER)
    return Operand(kind, result, known & ~pd.isna(result), name="the result")
