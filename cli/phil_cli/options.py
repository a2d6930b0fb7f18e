"""The options that several commands share."""

from typing import Annotated

from typer import BadParameter, Option

from phil.search.options import Mode

DEFAULT_DB = "phil.db"


def fraction(value: float) -> float:
    if not 0 <= value <= 1:
        raise BadParameter(f"{value} is not from 0 to 1.")
    return value


Db = Annotated[
    str, Option("--db", envvar="PHIL_DB", metavar="STORE", help="A SQLite file or a Postgres URL.")
]
Name = Annotated[str, Option("--collection", metavar="NAME", help="A collection in the store.")]
Json = Annotated[bool, Option("--json", help="Write one JSON value a line.")]
Seed = Annotated[int, Option(min=0, metavar="N", help="The same seed gives the same output.")]
Count = Annotated[int, Option("-k", min=0, metavar="N", help="How many hits to show.")]
Offset = Annotated[int, Option(min=0, metavar="N", help="How many hits to pass over.")]
Diversity = Annotated[
    float,
    Option(
        callback=fraction,
        metavar="0..1",
        help="0 orders by score, 0.5 gives each meaning places in proportion, 1 nearly evenly.",
    ),
]
ModeOption = Annotated[
    Mode, Option("--mode", case_sensitive=False, help="Match by words, by concepts or by both.")
]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="Such as cp1252; by default it is detected.")
]
Language = Annotated[
    str | None, Option(metavar="NAME", help="Of a new collection; English by default.")
]
Advertiser = Annotated[str | None, Option(metavar="NAME", help="An advertiser.")]
