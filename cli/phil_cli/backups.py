"""The commands that copy a whole store to a file and back."""

from collections.abc import Mapping
from typing import Annotated

from typer import Argument, BadParameter, Option

from phil_cli.options import DEFAULT_DB, Db, Json
from phil_cli.output import counted, plain, write_json
from phil_cli.waiting import opened

File = Annotated[str, Argument(metavar="FILE", show_default=False)]
AnyName = Annotated[
    str, Option("--collection", metavar="NAME", help="Ignored: every collection is copied.")
]


def backup(
    file: File,
    overwrite: Annotated[
        bool, Option("--overwrite", "--force", help="Replace the file if it exists.")
    ] = False,
    db: Db = DEFAULT_DB,
    collection: AnyName = "default",
    as_json: Json = False,
) -> None:
    """Copy the whole store to a file, while others go on using it."""
    with opened(db, collection) as store:
        counts = store.backup(file, overwrite=overwrite)
    _report("Backed up", counts, as_json)


def restore(
    file: File,
    overwrite: Annotated[
        bool, Option("--overwrite", "--force", help="Replace all that the store holds.")
    ] = False,
    db: Db = DEFAULT_DB,
    collection: AnyName = "default",
    as_json: Json = False,
) -> None:
    """Make the whole store a copy of a backup, on SQLite or Postgres."""
    if overwrite and collection != "default":
        raise BadParameter("--overwrite replaces every collection, so leave out --collection.")
    with opened(db, collection) as store:
        counts = store.restore(file, overwrite=overwrite)
    _report("Restored", counts, as_json)


def _report(verb: str, counts: Mapping[str, int], as_json: bool) -> None:
    if as_json:
        write_json(counts)
    else:
        held = (counted(count, noun.removesuffix("s")) for noun, count in counts.items() if count)
        print(plain(f"{verb} {', '.join(held) or 'an empty store'}."))
