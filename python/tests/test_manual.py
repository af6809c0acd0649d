"""The Python page of the manual runs as printed."""

import re
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs" / "python.md"


def test_its_blocks_run_in_order(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"^```python\n(.*?)^```", PAGE.read_text(), re.MULTILINE | re.DOTALL)
    exec("\n".join(blocks), {})  # noqa: S102
    assert (tmp_path / "means.png").exists()
    assert "sweep" in capsys.readouterr().out
