"""Numbers, paths and graphs as users have them."""

import operator
import os
import reprlib
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")

Path: TypeAlias = str | os.PathLike[str]
#: A name, a file, a list of edges, or a graph of NetworkX or Sage.
GraphLike: TypeAlias = Any
#: A text for the library to read, or the vertices' names and the edges.
NativeGraph: TypeAlias = str | tuple[list[str], list[tuple[int, int]]]

#: The library keeps counts, and scores, in this many bits.
COUNT_BITS = 32
SCORE_BITS = 63

shown = reprlib.repr


@contextmanager
def about(keyword: str) -> Iterator[None]:
    """Puts the keyword in front of a refusal."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{keyword}: {error}") from None


def as_integer(value: Any) -> int | None:
    """The value of an integer of Python, NumPy or Sage. A bool or a float is none."""
    try:
        return None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        return None


def natural(keyword: str, value: object, bits: int = COUNT_BITS) -> int:
    number = as_integer(value)
    if number is None or number < 0:
        raise ValueError(
            f"{keyword} must be a whole number that is not negative, not {shown(value)}"
        )
    if number >> bits:
        raise ValueError(f"{keyword} is too large: {shown(number)}")
    return number


def instance(keyword: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise ValueError(f"{keyword} must be a {kind.__name__}, not {shown(value)}")
    return value


def flag(keyword: str, value: object) -> bool:
    if not isinstance(value, Hashable) or value not in (True, False):
        raise ValueError(f"{keyword} must be True or False, not {shown(value)}")
    return bool(value)


def path(keyword: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise ValueError(f"{keyword} must be a path, not {shown(value)}")
    return os.fsdecode(value)


def same_file(one: str, other: str) -> bool:
    """Whether two paths name one file, which need not exist yet, through whatever links."""
    try:
        return os.path.samefile(one, other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)


def items(value: Any) -> list[Any] | None:
    """The items of a collection that is no text and no dict."""
    if isinstance(value, str | bytes | dict):
        return None
    try:
        each = iter(value)
    except TypeError:
        return None
    return list(each)


def is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def as_edge(value: object) -> tuple[Any, Any] | None:
    """The ends of `(u, v)`, also with the `None` of Sage or the dict of NetworkX behind them."""
    match None if is_graph(value) else items(value):
        case [u, v] | [u, v, None | dict()] if is_hashable(u) and is_hashable(v):
            return u, v
    return None


def is_graph(value: object) -> bool:
    return hasattr(value, "is_directed") and hasattr(value, "edges")


def _refuse_views(value: object) -> None:
    """A graph's adjacency, vertices or degrees may iterate as pairs, which are not its edges."""
    kinds = [kind for kind in type(value).__mro__ if kind.__module__.startswith("networkx.")]
    if is_graph(value) or any("Edge" in kind.__name__ for kind in kinds):
        return
    if kinds or isinstance(value, Mapping):
        raise ValueError(
            f"this {type(value).__name__} is not a graph or a list of edges; "
            "give the graph itself, or networkx.Graph(adjacency)"
        )


def _printable(text: str) -> str:
    """Python's texts may hold lone surrogates, and the library's may not."""
    return text.encode(errors="backslashreplace").decode()


def names_of(labels: Sequence[Hashable], edges: Iterable[tuple[int, int]] = ()) -> list[str]:
    """How labels print in pictures and files. No two labels, and no two edges, print alike."""
    arcs = {arc for u, v in edges for arc in ((u, v), (v, u))}
    for spell in (str, repr):
        names = [_printable(spell(label)) for label in labels]
        if (
            len(set(names)) == len(names)
            and all(name.strip() for name in names)
            and len({f"{names[u]}-{names[v]}" for u, v in arcs}) == len(arcs)
        ):
            return names
    return [f"{name.replace('-', '_')}#{place}" for place, name in enumerate(names)]


@dataclass(frozen=True)
class Labelled:
    """A graph with the user's own labels. An edge holds the places of its ends."""

    labels: list[Hashable]
    edges: list[tuple[int, int]]

    @classmethod
    def of(cls, vertices: Iterable[Hashable], edges: Iterable[tuple[Any, Any]]) -> "Labelled":
        places = {label: place for place, label in enumerate(dict.fromkeys(vertices))}
        return cls(list(places), [(places[u], places[v]) for u, v in edges])

    def as_host(self) -> NativeGraph:
        return names_of(self.labels, self.edges), self.edges

    def as_pattern(self) -> NativeGraph:
        return names_of(self.labels), self.edges


