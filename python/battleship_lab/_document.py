"""A result document, which shows itself in a few lines."""

from __future__ import annotations

import textwrap
from collections import OrderedDict
from typing import Any

ROWS_SHOWN = 10


class Document(dict[str, Any]):
    """The command line's JSON document as a `dict`. `dict(document)` shows all of it."""

    def __repr__(self) -> str:
        rows = self.get("results") or self.get("standings") or []
        lines = [f"  {_summary(row)}" for row in rows[:ROWS_SHOWN]]
        if len(rows) > ROWS_SHOWN:
            lines.append(f"  and {len(rows) - ROWS_SHOWN} more")
        if not rows:
            lines = textwrap.wrap(_summary(self), 88, initial_indent="  ", subsequent_indent="  ")
        keys = textwrap.fill(f"<Document with {', '.join(self)}", 88, subsequent_indent="    ")
        return "\n".join([keys, *lines]) + ">"

    def __str__(self) -> str:
        return super().__repr__()

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle then needs no package, and `torch.load` accepts it in a checkpoint."""
        return OrderedDict, (), None, None, iter(self.items())


def _summary(row: dict[str, Any]) -> str:
    """The figures that a reader looks for first, whatever the kind of document."""
    figures = {**row, "hardest": row["hardest"][0]["mean"] if row.get("hardest") else None}
    keys = ["name", "strategy", "games", "mean", "hardest", "elo", "shots", "shot", "layouts"]
    keys += ["lower", "upper", "ci95"]
    shown = [key for key in keys if figures.get(key) is not None]
    return ", ".join(f"{key}={_rounded(figures[key])!r}" for key in shown)


def _rounded(value: object) -> object:
    if isinstance(value, list):
        return [_rounded(each) for each in value]
    return round(value, 3) if isinstance(value, float) else value
