"""The questions about whole games."""

import json
from dataclasses import dataclass, field
from typing import Any, Unpack

from . import _native
from ._board import Board, Move
from ._game import Conventions, Game, naming, threshold
from ._inputs import SCORE_BITS, Path, flag, instance, natural, path, same_file
from ._job import Limits, choose_engine, run
from ._results import Result, Solution

#: The largest boards, where a search for a least n ends.
MOST_VERTICES = 64
MOST_NUMBERS = 2048


class _Scan(Conventions, Limits, total=False):
    pass


@dataclass(frozen=True, kw_only=True, repr=False)
class LowerBound(Result):
    """A lower bound from play around hubs. `construction` says what Constructor builds."""

    construction: str


@dataclass(frozen=True, kw_only=True, repr=False)
class Extremal(Result):
    """An extremal number. `cells` attain its lower bound."""

    cells: list[Move]
    _board: Board = field(compare=False)

    def to_networkx(self) -> Any:
        """Those edges on all the vertices, as a graph of NetworkX with the board's labels."""
        return self._board.to_networkx(self.cells)

    def to_sage(self) -> Any:
        """The same as a graph of Sage."""
        return self._board.to_sage(self.cells)


@dataclass(frozen=True, kw_only=True, repr=False)
class Rado(Result):
    """A Rado or van der Waerden number. `colouring` parts 1..lower-1 with no target in a class."""

    colouring: list[list[int]]


class _LeastBias(Result):
    def _relation(self) -> str:
        is_none = self.upper is None and not self.halted
        return f"there is no {self._name}" if is_none else super()._relation()


def _result_fields(record: dict[str, Any]) -> dict[str, Any]:
    return {key: record[key] for key in ("lower", "upper", "halted", "seconds")}


def _prepare(job: _native.Job, game: Game, engine: str | None, proof: Path | None) -> None:
    choose_engine(job, engine)
    if proof is not None:
        job.certificate(game._output("certificate", proof))


def solve(
    game: Game,
    *,
    at_least: int | None = None,
    certificate: Path | None = None,
    checkpoint: Path | None = None,
    engine: str | None = None,
    **limits: Unpack[Limits],
) -> Solution:
    """The value of a game, or only whether it is `at_least` or more.

    `certificate` is a file for the proof. `checkpoint` is a file to resume from and to save to.
    With either, or with an `engine` or a number of `threads`, it solves afresh. Otherwise it
    shares its work with the game's positions.
    """
    instance("game", game, Game)
    keeps_proof = certificate is not None or checkpoint is not None
    if not keeps_proof and engine is None and limits.get("threads") is None:
        return game.start().solve(at_least=at_least, **limits)
    k = threshold(at_least)

    def work(job: _native.Job) -> Solution:
        _prepare(job, game, engine, certificate)
        if checkpoint is not None:
            file = game._output("checkpoint", checkpoint)
            if certificate is not None and same_file(file, path("certificate", certificate)):
                raise ValueError("certificate and checkpoint name the same file")
            job.checkpoint(file)
        return game._solution(_native.solve(job, game._native, k, keeps_proof), k)

    return run(work, **limits)


def bound(
    game: Game,
    *,
    hubs: int,
    restart: bool = True,
    certificate: Path | None = None,
    **limits: Unpack[Limits],
) -> LowerBound:
    """A lower bound on up to 1,000 vertices, from Constructor's best play around 1 to 4 `hubs`."""
    native = instance("game", game, Game)._native

    def work(job: _native.Job) -> LowerBound:
        _prepare(job, game, None, certificate)
        record = _native.bound(job, native, natural("hubs", hubs), flag("restart", restart))
        return LowerBound(**json.loads(record), **naming(native))

    return run(work, **limits)


def _largest(max_n: int | None, options: dict[str, Any]) -> tuple[Game, dict[str, Any]]:
    """The last game of a scan over n, and the limits among the options."""
    if any(options.get(key) is not None for key in ("n", "host", "game")):
        raise ValueError(
            "n is what is sought, so leave out n, host and game; max_n ends the search"
        )
    limits = {key: options.pop(key) for key in Limits.__optional_keys__ if key in options}
    on_numbers = any(options.get(key) is not None for key in ("equation", "progression"))
    most = MOST_NUMBERS if on_numbers else MOST_VERTICES
    options["n"] = most if max_n is None else min(most, natural("max_n", max_n))
    return Game(**options), limits


