"""A file being read: its bytes, its text, the caller's options, and messages that point into it."""

import os
import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import numpy as np
lazy import chardet

from fca_explore.core.errors import LimitError
from fca_explore.core.incidence import Incidence
from fca_explore.core.names import unknown
from fca_explore.core.values import tidy
from fca_explore.core.wording import listed, plural
from fca_explore.scaling.contexts import Choices
from fca_explore.scaling.kinds import MAX_ATTRIBUTES

MAX_OBJECTS = 100_000_000
MAX_NESTING = 100
PREVIEW_ROWS = 20
# What spreadsheets save. Rarer code pages would only win short files by chance.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_ENCODINGS += ["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"]
_ENCODINGS += ["mac-roman", "gb18030", "cp932", "cp949"]
_ASCII_BYTES = 4096
_KINDS = {"cross": "a cross table", "table": "a table", "pairs": "pairs", "baskets": "baskets"}
_DECISIONS = {"sheet": "sheet {!r}", "separator": "separator {!r}", "encoding": "code page {}"}


class ReadingWarning(UserWarning):
    """A file was read, but with a choice or a loss that its owner should know of."""


class ReadingError(ValueError):
    """A file cannot be read as asked. ``option`` names the argument that settles it, if any."""

    def __init__(self, message: str, option: str | None = None) -> None:
        super().__init__(message)
        self.option = option


class Parts(NamedTuple):
    """A context as the formats see it."""

    incidence: Incidence
    objects: Sequence[str] | range
    attributes: Sequence[str]

    @classmethod
    def of_rows(cls, rows: list[list[int]], objects: list[str], attributes: list[str]) -> Parts:
        owners = np.repeat(np.arange(len(rows)), np.array([len(row) for row in rows], np.int64))
        held = np.array([index for row in rows for index in row], np.int64)
        shape = len(objects), len(attributes)
        return cls(Incidence.from_pairs(owners, held, shape), objects, attributes)

    def rows(self) -> list[list[int]]:
        indices, ends = self.incidence.indices.tolist(), self.incidence.indptr.tolist()
        return [indices[start:end] for start, end in pairwise(ends)]

    def marks[T](self, yes: T, no: T) -> Iterator[tuple[str, list[T]]]:
        """Each object's name, and a mark for every attribute."""
        for name, row in zip(self.objects, self.rows(), strict=True):
            marks = [no] * len(self.attributes)
            for index in row:
                marks[index] = yes
            yield str(name), marks


def detected(data: bytes) -> chardet.DetectionDict:
    """The ``encoding`` of text, or else the ``mime_type``."""
    # Any byte may tell, but in ASCII throughout the first ones tell as much as all.
    size = _ASCII_BYTES if data.isascii() else len(data)
    # chardet would take bare CRs for a Mac's code page, even against the letters.
    data = data if b"\n" in data else data.replace(b"\r", b"\n")
    return chardet.detect(data, max_bytes=size, include_encodings=_ENCODINGS)


def _sentence(text: str) -> str:
    return text if re.match(r"\w+=", text) else text[:1].upper() + text[1:]


def quoted(text: object) -> str:
    shown = repr(text)
    return shown if len(shown) <= 60 else f"{shown[:56]}..."


@dataclass(frozen=True)
class ReadOptions:
    """The arguments of ``read_context``; None leaves the choice to the reader."""

    kind: str | None = None
    objects: str | bool | None = None
    header: bool | None = None
    skip: int | None = None
    separator: str | None = None
    decimal: str | None = None
    dayfirst: bool | None = None
    sheet: str | int | None = None
    encoding: str | None = None
    scales: Choices = None
    items: str | None = None
    weights: str | None = None
    missing: object = None
    footer: int | None = None


