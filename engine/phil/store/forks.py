"""Keeps connections from crossing a fork.

A child would share a socket to Postgres with its parent. It would also believe that it held the
parent's locks on a SQLite file, even through new connections, and could lose what it wrote.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakSet

from sqlalchemy import Connection, Engine

from phil.errors import StoreError

_PATIENCE_SECONDS = 1.0  # for other threads' transactions to end before a fork

_changed = threading.Condition()
_engines = WeakSet[Engine]()
_in_use: list[tuple[int, object]] = []  # a thread, and a file or None
_inherited: set[object] = set()
_abandoned: list[Connection] = []  # kept, since collecting one would end the parent's transaction


@contextmanager
def connected(engine: Engine, file: os.PathLike[str] | None) -> Iterator[Connection]:
    """Give a connection. After an error it is closed, which undoes its transaction."""
    if file and file in _inherited:
        raise StoreError(
            f"this process was forked during a transaction on {file}, so SQLite cannot lock that; "
            "fork between calls, or start processes by the method `spawn`"
        )
    process, use, connection = os.getpid(), (threading.get_ident(), file), None
    with _changed:
        _engines.add(engine)
        _in_use.append(use)
    try:
        connection = engine.connect()
        yield connection
    except BaseException:
        if connection and process == os.getpid():
            connection.invalidate()
        raise
    finally:
        if process == os.getpid():
            _release(connection, use)
        elif connection:
            _abandoned.append(connection)


def transactions_on(file: os.PathLike[str]) -> int:
    """Count this thread's."""
    return _in_use.count((threading.get_ident(), file))


def _release(connection: Connection | None, use: tuple[int, object]) -> None:
    try:
        if connection:
            connection.close()
    finally:
        with _changed:
            _in_use.remove(use)
            _changed.notify_all()


def _close_idle() -> None:
    _changed.acquire()
    forker = threading.get_ident()
    _changed.wait_for(lambda: all(thread == forker for thread, _ in _in_use), _PATIENCE_SECONDS)
    for engine in _engines:
        engine.pool.dispose()


def _start_child() -> None:
    global _changed
    _changed = threading.Condition()
    _inherited.update(file for _, file in _in_use)
    _in_use.clear()
    for engine in _engines:
        engine.dispose(close=False)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_close_idle, after_in_parent=lambda: _changed.release(), after_in_child=_start_child
    )
