"""The values of spreadsheets and Parquet, as the text that a CSV would hold."""

import re
from datetime import date, datetime, time
from decimal import Decimal

import msgspec

_PADDED = re.compile(r'(?:0|\\.|"[^"]*"|[- ])+')  # a format such as 00000, 000-00 or "A"000
_PIECE = re.compile(r'\\(.)|"([^"]*)"|(.)')
_encode = msgspec.json.Encoder(decimal_format="number").encode


class Fraction(str):
    """The text of a cell that held a number, so that its point is surely a decimal point."""

    __slots__ = ()


def text_of(value: object, form: str = "") -> str:
    """`form` is the cell's number format, which may be all that gives an id its leading zeros."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, form)
        case Decimal():
            return Fraction(value)
        case datetime() if value.time() == time() and not value.tzinfo:
            return value.date().isoformat()
        case date() | time():
            return value.isoformat()
        case list() | dict():
            return _encode(value).decode()
    return str(value)


def _number(value: float, form: str) -> str:
    if value != value:  # NaN, which is pandas' empty cell
        return ""
    if isinstance(value, float) and not (value.is_integer() and abs(value) <= 2**53):
        return Fraction(f"{value:.15g}")  # the digits that a spreadsheet keeps
    digits = str(int(value))
    if value < 0 or "0" not in form or not _PADDED.fullmatch(form):
        return digits
    pieces = _PIECE.findall(form)
    places = sum(plain == "0" for _, _, plain in pieces)
    digits = digits.zfill(places)
    spare = len(digits) - places + 1  # the first place takes what the others have no room for
    fills = iter([digits[:spare], *digits[spare:]])
    return "".join(next(fills) if piece[2] == "0" else "".join(piece) for piece in pieces)
