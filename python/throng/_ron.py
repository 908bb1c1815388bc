"""Python values as RON text, which Rust then reads and checks as it would a file.

The format's types say only how to write a value: whether a sequence is a list or a point, and
whether a string is a keyword. A value that does not fit is written as it is, for Rust to refuse.
"""

from __future__ import annotations

import numbers
import os
import re
from collections.abc import Iterable, Mapping
from typing import NoReturn

import numpy as np
import pandas as pd
import shapely
from shapely.geometry.base import BaseGeometry

from . import _native, _schema, _tables, keywords
from ._keyword import Keyword
from ._schema import TEXT, UNKNOWN, Type
from ._shapes import from_shapely, starts_as_a_box
from .errors import Error, Refusal, SceneError

#: Deeper than the format goes, and so reached only by mistake.
_DEEPEST = 32
#: The reader's own limit.
_MOST_VALUES = 2_000_000
_TO_ESCAPE = re.compile(r'["\\\x00-\x1f\x7f]')
_SURROGATE = re.compile("[\ud800-\udfff]")
_WORD = re.compile(r"[A-Za-z_]\w*", re.ASCII)

#: A variant's `set`, which is the reader's and has no Rust type.
_SETTINGS = Type("settings")


def _kinds_for(value: object) -> tuple[str, ...]:
    """The kinds of place that a value could fill, the likeliest first."""
    if isinstance(value, str):
        return ("text", "union", "enum")
    if isinstance(value, pd.Series):
        return ("map", "union", "struct", "point", "list")
    if isinstance(value, Mapping):
        return ("map", "union", "struct", "list")
    if isinstance(value, BaseGeometry):
        is_area = value.geom_type.endswith(("Polygon", "Collection"))
        return ("enum", "list") if is_area else ("point", "list")
    if isinstance(value, Iterable):
        items = value.tolist() if isinstance(value, np.ndarray) else value
        is_pair = isinstance(items, tuple | list) and all(
            isinstance(item, numbers.Real) for item in items
        )
        return ("point", "tuple", "list", "union") if is_pair else ("list", "union", "tuple")
    if isinstance(value, numbers.Real):
        return ("number", "integer", "bool", "enum")
    return ("enum", "number", "integer", "bool", "list")


def _fitting(choices: Iterable[Type], value: object) -> Type:
    by_kind = {choice.kind: choice for choice in reversed(list(choices))}
    return next((by_kind[kind] for kind in _kinds_for(value) if kind in by_kind), UNKNOWN)


def _name_of(item: object) -> object:
    fields = item.fields if isinstance(item, Keyword) else item
    return fields.get("name") if isinstance(fields, Mapping) else None


def _advice(value: object, wanted: Type) -> str | None:
    """What to write, for a value that lacks the keyword round it."""
    if wanted.kind != "enum":
        return None
    if "Fixed" in wanted.members and isinstance(value, numbers.Real):
        return f"expected a distribution, found a number; use `throng.Fixed({value!s})`"
    name = type(value).__name__
    is_shape = isinstance(value, Keyword) and name in _schema.named("Shape").members
    if "Scatter" in wanted.members:
        if isinstance(value, shapely.Point | shapely.MultiPoint | shapely.LineString):
            return "expected a placement, found points; use `throng.At(points)`"
        if isinstance(value, BaseGeometry) or (is_shape and name not in wanted.members):
            return "expected a placement, found a shape; use `throng.Scatter(count, shape)`"
    return None


