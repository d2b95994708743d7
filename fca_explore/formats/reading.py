"""Contexts from files."""

from dataclasses import dataclass, fields, replace
from numbers import Integral
from typing import Any

from fca_explore.core.names import Attributes, Names, unknown
from fca_explore.formats import catalogue
from fca_explore.formats.source import Parts, ReadingError, ReadOptions, Source
from fca_explore.formats.tabular import frames, shaping
from fca_explore.formats.tabular.kind import KINDS
from fca_explore.scaling.context_data import ContextData
from fca_explore.scaling.tables import is_table


@dataclass(frozen=True)
class Preview:
    """What reading decided, as far as it came. ``error`` is what stopped it, if anything did."""

    rows: tuple[tuple[str, ...], ...] = ()
    """The first rows as they stand, with titles and header."""
    sheets: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    """The input's columns, as ``objects=``, ``items=``, ``weights=`` and ``missing=`` name them."""
    format: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    kind: str | None = None
    objects: str | None = None
    items: str | None = None
    weights: str | None = None
    likely_weights: str | None = None
    error: ValueError | None = None


def check_options(options: ReadOptions) -> None:
    if options.kind is not None and options.kind not in KINDS:
        raise ReadingError(str(unknown("kind", options.kind, KINDS)), "kind")
    if options.items is not None and options.kind not in (None, "pairs"):
        raise ReadingError(f"items= reads order lines, so leave out kind={options.kind!r}.", "kind")
    skip, footer, separator = options.skip, options.footer, options.separator
    one_sign = isinstance(separator, str) and len(separator) == 1 and separator not in '"\r\n\0'
    for name, right, expected in (
        ("header", isinstance(options.header, bool), "True or False (skip= leaves lines out)"),
        ("skip", isinstance(skip, Integral) and skip >= 0, "a number of lines"),
        ("footer", isinstance(footer, Integral) and footer >= 0, "a number of rows"),
        ("separator", one_sign, "one sign, such as ';'"),
        ("decimal", options.decimal in (".", ","), "'.' or ','"),
        ("objects", isinstance(options.objects, str | bool), "a column's name, True or False"),
        ("items", isinstance(options.items, str), "a column's name"),
        ("weights", isinstance(options.weights, str), "a column's name"),
    ):
        if (given := getattr(options, name)) is not None and not right:
            raise ReadingError(f"{name}= is {expected}, not {given!r}.", name)


def _context(content: catalogue.Content, source: Source) -> ContextData:
    if not isinstance(content, Parts):
        return shaping.context(source, content)
    for option in ("scales", "items", "weights", "missing"):
        if getattr(source.options, option) is not None:
            raise source.error(
                f"it holds crosses, not values, so leave out {option}=.", option=option
            )
    return ContextData(content.incidence, Names(content.objects), Attributes(content.attributes))


def _content(file: Source, format: str | None) -> catalogue.Content:
    name = catalogue.detect(file) if format is None else catalogue.named(format, catalogue.READERS)
    file.decide(format=name)
    return catalogue.READERS[name](file)


def _finished(content: catalogue.Content, source: Source) -> ContextData:
    context = _context(content, source)
    source.warn(stacklevel=4)
    return replace(context, notes=source.told())


def read(source: Any, format: str | None, options: ReadOptions) -> ContextData:
    check_options(options)
    file = Source.open(source, options)
    return _finished(_content(file, format), file)


def from_frame(frame: object, options: ReadOptions) -> ContextData:
    labelled = {name: getattr(options, name) for name in ("objects", "items", "weights")}
    texts: dict[str, Any] = {
        n: str(h) for n, h in labelled.items() if not isinstance(h, bool | None)
    }
    options = replace(options, **texts)  # a frame's headers may be numbers
    check_options(options)
    if options.kind not in (None, "table", "pairs"):
        raise ReadingError("For a DataFrame, kind= is 'table' or 'pairs'.", "kind")
    source = Source("", b"", options)
    return _finished(frames.read(source, frame), source)


def preview(source: Any, format: str | None, options: ReadOptions) -> Preview:
    file = Source("", b"", options) if is_table(source) else Source.open(source, options)
    file.is_previewed = True
    try:
        check_options(options)
        _context(frames.read(file, source) if is_table(source) else _content(file, format), file)
    except ValueError as error:
        file.decide(error=error)
    known = (field.name for field in fields(Preview))
    return Preview(**{name: file.decided[name] for name in known if name in file.decided})
