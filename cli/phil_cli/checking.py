"""The commands that look for damage in a store, and make its derived files again."""

from typer import Exit

from phil_cli.options import DEFAULT_DB, Db, Json, Name
from phil_cli.output import counted, plain, write_json
from phil_cli.waiting import opened


def check(db: Db = DEFAULT_DB, collection: Name = "default", as_json: Json = False) -> None:
    """Look for damage in the whole store, and change nothing."""
    with opened(db, collection) as store:
        found = store.check()
    if as_json:
        write_json(found.to_dict())
    elif found.ok:
        print(
            f"No damage in {counted(found.collections, 'collection')},",
            f"{counted(found.documents, 'document')} and {counted(found.files, 'derived file')}.",
        )
    else:
        for problem in found.problems:
            where = "the store" if problem.collection is None else repr(problem.collection)
            print(plain(f"Damage in {where}: {problem.cause}; {problem.remedy}."))
    if not found.ok:
        raise Exit(1)


def rebuild(db: Db = DEFAULT_DB, collection: Name = "default", as_json: Json = False) -> None:
    """Make the whole store's derived files again, with no trace of deleted text."""
    with opened(db, collection) as store:
        counts = store.rebuild()
    if as_json:
        write_json(counts)
        return
    print(
        f"Rebuilt {counted(counts['collections'], 'collection')} with",
        f"{counted(counts['documents'], 'document')} and {counted(counts['ads'], 'ad')}.",
    )
    if counts["relearned"]:
        networks = counted(counts["relearned"], "network")
        print(f"Learned {networks} again, to forget words that only deleted text had.")
