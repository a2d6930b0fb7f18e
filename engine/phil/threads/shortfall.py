"""Says why there are too few threads, and names a length only if it was seen to give more."""

from phil.arrays import Floats
from phil.threads.choosing import FEW, choose_paths
from phil.threads.profiles import Profiles

_LONGEST_TRIED = 16


def shortfall(found: int, profiles: Profiles, times: Floats, k: int, length: int, seed: int) -> str:
    outcome = f"found only {found} of {k} threads" if found else "found no threads"
    dated = f"the {len(times):,} with a date"
    if (found + 1) * length > len(times):
        reason = (
            f"{outcome} of {length} documents: {dated} are too few for {'more' if found else 'one'}"
        )
    else:
        reason = f"{outcome} of {length} related documents among {dated}"
    advice, low, high = "", 2, min(length - 1, _LONGEST_TRIED)
    while low <= high and len(times) <= FEW:
        middle = (low + high + 1) // 2
        if (count := len(choose_paths(profiles, times, k, middle, seed))) > found:
            advice, low = f"; --length {middle} gives {count}", middle + 1
        else:
            high = middle - 1
    return reason + advice
