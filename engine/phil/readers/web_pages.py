"""HTML: the title and the text that a browser would show."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from phil.readers.columns import Columns, Record
from phil.readers.prose import whole_document
from phil.readers.source import Source

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_UNSEEN = re.compile("head|title|script|style|template|noscript|iframe|noembed|datalist|desc")
_BLOCK = re.compile(
    "address|article|aside|blockquote|br|button|caption|center|dd|details|dialog|div|dl|dt|"
    "fieldset|figcaption|figure|footer|form|h[1-6]|header|hgroup|hr|legend|li|main|menu|nav|ol|"
    "option|p|pre|section|summary|table|td|text|textarea|th|tr|ul"
)
_NOT_PROSE = re.compile("nav|footer|figcaption|button|select|pre")
_HEADING = re.compile("h[1-6]")
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)


def read_html(source: Source, columns: Columns) -> Iterator[tuple[None, Record]]:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(source.text())
    titles = (node.text() for tag in ("title:not(svg *)", "h1") for node in page.css(tag))
    title = next(filter(None, map(_squeezed, titles)), "")
    text = _outline(page.root) if columns.quoted else _shown(page.root)
    return whole_document(source, title, text)


def text_of(html: str) -> str:
    """Return what a browser would show of a piece of HTML."""
    from selectolax.lexbor import LexborHTMLParser

    return _shown(LexborHTMLParser(html).root)


def _shown(root: "LexborNode | None") -> str:
    lines = "".join(_visible_text(root)).split("\n")
    return "\n".join(filter(None, map(_squeezed, lines)))


def _outline(root: "LexborNode | None") -> str:
    """Return the prose as Markdown would have it, so that a <br> differs from a block's end."""
    return "\n".join(map(_squeezed, "".join(_visible_text(root, _outlined)).split("\n")))


def _lined(node: "LexborNode") -> list["LexborNode | str"]:
    edge = "\n" if _BLOCK.fullmatch(node.tag or "") else ""
    return [edge, *node.iter(include_text=True), edge]


def _outlined(node: "LexborNode") -> list["LexborNode | str"]:
    tag = node.tag or ""
    if tag == "br":
        return ["\n"]
    if _NOT_PROSE.fullmatch(tag):
        return ["\n\n"]
    if _HEADING.fullmatch(tag):
        return [f"\n\n# {_squeezed(_shown(node))}\n\n"]
    edge = "\n\n" if _BLOCK.fullmatch(tag) else ""
    return [edge, *node.iter(include_text=True), edge]


def _visible_text(
    root: "LexborNode | None",
    parts_of: Callable[["LexborNode"], list["LexborNode | str"]] = _lined,
) -> Iterator[str]:
    """Yield the pieces of text, with line ends at the edges of blocks."""
    # A stack, since pages with unclosed tags nest deeper than Python recurses.
    stack: list[LexborNode | str] = [root] if root else []
    while stack:
        node = stack.pop()
        if isinstance(node, str):
            yield node
        elif node.is_text_node:
            yield (node.text_content or "").replace("\n", " ")
        elif node.is_element_node and not _is_hidden(node):
            stack += reversed(parts_of(node))


def _is_hidden(node: "LexborNode") -> bool:
    attributes = node.attributes
    return bool(
        _UNSEEN.fullmatch(node.tag or "")
        or "hidden" in attributes
        or _HIDING_STYLE.search(attributes.get("style") or "")
    )


def _squeezed(text: str) -> str:
    return " ".join(text.split())
