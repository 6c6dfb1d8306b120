"""How each kind of process sets the garbage collector. Nothing else touches it."""

import atexit
import gc


def tune_for_batch_work() -> None:
    """Commands and workers make millions of small objects and few cycles, which the usual pace searches in vain."""
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)


def tune_for_requests() -> None:
    """Call it once the dictionaries are loaded, or each full collection walks them and stalls a request."""
    gc.freeze()
