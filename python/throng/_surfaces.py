"""Floors, stairs, and the flights and landings of stairwells, by name."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import shapely

from . import _arguments
from ._shapes import to_shapely

#: Each has the `name` of its floor or whole stair, its own name as `part`, and an `outline`.
Surfaces: TypeAlias = Sequence[Mapping[str, Any]]

#: In metres. Rounding leaves narrower cracks than this between a flight and its landing.
_CRACK = 0.002
#: In square metres. Less is only rounding.
_LEAST_OVERLAP = 0.05


def named(surfaces: Surfaces, name: object) -> list[int]:
    """The indices of the surfaces that a name covers."""
    known = [surface[key] for key in ("name", "part") for surface in surfaces]
    found = _arguments.matching("floor or stair", name, known)
    return sorted({index % len(surfaces) for index in found})


def on_one_plane(surfaces: Surfaces, name: str | None) -> list[int]:
    """As `named`, by default the first floor, if none lies over another."""
    found = [0] if name is None else named(surfaces, name)
    if len(found) > 1:
        areas = [to_shapely(surfaces[index]["outline"]) for index in found]
        if sum(one.area for one in areas) - shapely.union_all(areas).area > _LEAST_OVERLAP:
            # A floor may share its name with a stair.
            own = [index for index in found if surfaces[index]["part"].lower() == str(name).lower()]
            if own:
                return own[:1]
            parts = ", ".join(f"`{surfaces[index]['part']}`" for index in found)
            raise ValueError(f"the parts of `{name}` lie over each other; name one of {parts}")
    return found


def area(surfaces: Surfaces, name: str | None) -> shapely.Polygon | shapely.MultiPolygon:
    """The ground of `on_one_plane`."""
    areas = [to_shapely(surfaces[index]["outline"]) for index in on_one_plane(surfaces, name)]
    if len(areas) == 1:
        return areas[0]
    grown = shapely.union_all([one.buffer(_CRACK, join_style="mitre") for one in areas])
    return grown.buffer(-_CRACK, join_style="mitre")
