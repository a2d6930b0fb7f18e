"""Chooses the stretch of a text that best shows why it matched."""

import re
from collections.abc import Iterable

LENGTH = 220
_LEAD = 50  # characters shown before the first match
_USES = 20  # of each word, as places to start from
_LETTER = "0-9A-Za-z\u00c0-\u024f\u0370-\u052f"  # of scripts that put spaces between words


def pattern_for(words: Iterable[str]) -> re.Pattern[str]:
    """Return a pattern that finds the words in a document's text, in any letter case."""
    choices = "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))
    edge = f"(?:(?<![{_LETTER}])|(?![{_LETTER}]))"
    return re.compile(f"{edge}(?:{choices}){edge}" if choices else "(?!)", re.IGNORECASE)


def snippet_of(text: str, words: Iterable[str]) -> str:
    start = _best_start(text, words) if len(text) > LENGTH else 0
    start = max(min(start, len(text) - LENGTH), 0)
    stop = start + LENGTH
    if start:
        start = text.find(" ", start - 1, start + _LEAD) + 1 or start
    if stop < len(text):
        stop = text.rfind(" ", stop - _LEAD, stop + 1) + 1 or stop
    return "…" * (start > 0) + " ".join(text[start:stop].split()) + "…" * (stop < len(text))


def _best_start(text: str, words: Iterable[str]) -> int:
    """Return the earliest start from which the most different words can be seen."""
    folded = text.lower()
    uses = sorted((at, word) for word in words for at in _places(folded, word))
    best, most, different = 0, 0, len({word for _, word in uses})
    for start in [0, *(at - _LEAD for at, _ in uses[: 5 * _USES])]:
        seen = len({word for at, word in uses if start <= at <= start + LENGTH - _LEAD // 2})
        if seen == different:
            return start
        if seen > most:
            best, most = start, seen
    return best


def _places(text: str, word: str) -> list[int]:
    places: list[int] = []
    at = text.find(word)
    while at >= 0 and len(places) < _USES:
        before = text[at - 1 : at]
        if not (before.islower() and word[0].islower()):  # not the tail of a longer word
            places.append(at)
        at = text.find(word, at + len(word))
    return places
