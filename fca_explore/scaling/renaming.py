"""Other names for a context's columns and attributes."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from fca_explore.core.names import Attributes, unknown
from fca_explore.scaling.context_data import ContextData
from fca_explore.scaling.scales import Scales


def renamed(context: ContextData, names: Mapping[object, object]) -> ContextData:
    if not isinstance(names, Mapping):
        raise ValueError("Expected a dict of old and new names, as in {'Q20': 'registered'}.")
    new, known = {str(old): str(name) for old, name in names.items()}, dict.fromkeys(context.names)
    for old, name in new.items():
        if old not in known:
            raise unknown("column or attribute", old, known)
        if not name.strip():
            raise ValueError(f"The new name for {old!r} is empty. Give it one.")
    result = _renamed(context, new)
    if len(set(result.names)) < len(known):
        _check_distinct(new.get(name, name) for name in known)
    return result


def _check_distinct(names: Iterable[str]) -> None:
    for name, uses in Counter(names).items():
        if uses > 1:
            raise ValueError(f"The name {name!r} would be used twice. Choose another.")


def _renamed(context: ContextData, new: dict[str, str]) -> ContextData:
    def attribute(name: str, column: str | None) -> str:
        if name not in new and column in new and name.startswith(f"{column}: "):
            return new[column] + name.removeprefix(column)
        return new.get(name, name)

    old, table, scales, whole = context.attributes, context.table, context.scales, context.whole
    names = list(map(attribute, old.all, old.columns, strict=True))
    _check_distinct(names)
    if table is not None:
        table = table.rename(columns=new)
        _check_distinct(table.columns)
        if isinstance(table.index.name, str):
            table = table.rename_axis(new.get(table.index.name, table.index.name))
    if scales is not None:
        fixed = [
            replace(s, column=new.get(c, c), attributes=(*(attribute(a, c) for a in s.attributes),))
            for c, s in scales.items()
        ]
        scales = Scales(fixed, table)
    return replace(
        context,
        attributes=Attributes(
            names, [column and new.get(column, column) for column in old.columns]
        ),
        table=table,
        scales=scales,
        whole=whole and whole._replace(context=_renamed(whole.context, new)),
    )
