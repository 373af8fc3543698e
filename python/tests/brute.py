"""The rules and a strategy's guarantee in plain Python. It shares nothing with the package."""

import functools
import itertools
import random
from dataclasses import dataclass, replace

RULES = [
    "constructor-blocker",
    "saturation",
    "shared-ban",
    "own-ban",
    "last-move",
    "maker-breaker",
    "avoider-enforcer",
    "avoider-enforcer-monotone",
    "maker-maker",
    "avoider-avoider",
]
END = "end"
PATTERNS = [
    [(0, 1)],
    [(0, 1), (1, 2)],
    [(0, 1), (2, 3)],
    [(0, 1), (1, 2), (0, 2)],
    [(0, 1), (1, 2), (2, 3)],
    [(0, 1), (0, 2), (0, 3)],
]


def copies(pattern, n, edges):
    order = 1 + max(map(max, pattern))
    images = (
        frozenset(tuple(sorted((to[u], to[v]))) for u, v in pattern)
        for to in itertools.permutations(range(n), order)
    )
    return frozenset(image for image in images if image <= set(edges))


def inside(family, cells):
    return sum(member <= cells for member in family)


@dataclass(frozen=True)
class State:
    red: frozenset
    blue: frozenset
    mover: str
    made: int
    rounds: int | None


@dataclass(frozen=True)
class Plain:
    cells: tuple
    targets: frozenset
    forbidden: frozenset
    rules: str
    bias: tuple

    def allows(self, red, blue):
        if self.rules in ("saturation", "shared-ban", "last-move"):
            return not inside(self.forbidden, red | blue)
        banned = [red, blue] if self.rules == "own-ban" else [red]
        return not any(inside(self.forbidden, cells) for cells in banned)

    def taken(self, state, player, cell):
        return replace(state, **{player: getattr(state, player) | {cell}})

    def claims(self, state, player):
        free = (cell for cell in self.cells if cell not in state.red | state.blue)
        after = ((cell, self.taken(state, player, cell)) for cell in free)
        return [cell for cell, then in after if self.allows(then.red, then.blue)]

    def end_turn(self, state):
        ends_round = state.mover == "red" and state.rounds is not None
        rounds = state.rounds - 1 if ends_round else state.rounds
        return replace(state, mover=other(state.mover), made=0, rounds=rounds)

    def passed(self, state):
        is_stuck = self.rules == "own-ban" and state.rounds != 0
        is_stuck = is_stuck and not self.claims(state, state.mover)
        return (
            self.end_turn(state) if is_stuck and self.claims(state, other(state.mover)) else state
        )

    def moves(self, state):
        has_target = [inside(self.targets, cells) > 0 for cells in (state.red, state.blue)]
        if state.rounds == 0 or (self.rules in RULES[-2:] and any(has_target)):
            return []
        claims = self.claims(state, state.mover)
        is_due = state.made < self.bias[state.mover == "blue"]
        return claims if is_due or not claims else [*claims, END]

    def play(self, state, move):
        if move == END:
            return self.end_turn(state)
        state = replace(self.taken(state, state.mover, move), made=state.made + 1)
        is_full = state.made == self.bias[state.mover == "blue"]
        if is_full and self.rules != "avoider-enforcer-monotone":
            state = self.end_turn(state)
        return self.passed(state)

    def result(self, state):
        own = inside(self.targets, state.red)
        match self.rules:
            case "constructor-blocker" | "shared-ban":
                return own
            case "saturation" | "own-ban":
                return inside(self.targets, state.red | state.blue)
            case "last-move":
                return int(state.mover == "blue")
            case "maker-breaker":
                return int(own > 0)
            case "maker-maker":
                return int(own > 0 and not inside(self.targets, state.blue))
            case "avoider-avoider":
                return int(own == 0 and inside(self.targets, state.blue) > 0)
        return int(own == 0)

    def guarantee(self, state, player, strategy, history=()):
        moves = self.moves(state)
        if not moves:
            return self.result(state)
        if state.mover == player:
            moves = strategy(state.red, state.blue, history, moves)
        after = (
            self.guarantee(self.play(state, m), player, strategy, (*history, m)) for m in moves
        )
        return min(after) if player == "red" else max(after)


def other(player):
    return "blue" if player == "red" else "red"


@functools.cache
def value(plain, state):
    after = [value(plain, plain.play(state, move)) for move in plain.moves(state)]
    return (max if state.mover == "red" else min)(after) if after else plain.result(state)


def draw(seed):
    """A small game: the package's keywords, its plain form, and its start."""
    rng, rules = random.Random(seed), RULES[seed % len(RULES)]
    has_ban = rules in RULES[:6]
    kind = rng.choice(["complete", "complete", "host", "listed"])
    if kind == "listed":
        cells = list(range(10, rng.randint(15, 17)))
        targets, forbidden = (
            frozenset(frozenset(rng.sample(cells, rng.randint(2, 3))) for _ in range(count))
            for count in (rng.randint(2, 7), rng.randint(0, 4) * has_ban)
        )
        keywords = {"game": {"cells": cells, "targets": targets, "forbidden": forbidden}}
    else:
        n = 5 if kind == "host" else rng.choice([4, 5])
        cells = list(itertools.combinations(range(n), 2))
        count, forbid = rng.choice(PATTERNS), rng.choice(PATTERNS[1:]) if has_ban else None
        keywords = {"n": n, "count": count, "forbid": forbid}
        if kind == "host":
            cells = sorted(rng.sample(cells[n - 1 :], 3) + cells[: n - 1])
            keywords["host"] = cells
        targets = copies(count, n, cells)
        forbidden = copies(forbid, n, cells) if forbid else frozenset()
    bias = (rng.choice([1, 1, 2, 3]), rng.choice([1, 1, 2, 3]))
    rounds = None if rules == "last-move" else rng.choice([None, None, None, 1, 2, 3])
    plain = Plain(tuple(cells), targets, forbidden, rules, bias)
    state = State(frozenset(), frozenset(), rng.choice(["red", "blue"]), 0, rounds)
    for cell in rng.sample(cells, max(0, len(cells) - 7)):
        then = plain.taken(state, rng.choice(["red", "blue"]), cell)
        state = then if plain.allows(then.red, then.blue) else state
    keywords |= {"rules": rules, "bias": bias, "rounds": rounds, "first": state.mover}
    return keywords | {"red": state.red, "blue": state.blue}, plain, plain.passed(state)
