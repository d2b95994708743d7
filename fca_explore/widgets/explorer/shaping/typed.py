"""Lists as people type them into a box."""

import csv
import io
import math
import re
from collections.abc import Iterable

type Value = str | int | float

_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,14}")


def _number(text: str) -> int | float:
    try:
        number = float(text.replace("−", "-"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"{text!r:.40} is not a number. Type cuts as in 18, 40, 65.5.")
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def cut_points(text: str, axis: str | None) -> tuple[Value, ...]:
    if axis != "number":
        return tuple(filter(None, map(str.strip, re.split("[,;]", text))))
    text = text.strip(" []()")
    # In "1,5 2,5" and "1,000" the comma is part of a number.
    if re.search(r"\d,\d", text) and re.search(r"[;\s]|,0\d", text):
        raise ValueError(
            f"{text!r:.40} reads in two ways. Write numbers with a decimal point and without "
            "grouping, as in 1.5, 1000."
        )
    return tuple(sorted({_number(part) for part in re.findall(r"[^,;\s]+", text)}))


def codes(text: str) -> list[Value]:
    """Parted by commas; one that holds a comma stands in double quotes."""
    parts = (part.strip() for part in next(csv.reader([text], skipinitialspace=True), []))
    return [int(part) if _WHOLE.fullmatch(part) else part for part in dict.fromkeys(parts) if part]


def spelled(values: Iterable[Value]) -> str:
    """The text that ``codes`` reads as these values."""

    def cell(value: Value) -> str:
        line = io.StringIO()
        csv.writer(line, lineterminator="").writerow([value])
        return line.getvalue()

    return ", ".join(map(cell, values))
