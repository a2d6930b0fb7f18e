"""The items of an RSS or Atom product feed, as records."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import dropwhile
from typing import Any
from xml.parsers import expat

from phil.documents import MAX_NESTING
from phil.readers.columns import Record
from phil.readers.source import Source

_ROOTS = ("rss", "feed", "RDF")
_ITEMS = ("item", "entry")
_PROSE = ("title", "description", "summary", "content")  # may hold markup that was not escaped
_GOOGLE = "base.google.com/ns/"


@dataclass
class _Element:
    name: str
    line: int
    is_googles: bool
    texts: list[str]
    children: list["_Element"] = field(default_factory=list)

    def value(self) -> Any:
        if self.name in _PROSE or not self.children:
            return "".join(self.texts).strip()
        return self.record()

    def record(self) -> Record:
        googles = {child.name for child in self.children if child.is_googles}
        values: dict[str, list[Any]] = {}
        for child in self.children:
            if child.is_googles or child.name not in googles:  # g:id comes before Atom's id
                values.setdefault(child.name, []).append(child.value())
        return {name: found if found[1:] else found[0] for name, found in values.items()}


def read_items(source: Source) -> Iterator[tuple[int, Record]]:
    """Yield each item after the number of its first line."""
    feed = _Feed(source)
    try:
        for feed.line, text in dropwhile(
            lambda at: not at[1].strip(), enumerate(source.lines(), 1)
        ):
            feed.parser.Parse(text + "\n" if feed.open else text.lstrip() + "\n")
            yield from feed.items
            feed.items.clear()
        feed.parser.Parse("", True)
        yield from feed.items
    except expat.ExpatError as error:
        cause = f"it is not well-formed XML ({expat.ErrorString(error.code)})"
        raise source.error(f"{cause}; mend it, and write & as &amp;", feed.line) from None


class _Feed:
    def __init__(self, source: Source) -> None:
        self.line = 0
        self.open: list[_Element] = []
        self.items: list[tuple[int, Record]] = []
        self._source = source
        self.parser = expat.ParserCreate(namespace_separator=" ")
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = lambda text: self.open[-1].texts.append(text)
        self.parser.EntityDeclHandler = self.parser.SkippedEntityHandler = self._refuse_entity

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        space, _, name = tag.rpartition(" ")
        if not self.open and name not in _ROOTS:
            cause = f"it is not a product feed: it starts with <{name:.60}>"
            raise self._source.error(f"{cause}; give RSS 2.0 or Atom", self.line)
        if len(self.open) >= MAX_NESTING:
            raise self._source.error("its elements nest too deep; flatten them", self.line)
        if name == "link" and attributes.get("rel", "alternate") != "alternate":
            name = f"{attributes['rel']}_link"
        texts = [attributes.get("href", "")] if name.endswith("link") else []
        self.open.append(_Element(name, self.line, _GOOGLE in space, texts))

    def _end(self, tag: str) -> None:
        element = self.open.pop()
        if element.name in _ITEMS and len(self.open) <= 2:
            self.items.append((element.line, element.record()))
        elif any(outer.name in _PROSE for outer in self.open):
            self.open[-1].texts += [f"<{element.name}>", *element.texts, f"</{element.name}>"]
        elif self.open:
            self.open[-1].children.append(element)

    def _refuse_entity(self, *declaration: object) -> None:
        raise self._source.error("it has an entity of its own; write the text in full", self.line)
