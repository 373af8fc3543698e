"""Many games, one row each."""

import copy
import html
import itertools
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self, Unpack

from . import _native
from ._game import Game, Unvaried
from ._grid import Entry, at_most, grid, several
from ._inputs import SCORE_BITS, Path, flag, instance, natural, path, shown
from ._job import Limits, choose_engine, run
from ._questions import MOST_NUMBERS, MOST_VERTICES

#: The fields that are text even where they look like a number.
_NAMES = {"H", "F", "host", "red", "blue", "certificate"}
_WORDS = {"": None, "yes": True, "no": False}
_BOUNDS = ("lower", "upper")
_FORMATS = ("text", "csv", "json", "markdown", "latex", "b-file")


class _Options(Unvaried, Limits, total=False):
    rules: str | Iterable[str] | None
    first: str | Iterable[str] | None
    bias: str | tuple[int, int] | Iterable[str | tuple[int, int]] | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Conjecture:
    """The simplest formula that fits the last rows of a sequence. It is proved for no other row.

    It is claimed where `variable` is `start`, `start + step` and so on, and `rows` bear it out. All
    but `variable` are None if nothing fits. `where` tells the sequence from the table's others.
    """

    formula: str | None
    variable: str
    start: int | None
    step: int | None
    rows: int | None
    where: dict[str, str]
    _text: str = field(compare=False)

    @classmethod
    def _of(cls, record: str, text: str) -> Self:
        fields = json.loads(record)
        return cls(start=fields.pop("from"), _text=text, **fields)

    def __repr__(self) -> str:
        return self._text


def _typed(name: str, text: str) -> Any:
    if text and name in _NAMES:
        return text
    try:
        return json.loads(text)
    except ValueError:
        return _WORDS.get(text, text)


@dataclass(frozen=True)
class _Written:
    """A solved table in every format, which unlike the library's own can be pickled."""

    texts: dict[str, str | ValueError]
    plots: dict[str, str]

    @classmethod
    def of(cls, native: _native.Table) -> Self:
        def text(format: str) -> str | ValueError:
            try:
                return native.write(format)
            except ValueError as refusal:
                return refusal

        plots = {format: native.plot(format) for format in ("svg", "tikz")}
        return cls({format: text(format) for format in _FORMATS}, plots)

    def write(self, format: str) -> str:
        unknown = ValueError(f"unknown format {shown(format)}; choose from {', '.join(_FORMATS)}")
        text = self.texts.get(format.lower(), unknown)
        if isinstance(text, ValueError):
            raise ValueError(*text.args)
        return text

    def plot(self, format: str) -> str:
        return self.plots[format]


class Table(list[dict[str, Any]]):
    """The rows as flat dicts with the fields of the command's CSV, for `pandas.DataFrame`.

    What is not known is None. It prints as text and draws itself in a notebook. `format` and
    `plot` show the rows as they were solved. With `fit=True`, `conjectures` has one for each
    sequence of rows.
    """

    def __init__(self, native: _native.Table, *, is_matrix: bool = False) -> None:
        super().__init__(
            {name: _typed(name, text) for name, text in row} for row in native.fields()
        )
        self._solved: _native.Table | _Written = native
        self._is_matrix = is_matrix
        self.conjectures = [Conjecture._of(*found) for found in native.conjectures()]

    def format(self, format: str = "text") -> str:
        """The table as "text", "csv", "json", "markdown", "latex" or "b-file"."""
        return self._solved.write(instance("format", format, str))

    def plot(self, format: str = "svg") -> str:
        """The table as a plot, in "svg" or "tikz"."""
        if format not in ("svg", "tikz"):
            raise ValueError(f"format must be 'svg' or 'tikz', not {shown(format)}")
        return self._solved.plot(format)

    def __str__(self) -> str:
        return self.format().rstrip()

    def __repr__(self) -> str:
        return str(self)

    def copy(self) -> Self:
        return copy.copy(self)

    def __getstate__(self) -> dict[str, Any]:
        solved = self._solved
        written = solved if isinstance(solved, _Written) else _Written.of(solved)
        return vars(self) | {"_solved": written}

    def _repr_html_(self) -> str:
        """Conventions that all rows share go in the caption, and fields that add nothing go."""
        if self._is_matrix:
            return f'<pre class="tex2jax_ignore mathjax_ignore">{html.escape(str(self))}</pre>'
        names = list(self[0]) if self else []
        conventions = set(itertools.takewhile(lambda name: name != "value", names)) - {"n"}
        shared = [n for n in names if n in conventions and all(r[n] == self[0][n] for r in self)]

        def tells(name: str) -> bool:
            stem, _, end = name.rpartition("_")
            value = f"{stem}_value" if stem else "value"
            is_settled = end in _BOUNDS and all(row.get(value) == row[name] for row in self)
            return name not in shared and not is_settled and any(r[name] is not None for r in self)

        def line(tag: str, cells: Iterable[object]) -> str:
            texts = (html.escape("" if cell is None else str(cell)) for cell in cells)
            return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

        columns = list(filter(tells, names))
        caption = html.escape("; ".join(f"{name} = {self[0][name]}" for name in shared))
        body = "\n".join(line("td", (row[name] for name in columns)) for row in self)
        return (
            f'<table class="tex2jax_ignore mathjax_ignore"><caption>{caption}</caption>\n'
            f"<thead>{line('th', columns)}</thead>\n<tbody>\n{body}\n</tbody></table>"
            + "".join(f"<p>{html.escape(repr(found))}</p>" for found in self.conjectures)
        )


