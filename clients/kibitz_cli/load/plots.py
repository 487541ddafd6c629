"""Plots as inline SVG, so that a report needs no script and no network."""

from collections.abc import Mapping, Sequence
from html import escape
from math import ceil, floor, log10

Points = Sequence[tuple[float, float]]

WIDTH, HEIGHT = 480, 220
LEFT, RIGHT, TOP, BOTTOM = 52, 30, 10, 26
MOST_DOTS = 90


def round_ticks(top: float) -> list[float]:
    """About five round numbers, from 0 to `top` or just past it."""
    rough = (top or 1) / 5
    unit = 10.0 ** floor(log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    return [step * index for index in range(ceil(round((top or 1) / step, 6)) + 1)]


def line_plot(title: str, series: Mapping[str, Points], x_ticks: Mapping[float, str]) -> str:
    series = {name: points for name, points in series.items() if points}
    if not series:
        return ""
    y_ticks = round_ticks(max(y for points in series.values() for _, y in points))

    def x_at(x: float) -> float:
        return round(LEFT + x / max(x_ticks) * (WIDTH - LEFT - RIGHT), 1)

    def y_at(y: float) -> float:
        return round(HEIGHT - BOTTOM - y / y_ticks[-1] * (HEIGHT - TOP - BOTTOM), 1)

    marks = [
        f'<path class="grid" d="M{LEFT} {y_at(y)}H{WIDTH - RIGHT}"/>'
        f'<text x="{LEFT - 8}" y="{y_at(y) + 4}" text-anchor="end">{y:,g}</text>'
        for y in y_ticks
    ]
    marks += [f'<text x="{x_at(x)}" y="{HEIGHT - 6}" text-anchor="middle">{text}</text>' for x, text in x_ticks.items()]
    for index, (name, points) in enumerate(series.items()):
        line = " ".join(f"{x_at(x)},{y_at(y)}" for x, y in points)
        dots = "".join(
            f'<circle cx="{x_at(x)}" cy="{y_at(y)}" r="2.5"><title>{escape(name)}: {y:,g}</title></circle>'
            for x, y in (points if len(points) <= MOST_DOTS else ())
        )
        marks.append(f'<g class="series{index}"><polyline points="{line}"/>{dots}</g>')
    legend = "".join(f'<span class="key series{index}">{escape(name)}</span>' for index, name in enumerate(series))
    svg = f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{escape(title)}">{"".join(marks)}</svg>'
    return f"<figure><figcaption>{escape(title)}</figcaption>{legend}{svg}</figure>"


def bar_plot(title: str, counts: Mapping[str, int]) -> str:
    rows = "".join(
        f'<tr><th>{escape(name)}</th><td class="bar"><div style="width:{count / max(counts.values()):.1%}"></div></td>'
        f"<td>{count:,}</td></tr>"
        for name, count in counts.items()
    )
    body = f"<table>{rows}</table>" if rows else "<p>None.</p>"
    return f"<figure><figcaption>{escape(title)}</figcaption>{body}</figure>"