@dataclass
class Source:
    """``notes`` tell of what may be a loss, and ``records`` of the other decisions."""

    name: str
    data: bytes
    options: ReadOptions = ReadOptions()
    notes: list[str] = field(default_factory=list)
    records: list[str] = field(default_factory=list, kw_only=True)
    decided: dict[str, Any] = field(default_factory=dict, kw_only=True)
    gaps: dict[str, set[str]] = field(default_factory=dict, kw_only=True)
    blanks: dict[str, int] = field(default_factory=dict, kw_only=True)
    is_previewed: bool = field(default=False, kw_only=True)

    @classmethod
    def open(cls, source: Any, options: ReadOptions) -> Source:
        """From a path or an open file."""
        if isinstance(source, str | os.PathLike):
            return cls(str(source), Path(source).expanduser().read_bytes(), options)
        if not hasattr(source, "read"):
            raise ValueError(
                f"Expected a path or an open file, not a {type(source).__name__}. "
                "For a table use Context.from_dataframe, and for bytes io.BytesIO."
            )
        # An upload may be read again, with other options.
        data = source.getvalue() if hasattr(source, "getvalue") else source.read()
        name = str(getattr(source, "name", "the file"))
        return cls(name, data.encode() if isinstance(data, str) else data, options)

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @cached_property
    def utf8(self) -> bytes:
        """The text in UTF-8, without a byte-order mark."""
        encoding = self.options.encoding or self._detected()
        self.decide(encoding=encoding)
        if encoding in ("ascii", "utf-8") and self.data.isascii():
            return self.data  # without two copies
        try:
            text = self.data.decode(encoding).removeprefix("\ufeff")
            converted = text.encode()
        except (UnicodeError, LookupError) as error:
            raise self.error(f"{error}. Pass another encoding=.", option="encoding") from None
        # Many Western accents make letters of Windows-1250 too: ñ is ń there, and è is č.
        is_guessed = encoding == "Windows-1250" and not self.options.encoding
        if is_guessed and text != self.data.decode("cp1252", "replace"):
            self.note(
                "the code page Windows-1250 is a guess. If Western names look wrong, "
                "pass encoding='cp1252'."
            )
        return converted

    def _detected(self) -> str:
        found = detected(self.data)
        if (encoding := found["encoding"]) is None:
            kind = found["mime_type"] or ""
            if kind == "application/octet-stream":
                raise self.error("this is not text. If it is, pass encoding=.", option="encoding")
            what = "a picture" if kind.startswith("image/") else "no table"
            raise self.error(f"this is {what} ({kind}). Export the table as CSV or .xlsx.")
        return encoding

    @cached_property
    def text(self) -> str:
        return self.utf8.decode()

    @cached_property
    def lines(self) -> list[str]:
        """The tidied lines, without blank ones at the end."""
        lines = [tidy(line) for line in re.split(r"\r\n?|\n", self.text)]
        while lines and not lines[-1]:
            lines.pop()
        return lines

    def _at(self, message: str, line: int | None) -> str:
        unit = "row" if "sheet" in self.decided else "line"
        where = ", ".join(filter(None, [self.name, f"{unit} {line}" if line else ""]))
        return f"{where}: {message}" if where else _sentence(message)

    def error(self, message: str, line: int | None = None, option: str | None = None) -> ValueError:
        return ReadingError(self._at(message, line), option)

    def check_column(self, header: str, known: Collection[str], option: str) -> str:
        if header not in known:
            raise self.error(str(unknown("column", header, known)), option=option)
        return header

    def expected(self, what: str, line: int) -> ValueError:
        found = quoted(self.lines[line - 1]) if line <= len(self.lines) else "the end of the file"
        return self.error(f"expected {what}, but found {found}.", min(line, len(self.lines) + 1))

    def beyond_limit(self, message: str, line: int | None = None) -> LimitError:
        return LimitError(self._at(message, line))

    def note(self, message: str, line: int | None = None) -> None:
        self.notes.append(self._at(message, line))

    def record(self, message: str, line: int | None = None) -> None:
        self.records.append(self._at(message, line))

    def decide(self, **choices: object) -> None:
        self.decided |= choices

    def named_by(self, header: str) -> None:
        """The column names the objects, so what was said of its type no longer holds."""
        for told in self.notes, self.records:
            told[:] = [note for note in told if f"column {header!r}" not in note]
        self.gaps.pop(header, None)
        self.decide(objects=header)
        column = f"the column {header!r}" if header else "the untitled column"
        self.record(f"{column} names the objects. objects=False keeps it as a column.")

    def note_missing(self, header: str, texts: Iterable[str]) -> None:
        self.gaps.setdefault(header, set()).update(texts)

    def note_blanks(self, line: int, n_rows: int) -> None:
        """Rows of empty cells from ``line`` on. A scan tells of each block in every pass."""
        self.blanks[self._at("", line)] = n_rows

    def told(self) -> tuple[str, ...]:
        """All that was decided, as sentences without the file's path; possible losses first."""
        ways = [
            wording.format(self.decided[name])
            for name, wording in _DECISIONS.items()
            if self.decided.get(name) is not None
        ]
        kind = _KINDS[self.decided.get("kind", "cross")]
        notes = [f"Read as {', '.join([kind, *ways])}."]
        for note in dict.fromkeys([*sorted(self.notes), *self.records]):
            notes.append(_sentence(note.removeprefix(self.name).lstrip(",: ")))
        if n_blank := sum(self.blanks.values()):
            notes.append(f"Left out: {plural(n_blank, 'row')} without any value.")
        if self.gaps:
            texts = listed(map(repr, sorted(set().union(*self.gaps.values()))))
            notes.append(
                f"Missing: {texts} in {listed(map(repr, sorted(self.gaps)), 5)}. See missing=."
            )
        return tuple(notes)

    def warn(self, stacklevel: int) -> None:
        for note in sorted(set(self.notes)):
            warnings.warn(note, ReadingWarning, stacklevel=stacklevel + 1)

    def declared(self, kind: str, line: int) -> int:
        """The number of objects or attributes that a line declares."""
        text = self.lines[line - 1] if line <= len(self.lines) else ""
        if not (text.isascii() and text.isdigit()):
            raise self.expected(f"the number of {kind}", line)
        limit = MAX_OBJECTS if kind == "objects" else MAX_ATTRIBUTES
        if len(text) > 20 or int(text) > limit:
            message = f"it declares {text[:20]} {kind}, and the limit is {limit:,}."
            raise self.beyond_limit(f"{message} Check the count.", line)
        return int(text)

    def crosses(self, lines: Collection[int], width: int, yes: str, no: str) -> Incidence:
        """The incidence from lines of ``width`` marks each, with or without blanks between."""
        rows = []
        for line in lines:
            row = "".join(self.lines[line - 1].split()) if line <= len(self.lines) else ""
            if len(row) != width or row.strip(yes + no):
                raise self.expected(f"a row of {width} marks, each {yes[0]!r} or {no[0]!r}", line)
            rows.append(row)
        marks = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), width)
        return Incidence.from_dense(np.isin(marks, list(yes.encode())))
