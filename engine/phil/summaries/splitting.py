"""Splits a paragraph into sentences, with Wikimedia's sentencex."""

import re
from collections.abc import Iterator

from sentencex import segment

from phil.summaries.boundaries import is_doubtful, masked
from phil.summaries.stops import CLOSERS

_WINDOW = 5_000  # characters; sentencex takes quadratic time over a paragraph of Chinese
_CLOSING = re.compile(f"(?: »(?!\\w))?(?:[{CLOSERS}\\]]+(?!\\S)|[”」』）]*)")


def split(paragraph: str, code: str) -> list[str]:
    """Return the sentences of a paragraph that has single spaces, given its language's code."""
    pieces = [*_segments(masked(paragraph), code)]
    sentences: list[str] = []
    start = offset = 0
    for piece in pieces[:-1]:
        closing = _CLOSING.match(paragraph, offset + len(piece.rstrip()))
        end, offset = closing.end() if closing else offset, offset + len(piece)
        before, after = paragraph[start:end].strip(), paragraph[end : end + 8].lstrip()
        if piece.strip() and before and after and not is_doubtful(before, after, code):
            sentences.append(before)
            start = end
    return [*sentences, paragraph[start:].strip()]


def _segments(paragraph: str, code: str) -> Iterator[str]:
    start, size = 0, _WINDOW
    while start + size < len(paragraph):
        # The window may cut its last sentence short, or a quotation that began a few before.
        found = segment(code, paragraph[start : start + size])
        whole = found[: len(found) // 2]
        yield from whole
        start += sum(map(len, whole))
        size = _WINDOW if whole else 2 * size
    yield from segment(code, paragraph[start:])
