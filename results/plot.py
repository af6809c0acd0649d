#!/usr/bin/env python3
# /// script
# requires-python = ">=3.10"
# dependencies = ["matplotlib>=3.7"]
# ///
"""Draw the results of `battleship simulate`, `compare`, `tournament`, `exploit` and `merge`.

Example: battleship simulate --strategy hunt --games 100000 | python3 plot.py
"""

from __future__ import annotations

import argparse
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any, NoReturn


class PlotError(ValueError):
    """The results cannot be drawn as asked."""


def fail(message: str) -> NoReturn:
    raise PlotError(message)


def stop(message: str, code: int = 2) -> NoReturn:
    print(f"error: {message}", file=sys.stderr)
    sys.exit(code)


try:
    import matplotlib
    from matplotlib.axes import Axes
    from matplotlib.colors import Normalize
    from matplotlib.figure import Figure
    from matplotlib.ticker import FuncFormatter, MaxNLocator
except ImportError:
    stop("matplotlib is missing; run 'pip install matplotlib', or run this script with 'uv run'")

Json = dict[str, Any]

COMMANDS = "simulate, compare, tournament or exploit"
MARKERS = "osD^vP"
LINE_STYLES = ["-", "--", ":", "-."]
COLOURS = 10
# Beyond this many entrants, a crosstable has colours only.
MOST_LABELLED = 30
LONGEST_NAME = 40
# An interval that ends here has no bound on that side.
ELO_LIMIT = 2400


def half_width(estimate: Json) -> float:
    low, high = estimate["ci95"] or (0.0, 0.0)
    return float(high - low) / 2


@dataclass
class Series:
    """One strategy's result, with the document that it came from."""

    label: str
    result: Json
    document: Json

    @property
    def estimate(self) -> Json:
        """The mean and its interval, with the luck taken out if it was."""
        estimate: Json = self.result.get("adjusted", self.result)
        return estimate

    @property
    def mean(self) -> float:
        return float(self.estimate["mean"])

    @property
    def margin(self) -> float:
        return half_width(self.estimate)

    @property
    def failed(self) -> int:
        if "failed_games" in self.result:
            return int(self.result["failed_games"])
        return int(sum(self.result["failures"].values()))


def documents(data: bytes, source: str) -> Iterator[Json]:
    """Reads documents that follow each other, in any encoding that a shell might write."""
    try:
        text = data.decode(json.detect_encoding(data)).strip()
        if not text:
            fail(f"{source} is empty; give it the output of {COMMANDS}")
        while text:
            document, end = json.JSONDecoder().raw_decode(text)
            if not isinstance(document, dict) or not {"results", "standings"} & set(document):
                fail(f"{source} is not a result of {COMMANDS}")
            yield document
            text = text[end:].lstrip()
    except (json.JSONDecodeError, UnicodeError) as error:
        fail(f"{source} is not JSON ({error}); run battleship with --format json")


def load(paths: list[str]) -> list[Json]:
    loaded: list[Json] = []
    for path in paths:
        source = "standard input" if path == "-" else path
        try:
            data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
        except OSError as error:
            fail(f"cannot read {source}: {error.strerror}")
        loaded += documents(data, source)
    return loaded


def series_of(loaded: list[Json]) -> list[Series]:
    series = []
    for document in loaded:
        played = [result for result in document["results"] if result["games"]]
        series += [Series(result["name"], result, document) for result in played]
    if not series:
        fail("these results hold no games")
    label_apart(series)
    return series


def settings(document: Json) -> list[str]:
    rules = document["rules"]
    return [
        f"{rules['width']}x{rules['height']}",
        "fleet " + ",".join(map(str, rules["fleet"])),
        "ships may touch" if rules["touch"] else "no touching",
        f"announce {rules['announce']}",
        fleets(document),
        f"seed {document['seed']}",
    ]


def fleets(document: Json) -> str:
    if "placer" in document:
        return f"placer {document['placer']}"
    if "turn" in document:
        return "board turned" if document["turn"] else "board not turned"
    return f"{document['games']:,} games a pair in matches of {document['match']:,}"


def common_settings(series: list[Series]) -> list[str]:
    columns = zip(*(settings(each.document) for each in series), strict=True)
    return [values[0] for values in columns if len(set(values)) == 1]


