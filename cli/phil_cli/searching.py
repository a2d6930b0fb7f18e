"""The commands that rank documents."""

from collections.abc import Iterable
from contextlib import ExitStack
from typing import Annotated

from typer import Argument, Option

import phil
from phil.search.options import DIVERSITY, Mode
from phil_cli.options import (
    DEFAULT_DB,
    Count,
    Db,
    Diversity,
    Encoding,
    Json,
    ModeOption,
    Name,
    Offset,
    Seed,
)
from phil_cli.output import show_figures, write_json
from phil_cli.queries import QueryFile, batches_of
from phil_cli.waiting import bars, compiling_announced, opened


def search(
    query: Annotated[list[str] | None, Argument(metavar="QUERY", show_default=False)] = None,
    queries: QueryFile = None,
    k: Count = 10,
    offset: Offset = 0,
    diversity: Diversity = DIVERSITY,
    mode: ModeOption = Mode.hybrid,
    explain: Annotated[bool, Option("--explain", help="Show what makes up each score.")] = False,
    correct: Annotated[
        bool | None,
        Option(
            "--correct/--no-correct",
            help="Search for the correction of a lone word that matches nothing. "
            "On by default, except in keyword mode at diversity 0.",
            show_default=False,
        ),
    ] = None,
    ads: Annotated[bool, Option("--ads", help="Run the auction, and show its ads too.")] = False,
    sample: Annotated[
        bool, Option("--sample", help="Draw a varied page at random; each --seed gives another.")
    ] = False,
    encoding: Encoding = None,
    seed: Seed = 0,
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """Search, and show each meaning of the query in proportion."""
    asked = batches_of(query, queries, encoding, "QUERY")
    with opened(db, collection) as store:
        for ids, texts in asked:
            answers = store.search_many(
                texts, k, offset=offset, diversity=diversity, mode=mode.value, explain=explain,
                correct=correct, ads=ads, sample=sample, seed=seed,
            )  # fmt: skip
            bars.clear()
            _show(ids, answers, offset, explain, as_json)


def rerank(
    queries: Annotated[
        str, Option(metavar="FILE", help='A line is {"id", "query", "candidates": [document...]}.')
    ],
    k: Count = 10,
    offset: Offset = 0,
    diversity: Diversity = DIVERSITY,
    language: Annotated[str, Option(metavar="NAME", help="When there is no store.")] = "english",
    encoding: Encoding = None,
    seed: Seed = 0,
    db: Annotated[
        str | None,
        Option(envvar="PHIL_DB", metavar="STORE", help="Use this store's concepts and documents."),
    ] = None,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """Diversify another engine's results."""
    from phil.readers import read_requests

    with ExitStack() as stack:
        store = stack.enter_context(opened(db, collection) if db else compiling_announced())
        for key, query, candidates in read_requests(queries, encoding=encoding):
            if store:
                answer = store.rerank(query, candidates, k, offset=offset, diversity=diversity)
            else:
                answer = phil.rerank(
                    query, candidates, k, offset=offset, diversity=diversity, language=language
                )
            bars.clear()
            _show([key], [answer], offset, False, as_json)


def evaluate(
    folder: Annotated[str, Argument(metavar="FOLDER", help="Holds queries.jsonl and qrels.tsv.")],
    diversity: Diversity = DIVERSITY,
    mode: ModeOption = Mode.hybrid,
    run: Annotated[str | None, Option(metavar="FILE", help="Write a TREC run here.")] = None,
    seed: Seed = 0,
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """Score the collection's rankings against relevance judgements."""
    with opened(db, collection) as store:
        measures = store.eval(folder, diversity=diversity, mode=mode.value, run=run)
    show_figures(measures, as_json)


def _show(
    ids: Iterable[str | None],
    answers: list["phil.Answer"],
    offset: int,
    explain: bool,
    as_json: bool,
) -> None:
    for key, answer in zip(ids, answers, strict=True):
        answer.id = key
        if as_json:
            write_json(answer.to_dict())
        else:
            from phil_cli.answers import show_answer

            show_answer(answer, offset, explain)
