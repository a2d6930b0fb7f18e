"""Chooses the stretch of a text that best shows why it matched."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from phil.documents import PAGE_END
from phil.text.analyzer import Analyzer

LENGTH = 220
_LEAD = 50  # characters shown before the first match
_USES = 20  # of each word, as places to start from
_LETTER = "0-9A-Za-z\u00c0-\u024f\u0370-\u052f"  # of scripts that put spaces between words
_STRETCH, _WORD = re.compile(r".{1,4000}\S*", re.DOTALL), re.compile(r"\s*\S+")


class Snippet(NamedTuple):
    text: str
    match: int  # where in the whole text its match is


def pattern_for(words: Iterable[str]) -> re.Pattern[str]:
    """Return a pattern that finds the words in a document's text, in any letter case."""
    choices = "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))
    edge = f"(?:(?<![{_LETTER}])|(?![{_LETTER}]))"
    return re.compile(f"{edge}(?:{choices}){edge}" if choices else "(?!)", re.IGNORECASE)


def snippet_of(text: str, words: Iterable[str]) -> Snippet:
    if len(text) <= LENGTH and PAGE_END not in text:
        return Snippet(_cut(text, 0), 0)
    start, match = _best_start(text, words)
    return Snippet(_cut(text, start), match)


def snippet_at(text: str, words: Iterable[str], centre: int) -> Snippet:
    """Return a snippet that shows the word at a character of the text."""
    first = max(centre - LENGTH + 2 * _LEAD, 0)
    start = _best_start(text[first : centre + LENGTH - _LEAD], words, opens=not first)[0]
    return Snippet(_cut(text, min(first + start, centre)), centre)


def offset_of(analyzer: Analyzer, text: str, token: int) -> int:
    """Return the character at which a token's word starts, or the end if it has fewer tokens."""
    offset = 0
    for pattern in (_STRETCH, _WORD):
        pieces = pattern.findall(text)
        starts = analyzer.split(pieces).starts
        at = int(starts.searchsorted(token, "right")) - 1
        if at == len(pieces):
            return offset + len(text)
        offset, text = offset + sum(map(len, pieces[:at])), pieces[at]
        token -= int(starts[at])
    return offset + len(text) - len(text.lstrip())


def _cut(text: str, start: int) -> str:
    start = max(min(start, len(text) - LENGTH), 0)
    stop = start + LENGTH
    if start:
        start = text.find(" ", start - 1, start + _LEAD) + 1 or start
    if stop < len(text):
        stop = text.rfind(" ", stop - _LEAD, stop + 1) + 1 or stop
    return "…" * (start > 0) + " ".join(text[start:stop].split()) + "…" * (stop < len(text))


def _best_start(text: str, words: Iterable[str], opens: bool = True) -> tuple[int, int]:
    """Return the earliest start from which the most different words can be seen, and the first."""
    folded = text.lower()
    uses = sorted((at, word) for word in words for at in _places(folded, word))
    best, most, different = 0, 0, len({word for _, word in uses})
    for start in [0] * opens + [at - _LEAD for at, _ in uses[: 5 * _USES]]:
        seen = len({word for at, word in uses if start <= at <= start + LENGTH - _LEAD // 2})
        if seen > most:
            best, most = start, seen
        if seen == different:
            break
    return best, next((at for at, _ in uses if at >= best), 0)


def _places(text: str, word: str) -> list[int]:
    places: list[int] = []
    at = text.find(word)
    while at >= 0 and len(places) < _USES:
        before = text[at - 1 : at]
        if not (before.islower() and word[0].islower()):  # not the tail of a longer word
            places.append(at)
        at = text.find(word, at + len(word))
    return places
