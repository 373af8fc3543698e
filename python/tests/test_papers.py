"""From a table to a conjecture to a proof for a referee."""

import pickle

import pytest

import cbsolve
from cbsolve import Game


def test_a_table_takes_lists_and_is_a_matrix_that_can_be_turned():
    options = {"n": [4, 5], "count": "P3", "forbid": "P4", "bias": [(1, 1), "1:2"]}
    rows = cbsolve.table(**options, matrix=True)
    assert [(row["bias"], row["value"]) for row in rows] == [("1:1", 3)] * 2 + [("1:2", 1)] * 2
    assert rows.format("csv") == "bias \\ n,4,5\n1:1,3,3\n1:2,1,1\n"
    turned = pickle.loads(pickle.dumps(cbsolve.table(**options, across="bias")))
    assert turned.format("csv") == "n \\ bias,1:1,1:2\n4,3,1\n5,3,1\n"
    assert "tikzpicture" in turned.plot("tikz")
    assert len(cbsolve.table(n=4, count="K3", bias=[1, 2], first=["red", "blue"])) == 2


def test_coefficients_have_a_formula_and_a_fit():
    rows = cbsolve.table(
        equation="x=ay",
        coefficients={"a": range(2, 9)},
        bias=(2, 1),
        least_n=True,
        formula="max(a, 3)",
        fit=True,
    )
    assert [(row["a"], row["value"]) for row in rows] == [(a, a) for a in range(2, 9)]
    assert [row["formula_agrees"] for row in rows] == [False] + [True] * 6
    [found] = rows.conjectures
    assert (found.formula, found.variable, found.start) == ("a", "a", 2)
    assert repr(found).startswith("Conjecture")
    assert repr(found) in str(rows)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"n": 5, "count": "K3", "formula": "2m"}, "no letter m"),
        ({"n": 5, "count": "K3", "fit": True}, "a fit needs a range"),
        ({"n": 5, "count": "K3", "bias": [(1, 1), 2]}, "bias must be"),
        ({"n": 5, "count": "K3", "bias": []}, "no rows"),
        ({"n": 5, "equation": "x=ay", "coefficients": {"b": [1]}}, "no letter b"),
        ({"n": 5, "equation": "x=ay", "coefficients": {"a": [1.5]}}, "must be an integer"),
        ({"n": range(1000), "count": "K3", "bias": [(1, 1)] * 1000}, "too large"),
    ],
)
def test_a_table_that_makes_no_sense_is_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        cbsolve.table(**options)


def test_least_n_and_least_bias_are_certified(tmp_path):
    path = tmp_path / "n.cert"
    assert cbsolve.least_n(count="P3", forbid="P4", at_least=7, certificate=path).value == 8
    assert (cbsolve.verify(path).least_n, cbsolve.verify(path).at_least) == (8, 7)
    rows = cbsolve.table(count="P3", forbid="P4", at_least=range(1, 5))
    assert [(row["K"], row["value"]) for row in rows] == [(1, 3), (2, 4), (3, 4), (4, 7)]

    game = Game(n=6, count="K3", rules="maker-breaker")
    assert cbsolve.least_bias(game, certificate=tmp_path / "b.cert").value == 2
    assert cbsolve.verify(tmp_path / "b.cert").least_bias == 2
    never = cbsolve.least_bias(Game(n=4, count="K2"))
    assert (never.upper, never.halted) == (None, None)
    assert repr(never).startswith("there is no least bias\n")


def test_certificates_become_plain_proofs_and_pages(tmp_path):
    store, proof = tmp_path / "store", tmp_path / "proof.txt"
    first = cbsolve.table(n=[4, 5], count="K3", rules="maker-breaker", store=store)[0]
    assert cbsolve.unfold(first["certificate"], proof).value == 0
    assert proof.read_text().startswith("cbsolve plain proof 2")
    assert cbsolve.explore(first["certificate"], tmp_path / "page.html").value == 0
    assert "<script" in (tmp_path / "page.html").read_text()
    assert [proved.value for proved in cbsolve.unfold_folder(store).values()] == [0, 1]

    with pytest.raises(ValueError, match="give it to unfold_folder"):
        cbsolve.unfold(store, proof)
    with pytest.raises(ValueError, match="would replace the input"):
        cbsolve.unfold(first["certificate"], first["certificate"])
    (store / "cut.cert").write_bytes(next(store.glob("n5*.cert")).read_bytes()[:-9])
    with pytest.raises(ValueError, match="rejected"):
        cbsolve.unfold(store / "cut.cert", proof)
    assert proof.read_text().endswith("end\n")
    with pytest.raises(ValueError, match=r"cut\.cert") as caught:
        cbsolve.unfold_folder(store)
    assert len(caught.value.result) == 2


