import copy
import pickle
import re
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest

import cbsolve
from cbsolve import Game, solve

PATH = [(0, 1), (1, 2), (2, 3)]


@pytest.mark.parametrize(
    "count",
    [
        "P4",
        "0-1,1-2,2-3",
        PATH,
        [[0, 1], [1, 2], [2, 3]],
        {frozenset(edge) for edge in PATH},
        np.array(PATH),
        [("a", "b"), ("b", "c"), ("c", "d"), ("b", "a")],
        [(u, v, None) for u, v in PATH],
        nx.path_graph(4),
        nx.path_graph([(0, 0), (0, 1), (1, 1), (1, 0)]).edges,
        nx.path_graph(4).edges(data=True),
        nx.MultiGraph(PATH),
        [nx.path_graph(4), "P4", PATH],
    ],
)
def test_a_graph_in_any_form(count):
    assert solve(Game(n=np.int64(7), count=count, forbid="P5")).value == 6


def test_families_iterators_and_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("K4").write_text("My path\n0 1\n1 2\n2 3\n")
    with pytest.raises(ValueError, match="line 1"):
        Game(n=7, count=Path("K4"), forbid="P5")
    Path("K4").write_text("# My path\n0 1\n1 2\n2 3\n")
    assert solve(Game(n=7, count=Path("K4"), forbid="P5")).value == 6
    assert repr(solve(Game(n=7, count=iter(map(iter, PATH)), forbid="P5"))) == "g(7, P4, P5) = 6"
    for forbid in (["C3", "C4"], "C3,C4", [nx.cycle_graph(3), list(nx.cycle_graph(4).edges)]):
        assert cbsolve.extremal(Game(n=8, count="K2", forbid=forbid)).value == 10


@pytest.mark.parametrize(
    "labels",
    [
        [(0, 0), (0, 1), frozenset({1}), 2.5, b"x"],
        [1, "1", "'1'", False, ""],
        ["a", "a-b", "b-c", "c", "a,b"],
        ["\u00e9", "e\u0301", "(0, 1)", "(0,1)", "0-1"],
        [object(), object(), float("inf"), -1, np.int64(7)],
        ["<script>", "&", '"', "\\input", "\n\ud800"],
    ],
)
def test_labels_come_back_as_they_were(labels, tmp_path):
    host = nx.complete_graph(labels)
    for edge in host.edges:
        start = Game(host=host, count="P3", forbid="P4", red=[edge[::-1]]).start()
        assert start.red == [edge]
    game = Game(host=host, count="P3", forbid="P4", blue=[labels[1:3]])
    position = game.start().play(labels[:2])
    assert {frozenset(m) for m in position.legal_moves() + position.red + position.blue} == set(
        map(frozenset, host.edges)
    )
    graph = position.to_networkx("blue")
    assert (list(graph), list(graph.edges)) == (labels, [tuple(labels[1:3])])
    svg = ElementTree.fromstring(position._repr_svg_())
    assert not any("script" in element.tag for element in svg.iter())

    expected = solve(Game(n=5, count="P3", forbid="P4", blue=[(1, 2)])).value
    assert solve(game, certificate=tmp_path / "proof").value == expected
    assert cbsolve.verify(tmp_path / "proof").game == game


def test_a_graph_of_sage():
    import sage.all__sagemath_graphs as sage

    host = sage.graphs.Grid2dGraph(2, 3)
    game = Game(host=host, count=sage.graphs.PathGraph(3), rounds=sage.Integer(3))
    assert solve(game).value == solve(Game(host=nx.grid_2d_graph(2, 3), count="P3", rounds=3)).value
    graph = game.start().play(host.edges()[0]).to_sage()
    assert (set(graph), list(graph.edges())) == (set(host), [host.edges()[0]])
    start = Game(n=sage.Integer(4), count="K3").start()
    assert start.play((sage.Integer(2), sage.Integer(1))).red == [(1, 2)]
    for graph, cause in [
        (sage.DiGraph([(0, 1)]), "directed"),
        (sage.Graph([(0, 1), (0, 1)], multiedges=True), "parallel"),
        (sage.Graph([(0, 0), (0, 1)], loops=True), "loop"),
    ]:
        with pytest.raises(ValueError, match=cause):
            Game(host=graph, count="K2")


