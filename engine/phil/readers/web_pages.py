"""HTML: the title and the text that a browser would show."""

import re
from collections.abc import Iterator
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
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)


def read_html(source: Source, columns: Columns) -> Iterator[tuple[None, Record]]:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(source.text())
    titles = (node.text() for tag in ("title:not(svg *)", "h1") for node in page.css(tag))
    title = next(filter(None, map(_squeezed, titles)), "")
    return whole_document(source, title, _shown(page.root))


def text_of(html: str) -> str:
    """Return what a browser would show of a piece of HTML."""
    from selectolax.lexbor import LexborHTMLParser

    return _shown(LexborHTMLParser(html).root)


def _shown(root: "LexborNode | None") -> str:
    lines = "".join(_visible_text(root)).split("\n")
    return "\n".join(filter(None, map(_squeezed, lines)))


def _visible_text(root: "LexborNode | None") -> Iterator[str]:
    """Yield the pieces of text, with a line end at each edge of a block."""
    # A stack, since pages with unclosed tags nest deeper than Python recurses.
    stack: list[LexborNode | str] = [root] if root else []
    while stack:
        node = stack.pop()
        if isinstance(node, str):
            yield node
        elif node.is_text_node:
            yield (node.text_content or "").replace("\n", " ")
        elif node.is_element_node and not _is_hidden(node):
            edge = "\n" if _BLOCK.fullmatch(node.tag or "") else ""
            stack += [edge, *reversed(list(node.iter(include_text=True))), edge]


def _is_hidden(node: "LexborNode") -> bool:
    attributes = node.attributes
    return bool(
        _UNSEEN.fullmatch(node.tag or "")
        or "hidden" in attributes
        or _HIDING_STYLE.search(attributes.get("style") or "")
    )


def _squeezed(text: str) -> str:
    return " ".join(text.split())
