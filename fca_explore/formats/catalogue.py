"""The formats by name, and telling which one a file has."""

import io
import re
import zipfile
from collections.abc import Callable, Collection
from functools import partial

from fca_explore.core.baskets import collect
from fca_explore.core.names import unknown
from fca_explore.core.wording import listed
from fca_explore.formats import (
    burmeister,
    colibri,
    conexp,
    conexp_clj,
    delimited,
    excel,
    fimi,
    galicia,
    galicia_xml,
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
    "galicia-xml": galicia_xml.read,
    "con": colibri.read,
    "simple": conexp_clj.read_simple,
    "anonymous": conexp_clj.read_anonymous,
    "binary-csv": conexp_clj.read_binary,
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
    "xlsb": "xlsx",
    "xls": "xlsx",
    "ods": "xlsx",
    "colibri": "con",
    "bri": "con",
    "pq": "parquet",
    "latex": "tex",
}
_SIGNATURES = {
    "cxt": r"[Bb][ \t]*(?:\r\n?|\n)[^\r\n]*(?:\s*[\r\n][ \t]*\d+[ \t]*){2}(?:[\r\n]|$)",
    "anonymous": r"A(?:\s*[\r\n][ \t]*\d+[ \t]*){2}[\r\n]\s*[Xx.]+\s",
    "simple": r"conexp-clj simple\s",
    "galicia-xml": r"(?s)(?=<).*<Galicia_Document",
    "con": r"(?:#[^\r\n]*+\s++)*+(?:[^\r\n;:,\"]++:[^\r\n;:]*+;[ \t]*+(?:[\r\n]\s*+|$)){2}",
    "cex": r"<(\?xml|ConceptualSystem|!DOCTYPE ConceptualSystem)",
    "slf": r"(?i:\[Lattice\])\s",
    "json": r'(\[\s*)?\{\s*"',
}
_NOT_READ = {
    b"\x1f\x8b": "compressed. Unpack it, or pass gzip.open(path)",
    b"%PDF-": "a PDF. Export its table as CSV",
    b"{\\rtf": "a text document. Copy its table to a spreadsheet",
}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_DOCUMENTS = ("doc", "docx", "odt", "pages", "ppt", "pptx", "odp")
_PROGRAMS = ("py", "ipynb", "r", "js", "ts", "sh", "bat", "sql", "java", "c", "cpp", "clj", "css")
_SETTINGS = ("toml", "yaml", "yml", "ini", "cfg")


def named(name: str, known: Collection[str]) -> str:
    """The format that a name or a suffix stands for."""
    key = str(name).lower().lstrip(".")
    key = _ALIASES.get(key, key)
    if key not in known:
        raise ValueError(f"{unknown('format', name, known)} The formats are {listed(known)}.")
    return key


def _check_workbook(source: Source, suffix: str) -> None:
    """Archives and Office's old container hold much else besides workbooks."""
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            folders = {name.partition("/")[0] for name in archive.namelist()}
    except zipfile.BadZipFile, ValueError, NotImplementedError:
        folders = set()
    if "xl" in folders:
        return
    if suffix in _DOCUMENTS or folders & {"word", "ppt"}:
        raise source.error("this is a text document or slides. Copy its table to a spreadsheet.")
    if suffix == "fca":
        raise source.error("read_context does not read .fca files. Open it with fca.load_lattice.")
    if suffix == "numbers":
        raise source.error("read_context does not read .numbers files. Save it as .xlsx or CSV.")
    if suffix == "zip" or (folders and "content.xml" not in folders and suffix != "xlsx"):
        raise source.error("this is an archive. Unpack it first.")


def detect(source: Source) -> str:
    """The content decides where it can, since suffixes mislead."""
    data, suffix = source.data, source.suffix.lstrip(".")
    by_suffix = _ALIASES.get(suffix, suffix)
    if data.startswith((b"PK\3\4", _OLD_OFFICE)):
        _check_workbook(source, suffix)
        return "xlsx"
    if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
        return "parquet"
    for start, advice in _NOT_READ.items():
        if data.startswith(start):
            raise source.error(f"this is {advice}.")
    if suffix == "xls":  # many programs give text this name, so that Excel opens it
        by_suffix = ""
    if by_suffix in ("xlsx", "parquet"):
        return by_suffix
    if suffix in _PROGRAMS + _SETTINGS:
        message = (
            f"a .{suffix} file holds a program or settings. If it is a table, pass format='csv'."
        )
        raise source.error(message, option="format")
    head = source.utf8[:4096].decode(errors="ignore").lstrip()
    if re.match(r'"?binary CSV"?[,; \t]*[\r\n]', head):
        return "binary-csv"
    if suffix == "csc" or re.search(r"(?m)^FORMAL_CONTEXT\s", head):
        raise source.error("ConScript (.csc) is not read. Export the context as Burmeister's .cxt.")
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