def test_other_boards():
    assert Game(host="petersen", count="P3").start().play("1-0").red == [(0, 1)]
    assert Game(host="a-b,b-c", count="P3").cells == [("a", "b"), ("b", "c")]
    assert Game(n=4, equation="x-y=z").start().best_moves() == [2]
    board = {"cells": ["end", (1, 2), 3], "targets": [["end", (1, 2)], ["end", 3]]}
    assert Game(game=board).start().move_values() == {"end": 1, (1, 2): 0, 3: 0}
    assert solve(Game(game=Path(__file__).parents[2] / "examples/rooted-tree.json")).value == 1


def test_games_and_positions_are_values():
    host = nx.grid_2d_graph(2, 3)
    position = Game(host=host, count="P3", bias=(2, 1)).start().play(((0, 0), (0, 1)))
    again = pickle.loads(pickle.dumps(position))
    assert (again, again.history, hash(again)) == (position, position.history, hash(position))
    for game in (Game(n=200, count="P4", forbid="P5"), Game(n=9, progression=3, red=[9])):
        assert pickle.loads(pickle.dumps(game)) == game == copy.deepcopy(game)
    verdict = cbsolve.guarantee(position.game, blue="random")
    for result in (position.solve(), cbsolve.extremal(position.game), verdict):
        assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"n": True}, "n must be a whole number"),
        ({"n": np.True_}, "n must be a whole number"),
        ({"n": 5.0}, "n must be a whole number"),
        ({"n": -1}, "n must be a whole number"),
        ({"n": 0}, "at least 1"),
        ({"n": 10**30}, "n is too large"),
        ({"n": 5000}, "too large"),
        ({"n": 100, "red": [(0, 1)]}, "the limit is 64"),
        ({"count": "K3\ud800"}, "count: "),
        ({"count": None}, "nothing is counted"),
        ({"count": "Q7x"}, "count: "),
        ({"count": 3}, "count: 3 is not a graph"),
        ({"count": {0: [1]}}, "is not a graph"),
        ({"count": nx.DiGraph(PATH)}, "directed"),
        ({"count": nx.MultiGraph(PATH + PATH)}, "parallel edges"),
        ({"count": [(0, 0)]}, "loop at vertex '0'"),
        ({"count": nx.empty_graph(3)}, "has no edges"),
        ({"count": [(0, 1), (1, 2, 3)]}, "(1, 2, 3) is not an edge"),
        ({"count": [(0, 1), (True, 2)]}, "1 and True are equal"),
        ({"forbid": [[(0, 1), (1, 2)], [(0, 1), (2, 3)]]}, "graphs of two edges each"),
        ({"host": np.ones((5, 5))}, "is not an edge"),
        ({"host": "K4"}, "the host has 4 vertices, not 5"),
        ({"bias": 2}, "bias must be a pair"),
        ({"bias": (0, 1)}, "at least 1"),
        ({"bias": (1, True)}, "bias must be a whole number"),
        ({"rules": "chess"}, "rules: "),
        ({"first": 1}, "first must be a str"),
        ({"distinct": "no"}, "distinct must be True or False"),
        ({"red": (0, 1)}, "red: 0 is not an edge"),
        ({"red": [(0, True)]}, "red: (0, True) is not an edge"),
        ({"red": [(0, 1)], "blue": [(1, 0)]}, "overlaps"),
        ({"red": PATH}, "contains a forbidden set"),
        ({"game": {"cells": [1], "targets": [[2]]}}, "2 is not among"),
        ({"game": {"cells": [1], "target": []}}, "not 'target'"),
        ({"game": "no-such-file.json"}, "no-such-file.json"),
    ],
)
def test_a_bad_game_is_refused_with_its_cause(keywords, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        solve(Game(**{"n": 5, "count": "P3", "forbid": "P4"} | keywords))


GAME = Game(n=5, count="P3", forbid="P4")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: solve("P3"), "game must be a Game"),
        (lambda: solve(GAME, at_least=-1), "at_least must be"),
        (lambda: solve(GAME, threads=0), "threads must be from 1"),
        (lambda: solve(GAME, engine="fast"), "engine: "),
        (lambda: solve(GAME, time_limit=float("nan")), "time_limit must be"),
        (lambda: solve(GAME, time_limit="1"), "time_limit must be"),
        (lambda: solve(GAME, memory_limit=4), "memory_limit: give a unit"),
        (lambda: solve(GAME, progress="yes"), "progress must be"),
        (lambda: solve(GAME, certificate=True), "certificate must be a path"),
        (lambda: solve(Game(n=65, count="P3")), "the limit is 64"),
        (lambda: cbsolve.bound(GAME, hubs=9), "hubs"),
        (lambda: cbsolve.least_n(n=3, count="K3"), "leave out n"),
        (lambda: cbsolve.export(GAME, "unwritten"), "at_least=3"),
        (lambda: cbsolve.table([]), "no rows"),
        (lambda: cbsolve.table([GAME], count="P3"), "either"),
        (lambda: cbsolve.guarantee(GAME), "give one strategy"),
        (lambda: cbsolve.guarantee(GAME, red=[(0, 1)]), "must be a function"),
        (lambda: GAME.start().play((0, 0)), "not an edge"),
        (lambda: GAME.start().play((0, 1)).play((1, 0)), "already Constructor's"),
        (lambda: GAME.start().picture("png"), "svg, tikz or dot"),
        (lambda: Game(n=4, progression=3).start().play(True), "True is not a cell"),
        (lambda: Game(n=4, progression=3).start().to_networkx(), "not a graph"),
    ],
)
def test_a_bad_call_is_refused_with_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


