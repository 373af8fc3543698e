"""Games and their positions."""

import enum
import json
import os
import threading
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self, TypedDict, Unpack

from . import _native
from ._board import Board, Move, MoveCode, Player
from ._inputs import (
    SCORE_BITS,
    GraphLike,
    Labelled,
    Path,
    about,
    family,
    flag,
    instance,
    items,
    listed_board,
    names_of,
    natural,
    one_graph,
    path,
    same_file,
    shown,
)
from ._job import Limits, run
from ._results import HALTS, Bounds, Solution


class Unvaried(TypedDict, total=False):
    """The keywords of `Game` for which a table takes no list."""

    count: GraphLike
    forbid: GraphLike
    host: GraphLike
    equation: str | None
    distinct: bool
    progression: int | None
    game: Path | Mapping[str, Any] | None
    red: Iterable[Move] | str
    blue: Iterable[Move] | str
    rounds: int | None


class Conventions(Unvaried, total=False):
    """The keywords of `Game`, but for n."""

    rules: str | None
    first: str | None
    bias: str | tuple[int, int] | None


class Naming(TypedDict):
    _name: str
    _game: str


def naming(game: _native.Game, name: str | None = None) -> Naming:
    """How a number about `game` prints. The default is its value, which g(n, H, F) says in full."""
    notation = None if name else game.notation()
    return {"_name": name or notation or "value", "_game": "" if notation else game.conventions()}


def bias_text(bias: object) -> str:
    if isinstance(bias, str):
        return bias
    match None if isinstance(bias, set | frozenset) else items(bias):
        case [red, blue]:
            return f"{natural('bias', red)}:{natural('bias', blue)}"
    raise ValueError(f"bias must be a pair such as (1, 2), or '1:2', not {shown(bias)}")


def _choose_board(choices: _native.Choices, host: GraphLike, game: object) -> list[Hashable] | None:
    """Gives the user's labels, if the board came with any."""
    labels = None
    if host is not None:
        with about("host"):
            graph = one_graph(host)
            choices.host(graph if isinstance(graph, str) else graph.as_host())
            labels = graph.labels if isinstance(graph, Labelled) else None
    if isinstance(game, Mapping):
        with about("game"):
            labels, targets, forbidden = listed_board(game)
            choices.hypergraph((names_of(labels), targets, forbidden))
    elif game is not None:
        choices.hypergraph(path("game", game))
    return labels


def _start_names(game: "Game", cells: object) -> list[str]:
    if isinstance(cells, str):
        return [cells]
    listed = [] if cells is None else items(cells)
    if listed is None:
        raise ValueError(f"{shown(cells)} is not a list of cells")
    return [game._board.name(cell) for cell in listed]


