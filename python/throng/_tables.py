"""The rows of a data frame as points, or as the fields of things."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import pandas as pd


def coordinates(table: pd.DataFrame | pd.Series[Any]) -> Any:
    """The x and y of a data frame or of one row, if they are so labelled. Otherwise all of it."""
    labels = {str(label): label for label in table.keys()}  # noqa: SIM118
    for x, y in "xy", "XY":
        if x in labels and y in labels:
            return table[[labels[x], labels[y]]].infer_objects()
    return table


def filled(cells: Iterable[tuple[Any, Any]]) -> dict[object, object]:
    """A row by column, less its blank cells."""
    return {key: one for key, one in cells if not (pd.api.types.is_scalar(one) and pd.isna(one))}


def records(table: pd.DataFrame) -> list[dict[object, object]]:
    """Each row as `filled` gives it."""
    return [filled(row.items()) for row in table.to_dict("records")]
