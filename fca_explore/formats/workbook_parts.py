"""What a workbook's XML shows before its cells are loaded, and what calamine does not tell."""

import io
import posixpath
import re
import zipfile
from typing import NamedTuple

lazy from defusedxml.ElementTree import fromstring

from fca_explore.formats.source import Source

MAX_UNPACKED_BYTES = 2 << 30
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_LETTERS = re.compile(rb' r="([A-Z]{1,3})\d+"[^>]*+(?<!/)>')
_LAST_ROW = re.compile(rb'(?s).* r="[A-Z]{1,3}(\d+)"[^>]*+(?<!/)>')
_UNSTORED = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^>]*t="str")[^>]*+><f\b[^>]*+>(?:[^<]*+</f>)?(?:<v ?/>|<v></v>)?</c>'
)


class Extent(NamedTuple):
    n_rows: int = 0
    n_columns: int = 0
    unstored: tuple[tuple[int, int], ...] = ()
    """The row and column, from 0, of each formula without a stored value."""


def _place(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**i for i, letter in enumerate(reversed(letters))) - 1


def check_size(source: Source) -> None:
    if zipfile.is_zipfile(content := io.BytesIO(source.data)):
        with zipfile.ZipFile(content) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                message = "it unpacks to more than the limit of 2 GiB. Save the sheet as CSV."
                raise source.beyond_limit(message)


def _sheet_xml(archive: zipfile.ZipFile, title: str) -> bytes:
    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    sheet = next(sheet for sheet in sheets if sheet.get("name") == title)
    key = next(value for name, value in sheet.items() if name.endswith("}id"))
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(link.get("Target") for link in links if link.get("Id") == key)
    return archive.read(posixpath.join("/xl", target).lstrip("/"))


def extent(source: Source, title: str) -> Extent:
    """Of an .xlsx sheet. calamine allocates the whole rectangle, even for two far corners."""
    if not source.data.startswith(b"PK"):
        return Extent()
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return Extent()
        xml = _sheet_xml(archive, title)
    if not (last := _LAST_ROW.match(xml)):
        return Extent()
    formulas = _UNSTORED.findall(xml) if b"<f" in xml else ()
    unstored = tuple((int(row) - 1, _place(letters)) for letters, row in formulas)
    return Extent(int(last[1]), max(map(_place, set(_LETTERS.findall(xml)))) + 1, unstored)


def ods_merges(source: Source, title: str) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    """The first and last row and column of each merged cell in an .ods sheet."""
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        xml = archive.read("content.xml")
    if b"-spanned" not in xml:
        return []
    tables = fromstring(xml).iterfind(f".//{_ODS}table")
    merges, top = [], 0
    for row in next(t for t in tables if t.get(f"{_ODS}name") == title).iter(f"{_ODS}table-row"):
        left = 0
        for cell in row:
            down, across = (
                int(cell.get(f"{_ODS}number-{w}-spanned", 1)) for w in ("rows", "columns")
            )
            if down * across > 1:
                merges.append(((top, left), (top + down - 1, left + across - 1)))
            left += int(cell.get(f"{_ODS}number-columns-repeated", 1))
        top += int(row.get(f"{_ODS}number-rows-repeated", 1))
    return merges
