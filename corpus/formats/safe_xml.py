"""XML without entity expansion, in any of the usual encodings."""

from collections.abc import Iterator
from typing import TextIO
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from baobian.errors import InputError, gettext_noop, located
from corpus.formats.limits import MAX_NESTING, nesting_error
from corpus.formats.source import Source

ENTITIES_REFUSED = gettext_noop("The XML declares entities, which are not read. Remove them.")
_CHUNK = 1 << 16


def parse_xml(source: Source) -> Element:
    """The root element. `line_of` tells where each element starts."""
    with located(file=source.name):
        [root] = iterate_xml(source.open(), depth=0)
    return root


def line_of(element: Element) -> int:
    return element.line if isinstance(element, _ElementWithLine) else 0


def iterate_xml(stream: TextIO, depth: int = 1) -> Iterator[Element]:
    """Each element this far below the root, freed once it has been yielded.

    It takes text, since a file that was saved again often declares its old encoding.
    """
    builder = _Builder(depth)
    parser = builder.parser
    try:
        chunk = stream.read(_CHUNK).lstrip()
        while chunk:
            parser.feed(chunk)
            yield from builder.take()
            chunk = stream.read(_CHUNK)
        parser.close()
        yield from builder.take()
    except DefusedXmlException:
        raise InputError(ENTITIES_REFUSED) from None
    except ParseError as error:
        raise InputError(
            gettext_noop("The XML is not valid at column %(column)s. Correct it there."),
            line=error.position[0],
            column=error.position[1] + 1,
        ) from None


class _ElementWithLine(Element):
    line: int


class _Builder:
    def __init__(self, depth: int) -> None:
        self._depth = depth
        self._tree = TreeBuilder(element_factory=_ElementWithLine)
        self._open: list[Element] = []
        self._complete: list[Element] = []
        self.data = self._tree.data
        self.parser = DefusedXMLParser(target=self)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        element = self._tree.start(tag, attributes)
        line = self.parser.parser.CurrentLineNumber
        if len(self._open) > MAX_NESTING:
            raise nesting_error(line)
        element.line = line  # type: ignore[attr-defined]
        self._open.append(element)

    def end(self, tag: str) -> None:
        self._tree.end(tag)
        element = self._open.pop()
        if len(self._open) == self._depth:
            self._complete.append(element)
            if self._open:
                self._open[-1].remove(element)

    def take(self) -> list[Element]:
        complete, self._complete = self._complete, []
        return complete
