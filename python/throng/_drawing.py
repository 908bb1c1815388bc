"""The picture that a notebook shows: a report's plan, with people, their trails, fire and smoke."""

from __future__ import annotations

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from typing import Any

import numpy as np

from . import _native

#: After Okabe and Ito, less the colours of the plan's own parts.
_GROUP_COLOURS = ("#0072b2", "#e69f00", "#cc79a7", "#56b4e9", "#7a5195", "#6b7d00")
_DOWN, _FLAME, _SMOKE, _TRAIL = "#c8102e", "#ff5a00", "#3a3a3a", "#7f93a8"
_WINDOW, _BARRIER, _LIFT = "#5fb7d4", "#8c1d40", "#d9c27a"
#: More would make a notebook slow.
_MOST_FLOORS = 24
_MOST_DOTS = 10_000
#: The extinction, in 1/m, from which smoke takes each darker shade.
_SMOKE_LEVELS = (0.05, 0.3, 1.0, 3.0)


def counted(number: int, one: str, several: str) -> str:
    """Such as "1 floor" or "1,200 people"."""
    return f"{number:,} {one if number == 1 else several}"


def _smoke(layer: dict[str, Any]) -> Iterator[str]:
    values = np.nan_to_num(np.array(layer["values"], dtype=float))
    shades = np.digitize(values, _SMOKE_LEVELS).reshape(-1, layer["columns"])
    cells = defaultdict(list)
    for row, line in enumerate(shades.tolist()):
        column = 0
        for shade, run in groupby(line):
            length = len(list(run))
            if shade:
                cells[shade].append(f"M{column} {row}h{length}v1h-{length}z")
            column += length
    (x, y), side = layer["corner"], layer["cell"]
    for shade, path in cells.items():
        yield (
            f'<path transform="matrix({side} 0 0 {side} {x} {y})" d="{"".join(path)}" '
            f'fill="{_SMOKE}" opacity="{0.15 * shade:.2f}"/>'
        )


def _trails(trails: list[Any], floors: Sequence[int]) -> dict[int, str]:
    paths: dict[int, str] = defaultdict(str)
    for trail in trails:
        for floor, leg in groupby(trail, key=lambda mark: floors[mark[0]]):
            points = [f"{x:.2f} {y:.2f}" for _, (x, y) in leg]
            if len(points) > 1:
                paths[floor] += "M" + " ".join(points)
    return paths


def _fittings(
    layers: dict[str, Any], origin: Sequence[float]
) -> Iterator[tuple[int, str, str, str]]:
    """The floor, name, colour and SVG of each thing that a report's plan does not have."""

    def path(corners: Sequence[Sequence[float]]) -> str:
        return "M" + " ".join(f"{x - origin[0]:.2f} {y - origin[1]:.2f}" for x, y in corners)

    for floor, outline in layers["lifts"]:
        rings = "".join(f"{path(ring)}Z" for polygon in outline for ring in polygon)
        yield floor, "lift", _LIFT, f'<path d="{rings}" fill="{_LIFT}"/>'
    for name, colour in ("window", _WINDOW), ("barrier", _BARRIER):
        style = f'stroke="{colour}" stroke-width="3" vector-effect="non-scaling-stroke"'
        for floor, ends in layers[f"{name}s"]:
            yield floor, name, colour, f'<path d="{path(ends)}" {style}/>'


def _least_radius(outline: list[Any]) -> float:
    """Anyone smaller would not show on a plan of this size."""
    corners = [corner for polygon in outline for corner in polygon[0]] or [(0, 0)]
    return float(np.ptp(corners, axis=0).max()) / 400


