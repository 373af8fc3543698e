"""Limits, progress and Ctrl-C, which all long calls share."""

import atexit
import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, SupportsFloat, TypedDict, TypeVar

from . import _native
from ._inputs import SCORE_BITS, about, flag, instance, natural, shown
from ._results import Bounds

T = TypeVar("T")

MOST_THREADS = 1024


@dataclass(frozen=True, kw_only=True, repr=False)
class Progress(Bounds):
    """The bounds so far of running work, and a line that tells of it."""

    text: str

    def __repr__(self) -> str:
        return self.text


class Interrupted(KeyboardInterrupt):
    """Ctrl-C has stopped a call. `result` is what it had proved by then, or None."""

    __module__ = "cbsolve"

    def __init__(self, result: Any = None) -> None:
        super().__init__(*([] if result is None else [result]))
        self.result = result


@atexit.register
def _end_as_ctrl_c_does() -> None:
    """Python does so by itself only for a `KeyboardInterrupt` of no subclass."""
    is_interactive = hasattr(sys, "ps1") or sys.flags.inspect
    if isinstance(getattr(sys, "last_value", None), Interrupted) and not is_interactive:
        _native.exit_as_interrupted()


class Limits(TypedDict, total=False):
    time_limit: float | None
    memory_limit: int | str | None
    progress: bool | Callable[[Progress], object] | None
    threads: int | None


class _StatusLine:
    """One line of standard error that is written over, from the first second on."""

    #: Reports come five times a second.
    QUIET_REPORTS = 4

    def __init__(self) -> None:
        self._reports = 0
        self._width = 0

    def __call__(self, progress: Progress) -> None:
        self._reports += 1
        if self._reports > self.QUIET_REPORTS:
            self._width = max(self._width, len(progress.text))
            print("\r" + progress.text.ljust(self._width), end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._width:
            print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def seconds(time_limit: object) -> float | None:
    if time_limit is None:
        return None
    is_number = isinstance(time_limit, SupportsFloat) and not isinstance(time_limit, bool)
    try:
        limit = float(time_limit) if is_number else math.nan  # type: ignore[arg-type]
    except OverflowError:
        limit = math.inf
    if not limit >= 0:
        raise ValueError(f"time_limit must be a number of seconds, not {shown(time_limit)}")
    return limit


def choose_engine(job: _native.Job, engine: str | None) -> None:
    if engine is not None:
        name = instance("engine", engine, str)
        with about("engine"):
            job.engine(name)


def run(
    work: Callable[[_native.Job], T],
    /,
    *,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    progress: bool | Callable[[Progress], object] | None = None,
    threads: int | None = None,
) -> T:
    """Does `work`. An exception that stopped it comes before its result and its own error."""
    line = _StatusLine()
    if not callable(progress):
        progress = (_is_watched() if progress is None else flag("progress", progress)) and line

    def show(lower: int, upper: int | None, text: str) -> None:
        if callable(progress):
            progress(Progress(lower=lower, upper=upper, text=text))

    if memory_limit is not None and not isinstance(memory_limit, str):
        memory_limit = natural("memory_limit", memory_limit, SCORE_BITS)
    job = _native.Job(seconds(time_limit), memory_limit, show)
    if threads is not None and not 1 <= (threads := natural("threads", threads)) <= MOST_THREADS:
        raise ValueError(f"threads must be from 1 to {MOST_THREADS}, not {threads}")
    job.threads(threads)
    try:
        result = work(job)
    except (Exception, KeyboardInterrupt):
        if (raised := job.take_raised()) is None:
            raise
        partial = None
    else:
        if (raised := job.take_raised()) is None:
            return result
        partial = result
    finally:
        line.clear()
    raise Interrupted(partial) if isinstance(raised, KeyboardInterrupt) else raised
