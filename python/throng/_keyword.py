"""The base of `Scatter`, `Lock` and every other keyword of the scene format."""

from __future__ import annotations

import inspect
from typing import TYPE_CHECKING

from . import _native

if TYPE_CHECKING:
    from typing_extensions import Self


def _field_names(keyword: type[Keyword]) -> list[str] | None:
    """None for a keyword of several forms, which only its place in a scene tells apart."""
    _, *parameters = inspect.signature(keyword.__init__).parameters.values()
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        return None
    return [one.name for one in parameters if one.kind is not one.POSITIONAL_ONLY]


class Keyword:
    """A keyword and what follows it, as `Scatter(60, shape)` is in RON.

    It only holds its values. They are checked when a scene or a simulation is given it.
    """

    values: tuple[object, ...]
    fields: dict[str, object]

    # This keeps the arguments, so that each keyword's `__init__` has only to declare them.
    def __new__(cls, *values: object, **fields: object) -> Self:
        known = _field_names(cls)
        for name in fields:
            if known == []:
                raise TypeError(f"{cls.__name__} takes its values in order, and none by name")
            if known and name not in known:
                advice = _native.advice(name, known)
                raise TypeError(f"{cls.__name__}: unknown field `{name}`; {advice}")
        self = super().__new__(cls)
        self.values = values
        self.fields = {name: value for name, value in fields.items() if value is not None}
        return self

    def __repr__(self) -> str:
        named = (f"{name}={value!r}" for name, value in self.fields.items())
        return f"{type(self).__name__}({', '.join([*map(repr, self.values), *named])})"
