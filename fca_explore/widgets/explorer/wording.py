"""What the explorer shows, in words."""

import re
from difflib import get_close_matches
from itertools import islice

from fca_explore.core.wording import plural
from fca_explore.widgets.explorer.settings import Settings
from fca_explore.widgets.explorer.state import ExplorerState
from fca_explore.widgets.markup import percent

_SUGGEST_AMONG = 5000


def summary(state: ExplorerState) -> str:
    picture = state.picture
    size = len(picture.lattice) if picture.lattice is not None else state.lattices.limit
    more = "More than " if picture.lattice is None else ""
    return f"{more}{plural(size, 'concept')} of {plural(picture.drawn.n_objects, 'object')}."


def _no_objects(settings: Settings) -> str:
    if not settings.restriction.selects:
        return "The data have no rows."
    values = [name.partition(": ")[2] for name in islice(settings.data.attributes, _SUGGEST_AMONG)]
    for _, typed in re.findall(r"""(['"])(.+?)\1""", settings.where):
        if typed not in values and (near := get_close_matches(typed, values, n=1, cutoff=0.75)):
            return f"No object is selected. Did you mean {near[0]!r}?"
    return "No object is selected."


def _classes(state: ExplorerState) -> str:
    picture = state.picture
    if picture.method != "draw_classes":
        if state.settings.restriction.selects:
            return "Without the objects at hand, only a projection shows classes."
        return "Classes appear once you drop attributes or select objects."
    representatives = picture.drawn.representatives
    new = 0 if representatives is None else int((representatives < 0).sum())
    before = f"{'top ' * picture.cut}{plural(len(picture.diagram.lattice), 'concept')}"
    classes = plural(len(picture.drawn) - new, "class")
    return f"Shown: the {before} before, in {classes}{f'; {new:,} more are new' * bool(new)}."


def remark(state: ExplorerState) -> str:
    """Why the picture may not be what the user expects."""
    settings, picture, drawn = state.settings, state.picture, state.picture.drawn
    if not drawn.n_objects:
        return _no_objects(settings)
    if not settings.data.attributes and getattr(settings.data, "scales", None):
        return "No column gives an attribute. Choose their scales in the Data tab."
    if not drawn.attributes:
        return "With no attribute, all objects are alike."
    if settings.view == "classes":
        return _classes(state)
    if settings.view == "neighbourhood":
        reach = f", down to {percent(drawn.minsupp)}" if picture.cut else ""
        return f"Double-click a concept to walk there{reach}."
    if picture.cut:
        return f"Shown: the top {len(drawn):,}, with support from {percent(drawn.minsupp)}."
    if len(drawn) == 1 and settings.minsupp:
        counts = state.lattices.data(settings.restriction).attribute_counts
        if len(rest := counts[counts < drawn.n_objects]):
            best = rest.max() / drawn.n_objects
            reach = percent(int(100 * best) / 100 or best)
            return f"The best attribute, {rest.idxmax()}, reaches {reach}. Lower the support."
    return ""
