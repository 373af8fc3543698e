import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import cbsolve
from cbsolve import Game, Interrupted, guarantee, solve


@pytest.fixture(autouse=True)
def heed_ctrl_c():
    """A shell starts its background jobs with SIGINT ignored, and Python leaves it so."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    if before is not None:
        signal.signal(signal.SIGINT, before)


def hard():
    return Game(n=12, count="K3", forbid="K4")


def first_legal(position):
    return position.legal_moves()[0]


CALLS = {
    "solve": lambda **limits: solve(hard(), **limits),
    "afresh": lambda **limits: solve(hard(), threads=2, **limits),
    "bound": lambda **limits: cbsolve.bound(Game(n=300, count="P4", forbid="P5"), hubs=3, **limits),
    "least_n": lambda **limits: cbsolve.least_n(count="K6", rules="maker-breaker", **limits),
    "rado": lambda **limits: cbsolve.rado(progression=6, **limits),
    "extremal": lambda **limits: cbsolve.extremal(Game(n=40, count="K2", forbid="C4"), **limits),
    "guarantee": lambda **limits: guarantee(hard(), red=first_legal, **limits),
    "many cells": lambda **limits: guarantee(
        Game(n=20, count="K3", forbid="K4"), blue=first_legal, **limits
    ),
    "built in": lambda **limits: guarantee(
        Game(n=14, count="P4", forbid="P5"), red="paper", **limits
    ),
}


def ctrl_c_from_another_thread():
    """A progress callback, whose first report has another thread send the signal."""
    reported = threading.Event()

    def press():
        if reported.wait(60):
            signal.raise_signal(signal.SIGINT)

    threading.Thread(target=press, daemon=True).start()
    return lambda _: reported.set()


@pytest.mark.parametrize("name", CALLS)
def test_ctrl_c_gives_the_bounds_so_far(name):
    with pytest.raises(Interrupted) as caught:
        CALLS[name](progress=ctrl_c_from_another_thread())
    result = caught.value.result
    assert (result.halted, result.value) == ("interrupted", None)
    assert str(caught.value) == repr(result)


@pytest.mark.parametrize("name", CALLS)
def test_a_time_limit_gives_bounds(name):
    result = CALLS[name](time_limit=0.1)
    assert (result.halted, result.value) == ("time", None)


SCRIPT = """
import atexit, signal, cbsolve
atexit.register(print, "flushed", end="")
game = cbsolve.Game(n=12, count="K3", forbid="K4")
try:
    cbsolve.solve(game, progress=lambda _: signal.raise_signal(signal.SIGINT))
except {}:
    pass
"""


@pytest.mark.skipif(sys.platform == "win32", reason="no process ends by a signal there")
@pytest.mark.parametrize(("caught", "code"), [("OSError", -signal.SIGINT), ("BaseException", 0)])
def test_an_uncaught_interrupt_ends_the_process_as_ctrl_c_does(caught, code, tmp_path):
    run = subprocess.run(
        [sys.executable, "-c", SCRIPT.format(caught)], capture_output=True, cwd=tmp_path
    )
    assert (run.returncode, run.stdout) == (code, b"flushed")


def test_a_strategy_is_called_on_the_callers_thread():
    threads = set()

    def blocker(position):
        threads.add(threading.get_ident())
        return first_legal(position)

    guarantee(Game(n=4, count="P3"), blue=blocker)
    assert threads == {threading.get_ident()}


def test_a_memory_limit_gives_bounds():
    assert solve(hard(), memory_limit="1M").halted == "memory"


def test_a_stopped_table_keeps_its_rows():
    games = [Game(n=4, count="K2"), hard(), Game(n=5, count="K2")]
    with pytest.raises(Interrupted) as caught:
        cbsolve.table(games, progress=ctrl_c_from_another_thread())
    assert [row["value"] for row in caught.value.result] == [3, None]
    assert [row["value"] for row in cbsolve.table(games, time_limit=0.5)] == [3, None, 5]


def test_a_session_outlives_ctrl_c_a_limit_and_a_failing_callback():
    start = hard().start()
    with pytest.raises(Interrupted) as caught:
        start.move_values(progress=ctrl_c_from_another_thread())
    assert set(caught.value.result) == set(start.legal_moves())
    with pytest.raises(TimeoutError) as limited:
        start.move_values(time_limit=0.05)
    assert limited.value.result[0, 1].value is None
    with pytest.raises(ZeroDivisionError):
        start.solve(progress=lambda _: 1 // 0)
    assert start.solve(at_least=1).reached


def test_progress_is_shown_and_cleared(capsys):
    reports = []
    solve(hard(), time_limit=0.7, progress=reports.append)
    assert reports[-1].lower >= reports[0].lower
    assert not capsys.readouterr().err
    solve(hard(), time_limit=3, progress=True)
    shown = capsys.readouterr().err
    assert "value >= " in shown
    assert shown.endswith(" \r")


def test_threads_share_a_game():
    start = Game(n=8, count="P4", forbid="P5").start().play((0, 1))
    with ThreadPoolExecutor(4) as pool:
        values = list(pool.map(lambda move: start.play(move).solve().value, start.legal_moves()))
    assert dict(zip(start.legal_moves(), values, strict=True)) == start.move_values()
