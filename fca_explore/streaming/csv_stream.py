"""CSV files as a stream: their columns, types and notes, as ``read_context`` would find them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from fca_explore.core.values import MARKS, label, tidy
from fca_explore.formats.source import ReadOptions, Source
from fca_explore.formats.tabular import order_lines, shaping, sheet, surveys, vocabulary
from fca_explore.formats.tabular.cell_types import Typist
from fca_explore.scaling.column import Column
from fca_explore.scaling.profile import MANY
from fca_explore.scaling.scales import Scales
from fca_explore.streaming.csv_file import Cells, CsvFile
from fca_explore.streaming.csv_types import ColumnTyping, as_words
from fca_explore.streaming.stream import Batch, FileStream, Loaders, Miscounted


class CsvStream(FileStream):
    """Until ``settle_types``, every cell is text."""

    typed = False

    def __init__(self, files: list[Path], options: ReadOptions) -> None:
        super().__init__(files)
        self._options = options
        self._told: tuple[str, ...] = ()
        self._texts: dict[str, pd.Index] = {}
        self._wordy: set[str] = set()
        self._first = first = CsvFile(files[0], options)
        self._typist = Typist(first.grid, first.outline)
        self._typing = {
            header: ColumnTyping(self._typist, header, place, first.head_cells[header])
            for header, place in first.places.items()
        }
        self.source = source = first.grid.source
        head = {header: as_words(cells) for header, cells in first.head_cells.items()}
        if isinstance(options.missing, Mapping):
            for header in options.missing:
                source.check_column(header, head, "missing")
        self._parts = surveys.regrouped(source, head)
        self.columns = tuple(self._parts)
        cells = {header: head[header] for header, parts in self._parts.items() if not parts}
        # A column that is empty so far may fill up later, so only free texts are known by now.
        self.unscaled = {
            h: why
            for h, why in surveys.unscaled(source, cells).items()
            if vocabulary.asks_for_text(h)
        }

    def expects_numbers(self, header: str) -> bool:
        is_open = not self._parts[header] and header not in self._wordy
        return is_open and self._typing[header].looks_numeric

    def _column(self, cells: Cells, header: str) -> Column:
        if not (parts := self._parts[header]):
            return self._typing[header].read(cells[header])
        options = {part: as_words(cells[part]) for part in parts}
        for part, column in options.items():
            if not surveys.only_ticks(column, parts[part]):
                raise self.source.error(
                    f"the column {part!r} ticks an option in its first rows, and has other values "
                    f"later. Pass scales={{{part!r}: 'nominal'}}.",
                    option="scales",
                )
        return surveys.answers(header, parts, options)

    def _loaders(self, columns: Sequence[str]) -> Loaders:
        def load(parse: Callable[[], Cells]) -> Batch:
            cells = parse()
            return Batch(len(next(iter(cells.values()))), partial(self._column, cells))

        self.check_unchanged()
        for path in self.files:
            file = (
                self._first if path == self.files[0] else CsvFile(path, self._options, self.source)
            )
            differing = file.places.keys() ^ self._first.places.keys()
            self.check_columns(path, tuple(differing.symmetric_difference(self.columns)))
            yield from (partial(load, parse) for parse in file.parsers())

    def settle_types(
        self, counts: dict[str, pd.Series], crowded: Mapping[str, pd.Series | None]
    ) -> dict[str, pd.Series]:
        hoped = {
            c: seen for c, seen in crowded.items() if seen is not None and self.expects_numbers(c)
        }
        if words := [c for c, seen in hoped.items() if self._typing[c].holds_words(seen)]:
            self._wordy.update(words)
            raise Miscounted(*words)
        texts = {header: found for header, found in counts.items() if not self._parts[header]}
        self._texts = {header: found.index for header, found in counts.items()}
        for header, found in texts.items():
            seen = crowded.get(header)
            self._typist.gap_words |= self._typing[header].gap_words(
                found if seen is None else seen
            )
        settled = {
            header: self._typing[header].settle(self._typist, found, crowded.get(header))
            if header in texts
            else found
            for header, found in counts.items()
            if header not in self._first.optional or any(map(tidy, found.index))
        }
        first = next(iter(settled), "")
        owner = self._options.objects if isinstance(self._options.objects, str) else first
        if owner in crowded or (owner in settled and settled[owner].max() == 1):
            cells = {header: found for header, found in settled.items() if header != owner}
            order_lines.refuse_counts(self.source, owner, cells, self.n_rows or 0, False)
        return settled

    def _few_texts(self, header: str) -> set[str]:
        return {tidy(label(value)) for value in self._texts[header][: MANY + 1]}

    def _are_crosses(self, headers: Iterable[str]) -> bool:
        texts: set[str] = set()
        for header in headers:
            texts |= self._few_texts(header)
            if not all(not text or text.casefold() in MARKS for text in texts):
                return False
        return bool(texts) and sheet.are_crosses(texts)

    def crosses(self, columns: dict[str, Column]) -> Collection[str]:
        """Marks are judged together here: beside columns of T and F, one of only F says no."""
        first, *rest = columns
        options = self._options
        if options.scales is not None or options.kind == "table" or not self._are_crosses(rest):
            return ()
        marks = [first, *rest] if first and self._are_crosses([first]) else rest
        few = {header: columns[header] for header in [first, *rest[:2]]}
        found = sheet.find_names(self._first.grid, self._first.outline.kind, few, set(marks))
        if found == first:
            return rest
        return marks if found is None and first in marks else ()

    def naming(self, columns: dict[str, Column], scales: Mapping[str, object] | None) -> str | None:
        marks = {header for header, column in columns.items() if header and column.holds_marks}
        found = sheet.find_names(self._first.grid, self._first.outline.kind, columns, marks)
        if found is not None:
            self.source.named_by(found)
        return found

    def gathered(self) -> Source:
        """The file with all that was decided of it."""
        return replace(
            self.source, decided=self.source.decided | {"encoding": self._options.encoding}
        )

    def conclude(self, scales: Scales) -> None:
        for header in self.columns:
            if header in scales or header == self._options.weights:
                continue
            is_empty = header in self._first.optional and not any(self._few_texts(header))
            if not is_empty and header != self.source.decided.get("objects"):
                self.source.named_by(header)
        self._told = shaping.told(self.gathered(), scales, self.unscaled)

    @property
    def notes(self) -> tuple[str, ...]:
        return self._told

    def warn(self, stacklevel: int) -> None:
        self.gathered().warn(stacklevel + 1)
