"""The verdict on a strategy."""

import html
import json
import time
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NoReturn, TypeAlias, Unpack

from . import _native
from ._board import Move, MoveCode, Player
from ._game import Game, Position, Witness, naming
from ._inputs import flag, instance, shown
from ._job import Limits, run, seconds
from ._large import LargePosition
from ._results import Result

#: A function that gives a move or an `AnyOf`, or the name of a built-in strategy.
Strategy: TypeAlias = Callable[[Position], Move] | str


class AnyOf:
    """A strategy's answer where any of several moves will do. The worst of them counts."""

    def __init__(self, moves: Iterable[Move]) -> None:
        self.moves = list(moves)

    def __repr__(self) -> str:
        return f"AnyOf({self.moves})"


class StrategyError(ValueError):
    """A strategy made an illegal move or raised an exception, in `position`."""

    __module__ = "cbsolve"

    def __init__(self, message: str, position: Position | LargePosition) -> None:
        super().__init__(message)
        self.position = position

    def __reduce__(self) -> tuple[type["StrategyError"], tuple[str, Position | LargePosition]]:
        return type(self), (str(self), self.position)


@dataclass(frozen=True, kw_only=True, repr=False)
class Mistake:
    """In `position`, `move` changes the value from `before` to `after`. The `better` keep it."""

    position: Position
    move: Move
    before: int
    after: int
    better: list[Move]

    def __repr__(self) -> str:
        return (
            f"move {len(self.position.history) + 1}, {self.move!r}, changes the value from "
            f"{self.before} to {self.after}; {self.better[0]!r} would keep it"
        )


@dataclass(frozen=True, kw_only=True, repr=False)
class Guarantee(Result):
    """The least that Red's strategy scores, or the most that Blue's concedes.

    player: whose strategy it is.
    game_value: the value of the game, unless the work was stopped first.
    end: the last position of a worst game, or of the worst so far if the work was stopped.
    mistake: the strategy's first move in that game that loses the game's value, if there is one.
    asymmetry: two positions that refute `symmetric=True`, if any were met.
    positions: how many the search visited.
    """

    player: Player
    game_value: int | None
    end: Position | None
    mistake: Mistake | None
    asymmetry: tuple[Position, Position] | None
    positions: int

    @property
    def line(self) -> list[Move]:
        """The moves of both players that lead to `end`."""
        return self.end.history if self.end else []

    @property
    def holds(self) -> bool | None:
        """Whether the strategy keeps the value of the game, if that is known."""
        if self.game_value is None or self.end is None:
            return None
        if self.mistake:
            return False
        if (
            not self.lower
            <= self.game_value
            <= (self.game_value if self.upper is None else self.upper)
        ):
            return False
        return None if self.value is None or self.asymmetry else True

    def __repr__(self) -> str:
        lines = [super().__repr__()]
        if self.game_value is not None:
            verdict = {True: "holds", False: "does not hold", None: "may hold"}[self.holds]
            lines.append(f"The strategy {verdict} the game's value, {self.game_value}.")
        if self.end:
            lines.append(f"A worst line{' so far' if self.value is None else ''}: {self.line}")
        if self.mistake:
            lines.append(f"Its first mistake: {self.mistake}.")
        if self.asymmetry:
            lines.append("The strategy is not symmetric, so it may have worse lines.")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        text = html.escape(repr(self)).replace("\n", "<br>")
        picture = self.end.picture() if self.end else ""
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{text}</p>{picture}</div>'


class _LookedBackError(Exception):
    """The strategy has read more of the history than the search allowed for."""


