"""Reads the documents of files and folders."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from os import PathLike, fspath
from os.path import isdir, realpath
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from phil.documents import Document
from phil.errors import InputError, MissingExtraError
from phil.readers.binary import NEEDS_EXTRA
from phil.readers.columns import Columns
from phil.readers.decoding import check_encoding
from phil.readers.formats import SUFFIXES
from phil.readers.opening import unreadable
from phil.readers.owners import Owners
from phil.readers.source import AnyPath, Source, storable

_LOCK_FILE = "~$"  # Office keeps one beside each file that is open

_log = logging.getLogger("phil")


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
) -> "Documents":
    """Yield the documents of files, folders and "-", which is standard input.

    Inside a folder, a file that cannot be read goes to `on_skip` (without it, the error is
    raised), and a file of a kind that has no reader goes to `on_ignore`.

    `to_quote` reads for a summary: a record with no id is known by its file and row, and a web
    page keeps its paragraphs and headings but loses its menus.
    """
    texts = (text_fields,) if isinstance(text_fields, str) else tuple(text_fields)
    owners = Owners(Columns(id_field, title_field, texts, quoted=to_quote))
    named = [paths] if isinstance(paths, str | PathLike) else list(paths)
    return Documents(named, encoding, owners, on_skip or _raise, on_ignore or (lambda _: None))


@dataclass
class Survey:
    """What a reading found, by the absolute paths that documents are stored with."""

    ids: Collection[str]
    passed_over: Mapping[str, str]  # sheets and empty files, each with the cause
    roots: set[str] = field(default_factory=set)  # the files and folders that were named
    bare: set[str] = field(default_factory=set)  # those folders that have no entry at all
    read: set[str] = field(default_factory=set)  # to their end
    unread: set[str] = field(default_factory=set)  # files and folders that are there, but were not
    is_whole: bool = False  # the reading has come to its end


class Documents(Iterator[Document]):
    """An iterator of documents that keeps a survey, by which `index` can sync."""

    def __init__(
        self,
        paths: list[AnyPath],
        encoding: str | None,
        owners: Owners,
        on_skip: Callable[[InputError], None],
        on_ignore: Callable[[Path], None],
    ) -> None:
        self._encoding, self._owners = encoding, owners
        self._on_skip, self._on_ignore = on_skip, on_ignore
        self._wanting_extra: set[str] = set()
        self.survey = Survey(owners.ids, owners.passed_over)
        self._documents = self._read_all(paths)

    def __iter__(self) -> Iterator[Document]:
        return self._documents

    def __next__(self) -> Document:
        return next(self._documents)

    def _read_all(self, paths: list[AnyPath]) -> Iterator[Document]:
        check_encoding(self._encoding)
        for path in paths:
            if fspath(path) != "-" and isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
                self.survey.roots.add(storable(real := realpath(path)))
                yield from self._read_entry(Path(path), Path(real), visited=set())
            elif not (Path(path).name.startswith(_LOCK_FILE) and paths[1:]):  # as *.docx gives
                yield from self._read_named(path)
        self.survey.is_whole = True
        self._owners.repeats.finish()
        if kinds := ", ".join(sorted(self._wanting_extra)):
            _log.warning("reading the files that end in %s needs %s", kinds, NEEDS_EXTRA)

    def _read_named(self, path: AnyPath) -> Iterator[Document]:
        with Source(path, self._encoding) as source:
            real = Path(realpath(source.path.parent), source.path.name)
            origin = "" if source.is_pipe else storable(real)
            yield from self._owners.claim(self._owners.read(source, origin))
        if origin:
            self.survey.roots.add(origin)
            self.survey.read.add(origin)

    def _read_entry(self, path: Path, real: Path, visited: set[Path]) -> Iterator[Document]:
        """`real` is the same path from the root, with the links inside the folder left as links."""
        source, origin = Source(path, self._encoding), storable(real)
        try:
            mode = path.stat().st_mode
            names = self._new_entries(path, real, visited) if S_ISDIR(mode) else []
        except OSError as error:
            self.survey.unread.add(origin)
            self._on_skip(source.error(unreadable(error)))
            return
        if S_ISDIR(mode):
            for name in names:
                yield from self._read_entry(path / name, real / name, visited)
        elif S_ISREG(mode) and source.suffix in SUFFIXES:
            with source:
                yield from self._read_file(source, origin)
        else:
            self.survey.unread.add(origin)
            self._on_ignore(path)

    def _read_file(self, source: Source, origin: str) -> Iterator[Document]:
        documents = self._owners.read(source, origin)
        try:
            first = list(islice(documents, 1))
            source.check_rest()  # a document cannot be taken back once it is yielded
        except InputError as error:
            self.survey.unread.add(origin)
            if isinstance(error, MissingExtraError):
                self._wanting_extra.add(source.suffix)
                self._on_ignore(source.path)
            else:
                self._on_skip(error)
            return
        yield from self._owners.claim(chain(first, documents))
        self.survey.read.add(origin)

    def _new_entries(self, folder: Path, real: Path, visited: set[Path]) -> list[str]:
        """Return the names of a folder's visible entries, or none if a link has led back to it."""
        if (target := folder.resolve()) in visited:
            return []
        names = {entry.name for entry in folder.iterdir()}
        if not (names or visited):
            self.survey.bare.add(storable(real))
        visited.add(target)
        hidden = {name for name in names if name.startswith((".", _LOCK_FILE))}
        self.survey.unread.update(storable(real / name) for name in hidden)
        return sorted(names - hidden)


def _raise(error: InputError) -> None:
    raise error from None
