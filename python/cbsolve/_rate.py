"""Bounds that hold for every n."""

import json
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Self, Unpack

from . import _native
from ._game import Conventions, Game
from ._inputs import Path, natural, shown
from ._job import Limits, run
from ._results import Halt

#: The most vertices of H, F, a gadget or a state.
MOST_VERTICES = 16
_PICTURES = ("svg", "tikz", "dot")


class _Options(Conventions, Limits, total=False):
    pass


@dataclass(frozen=True)
class _Written:
    """A proof's words and figures, which unlike the library's own proof can be pickled."""

    words: str
    pictures: dict[str, str]

    def explanation(self) -> str:
        return self.words

    def picture(self, format: str) -> str:
        return self.pictures[format]


@dataclass(frozen=True, kw_only=True, repr=False)
class Rate:
    """For every n, lower * (n - sqrt(error_term * n)) <= g(n, H, F) <= upper * n.

    It prints as that theorem. `upper` is None if no upper bound is proved.
    """

    lower: Fraction
    upper: Fraction | None
    error_term: int
    halted: Halt | None
    seconds: float = field(compare=False)
    _theorem: str = field(compare=False)
    _proof: _native.Rate | _Written = field(compare=False)

    @classmethod
    def _of(cls, proof: _native.Rate) -> Self:
        record = json.loads(proof.record())
        return cls(
            lower=Fraction(record["lower"]),
            upper=None if record["upper"] is None else Fraction(record["upper"]),
            error_term=record["error_term"],
            halted=record["halted"],
            seconds=record["seconds"],
            _theorem=record["theorem"],
            _proof=proof,
        )

    @property
    def value(self) -> Fraction | None:
        """The limit of g(n, H, F) / n, if the bounds meet."""
        return self.lower if self.lower == self.upper else None

    def explanation(self) -> str:
        """The gadget's play and Blocker's cases, in words."""
        return self._proof.explanation()

    def picture(self, format: str = "svg") -> str:
        """The same as a figure: "svg", "tikz" or "dot"."""
        if format not in _PICTURES:
            raise ValueError(f"format must be 'svg', 'tikz' or 'dot', not {shown(format)}")
        return self._proof.picture(format)

    def __getstate__(self) -> dict[str, Any]:
        pictures = {format: self.picture(format) for format in _PICTURES}
        return vars(self) | {"_proof": _Written(self.explanation(), pictures)}

    def __repr__(self) -> str:
        return self._theorem


def rate(
    *, most_vertices: int = 8, certificate: Path | None = None, **options: Unpack[_Options]
) -> Rate:
    """Bounds on the limit of g(n, H, F) / n, for connected graphs and a bias of 1:b.

    It takes `Game`'s keywords but n, and tries gadgets and invariants of up to `most_vertices`.
    """
    choices: dict[str, Any] = dict(options)
    if choices.get("n") is not None:
        raise ValueError("a rate is about every n, so leave out n")
    limits = {key: choices.pop(key) for key in Limits.__optional_keys__ if key in choices}
    has_board = any(choices.get(key) is not None for key in ("host", "game"))
    choices["n"] = None if has_board else MOST_VERTICES
    game, most = Game(**choices), natural("most_vertices", most_vertices)

    def work(job: _native.Job) -> Rate:
        if certificate is not None:
            job.certificate(game._output("certificate", certificate))
        return Rate._of(_native.rate(job, game._native, most))

    return run(work, **limits)
