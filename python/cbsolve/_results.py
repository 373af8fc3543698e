"""What is proved about a number."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

Halt: TypeAlias = Literal["time", "memory", "interrupted"]

HALTS: dict[Halt, str] = {
    "time": "the time limit was reached",
    "memory": "the memory limit was reached",
    "interrupted": "interrupted",
}


@dataclass(frozen=True, kw_only=True, repr=False)
class Bounds:
    """An interval with both ends included. `upper` is None if no upper bound is proved."""

    lower: int
    upper: int | None
    _name: str = field(default="value", compare=False)
    #: The game in words, unless the name has it.
    _game: str = field(default="", compare=False)

    @property
    def value(self) -> int | None:
        """The number itself, if the bounds meet."""
        return self.lower if self.lower == self.upper else None

    def reaches(self, k: int) -> bool | None:
        """Whether the number is at least `k`, if the bounds tell."""
        if self.lower >= k:
            return True
        return False if self.upper is not None and self.upper < k else None

    def __repr__(self) -> str:
        return self._relation() + (f"\n  in {self._game}" if self._game else "")

    def _relation(self) -> str:
        if self.upper is None:
            return f"{self._name} >= {self.lower}"
        if self.value is None:
            return f"{self.lower} <= {self._name} <= {self.upper}"
        return f"{self._name} = {self.value}"


@dataclass(frozen=True, kw_only=True, repr=False)
class Result(Bounds):
    """Bounds, with what stopped the work early if anything did, and the wall-clock time."""

    halted: Halt | None
    seconds: float = field(compare=False)

    def _relation(self) -> str:
        return super()._relation() + (f" ({HALTS[self.halted]})" if self.halted else "")


@dataclass(frozen=True, kw_only=True, repr=False)
class Solution(Result):
    """The final score under best play. In a win-or-lose game it is 1 if Red wins, and else 0.

    `stats` counts the engine's work on the game so far. Its keys may change between releases.
    """

    engine: str
    stats: dict[str, int] = field(compare=False)
    at_least: int | None

    @property
    def reached(self) -> bool | None:
        """Whether the value is `at_least` or more, if that was asked and is decided."""
        return None if self.at_least is None else self.reaches(self.at_least)
