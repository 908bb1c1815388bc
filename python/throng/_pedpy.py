"""Handing plans and trajectories to PedPy, which need not be installed until then."""

from __future__ import annotations

import importlib.util
from typing import TYPE_CHECKING

import pandas as pd
import shapely

if TYPE_CHECKING:
    import pedpy


def require() -> None:
    """Says how to get PedPy, if it is missing."""
    if importlib.util.find_spec("pedpy") is None:
        raise ModuleNotFoundError("this needs PedPy: pip install pedpy", name="pedpy")


def walkable_area(
    area: shapely.Polygon | shapely.MultiPolygon, floor: str | None
) -> pedpy.WalkableArea:
    """A floor, which must be in one piece."""
    require()
    import pedpy

    if isinstance(area, shapely.MultiPolygon):
        call = f"scene.walkable_area({'' if floor is None else repr(floor)})"
        raise ValueError(
            f"PedPy takes one polygon, and this floor has {len(area.geoms)}; "
            f"give `pedpy.WalkableArea` one of `{call}.geoms`"
        )
    return pedpy.WalkableArea(area)


def trajectory_data(rows: pd.DataFrame, fps: float) -> pedpy.TrajectoryData:
    """The rows of `Simulation.trajectories`."""
    import pedpy

    if rows.empty:
        raise ValueError("there are no trajectories, as nobody has been there")
    return pedpy.TrajectoryData(rows[["id", "frame", "x", "y"]].reset_index(drop=True), fps)
