"""The options of ``read_context`` as flags, and its messages in their terms."""

import argparse
import re
import shlex
from typing import Any

_HELP = {
    "format": "the file's format, where its name misleads",
    "kind": "what the rows are: cross, table, pairs or baskets",
    "objects": "the column that names the objects; True for the first, False for none",
    "items": "for order lines, the column of items",
    "weights": "the column that says how much each row counts",
    "missing": "a value that means no answer, or COLUMN=VALUE; may be repeated",
    "scales": "one scale for all columns, or COLUMN=SCALE; may be repeated",
    "header": "True or False: whether the first row names the columns",
    "skip": "the number of lines above the header",
    "footer": "the number of rows to leave out at the end",
    "separator": "the sign between cells, or tab",
    "decimal": ". or ,",
    "dayfirst": "True or False: whether 01/02/2024 is the first of February",
    "sheet": "a worksheet's name, or its number from 0",
    "encoding": "the code page, such as cp1252",
}
_TRUTH = {"true": True, "false": False}
_QUOTED = r"""'[^']*'|"[^"]*\""""
_ARGUMENT = re.compile(
    rf"\b({'|'.join(_HELP)})=(?:\{{({_QUOTED}): '([\w/ -]+)'\}}|({_QUOTED}|\w+))?"
)


def _truth(text: str) -> bool:
    if text.lower() not in _TRUTH:
        raise argparse.ArgumentTypeError(f"expected True or False, not {text!r}")
    return _TRUTH[text.lower()]


_READING: dict[str, dict[str, Any]] = {
    "objects": {"type": lambda text: _TRUTH.get(text.lower(), text)},
    "missing": {"action": "append"},
    "scales": {"action": "append"},
    "header": {"type": _truth},
    "dayfirst": {"type": _truth},
    "skip": {"type": int},
    "footer": {"type": int},
    "separator": {"type": lambda text: "\t" if text in ("tab", r"\t") else text},
}


def add_to(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("how the file is read")
    for name, text in _HELP.items():
        group.add_argument(f"--{name}", help=text, **_READING.get(name, {}))


def _by_column(name: str, texts: list[str]) -> dict[str, list[str]] | None:
    """The values for each column, if they are given as COLUMN=VALUE."""
    parts = [text.rpartition("=") for text in texts]
    if not any(column for column, _, _ in parts):
        return None
    found: dict[str, list[str]] = {}
    for column, _, value in parts:
        if not column:
            raise ValueError(f"Give --{name} for all columns or as COLUMN=VALUE, not both ways.")
        found.setdefault(column, []).append(value)
    return found


def given(arguments: argparse.Namespace) -> dict[str, Any]:
    options = {name: value for name in _HELP if (value := getattr(arguments, name)) is not None}
    if codes := options.get("missing"):
        options["missing"] = _by_column("missing", codes) or codes
    if scales := options.get("scales"):
        each = _by_column("scales", scales)
        options["scales"] = {c: names[-1] for c, names in each.items()} if each else scales[-1]
    return options


def as_flags(message: str) -> str:
    """``pass kind='pairs'`` as ``pass --kind pairs``."""

    def flag(found: re.Match[str]) -> str:
        name, column, scale, value = found.groups()
        if column:
            value = f"{column[1:-1]}={scale}"
        elif value and value[0] in "'\"":
            value = value[1:-1]
        return f"--{name} {shlex.quote(value)}" if value else f"--{name}"

    return _ARGUMENT.sub(flag, message)
