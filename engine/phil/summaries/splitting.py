"""Splits a text into sentences, with Wikimedia's sentencex."""

from collections.abc import Iterator

from sentencex import segment

from phil.summaries.paragraphs import paragraphs_of
from phil.text.languages import code_of

_WINDOW = 5_000  # characters; sentencex takes quadratic time over a paragraph of Chinese


def sentences_of(text: str, language: str) -> list[str]:
    """Return a text's sentences as it has them, but for single spaces."""
    code = code_of(language)
    found = (each for paragraph in paragraphs_of(text) for each in _split(paragraph, code))
    return [*filter(None, map(str.strip, found))]


def _split(paragraph: str, code: str) -> Iterator[str]:
    start, size = 0, _WINDOW
    while start + size < len(paragraph):
        # The window may cut its last sentence short, or a quotation that began a few before.
        found = segment(code, paragraph[start : start + size])
        whole = found[: len(found) // 2]
        yield from whole
        start += sum(map(len, whole))
        size = _WINDOW if whole else 2 * size
    yield from segment(code, paragraph[start:])
