"""Reads the documents of files and folders."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from os import PathLike, fspath
from os.path import isdir
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from phil.documents import Document
from phil.errors import InputError
from phil.readers.columns import Columns
from phil.readers.decoding import check_encoding
from phil.readers.formats import READERS, read_source
from phil.readers.opening import unreadable
from phil.readers.source import AnyPath, Source


def read_documents(
    paths: Iterable[AnyPath] | AnyPath,
    *,
    encoding: str | None = None,
    id_field: str | None = None,
    title_field: str | None = None,
    text_fields: Sequence[str] = (),
    to_quote: bool = False,
    on_skip: Callable[[InputError], None] | None = None,
    on_ignore: Callable[[Path], None] | None = None,
) -> Iterator[Document]:
    """Yield the documents of files, folders and "-", which is standard input.

    Inside a folder, a file that cannot be read goes to `on_skip` (without it, the error is
    raised), and a file of a kind that has no reader goes to `on_ignore`.

    `to_quote` reads for a summary: a record with no id is known by its file and row, and a web
    page keeps its paragraphs and headings but loses its menus.
    """
    check_encoding(encoding)
    texts = (text_fields,) if isinstance(text_fields, str) else tuple(text_fields)
    columns = Columns(id_field, title_field, texts, quoted=to_quote)
    owners = _Owners(renames=to_quote)
    folders = _Folders(encoding, columns, on_skip or _raise, on_ignore or (lambda _: None), owners)
    named = [paths] if isinstance(paths, str | PathLike) else list(paths)
    for path in named:
        if fspath(path) != "-" and isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
            yield from folders.read(Path(path), visited=set())
        else:
            with Source(path, encoding) as source:
                documents = read_source(source, columns)
                yield from owners.claim(source, documents) if named[1:] else documents


class _Owners:
    """Stops one file's documents from replacing another's, as when each numbers its rows from 1."""

    def __init__(self, renames: bool) -> None:
        self._renames = renames
        self._first: dict[str, tuple[Path, int]] = {}

    def claim(self, source: Source, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            path, content = self._first.setdefault(document.id, (source.path, hash(document.body)))
            if path is source.path or content == hash(document.body):
                yield document
            elif self._renames:
                yield document._replace(id=f"{source.storable_name}, id {document.id}")
            else:
                raise source.error(
                    f"the id {document.id!r} is another document's in {path}; make the ids differ, "
                    "or index the files one by one if the later should replace the earlier"
                )


@dataclass(frozen=True)
class _Folders:
    encoding: str | None
    columns: Columns
    on_skip: Callable[[InputError], None]
    on_ignore: Callable[[Path], None]
    owners: _Owners

    def read(self, path: Path, visited: set[Path]) -> Iterator[Document]:
        source = Source(path, self.encoding)
        try:
            mode = path.stat().st_mode
            entries = _new_entries(path, visited) if S_ISDIR(mode) else []
        except OSError as error:
            self.on_skip(source.error(unreadable(error)))
            return
        if S_ISDIR(mode):
            for entry in entries:
                yield from self.read(entry, visited)
        elif S_ISREG(mode) and source.suffix in READERS:
            with source:
                yield from self.owners.claim(source, self._read_file(source))
        else:
            self.on_ignore(path)

    def _read_file(self, source: Source) -> Iterator[Document]:
        documents = read_source(source, self.columns)
        try:
            first = list(islice(documents, 1))
            source.check_rest()  # a document cannot be taken back once it is yielded
        except InputError as error:
            self.on_skip(error)
            return
        yield from first
        yield from documents


def _new_entries(folder: Path, visited: set[Path]) -> list[Path]:
    """Return a folder's visible entries, or none if a link has led back to it."""
    if (real := folder.resolve()) in visited:
        return []
    visited.add(real)
    return sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))


def _raise(error: InputError) -> None:
    raise error from None
