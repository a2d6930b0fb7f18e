"""What a file of ads says, in one form for every format.

An attribute that is `UNSET` leaves what is stored as it is; `None` clears it.
"""

from enum import IntEnum
from typing import Any, Literal, NamedTuple

from msgspec import UNSET, Struct, UnsetType

MICROS = 1_000_000  # in a unit of currency
MAX_MICROS = 10**12 * MICROS
MAX_NAME_CHARACTERS = 500
MAX_KEYWORD_CHARACTERS = 200
DEFAULT_NAME = "default"  # of an advertiser, campaign or group that a file does not name

Status = Literal["active", "paused", "held", "removed"]  # held: paused by `ads pause`
Match = Literal["exact", "phrase", "broad"]

_MARKS = {"exact": "[{}]", "phrase": '"{}"', "broad": "{}"}


class Form(IntEnum):
    """A kind of file. The numbers are stored."""

    flat = 0
    feed = 1
    google = 2
    microsoft = 3


class Place(NamedTuple):
    """Names a parent, down to the last name given. One that is not stored yet is made."""

    advertiser: str
    campaign: str | None = None
    ad_group: str | None = None
    ad: str | None = None
    foreign_id: str | None = None  # a stored parent that has this comes before the names


class Entry(Struct, kw_only=True, gc=False):
    source: str  # the file as the user named it, or "" for records
    line: int  # or the number of the record
    form: Form = Form.flat
    parent: Place
    name: str | UnsetType = UNSET  # unset only where `foreign_id` finds it
    status: Status | UnsetType = UNSET
    foreign_id: str | UnsetType = UNSET  # another system's id, with its kind: "Ad Group 123"


class Advertiser(Entry, kw_only=True):
    """Its parent names itself."""


class Campaign(Entry, kw_only=True):
    daily_budget: int | UnsetType | None = UNSET  # micros
    shared_budget: str | UnsetType | None = UNSET  # campaigns that name one spend from it together
    time_zone: str | UnsetType | None = UNSET  # an IANA name
    start_date: str | UnsetType | None = UNSET  # YYYY-MM-DD
    end_date: str | UnsetType | None = UNSET  # the last day on which it serves


class AdGroup(Entry, kw_only=True):
    bid: int | UnsetType | None = UNSET
    start_date: str | UnsetType | None = UNSET
    end_date: str | UnsetType | None = UNSET


class Ad(Entry, kw_only=True):
    """Its name is its id."""

    title: str | UnsetType = UNSET
    text: str | UnsetType = UNSET
    url: str | UnsetType | None = UNSET
    fields: dict[str, Any] | UnsetType = UNSET  # given back; their words are matched too
    bid: int | UnsetType | None = UNSET
    default_bid: int | UnsetType | None = UNSET
    in_stock: bool | UnsetType = UNSET
    start_date: str | UnsetType | None = UNSET
    end_date: str | UnsetType | None = UNSET
    is_whole: bool = False  # a flat row: its keywords replace the ad's, and its id is as given


class Keyword(Entry, kw_only=True):
    """Its name is its words, without brackets or quotes."""

    match: Match | UnsetType = UNSET
    negative: bool = False
    listed: bool = False  # it is a campaign's copy of a shared list's negative
    bid: int | UnsetType | None = UNSET
    url: str | UnsetType | None = UNSET


class Skipped(NamedTuple):
    """A row of a kind that Phil does not use."""

    kind: str


UNUSED_LIST = Skipped("row of a list that no campaign in the files uses")
UNUSED_BUDGET = Skipped("budget that no campaign in the files uses")


def located(source: str, line: int) -> str:
    return f"{source}, line {line}" if source else f"record {line}"


def written(name: str, match: str) -> str:
    """Return a keyword with the marks of its match type."""
    return _MARKS[match].format(name)


def amount_of(micros: int) -> str:
    """Return an amount in units of currency, exactly, with at least two decimals."""
    units, rest = divmod(micros, MICROS)
    return f"{units}.{f'{rest:06}'.rstrip('0'):0<2}"