class _Writer:
    def __init__(self, error: type[Error]) -> None:
        self.error = error
        self.path: list[str] = []
        self.within: list[object] = []
        self.values = 0
        self.doubts: list[str] = []

    def refuse(self, cause: str) -> NoReturn:
        place = ".".join(self.path)
        raise self.error(f"{place}: {cause}" if place else cause) from None

    def at(self, step: str, value: object, wanted: Type) -> str:
        self.path.append(step)
        text = self.write(value, wanted)
        self.path.pop()
        return text

    def write(self, value: object, wanted: Type) -> str:
        self.values += 1
        if self.values > _MOST_VALUES:
            self.refuse(f"there are more than {_MOST_VALUES} values")
        wanted = wanted.bare
        if isinstance(value, np.ndarray) and value.ndim == 0:
            value = value[()]
        if value is None or value is pd.NA:
            return "None"
        if isinstance(value, bool | np.bool_):
            return "true" if value else "false"
        if advice := _advice(value, wanted):
            self.refuse(advice)
        if isinstance(value, Keyword | os.PathLike) and wanted.item(0).is_shape:
            value = [value] if wanted.kind == "list" else value
        if isinstance(value, numbers.Real) and not isinstance(value, np.timedelta64):
            return self.number(value)
        if isinstance(value, str):
            return self.string(value, wanted)
        if isinstance(value, type) and issubclass(value, Keyword):
            return self.tag(value, (), {}, wanted)
        if any(value is outer for outer in self.within):
            self.refuse(f"this {type(value).__name__} holds itself")
        if len(self.within) > _DEEPEST:
            self.refuse(f"values are nested more than {_DEEPEST} deep")
        self.within.append(value)
        if wanted.kind == "union":
            wanted = _fitting(wanted.items, value)
        text = self.compound(value, wanted)
        self.within.pop()
        return text

    def number(self, value: numbers.Real) -> str:
        if isinstance(value, numbers.Integral):
            if int(value).bit_length() > 64:
                self.refuse("this whole number is too large")
            return str(int(value))
        try:
            # A short float has short digits of its own: 1.3, and not 1.2999999523.
            real = float(str(value) if isinstance(value, np.floating) else value)
        except OverflowError:
            self.refuse("this number is too large")
        return repr(real).removesuffix(".0").replace("nan", "NaN")

    def quote(self, text: str) -> str:
        if _SURROGATE.search(text):
            self.refuse(f"{text[:40]!a} is not valid Unicode")

        def escape(found: re.Match[str]) -> str:
            return "\\" + found[0] if found[0] in '"\\' else f"\\u{{{ord(found[0]):x}}}"

        return f'"{_TO_ESCAPE.sub(escape, text)}"'

    def string(self, text: str, wanted: Type) -> str:
        quoted = self.quote(text)
        if wanted.kind != "enum":
            return quoted
        # Where a keyword belongs, a string is RON: "Closed", or "Fixed(1.3)".
        payload = wanted.member(text)
        if payload.needs_values:
            name = next(own for own, held in wanted.members.items() if held is payload)
            self.refuse(f"`{name}` needs values; use `throng.{name}(…)`")
        return f"{text}()" if payload.kind == "struct" else _native.tidy_value(text) or quoted

    def is_in_a_room(self) -> bool:
        return "rooms" in ".".join(self.path).lower().split(".")

    def doubt_sides(self, room: Mapping[object, object]) -> None:
        """Nobody chose the order of a box's corners, so nobody would expect its first wall."""
        if not starts_as_a_box(room.get("area")):
            return
        for kind in "doors", "windows":
            held = room.get(kind)
            if isinstance(held, pd.DataFrame):
                held = _tables.records(held)
            openings = held if isinstance(held, list | tuple) else []
            if any(isinstance(one, Mapping) and one.get("side") is None for one in openings):
                self.doubts.append(
                    f"{'.'.join([*self.path, kind])}: an opening with no `side` is in the first "
                    'wall, which in a `shapely.box` is the east; give a `side`, such as "East"'
                )

    def compound(self, value: object, wanted: Type) -> str:
        if isinstance(value, Keyword):
            return self.tag(type(value), value.values, value.fields, wanted)
        if isinstance(value, BaseGeometry):
            try:
                # A room's walls are numbered by its corners. No other shape's order has a meaning.
                plain = from_shapely(value, wanted, is_ordered=self.is_in_a_room())
            except ValueError as cause:
                self.refuse(str(cause))
            return self.write(plain, wanted)
        if isinstance(value, os.PathLike):
            path = os.fsdecode(value)
            return self.write(keywords.File(path) if wanted.kind == "enum" else path, wanted)
        if isinstance(value, pd.DataFrame):
            return self.sequence(self.rows(value, wanted.item(0)), wanted)
        if isinstance(value, pd.Series) and wanted.kind == "point":
            return self.sequence(_tables.coordinates(value), wanted)
        if isinstance(value, pd.Series) and wanted.kind in ("map", "struct"):
            value = _tables.filled(value.items())
        if isinstance(value, Mapping):
            if self.is_in_a_room():
                self.doubt_sides(value)
            return self.mapping(value.items(), wanted)
        if isinstance(value, set | frozenset):
            self.refuse("a set has no order, and a run depends on it; use a list")
        if isinstance(value, Iterable) and not isinstance(value, bytes | bytearray):
            return self.sequence(value, wanted)
        self.refuse(f"a scene cannot hold a value of type `{type(value).__name__}`")

    def rows(self, table: pd.DataFrame, wanted: Type) -> Iterable[object]:
        if wanted.kind == "struct":
            return _tables.records(table)
        if wanted.kind == "point":
            table = _tables.coordinates(table)
        return table.itertuples(index=False)

    def sequence(self, items: Iterable[object], wanted: Type) -> str:
        is_round = wanted.kind in ("point", "tuple") or (
            wanted.kind != "list" and isinstance(items, tuple) and bool(items)
        )
        written = []
        for index, item in enumerate(items):
            if is_round:
                written.append(self.write(item, wanted.item(index)))
            else:
                name = _name_of(item)
                step = name if isinstance(name, str) and name else str(index)
                written.append(self.at(step, item, wanted.item(index)))
        return f"({', '.join(written)})" if is_round else f"[{', '.join(written)}]"

    def mapping(self, entries: Iterable[tuple[object, object]], wanted: Type) -> str:
        is_map = wanted.kind in ("map", "settings")
        written = []
        for key, value in entries:
            if not isinstance(key, str):
                self.refuse(f"expected a string as a key, found `{type(key).__name__}`")
            if wanted.kind == "settings":
                written.append(f"{self.quote(key)}: {self.setting(key, value)}")
            elif is_map:
                written.append(f"{self.quote(key)}: {self.at(key, value, wanted.items[0])}")
            else:
                # `from_` and `in_` are Python's spellings.
                name = key[:-1] if key.endswith("_") and key[:-1] in wanted.members else key
                # Where the format has no `None`, it means that the field is not given.
                is_blank = value is None or value is pd.NA
                if is_blank and wanted.member(name).kind not in ("option", "unknown"):
                    continue
                label = name if _WORD.fullmatch(name) else self.quote(name)
                written.append(f"{label}: {self.at(name, value, wanted.member(name))}")
        return f"{{{', '.join(written)}}}" if is_map else f"({', '.join(written)})"

    def tag(
        self,
        keyword: type[Keyword],
        values: tuple[object, ...],
        fields: Mapping[str, object],
        wanted: Type,
    ) -> str:
        name = keyword.__name__
        payload = wanted.member(name) if wanted.kind == "enum" else UNKNOWN
        if payload.kind == "struct" and len(values) <= len(payload.required):
            entries = [*zip(payload.required, values, strict=False), *fields.items()]
            return name + self.mapping(entries, payload)
        if values and fields:
            # It is not the keyword that belongs here, which Rust will say.
            return name
        if fields:
            return name + self.mapping(fields.items(), UNKNOWN)
        return name + self.sequence(values, payload) if values else name

    def setting(self, path: str, value: object) -> str:
        wanted = _fitting(_schema.scene().at(path.split(".")[:_DEEPEST]), value)
        if isinstance(value, str) and wanted.kind not in ("text", "union"):
            # As on the command line.
            wanted = Type("enum")
        return self.at(path, value, wanted)


def scene(fields: Mapping[str, object]) -> tuple[str, list[str]]:
    """The text of a scene with these fields, and what is doubtful about how they were given."""
    own = _schema.scene().members
    variant = Type("struct", members=own | {"set": _SETTINGS})
    whole = Type("struct", members=own | {"base": TEXT, "variants": Type("list", items=[variant])})
    writer = _Writer(SceneError)
    return writer.mapping(fields.items(), whole), writer.doubts


def setting(path: str, value: object) -> str:
    """The text of the value in `--set PATH=VALUE`."""
    return _Writer(SceneError).setting(path, value)


def intervention(value: object) -> str:
    """The text of an intervention."""
    return _Writer(Refusal).write(value, _schema.intervention())