def _entries(
    games: object, n: object, coefficients: object, conventions: dict[str, Any]
) -> list[Entry]:
    if games is None:
        return list(grid(n, coefficients, conventions))
    if n is not None or coefficients is not None or conventions:
        raise ValueError("give either a list of games, or the keywords of one game")
    if not isinstance(games, Iterable):
        raise ValueError(f"games must be a list of games, not {shown(games)}")
    return [(instance("each row", game, Game)._native, []) for game in at_most(games)]


def table(
    games: Iterable[Game] | None = None,
    *,
    n: int | Iterable[int] | None = None,
    coefficients: Mapping[str, int | Iterable[int]] | None = None,
    known: bool = False,
    formula: str | None = None,
    fit: bool = False,
    matrix: bool = False,
    across: str | None = None,
    extremal: bool = False,
    verify: bool = False,
    least_n: bool = False,
    at_least: int | Iterable[int] | None = None,
    hubs: int | None = None,
    store: Path | None = None,
    engine: str | None = None,
    **options: Unpack[_Options],
) -> Table:
    """A row for each of `games`, or for each game that the keywords of `Game` describe.

    Of those, `n`, `bias`, `rules` and `first` may be lists.
    The limits hold for each row. If a row fails, the error's `result` has the rows before it.

    coefficients: the numbers for the letters of the equation, as in {"a": range(1, 5)}.
    known: add the published result.
    formula: add your own, such as "floor((n-3)^2/4)".
    fit: seek a formula for the last rows, for `conjectures`.
    matrix, across: print it with the last option that varies across, or with this one.
    extremal: add the extremal number, or beside a least n the Rado number.
    verify: certify each row, and show only what the checker accepts.
    least_n: ask for the least n that Red wins, up to each game's own n if it has one.
    at_least: ask for the least n at which the score reaches this, or each of these.
    hubs: give the lower bound of `bound` in place of the value.
    store: keep each row and its certificate in this folder, and go on from what is there.
    """
    conventions: dict[str, Any] = dict(options)
    limits = {key: conventions.pop(key) for key in Limits.__optional_keys__ if key in conventions}
    scores = None
    if at_least is not None:
        scores = [natural("at_least", k, SCORE_BITS) for k in several(at_least)]
    if (flag("least_n", least_n) or scores) and games is None and n is None:
        on_numbers = any(conventions.get(key) is not None for key in ("equation", "progression"))
        n = MOST_NUMBERS if on_numbers else MOST_VERTICES
    flags = {"known": known, "extremal": extremal, "verify": verify, "matrix": matrix, "fit": fit}
    texts = {"formula": formula, "across": across}
    native = _native.Table(
        _entries(games, n, coefficients, conventions),
        {
            **{key: flag(key, value) for key, value in flags.items()},
            **{
                key: text if text is None else instance(key, text, str)
                for key, text in texts.items()
            },
            "least_n": bool(least_n),
            "at_least": scores,
            "store": None if store is None else path("store", store),
            "hubs": None if hubs is None else natural("hubs", hubs),
        },
    )
    is_matrix = bool(matrix) or across is not None

    def work(job: _native.Job) -> Table:
        choose_engine(job, engine)
        try:
            native.solve(job)
        except (ValueError, OSError) as error:
            vars(error)["result"] = Table(native, is_matrix=is_matrix)
            raise
        return Table(native, is_matrix=is_matrix)

    return run(work, **limits)
