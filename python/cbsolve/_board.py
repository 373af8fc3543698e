"""Between the library's numbers for cells and the user's labels."""

import enum
import importlib
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Final, Literal, TypeAlias

from . import _native
from ._inputs import as_edge, as_integer, is_hashable, shown

Player: TypeAlias = Literal["red", "blue"]
#: An edge as a pair of vertices, a number, a listed cell, or `END_TURN`.
Move: TypeAlias = Any
#: A cell's index, or None for the end of a turn.
MoveCode: TypeAlias = int | None


class _Special(enum.Enum):
    END_TURN = "end"

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__


#: The move that ends a turn which may run over, under avoider-enforcer-monotone.
END_TURN: Final = _Special.END_TURN


def _read(names: Sequence[str]) -> list[Hashable]:
    """Labels that came as text. They are integers if all of them are written so."""
    try:
        numbers = [int(name) for name in names]
    except ValueError:
        return list(names)
    return list(numbers if list(map(str, numbers)) == list(names) else names)


class Board:
    """The cells of a game under the user's labels: those of the vertices, or else of the cells."""

    def __init__(self, game: _native.Game, labels: Sequence[Hashable] | None) -> None:
        self._game = game
        cells, vertices = game.cells(), game.vertices()
        self.is_graph = vertices is not None
        self.names = {index: name for index, name, _ in cells}
        self.labels = list(labels or _read(vertices or list(self.names.values())))
        self._places = {label: place for place, label in enumerate(self.labels)}
        self._edges = {ends: index for index, _, ends in cells if ends}
        self._moves: dict[MoveCode, Move] = {None: END_TURN}
        for index, _, ends in cells:
            self._moves[index] = tuple(self.labels[v] for v in ends) if ends else self.labels[index]

    def moves(self, codes: Iterable[MoveCode]) -> list[Move]:
        return list(map(self._moves.__getitem__, codes))

    def _place(self, label: object) -> int | None:
        place = self._places.get(label) if is_hashable(label) else None
        # True and 1.0 are equal to 1, but are more likely a slip than a name for it.
        if place is not None and type(self.labels[place]) is int and as_integer(label) is None:
            return None
        return place

    def find(self, move: Move) -> int | None:
        """The index of a cell that is given by its labels."""
        if not self.is_graph:
            return self._place(move)
        u, v = map(self._place, as_edge(move) or ([], []))
        return None if u is None or v is None else self._edges.get((min(u, v), max(u, v)))

    def code(self, move: Move) -> MoveCode:
        """The code of a move. A text that is no label is read as on the command line."""
        if move is END_TURN:
            return None
        index = self.find(move)
        if index is not None:
            return index
        # The library also says why a board lists no cells.
        if isinstance(move, str) or not self.names:
            return self._game.cell(str(move))
        kind = "an edge" if self.is_graph else "a cell"
        some = ", ".join(map(shown, self.moves(list(self.names)[:3])))
        raise ValueError(f"{shown(move)} is not {kind} of the board, which begins with {some}")

    def name(self, cell: Move) -> str:
        """A text that the library reads as this cell."""
        code = self.code(cell)
        if code is None or self._game.cell(self.names[code]) != code:
            raise ValueError(f"{shown(cell)} does not name one cell")
        return self.names[code]

    def _vertices(self) -> list[Hashable]:
        if not self.is_graph:
            raise ValueError("the board is not a graph")
        return self.labels

    def to_networkx(self, edges: list[Move]) -> Any:
        graph = importlib.import_module("networkx").Graph()
        graph.add_nodes_from(self._vertices())
        graph.add_edges_from(edges)
        return graph

    def to_sage(self, edges: list[Move]) -> Any:
        graphs = importlib.import_module("sage.graphs.graph")
        return graphs.Graph([self._vertices(), edges], format="vertices_and_edges")
