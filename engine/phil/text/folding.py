"""Unicode folding: one spelling for the many ways in which a word can be written."""

import re
import unicodedata
from functools import cache

_SYMBOL = re.compile(r"[^\w\x00-\x7f]|[ʼـ¼-¾⅐-⅟]")
_BEYOND_ASCII = re.compile(rb"[\x80-\xff][\x80-\xff ]*")
_JOINERS = dict.fromkeys("‐‑‒–−", "-") | dict.fromkeys("♯＃", "#") | {"＋": "+", "＆": "&"}
_JOINERS |= {"．": ".", "／": "/", "－": "-", "＿": "_", "ـ": ""}
# Accents that NFKC could not compose, Hebrew and Arabic vowel points, and variation selectors.
_OPTIONAL_MARK = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670\ufe00-\ufe0f]")
_ZERO_WIDTH_SPACE, _FRACTION_SLASH = "\u200b", "\u2044"
_LETTERS = {"æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "þ": "th", "ł": "l", "ħ": "h"}
_LETTERS |= {"ı": "i", "й": "й"}  # й is a letter of its own, not и with an accent


def normalize(text: str) -> bytes:
    """Return UTF-8 in which every character beyond ASCII is lower case and part of a word."""
    if text.isascii():
        return text.encode()
    # Symbols go first, since NFKC would spell "Acme™" as "AcmeTM".
    text = _SYMBOL.sub(lambda match: _replace_symbol(match[0]), text)
    text = unicodedata.normalize("NFKC", text).lower().replace(_FRACTION_SLASH, "/")
    return _OPTIONAL_MARK.sub("", text).encode()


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