def _of_library(graph: Any) -> Labelled:
    if graph.is_directed():
        raise ValueError("the graph is directed; pass graph.to_undirected()")
    is_sage = hasattr(graph, "edge_iterator")
    edges = list(graph.edge_iterator(labels=False) if is_sage else graph.edges())
    if len(set(map(frozenset, edges))) < len(edges):
        raise ValueError("the graph has parallel edges; graphs must be simple")
    return Labelled.of(graph, edges)


def _of_edges(listed: list[Any]) -> Labelled:
    edges = []
    for item in listed:
        edge = as_edge(item)
        if edge is None:
            raise ValueError(f"{shown(item)} is not an edge; write a pair of hashable labels")
        edges.append(edge)
    vertices: dict[Hashable, Hashable] = {}
    for end in (end for edge in edges for end in edge):
        first = vertices.setdefault(end, end)
        if (as_integer(first) is None) != (as_integer(end) is None):
            raise ValueError(f"the labels {first!r} and {end!r} are equal; spell them alike")
    return Labelled.of(vertices, edges)


def one_graph(value: GraphLike) -> str | Labelled:
    """A text is left for the library to read."""
    if isinstance(value, str):
        return _printable(value)
    if isinstance(value, os.PathLike):
        # A file may be called like a graph.
        return _printable(os.path.join(os.curdir, os.fsdecode(value)))
    if is_graph(value):
        return _of_library(value)
    _refuse_views(value)
    listed = items(value)
    if listed is None:
        raise ValueError(
            f"{shown(value)} is not a graph; give a name, a file, a list of edges, "
            "or a graph of NetworkX or Sage"
        )
    return _of_edges(listed)


def family(value: GraphLike) -> list[NativeGraph]:
    """The members of one graph, or of a list of them. `None` and "none" have none."""
    if value is None or (isinstance(value, str) and value.strip().lower() == "none"):
        return []
    _refuse_views(value)
    listed = None if is_graph(value) else items(value)
    if listed is None:
        members = [value]
    else:
        # Each item is looked at more than once.
        listed = [list(item) if isinstance(item, Iterator) else item for item in listed]
        edges = [edge for item in listed if (edge := as_edge(item))]
        is_one = bool(edges) and len(edges) == len(listed)
        is_edge_view = isinstance(value, Mapping)
        if is_one and not is_edge_view and all(as_edge(end) for edge in edges for end in edge):
            raise ValueError(
                "this may be graphs of two edges each, or one graph whose labels are pairs; "
                "write each graph as networkx.Graph(edges)"
            )
        has_plain_edge = any(not as_edge(end) for edge in edges for end in edge)
        members = [listed] if is_one or has_plain_edge else listed
    graphs = map(one_graph, members)
    return [graph if isinstance(graph, str) else graph.as_pattern() for graph in graphs]


def listed_board(
    board: Mapping[str, Any],
) -> tuple[list[Hashable], list[list[int]], list[list[int]]]:
    """The cells, targets and forbidden sets of a dict like a JSON game file."""
    for key, value in board.items():
        if key not in ("cells", "targets", "forbidden") and (key, value) != ("version", 1):
            raise ValueError(f"the keys are cells, targets and forbidden, not {shown(key)}")

    def listing(what: str, value: object) -> list[Any]:
        listed = items(value)
        if listed is None:
            raise ValueError(f"{what} must be a list, not {shown(value)}")
        return listed

    places: dict[Hashable, int] = {}
    for cell in listing("cells", board.get("cells")):
        if not is_hashable(cell):
            raise ValueError(f"the cell {shown(cell)} is not hashable")
        if cell in places:
            raise ValueError(f"the cell {shown(cell)} is listed twice")
        places[cell] = len(places)

    def place(cell: object) -> int:
        if not is_hashable(cell) or cell not in places:
            raise ValueError(f"{shown(cell)} is not among the board's cells")
        return places[cell]

    def sets(key: str, value: object) -> list[list[int]]:
        return [list(map(place, listing(f"each of {key}", one))) for one in listing(key, value)]

    return (
        list(places),
        sets("targets", board.get("targets")),
        sets("forbidden", board.get("forbidden", [])),
    )