def test_a_result_prints_its_game_and_every_call_takes_threads():
    game = Game(n=5, count="P3", forbid="P4", bias=(1, 2))
    position = game.start().play((0, 1))
    results = [
        cbsolve.solve(game, threads=1),
        position.solve(threads=2),
        cbsolve.extremal(game),
        cbsolve.guarantee(game, red="random", threads=1),
    ]
    assert all("on K5, H = P3, F = P4; Constructor first, bias 1:2" in repr(r) for r in results)
    assert repr(results[1]).endswith("after [(0, 1)]")
    assert position.move_values(threads=1)[position.best_moves(threads=2)[0]] == 1


def spoke(position):
    """Takes the next edge at vertex 0."""
    edge = (0, 1 + position.degree(0) + position.degree(0, "blue"))
    return edge if position.is_free(edge) else None


def test_functions_play_on_thousands_of_vertices_with_a_bias():
    game = {"n": 2002, "count": "P3", "forbid": "P4", "bias": (1, 2)}
    duel = cbsolve.strategy(**game, constructor=spoke, blocker=spoke)
    assert duel.moves[:2001] == [(0, v) for v in range(1, 2002)]
    # He gets every third of those.
    assert duel.value >= 667 * 666 // 2
    assert "bias 1:2" in repr(duel)


@pytest.mark.parametrize("opponent", ["greedy", "random", "paper"])
def test_a_functions_duel_is_a_real_game(opponent):
    options = {"n": 12, "count": "P3", "forbid": "P4", "bias": (1, 1 + (opponent != "paper"))}
    position = Game(**options).start()

    def follower(large):
        mirror = position
        for move in large.history:
            mirror = mirror.play(move)
        assert (sorted(large.red), large.score) == (sorted(mirror.red), mirror.score)
        assert sorted(large.legal_moves()) == sorted(mirror.legal_moves())
        assert all(map(large.is_legal, mirror.legal_moves()))
        assert large.neighbours(0) == sorted(large.to_networkx()[0])
        return cbsolve.AnyOf(mirror.legal_moves()[::-1])

    duel = cbsolve.strategy(**options, constructor=follower, blocker=opponent)
    for move in duel.moves:
        position = position.play(move)
    assert (position.mover, position.score) == (None, duel.value)


def test_a_functions_faults_are_named_and_a_stopped_duel_has_its_moves():
    game = {"n": 50, "count": "P3", "forbid": "P4", "blocker": "greedy"}
    for function, cause in [
        (lambda _: (0, 1), "at move 3: .*0-1 is taken"),
        (lambda _: (0, 50), "no edge of K50"),
        (lambda _: 7, "not an edge"),
        (lambda _: cbsolve.AnyOf([]), "gave no move"),
        (lambda position: position.degree(99), "raised ValueError"),
    ]:
        with pytest.raises(cbsolve.StrategyError, match=cause):
            cbsolve.strategy(**game, constructor=function)

    def impatient(position):
        if len(position.history) == 6:
            raise KeyboardInterrupt

    with pytest.raises(cbsolve.Interrupted) as caught:
        cbsolve.strategy(**game, constructor=impatient)
    assert (caught.value.result.halted, len(caught.value.result.moves)) == ("interrupted", 6)
    assert cbsolve.strategy(**game, constructor=spoke, time_limit=0).halted == "time"


def test_a_rate_and_a_fault_on_a_large_board_can_go_to_another_process():
    rate = cbsolve.rate(count="K3", forbid="P5", bias=(1, 2))
    copy = pickle.loads(pickle.dumps(rate))
    assert (copy, copy.explanation()) == (rate, rate.explanation())
    assert copy.picture("tikz") == rate.picture("tikz")

    def stubborn(position):
        return spoke(position) or (0, 1)

    with pytest.raises(cbsolve.StrategyError) as caught:
        cbsolve.strategy(
            n=100, count="P3", forbid="P4", bias="1:2", constructor=stubborn, blocker=spoke
        )
    position = pickle.loads(pickle.dumps(caught.value)).position
    assert position.history == [(0, v) for v in range(1, 100)]
    assert (position.mover, position.score) == ("red", 33 * 32 // 2)
