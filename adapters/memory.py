"""Keeps a server's memory from creeping up. Left alone, Python and glibc each hold on to what is freed."""

import asyncio
import ctypes
import gc
import platform
from itertools import count

RELEASE_EVERY = 20  # seconds
FULLY_EVERY = 45  # releases; a full collection walks any index that was built since the start
M_ARENA_MAX = -8  # from glibc's malloc.h

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """Each thread would get a heap of its own, which grows to the largest turn that it has ever played."""
    if _glibc:
        _glibc.mallopt(M_ARENA_MAX, 1)


async def keep_releasing() -> None:
    """Start it once the libraries and indexes are loaded."""
    gc.freeze()  # or each full collection would walk them all, and stall every reply
    for number in count(1):
        await asyncio.sleep(RELEASE_EVERY)
        await asyncio.to_thread(_release, fully=number % FULLY_EVERY == 0)


def _release(*, fully: bool) -> None:
    # The collector counts objects, so it sees no hurry in a few cycles that hold large arrays.
    gc.collect(2 if fully else 1)
    if _glibc:
        _glibc.malloc_trim(0)
