"""The command that summarizes."""

from itertools import groupby
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

import phil
from phil_cli.documents import Field, Fields, Reading
from phil_cli.options import DEFAULT_DB, Db, Encoding, Json, Name, Seed
from phil_cli.output import plain, write_json
from phil_cli.queries import text_of
from phil_cli.waiting import compiling_announced, opened


def summarize(
    paths: Annotated[
        list[str] | None,
        Argument(metavar="PATH...", help="Files, folders, or - for standard input."),
    ] = None,
    query: Annotated[
        str | None, Option(metavar="TEXT", help="Summarize its hits in the store instead.")
    ] = None,
    words: Annotated[
        int | None, Option(min=1, metavar="N", help="At most so many; 100 if no limit is given.")
    ] = None,
    sentences: Annotated[int | None, Option(min=1, metavar="N", help="At most so many.")] = None,
    k: Annotated[int, Option("-k", min=0, metavar="N", help="How many hits to draw on.")] = 10,
    language: Annotated[
        str, Option(metavar="NAME", help="Of the files; a store has its own.")
    ] = "english",
    encoding: Encoding = None,
    id_field: Field = None,
    title_field: Field = None,
    text_field: Fields = None,
    seed: Seed = 0,
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """Summarize files, or a query's hits, in their own sentences."""
    if bool(paths) == (query is not None):
        raise BadParameter("give either a PATH or --query TEXT.")
    reading = Reading(to_quote=True)
    if query is None:
        documents = reading.documents(paths or [], encoding, id_field, title_field, text_field)
        with compiling_announced():
            summary = phil.summarize(documents, words=words, sentences=sentences, language=language)
    else:
        with opened(db, collection) as store:
            summary = store.summarize(text_of([query]), k, words=words, sentences=sentences)
    reading.report()
    if as_json:
        write_json(summary)
    else:
        _show(summary)
    if reading.skipped:
        raise Exit(1)


def _show(summary: "phil.Summary") -> None:
    """Mark each sentence with its source's number, as ids can be long paths."""
    sources: list[str] = []
    for source, sentences in groupby(summary, lambda sentence: sentence.source):
        sources.append(f"[{len(sources) + 1}] {source}")
        for sentence in sentences:
            print(plain(f"{sentence.text} [{len(sources)}]"))
    if sources:
        print("", *map(plain, sources), sep="\n")