class _Referee:
    """Asks a function for its moves, on behalf of a search that assumes `recall`."""

    def __init__(self, game: Game, function: Callable[[Position], Move], witness: Witness) -> None:
        self._game = game
        self._function = function
        self._witness = witness
        self._asked: _native.State | None = None
        self.recall = witness.recall

    def __call__(self, state: _native.State) -> list[MoveCode]:
        self._asked = state
        try:
            answer = self._function(Position(self._game, state, self._witness))
        except Exception as error:
            raise self._error(f"the strategy raised {error!r}", state) from error
        if self._witness.recall > self.recall:
            raise _LookedBackError
        moves = answer.moves if isinstance(answer, AnyOf) else [answer]
        try:
            return list(map(self._game._board.code, moves))
        except ValueError as error:
            hint = "; wrap several moves in AnyOf" if isinstance(answer, list | set) else ""
            raise self._error(f"the strategy's move is illegal: {error}{hint}", state) from None

    def _error(self, cause: str, state: _native.State) -> StrategyError:
        history = Position(self._game, state).history
        where = f"after {history}" if history else "at the start"
        return self._in(f"{where}: {cause}", state)

    def _in(self, message: str, state: _native.State) -> StrategyError:
        position = Position(self._game, state)
        error = StrategyError(message, position)
        error.add_note(str(position))
        return error

    def refuse(self, message: str) -> NoReturn:
        """Raises a refusal of the library's, which is about the last answer if there was one."""
        raise self._in(message, self._asked) if self._asked else ValueError(message)


def _judged(game: Game, player: Player, verdict: _native.Verdict, started: float) -> Guarantee:
    record = json.loads(verdict.record())
    del record["value"]
    end, twins, mistake = verdict.end(), verdict.asymmetry(), None
    if found := verdict.mistake():
        state, code, (before, after), better = found
        move, *others = game._board.moves([code, *better])
        position = Position(game, state)
        mistake = Mistake(position=position, move=move, before=before, after=after, better=others)
    return Guarantee(
        **record,
        player=player,
        end=end and Position(game, end),
        mistake=mistake,
        asymmetry=twins and (Position(game, twins[0]), Position(game, twins[1])),
        seconds=time.perf_counter() - started,
        **naming(game._native, f"{game._native.role(player)}'s guarantee"),
    )


def guarantee(
    game: Game,
    *,
    red: Strategy | None = None,
    blue: Strategy | None = None,
    symmetric: bool = False,
    **limits: Unpack[Limits],
) -> Guarantee:
    """The exact guarantee of a strategy for `red` or for `blue`, against every reply.

    A strategy is "paper", "sharp", "greedy" or "random", or a function that is given a `Position`
    for each cell of its turns and returns a move, or `AnyOf` several. Its answer must follow from
    that position alone, which includes `history` and `last_move`. The less of those it reads, the
    faster it is judged. An illegal move or an exception is a `StrategyError`.

    `symmetric=True` declares that it plays alike in positions that differ only by the labels of
    the vertices, which reaches several vertices further. That is tried on a sample. If it proves
    false there is a warning: the line is still the strategy's own, but it may have worse ones.
    """
    started, native = time.perf_counter(), instance("game", game, Game)._native
    if (red is None) == (blue is None):
        raise ValueError("give one strategy, as red or as blue")
    player: Player = "blue" if red is None else "red"
    strategy, symmetric = blue if red is None else red, flag("symmetric", symmetric)
    if isinstance(strategy, str):
        if symmetric:
            raise ValueError("symmetric is for a function; a built-in strategy knows its own")
        name = strategy
        return run(
            lambda job: _judged(
                game, player, _native.guarantee_built_in(job, native, player, name), started
            ),
            **limits,
        )
    if not callable(strategy):
        raise ValueError(f"{player} must be a function or a strategy's name, not {shown(strategy)}")
    function, witness = strategy, Witness()

    def work(job: _native.Job) -> Guarantee:
        referee = _Referee(game, function, witness)
        verdict = _native.guarantee(job, native, player, referee.recall, symmetric, referee)
        return _judged(game, player, verdict, started)

    # The search assumes that no history is read, and starts again when that proves false.
    time_limit = seconds(limits.get("time_limit"))
    while True:
        try:
            result = run(work, **limits)
            break
        except _LookedBackError:
            if time_limit is not None:
                limits["time_limit"] = max(0, time_limit - (time.perf_counter() - started))
    if result.asymmetry:
        one, other = (position.history for position in result.asymmetry)
        warnings.warn(
            f"the strategy is not symmetric: it plays differently after {one} and after {other}, "
            "so it may have worse lines than the one found; return AnyOf the moves that tie, "
            "or leave out symmetric",
            stacklevel=2,
        )
    return result