class Game:
    """A board, a rule set, a turn order and a start position. Red maximises and Blue minimises.

    The keywords are the command's long options. A graph is a name such as "P4", a file, a list of
    edges, or a graph of NetworkX or Sage. All positions of a game share what its solver has
    learned, which is freed with the game.

    n: play on the edges of K_n with the vertices 0..n-1, or on the numbers 1..n.
    count, forbid: H and F, each a graph or a list of graphs.
    host: play on this graph's edges instead. Moves keep its labels.
    equation, distinct: the targets are the solutions of a linear equation, such as "x+y=z".
    progression: the targets are the arithmetic progressions with this many terms.
    game: a game file, or a dict with the keys cells, targets and forbidden.
    rules: "constructor-blocker", "saturation", "maker-breaker" or another rule set.
    first: "red" or "blue".
    bias: the cells in a turn of Red's and of Blue's, as (1, 2) or "1:2".
    red, blue: the cells that each player holds at the start.
    rounds: stop after this many of Red's turns.
    """

    def __init__(
        self,
        *,
        n: int | None = None,
        count: GraphLike = None,
        forbid: GraphLike = None,
        host: GraphLike = None,
        equation: str | None = None,
        distinct: bool = False,
        progression: int | None = None,
        game: Path | Mapping[str, Any] | None = None,
        rules: str | None = None,
        first: str | None = None,
        bias: str | tuple[int, int] | None = None,
        red: Iterable[Move] | str = (),
        blue: Iterable[Move] | str = (),
        rounds: int | None = None,
    ) -> None:
        choices = _native.Choices()
        for keyword, number in {"n": n, "progression": progression, "rounds": rounds}.items():
            if number is not None:
                getattr(choices, keyword)(natural(keyword, number))
        texts = {"equation": equation, "rules": rules, "first": first}
        for keyword, text in (texts | {"bias": None if bias is None else bias_text(bias)}).items():
            if text is not None:
                instance(keyword, text, str)
                with about(keyword):
                    getattr(choices, keyword)(text)
        for keyword, graphs in {"count": count, "forbid": forbid}.items():
            with about(keyword):
                for graph in family(graphs):
                    getattr(choices, keyword)(graph)
        choices.distinct(flag("distinct", distinct))
        labels = _choose_board(choices, host, game)
        names = choices.files + (
            [path("game", game)] if isinstance(game, str | os.PathLike) else []
        )
        files = ("/dev/stdin" if name == "-" else name for name in names)
        self._adopt(
            choices.build(), labels, list(map(os.path.realpath, filter(os.path.isfile, files)))
        )
        for player, cells in {"red": red, "blue": blue}.items():
            with about(player):
                names = _start_names(self, cells)
            for name in names:
                choices.start(player, name)
        self._native = choices.build()

    @classmethod
    def _of(cls, native: _native.Game) -> Self:
        game = cls.__new__(cls)
        game._adopt(native, None)
        return game

    def _output(self, keyword: str, value: object) -> str:
        """A path to write to, which must be none of the files that the game was read from."""
        output = path(keyword, value)
        for file in self._files:
            if same_file(output, file):
                raise ValueError(f"{keyword} would replace the input {file}; name another file")
        return output

    def __getstate__(self) -> tuple[_native.Game, Sequence[Hashable] | None, list[str]]:
        return self._native, self._labels, self._files

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._adopt(*state)

    def _adopt(
        self, native: _native.Game, labels: Sequence[Hashable] | None, files: Sequence[str] = ()
    ) -> None:
        self._native = native
        self._files = list(files)
        self._labels = labels
        self._analysis: _native.Analysis | None = None
        self._lock = threading.Lock()

    @cached_property
    def _board(self) -> Board:
        return Board(self._native, self._labels)

    def _session(self) -> _native.Analysis:
        with self._lock:
            if self._analysis is None:
                self._analysis = run(
                    lambda job: _native.Analysis(job, self._native), progress=False
                )
            return self._analysis

    def _solution(self, record: str, at_least: int | None, line: Sequence[Move] = ()) -> Solution:
        words = naming(self._native)
        if line:
            words = {"_name": "value", "_game": f"{self._native.conventions()}; after {line}"}
        return Solution(**json.loads(record), at_least=at_least, **words)

    @property
    def n(self) -> int | None:
        """The number of vertices, or the largest number. A listed board has neither."""
        return self._native.n()

    @property
    def cells(self) -> list[Move]:
        """Every cell of the board, held or free."""
        return self._board.moves(self._board.names)

    def start(self) -> "Position":
        """The start position."""
        return Position(self, self._session().start())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._native == other._native

    def __hash__(self) -> int:
        return hash(self._native)

    def __repr__(self) -> str:
        return f"<Game: {self._native.conventions()}>"


class Recall(enum.IntEnum):
    """How much of the history has been read."""

    NOTHING = 0
    LAST_MOVE = 1
    HISTORY = 2


class Witness:
    """Notes what a strategy reads of the histories of the positions that it is given."""

    def __init__(self) -> None:
        self.recall = Recall.NOTHING


def threshold(at_least: int | None) -> int | None:
    return None if at_least is None else natural("at_least", at_least, SCORE_BITS)


