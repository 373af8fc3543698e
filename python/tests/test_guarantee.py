import pickle
import zlib

import brute
import pytest

import cbsolve
from cbsolve import END_TURN, AnyOf, Game, StrategyError, guarantee


def two_stars(n, **keywords):
    return Game(n=n, count="P3", forbid="P4", **keywords)


def first_legal(position):
    return position.legal_moves()[0]


def whim(seed, recall, symmetric):
    """Arbitrary moves that depend on the last `recall` moves, and on labels or only on shape."""

    def strategy(red, blue, history, moves):
        past = history[-recall:] if recall else ()

        def look(v):
            return [sum(v in edge for edge in edges) for edges in (red, blue)] + [
                move != brute.END and v in move for move in past
            ]

        def liking(move):
            if symmetric and isinstance(move, tuple):
                seen = sorted(map(look, move))
            elif symmetric and move == brute.END:
                seen = len(red)
            else:
                seen = move, sorted(red), sorted(blue), past
            return zlib.crc32(repr((seed, seen)).encode())

        best = max(map(liking, moves))
        return [move for move in moves if liking(move) == best]

    return strategy


def plain(moves):
    return tuple(brute.END if move is END_TURN else move for move in moves)


def on_positions(strategy, recall):
    def choose(position):
        history = []
        if recall > 1:
            history = position.history
        elif recall and position.last_move is not None:
            history = [position.last_move]
        moves = strategy(position.red, position.blue, plain(history), plain(position.legal_moves()))
        return AnyOf(END_TURN if move == brute.END else move for move in moves)

    return choose


