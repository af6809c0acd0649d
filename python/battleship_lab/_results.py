"""Result documents as tables and figures."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

TABLES = ["results", "comparisons", "standings", "pairs"]


def to_pandas(document: dict[str, Any], table: str | None = None) -> DataFrame:
    """A document's table, with a column such as "adjusted.mean" for each nested key.

    Args:
        document: What `simulate`, `compare`, `tournament` or `exploit` returned.
        table: "results" (the default) or "comparisons"; for a tournament, "standings" (the
            default) or "pairs".
    """
    import pandas

    tables = [name for name in TABLES if isinstance(document, dict) and name in document]
    if not tables:
        raise ValueError("document must be a result of simulate, compare, tournament or exploit")
    if table is not None and table not in tables:
        raise ValueError(f"table must be {' or '.join(map(repr, tables))}, not {table!r}")
    return pandas.json_normalize(document[table or tables[0]])


def plot(
    *documents: dict[str, Any],
    kind: str | None = None,
    parameter: str | None = None,
    title: str | None = None,
) -> Figure:
    """Draws documents as plot.py does. A notebook shows the figure, and `savefig` writes it.

    Args:
        *documents: What `simulate`, `compare`, `tournament` or `exploit` returned.
        kind: "distribution" (the default), "means", "sweep", "heat" or "cost"; for a tournament,
            "tournament" (the default), "ratings" or "crosstable"; for a search, "exploit".
        parameter: The one that a sweep goes by.
        title: The rules, by default.
    """
    from ._plot import figure_of

    if not all(isinstance(document, dict) for document in documents):
        raise ValueError("each document must be a result; for a list of them, use plot(*results)")
    figure: Figure = figure_of(list(documents), kind, parameter, title)

    def png() -> bytes:
        image = io.BytesIO()
        figure.savefig(image, format="png")
        return image.getvalue()

    # A notebook shows only pyplot's figures by itself.
    figure._repr_png_ = png  # type: ignore[attr-defined]
    return figure
