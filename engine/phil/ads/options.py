"""What a caller may ask of the ads. The command line reads this without waiting for Numba."""

from enum import StrEnum

SLOTS = 4


class Breakdown(StrEnum):
    campaign = "campaign"
    ad = "ad"
    term = "term"
    day = "day"
