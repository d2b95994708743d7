"""ConExp's XML, ``.cex``. Stored diagrams and settings are skipped."""

from xml.sax.xmlreader import AttributesImpl
lazy from xml.etree.ElementTree import Element, SubElement, indent, tostring

from fca_explore.core.values import tidy
from fca_explore.formats.safe_xml import Handler
from fca_explore.formats.source import Parts, Source, quoted

_CONTEXT = ["ConceptualSystem", "Contexts", "Context"]
_ATTRIBUTE, _OBJECT = ["Attributes", "Attribute"], ["Objects", "Object"]


class _Handler(Handler):
    """Collects the first context."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.n_contexts = 0
        self.keys: dict[str, int] = {}
        self.attributes: list[list[str]] = []
        self.objects: list[list[str]] = []
        self.rows: list[list[tuple[str, int]]] = []

    def _inside(self) -> list[str]:
        return self.path[3:] if self.n_contexts == 1 and self.path[:3] == _CONTEXT else []

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        super().startElement(name, attrs)
        if self.path == _CONTEXT:
            self.n_contexts += 1
        inside = self._inside()
        if inside == _ATTRIBUTE:
            key = attrs.get("Identifier", "").strip()
            if not key or key in self.keys:
                raise self.source.error("expected an Identifier of its own.", self.line())
            self.keys[key] = len(self.attributes)
            self.attributes.append([])
        elif inside == _OBJECT:
            self.objects.append([])
            self.rows.append([])
        elif inside == [*_OBJECT, "Intent", "HasAttribute"]:
            self.rows[-1].append((attrs.get("AttributeIdentifier", "").strip(), self.line()))

    def characters(self, content: str) -> None:
        if self.path[-1:] == ["Name"] and (owner := self._inside()[:-1]) in (_ATTRIBUTE, _OBJECT):
            (self.objects if owner == _OBJECT else self.attributes)[-1].append(content)


def read(source: Source) -> Parts:
    handler = _Handler(source)
    handler.parse()
    if not handler.n_contexts:
        raise source.error(f"expected ConExp's elements {'/'.join(_CONTEXT)}.", 1)
    if handler.n_contexts > 1:
        source.note(f"it holds {handler.n_contexts} contexts, and the first was read.")
    for key, line in (cross for row in handler.rows for cross in row):
        if key not in handler.keys:
            raise source.error(
                f"expected an attribute's Identifier, but found {quoted(key)}.", line
            )
    return Parts.of_rows(
        [[handler.keys[key] for key, _ in row] for row in handler.rows],
        [tidy("".join(pieces)) for pieces in handler.objects],
        [tidy("".join(pieces)) for pieces in handler.attributes],
    )


def write(parts: Parts) -> bytes:
    root = Element("ConceptualSystem")
    SubElement(root, "Version", MajorNumber="1", MinorNumber="0")
    context = SubElement(SubElement(root, "Contexts"), "Context", Identifier="0", Type="Binary")
    attributes, objects = SubElement(context, "Attributes"), SubElement(context, "Objects")
    for index, name in enumerate(parts.attributes):
        SubElement(SubElement(attributes, "Attribute", Identifier=str(index)), "Name").text = name
    for owner, row in zip(parts.objects, parts.rows(), strict=True):
        element = SubElement(objects, "Object")
        SubElement(element, "Name").text = str(owner)
        intent = SubElement(element, "Intent")
        for index in row:
            SubElement(intent, "HasAttribute", AttributeIdentifier=str(index))
    SubElement(root, "RecalculationPolicy", Value="Clear")
    SubElement(root, "Lattices")
    indent(root)
    return tostring(root, "UTF-8", xml_declaration=True) + b"\n"
