"""Runs the command line in a fork of this process, which spares it the second of starting up."""

import io
import os
import select
import signal
import sys
import traceback
from contextlib import ExitStack, redirect_stdout
from tempfile import TemporaryFile
from typing import NamedTuple

from phil_cli.main import app, main


class Outcome(NamedTuple):
    status: int  # minus the signal, if one ended it
    output: str
    errors: str

    @property
    def was_killed(self):
        return self.status == -signal.SIGKILL


def run_here(arguments):
    """Run a command without a fork, so that later forks find its code loaded."""
    with redirect_stdout(io.TextIOWrapper(io.BytesIO())):
        app([*map(str, arguments)], standalone_mode=False)


def run_forked(arguments, prepare=lambda: None, seconds=60.0):
    """Call `prepare` in the child, and kill the child if it is still running after `seconds`."""
    with ExitStack() as files:
        output, errors = (files.enter_context(TemporaryFile("w+")) for _ in range(2))
        ended, alive = os.pipe()
        if not (child := os.fork()):
            _be_command(arguments, prepare, output, errors)
        os.close(alive)
        if not select.select([ended], [], [], seconds)[0]:
            os.kill(child, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        os.close(ended)
        output.seek(0), errors.seek(0)
        return Outcome(status, output.read(), errors.read())


def _be_command(arguments, prepare, output, errors):
    status = 1
    try:
        # Unbuffered, so that a command acknowledges as early as it could on a terminal.
        sys.stdout, sys.stderr = (
            io.TextIOWrapper(io.FileIO(file.fileno(), "w"), write_through=True)
            for file in (output, errors)
        )
        sys.argv = ["phil", *map(str, arguments)]
        prepare()
        main()
    except SystemExit as end:
        status = end.code or 0
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)
