"""What the sender's recipe, conditions and notes may say on a page that leaves the house."""

import ast
import re
from pathlib import PureWindowsPath

from fca_explore.core.conditions import parse
from fca_explore.core.wording import listed
from fca_explore.widgets.explorer.settings import Explorable

_TEXT = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
# A long quotation is cut short, and then has no closing sign.
_QUOTATION = re.compile(rf"""(?<!\w)(?:['"].{{55}}\.\.\.|{_TEXT})""")
_SENTENCE = re.compile(rf"(?:{_QUOTATION.pattern}|.)+?(?:[.?](?= [A-Za-z])|$)")
_OF_HEADERS = re.compile(
    r"Read as |No attributes for |No item comes |Missing: |Left out, as they differ "
    r"|The [\d,]+ rows are order lines|Each row is an object, though "
)
_FOR_THE_SENDER = re.compile(r"\w=|^(If |Did you mean )")
_WEIGHTLESS = re.compile(r"weights= of 0 \(.*")


def file_name(recipe: str) -> str | None:
    """The file or data set that a recipe opens, without its folder."""
    found = re.match(rf"fca\.(?:read|datasets\.load)\(({_TEXT})", recipe)
    return found and PureWindowsPath(ast.literal_eval(found[1])).name  # it parts at / too


def _public_names(data: Explorable) -> set[str]:
    return {*data.attributes, *(column for column, names in data.columns.items() if names)}


def condition(text: str, data: Explorable, objects: bool) -> str:
    """A condition on a column without attributes may list names, or quote free text."""
    tree, public = parse(text, {}).tree, _public_names(data)
    called = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    names = {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and n not in called}
    if objects or names <= public:
        return text
    return f"a condition on {listed(sorted(names))}, whose values are left out here"


def notes(data: Explorable, objects: bool) -> list[str]:
    """The data's notes, without advice on options, and quoting only what the page shows anyway."""
    values = (n.removeprefix(f"{column}: ") for column, own in data.columns.items() for n in own)
    names = {*_public_names(data), *values, *(getattr(data, "scales", None) or ())}
    known = {repr(name).casefold() for name in names}

    def quotation(found: re.Match[str]) -> str:
        is_header = found.string[: found.start()].endswith(("column ", "sheet ", "without "))
        is_sign = not any(map(str.isalnum, found[0]))
        return found[0] if is_header or is_sign or found[0].casefold() in known else "'…'"

    told = []
    for note in getattr(data, "notes", ()):
        first, *others = map(str.strip, _SENTENCE.findall(note))
        text = " ".join([first, *(s for s in others if not _FOR_THE_SENDER.search(s))])
        if not objects and not _OF_HEADERS.match(text):
            text = _QUOTATION.sub(quotation, _WEIGHTLESS.sub("a weight of 0.", text))
        told.append(text)
    return told
