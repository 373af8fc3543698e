"""How far `guarantee` reaches in a minute, for a simple Blocker of the game P3, P4."""

import itertools
from collections import Counter

import cbsolve

SECONDS = 60


def blocker(position: cbsolve.Position) -> cbsolve.AnyOf:
    """Takes any edge that would give the largest star a new leaf."""
    degree = Counter(v for edge in position.red for v in edge)
    gain = {
        (u, v): -1 if degree[u] and degree[v] else degree[u] + degree[v]
        for u, v in position.legal_moves()
    }
    most = max(gain.values())
    return cbsolve.AnyOf(edge for edge in gain if gain[edge] == most)


def main() -> None:
    print("| symmetric | n | value | guarantee | positions | seconds |\n|---|--:|--:|--:|--:|--:|")
    for symmetric in (False, True):
        for n in itertools.count(7):
            game = cbsolve.Game(n=n, count="P3", forbid="P4")
            found = cbsolve.guarantee(game, blue=blocker, symmetric=symmetric, time_limit=SECONDS)
            score = f"{found.lower} or more" if found.value is None else found.value
            cells = symmetric, n, found.game_value, score, found.positions, f"{found.seconds:.2f}"
            print("|", " | ".join(map(str, cells)), "|", flush=True)
            if found.halted:
                break


if __name__ == "__main__":
    main()
