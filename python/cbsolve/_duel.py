"""Games between the built-in strategies, on boards far too large to solve."""

import json
from dataclasses import dataclass
from typing import Unpack

from . import _native
from ._game import Game
from ._inputs import SCORE_BITS, GraphLike, instance, natural
from ._job import Limits, run
from ._questions import MOST_VERTICES
from ._results import Result


@dataclass(frozen=True, kw_only=True, repr=False)
class Duel(Result):
    """One game, whose `value` is Constructor's final score. It prints as the command's report.

    moves: every edge in playing order, Constructor's first.
    at_least, at_most: the scores that the proofs count for Constructor and for Blocker. They are
        None for a player who has no proof.
    """

    moves: list[tuple[int, int]]
    at_least: int | None
    at_most: int | None
    _report: str

    def __repr__(self) -> str:
        return self._report


def strategy(
    *,
    n: int,
    count: GraphLike,
    forbid: GraphLike,
    constructor: str = "paper",
    blocker: str = "paper",
    seed: int = 0,
    **limits: Unpack[Limits],
) -> Duel:
    """Plays two built-in strategies against each other on K_n, with n up to 10,000.

    A player is "paper", "sharp" (for P4 and P5), "greedy", "random" or, on a small board and
    against one of the first two, "best". `seed` is for the random ones.
    """
    graphs = Game(n=MOST_VERTICES, count=count, forbid=forbid)._native
    players = [instance("constructor", constructor, str), instance("blocker", blocker, str)]

    def work(job: _native.Job) -> Duel:
        size, start = natural("n", n), natural("seed", seed, SCORE_BITS)
        text, report = _native.duel(job, graphs, size, players, start)
        record = json.loads(text)
        at_least, at_most = (
            side["bound"] if side["player"] in ("paper", "sharp") else None
            for side in (record["constructor"], record["blocker"])
        )
        return Duel(
            lower=record.get("lower", record["score"]),
            upper=record.get("upper", record["score"]),
            halted=record.get("halted"),
            seconds=record["seconds"],
            moves=[(u, v) for u, v in record["moves"]],
            at_least=at_least,
            at_most=at_most,
            _report=report,
        )

    return run(work, **limits)
