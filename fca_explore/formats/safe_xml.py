"""XML without entities or external references, with errors that name the line."""

import io
import re
from dataclasses import replace
from xml.sax import ContentHandler, InputSource, SAXParseException
from xml.sax.xmlreader import AttributesImpl, Locator

lazy from defusedxml import DefusedXmlException, sax

from fca_explore.formats.source import MAX_NESTING, Source

_DECLARED = re.compile(rb"""<\?xml[^>]*encoding=["'](?!(?i:utf))([\w-]+)["']""")


class Handler(ContentHandler):
    """``path`` holds the open elements."""

    def __init__(self, source: Source) -> None:
        super().__init__()
        self.source = source
        self.path: list[str] = []

    def setDocumentLocator(self, locator: Locator) -> None:
        self.line = lambda: locator.getLineNumber() or 1

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        self.path.append(name)
        if len(self.path) > MAX_NESTING:
            message = f"elements are nested deeper than the limit of {MAX_NESTING}."
            raise self.source.beyond_limit(message, self.line())

    def endElement(self, name: str) -> None:
        self.path.pop()

    def parse(self) -> None:
        source, stream = self.source, InputSource()
        # A file that was saved again often still declares UTF-8, so only others are believed.
        declared = _DECLARED.match(source.data)
        if declared and not source.options.encoding:
            source = replace(source, options=replace(source.options, encoding=declared[1].decode()))
        stream.setCharacterStream(io.StringIO(source.text))
        try:
            sax.parse(stream, self)
        except SAXParseException as error:
            message = f"expected well-formed XML ({error.getMessage()})."
            raise source.error(message, error.getLineNumber()) from None
        except DefusedXmlException:
            message = "XML entities and external references are not read. Remove the DOCTYPE."
            raise source.error(message, self.line()) from None