def _marks(
    facts: dict[str, Any], simulation: _native.Simulation, layers: dict[str, Any]
) -> tuple[dict[int, list[str]], dict[str, str]]:
    """The SVG that goes on each floor, and the colour of each thing that it shows."""
    marks: dict[int, list[str]] = defaultdict(list)
    legend: dict[str, str] = {}
    floors = [surface["floor"] for surface in facts["surfaces"]]
    for floor, name, colour, path in _fittings(layers, facts["origin"]):
        marks[floors[floor]].append(path)
        legend[name] = colour
    for layer in layers["smoke"]:
        for path in _smoke(layer):
            marks[layer["floor"]].append(path)
            legend["smoke"] = f"{_SMOKE}66"
    for floor, path in _trails(layers["trails"], floors).items():
        marks[floor].append(
            f'<path d="{path}" fill="none" stroke="{_TRAIL}" stroke-opacity="0.6" '
            'stroke-width="0.7" vector-effect="non-scaling-stroke"/>'
        )
        legend["ways taken"] = _TRAIL
    for floor, (x, y), radius in layers["flames"]:
        marks[floor].append(f'<circle cx="{x}" cy="{y}" r="{max(radius, 0.3)}" fill="{_FLAME}"/>')
        legend["fire"] = _FLAME

    # The copies of a repeated group share a colour.
    kinds = [re.sub(r"\s+\d+$", "", name) for name in facts["groups"]]
    colours = {
        kind: _GROUP_COLOURS[rank % len(_GROUP_COLOURS)]
        for rank, kind in enumerate(dict.fromkeys(kinds))
    }
    least = [_least_radius(surface["outline"]) for surface in facts["surfaces"]]
    people = simulation.people(("x", "y", "floor", "radius", "group", "down"))
    stride = max(1, math.ceil(len(people["x"]) / _MOST_DOTS))
    shown = people["down"] | (np.arange(len(people["x"])) % stride == 0)
    east, north = facts["origin"]
    for x, y, surface, radius, group, is_down in zip(
        *(column[shown].tolist() for column in people.values()), strict=True
    ):
        label, colour = ("down", _DOWN) if is_down else (kinds[group], colours[kinds[group]])
        legend[label] = colour
        marks[floors[surface]].append(
            f'<circle cx="{x - east:.2f}" cy="{y - north:.2f}" '
            f'r="{max(radius, least[floors[surface]]):.2f}" fill="{colour}"/>'
        )
    if stride > 1:
        legend[f"one in {stride} people is drawn"] = "transparent"
    return marks, legend


def html(facts: dict[str, Any], simulation: _native.Simulation, caption: str) -> str:
    """Each floor of a simulation as it stands. All text is escaped."""
    layers = json.loads(simulation.layers())
    marks, legend = _marks(facts, simulation, layers)
    names = facts["floors"]
    shown = range(min(len(names), _MOST_FLOORS))
    plans, parts = simulation.plans([(floor, "".join(marks[floor])) for floor in shown])
    sized = '<svg style="display:block;width:100%;height:auto;max-height:20rem" '
    figures = "".join(
        f'<div>{plan.replace("<svg ", sized, 1)}<div style="text-align:center">'
        f"{escape(name) if len(names) > 1 else ''}</div></div>"
        for name, plan in zip(names, plans, strict=False)
    )
    keys = "".join(
        '<span style="display:inline-block;margin-right:1.1em"><span style="display:inline-block;'
        f'width:.8em;height:.8em;margin-right:.35em;background:{colour}"></span>'
        f"{escape(label)}</span>"
        for colour, label in [*parts, *((colour, label) for label, colour in legend.items())]
    )
    notes = [*layers["harm"], caption, *(f"Map data {credit}." for credit in facts["credits"])]
    if len(names) > _MOST_FLOORS:
        notes.append(f"Only the first {_MOST_FLOORS} floors are shown.")
    return (
        '<div style="max-width:60rem;padding:.6rem;background:#fff;color:#1c2530;'
        f'font:14px/1.5 system-ui,sans-serif"><b>{escape(facts["name"] or "Untitled scene")}</b>'
        f"<div>{escape(' '.join(notes))}</div>"
        '<div style="display:grid;gap:.5rem;'
        f'grid-template-columns:repeat(auto-fit,minmax(max(14rem,30%),1fr))">{figures}</div>'
        f"<div>{keys}</div></div>"
    )
