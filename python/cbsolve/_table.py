"""Many games, one row each."""

import copy
import html
import itertools
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self, Unpack

from . import _native
from ._game import Conventions, Game
from ._inputs import Path, flag, instance, natural, path, shown
from ._job import Limits, choose_engine, run

MOST_ROWS = 100_000

#: The fields that are text even where they look like a number.
_NAMES = {"H", "F", "host", "red", "blue", "certificate"}
_WORDS = {"": None, "yes": True, "no": False}
_BOUNDS = ("lower", "upper")
_FORMATS = ("text", "csv", "json", "markdown", "latex", "b-file")


class _Options(Conventions, Limits, total=False):
    pass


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
    svg: str

    @classmethod
    def of(cls, native: _native.Table) -> Self:
        def text(format: str) -> str | ValueError:
            try:
                return native.write(format)
            except ValueError as refusal:
                return refusal

        return cls({format: text(format) for format in _FORMATS}, native.plot())

    def write(self, format: str) -> str:
        unknown = ValueError(f"unknown format {shown(format)}; choose from {', '.join(_FORMATS)}")
        text = self.texts.get(format.lower(), unknown)
        if isinstance(text, ValueError):
            raise ValueError(*text.args)
        return text

    def plot(self) -> str:
        return self.svg


class Table(list[dict[str, Any]]):
    """The rows as flat dicts with the fields of the command's CSV, for `pandas.DataFrame`.

    What is not known is None. It prints as text and draws itself in a notebook. `format` and
    `plot` show the rows as they were solved.
    """

    def __init__(self, native: _native.Table) -> None:
        super().__init__(
            {name: _typed(name, text) for name, text in row} for row in native.fields()
        )
        self._solved: _native.Table | _Written = native

    def format(self, format: str = "text") -> str:
        """The table as "text", "csv", "json", "markdown", "latex" or "b-file"."""
        return self._solved.write(instance("format", format, str))

    def plot(self) -> str:
        """The table as a plot in SVG."""
        return self._solved.plot()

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
        )


def _sized(sizes: Iterable[Any], conventions: dict[str, Any]) -> Iterator[Game]:
    """The conventions are read once, since an iterator or a pipe may be anywhere among them."""
    first = None
    for n in sizes:
        if first is None:
            yield (first := Game(n=n, **conventions))
        else:
            yield Game._of(first._native.resized(natural("n", n)))


def _games(games: object, n: object, conventions: dict[str, Any]) -> list[Game]:
    if games is None:
        games = _sized(
            n if isinstance(n, Iterable) and not isinstance(n, str) else [n], conventions
        )
    elif n is not None or conventions:
        raise ValueError("give either a list of games, or the keywords of one game")
    if not isinstance(games, Iterable):
        raise ValueError(f"games must be a list of games, not {shown(games)}")
    listed = [instance("each row", game, Game) for game in itertools.islice(games, MOST_ROWS + 1)]
    if len(listed) > MOST_ROWS:
        raise ValueError(f"the table is too large: the limit is {MOST_ROWS} rows")
    return listed


def table(
    games: Iterable[Game] | None = None,
    *,
    n: int | Iterable[int] | None = None,
    known: bool = False,
    extremal: bool = False,
    verify: bool = False,
    least_n: bool = False,
    hubs: int | None = None,
    store: Path | None = None,
    engine: str | None = None,
    threads: int | None = None,
    **options: Unpack[_Options],
) -> Table:
    """A row for each of `games`, or for each of several `n` with the other keywords of `Game`.

    The limits hold for each row. If a row fails, the error's `result` has the rows before it.

    known: add the published result.
    extremal: add the extremal number, or beside a least n the Rado number.
    verify: certify each row, and show only what the checker accepts.
    least_n: ask for the least n that Red wins, up to each game's own n.
    hubs: give the lower bound of `bound` in place of the value.
    store: keep each row and its certificate in this folder, and go on from what is there.
    """
    conventions: dict[str, Any] = dict(options)
    limits = {key: conventions.pop(key) for key in Limits.__optional_keys__ if key in conventions}
    native = _native.Table(
        [game._native for game in _games(games, n, conventions)],
        flag("least_n", least_n),
        flag("known", known),
        flag("extremal", extremal),
        flag("verify", verify),
        None if store is None else path("store", store),
        None if hubs is None else natural("hubs", hubs),
    )

    def work(job: _native.Job) -> Table:
        choose_engine(job, engine, threads)
        try:
            native.solve(job)
        except (ValueError, OSError) as error:
            vars(error)["result"] = Table(native)
            raise
        return Table(native)

    return run(work, **limits)
