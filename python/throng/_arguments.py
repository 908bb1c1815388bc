"""Checks of arguments, whose messages name the argument."""

from __future__ import annotations

import math
import numbers
import os
from collections.abc import Iterable, Sequence, Set
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import shapely
from shapely.geometry.base import BaseGeometry

from . import _native, _tables, keywords

StrPath: TypeAlias = str | os.PathLike[str]
Whole: TypeAlias = int | np.integer[Any]
Number: TypeAlias = float | np.floating[Any] | np.integer[Any]

MOST_U32 = 2**32 - 1
MOST_U64 = 2**64 - 1


def wrong_type(name: str, wanted: str, value: object) -> TypeError:
    """The error for an argument of another type."""
    return TypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def whole(name: str, value: object, least: int = 0, most: int = MOST_U64) -> int:
    """A whole number within a range."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise wrong_type(name, "a whole number", value)
    if not least <= int(value) <= most:
        raise ValueError(f"{name} must be from {least} to {most}")
    return int(value)


def number(name: str, value: object, least: float = -math.inf) -> float:
    """A number that is not NaN."""
    if isinstance(value, bool | np.timedelta64) or not isinstance(value, numbers.Real):
        raise wrong_type(name, "a number", value)
    try:
        real = float(value)
    except OverflowError:
        raise ValueError(f"{name} is too large") from None
    if not real >= least:
        wanted = "a number" if least == -math.inf else f"{least:g} or more"
        raise ValueError(f"{name} must be {wanted}, not {real:g}")
    return real


def text(name: str, value: object) -> str:
    """A string."""
    if not isinstance(value, str):
        raise wrong_type(name, "a string", value)
    return value


def path(name: str, value: object) -> Path:
    """A string or a path, in which `~` is the home folder."""
    if not isinstance(value, str | os.PathLike):
        raise wrong_type(name, "a string or a path", value)
    return Path(os.path.expanduser(os.fsdecode(value)))


def several(name: str, wanted: str, value: object) -> list[object]:
    """The items of a list or its like."""
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise wrong_type(name, wanted, value)
    return list(value)


def matching(kind: str, name: object, known: Sequence[str]) -> list[int]:
    """The indices of a name, in any letter case as in a scene. There is at least one."""
    wanted = text(kind, name)
    found = [index for index, own in enumerate(known) if own.lower() == wanted.lower()]
    if not found:
        advice = _native.advice(wanted, list(dict.fromkeys(known)))
        raise ValueError(f"there is no {kind} `{wanted}`; {advice}")
    return found


def ids(value: object) -> list[int]:
    """One person's id, or several. Those of a set are taken in rising order."""
    array = np.atleast_1d(np.asarray(list(value) if isinstance(value, Set) else value))
    if array.size == 0:
        return []
    if array.dtype.kind not in "iu" or array.ndim != 1:
        raise TypeError(f"ids must be a whole number or a list of them, not {array.dtype} values")
    if array.min() < 1 or array.max() > MOST_U32:
        raise ValueError(f"ids must be from 1 to {MOST_U32}")
    found: list[int] = array.tolist()
    return sorted(found) if isinstance(value, set | frozenset) else found


def exits(name: str, value: object, count: int) -> list[str] | None:
    """The name of one exit for all `count` people, or of one each. None if it is no exits."""
    if isinstance(value, pd.Series):
        # A row with an x and a y is a point, whatever text it also holds.
        value = _tables.coordinates(value)
    is_several = isinstance(value, list | tuple | pd.Series) or getattr(value, "ndim", 0) == 1
    parts = several(name, "a list", value) if is_several else [value]
    if not any(isinstance(part, str | keywords.Exit) for part in parts):
        return None
    if len(parts) not in (1, count):
        raise ValueError(f"{name} must be one exit, or one for each of {count}, not {len(parts)}")
    names = (part.values[0] if isinstance(part, keywords.Exit) else part for part in parts)
    return [text(f"each exit of {name}", one) for one in names]


def pairs(name: str, value: object, count: int) -> list[list[float]]:
    """An (x, y) for each of `count` people, from one for all or from one each."""
    if isinstance(value, pd.DataFrame | pd.Series):
        value = _tables.coordinates(value).to_numpy().tolist() or np.empty((0, 2))
    parts: Sequence[Any] = value if isinstance(value, list | tuple) else [value]
    if all(isinstance(part, shapely.Point | shapely.MultiPoint) for part in parts):
        value = shapely.get_coordinates(parts)
    elif isinstance(value, BaseGeometry):
        raise wrong_type(name, "a point, or one for each person", value)
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} must be (x, y), or one such pair for each person") from None
    if array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must hold numbers, not {array.dtype} values")
    if array.shape not in ((2,), (1, 2), (count, 2)):
        raise ValueError(f"{name} must have the shape (2,) or ({count}, 2), not {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must hold finite numbers")
    found: list[list[float]] = np.broadcast_to(array.astype(float), (count, 2)).tolist()
    return found
