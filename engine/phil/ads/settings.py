"""What a collection's owner may set for all of its ads."""

from numbers import Real

from phil.errors import InputError, check_whole
from phil.readers.ads.values import micros_of

_LONGEST_TOKEN = 30 * 86_400


def checked_settings(
    reserve: object, floor: float | None, token_seconds: int | None
) -> dict[str, float]:
    """Return those that are given, as they are stored."""
    given: dict[str, float] = {}
    if reserve is not None:
        given["reserve"] = micros_of(reserve)
    if floor is not None:
        if not isinstance(floor, Real) or not 0 <= floor <= 1:
            raise InputError(f"the floor must be a number from 0 to 1, not {floor!r}")
        given["floor"] = float(floor)
    if token_seconds is not None:
        check_whole("token_seconds", token_seconds, least=1)
        if token_seconds > _LONGEST_TOKEN:
            raise InputError(f"a token may last up to {_LONGEST_TOKEN:,} seconds, which is 30 days")
        given["token_seconds"] = int(token_seconds)
    return given
