"""Ends a copy early where the rest of Python's shutdown could change nothing."""

from __future__ import annotations

import _weakref
import atexit
import gc
import io
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# Past this many new objects, looking at them would take memory that a cold run does not.
MAX_YOUNG = 10_000
WEAK = (_weakref.ref, _weakref.ProxyType, _weakref.CallableProxyType)
FILES = (io.FileIO, io.BufferedReader, io.BufferedWriter, io.TextIOWrapper)
GENERATOR: type = type(one for one in FILES)


def collector_state() -> tuple[int, int]:
    """Stays the same for as long as every new object is in one of the two young generations."""
    return sum([one["collections"] for one in gc.get_stats()[1:]]), gc.get_freeze_count()


def may_act_when_freed(kind: type) -> bool:
    return issubclass(kind, WEAK) or any("__del__" in vars(base) for base in kind.__mro__)


def is_spent(one: Any) -> bool:
    """Whether an object of such a kind has nothing left to do."""
    kind = type(one)
    if kind is _weakref.ref:
        # `_destroy` only keeps an abstract class's cache tidy.
        return one.__callback__ is None or getattr(one.__callback__, "__name__", "") == "_destroy"
    if kind is GENERATOR:
        return one.gi_frame is None
    return any(kind is file for file in FILES) and one.closed is True


class Shutdown:
    """Is dropped when the threads have ended and every `atexit` handler has run.

    After that Python only flushes its streams and frees each object, which copies most of the
    shared pages and takes longer than a small program does.
    """

    def __init__(self, leave: Callable[[], object]) -> None:
        self.leave = leave
        self.main = vars(sys.modules["__main__"])
        self.outputs = sys.stdout, sys.stderr
        atexit.register(id, self)
        gc.collect()
        self.state = collector_state()

    def has_finalisers(self) -> bool:
        """Whether freeing the program's objects might run code, or flush a file."""
        if collector_state() != self.state or gc.get_count()[0] > MAX_YOUNG:
            return True
        young = gc.get_objects(0) + gc.get_objects(1)
        kinds = {id(kind): kind for kind in map(type, young)}
        suspects = {key for key, kind in kinds.items() if may_act_when_freed(kind)}
        return not all(one is self or is_spent(one) for one in young if id(type(one)) in suspects)

    def has_succeeded(self) -> bool:
        """Whether the exit code is sure to be 0. That of a `SystemExit` is hidden from us."""
        main = self.main
        # Python removes these two once it has run the program, but not on `SystemExit`.
        has_returned = not {"__file__", "__cached__"} & main.keys()
        return (
            has_returned and hasattr(main["__loader__"], "path") and not hasattr(sys, "last_value")
        )

    def __del__(self) -> None:
        try:
            if sys.is_finalizing() or sys._getframe().f_back or self.has_finalisers():
                return
            gc.freeze()
            if self.has_succeeded() and (sys.stdout, sys.stderr) == self.outputs:
                sys.stdout.flush()
                sys.stderr.flush()
                self.leave()
        except BaseException:  # noqa: BLE001, S110 - Python's own shutdown meets and reports it.
            pass
