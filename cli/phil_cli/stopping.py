"""Ends a command promptly on Ctrl-C.

Python raises KeyboardInterrupt only between its own steps, so a long kernel or SQL statement would
hold it up. The store is safe from a kill, so a command that has not unwound in time is just ended.
"""

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from phil_cli.output import tell
from phil_cli.waiting import bars

_GRACE_SECONDS = 0.5
_STATUS = 128 + signal.SIGINT  # as shells report it

_is_asked = False
_leaving = threading.Lock()


@contextmanager
def stoppable() -> Iterator[None]:
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.fileno())
    signal.signal(signal.SIGINT, _interrupt)
    threading.Thread(target=_watch, args=[receiver], daemon=True).start()
    try:
        yield
    finally:
        if _is_asked:  # inside a kernel's call, the interrupt can come out as some other error
            with suppress(OSError):
                sys.stdout.flush()
            _leave()
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.set_wakeup_fd(-1)
        sender.close()


def _interrupt(*_: object) -> None:
    global _is_asked
    if not _is_asked:
        _is_asked = True
        raise KeyboardInterrupt


def _watch(receiver: socket.socket) -> None:
    with receiver:
        while received := receiver.recv(1):
            if received[0] == signal.SIGINT:
                time.sleep(_GRACE_SECONDS)
                _leave()


def _leave() -> None:
    with _leaving:
        try:
            bars.clear()
            tell("stopped; `phil info` shows what had been stored by then")
        finally:
            os._exit(_STATUS)
