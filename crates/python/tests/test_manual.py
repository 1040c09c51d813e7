"""The Python examples of the manual run, and so do those of the first release."""

import re
from pathlib import Path

import numpy as np
import pytest

import lamph

ROOT = Path(__file__).parents[3]
FILES = [ROOT / "README.md", ROOT / "crates/python/README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = {str(path.relative_to(ROOT)): path.read_text("utf-8") for path in FILES}
for section in (ROOT / "fixtures/released/examples.md").read_text("utf-8").split("\n## "):
    PAGES[f"0.1.0 {section.splitlines()[0]}"] = section


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if "```python" in text])
def test_the_examples_run(page, tmp_path, monkeypatch):
    (tmp_path / "fixtures").symlink_to(ROOT / "fixtures")
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0).random
    # What the shorter examples take for granted.
    given = {
        "lamph": lamph,
        "picture": random((9, 9)),
        "volume": random((5, 5, 5)),
        "stack": random((3, 9, 9)),
        "training_clouds": random((4, 60, 2)),
        "test_clouds": random((2, 60, 2)),
    }
    names = dict(given)
    exec("\n".join(re.findall(r"```python\n(.*?)```", PAGES[page], re.S)), names)
    assert names.keys() - given.keys() - {"__builtins__"}
    if "d" in names:
        assert len(names["d"][1]) > 0
