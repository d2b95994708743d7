"""The files that a scan reads."""

import glob
import os
from pathlib import Path
from typing import Any

from fca_explore.streaming.stream import Stream


def _matches(source: Any) -> list[Path]:
    if not isinstance(source, str | os.PathLike):
        raise ValueError(
            "fca.scan takes a path, a pattern, a folder, a list of those, or a Dask DataFrame, "
            f"not a {type(source).__name__}. For a table in memory use Context.from_dataframe."
        )
    path = Path(source).expanduser()
    if path.is_dir():
        # Writers keep their own notes beside the data, as in _SUCCESS and .part-0.crc.
        inside = (file.relative_to(path) for file in path.rglob("*") if file.is_file())
        found = [path / file for file in inside if not any(p[0] in "._" for p in file.parts)]
    elif path.exists():
        found = [path]
    else:
        named = glob.glob(str(path), recursive=True)  # noqa: PTH207, as the pattern may be absolute
        found = [file for file in map(Path, named) if file.is_file()]
    if not found:
        raise ValueError(f"There is no file at {str(source)!r}. Check the path or the pattern.")
    return sorted(file.absolute() for file in found)


def find_files(sources: Any) -> list[Path]:
    """The files for a path, a pattern or a folder, or for a list of those; each one once."""
    sources = sources if isinstance(sources, list | tuple) else [sources]
    if not sources:
        raise ValueError("The list of files to scan is empty.")
    return list(dict.fromkeys(file for source in sources for file in _matches(source)))


class FileStream(Stream):
    """Files with the same columns, which must not change between passes."""

    def __init__(self, files: list[Path]) -> None:
        more = f" and {len(files) - 1:,} more" if files[1:] else ""
        self.name, self.files = files[0].name + more, files
        self._stamps = self._look()

    def _look(self) -> list[tuple[int, int]]:
        return [(stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, self.files)]

    def check_unchanged(self) -> None:
        if not all(map(Path.exists, self.files)) or self._look() != self._stamps:
            raise self.changed()

    def check_columns(self, file: Path, headers: tuple[str, ...]) -> None:
        if differing := sorted(set(headers) ^ set(self.columns)):
            raise ValueError(
                f"{self.files[0]} and {file} differ in their columns, such as {differing[0]!r}. "
                "Scan only files with the same columns."
            )
