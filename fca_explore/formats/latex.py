"""A cross table as a LaTeX ``tabular``. It is written only."""

from fca_explore.core.tex import DEFINITIONS, literal
from fca_explore.formats.source import Parts

_UPRIGHT_FROM = 4  # letters in the longest attribute name


def _text(name: object) -> str:
    return literal("".join(sign if sign.isprintable() else " " for sign in str(name)))


def write(parts: Parts) -> bytes:
    headers = [_text(name) for name in parts.attributes]
    if any(len(name) >= _UPRIGHT_FROM for name in parts.attributes):
        headers = [rf"\rotatebox{{90}}{{{header}\,}}" for header in headers]
    lines = [
        r"% Needs \usepackage{graphicx}.",
        DEFINITIONS,
        rf"\begin{{tabular}}{{|l||{'c|' * len(headers)}}}",
        r"\hline",
        " & ".join(["", *headers]) + r" \\ \hline\hline",
    ]
    for name, marks in parts.marks(r"$\times$", ""):
        lines.append(" & ".join([_text(name), *marks]) + r" \\ \hline")
    return "\n".join([*lines, r"\end{tabular}", ""]).encode()
