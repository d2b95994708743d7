"""Galicia's ``.bin.xml``: the names, and each cross as two positions."""

from xml.sax.xmlreader import AttributesImpl

from fca_explore.core.values import tidy
from fca_explore.formats.safe_xml import Handler
from fca_explore.formats.source import Parts, Source


class _Galicia(Handler):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.n_contexts = 0
        self.names: dict[str, list[list[str]]] = {"Object": [], "Attribute": []}
        self.crosses: list[tuple[str, str, int]] = []

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        super().startElement(name, attrs)
        self.n_contexts += name == "BinaryContext"
        if name in self.names:
            self.names[name].append([])
        elif name == "BinRel":
            self.crosses.append((attrs.get("idxO", ""), attrs.get("idxA", ""), self.line()))

    def characters(self, content: str) -> None:
        if self.path[-1] in self.names:
            self.names[self.path[-1]][-1].append(content)


def read(source: Source) -> Parts:
    found = _Galicia(source)
    found.parse()
    if found.n_contexts != 1:
        raise source.error("expected one BinaryContext. In Galicia, save the context by itself.")
    objects, attributes = ([tidy("".join(n)) for n in names] for names in found.names.values())
    rows: dict[str, list[int]] = {str(index): [] for index in range(len(objects))}
    places = {str(index): index for index in range(len(attributes))}
    for g, m, line in found.crosses:
        if g not in rows or m not in places:
            raise source.error(
                "expected idxO and idxA of an object and an attribute, from 0.", line
            )
        rows[g].append(places[m])
    return Parts.of_rows(list(rows.values()), objects, attributes)
