"""What the books and the calendar say of each ad now: its quality, and whether it may serve."""

from copy import copy
from datetime import date, datetime
from zoneinfo import ZoneInfo

import numpy as np

from phil.ads.inventory import CAMPAIGN, Standing
from phil.arrays import Floats, Ints
from phil.store.books import responses_since, spend_since
from phil.store.ledger import Ledger

_PRIOR_CLICKS = 5.0  # an ad starts as if it had had so many clicks, and just as many were expected
_TWO_DAYS = 2 * 86_400  # no time zone's today is further back


def examined(slot: int) -> float:
    """Return the chance that a slot, counted from 1, is looked at."""
    return 1 / slot


def day_in(zone: str, now: float) -> date:
    return datetime.fromtimestamp(now, ZoneInfo(zone)).date()


class Balances:
    def __init__(self, standing: Standing) -> None:
        self._standing, self.turn = standing, 0
        size, names = len(standing.purses), standing.zone_names
        self._zones = [names.at(zone).decode() for zone in range(len(names.starts) - 1)]
        self._exposure, self._clicks, self._rate = np.zeros(size), np.zeros(size), 0.0
        self._spend: dict[tuple[str, int], int] = {}
        self._spent = np.zeros(size, np.int64)  # today, by purse
        self._days: list[str] = []  # today, in each zone
        self.running = standing.active  # each ad is active and within its dates
        self.funded = np.ones(size, np.bool_)  # each campaign has some of its budget left

    def caught_up(self, ledger: Ledger, turn: int, now: float) -> "Balances":
        """Return later balances, and leave these as they are for the auctions that use them."""
        later = copy(self)
        later._catch_up(ledger, turn, now)
        return later

    def _catch_up(self, ledger: Ledger, turn: int, now: float) -> None:
        today = [day_in(zone, now) for zone in self._zones]
        days, standing = [day.isoformat() for day in today], self._standing
        if days != self._days:
            zones = standing.zones[standing.lineage[:, CAMPAIGN]]
            day = np.array([each.toordinal() for each in today])[zones]
            self.running = (
                standing.active & (standing.first_days <= day) & (day <= standing.last_days)
            )
        charged = turn != self.turn and self._read(ledger, day_in("UTC", now - _TWO_DAYS))
        if charged or days != self._days:
            spent = np.zeros(len(standing.purses), np.int64)
            for (day_spent, campaign), micros in self._spend.items():
                if day_spent == days[standing.zones[campaign]]:
                    spent[standing.purses[campaign]] += micros
            self._spent = spent
            self.funded = (standing.budgets < 0) | (spent[standing.purses] < standing.budgets)
        self.turn, self._days = turn, days

    def today(self, campaign: int) -> str:
        return self._days[self._standing.zones.item(campaign)]

    def left(self, campaign: int) -> int | None:
        """Return what is left of a campaign's budget today, if it has one."""
        budget, purse = self._standing.budgets.item(campaign), self._standing.purses[campaign]
        return None if budget < 0 else max(budget - self._spent.item(purse), 0)

    def responses(self, ads: Ints) -> Floats | float:
        """Return how many times as often as expected some ads are clicked.

        An impression is expected to earn (the chance that its slot is looked at) × relevance × the
        rate of all ads. The ratio is the mean of a gamma posterior.
        """
        if not self._rate:
            return 1.0
        expected = self._rate * self._exposure[ads]
        return (self._clicks[ads] + _PRIOR_CLICKS) / (expected + _PRIOR_CLICKS)

    def _read(self, ledger: Ledger, oldest: date) -> bool:
        """Take in what has changed, and say whether any spend has."""
        if rows := responses_since(ledger, self.turn):
            ads, exposure, clicks = map(list, zip(*rows, strict=True))
            self._exposure, self._clicks = self._exposure.copy(), self._clicks.copy()
            self._exposure[ads], self._clicks[ads] = exposure, clicks
            self._rate = float(self._clicks.sum() / (self._exposure.sum() + 1))
        first = oldest.isoformat()
        changed = {(d, campaign): m for d, campaign, m in spend_since(ledger, self.turn, first)}
        if changed:
            self._spend = {key: m for key, m in self._spend.items() if key[0] >= first} | changed
        return bool(changed)