GRID = nx.grid_2d_graph(2, 3)


@pytest.mark.parametrize(
    "view",
    [GRID.adj, GRID.nodes, GRID.degree, GRID.nodes(data="colour"), GRID[0, 1], dict(GRID.adj)],
)
def test_a_view_that_holds_no_edges_is_not_read_as_edges(view):
    for keywords in ({"host": view, "count": "P3"}, {"count": view}, {"count": ["P3", view]}):
        with pytest.raises(ValueError, match="give the graph itself"):
            Game(**keywords)
    assert len(Game(host=GRID.edges, count="P3").cells) == 7


def test_every_row_of_a_table_sees_what_an_iterator_held():
    def rows(each):
        forbid = [each(map(each, [*PATH, (3, 4)])), "K3"]
        return cbsolve.table(
            n=each([5, 6, 7]), count=[each(PATH)], forbid=forbid, red=[each((0, 1))]
        )

    games = [Game(n=n, count="P4", forbid=["P5", "K3"], red=[(0, 1)]) for n in (5, 6, 7)]
    assert rows(iter) == rows(list) == cbsolve.table(games)


@pytest.mark.parametrize(
    "duplicate",
    [copy.copy, copy.deepcopy, cbsolve.Table.copy, lambda rows: pickle.loads(pickle.dumps(rows))],
)
def test_a_copy_of_a_table_is_a_table(duplicate):
    rows = cbsolve.table(n=[4, 6], count="P3", forbid="P4", known=True)
    twin = duplicate(duplicate(rows))
    assert (type(twin), twin, twin.plot()) == (cbsolve.Table, rows, rows.plot())
    for name in ("text", "csv", "json", "markdown", "latex"):
        assert twin.format(name) == rows.format(name)
    with pytest.raises(ValueError, match="consecutive"):
        twin.format("b-file")


@pytest.mark.parametrize("name", ["input", "soft", "hard"])
def test_no_output_replaces_an_input(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    board = '{"version": 1, "cells": ["a", "b"], "targets": [["a"]]}'
    Path("input").touch()
    Path("soft").symlink_to("input")
    Path("hard").hardlink_to("input")
    for text, keywords in [
        ("0 1\n1 2\n", {"n": 5, "count": "input"}),
        ("0 1\n1 2\n", {"n": 5, "count": "K2", "forbid": ["K3", Path("input")]}),
        ("0 1\n1 2\n", {"host": "input", "count": "K2"}),
        (board, {"game": Path("input")}),
    ]:
        Path("input").write_text(text)
        game = pickle.loads(pickle.dumps(Game(**keywords)))
        for call, options in [
            (solve, {"certificate": name}),
            (solve, {"checkpoint": name}),
            (cbsolve.bound, {"hubs": 1, "certificate": name}),
            (cbsolve.export, {"output": name, "at_least": 1}),
        ]:
            with pytest.raises(ValueError, match="would replace the input"):
                call(game, **options)
        assert Path(name).read_text() == text
    Path("input").write_text("0 1\n1 2\n")
    with pytest.raises(ValueError, match="would replace the input"):
        cbsolve.least_n(count="input", certificate=name)
    with pytest.raises(ValueError, match="the same file"):
        solve(Game(n=4, count="K2"), certificate="new", checkpoint="./new")
    Path("P3").touch()
    assert solve(Game(n=4, count="P3"), certificate="P3").value == cbsolve.verify("P3").value
