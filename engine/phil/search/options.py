"""What a caller may ask of a search."""

from enum import StrEnum
from functools import lru_cache
from numbers import Real
from typing import NamedTuple

from phil.errors import InputError, check_whole

DIVERSITY = 0.5
MAX_QUERY_CHARACTERS = 100_000
QUERY_TOO_LONG = f"a query may have {MAX_QUERY_CHARACTERS:,} characters; shorten this one"


class Mode(StrEnum):
    hybrid = "hybrid"
    keyword = "keyword"
    concept = "concept"


class Options(NamedTuple):
    offset: int
    stop: int
    diversity: float
    mode: str
    explain: bool
    seed: int | None = None  # with one, the page is drawn at random


@lru_cache(maxsize=64, typed=True)
def options_of(
    k: int,
    offset: int,
    diversity: float,
    mode: str,
    explain: bool,
    sample: bool = False,
    seed: int = 0,
) -> Options:
    check_whole("k", k)
    check_whole("offset", offset)
    if not isinstance(diversity, Real) or not 0 <= diversity <= 1:
        raise InputError(f"diversity must be a number from 0 to 1, not {diversity!r}")
    if mode not in list(Mode):
        raise InputError(f"mode must be one of {', '.join(Mode)}, not {mode!r}")
    check_whole("the seed", seed)
    if sample and not diversity:
        raise InputError("a diversity of 0 is the order of scores; to sample, give one above 0")
    start, stop = int(offset), int(offset) + int(k)
    return Options(
        start, stop, float(diversity), mode, bool(explain), int(seed) if sample else None
    )


def check_query(query: object) -> None:
    if not isinstance(query, str):
        raise InputError(f"a query must be a string, not {type(query).__name__}")
    if len(query) > MAX_QUERY_CHARACTERS:
        raise InputError(QUERY_TOO_LONG)
