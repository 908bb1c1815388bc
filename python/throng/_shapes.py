"""Shapely's geometries as the points and shapes of a scene, and outlines as Shapely's."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import shapely
from shapely.geometry.base import BaseGeometry

from . import keywords
from ._keyword import Keyword
from ._schema import Type

_LINES = (shapely.LineString, shapely.MultiLineString)


def _corners(geometry: BaseGeometry) -> list[tuple[float, float]]:
    return [(x, y) for x, y in shapely.get_coordinates(geometry).tolist()]


def _polygons(geometry: BaseGeometry) -> list[shapely.Polygon]:
    if isinstance(geometry, shapely.Polygon):
        return [geometry]
    if isinstance(geometry, shapely.MultiPolygon | shapely.GeometryCollection):
        return [polygon for part in geometry.geoms for polygon in _polygons(part)]
    advice = "Wall(line, thickness)" if isinstance(geometry, _LINES) else "Circle(point, radius)"
    raise ValueError(f"a {geometry.geom_type} has no area; use `throng.{advice}` or `buffer`")


def starts_as_a_box(area: object) -> bool:
    """Whether it has the corners of `shapely.box`, whose first side is the east."""
    if not isinstance(area, shapely.Polygon) or area.is_empty:
        return False
    return _corners(area) == _corners(shapely.box(*area.bounds))


def _shape(polygons: list[shapely.Polygon], is_ordered: bool = False) -> Keyword:
    """The plainest shape that loses no digit, nor the order of its corners if that counts."""
    if len(polygons) != 1 or polygons[0].is_empty or polygons[0].interiors:
        whole = polygons[0] if len(polygons) == 1 else shapely.MultiPolygon(polygons)
        return keywords.Wkt(shapely.to_wkt(whole, rounding_precision=-1, output_dimension=2))
    ring = _corners(polygons[0])
    west, south, east, north = polygons[0].bounds
    box = [(west, south), (east, south), (east, north), (west, north)]
    is_upright = all(a[0] == b[0] or a[1] == b[1] for a, b in pairwise(ring))
    if (
        len(ring) == 5
        and set(ring) == set(box)
        and is_upright
        and (ring[:4] == box or not is_ordered)
    ):
        return keywords.Rect((west, south), (east, north))
    return keywords.Polygon(ring[:-1])


def from_shapely(geometry: BaseGeometry, wanted: Type, is_ordered: bool) -> object:
    """What a geometry stands for in a place of some type. A `ValueError` says why it cannot."""
    inner = wanted.items[0].kind if wanted.kind == "list" else None
    if inner == "enum":
        return [_shape([polygon]) for polygon in _polygons(geometry) if not polygon.is_empty]
    if wanted.kind == "enum":
        return _shape(_polygons(geometry), is_ordered)
    if isinstance(geometry, shapely.Point):
        if geometry.is_empty:
            raise ValueError("this Point is empty")
        return _corners(geometry) if inner == "point" else _corners(geometry)[0]
    if wanted.kind == "point":
        raise ValueError(f"expected a point, found a {geometry.geom_type}")
    if isinstance(geometry, shapely.LineString | shapely.MultiPoint):
        return _corners(geometry)
    if inner == "point":
        raise ValueError(f"expected a LineString or a MultiPoint, found a {geometry.geom_type}")
    return _shape(_polygons(geometry))


def to_shapely(
    outline: Sequence[Sequence[Sequence[tuple[float, float]]]],
) -> shapely.Polygon | shapely.MultiPolygon:
    """Polygons, each an outer ring and then its holes."""
    polygons = [shapely.Polygon(outer, holes) for outer, *holes in outline]
    return polygons[0] if len(polygons) == 1 else shapely.MultiPolygon(polygons)
