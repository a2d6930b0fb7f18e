"""A backup is the whole store as a SQLite file, whichever database it came from."""

import logging
import os
import shutil
import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from phil.errors import InputError, StoreError
from phil.store import copying
from phil.store.audits import missing_tables
from phil.store.database import Database
from phil.store.failures import DamagedError
from phil.store.ledger import collection_names
from phil.store.locations import locate
from phil.store.migrating import migrate
from phil.store.seals import damage_in, seal
from phil.store.sqlite import SqliteFile
from phil.upkeep.keeper import Keeper
from phil.upkeep.latest import STALE_SECONDS

_COMPANIONS = ("-wal", "-shm", "-journal")  # SQLite's files beside a database

_log = logging.getLogger("phil")


def backup(keeper: Keeper, path: str | os.PathLike[str], overwrite: bool) -> dict[str, int]:
    target, name = _file_apart(keeper.database, path), os.fspath(path)
    _check_free(target, name, overwrite)
    prefix = f".phil-{xxh3_64_hexdigest(os.fsencode(target.name))}-"
    try:
        handle, draft = tempfile.mkstemp(".draft", prefix, target.parent)  # for its owner alone
    except OSError as error:
        raise StoreError(f"cannot write {name}: {error.strerror}; choose another place") from None
    try:
        with os.fdopen(handle, "wb") as file:
            counts = _fill(keeper, draft, name)
            os.fsync(file)
        _check_free(target, name, overwrite)
        Path(draft).replace(target)
        _sync_folder(target.parent)
    finally:
        Path(draft).unlink(missing_ok=True)
    for left in target.parent.glob(f"{prefix}*.draft"):
        with suppress(OSError):
            left.unlink()  # by a backup that was killed
    return counts


def restore(keeper: Keeper, path: str | os.PathLike[str], overwrite: bool) -> dict[str, int]:
    database = keeper.database
    file = SqliteFile(_file_apart(database, path), os.fspath(path))
    if file.version() is None:
        cause = "is empty" if file.path.exists() else "does not exist"
        raise InputError(f"{file.name} {cause}; give a file that `phil backup` made")
    tables = copying.own_tables()
    with file.peeking() as opened:
        if damage := damage_in(file, opened):
            raise StoreError(f"{file.name} is damaged: {damage}; restore another backup")
        with copying.up_to_date(opened, file.name) as source:
            copying.check_readable(source, tables)
            if overwrite and database.path:
                _set_aside_if_damaged(database, SqliteFile(database.path, database.name))
            with database.remaking(file.path.stat().st_mode | 0o600) as target:
                if not overwrite and (missing_tables(target) or collection_names(target)):
                    raise StoreError(
                        f"there is a store at {database.name}; "
                        "give --overwrite to replace all of its collections"
                    )
                copying.mend_tables(target, tables, database.name)
                earlier, ads = copying.last_ads_revision(target), copying.last_ads(target)
                copying.copy_rows(
                    source, target, tables, lambda rows: keeper.progress("Restoring", rows, None)
                )
                copying.revise_ads(target, after=earlier)
                copying.void_tokens(target, ads)
                counts = copying.count_contents(target)
                _discard_derived(database)  # now, in case of a kill just after the commit
    _discard_derived(database)  # and whatever a reader has made since
    time.sleep(STALE_SECONDS)  # after which no open collection answers from what it had
    return counts


def _fill(keeper: Keeper, draft: str, name: str) -> dict[str, int]:
    tables = copying.own_tables()
    with copying.scratch(name, draft) as copy:
        copy.exec_driver_sql("BEGIN")
        migrate(copy, name)
        with keeper.database.reading() as source:
            copying.copy_rows(
                source, copy, tables, lambda rows: keeper.progress("Backing up", rows, None)
            )
        seal(copy)
        copy.exec_driver_sql("COMMIT")
        return copying.count_contents(copy)


def _file_apart(database: Database, given: str | os.PathLike[str]) -> Path:
    path = locate(given) if os.fspath(given) not in ("", "-") else None
    if not isinstance(path, Path):
        raise InputError("a backup is a file; give its path, and name the store with --db")
    if store := database.path:
        own = [Path(f"{store}{ending}") for ending in ("", *_COMPANIONS)]
        is_linked = path.exists() and store.exists() and path.samefile(store)
        if path in own or is_linked or path.is_relative_to(database.derived):
            raise InputError(f"{given} is the store itself, or part of it; give another file")
    return path


def _check_free(path: Path, name: str, overwrite: bool) -> None:
    if path.exists() and not path.is_file():
        raise InputError(f"{name} is not a plain file; give a file's path, such as backup.db")
    if any(os.path.lexists(f"{path}{ending}") for ending in _COMPANIONS):
        raise InputError(f"{name} is a database in use, or was not closed; give another file")
    if not overwrite and path.exists() and path.stat().st_size:
        raise InputError(f"{name} exists; give another file, or --overwrite to replace it")


def _set_aside_if_damaged(database: Database, file: SqliteFile) -> None:
    """No transaction can mend a damaged file. It may hold what the backup lacks, so it is kept."""
    is_ours = file.derived.is_dir()
    try:
        if file.version() is None:
            return
        is_ours = True
        with file.peeking() as connection:
            if not damage_in(file, connection):
                return
    except DamagedError:
        if not is_ours:
            raise StoreError(
                f"{file.name} is damaged or not a database, so it was left alone; "
                "move it aside, and restore again"
            ) from None
    database.close()
    places = (f"{file.path}.damaged-{number}" for number in count(1))
    aside = next(place for place in places if not os.path.lexists(place))
    for ending in (*_COMPANIONS, ""):
        with suppress(FileNotFoundError):
            Path(f"{file.path}{ending}").rename(aside + ending)
    _log.warning("%s was damaged, and is kept as %s", file.name, aside)


def _discard_derived(database: Database) -> None:
    for folder in database.derived.glob("*"):
        shutil.rmtree(folder, ignore_errors=True)


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
