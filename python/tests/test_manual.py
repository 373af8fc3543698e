import doctest
import re
from pathlib import Path

import pytest

import cbsolve

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", ROOT / "docs/python.md"], ids=lambda p: p.name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    if not blocks:
        pytest.skip("the page has no Python")
    names = {}
    exec("\n".join(blocks), names)
    assert names["cbsolve"] is cbsolve


def test_the_docstring_is_true():
    assert doctest.testmod(cbsolve) == (0, 2)
