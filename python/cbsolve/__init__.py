"""An exact solver for Constructor-Blocker and other claiming games on graphs and numbers.

>>> import cbsolve
>>> cbsolve.solve(cbsolve.Game(n=9, count="P4", forbid="P5")).value
8

Every long call takes these keywords.

time_limit
    Seconds, after which the result has the bounds proved so far.
memory_limit
    Bytes, or a size such as "4G", for the whole process. The default is 3/4 of the machine's.
progress
    True, False, or a function that is given a `Progress` a few times a second. By default
    progress shows on a terminal and in a notebook.
threads
    The most threads to search with. The default is all cores. The positions of a game keep the
    number that was last given, and with another one their engine starts afresh.

Ctrl-C raises `Interrupted`, which holds the bounds so far. Bad input raises `ValueError`.
"""

from importlib.metadata import version as _version

from ._board import END_TURN, Move, Player
from ._duel import Duel, strategy
from ._game import Game, Position
from ._guarantee import AnyOf, Guarantee, Mistake, StrategyError, guarantee
from ._job import Interrupted, Progress
from ._large import LargePosition
from ._proofs import Certificate, explore, unfold, unfold_folder, verify
from ._questions import (
    Extremal,
    LowerBound,
    Rado,
    bound,
    export,
    extremal,
    least_bias,
    least_n,
    rado,
    solve,
)
from ._rate import Rate, rate
from ._results import Bounds, Result, Solution
from ._table import Conjecture, Table, table

__version__ = _version("cbsolve")

__all__ = [
    "END_TURN",
    "AnyOf",
    "Bounds",
    "Certificate",
    "Conjecture",
    "Duel",
    "Extremal",
    "Game",
    "Guarantee",
    "Interrupted",
    "LargePosition",
    "LowerBound",
    "Mistake",
    "Move",
    "Player",
    "Position",
    "Progress",
    "Rado",
    "Rate",
    "Result",
    "Solution",
    "StrategyError",
    "Table",
    "bound",
    "explore",
    "export",
    "extremal",
    "guarantee",
    "least_bias",
    "least_n",
    "rado",
    "rate",
    "solve",
    "strategy",
    "table",
    "unfold",
    "unfold_folder",
    "verify",
]
