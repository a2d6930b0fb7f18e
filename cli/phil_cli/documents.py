"""The commands that write, read and describe a collection's documents."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Exit, Option

import phil
from phil_cli.options import DEFAULT_DB, Db, Encoding, Json, Language, Name, Seed
from phil_cli.output import counted, plain, show_figures, tell, write_json
from phil_cli.waiting import opened

if TYPE_CHECKING:
    from phil.documents import Document

Ids = Annotated[list[str], Argument(metavar="ID...", show_default=False)]
Field = Annotated[str | None, Option(metavar="NAME", help="The column or key that holds it.")]
Fields = Annotated[list[str] | None, Option(metavar="NAME", help="Likewise; it may be repeated.")]


class Reading:
    """Reads documents, and keeps note of the files in folders that it could not read."""

    def __init__(self, to_quote: bool = False) -> None:
        self._to_quote = to_quote
        self.skipped: list[phil.InputError] = []
        self._ignored: list[Path] = []

    def documents(
        self,
        paths: list[str],
        encoding: str | None,
        id_field: str | None,
        title_field: str | None,
        text_fields: list[str] | None,
    ) -> "Iterator[Document]":
        return phil.read_documents(
            paths,
            encoding=encoding,
            id_field=id_field,
            title_field=title_field,
            text_fields=text_fields or (),
            to_quote=self._to_quote,
            on_skip=self.skipped.append,
            on_ignore=self._ignored.append,
        )

    def report(self) -> None:
        for error in self.skipped:
            tell(f"skipped {error}")
        if self._ignored:
            files = counted(len(self._ignored), "file")
            kinds = sorted({path.suffix.lower() or path.name for path in self._ignored})[:10]
            tell(f"passed over {files} of kinds that Phil does not read: {', '.join(kinds)}")


def index(
    paths: Annotated[
        list[str], Argument(metavar="PATH...", help="Files, folders, or - for standard input.")
    ],
    learn: Annotated[bool, Option(help="Learn the concepts when that is due.")] = True,
    sync: Annotated[
        bool, Option("--sync", help="Also remove what came from these paths and is gone.")
    ] = False,
    language: Language = None,
    encoding: Encoding = None,
    id_field: Field = None,
    title_field: Field = None,
    text_field: Fields = None,
    seed: Seed = 0,
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """Add or replace documents, and learn their concepts."""
    if sync and "-" in paths:
        raise BadParameter("standard input cannot be synced", param_hint="--sync")
    reading = Reading()
    documents = reading.documents(paths, encoding, id_field, title_field, text_field)
    with opened(db, collection) as store:
        counts = store.index(documents, learn, language=language, sync=sync, seed=seed)
        info = store.info()
    reading.report()
    if as_json:
        write_json(counts)
    else:
        print(
            ", ".join(f"{count:,} {name}" for name, count in counts.items()) + ".",
            f"The collection has {counted(info['documents'], 'document')}",
            f"and {counted(info['concepts'], 'concept')}.",
        )
    if reading.skipped:
        raise Exit(1)


def learn(
    concepts: Annotated[
        int | None,
        Option(min=1, metavar="N", help="At most so many; by default, as many as pay."),
    ] = None,
    sources: Annotated[
        list[str] | None,
        Option(
            "--from",
            metavar="FILE",
            help="More text to learn from but not index, such as a query log; may be repeated.",
        ),
    ] = None,
    encoding: Encoding = None,
    seed: Seed = 0,
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """Learn the collection's concepts anew."""
    with opened(db, collection) as store:
        info = store.learn(
            concepts, texts=phil.read_texts(sources or (), encoding=encoding), seed=seed
        )
    show_figures(info, as_json)


def get(ids: Ids, db: Db = DEFAULT_DB, collection: Name = "default", as_json: Json = False) -> None:
    """Show documents by their ids."""
    with opened(db, collection) as store:
        ids = with_paths_resolved(store, ids)
        documents = store.get(ids)
    for document in documents:
        if as_json:
            write_json(document)
        else:
            _show_document(document)
    found = {document["id"] for document in documents}
    _fail_for([key for key in ids if key not in found])


def delete(
    ids: Ids, db: Db = DEFAULT_DB, collection: Name = "default", as_json: Json = False
) -> None:
    """Delete documents by their ids."""
    with opened(db, collection) as store:
        result = store.delete(with_paths_resolved(store, ids))
    if as_json:
        write_json({"deleted": result["deleted"]})
    else:
        print(f"Deleted {counted(result['deleted'], 'document')}.")
    _fail_for(result["missing"])


def export(db: Db = DEFAULT_DB, collection: Name = "default", as_json: Json = False) -> None:
    """Write every document as JSON Lines, which `index` reads."""
    with opened(db, collection) as store:
        for document in store.export():
            write_json(document)


def info(db: Db = DEFAULT_DB, collection: Name = "default", as_json: Json = False) -> None:
    """Count what the collection holds."""
    with opened(db, collection) as store:
        figures = store.info()
    show_figures(figures, as_json)


def with_paths_resolved(store: "phil.Collection", ids: list[str]) -> list[str]:
    """Let a file that is one document be named as it was when it was indexed."""
    paths = [os.path.realpath(key) for key in ids]
    held = store.known(ids + paths)
    pairs = zip(ids, paths, strict=True)
    return [path if key not in held and path in held else key for key, path in pairs]


def _show_document(document: dict[str, object]) -> None:
    for name, value in document.items():
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        print(f"{plain(name)}:", "\n  ".join(map(plain, text.splitlines())))
    print()


def _fail_for(missing: list[str]) -> None:
    if missing:
        named = ", ".join(map(repr, missing[:10])) + ", …" * (len(missing) > 10)
        raise phil.InputError(f"no document has the id {named}; `phil export` lists them all")
