import gzip
import json
from xml.etree import ElementTree

import networkx as nx
import pandas as pd
import pytest

import cbsolve
from cbsolve import END_TURN, Game, solve, table, verify


def test_a_value_with_its_certificate(tmp_path):
    game, proof = Game(n=9, count=nx.path_graph(4), forbid="P5"), tmp_path / "proof.cert"
    assert solve(game, certificate=proof).value == 8
    checked = verify(proof)
    assert (checked.value, checked.game, repr(checked)) == (8, game, "g(9, P4, P5) = 8")
    proof.write_bytes(proof.read_bytes()[:-20])
    with pytest.raises(ValueError, match="rejected"):
        verify(proof)
    with pytest.raises(OSError, match="missing"):
        solve(game, certificate=tmp_path / "missing" / "proof.cert")
    assert solve(game, checkpoint=tmp_path / "saved").value == verify(tmp_path / "saved").value


def test_thresholds_and_engines():
    game = Game(n=6, count="P4", forbid="P5")
    value = solve(game).value
    assert [solve(game, at_least=k).reached for k in (0, value, value + 1)] == [True, True, False]
    found = solve(game, engine="search", threads=1)
    assert (found.value, found.engine, found.reached) == (value, "search", None)


def test_positions():
    start = Game(n=7, count="P4", forbid="P5").start()
    position = start.play((1, 0))
    assert (position.mover, position.red, position.last_move) == ("blue", [(0, 1)], (0, 1))
    assert (start.history, start.last_move, len(position.legal_moves())) == ([], None, 20)
    values = position.move_values()
    assert min(values.values()) == position.solve().value == 6
    assert set(position.best_moves()) == {move for move in values if values[move] == 6}
    assert "Blocker to move" in position._repr_svg_()
    assert "tikzpicture" in position.picture("tikz")

    turn = Game(n=4, count="K3", rules="avoider-enforcer-monotone").start().play((0, 1))
    assert (turn.mover, turn.legal_moves()[-1]) == ("red", END_TURN)
    assert turn.play(END_TURN).mover == "blue"


def test_positions_share_what_the_solver_has_learned():
    game = Game(n=9, count="P4", forbid="P5")
    first = solve(game).stats["positions"]
    again = game.start().play((3, 5)).solve()
    assert again.value == 8
    assert first <= again.stats["positions"] < 1.25 * first


def test_a_bound_on_a_large_board(tmp_path):
    game = Game(n=70, count="P3", forbid="P4")
    found = cbsolve.bound(game, hubs=2, certificate=tmp_path / "proof")
    assert (found.lower, found.upper) == (34 * 33, None)
    assert "star" in found.construction
    assert (verify(tmp_path / "proof").lower, verify(tmp_path / "proof").game) == (1122, game)


def test_least_n_and_extremal_numbers(tmp_path):
    assert cbsolve.least_n(equation="2(x-y)=3z", certificate=tmp_path / "proof").value == 7
    assert verify(tmp_path / "proof").least_n == 7
    assert repr(cbsolve.least_n(count="K3", rules="maker-breaker", max_n=4)) == (
        "least n >= 5\n  in maker-breaker on K4, H = K3, F = none; Maker first, bias 1:1"
    )
    schur = cbsolve.rado(equation="x+y=z")
    assert (schur.value, schur.colouring) == (5, [[1, 4], [2, 3]])
    best = cbsolve.extremal(Game(n=10, count="K2", forbid=["C3", "C4"]))
    assert best.value == 15
    assert nx.is_isomorphic(best.to_networkx(), nx.petersen_graph())


