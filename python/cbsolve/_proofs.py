"""Checking a certificate, and making other files from it."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, TypeAlias, Unpack

from . import _native
from ._game import Game, naming
from ._inputs import Path, path, same_file
from ._job import Limits, run
from ._rate import Rate
from ._results import Bounds

_Proved: TypeAlias = tuple[_native.Game, str, _native.Rate | None]


@dataclass(frozen=True, kw_only=True, repr=False)
class Certificate(Bounds):
    """What a checked file proves about `game`, its last game. Compare that with the one you meant.

    `steps` counts what was checked. `least_n` is set if the file proves a least n, and `least_bias`
    if it proves one above 1; `at_least` is the score that they are about. `rate` is what a
    certificate of `rate` proves for every n.
    """

    game: Game
    steps: int
    least_n: int | None
    least_bias: int | None
    at_least: int | None
    rate: Rate | None

    @classmethod
    def _of(cls, proved: _Proved) -> Self:
        game, record, rate = proved
        return cls(
            **json.loads(record),
            game=Game._of(game),
            rate=None if rate is None else Rate._of(rate),
            **naming(game),
        )

    def __repr__(self) -> str:
        return super().__repr__() if self.rate is None else repr(self.rate)


def verify(certificate: Path, **limits: Unpack[Limits]) -> Certificate:
    """Checks a certificate or a checkpoint. A wrong or damaged one is a `ValueError`."""
    file = path("certificate", certificate)
    return Certificate._of(run(lambda job: _native.verify(job, file), **limits))


def _convert(
    write: Callable[[_native.Job, str, str], _Proved],
    certificate: Path,
    output: Path,
    limits: Limits,
) -> Certificate:
    source, target = path("certificate", certificate), path("output", output)
    if same_file(source, target):
        raise ValueError(f"output would replace the input {source}; name another file")
    return run(lambda job: Certificate._of(write(job, source, target)), **limits)


def explore(certificate: Path, output: Path, **limits: Unpack[Limits]) -> Certificate:
    """Checks a certificate, and writes the web page in which to read and play its strategies."""
    return _convert(_native.explore, certificate, output, limits)


def unfold(certificate: Path, output: Path, **limits: Unpack[Limits]) -> Certificate:
    """Checks a certificate, and writes its plain proof, for `cbcheck`."""
    if os.path.isdir(source := path("certificate", certificate)):
        raise ValueError(f"{source} is a folder; give it to unfold_folder")
    return _convert(_native.unfold, certificate, output, limits)


def unfold_folder(
    folder: Path, output: Path | None = None, **limits: Unpack[Limits]
) -> dict[str, Certificate]:
    """Unfolds each NAME.cert under a folder, such as a store, to NAME.txt there or under `output`.

    It gives what each plain proof says, by its path. If some could not be written, that is the
    `result` of a `ValueError`, which names the others.
    """
    source = path("folder", folder)
    target = source if output is None else path("output", output)

    def work(job: _native.Job) -> tuple[dict[str, Certificate], list[str]]:
        written, failures = _native.unfold_folder(job, source, target)
        return {os.fspath(proof): Certificate._of(proved) for proof, proved in written}, failures

    proofs, failures = run(work, **limits)
    if failures:
        error = ValueError("\n".join(failures))
        vars(error)["result"] = proofs
        raise error
    return proofs
