"""Finds the prose of records, among their dates, names, codes and ratings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import Any

from phil.documents import OWN_KEYS
from phil.summaries.budget import count_words
from phil.summaries.stops import has_stop

_FEWEST_WORDS = 3  # of a field's mean value, unless it is the wordiest field. Set by judgement
_STOP_WORDS = 2  # what a closing stop counts for
_SAMPLE = 300  # characters of each value
_WORD = re.compile(r"(?<!\S)[^\W\d_][^\s/@_:]*(?!\S)")


def prose_of(records: list[dict[str, Any]]) -> list[list[str]]:
    """Return each record's text, or else those of its fields that hold prose in most records."""
    fields = [[*_strings(_candidates(record), "")] for record in records]
    words: dict[str, list[int]] = defaultdict(list)
    for name, value in (pair for each in fields for pair in each if pair[0] != ".text"):
        words[name].append(_plain_words(value))
    prose = {".text", *(name for name in words if fmean(words[name]) >= _FEWEST_WORDS)}
    if any(map(any, words.values())):
        prose.add(max(words, key=lambda name: sum(words[name])))
    return [[value for name, value in each if name in prose] for each in fields]


def _candidates(record: dict[str, Any]) -> dict[str, Any]:
    if "text" in record:
        return {"text": [value for _, value in _strings(record["text"], "")]}
    return {name: value for name, value in record.items() if name not in OWN_KEYS}


def _strings(value: object, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str) and value.strip():
        yield name, value
    elif isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _strings(inner, f"{name}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from _strings(inner, name)


def _plain_words(value: str) -> int:
    """Count the words that are not names, numbers, codes or addresses."""
    found = _WORD.findall(value[:_SAMPLE])
    words = sum(count_words(word) for word in found if not word[0].isupper())
    if words == 1 and len(value.split()) == 1:  # a label, such as "positive"
        return 0
    is_shouted = value.isupper() and len(found) > _FEWEST_WORDS
    words = len(found) if is_shouted else words
    return words and words + _STOP_WORDS * has_stop(value.rstrip())