class Position:
    """A moment in a game, from `Game.start` and `play`. It never changes.

    It prints as the board and draws itself in a notebook. Two are equal if the same position has
    arisen, by whatever order of moves.
    """

    __slots__ = ("_game", "_state", "_witness")

    def __init__(self, game: Game, state: _native.State, witness: Witness | None = None) -> None:
        self._game = game
        self._state = state
        self._witness = witness

    def _note(self, recall: Recall) -> None:
        if self._witness:
            self._witness.recall = max(self._witness.recall, recall)

    @property
    def game(self) -> Game:
        """The game that this is a position of."""
        return self._game

    @property
    def mover(self) -> Player | None:
        """Whose move it is, or None if the game is over."""
        return self._state.mover()

    @property
    def red(self) -> list[Move]:
        """Red's cells in the board's order, with those of the start."""
        return self._game._board.moves(self._state.red())

    @property
    def blue(self) -> list[Move]:
        """Blue's cells in the board's order, with those of the start."""
        return self._game._board.moves(self._state.blue())

    @property
    def score(self) -> int:
        """The result if the game ended here."""
        return self._state.score()

    @property
    def history(self) -> list[Move]:
        """The moves of both players from the start to here."""
        self._note(Recall.HISTORY)
        return self._game._board.moves(self._state.line())

    @property
    def last_move(self) -> Move:
        """The last of those, whoever made it, or None at the start."""
        self._note(Recall.LAST_MOVE)
        return next(iter(self._game._board.moves(self._state.line()[-1:])), None)

    def legal_moves(self) -> list[Move]:
        """The mover's choices. There are none exactly when the game is over."""
        return self._game._board.moves(self._state.legal_moves())

    def play(self, move: Move) -> "Position":
        """The position after one claim. An illegal one is a `ValueError` that says why."""
        return self._after(self._game._board.code(move))

    def _after(self, code: MoveCode) -> "Position":
        state = self._state.play_at_once(code) or run(lambda job: self._state.play(job, code))
        return Position(self._game, state, self._witness)

    def solve(self, *, at_least: int | None = None, **limits: Unpack[Limits]) -> Solution:
        """The final score under best play from here, or only whether it is `at_least` or more."""
        game, k = self._game, threshold(at_least)
        session = game._session()
        line = game._board.moves(self._state.line())

        def work(job: _native.Job) -> Solution:
            return game._solution(session.solve(job, self._state, k), k, line)

        return run(work, **limits)

    def best_moves(self, **limits: Unpack[Limits]) -> list[Move]:
        """Every move that keeps the value. A limit raises `TimeoutError` or `MemoryError`."""
        session = self._game._session()
        return self._game._board.moves(
            run(lambda job: session.best_moves(job, self._state), **limits)
        )

    def move_values(self, **limits: Unpack[Limits]) -> dict[Move, int]:
        """The final score after each move, best first.

        A limit raises `TimeoutError` or `MemoryError`. Its `result`, as that of `Interrupted`,
        has the `Bounds` of each move.
        """
        session, halted = self._game._session(), None

        def work(job: _native.Job) -> dict[Move, Bounds]:
            nonlocal halted
            record = json.loads(session.move_values(job, self._state))
            halted = record["halted"]
            return {
                move: Bounds(lower=known["lower"], upper=known["upper"])
                for codes, known in record["classes"]
                for move in self._game._board.moves(codes)
            }

        bounds = run(work, **limits)
        if halted:
            error = (TimeoutError if halted == "time" else MemoryError)(HALTS[halted])
            vars(error)["result"] = bounds
            raise error
        return {move: known.lower for move, known in bounds.items()}

    def _held(self, player: Player) -> list[Move]:
        if player not in ("red", "blue"):
            raise ValueError(f"player must be 'red' or 'blue', not {shown(player)}")
        return self.red if player == "red" else self.blue

    def to_networkx(self, player: Player = "red") -> Any:
        """One player's edges on all the vertices, as a graph of NetworkX with their labels."""
        return self._game._board.to_networkx(self._held(player))

    def to_sage(self, player: Player = "red") -> Any:
        """The same as a graph of Sage."""
        return self._game._board.to_sage(self._held(player))

    def picture(self, format: str = "svg") -> str:
        """The board with the claims numbered, as "svg", "tikz" or "dot"."""
        self._note(Recall.HISTORY)
        return self._state.picture(instance("format", format, str))

    def _repr_svg_(self) -> str:
        return self.picture()

    def __str__(self) -> str:
        return self._state.text()

    def __repr__(self) -> str:
        where = f"after {self.history}" if self.history else "at the start"
        mover = self.mover
        state = (
            f"{self._game._native.role(mover)} to move" if mover else f"over, score {self.score}"
        )
        return f"<Position {where}: {state}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self._state == other._state

    def __hash__(self) -> int:
        return hash(self._state)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        self._note(Recall.HISTORY)
        return _replayed, (self._game, self._state.line())


def _replayed(game: Game, line: list[MoveCode]) -> Position:
    position = game.start()
    for code in line:
        position = position._after(code)
    return position