def least_n(
    *,
    at_least: int = 1,
    max_n: int | None = None,
    certificate: Path | None = None,
    engine: str | None = None,
    **options: Unpack[_Scan],
) -> Result:
    """The least n at which Red scores `at_least`, or wins, or as Avoider loses.

    It takes `Game`'s keywords. Every n up to `max_n` is tried in turn. If none will do, `lower` is
    the first that is open.
    """
    game, limits = _largest(max_n, dict(options))

    def work(job: _native.Job) -> Result:
        _prepare(job, game, engine, certificate)
        k = natural("at_least", at_least, SCORE_BITS)
        record, last = _native.least_n(job, game._native, k)
        name = "least n" if k == 1 else f"least n (for a score of {k})"
        return Result(**_result_fields(json.loads(record)), **naming(last, name))

    return run(work, **limits)


def least_bias(
    game: Game,
    *,
    at_least: int = 1,
    certificate: Path | None = None,
    engine: str | None = None,
    **limits: Unpack[Limits],
) -> Result:
    """The least b at which Blue, at the bias 1:b, holds Red below `at_least`.

    If no bias will do, the result has no `upper` and is not `halted`.
    """
    native, k = instance("game", game, Game)._native, natural("at_least", at_least, SCORE_BITS)

    def work(job: _native.Job) -> Result:
        _prepare(job, game, engine, certificate)
        record, last = _native.least_bias(job, native, k)
        name = "least bias" if k == 1 else f"least bias (for a score below {k})"
        return _LeastBias(**_result_fields(json.loads(record)), **naming(last, name))

    return run(work, **limits)


def rado(*, max_n: int | None = None, **options: Unpack[_Scan]) -> Rado:
    """The least n at which every 2-colouring of 1..n has a target in one colour.

    It takes the keywords `equation` and `distinct`, or `progression`.
    """
    game, limits = _largest(max_n, dict(options))

    def work(job: _native.Job) -> Rado:
        record = json.loads(_native.rado(job, game._native))
        name = f"Rado number of {options.get('equation')}"
        if options.get("equation") is None:
            name = f"van der Waerden number for {options.get('progression')} terms"
        elif options.get("distinct"):
            name += ", with distinct values"
        return Rado(**_result_fields(record), colouring=record["colouring"], _name=name)

    return run(work, **limits)


def extremal(game: Game, **limits: Unpack[Limits]) -> Extremal:
    """The most targets that Red could hold with no opponent: ex(n, H, F) on an empty K_n."""
    native = instance("game", game, Game)._native

    def work(job: _native.Job) -> Extremal:
        record = json.loads(_native.extremal(job, native))
        cells = game._board.moves(record["cells"])
        return Extremal(
            **_result_fields(record), cells=cells, _board=game._board, **naming(native, "ex")
        )

    return run(work, **limits)


def export(
    game: Game,
    output: Path,
    *,
    at_least: int | None = None,
    format: str | None = None,
    encoding: str | None = None,
    counter: str | None = None,
    **limits: Unpack[Limits],
) -> None:
    """Writes the formula "Red reaches `at_least`", which in a win-or-lose game is 1 by default.

    `format` is "qdimacs", "qcir" or "dimacs". The default is the first, or the second for a file
    that ends in .qcir. A further .gz compresses it. `encoding` and `counter` are as for the
    command.
    """
    native, file = instance("game", game, Game)._native, game._output("output", output)
    k = threshold(1 if at_least is None and native.is_win_or_lose() else at_least)
    if k is None:
        raise ValueError("say which score to ask about, as in at_least=3")
    if file.lower().endswith((".xz", ".bz2", ".zst", ".zip")):
        raise ValueError("export compresses only with gzip; end the name with .gz")
    if format is None:
        format = "qcir" if file.lower().endswith((".qcir", ".qcir.gz")) else "qdimacs"
    for keyword, name in {"format": format, "encoding": encoding, "counter": counter}.items():
        if name is not None:
            instance(keyword, name, str)

    def work(job: _native.Job) -> None:
        job.recipe(format, encoding, counter)
        _native.export(job, native, k, file, file.lower().endswith(".gz"))

    run(work, **limits)
