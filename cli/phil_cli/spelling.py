"""The command that corrects spelling."""

from typing import Annotated

from typer import Argument

from phil_cli.options import DEFAULT_DB, Db, Encoding, Json, Name, Seed
from phil_cli.output import plain, write_json
from phil_cli.queries import QueryFile, batches_of
from phil_cli.waiting import bars, opened


def spell(
    text: Annotated[list[str] | None, Argument(metavar="TEXT", show_default=False)] = None,
    queries: QueryFile = None,
    encoding: Encoding = None,
    seed: Seed = 0,
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """Correct spelling by the collection's words and concepts."""
    asked = batches_of(text, queries, encoding, "TEXT")
    with opened(db, collection) as store:
        for ids, texts in asked:
            corrections = store.spell_many(texts)
            bars.clear()
            for key, query, corrected in zip(ids, texts, corrections, strict=True):
                if as_json:
                    write_json({"id": key, "query": query, "corrected": corrected})
                else:
                    print(plain(corrected))
