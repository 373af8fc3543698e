"""The cost of a call from Python beside that of the Rust API. Install a release build first."""

import statistics
import subprocess
import timeit
from collections.abc import Callable
from pathlib import Path

import cbsolve


def main() -> None:
    command = ["cargo", "run", "--quiet", "--release", "--example", "calls"]
    printed = subprocess.check_output(command, cwd=Path(__file__).parent, text=True)
    rust = dict(line.split("\t") for line in printed.splitlines())

    large = cbsolve.Game(n=12, count="P4", forbid="P5")
    small = cbsolve.Game(n=7, count="P3", forbid="P4")
    start = large.start()
    after = start.play((0, 1))
    calls: dict[str, tuple[int, Callable[[], object]]] = {
        "solve afresh": (21, lambda: cbsolve.solve(large, threads=1, progress=False)),
        "solve again": (1001, lambda: start.solve(progress=False)),
        "best_moves again": (1001, lambda: after.best_moves(progress=False)),
        "play": (1001, lambda: start.play((0, 1))),
        "guarantee": (
            21,
            lambda: cbsolve.guarantee(small, red=lambda p: p.legal_moves()[-1], progress=False),
        ),
    }
    print("| call | Python µs | Rust µs | ratio |\n|---|--:|--:|--:|")
    for name, (runs, call) in calls.items():
        ours = 1e6 * statistics.median(timeit.repeat(call, repeat=runs, number=1))
        theirs = 1e6 * float(rust[name])
        print(f"| {name} | {ours:,.1f} | {theirs:,.1f} | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main()
