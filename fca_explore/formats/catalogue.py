"""The formats by name, and telling which one a file has."""

import re
from collections.abc import Callable, Collection
from functools import partial

from fca_explore.core.baskets import collect
from fca_explore.core.names import unknown
from fca_explore.core.wording import listed
from fca_explore.formats import (
    burmeister,
    conexp,
    delimited,
    excel,
    fimi,
    galicia,
    json_context,
    latex,
    oal,
    parquet,
)
from fca_explore.formats.source import Parts, Source
from fca_explore.formats.tabular import frames, sheet
from fca_explore.formats.tabular.table import Table

type Content = Parts | Table


def _parquet(source: Source) -> Content:
    if source.options.kind == "baskets":
        source.decide(kind="baskets")
        incidence, items = collect(parquet.baskets(source))
        return Parts(incidence, range(incidence.n_objects), items)
    return frames.read(source, parquet.read(source))


READERS: dict[str, Callable[[Source], Content]] = {
    "cxt": burmeister.read,
    "cex": conexp.read,
    "oal": oal.read,
    "slf": galicia.read,
    "fimi": fimi.read,
    "json": json_context.read,
    "csv": lambda source: sheet.read(delimited.Delimited(source)),
    "xlsx": lambda source: sheet.read(excel.Worksheet(source)),
    "parquet": _parquet,
}
WRITERS: dict[str, Callable[[Parts], bytes]] = {
    "cxt": burmeister.write,
    "cex": conexp.write,
    "fimi": fimi.write,
    "json": json_context.write,
    "csv": delimited.write,
    "tsv": partial(delimited.write, separator="\t"),
    "xlsx": excel.write,
    "tex": latex.write,
}
READERS["tsv"] = READERS["csv"]
_ALIASES = {
    "ctx": "cxt",
    "burmeister": "cxt",
    "conexp": "cex",
    "galicia": "slf",
    "dat": "fimi",
    "excel": "xlsx",
    "xlsm": "xlsx",
    "pq": "parquet",
    "latex": "tex",
}
_SIGNATURES = {
    "cxt": r"[Bb][ \t]*(?:\r\n?|\n)[^\r\n]*(?:\s*[\r\n][ \t]*\d+[ \t]*){2}(?:[\r\n]|$)",
    "cex": r"<(\?xml|ConceptualSystem|!DOCTYPE ConceptualSystem)",
    "slf": r"(?i:\[Lattice\])\s",
    "json": r'(\[\s*)?\{\s*"',
}
_NOT_READ = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Excel file. Save it as .xlsx or CSV",
    b"\x1f\x8b": "compressed. Unpack it, or pass gzip.open(path)",
    b"%PDF-": "a PDF. Export its table as CSV",
    b"\x89PNG": "a picture. Export the table as CSV",
}


def named(name: str, known: Collection[str]) -> str:
    """The format that a name or a suffix stands for."""
    key = str(name).lower().lstrip(".")
    key = _ALIASES.get(key, key)
    if key not in known:
        raise ValueError(f"{unknown('format', name, known)} The formats are {listed(known)}.")
    return key


def detect(source: Source) -> str:
    """The content decides where it can, since suffixes mislead."""
    data, suffix = source.data, source.suffix.lstrip(".")
    by_suffix = _ALIASES.get(suffix, suffix)
    if data.startswith(b"PK\3\4"):
        if suffix in ("fca", "ods", "zip", "numbers"):
            ways = {"fca": "Open it with fca.load_lattice.", "zip": "Unpack it first."}
            advice = ways.get(suffix, "Save it as .xlsx or CSV.")
            raise source.error(f"read_context does not read .{suffix} files. {advice}")
        return "xlsx"
    if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
        return "parquet"
    for start, advice in _NOT_READ.items():
        if data.startswith(start):
            raise source.error(f"this is {advice}.")
    if by_suffix in ("xlsx", "parquet"):
        return by_suffix
    head = source.utf8[:4096].decode(errors="ignore").lstrip()
    for name, signature in _SIGNATURES.items():
        if re.match(signature, head) and by_suffix not in ("csv", "tsv", "oal"):
            return name
    if by_suffix == "tex" or re.match(r"(?i)<(!doctype html|html)", head):
        raise source.error("LaTeX and HTML are not read. Save the table as CSV.")
    if source.options.kind or source.options.separator:
        return by_suffix if by_suffix in READERS and by_suffix != "fimi" else "csv"
    if by_suffix in READERS:
        return by_suffix
    return "fimi" if re.fullmatch(r"[\d \r\n]*\d \s*\d[\d \r\n]*", head) else "csv"
