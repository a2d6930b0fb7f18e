"""Looks for damage in a whole store. It reads one state of it, and changes nothing."""

from collections.abc import Iterator

from msgspec import DecodeError, Struct, to_builtins
from sqlalchemy import Connection

from phil.ads.checking import damaged_ads, disagreeing_ad_files
from phil.documents import from_body, to_document
from phil.errors import InputError
from phil.labelling.shelf import damaged_classifiers
from phil.store import audits
from phil.store.failures import DamagedError
from phil.store.ledger import Ledger
from phil.store.seals import is_seal_broken
from phil.store.tidying import all_ledgers
from phil.text.languages import language_named
from phil.upkeep.agreement import disagreeing_files
from phil.upkeep.keeper import Keeper
from phil.upkeep.names import is_published

_RESTORE = "restore a backup with `phil restore`"
_REBUILD = "run `phil rebuild`"
_RETRAIN = "train it again, or delete it"
_REINDEX = "index that document again, or delete it"
# A file that passes its checksum is as it was written, so it is the rows that have changed.
_EITHER = f"if you changed rows yourself, {_REBUILD}, and otherwise {_RESTORE}"
_MOST_NAMED = 10


class Problem(Struct):
    collection: str | None  # None if it is of the whole store
    cause: str
    remedy: str


class Findings(Struct):
    collections: int = 0
    documents: int = 0
    files: int = 0  # derived ones that were verified
    problems: list[Problem] = []

    @property
    def ok(self) -> bool:
        return not self.problems

    def __bool__(self) -> bool:
        return self.ok

    def to_dict(self) -> dict[str, object]:
        return {"ok": self.ok, **to_builtins(self)}


def check(keeper: Keeper) -> Findings:
    found, reading = Findings(), keeper.database.reading()  # which refuses what is no store
    try:
        with reading as connection:
            _check_store(keeper, connection, found)
    except DamagedError:
        found.problems.append(Problem(None, "SQLite cannot read all of its file", _RESTORE))
    return found


def _check_store(keeper: Keeper, connection: Connection, found: Findings) -> None:
    keeper.progress("Checking the database", 0, None)
    causes = audits.broken_pages(connection)
    causes = causes or [f"the table {name} is gone" for name in audits.missing_tables(connection)]
    if not causes and is_seal_broken(connection):
        causes = ["it is a backup whose rows have changed since it was made"]
    found.problems += [Problem(None, cause, _RESTORE) for cause in causes]
    if found.problems:  # its rows cannot be trusted, nor perhaps even read
        return
    found.problems += [Problem(None, c, _RESTORE) for c in audits.broken_store_rules(connection)]
    for name, ledger in all_ledgers(connection).items():
        found.collections += 1
        _check_collection(keeper, name, ledger, found)


def _check_collection(keeper: Keeper, name: str, ledger: Ledger, found: Findings) -> None:
    try:
        language_named(ledger.language)
    except InputError:
        found.problems.append(Problem(name, f"{ledger.language!r} is no language", _RESTORE))
        return
    causes = [(cause, _RESTORE) for cause in (*audits.broken_rules(ledger), *damaged_ads(ledger))]
    causes += [(cause, _REINDEX) for cause in _damaged_documents(keeper, ledger, found)]
    has_sound_rows = not causes
    causes += [(cause, _RETRAIN) for cause in damaged_classifiers(ledger)]
    for inner, compare in ((), disagreeing_files), (("ads",), disagreeing_ad_files):
        folder, sound = keeper.folder(ledger, *inner), {}
        for file in sorted(filter(is_published, folder.names())):
            arrays, is_damaged = folder.examine(file)
            if is_damaged:
                causes.append((f"{folder.path / file} fails its checksum", _REBUILD))
            elif arrays:
                sound[file] = arrays
            keeper.progress("Checking the derived files", 1, None)
        found.files += len(sound)
        for file in compare(ledger, sound) if has_sound_rows else ():
            causes.append((f"{folder.path / file} does not agree with the database", _EITHER))
    found.problems += [Problem(name, *each) for each in causes]


def _damaged_documents(keeper: Keeper, ledger: Ledger, found: Findings) -> Iterator[str]:
    damaged = 0
    for key, body in audits.stored_documents(ledger):
        found.documents += 1
        if not found.documents % 1000:
            keeper.progress("Checking the documents", 1000, None)
        if not _is_record_of(key, body) and (damaged := damaged + 1) <= _MOST_NAMED:
            yield f"the document {key!r} is not a record with that id"
    if damaged > _MOST_NAMED:
        yield f"{damaged - _MOST_NAMED:,} more documents are damaged in the same way"


def _is_record_of(key: str, body: str) -> bool:
    try:
        return to_document(from_body(body)).id == key
    except (DecodeError, InputError, RecursionError, TypeError):
        return False
