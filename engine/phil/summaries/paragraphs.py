"""Turns a text's lines into paragraphs."""

import re
from itertools import pairwise
from typing import NamedTuple

from phil.summaries.budget import UNSPACED
from phil.summaries.markup import HEADING, blocks_of
from phil.summaries.wrapping import BULLET, Block, are_wrapped

_MOST_INDENTED = 0.9  # of the lines; with more, an indent marks nothing
_INDENT_AFTER_STOP = re.compile(r'[.!?"]\n+[ \t]+\w')
_WIDE = f"[{UNSPACED}\u3000-\u303f\uff00-\uffef]"
# "well-\nknown" has no space in it, though "short-\nand long-term" has.
_NO_SPACE = re.compile(rf"\n(?:(?<=\w-\n)(?!(?:and|or|und|oder) )|(?<={_WIDE}\n)|(?={_WIDE}))")


class Paragraph(NamedTuple):
    text: str  # on one line, with single spaces
    is_heading: bool


class Layout(NamedTuple):
    paragraphs: list[Paragraph]
    is_wrapped: bool
    has_blank_lines: bool


def layout_of(text: str) -> Layout:
    """Find each paragraph, heading and list item."""
    texts = blocks_of(text)
    text = "\n\n".join(texts)
    has_margin = text.count("\n ") < _MOST_INDENTED * text.count("\n")
    indents = has_margin and bool(_INDENT_AFTER_STOP.search(text))
    blocks = [Block(each, indents) for each in texts]
    is_wrapped = are_wrapped(blocks)
    found = (
        _paragraph(block.lines[start:stop])
        for block in blocks
        for start, stop in pairwise([*block.starts(is_wrapped), len(block.lines)])
    )
    return Layout([each for each in found if each.text], is_wrapped, len(blocks) > 1)


def _paragraph(lines: list[str]) -> Paragraph:
    text = _NO_SPACE.sub("", "\n".join(map(str.strip, lines))) if lines[1:] else lines[0]
    if heading := HEADING.match(text):
        text = heading[1]
    elif bullet := BULLET.match(text):
        text = text[bullet.end() :]
    return Paragraph(" ".join(text.split()), bool(heading))