def test_export(tmp_path):
    game = Game(n=5, count="K3")
    cbsolve.export(game, tmp_path / "game.qdimacs", at_least=1, counter="adder")
    cbsolve.export(game, tmp_path / "game.qcir", at_least=1)
    before = (tmp_path / "game.qdimacs").read_text()
    assert "\np cnf " in before
    assert (tmp_path / "game.qcir").read_text().startswith("#QCIR")
    cbsolve.export(game, tmp_path / "game.qcir.gz", at_least=1)
    packed = tmp_path / "game.qcir.gz"
    assert gzip.decompress(packed.read_bytes()) == (tmp_path / "game.qcir").read_bytes()
    packed.unlink()
    with pytest.raises(ValueError, match="corrective"):
        cbsolve.export(
            Game(n=4, forbid="K3", rules="last-move"),
            tmp_path / "game.qdimacs",
            encoding="corrective",
        )
    assert (tmp_path / "game.qdimacs").read_text() == before
    assert len(list(tmp_path.iterdir())) == 2


def test_pandas_takes_a_table_as_it_is():
    rows = table(n=range(9, 13), count="P3", forbid="P4", known=True, extremal=True, verify=True)
    frame = pd.DataFrame(rows).set_index("n")
    assert frame.value.to_dict() == {9: 10, 10: 13, 11: 18, 12: 20}
    assert list(frame.agrees) == [False, False, False, True]
    assert (frame.extremal_value[9], frame.H[9], frame.bias[9]) == (28, "P3", "1:1")
    assert frame.verified.all()
    assert pd.api.types.is_integer_dtype(frame.value)
    assert rows.format("b-file").count("\n12 20\n") == 1
    assert json.loads(rows.format("json"))["rows"][0]["value"] == 10
    assert ElementTree.fromstring(rows.plot()).tag.endswith("svg")
    page = ElementTree.fromstring(rows._repr_html_())
    assert [cell.text for cell in page.iter("th")][:3] == ["n", "value", "extremal_value"]


def test_other_tables(tmp_path):
    games = [Game(n=20, equation=text) for text in ("-x+y=z", "2(x-y)=3z")]
    assert [row["value"] for row in table(games, least_n=True)] == [4, 7]
    assert table(n=[62], count="P4", forbid="P5", hubs=2)[0]["lower"] == 606
    (stored,) = table(n=7, count="P4", forbid="P5", store=tmp_path)
    assert verify(stored["certificate"]).value == stored["value"] == 6

    games = [Game(n=4, count="P3", rules=rules) for rules in ("constructor-blocker", "saturation")]
    with pytest.raises(ValueError, match="row 2") as caught:
        table(games, engine="cegar")
    assert len(caught.value.result) == 1


def test_labels_stay_text_in_a_table_and_a_verdict():
    edge = ("=<b>$x$", "&y")
    game = Game(host=[edge, ("&y", "z"), ("z", "w")], count="P3", red=[edge], bias=(2, 1))
    rows = table([game, Game(n=3, count="P3")])
    assert rows[0]["red"] == "=<b>$x$-&y"
    assert "'=<b>" in rows.format("csv")
    assert "<b>" not in rows.format("latex") + rows.format("markdown")
    verdict = cbsolve.guarantee(game, red=lambda position: position.legal_moves()[0])
    for shown in (rows, verdict):
        assert "<b>" not in shown._repr_html_()
        assert "=&lt;b&gt;" in shown._repr_html_()


def test_a_rate_is_found_explained_and_verified(tmp_path):
    rate = cbsolve.rate(count="K3", forbid="P5", bias=(1, 2), certificate=tmp_path / "proof")
    assert (str(rate.value), rate.error_term, rate.halted) == ("1/5", 56, None)
    assert "<= n/5" in repr(rate)
    assert "giving s2" in rate.explanation()
    assert "tikzpicture" in rate.picture("tikz")
    assert cbsolve.verify(tmp_path / "proof").rate == rate
    bounded = cbsolve.rate(count="K3", forbid="P6", most_vertices=5)
    assert (str(bounded.lower), bounded.upper, bounded.value) == ("2/5", None, None)
    for options, cause in [({"n": 9}, "leave out n"), ({"host": "K5"}, "the host")]:
        with pytest.raises(ValueError, match=cause):
            cbsolve.rate(count="K3", forbid="P5", **options)
