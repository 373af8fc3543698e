"""Games between strategies, built in or written in Python, on boards far too large to solve."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias, Unpack

from . import _native
from ._game import Game
from ._guarantee import AnyOf, StrategyError
from ._inputs import SCORE_BITS, GraphLike, natural, shown
from ._job import Limits, run
from ._large import Edge, LargePosition, edge_of
from ._questions import MOST_VERTICES
from ._results import Result

_Function: TypeAlias = Callable[[LargePosition], Edge | AnyOf | None]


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


def _move(
    job: _native.Job, duel: _native.Duel, position: LargePosition, function: _Function
) -> None:
    """Makes the function's move, and the built-in replies."""

    def error(cause: str) -> StrategyError:
        return StrategyError(f"at move {len(position.history) + 1}: {cause}", position)

    try:
        answer = function(position)
    except Exception as raised:
        if not duel.is_stopped():
            raise error(f"the strategy raised {raised!r}") from raised
        answer = None
    moves = answer.moves if isinstance(answer, AnyOf) else [answer]
    if not moves:
        raise error("the strategy gave no move")
    try:
        duel.claim(job, None if answer is None else edge_of(moves[0]))
    except ValueError as refusal:
        raise error(f"the strategy's move is illegal: {refusal}") from None


def strategy(
    *,
    n: int,
    count: GraphLike,
    forbid: GraphLike,
    constructor: str | _Function = "paper",
    blocker: str | _Function = "paper",
    bias: str | tuple[int, int] | None = None,
    seed: int = 0,
    **limits: Unpack[Limits],
) -> Duel:
    """Plays two strategies against each other on K_n, with n up to 10,000.

    A player is "paper", "sharp" (for P4 and P5), "greedy", "random" or, on a small board and
    against one of the first two, "best". `seed` is for the random ones. Only "greedy" and
    "random" play with a `bias`, or outside the paper's games: for any connected graphs on up to
    eight vertices.

    A player may also be a function, which is given a `LargePosition` for each of its claims, and
    may keep any state. It returns an edge, or None for the first that Constructor could claim. Of
    `AnyOf` several, the first is played. An illegal move or an exception is a `StrategyError`.
    """
    graphs = Game(n=MOST_VERTICES, count=count, forbid=forbid, bias=bias)._native
    for keyword, player in {"constructor": constructor, "blocker": blocker}.items():
        if not isinstance(player, str) and not callable(player):
            raise ValueError(f"{keyword} must be a function or a name, not {shown(player)}")
    players = {"red": constructor, "blue": blocker}
    names = [player if isinstance(player, str) else None for player in players.values()]

    def work(job: _native.Job) -> Duel:
        size, start = natural("n", n), natural("seed", seed, SCORE_BITS)
        duel = _native.Duel(job, graphs, size, names, start)
        position = LargePosition(duel, graphs, size)
        try:
            while (mover := duel.mover()) and callable(function := players[mover]):
                _move(job, duel, position, function)
        except KeyboardInterrupt as interrupt:
            job.stop(interrupt)
            if duel.mover():
                duel.claim(job, None)
        text, report = duel.report()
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