def label_apart(series: list[Series]) -> None:
    """Adds to each label the settings in which the documents differ."""
    common = common_settings(series)
    seen: Counter[str] = Counter()
    for each in series:
        notes = [setting for setting in settings(each.document) if setting not in common]
        notes += [] if each.document["complete"] else ["incomplete"]
        notes += [f"{each.failed} failed"] if each.failed else []
        each.label += f" ({', '.join(notes)})" if notes else ""
        seen[each.label] += 1
        each.label += f" #{seen[each.label]}" if seen[each.label] > 1 else ""


def legend(parent: Figure | Axes, handles: list[Any], labels: list[str], **options: Any) -> None:
    """Sets the labels afterwards, since matplotlib drops those that begin with an underscore."""
    drawn = parent.legend(handles, ["-"] * len(labels), **options)
    for text, label in zip(drawn.get_texts(), labels, strict=True):
        text.set_text(label)


def distribution(series: list[Series]) -> Figure:
    figure = Figure(figsize=(11, 4.4 + 0.22 * (len(series) // 3)), layout="constrained")
    exact, cumulative = figure.subplots(1, 2, sharex=True)
    lines = []
    for index, each in enumerate(series):
        *won, longest = each.result["histogram"]
        # Failed games are scored in the last entry, but were never won.
        shares = [100 * games / each.result["games"] for games in [*won, longest - each.failed]]
        edges = [shots - 0.5 for shots in range(len(shares) + 1)]
        colour, dashes = f"C{index % COLOURS}", LINE_STYLES[index // COLOURS % len(LINE_STYLES)]
        exact.stairs(shares, edges, color=colour, linestyle=dashes, linewidth=1.5)
        totals = list(accumulate(shares))
        lines += cumulative.step(range(len(totals)), totals, dashes, where="post", color=colour)
    exact.set(ylabel="Games won in exactly this many (%)")
    cumulative.set(ylabel="Games won in this many or fewer (%)", ylim=(0, 102))
    least = min(each.result["min"] for each in series)
    most = max(each.result["max"] for each in series)
    for axes in (exact, cumulative):
        axes.set(xlabel="Shots", xlim=(least - 1, most + 1))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    labels = [f"{each.label}: mean {each.mean:.2f}" for each in series]
    legend(figure, lines, labels, loc="outside lower center", ncols=3, frameon=False)
    return figure


def single_axes(height: float = 4.5) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(8.5, height), layout="constrained")
    return figure, figure.add_subplot()


def means(series: list[Series]) -> Figure:
    figure, axes = single_axes(1.6 + 0.45 * len(series))
    ranked = sorted(series, key=lambda each: -each.mean)
    for row, each in enumerate(ranked):
        mean = each.mean
        axes.errorbar(mean, row, xerr=each.margin, fmt="o", color="C0", capsize=4, markersize=4)
        text = f"{mean:.2f} ± {each.margin:.2f}" if each.margin else f"{mean:.2f}"
        axes.annotate(text, (mean, row), (0, 7), textcoords="offset points", ha="center")
    axes.set_yticks(range(len(ranked)), [each.label for each in ranked])
    luck = " and the luck taken out" if all("adjusted" in each.result for each in series) else ""
    axes.set(xlabel=f"Mean shots to win, with 95% intervals{luck}", ylim=(-0.5, len(ranked) - 0.2))
    axes.margins(x=0.12)
    return figure


def sweep(series: list[Series], parameter: str | None) -> Figure:
    values = defaultdict(set)
    for each in series:
        for name, value in each.result["parameters"].items():
            values[name].add(value)
    name = parameter or max(values, key=lambda name: len(values[name]), default="")
    if name not in values:
        known = ", ".join(values) or "none; run compare with --parameter-list"
        fail(f"a sweep needs one of these results' parameters: {known}")
    is_numeric = all(is_number(value) for value in values[name])

    figure, axes = single_axes()
    curves = defaultdict(list)
    for each in series:
        value = each.result["parameters"].get(name)
        if value is None:
            axes.axhline(each.mean, linestyle=":", color="grey")
            place = axes.get_yaxis_transform()
            axes.text(0.99, each.mean, each.label, transform=place, ha="right", va="bottom")
        else:
            curves[curve_name(each, name)].append((float(value) if is_numeric else value, each))
    marks = []
    for points in curves.values():
        points.sort(key=lambda point: point[0] if is_numeric else 0)
        heights = [each.mean for _, each in points]
        margins = [each.margin for _, each in points]
        marks.append(axes.errorbar([x for x, _ in points], heights, margins, fmt="o-", capsize=3))
    if is_numeric and all(float(value).is_integer() for value in values[name]):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel=name, ylabel="Mean shots to win, with 95% intervals")
    legend(axes, marks, list(curves))
    return figure


def curve_name(each: Series, swept: str) -> str:
    """The strategy with all that sets it apart, except the swept parameter and its aliases."""
    strategy, parameters = each.result["strategy"], each.result["parameters"]
    kind, _, arguments = strategy.partition(":")
    value = parameters[swept]
    is_bot = kind in ("exec", "hackerrank")
    stem = " ".join(word for word in arguments.split() if value not in word) if is_bot else kind
    others = [f"{key}={other}" for key, other in parameters.items() if other != value]
    return " ".join([stem or kind, *others]) + each.label.removeprefix(each.result["name"])


def is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def heat(series: list[Series]) -> Figure:
    if not all("details" in each.result for each in series):
        fail("heat maps need figures by cell; run battleship with --details")
    figure = Figure(figsize=(13, 0.5 + 3.6 * len(series)), layout="constrained")
    grid = figure.subplots(len(series), 3, squeeze=False)
    # The maps of a column share one scale, which grows to fit them all.
    shares = Normalize()
    numbers = Normalize()
    for row, each in zip(grid, series, strict=True):
        details = each.result["details"]
        title = f"{each.label}: games with a shot here (%)"
        heat_map(row[0], details["shot_rate"], 100, shares, title)
        heat_map(row[1], details["mean_shot_number"], 1, numbers, "Mean shot number")
        row[2].sharex(grid[0][2])
        # Late shots that few games reach are mostly noise.
        by_shot = zip(details["hit_rate"], details["counts"]["fired"], strict=True)
        rates = [100 * rate for rate, games in by_shot if 100 * games >= each.result["games"]]
        row[2].plot(range(1, len(rates) + 1), rates)
        row[2].set(title="Shots that hit (%)", xlabel="Shot number", ylim=(0, 102))
    return figure


def heat_map(
    axes: Axes, rows: list[list[float | None]], factor: float, scale: Normalize, title: str
) -> None:
    cells = [[float("nan") if cell is None else factor * cell for cell in row] for row in rows]
    values = [factor * cell for row in rows for cell in row if cell is not None]
    values += [end for end in (scale.vmin, scale.vmax) if end is not None]
    if values:
        scale.autoscale(values)
    axes.figure.colorbar(axes.imshow(cells, norm=scale), ax=axes)
    axes.set_xticks(range(len(rows[0])), [str(column + 1) for column in range(len(rows[0]))])
    axes.set_yticks(range(len(rows)), [chr(ord("A") + row) for row in range(len(rows))])
    axes.set_title(title)
    axes.grid(visible=False)


def cost(series: list[Series]) -> Figure:
    if any(len(each.document["results"]) > 1 for each in series):
        fail("a document has one timing for all its strategies; give one simulate result for each")
    figure, axes = single_axes(5)
    marks = []
    for each in series:
        timing = each.document["timing"]
        milliseconds = 1000 * timing["seconds"] * timing["threads"] / each.result["games"]
        mean = each.mean
        marks.append(axes.errorbar(milliseconds, mean, each.margin, fmt="o", capsize=3))
    axes.set(xscale="log", xlabel="Thread time for a game (ms)", ylabel="Mean shots to win")
    axes.xaxis.set_major_formatter("{x:g}")
    # Within one power of ten, the minor ticks are the only ones.
    low, high = axes.get_xlim()
    minor = FuncFormatter(lambda value, _: f"{value:g}" if high < 10 * low else "")
    axes.xaxis.set_minor_formatter(minor)
    legend(axes, marks, [f"{each.result['name']}: {each.mean:.2f}" for each in series])
    return figure


def worst_cases(series: list[Series]) -> Figure:
    """Each strategy's mean on uniform fleets, against its mean on the hardest fleet found."""
    figure, axes = single_axes(5.5)
    marks: list[Any] = []
    labels = []
    for index, each in enumerate(series):
        uniform = each.result["uniform"]
        hardest: Json = next(iter(each.result["hardest"]), {"mean": None})
        if uniform["mean"] is None or hardest["mean"] is None:
            print(f"warning: {each.label!r} has no figure, and is left out", file=sys.stderr)
            continue
        point = (uniform["mean"], hardest["mean"])
        marker = MARKERS[index % len(MARKERS)]
        low, high = hardest["ci95"]
        heights = [[point[1] - low], [high - point[1]]]
        marks.append(axes.errorbar(*point, heights, half_width(uniform), fmt=marker))
        labels.append(f"{each.label}: {point[0]:.1f} and {point[1]:.1f}")
    if not marks:
        fail("no search here measured a fleet; let one finish")
    axes.margins(0.15)
    # Only a strategy that finds all fleets equally hard lies on this line.
    left, right = axes.get_xlim()
    axes.set(xlim=(left, right), ylim=(left, axes.get_ylim()[1]))
    marks += axes.plot([left, right], [left, right], ":", color="grey")
    labels.append("Line where the two are equal")
    axes.set(xlabel="Mean shots on uniform fleets", ylabel="Mean shots on the hardest fleet found")
    legend(axes, marks, labels, loc="lower right")
    return figure


def entrant_label(standing: Json) -> str:
    name: str = standing["name"]
    if len(name) > LONGEST_NAME:
        name = f"{name[:12]}…{name[13 - LONGEST_NAME :]}"
    failed = sum(standing["failures"].values())
    return f"{name} ({failed:,} failed)" if failed else name


def ratings(axes: Axes, document: Json) -> None:
    if not all(pair["games"] for pair in document["pairs"]):
        fail("there are no ratings until every pair has played; use --kind crosstable")
    for row, standing in enumerate(document["standings"]):
        elo = standing["elo"]
        low, high = standing["elo_ci95"]
        if low > -ELO_LIMIT and high < ELO_LIMIT:
            errors = [[elo - low], [high - elo]]
            axes.errorbar(elo, row, xerr=errors, fmt="o", color="C0", capsize=4, markersize=4)
            text = f"{round(elo)} ({round(low)} to {round(high)})"
        elif high < ELO_LIMIT:
            elo, text = high, f"under {round(high)}"
            axes.plot(elo, row, "<", color="C0")
        elif low > -ELO_LIMIT:
            elo, text = low, f"over {round(low)}"
            axes.plot(elo, row, ">", color="C0")
        else:
            elo, text = 0, "unknown"
        axes.annotate(text, (elo, row), (0, 6), textcoords="offset points", ha="center")
    axes.set(xlabel="Elo rating, with 95% intervals")
    axes.margins(x=0.2)


def percent(share: float) -> str:
    """0 and 100 are kept for none and all."""
    if 0 < share <= 0.5:
        return "<1"
    return ">99" if 99.5 <= share < 100 else f"{share:.0f}"


def crosstable(axes: Axes, document: Json) -> None:
    ranks = {standing["name"]: rank for rank, standing in enumerate(document["standings"])}
    shares = [[float("nan")] * len(ranks) for _ in ranks]
    for pair in document["pairs"]:
        for winner, loser in [("a", "b"), ("b", "a")] if pair["games"] else []:
            row = ranks[pair[winner]]
            column = ranks[pair[loser]]
            share = shares[row][column] = 100 * pair[f"{winner}_wins"] / pair["games"]
            if len(ranks) <= MOST_LABELLED:
                colour = "white" if abs(share - 50) > 30 else "black"
                axes.text(column, row, percent(share), ha="center", va="center", color=colour)
    axes.imshow(shares, cmap="RdBu", vmin=0, vmax=100, aspect="auto")
    axes.set_xticks(range(len(ranks)), [str(rank + 1) for rank in range(len(ranks))])
    axes.set(xlabel="Games won against the entrant of this number (%)")
    axes.grid(visible=False)


TOURNAMENT_PANELS: dict[str, list[Callable[[Axes, Json], None]]] = {
    "tournament": [ratings, crosstable],
    "ratings": [ratings],
    "crosstable": [crosstable],
}


def tournament(document: Json, kind: str) -> Figure:
    standings = document["standings"]
    if not any(standing["games"] for standing in standings):
        fail("this tournament holds no games")
    panels = TOURNAMENT_PANELS[kind]
    widths = [5 if panel is ratings else max(5, 0.42 * len(standings)) for panel in panels]
    figure = Figure(figsize=(3 + sum(widths), 1.8 + 0.4 * len(standings)), layout="constrained")
    [row] = figure.subplots(1, len(panels), sharey=True, squeeze=False, width_ratios=widths)
    for axes, panel in zip(row, panels, strict=True):
        panel(axes, document)
    labels = [f"{rank}. {entrant_label(each)}" for rank, each in enumerate(standings, 1)]
    row[0].set_yticks(range(len(labels)), labels)
    row[0].set_ylim(len(labels) - 0.5, -0.5)
    return figure


def draw(loaded: list[Json], kind: str | None, parameter: str | None) -> tuple[Figure, str]:
    """The figure, and a title for it."""
    if any("standings" in document for document in loaded):
        if len(loaded) > 1:
            fail("a figure shows one tournament; give only that, or merge its shards first")
        if kind and kind not in TOURNAMENT_PANELS:
            fail(f"a tournament's kind is one of {', '.join(TOURNAMENT_PANELS)}")
        [document] = loaded
        *rules, games, seed = settings(document)
        notes = [games, seed] + ([] if document["complete"] else ["incomplete"])
        notes += ["shard {}/{}".format(*shard)] if (shard := document["run"].get("shard")) else []
        return tournament(document, kind or "tournament"), f"{', '.join(rules)}\n{', '.join(notes)}"
    if kind in TOURNAMENT_PANELS:
        fail(f"the kind {kind} needs the result of a tournament")
    searches = [document.get("kind") == "exploit" for document in loaded]
    if any(searches) or kind == "exploit":
        if not all(searches) or kind not in (None, "exploit"):
            fail("the kind exploit is for results of exploit, and they have no other kind")
        kind = "exploit"
    series = series_of(loaded)
    figure = sweep(series, parameter) if kind == "sweep" else KINDS[kind or "distribution"](series)
    return figure, ", ".join(common_settings(series))


KINDS: dict[str, Callable[[list[Series]], Figure]] = {
    "distribution": distribution,
    "means": means,
    "heat": heat,
    "cost": cost,
    "exploit": worst_cases,
}


ALL_KINDS = [*KINDS, "sweep", *TOURNAMENT_PANELS]


def figure_of(
    loaded: list[Json], kind: str | None, parameter: str | None, title: str | None
) -> Figure:
    """All that the Python package needs of this script."""
    if kind not in [None, *ALL_KINDS]:
        fail(f"the kind must be one of {', '.join(ALL_KINDS)}")
    # Labels are users' text, so a $ in one is no formula.
    with matplotlib.rc_context({"text.parse_math": False, "axes.grid": True, "grid.alpha": 0.3}):
        try:
            figure, usual_title = draw(loaded, kind, parameter)
        except (KeyError, TypeError) as error:
            fail(f"a result is damaged ({error!r}); rerun it")
        figure.suptitle(title or usual_title)
        # Ticks are made when first drawn, and must be made with these settings.
        for axes in figure.axes:
            axes.get_xticklabels()
            axes.get_yticklabels()
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="*", help="JSON results (default: standard input)")
    parser.add_argument(
        "-k", "--kind", choices=ALL_KINDS, help="default: distribution, tournament or exploit"
    )
    parser.add_argument("-o", "--output", default="battleship.png", help="a .png, .svg or .pdf")
    parser.add_argument("--parameter", help="for a sweep (default: the one with most values)")
    parser.add_argument("--title", help="default: the rules")
    arguments = parser.parse_args()
    if not arguments.files and sys.stdin.isatty():
        parser.error("name a result file, or pipe one in")

    try:
        loaded = load(arguments.files or ["-"])
        figure = figure_of(loaded, arguments.kind, arguments.parameter, arguments.title)
    except PlotError as error:
        stop(str(error))
    try:
        figure.savefig(arguments.output, dpi=110)
    except (OSError, ValueError) as error:
        stop(f"cannot write {arguments.output}: {error}", code=1)
    print(f"Wrote {arguments.output}", file=sys.stderr)


if __name__ == "__main__":
    main()
