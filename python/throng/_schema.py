"""The types of the scene format, as the native module finds them in Rust."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from . import _native


@dataclass(eq=False, repr=False)
class Type:
    """What one place in a scene takes. The default is for a place that the format does not have."""

    kind: str = "unknown"
    #: The Rust path of a struct or an enum.
    path: str = ""
    #: What an option, a list, a map, a tuple or a union holds.
    items: list[Type] = field(default_factory=list)
    #: A struct's fields, or what follows each keyword of an enum.
    members: dict[str, Type] = field(default_factory=dict)
    required: list[str] = field(default_factory=list)

    @property
    def bare(self) -> Type:
        """The same, but never optional."""
        return self.items[0].bare if self.kind == "option" else self

    @property
    def is_shape(self) -> bool:
        """Whether it takes `Rect` and its like."""
        return self.kind == "enum" and "Wkt" in self.members

    @property
    def needs_values(self) -> bool:
        """Of what follows a keyword, whether any of it must be given."""
        return bool(self.items or self.required)

    def member(self, name: str) -> Type:
        """A field or a keyword, in any letter case."""
        if name in self.members:
            return self.members[name]
        alike = (found for own, found in self.members.items() if own.lower() == name.lower())
        return next(alike, UNKNOWN)

    def item(self, index: int) -> Type:
        """The type of one item of a list, a tuple or a point."""
        if self.kind == "point":
            return NUMBER
        if self.kind == "list":
            return self.items[0]
        return self.items[index] if self.kind == "tuple" and index < len(self.items) else UNKNOWN

    def at(self, steps: Sequence[str]) -> Iterator[Type]:
        """Each type that a path of `set` may lead to. Which it is depends on the scene."""
        here = self.bare
        if not steps:
            yield here
        elif here.kind == "struct":
            yield from here.member(steps[0]).at(steps[1:])
        elif here.kind in ("list", "map"):
            # A name may itself hold dots.
            for used in range(1, len(steps) + 1):
                yield from here.items[0].at(steps[used:])
        elif here.kind in ("enum", "union"):
            for choice in [*here.items, *here.members.values()]:
                yield from choice.at(steps)
        elif here.kind in ("tuple", "point"):
            if len(here.items) == 1 and here.items[0].kind == "list":
                yield from here.items[0].at(steps)
            elif steps[0] == "*" or (steps[0].isdecimal() and len(steps[0]) < 4):
                yield from here.item(int(steps[0].replace("*", "0"))).at(steps[1:])


UNKNOWN = Type()
NUMBER = Type("number")
TEXT = Type("text")


@cache
def named_types() -> dict[str, Type]:
    """Every struct and enum, by its Rust path."""
    traced = json.loads(_native.schema())
    named = {path: Type(kind, path) for kind in ("struct", "enum") for path in traced[f"{kind}s"]}

    def read(written: dict[str, Any]) -> Type:
        kind, of = written["kind"], written.get("of", [])
        if isinstance(of, str):
            return named[of]
        return Type(kind, items=[read(item) for item in (of if isinstance(of, list) else [of])])

    for path, members in (traced["structs"] | traced["enums"]).items():
        named[path].members = {member["name"]: read(member["holds"]) for member in members}
        named[path].required = [member["name"] for member in members if member.get("required")]
    return named


def named(name: str) -> Type:
    """The one struct or enum that Rust calls `name`."""
    (found,) = (found for path, found in named_types().items() if path.endswith(f"::{name}"))
    return found


@cache
def scene() -> Type:
    """A whole scene."""
    return named("SceneFile")


@cache
def intervention() -> Type:
    """An intervention."""
    return named("Intervention")
