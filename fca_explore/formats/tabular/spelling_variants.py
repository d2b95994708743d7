"""Words that are spelled in several ways."""

import unicodedata
from collections.abc import Collection, Iterable, Sequence

import numpy as np
import pandas as pd
from numpy import ndarray

from fca_explore.core.incidence import Incidence
from fca_explore.formats.source import Parts, Source, quoted

_SHORT = 2


def usual_spellings(
    texts: Sequence[str], counts: ndarray, preferred: Collection[str] = ()
) -> dict[str, str]:
    """For words that differ only in case, the commonest spelling. Short codes stay apart."""
    if not preferred and len({text.lower() for text in texts}) == len(texts):
        return {}
    usual = {text.lower(): text for text in preferred}
    for place in np.lexsort((np.array(texts, object), -counts)).tolist():
        usual.setdefault(texts[place].lower(), texts[place])
    return {
        text: usual[text.lower()]
        for text in texts
        if text != usual[text.lower()] and text not in preferred and _is_word(text)
    }


def _is_word(text: str) -> bool:
    return len(text) > _SHORT and (" " in text or not any(map(str.isdigit, text)))


def plain(text: str) -> str:
    """Without letter case, letter width and a final period."""
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".")


def lookalikes(texts: Iterable[str]) -> tuple[str, str] | None:
    """Two texts that differ only in letter case, letter width or a final period."""
    seen: dict[str, str] = {}
    for text in texts:
        if (key := plain(text)) and seen.setdefault(key, text) != text:
            return seen[key], text
    return None


def with_one_spelling(source: Source, parts: Parts) -> Parts:
    """Items that differ only in case as one attribute, unless the kind was given."""
    names, incidence = list(parts.attributes), parts.incidence
    if source.options.kind is None and (usual := usual_spellings(names, incidence.counts)):
        rare, common = next(iter(usual.items()))
        source.record(
            f"items that differ only in case are one, as {quoted(rare)} and {quoted(common)}. "
            f"kind={source.decided['kind']!r} keeps them apart."
        )
        codes, merged = pd.factorize(np.array([usual.get(name, name) for name in names], object))
        owners = np.repeat(np.arange(incidence.n_objects), np.diff(incidence.indptr))
        names = merged.tolist()
        shape = incidence.n_objects, len(names)
        incidence = Incidence.from_pairs(owners, codes[incidence.indices], shape)
    if pair := lookalikes(names):
        note_lookalikes(source, pair, "attributes")
    return Parts(incidence, parts.objects, names)


def note_lookalikes(
    source: Source, pair: tuple[str, str], what: str, line: int | None = None
) -> None:
    """Short codes often differ by case on purpose, so they get no warning."""
    tell = source.note if len(pair[0]) > _SHORT else source.record
    both = f"{quoted(pair[0])} and {quoted(pair[1])}"
    tell(f"{both} stay two {what}. If they are one, spell them alike.", line)
