"""Contexts from files."""

from numbers import Integral
from typing import Any

from fca_explore.core.names import Attributes, Names, unknown
from fca_explore.formats import catalogue
from fca_explore.formats.source import Parts, ReadOptions, Source
from fca_explore.formats.tabular.outline import KINDS
from fca_explore.formats.tabular.sheet import TypedTable
from fca_explore.scaling import contexts
from fca_explore.scaling.context_data import ContextData


def check_options(options: ReadOptions) -> None:
    if options.kind is not None and options.kind not in KINDS:
        raise unknown("kind", options.kind, KINDS)
    skip, separator = options.skip, options.separator
    one_sign = isinstance(separator, str) and len(separator) == 1 and separator not in '"\r\n\0'
    for name, right, expected in (
        ("header", isinstance(options.header, bool), "True or False (skip= leaves lines out)"),
        ("skip", isinstance(skip, Integral) and skip >= 0, "a number of lines"),
        ("separator", one_sign, "one sign, such as ';'"),
        ("decimal", options.decimal in (".", ","), "'.' or ','"),
        ("objects", isinstance(options.objects, str | bool), "a column's name, True or False"),
    ):
        if (given := getattr(options, name)) is not None and not right:
            raise ValueError(f"{name}= is {expected}, not {given!r}.")


def _context(content: catalogue.Content, source: Source) -> ContextData:
    options = source.options
    if isinstance(content, Parts):
        if options.scales is not None:
            raise source.error("it holds crosses, not values, so leave out scales=.")
        names = Names(content.objects), Attributes(content.attributes)
        return ContextData(content.incidence, *names)
    if not isinstance(content, TypedTable):
        return contexts.from_frame(content, options.scales, options.objects)
    context = contexts.scaled(content.frame, content.columns, options.scales)
    if content.plain:
        return ContextData(context.incidence, context.objects, Attributes(context.attributes.all))
    return context


def read(source: Any, format: str | None, options: ReadOptions) -> ContextData:
    check_options(options)
    file = Source.open(source, options)
    name = catalogue.detect(file) if format is None else catalogue.named(format, catalogue.READERS)
    context = _context(catalogue.READERS[name](file), file)
    file.warn(stacklevel=3)
    return context
