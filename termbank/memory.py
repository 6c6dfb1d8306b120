"""How each kind of process sets the garbage collector. Nothing else touches it."""

import atexit
import ctypes
import gc
import platform


def tune_for_batch_work() -> None:
    """Commands and workers make millions of small objects and few cycles, which the usual pace searches in vain."""
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)


def tune_for_requests() -> None:
    """Call it once the dictionaries are loaded, or each full collection walks them and stalls a request."""
    gc.freeze()


def give_back() -> None:
    """Call it after a job. Left to itself, glibc keeps most of what was freed."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
