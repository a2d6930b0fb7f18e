"""The command that follows stories through time."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Option

from phil_cli.options import DEFAULT_DB, Db, Json, Name, Seed
from phil_cli.output import plain, show_each
from phil_cli.waiting import opened

if TYPE_CHECKING:
    from phil.threads.finding import Thread

_TITLE, _MINUTES = 100, len("2027-12-31T23:59")


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"
    YMD = "ymd"


def threads(
    date_field: Annotated[str, Option(metavar="NAME", help="The field that holds the date.")],
    k: Annotated[int, Option("-k", min=0, metavar="N", help="How many threads to show.")] = 10,
    length: Annotated[int, Option(min=2, metavar="N", help="The documents in a thread.")] = 8,
    date_order: Annotated[
        DateOrder | None, Option(case_sensitive=False, help="Settles dates such as 1/2/2027.")
    ] = None,
    plot: Annotated[
        str | None, Option(metavar="FILE", help="Draw them too, as .png, .svg or .pdf.")
    ] = None,
    seed: Seed = 0,
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """Show unlike story lines, each a chain of documents in time order."""
    with opened(db, collection) as store:
        found = store.threads(
            date_field, k, length=length, date_order=date_order, plot=plot, seed=seed
        )
    if as_json:
        show_each(found, str, as_json)
        return
    for number, thread in enumerate(found, 1):
        print("\n" * (number > 1) + plain(f"{number}. {thread.label}"))
        _show_timeline(thread)


def _show_timeline(thread: "Thread") -> None:
    marks = "┌" + "├" * (len(thread.documents) - 2) + "└"
    for mark, date, title, key in zip(
        marks, thread.dates, thread.titles, thread.documents, strict=True
    ):
        when = date[:_MINUTES].replace("T", " ") + " UTC" * date.endswith("Z")
        print(plain(f"   {mark} {when}  {title[:_TITLE]}  [{key}]"))
