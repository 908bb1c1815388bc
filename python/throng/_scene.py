"""Scenes from keywords, from files and from imports."""

from __future__ import annotations

import json
import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
import shapely
from numpy.typing import NDArray

from . import _arguments, _drawing, _native, _pedpy, _ron, _surfaces, _window
from ._arguments import MOST_U32, Number, StrPath, Whole
from ._shapes import to_shapely
from .errors import SceneError, SceneWarning

if TYPE_CHECKING:
    import pedpy
    from typing_extensions import Unpack

    from .fields import SceneFields

#: Values by path, or strings of the form `PATH=VALUE` as for `--set`.
Settings: TypeAlias = Mapping[str, object] | Sequence[str]
Area: TypeAlias = shapely.Polygon | shapely.MultiPolygon

_PLAN_ENDINGS = (".ifc", ".ifczip", ".dxf", ".dwg", ".wkt", ".osm", ".pbf")


def _scene_file(name: str, value: object) -> Path:
    """A path whose ending is not that of another kind of file."""
    path = _arguments.path(name, value)
    if path.suffix.lower() in _PLAN_ENDINGS:
        raise SceneError(f"{path} is a plan, not a scene; use `Scene.import_file`")
    if path.suffix.lower() == ".sqlite":
        raise SceneError(f"{path} is a recording, not a scene; the program `throng` plays it")
    return path


def _changes(
    variant: object, settings: object, seed: object
) -> tuple[str | None, list[str], int | None]:
    if isinstance(settings, Mapping):
        paths = [_arguments.text("a path in set", path) for path in settings]
        written = [f"{path}={_ron.setting(path, settings[path])}" for path in paths]
    elif settings is None or isinstance(settings, str):
        written = [settings] if settings else []
    elif isinstance(settings, Iterable):
        written = [_arguments.text("an item of set", one) for one in settings]
    else:
        raise _arguments.wrong_type("set", "a dict or a list of strings", settings)
    return (
        None if variant is None else _arguments.text("variant", variant),
        written,
        None if seed is None else _arguments.whole("seed", seed),
    )


def _unpickle(text: str, folder: Path, import_report: tuple[str, ...]) -> Scene:
    scene = Scene.__new__(Scene)
    scene._native = _native.Scene.build(text, folder, None)
    scene._import_report = import_report
    return scene


