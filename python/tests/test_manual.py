"""The Python pages of the manual run as printed."""

import re
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"


def test_their_blocks_run_in_order(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    text = (DOCS / "python.md").read_text() + (DOCS / "gymnasium.md").read_text()
    blocks = re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    exec("\n".join(blocks), {})  # noqa: S102
    assert (tmp_path / "means.png").exists()
    assert "sweep" in capsys.readouterr().out
