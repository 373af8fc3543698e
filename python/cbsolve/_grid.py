"""The games of a table, from lists of sizes, biases, coefficients and the like."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from . import _native
from ._game import Game, bias_text
from ._inputs import SCORE_BITS, about, as_integer, instance, natural, shown

MOST_ROWS = 100_000

#: A number for each letter of an equation.
Setting: TypeAlias = list[tuple[str, int]]
Entry: TypeAlias = tuple[_native.Game, Setting]


def at_most(values: Iterable[Any]) -> list[Any]:
    listed = list(itertools.islice(values, MOST_ROWS + 1))
    if len(listed) > MOST_ROWS:
        raise ValueError(f"the table is too large: the limit is {MOST_ROWS} rows")
    return listed


def several(value: object) -> list[Any]:
    """The items of a list or a range, or else the one value."""
    is_list = isinstance(value, Iterable) and not isinstance(value, str)
    return at_most(value if isinstance(value, Iterable) and is_list else [value])


def _biases(bias: object) -> list[str | None]:
    if bias is None:
        return [None]
    if isinstance(bias, set | frozenset) and all(as_integer(item) is not None for item in bias):
        return [bias_text(bias)]
    listed = several(bias)
    is_one = any(as_integer(item) is not None for item in listed)
    return [bias_text(listed)] if is_one else list(map(bias_text, listed))


def _coefficient(letter: object, numbers: object) -> Setting:
    if not (isinstance(letter, str) and len(letter) == 1 and letter.isalpha() and letter != "n"):
        raise ValueError(f"each key must be one letter other than n, not {shown(letter)}")
    integers = [as_integer(number) for number in several(numbers)]
    setting = [(letter, k) for k in integers if k is not None and not abs(k) >> SCORE_BITS]
    if len(setting) < len(integers):
        raise ValueError(f"{letter} must be an integer or a list of them, not {shown(numbers)}")
    return setting


def _equations(template: object, coefficients: object) -> list[tuple[Any, Setting]]:
    if coefficients is None:
        return [(template, [])]
    if not isinstance(coefficients, Mapping):
        raise ValueError(f"coefficients must be a dict of ranges, not {shown(coefficients)}")
    text = instance("with coefficients, equation", template, str)
    with about("coefficients"):
        ranges = [_coefficient(*pair) for pair in coefficients.items()]
    settings = map(list, at_most(itertools.product(*ranges)))
    return [(_native.with_coefficients(text, setting), setting) for setting in settings]


def grid(n: object, coefficients: object, conventions: dict[str, Any]) -> Iterator[Entry]:
    """A game for each combination, in the order of the command's rows.

    The other conventions are read once, since an iterator or a pipe may be anywhere among them.
    """
    lists = [
        _equations(conventions.pop("equation", None), coefficients),
        several(conventions.pop("rules", None)),
        several(conventions.pop("first", None)),
        _biases(conventions.pop("bias", None)),
        several(n),
    ]
    game, last = None, None
    for (equation, setting), rules, first, bias, size in at_most(itertools.product(*lists)):
        choices = {"equation": equation, "rules": rules, "first": first, "bias": bias}
        if game is None or last is None:
            game = Game(n=size, **choices, **conventions)._native
        else:
            for keyword in (key for key in choices if choices[key] != last[key]):
                text = instance(keyword, choices[keyword], str)
                with about(keyword):
                    game = game.varied(keyword, text)
            game = game if size is None else game.resized(natural("n", size))
        last = choices
        yield game, setting
