"""Finds the words of a text that could be misspelled, and writes corrections in their place."""

import re

import msgspec

from phil.text.folding import normalize

# Letters with their combining marks, which `\w` leaves out, and soft hyphens.
_WORD = re.compile(
    r"(?:[^\W\d_]|[\xad\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0dff])+"
)
# What marks a number, a code, an address, a path, a tag or a script that has no spaces.
_NOT_PROSE = re.compile(
    r"[\d_@#=/\\\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\ud7a3\uf900-\ufaff\uff66-\uffdc"
    r"\U00020000-\U0003ffff]|\w[+]|\w[.:&]\w|^[.$]\w"
)
_CHUNK = re.compile(r"\S+")
_PUNCTUATION = "\"'“”‘’„«»()[]{}<>.,;:!?…"
_NEGATION = "'t", "’t"


class Word(msgspec.Struct, gc=False):
    start: int
    stop: int
    typed: str
    spelling: bytes  # normalized
    chunk: str  # all that is between the spaces around it


def words_of(text: str) -> list[Word]:
    if text.isascii() and text.isalpha():
        return [Word(0, len(text), text, text.lower().encode(), text)]
    return [
        Word(*word.span(), word[0], normalize(word[0]).lower(), whole)
        for chunk in _CHUNK.finditer(text)
        if not _NOT_PROSE.search(whole := chunk[0])
        for word in _WORD.finditer(text, *chunk.span())
        if not text.startswith(_NEGATION, word.end())
    ]


def possible_ids(chunk: str) -> tuple[str, str]:
    return chunk, chunk.strip(_PUNCTUATION)


def is_in_mid_sentence(text: str, word: Word) -> bool:
    before = text[max(word.start - 3, 0) : word.start].rstrip()
    return before[-1:].isalnum() or before.endswith(",")


def cased_like(typed: str, correction: str) -> str:
    if typed.isupper():
        return correction.upper()
    return correction.capitalize() if typed[0].isupper() else correction
