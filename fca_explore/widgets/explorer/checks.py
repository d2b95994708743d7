"""What the user gives for a setting, in its one normal form, or else an error."""

from numbers import Integral, Real
from typing import Any

from fca_explore.core.conditions import Variables, with_values
from fca_explore.core.names import unknown
from fca_explore.core.threshold import fraction
from fca_explore.widgets.explorer.settings import Explorable
from fca_explore.widgets.explorer.views import CHOICES, VIEWS


def checked(name: str, value: Any, data: Explorable, variables: Variables) -> Any:
    if name == "view" and value not in tuple(VIEWS):
        raise unknown("view", value, VIEWS)
    if name == "concepts" and value not in tuple(CHOICES):
        raise unknown("choice of concepts", value, CHOICES)
    if name == "where":
        if not isinstance(value, str | None):
            raise ValueError(f'A condition is text such as "age > 30", not {value!r}.')
        return with_values(value or "", variables).strip()
    if name == "target":
        return _target(value, data, variables)
    if name == "k":
        if isinstance(value, bool) or not isinstance(value, Integral) or value < 1:
            raise ValueError(f"k, the number of findings, is 1 or more, not {value!r}.")
        return int(value)
    if name == "minlift" and value is not None:
        if not isinstance(value, Real) or not float(value) >= 0:
            raise ValueError(f"minlift is a number such as 1.2, or None, not {value!r}.")
        return float(value)
    if name in ("minsupp", "minconf") and value is not None:
        return float(fraction(value, name))
    if name == "inner" and isinstance(value, Real):
        return float(fraction(value, name))
    if name in ("having", "centre"):
        return _named(data, () if value is None else value, {})
    if name in ("attributes", "inner") and value is not None:
        names = _named(data, value, data.columns)
        return None if name == "attributes" and len(names) == len(data.attributes) else names
    return value


def _target(given: object, data: Explorable, variables: Variables) -> str | None:
    if not isinstance(given, str | None):
        raise ValueError(f"A target is a column, an attribute or a condition, not {given!r:.60}.")
    if given in (*data.attributes, *(getattr(data, "scales", None) or ())):
        return given  # a name may hold an @, or end in a blank
    return with_values(given or "", variables).strip() or None


def _named(data: Explorable, given: Any, columns: dict[str, tuple[str, ...]]) -> tuple[str, ...]:
    """Attributes in the context's order; a column stands for all of its own."""
    attributes, chosen = set(data.attributes), set[str]()
    for name in map(str, [given] if isinstance(given, str | Real) else given):
        if name not in attributes and name not in columns:
            if name in (getattr(data, "scales", None) or ()):
                raise ValueError(
                    f"The column {name!r} is no attribute itself. Name one of its attributes or, "
                    "if it has none, give it a scale in the Data tab."
                )
            raise unknown("attribute", name, [*columns, *data.attributes])
        chosen.update([name] if name in attributes else columns[name])
    return tuple(name for name in data.attributes if name in chosen)