class Scene:
    """A place, its people and what happens to them, checked and ready to run. It never changes.

    The keywords are the fields of a scene file. Where RON has `(name: "east")`, give a dict;
    where it has a shape or a point, a Shapely geometry will do; and where it has a bare keyword
    such as `Closed`, give a string.

    Args:
        base: A scene, a file or a shipped scene's name, which the other fields are laid over.
            Lists of named things merge by name. Its variants are not inherited.
        variants: Each has a `name`, any fields, and perhaps a `set`.

    Raises:
        SceneError: With every problem found, in the words of `throng check`.
    """

    _import_report: tuple[str, ...] = ()

    def __init__(
        self,
        *,
        base: Scene | StrPath | None = None,
        variants: Sequence[Mapping[str, object]] | None = None,
        **fields: Unpack[SceneFields],
    ) -> None:
        given: dict[str, object] = {"version": 1, **fields}
        if variants is not None:
            given["variants"] = variants
        if base is not None and not isinstance(base, Scene):
            given["base"] = _scene_file("base", base)
        under = base._native if isinstance(base, Scene) else None
        text, doubts = _ron.scene(given)
        self._native: _native.Scene = _native.Scene.build(text, Path(), under)
        self._warn([*doubts, *self.warnings], stacklevel=3)

    @classmethod
    def _of(cls, native: _native.Scene, more_warnings: Sequence[str] = ()) -> Scene:
        scene = cls.__new__(cls)
        scene._native = native
        cls._warn([*more_warnings, *scene.warnings], stacklevel=4)
        return scene

    @staticmethod
    def _warn(messages: Sequence[str], stacklevel: int) -> None:
        for message in messages:
            warnings.warn(message, SceneWarning, stacklevel=stacklevel)

    @classmethod
    def load(
        cls,
        path: StrPath,
        *,
        seed: Whole | None = None,
        variant: str | None = None,
        set: Settings | None = None,
    ) -> Scene:
        """Reads a scene file or, if there is no such file, the shipped scene of that name.

        Args:
            seed: In place of the scene's.
            variant: One of the scene's variants.
            set: Changes by path, such as `{"groups.guests.speed": throng.Fixed(1.1)}`.
        """
        changes = _changes(variant, set, seed)
        return cls._of(_native.Scene.open(_scene_file("path", path), changes))

    @classmethod
    def from_ron(
        cls,
        text: str,
        *,
        seed: Whole | None = None,
        variant: str | None = None,
        set: Settings | None = None,
    ) -> Scene:
        """As `load`, from the text of a scene. Files that it names are in the working folder."""
        changes = _changes(variant, set, seed)
        return cls._of(_native.Scene.parse(_arguments.text("text", text), changes))

    @classmethod
    def import_file(
        cls,
        path: StrPath,
        *storeys: StrPath,
        units: Literal["m", "cm", "mm", "ft", "in"] | None = None,
        layers: Mapping[str, str] | None = None,
        gap: Number | None = None,
        people: Whole | None = None,
        box: Iterable[Number] | None = None,
        plans: Iterable[Whole] = (),
        storey: Number | None = None,
    ) -> Scene:
        """Makes a scene from an IFC, DXF, WKT or OpenStreetMap file, as `throng import` does.

        `import_report` then says what was found, guessed and skipped.

        Args:
            storeys: A DXF for each storey above the first.
            units: The drawing's, in place of its header's.
            layers: The role of each layer or IFC class, such as `{"A-WALL*": "walls"}`.
            gap: The widest gap between lines that is closed, in metres.
            people: The head count of each start area or room.
            box: The part of a map to keep: west, south, east and north, in degrees.
            plans: The plans of a sheet to stack from the lowest storey, numbered from 1.
            storey: The height from each stacked plan to the next, in metres.

        Raises:
            FileError: If the file cannot be read, or holds no plan.
        """
        if not isinstance(layers, Mapping | None):
            raise _arguments.wrong_type("layers", "a dict", layers)
        sides = None
        if box is not None:
            edges = _arguments.several("box", "(west, south, east, north)", box)
            sides = [_arguments.number("box", side) for side in edges]
        stacked = _arguments.several("plans", "a list of plans' numbers, such as [1, 2]", plans)
        flags = {
            "units": None if units is None else _arguments.text("units", units),
            "layers": [f"{name}={role}" for name, role in (layers or {}).items()],
            "gap": None if gap is None else _arguments.number("gap", gap),
            "people": None if people is None else _arguments.whole("people", people, 0, MOST_U32),
            "bounds": None if sides is None else ",".join(map(repr, sides)),
            "plans": [_arguments.whole("plans", plan, 1, MOST_U32) for plan in stacked],
            "storey": None if storey is None else _arguments.number("storey", storey),
        }
        paths = [_arguments.path("path", one) for one in (path, *storeys)]
        native, report, doubts = _native.import_files(paths, flags)
        scene = cls._of(native, [doubt.removeprefix("warning: ") for doubt in doubts])
        scene._import_report = (*report, *doubts)
        return scene

    def replace(
        self, *, seed: Whole | None = None, variant: str | None = None, set: Settings | None = None
    ) -> Scene:
        """A scene like this one, with changes as for `load`."""
        scene = self._of(self._native.changed(_changes(variant, set, seed)))
        scene._import_report = self._import_report
        return scene

    def to_ron(self) -> str:
        """The text that `save` would write in the working folder."""
        return self._native.text(Path())

    def save(self, path: StrPath) -> None:
        """Writes a `.ron` file for the `throng` program, with its base and changes applied.

        WKT files and height maps are written in. FDS output and pictures stay where they are.
        """
        file = _arguments.path("path", path)
        if file.suffix.lower() != ".ron":
            raise ValueError(f"{file} must end in .ron; `Simulation.save` writes runs")
        self._native.save(file)

    def show(self) -> None:
        """Opens the scene in the window of the `throng` program, and waits until that is closed.

        The window gets a temporary copy. To keep edits made there, save them under another name.
        """
        _window.show("scene.ron", self.save, self._native.folder)

    @cached_property
    def _facts(self) -> dict[str, Any]:
        facts: dict[str, Any] = json.loads(self._native.facts())
        return facts

    @cached_property
    def _names(self) -> dict[str, NDArray[np.object_]]:
        """By column of `people`, the name of each index."""
        names = {
            "floor": [surface["name"] for surface in self._facts["surfaces"]],
            "group": self._facts["groups"],
            "personality": self._facts["personalities"],
        }
        return {column: np.array(some, dtype=object) for column, some in names.items()}

    def _floor(self, name: str | None) -> int:
        return 0 if name is None else _arguments.matching("floor", name, self.floors)[0]

    @property
    def name(self) -> str:
        """The title that the scene gives itself."""
        return str(self._facts["name"])

    @property
    def seed(self) -> int:
        """It decides every random draw."""
        return int(self._facts["seed"])

    @property
    def time_limit(self) -> float:
        """A run ends at this time, in seconds."""
        return float(self._facts["time_limit"])

    @property
    def time_step(self) -> float:
        """The length of a step, in seconds."""
        return float(self._facts["time_step"])

    @property
    def floors(self) -> list[str]:
        """The floors' names. A stairwell's landings are part of the stair."""
        return list(self._facts["floors"])

    @property
    def groups(self) -> list[str]:
        """The groups' names."""
        # The last is for people who are added to no group.
        return list(self._facts["groups"][:-1])

    @property
    def variants(self) -> list[str]:
        """The names that `replace` takes as its `variant`."""
        return list(self._facts["variants"])

    @property
    def exits(self) -> dict[str, Area]:
        """The area of each exit. Windows are not among them."""
        return {part["name"]: to_shapely(part["outline"]) for part in self._facts["exits"]}

    @property
    def rooms(self) -> dict[str, Area]:
        """The area of each room."""
        return {part["name"]: to_shapely(part["outline"]) for part in self._facts["rooms"]}

    @property
    def warnings(self) -> list[str]:
        """What is doubtful about the scene. Each was also issued as a `SceneWarning`."""
        return self._native.warnings

    @property
    def import_report(self) -> str:
        """What `throng import` would have printed. It is empty unless the scene was imported."""
        return "\n".join(self._import_report)

    def walkable_area(self, floor: str | None = None) -> Area:
        """The ground of a floor, by default the first, less its walls and obstacles.

        It also takes a stair, or one flight or landing of a stairwell.
        """
        return _surfaces.area(self._facts["surfaces"], floor)

    def to_pedpy(self, floor: str | None = None) -> pedpy.WalkableArea:
        """The `walkable_area` of a floor, a stair or a flight, for PedPy."""
        return _pedpy.walkable_area(self.walkable_area(floor), floor)

    def __reduce__(self) -> tuple[object, ...]:
        folder = self._native.folder
        return _unpickle, (self._native.text(folder), folder, self._import_report)

    def __repr__(self) -> str:
        floors = _drawing.counted(len(self.floors), "floor", "floors")
        people = _drawing.counted(self._facts["people"], "person", "people")
        return f"<throng.Scene {self.name!r}: {floors}, {people}, seed {self.seed}>"

    def _repr_html_(self) -> str:
        people = _drawing.counted(self._facts["people"], "person", "people")
        start = _native.Simulation(self._native, None)
        return _drawing.html(self._facts, start, f"{people}, seed {self.seed}.")


def shipped_scenes() -> list[str]:
    """The names of the scenes that come with Throng, for `Scene.load`."""
    return _native.shipped_scenes()
