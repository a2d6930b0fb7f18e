"""Unicode folding: one spelling for the many ways in which a word can be written."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, compress, count
from operator import not_

import numpy as np

_SYMBOL = re.compile(r"[^\w\x00-\x7f]|[ʼـ¼-¾⅐-⅟]")
_BEYOND_ASCII = re.compile(rb"[\x80-\xff][\x80-\xff ]*")
_JOINERS = dict.fromkeys("‐‑‒–−", "-") | dict.fromkeys("♯＃", "#") | {"＋": "+", "＆": "&"}
_JOINERS |= {"．": ".", "／": "/", "－": "-", "＿": "_", "ـ": ""}
# Accents that NFKC could not compose, Hebrew and Arabic vowel points, and variation selectors.
_OPTIONAL_MARK = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670\ufe00-\ufe0f]")
_ZERO_WIDTH_SPACE, _FRACTION_SLASH = "\u200b", "\u2044"
_LETTERS = {"æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "þ": "th", "ł": "l", "ħ": "h"}
_LETTERS |= {"ı": "i", "й": "й"}  # й is a letter of its own, not и with an accent

_WORTH_A_TABLE = 1_000  # characters
_UNSEEN, _IN_CONTEXT = 0xFFFE, 0xFFFF  # no character is folded to these
_SINGLES = np.full(2**16 + 1, _UNSEEN, "<u4")  # the last stands for all the rarer characters
_SINGLES[-1] = _IN_CONTEXT


def normalize(text: str) -> bytes:
    """Return UTF-8 in which every character beyond ASCII is lower case and part of a word."""
    return (text if text.isascii() else _folded(text)).encode()


def normalize_all(texts: Iterable[str]) -> list[bytes]:
    """Normalize each text, by a table of single characters where neighbours do not matter."""
    texts = list(texts)
    places = list(compress(count(), map(not_, map(str.isascii, texts))))
    others = [texts[place] for place in places]
    for place, folded in zip(places, _folded_all(others), strict=True):
        texts[place] = folded
    return list(map(str.encode, texts))


def _folded_all(texts: list[str]) -> Iterable[str]:
    if len(joined := "".join(texts)) < _WORTH_A_TABLE:
        return map(_folded, texts)
    codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), "<u4")
    folded = _SINGLES.take(codes, mode="clip")
    if len(new := np.unique(codes[folded == _UNSEEN])):
        _SINGLES[new] = [_single(chr(code)) for code in new.tolist()]
        folded = _SINGLES.take(codes, mode="clip")
    joined, stops = folded.tobytes().decode("utf-32-le"), list(accumulate(map(len, texts)))
    results = list(map(joined.__getitem__, map(slice, [0, *stops], stops)))
    for place in np.unique(np.searchsorted(stops, np.flatnonzero(folded == _IN_CONTEXT), "right")):
        results[place] = _folded(texts[place])
    return results


def _single(character: str) -> int:
    """Marks and Hangul's letters join their neighbours, and a sigma's case depends on them."""
    folded, forms = _folded(character), character + unicodedata.normalize("NFKC", character)
    joins = any(unicodedata.category(c)[0] == "M" or c == "Σ" or "ᄀ" <= c <= "ᇿ" for c in forms)
    return _IN_CONTEXT if joins or len(folded) != 1 else ord(folded)


def _folded(text: str) -> str:
    # Symbols go first, since NFKC would spell "Acme™" as "AcmeTM".
    text = _SYMBOL.sub(lambda match: _replace_symbol(match[0]), text)
    text = unicodedata.normalize("NFKC", text).lower().replace(_FRACTION_SLASH, "/")
    return _OPTIONAL_MARK.sub("", text)


def strip_accents(words: bytes) -> bytes:
    """Return normalized words as they would be typed on a keyboard with no accents."""
    return _BEYOND_ASCII.sub(lambda run: run[0].decode().translate(_PLAIN).encode(), words)


@cache
def _replace_symbol(symbol: str) -> str:
    category = unicodedata.category(symbol)
    if symbol in _JOINERS:
        return _JOINERS[symbol]
    if category[0] == "M":
        return symbol
    if category == "Cf" and symbol != _ZERO_WIDTH_SPACE:  # such as a soft hyphen
        return ""
    is_emoji = category == "So" and ord(symbol) >= 0x1F300
    return f" {symbol} " if is_emoji or category == "No" else " "


class _PlainLetters(dict[int, str]):
    def __missing__(self, code: int) -> str:
        letter = chr(code)
        if unicodedata.category(letter) == "Nd":
            plain = str(unicodedata.digit(letter))
        elif letter in _LETTERS:
            plain = _LETTERS[letter]
        else:
            bare = _OPTIONAL_MARK.sub("", unicodedata.normalize("NFD", letter.casefold()))
            plain = "".join(_LETTERS.get(each, each) for each in unicodedata.normalize("NFC", bare))
        self[code] = plain
        return plain


_PLAIN = _PlainLetters()
