"""How kernels are compiled, and the threads that run them.

Kernels are serial and release the GIL, so any thread may call them at any time. Numba's cache does
not notice a change in another file, so kernels that call each other share a file.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.typed import List

from phil.errors import InputError

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
R = TypeVar("R")

# Casts for use in kernels, whose integers are all plain `int` to the type checker.
int64, uint64 = cast(Callable[[Any], int], np.int64), cast(Callable[[Any], int], np.uint64)
float32 = cast(Callable[[Any], float], np.float32)

_BATCH_BYTES = 2**20
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINED = {"no_cpython_wrapper": True, "forceinline": True, "_nrt": False}
_REORDERED = {"reassoc", "contract", "nsz"}  # not all of fastmath, which assumes no infinities


def _compile(function: F, **options: object) -> F:
    dispatcher = numba.njit(function, **_OPTIONS, **options)
    with suppress(RuntimeError):  # nowhere to write, so each process compiles for itself
        dispatcher.enable_caching()
    return cast(F, dispatcher)


def kernel(function: F) -> F:
    """Compile a function of arrays."""
    return _compile(function)


def guarded(function: F) -> F:
    """Compile a function that follows offsets from a derived file, which may be damaged."""
    return _compile(function, boundscheck=True)


def helper(function: F) -> F:
    """Compile a function that only kernels call. It makes no array, so counts no references."""
    return cast(F, numba.njit(function, **_OPTIONS, **_INLINED))


def vector_helper(function: F) -> F:
    """Compile a helper whose sums and products may be reordered, so that they run in SIMD lanes."""
    return cast(F, numba.njit(function, **_OPTIONS, **_INLINED, fastmath=_REORDERED))


def guarded_helper(function: F) -> F:
    return cast(F, numba.njit(function, **_OPTIONS, **_INLINED, boundscheck=True))


def specialised(function: F, *examples: object) -> F:
    """Return a kernel for arguments of just these types, which saves a microsecond of checks."""
    return cast(F, cast(Any, function).compile(tuple(map(numba.typeof, examples))))


def listed(items: Sequence[T]) -> Sequence[T]:
    """Return one or more items as a list that kernels take at no cost."""
    result = _list_of(items[0])
    for item in items[1:]:
        _append(result, item)
    return result


# The typed list's own methods are not cached, so each process would compile them again.
@kernel
def _list_of(item: T) -> list[T]:
    items: list[T] = List()
    items.append(item)
    return items


@kernel
def _append(items: list[T], item: T) -> None:
    items.append(item)


def thread_count() -> int:
    """Return `PHIL_THREADS`, or else the number of cores that this process may use."""
    setting = os.environ.get("PHIL_THREADS")
    if not setting:
        return int(numba.config.NUMBA_DEFAULT_NUM_THREADS)
    if not setting.isdecimal() or int(setting) < 1:
        raise InputError(f"PHIL_THREADS must be a whole number from 1 up, not {setting!r}")
    return int(setting)


def at_once(*jobs: Callable[[], Any]) -> list[Any]:
    return list(in_parallel(lambda job: job(), jobs))


def in_parallel(work: Callable[[T], R], shards: Iterable[T]) -> Iterator[R]:
    """Yield the result for each shard in order, running only a few shards ahead."""
    threads = thread_count()
    if threads == 1:
        yield from map(work, shards)
        return
    pool, running = ThreadPoolExecutor(threads), deque[Future[R]]()
    try:
        for shard in shards:
            running.append(pool.submit(work, shard))
            if len(running) > threads + 1:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)  # after Ctrl-C, no further shard is begun


def in_batches(items: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
