"""Keeps small linear algebra on the calling thread.

BLAS's threads meet many times in one decomposition. When the cores are busy each meeting waits for
the scheduler, and a millisecond's work takes fifty.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

from phil.arrays import Floats

_WORTH_THREADS = 5e8  # multiplications, which take one thread about as long as those waits

_limiting = Lock()  # the limit is the whole process's, so one caller at a time sets and lifts it
_controller = cache(ThreadpoolController)


@contextmanager
def threads_for(matrix: Floats) -> Iterator[None]:
    """Suit the number of threads to decomposing a matrix."""
    with ExitStack() as stack:
        if matrix.size * min(matrix.shape) < _WORTH_THREADS and _limiting.acquire(blocking=False):
            stack.callback(_limiting.release)
            stack.enter_context(_controller().limit(limits=1, user_api="blas"))
        yield
