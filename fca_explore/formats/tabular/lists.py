"""Cells that list several items, as ``Bus, Bike`` and ``1,3`` do."""

import re
from collections.abc import Collection, Iterable, Sequence

from fca_explore.core.values import MARKS

_OUTSIDE_BRACKETS = r"(?![^()\[\]]*[)\]])"
_COMMA = rf"(?:,(?!\d{{3}})|(?<!\d),){_OUTSIDE_BRACKETS}\s*+"
_CODES = re.compile(r"[1-9]\d?(, ?[1-9]\d?)*")


def are_lists(cells: Iterable[Sequence[str]]) -> bool:
    """Whether the parts are items, which stand alone or change places, unlike town and country."""
    cells = {tuple(cell) for cell in cells if cell}
    several = [cell for cell in cells if len(cell) > 1]
    moving = {cell[0] for cell in several} & {part for cell in several for part in cell[1:]}
    free = moving | {cell[0] for cell in cells if len(cell) == 1}
    parts = [part for cell in several for part in cell]
    excess = 2 * sum(part in free for part in parts) - len(parts)
    return excess > 0 or (excess == 0 and bool(moving))


def code_lists(texts: Collection[str], beyond_doubt: bool) -> list[tuple[str, ...]] | None:
    """Each text's codes, if they are not decimals. ``1,2`` alone is ``beyond_doubt`` a number."""
    if not all(_CODES.fullmatch(text) for text in texts if text):
        return None
    cells = [tuple(re.findall(r"\d+", text)) for text in texts]
    if any(len(cell) > 2 for cell in cells) or any(" " in text for text in texts):
        return cells if all(len(set(cell)) == len(cell) for cell in cells) else None
    ascending = all(int(cell[0]) < int(cell[1]) for cell in cells if len(cell) > 1)
    n_several = sum(len(cell) > 1 for cell in cells)
    return cells if not beyond_doubt and ascending and n_several > 1 and are_lists(cells) else None


def option_lists(texts: Collection[str], announced: bool) -> list[tuple[str, ...]] | None:
    """Each text's options between commas, if they are lists or ``announced`` as such."""
    if not any("," in text for text in texts):
        return None
    # Among options with capitals, a small letter goes on with the same one.
    capitals = not any(text[:1].islower() for text in texts)
    comma = re.compile(_COMMA + ("(?![a-z])" if capitals else ""))
    cells = [tuple(filter(None, map(str.strip, comma.split(text)))) for text in texts]
    if announced and any(len(cell) > 1 for cell in cells):
        return cells
    firsts = (cell[0] for cell in cells if len(cell) > 1)
    answers = any(first.casefold() in MARKS and not first.isdigit() for first in firsts)
    return cells if not answers and are_lists(cells) else None
