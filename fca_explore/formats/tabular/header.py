"""The rows above a table's data: comments, titles, a header of one row or several, and units."""

import re
from collections import Counter

from fca_explore.core.values import are_marks
from fca_explore.core.wording import plural
from fca_explore.formats.source import Source, quoted
from fca_explore.formats.tabular.grid import Row, is_data, n_filled, trimmed, without_margin
from fca_explore.formats.tabular.kind import ends_with_names, guess, has_typed_column
from fca_explore.scaling.profile import is_naming

TITLE_ROWS = 20
_UNIT = re.compile(r"[(\[].{1,12}[)\]]|[^\d]{1,8}\d?")
_WHOLE_QUESTION = ("Response", "Open-Ended Response")
_QUALTRICS_IDS = {"StartDate", "EndDate", "ResponseId", "RecordedDate"}


def _qualtrics(rows: list[list[str]]) -> tuple[list[str], int] | None:
    """Ids, questions and, unless someone deleted it, a row of JSON."""
    ids, questions, third = rows[0], rows[1], rows[2] if len(rows) > 2 else []
    has_json = any(cell.startswith('{"ImportId"') for cell in third)
    spelled_out = {question.replace(" ", "") for question in questions if " " in question}
    if len(ids) != len(questions) or not (has_json or _QUALTRICS_IDS & set(ids) & spelled_out):
        return None
    names = (" ".join(q.replace(" - Selected Choice", "").split()) for q in questions)
    return [name or key for name, key in zip(names, ids, strict=True)], 2 + has_json


def _is_survey_monkey(upper: list[str], lower: list[str]) -> bool:
    return bool(upper[0]) and not lower[0] and any(cell in _WHOLE_QUESTION for cell in lower)


def hints_at_export(cell: str) -> bool:
    """Whether a cell below the first row may be part of such a header as ``is_export`` finds."""
    is_known = cell in _WHOLE_QUESTION or cell.replace(" ", "") in _QUALTRICS_IDS
    return is_known or cell.startswith('{"ImportId"')


def is_export(rows: list[list[str]]) -> bool:
    """Whether these rows are a header that Qualtrics or SurveyMonkey wrote, beyond doubt."""
    return bool(_qualtrics(rows)) or _is_survey_monkey(*rows[:2])


def _spans(upper: list[str], lower: list[str], body: list[list[str]]) -> bool:
    """Whether the upper row's cells span columns, and the lower row names those."""
    if _is_survey_monkey(upper, lower):
        return True
    first = next(p for p, cell in enumerate(upper) if cell)
    spanned = [p for p, cell in enumerate(lower) if cell and not upper[p] and p > first]
    if not (spanned and body) or n_filled(upper) < 2 or any(map(is_data, lower)):
        return False
    if upper[0] and not lower[0] and not ends_with_names(upper, [lower, *body]):
        return all(row[0] for row in body)
    if all(trimmed(upper)):
        return False
    below = {p: {row[p] for row in body if p < len(row)} - {""} for p in spanned}
    return any(
        below[p] == {lower[p]} or (lower.count(lower[p]) > 1 and lower[p] not in below[p])
        for p in spanned
    )


def of_several_rows(rows: list[list[str]]) -> tuple[list[str], int] | None:
    """The names in a header as surveys export it, and its number of rows; None for any other."""
    if len(rows) < 2:
        return None
    if found := _qualtrics(rows):
        return found
    width = max(len(rows[0]), len(rows[1]))
    upper, lower = (row + [""] * (width - len(row)) for row in rows[:2])
    if not _spans(upper, lower, rows[2:]):
        return None
    names, question = [], ""
    for above, option in zip(upper, lower, strict=True):
        question = above or (question if option else "")
        parts = [question] if option in _WHOLE_QUESTION else [question, option]
        names.append(" - ".join(filter(None, parts)))
    return names, 2


def _is_title(above: list[Row], rest: list[Row]) -> bool:
    """Whether ``rest`` is a table with a header, and the rows ``above`` are not part of it."""
    widest = max(n_filled(cells) for _, cells in above)
    if widest >= len(trimmed(rest[0][1])):
        return False
    rows = without_margin(rest)
    if (
        len(above) == 1
        and n_filled(above[0][1]) > 1
        and ends_with_names(above[0][1], rows)
        and not has_typed_column(rows)
    ):
        return False
    header = rows[0]
    width = len(trimmed(header))
    if widest >= width or n_filled(header) < width - 1:
        return False
    later = {cell for row in rows for cell in row if cell}
    if guess(rows) not in ("table", "pairs") or any(cells[0] in later for _, cells in above):
        return False
    if any(header[1:]) and are_marks(header[1:]):
        return False
    lone = widest == 1 and width > 2
    set_apart = rest[0][0] > above[-1][0] + 1 and (widest == 1 or widest < width - 1)
    if any(map(is_data, header[1:])) and not is_naming(header[0]):
        return lone
    if lone or set_apart:
        return True
    # What is left could be a header: one cell short, or with an empty corner.
    last = above[-1][1]
    if len(above) == 1 and widest == width - 1 and (not last[0] or len(last) < len(rest[0][1])):
        return is_naming(header[0]) or (widest == 1 and has_typed_column(rows))
    return is_naming(header[0]) or has_typed_column(rows)


def _is_comment(cells: list[str], width: int) -> bool:
    keyed = re.match(r"# ?\w[\w ]*: ", cells[0])
    return bool(keyed or (re.match(r"#+( |$)", cells[0]) and n_filled(cells) < max(width - 1, 2)))


def _n_titles(source: Source, head: list[Row]) -> int:
    if source.options.kind in ("baskets", "pairs"):
        return 0
    rows = [cells for _, cells in head]
    for count in range(min(len(head) - 1, TITLE_ROWS)):
        if all(n_filled(row) == 1 for row in rows[:count]) and of_several_rows(rows[count:]):
            return count
        if count and _is_title(head[:count], head[count:]):
            return count
    return 0


def without_titles(source: Source, head: list[Row]) -> list[Row]:
    width = Counter(len(cells) for _, cells in head).most_common(1)[0][0]
    n_comments = 0
    while n_comments < len(head) - 1 and _is_comment(head[n_comments][1], width):
        n_comments += 1
    count = n_comments + _n_titles(source, head[n_comments:])
    if any(n_filled(cells) > 1 for _, cells in head[n_comments:count]):
        message = "this row is taken for the header. If one above it is, pass skip=."
        source.note(message, head[count][0])
    if count:
        first = quoted(next(filter(None, head[0][1])))
        message = f"left out as titles or comments: {plural(count, 'row')} from {first}. See skip=."
        source.record(message, head[0][0])
    return head[count:]


def is_units_row(body: list[Row]) -> bool:
    """Whether the first row has short words above every column of numbers, and nothing else."""
    first, *rest = (cells for _, cells in body)
    units = 0
    for place, cell in enumerate(first):
        below = [row[place] for row in rest if place < len(row) and row[place]]
        numeric = below and all(map(is_data, below)) and not are_marks(below)
        if cell and not (numeric and _UNIT.fullmatch(cell)) and cell[0] not in "([":
            return False
        if cell and numeric:
            units += 1
    return units > 0 and len(first) > 1 and len(rest) > 1
