"""The commands that measure concept distance."""

from typing import Annotated

from typer import Argument, Option

from phil_cli.documents import with_paths_resolved
from phil_cli.options import DEFAULT_DB, Db, Json, Name, Seed
from phil_cli.output import counted, plain, show_each, write_json
from phil_cli.queries import text_of
from phil_cli.waiting import opened

Compared = Annotated[str, Argument(metavar="TEXT", help="A text, or the id of a document.")]
_TITLE, _EXAMPLES = 100, 3


def compare(
    first: Compared,
    second: Compared,
    seed: Seed = 0,
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """Show the concept distance of two texts, and the concepts that they share."""
    with opened(db, collection) as store:
        given = with_paths_resolved(store, [text_of([first]), text_of([second])])
        comparison = store.compare(*given)
    if as_json:
        write_json(comparison)
        return
    for each in given:
        print(plain(f"{'document' if each in comparison.documents else 'text':<8} {each}"))
    print(f"distance {comparison.distance:.3f} (0 is the same concepts, 1 is none shared)")
    show_each(comparison.shared, lambda each: f"{each.share:5.0%}  {each.label}  #{each.id}", False)


def similar(
    to: Annotated[str, Argument(metavar="ID")],
    k: Annotated[int, Option("-k", min=0, metavar="N", help="How many documents to show.")] = 10,
    as_text: Annotated[bool, Option("--text", help="The argument is a text, not an id.")] = False,
    seed: Seed = 0,
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """Show the documents that are nearest to one in concepts."""
    with opened(db, collection) as store:
        found = store.similar(
            {"text": text_of([to])} if as_text else with_paths_resolved(store, [to])[0], k
        )
    show_each(found, lambda each: f"{each.distance:.3f}  {each.id}  {each.title[:_TITLE]}", as_json)


def cluster(
    k: Annotated[
        int | None, Option("-k", min=1, metavar="N", help="How many; by default it is chosen.")
    ] = None,
    seed: Seed = 0,
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """Group the documents by their concepts, and name the groups."""
    with opened(db, collection) as store:
        clusters = store.cluster(k, seed=seed)
    if as_json:
        show_each(clusters, str, as_json)
        return
    for each in clusters:
        examples = ", ".join(each.documents[:_EXAMPLES]) + ", …" * (each.size > _EXAMPLES)
        print(plain(f"{each.id:>3}. {each.label}  ({counted(each.size, 'document')}: {examples})"))
