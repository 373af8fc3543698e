"""What a strategy sees of a game on thousands of vertices."""

import importlib
from collections.abc import Iterator
from typing import Any, TypeAlias

from . import _native
from ._board import Player
from ._inputs import as_edge, natural, shown
from ._job import run

Edge: TypeAlias = tuple[int, int]


def edge_of(move: object) -> Edge:
    ends = as_edge(move)
    if ends is None:
        raise ValueError(f"{shown(move)} is not an edge; write a pair of vertices")
    return natural("a vertex", ends[0]), natural("a vertex", ends[1])


class LargePosition:
    """The game that `strategy` is playing, on the vertices 0..n-1. It changes as the game goes on.

    Constructor is "red" and Blocker "blue". The lists of edges are made anew each time, and
    `legal_moves` may look at every edge, so on a large board prefer the other questions.
    """

    def __init__(self, duel: _native.Duel, graphs: _native.Game, n: int) -> None:
        self._duel = duel
        self._graphs = graphs
        self.n = n

    def __reduce__(self) -> tuple[Any, ...]:
        return _replayed, (self._graphs, self.n, self.history)

    @property
    def mover(self) -> Player | None:
        """Whose move it is, or None if the game is over."""
        return self._duel.mover()

    @property
    def score(self) -> int:
        """The copies that Constructor has so far."""
        return self._duel.score()

    @property
    def last_move(self) -> Edge | None:
        """The last edge, whoever claimed it, or None at the start."""
        return self._duel.last_move(None)

    def last_move_of(self, player: Player) -> Edge | None:
        """That player's last edge. With a bias, `last_move` may be the mover's own."""
        return self._duel.last_move(player)

    @property
    def history(self) -> list[Edge]:
        """The edges of both players, in playing order."""
        return self._duel.moves(None)

    @property
    def red(self) -> list[Edge]:
        """Constructor's edges, in playing order."""
        return self._duel.moves("red")

    @property
    def blue(self) -> list[Edge]:
        """Blocker's edges, in playing order."""
        return self._duel.moves("blue")

    def _off_board(self, vertex: int) -> ValueError:
        return ValueError(f"the vertices are 0 to {self.n - 1}, and there is no {vertex}")

    def neighbours(self, vertex: int, player: Player = "red") -> list[int]:
        """The vertices that this player has joined to `vertex`, in rising order."""
        found = self._duel.neighbours(natural("vertex", vertex), player)
        if found is None:
            raise self._off_board(vertex)
        return sorted(found)

    def degree(self, vertex: int, player: Player = "red") -> int:
        """The number of those."""
        found = self._duel.degree(natural("vertex", vertex), player)
        if found is None:
            raise self._off_board(vertex)
        return found

    def is_free(self, edge: Edge) -> bool:
        """Whether this is an edge that nobody holds."""
        return self._duel.allows("blue", edge_of(edge))

    def is_legal(self, edge: Edge) -> bool:
        """Whether Constructor could claim it: it is free, and completes no forbidden graph."""
        return self._duel.allows("red", edge_of(edge))

    def legal_moves(self) -> Iterator[Edge]:
        """The mover's choices, one at a time."""
        mover = self.mover
        edges = ((u, v) for v in range(self.n) for u in range(v))
        return (edge for edge in edges if self._duel.allows(mover, edge)) if mover else iter(())

    def to_networkx(self, player: Player = "red") -> Any:
        """One player's edges on all the vertices, as a graph of NetworkX."""
        graph = importlib.import_module("networkx").empty_graph(self.n)
        graph.add_edges_from(self._duel.moves(player))
        return graph

    def __repr__(self) -> str:
        return f"<LargePosition on K{self.n} after {len(self.history)} moves: score {self.score}>"


def _replayed(graphs: _native.Game, n: int, history: list[Edge]) -> LargePosition:
    def work(job: _native.Job) -> LargePosition:
        duel = _native.Duel(job, graphs, n, [None, None], 0)
        for edge in history:
            duel.claim(job, edge)
        return LargePosition(duel, graphs, n)

    return run(work, progress=False)
