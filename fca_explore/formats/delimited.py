"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

lazy import pyarrow as pa
lazy import pyarrow.compute as pc
lazy from pyarrow import csv as arrow

from fca_explore.core.values import tidy
from fca_explore.formats.source import Parts, Source
from fca_explore.formats.tabular.grid import ASCII_PADDING, Grid, Row
from fca_explore.formats.tabular.lists import are_lists
from fca_explore.formats.text_cells import defused, restored

_SEPARATORS = "\t;,|"
_HEAD_BYTES = 1 << 16
_LARGE_BYTES = 1 << 17
_BLOCK_BYTES = 1 << 20  # fits a cache
_COLUMN_BYTES = 1 << 13  # of a block at least, since each piece of a column has a fixed cost
_END = "\ue000"  # a private-use sign that goes after the last line, to show an unclosed quote
_DECORATION = re.compile(r"```\w*|sep=.?|\|?( *:?-{3,}:? *\|)+ *(:?-{3,}:?)?")


def _are_word_lists(source: Source, lines: list[str]) -> bool:
    """Baskets parted by blanks, unlike one column of phrases under a header."""
    rows = [line.split() for line in lines]
    if len(rows) < 2 or not are_lists(rows):
        return False
    if any(word in row for row in rows[1:] for word in rows[0]):
        return True
    if len(rows[0]) > 1 and source.options.kind is None:
        source.note("it is read as one column. For baskets pass kind='baskets', separator=' '.")
    return False


def _separator(source: Source) -> str:
    """The sign that splits the most lines, and the most of them alike."""
    head = source.utf8[:_HEAD_BYTES].decode(errors="ignore")
    if told := re.match(r'"?sep=(.)"?[\r\n]', head):
        return told[1]
    lines = [line for line in re.sub(r'"[^"]*"', "q", head).splitlines() if line.strip()]
    lines = [line for line in lines[source.options.skip :][:200] if not line.startswith("# ")]

    def score(sign: str) -> tuple[int, int]:
        counts = Counter(line.count(sign) for line in lines if sign in line)
        return counts.total(), max(counts.values(), default=0)

    best = max(_SEPARATORS, key=score)
    decimals = all(re.fullmatch(r"-?\d+(,\d+)?", line.strip()) for line in lines[1:])
    if score(best)[0] and best == "," and decimals and not re.search(r"[,\d]", lines[0]):
        # One column with decimal commas, unless it is names and marks under a short header.
        return "," if all(line.rstrip().endswith((",0", ",1")) for line in lines[1:]) else ";"
    if score(best)[0]:
        return best
    if re.fullmatch(r"[\d\s]*", head) and any(" " in line.strip() for line in lines):
        return " "
    if _are_word_lists(source, lines):
        return " "
    widths = {len(line.split()) for line in lines[1:]}
    aligned = len(widths) == 1 and min(widths) > 1 and len(lines[0].split()) + 1 >= min(widths)
    return " " if aligned and source.suffix not in (".csv", ".tsv") else ","


class Delimited(Grid):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.separator = source.options.separator or _separator(source)
        source.decide(separator=self.separator)

    def _lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self.source.utf8), "utf-8", newline="")

    def rows(self) -> Iterator[Row]:
        lines = chain(self._lines(), [_END])
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        line, held = 1, None
        try:
            for cells in reader:
                if held and not self._is_decoration(held[1]):
                    yield held
                held, line = (line, cells), reader.line_num + 1
        except csv.Error:
            limit = f"{csv.field_size_limit():,} characters"
            message = f"a cell is longer than the limit of {limit}. Is a quote not closed?"
            raise self.source.error(message, line) from None
        if held and held[1] != [_END]:
            raise self.source.error('expected a closing quote (") for the one here.', held[0])

    def _is_decoration(self, cells: list[str]) -> bool:
        """Excel's ``sep=`` line, and the fences and rules of Markdown."""
        if not cells or not (self.separator == "|" or cells[0].startswith(("`", "sep="))):
            return False
        return bool(_DECORATION.fullmatch(self.separator.join(cells).strip()))

    def name(self, cell: str) -> str:
        return restored(tidy(cell))

    def columns(self, line: int, width: int) -> list[pa.ChunkedArray]:
        large = len(self.source.utf8) >= _LARGE_BYTES
        return (large and self._regular_columns(line, width)) or super().columns(line, width)

    def _regular_columns(self, line: int, width: int) -> list[pa.ChunkedArray] | None:
        """Arrow's parser is many times faster, but takes only rows of equal length."""
        data, sign = self.source.utf8, self.separator
        has_quotes = b'"' in data
        if sign == " " or not sign.isascii():
            return None
        if has_quotes and (data.count(b'"') % 2 or f'{sign} "'.encode() in data):
            return None
        start = sum(len(text.encode()) for text in islice(self._lines(), line - 1))
        names = [str(place) for place in range(width)]
        block_size = min(max(_BLOCK_BYTES, _COLUMN_BYTES * width), 1 << 30)
        try:
            table = arrow.read_csv(
                pa.BufferReader(pa.py_buffer(data)[start:]),
                arrow.ReadOptions(column_names=names, block_size=block_size),
                arrow.ParseOptions(delimiter=sign, newlines_in_values=has_quotes),
                arrow.ConvertOptions(
                    check_utf8=False, column_types=dict.fromkeys(names, pa.large_string())
                ),
            )
        except pa.ArrowInvalid:
            return None
        blank = None
        for column in table.columns:
            empty = pc.equal(pc.ascii_ltrim(column, ASCII_PADDING), "")
            blank = empty if blank is None else pc.and_(blank, empty)
            if not pc.any(blank).as_py():
                return table.columns
        if width > 1:
            self.source.note_blanks(line, pc.sum(blank).as_py())
        return table.filter(pc.invert(blank)).columns


def _cell(name: str) -> str:
    text = defused(name)
    if not text or re.search(r'[\t;,|"\r\n]', text):
        return '"' + text.replace('"', '""') + '"'
    return text


def write(parts: Parts, separator: str = ",") -> bytes:
    lines = [separator.join(["" if parts.attributes else "name", *map(_cell, parts.attributes)])]
    lines += [separator.join([_cell(name), *marks]) for name, marks in parts.marks("1", "0")]
    text = "\n".join(lines) + "\n"
    # Without a byte-order mark Excel takes UTF-8 for the system's code page.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")