@pytest.mark.parametrize("seed", range(180))
def test_it_agrees_with_brute_force(seed):
    keywords, rules, start = brute.draw(seed)
    game, value = Game(**keywords), brute.value(rules, start)
    assert cbsolve.solve(game).value == value
    recall = [0, 1, 99][seed // 9 % 3]
    for player in ("red", "blue"):
        for symmetric in (False, True):
            strategy = whim(seed, recall, symmetric)
            expected = rules.guarantee(start, player, strategy)
            found = guarantee(game, **{player: on_positions(strategy, recall)}, symmetric=symmetric)
            assert (found.value, found.game_value) == (expected, value)
            assert found.holds is (expected == value)

            state, mistakes, line = start, [], plain(found.line)
            for number, move in enumerate(line):
                then = rules.play(state, move)
                values = brute.value(rules, state), brute.value(rules, then)
                assert move in rules.moves(state)
                if state.mover == player:
                    assert move in strategy(
                        state.red, state.blue, line[:number], rules.moves(state)
                    )
                    is_lost = values[1] < value if player == "red" else values[1] > value
                    mistakes += [(number, move, *values)] * is_lost
                state = then
            assert brute.value(rules, state) == expected == found.end.score
            m = found.mistake
            stated = [(len(m.position.history), *plain([m.move]), m.before, m.after)] if m else []
            assert stated == mistakes[:1]


def test_a_strategy_may_ask_the_solver():
    game = two_stars(6)
    for player in ("red", "blue"):
        result = guarantee(game, **{player: lambda p: AnyOf(p.best_moves())}, symmetric=True)
        assert (result.value, result.holds, result.mistake) == (
            cbsolve.solve(game).value,
            True,
            None,
        )


def test_history_that_is_read_late_or_by_a_detour_counts():
    keywords = {"n": 5, "count": brute.PATTERNS[1], "forbid": brute.PATTERNS[4]}
    cells = tuple(Game(**keywords).cells)
    sets = (brute.copies(keywords[key], 5, cells) for key in ("count", "forbid"))
    rules = brute.Plain(cells, *sets, "constructor-blocker", (1, 1))
    start = brute.State(frozenset(), frozenset(), "red", 0, None)

    def plainly(red, blue, history, moves):
        return [moves[sum(history[0]) % len(moves) if len(red) > 1 else -1]]

    def by_detour(position):
        moves = position.legal_moves()
        history = position.play(moves[0]).history if len(position.red) > 1 else None
        return plainly(position.red, position.blue, history, moves)[0]

    expected = rules.guarantee(start, "blue", plainly)
    assert guarantee(Game(**keywords), blue=by_detour).value == expected


def test_built_in_strategies():
    game = two_stars(7)
    values = [guarantee(game, blue=name).value for name in ("paper", "greedy", "random")]
    assert values[0] == 6
    assert cbsolve.solve(game).value <= values[1] <= values[2] == cbsolve.extremal(game).value
    assert guarantee(game, red="paper").value <= cbsolve.solve(game).value
    with pytest.raises(ValueError, match="bias 1:1"):
        guarantee(two_stars(7, bias=(1, 2)), red="paper")


@pytest.mark.parametrize(
    ("blocker", "cause"),
    [
        (lambda p: p.red[0], "already Constructor's"),
        (lambda p: (0, 9), r"\(0, 9\) is not an edge"),
        (lambda p: None, "None is not an edge"),
        (lambda p: p.legal_moves(), "wrap several moves in AnyOf"),
        (lambda p: AnyOf([]), "names no move"),
        (lambda p: END_TURN, "nobody may pass"),
        (lambda p: 1 // 0, "raised ZeroDivisionError"),
    ],
)
def test_a_fault_comes_with_its_position(blocker, cause):
    game = two_stars(5)
    with pytest.raises(StrategyError, match=cause) as caught:
        guarantee(game, blue=lambda p: first_legal(p) if len(p.red) < 2 else blocker(p))
    position = caught.value.position
    assert (position.mover, len(position.history)) == ("blue", 3)
    assert isinstance(caught.value.__cause__, ZeroDivisionError) == ("raised" in cause)
    assert pickle.loads(pickle.dumps(caught.value)).position == position


def test_a_strategy_that_changes_its_mind_has_no_guarantee():
    asked = set()

    def fickle(position):
        is_new = position not in asked
        asked.add(position)
        return position.legal_moves()[0 if is_new else -1]

    with pytest.raises(StrategyError, match="two answers"):
        guarantee(two_stars(5), blue=fickle)


def test_a_false_claim_of_symmetry_gets_a_warning_and_a_real_line():
    with pytest.warns(UserWarning, match="not symmetric"):
        result = guarantee(two_stars(6), blue=first_legal, symmetric=True)
    position = two_stars(6).start()
    for move in result.line:
        assert position.mover == "red" or move == first_legal(position)
        position = position.play(move)
    assert position.score == result.value
    assert result.asymmetry[0] != result.asymmetry[1]


def test_ctrl_c_in_the_strategy_keeps_the_worst_line_so_far():
    calls = iter(range(300))

    def constructor(position):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return first_legal(position)

    with pytest.raises(cbsolve.Interrupted) as caught:
        guarantee(two_stars(9), red=constructor)
    result = caught.value.result
    assert (result.value, result.halted, result.upper) == (None, "interrupted", result.end.score)


def test_the_sharp_strategies_play_large_boards_and_are_judged_on_small_ones():
    pair = {"count": [(0, 1), (1, 2), (2, 3)], "forbid": "P5"}
    duel = cbsolve.strategy(n=1200, **pair, constructor="sharp", blocker="sharp")
    assert 0.168 * 1200**2 < duel.at_least <= duel.value <= duel.at_most < 0.175 * 1200**2
    assert repr(duel).startswith(f"score = {duel.value} after {len(duel.moves)} moves")
    stopped = cbsolve.strategy(n=10_000, **pair, blocker="random", time_limit=0)
    assert (stopped.halted, stopped.value, stopped.at_most) == ("time", None, None)

    game = Game(n=6, **pair)
    red, blue = guarantee(game, red="sharp"), guarantee(game, blue="sharp")
    assert red.value <= red.game_value <= blue.value
    assert cbsolve.strategy(n=6, **pair, constructor="best", blocker="sharp").value == blue.value
    with pytest.raises(ValueError, match="for H = P4 and F = P5"):
        guarantee(two_stars(5), red="sharp")
