"""Stepping, watching, interfering with and rewinding one run."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Sequence, Set
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

import numpy as np
import pandas as pd
import shapely
from numpy.typing import ArrayLike, NDArray
from shapely.geometry.base import BaseGeometry

from . import _arguments, _drawing, _native, _pedpy, _recording, _ron, _surfaces, _window
from ._arguments import MOST_U32, MOST_U64, Number, StrPath, Whole
from ._scene import Scene
from ._shapes import to_shapely
from .keywords import Exit

if TYPE_CHECKING:
    import pedpy

    from .fields import Intervention, Point, Points

Ids: TypeAlias = ArrayLike | Set[Whole]

_USUAL_FPS = 10.0
_QUICK, _FURTHER = _native.column_names()
#: The columns of `accounts` that are numbers, even where nobody has one.
_SPARSE_NUMBERS = ("alerted", "set_off", "safe", "toxic_dose", "heat_dose", "exposed", "overcome")


class Snapshot:
    """The whole state of a simulation at one moment, from `Simulation.snapshot`."""

    def __init__(self, native: _native.Snapshot) -> None:
        self._native = native

    @property
    def time(self) -> float:
        """When it was taken, in simulated seconds."""
        return self._native.time

    def __reduce__(self) -> NoReturn:
        raise TypeError("a snapshot cannot be pickled or copied, though a scene can")

    def __repr__(self) -> str:
        return f"<throng.Snapshot at {self.time:g} s>"


class Simulation:
    """A scene being played, from time 0.

    Its course depends on the scene, the seed and what is done to it, and on nothing else.
    Any thread may use it; calls take turns.

    Args:
        fps: Keep trajectories at this rate as it goes. Otherwise, asking for them makes
            the run again.
    """

    def __init__(self, scene: Scene, *, fps: Number | None = None) -> None:
        if not isinstance(scene, Scene):
            raise _arguments.wrong_type("scene", "a Scene, such as Scene.load('hall')", scene)
        self._scene = scene
        self._fps = None if fps is None else _arguments.number("fps", fps)
        self._native = _native.Simulation(scene._native, self._fps)

    @property
    def scene(self) -> Scene:
        """The scene that is being played."""
        return self._scene

    @property
    def time(self) -> float:
        """Simulated seconds since the start."""
        return self._native.clock()[0]

    @property
    def steps(self) -> int:
        """The number of steps taken."""
        return self._native.clock()[1]

    @property
    def finished(self) -> bool:
        """Whether the time limit has come, or nobody is inside or still to come."""
        return self._native.finished()

    @property
    def state_hash(self) -> str:
        """It differs if anyone's state differs now, or did when they left."""
        return self._native.state_hash()

    def step(self, count: Whole = 1) -> None:
        """Advances by `count` time steps, even if the run is finished."""
        self._native.advance(_arguments.whole("count", count), None)

    def run(self) -> None:
        """Steps until the run is finished. Ctrl-C stops it between two steps, fit to go on."""
        self._native.advance(MOST_U64, math.inf)

    def run_until(
        self, until: Number | Callable[[Simulation], object], *, every: Number | None = None
    ) -> bool:
        """Steps until a time, or until a function of the simulation is true.

        Args:
            until: Seconds since the start, or a function that is given the simulation.
            every: The seconds between two calls of the function; by default one step.

        Returns:
            Whether that came about. If not, the run was finished first.
        """
        if not callable(until):
            if every is not None:
                raise TypeError("every goes with a function, and until is a time")
            seconds = _arguments.number("until", until, least=0)
            self._native.advance(MOST_U64, seconds)
            return self.time >= seconds
        seconds = 0 if every is None else _arguments.number("every", every, least=0)
        steps = max(1, round(min(seconds / self._scene.time_step, MOST_U32)))
        while not until(self):
            if self.finished:
                return False
            self._native.advance(steps, math.inf)
        return True

    def intervene(self, intervention: Intervention) -> None:
        """Changes the running scene at once, as with `throng.Lock("east")`.

        Raises:
            Refusal: If it does not pass the checks that a scene's events do.
        """
        self._native.intervene(_ron.intervention(intervention))

    def interventions(self) -> pd.DataFrame:
        """The `time` and `description` of each so far, and whether the scene `scripted` it.

        Each call of `steer`, `send` and `release` has a row too.
        """
        return pd.DataFrame(
            self._native.interventions(), columns=["time", "description", "scripted"]
        )

    def steer(self, ids: Ids, direction: Point | Points) -> None:
        """Has people walk in a direction until `release` or another order.

        They follow no route, and still avoid walls and each other. Somebody in a lift first
        ends the ride.

        Args:
            ids: One id or several. A set is taken in rising order.
            direction: One (x, y) for all, or one each. A length of 1 or more is their free
                speed, a shorter one that share of it, and (0, 0) has them stand.
        """
        people = _arguments.ids(ids)
        self._native.steer(people, _arguments.pairs("direction", direction, len(people)))

    def send(
        self,
        ids: Ids,
        to: str | Exit | Sequence[str | Exit] | Point | Points,
        *,
        floor: str | None = None,
    ) -> None:
        """Has people find their way to an exit or a point, until `release` or another order.

        Args:
            ids: One id or several. A set is taken in rising order.
            to: An exit, or a point at which they then stand; one for all, or one each.
            floor: The floor of the points, which a scene with several must be told.
        """
        people = _arguments.ids(ids)
        exits = _arguments.exits("to", to, len(people))
        if exits is None:
            points = _arguments.pairs("to", to, len(people))
            if floor is None and len(self._scene.floors) > 1:
                raise TypeError("the scene has several floors, so a point needs floor=")
            self._native.send_to_points(people, points, self._scene._floor(floor))
        elif floor is None:
            self._native.send_to_exits(people, exits)
        else:
            raise TypeError("floor goes with points, and to is an exit")

    def release(self, ids: Ids | None = None) -> None:
        """Ends `steer` and `send` for some people, or for all. They take up their own goals."""
        self._native.release(None if ids is None else _arguments.ids(ids))

    def snapshot(self) -> Snapshot:
        """A copy of the whole state, with the measures, orders and trajectories so far."""
        return Snapshot(self._native.snapshot())

    def restore(self, snapshot: Snapshot) -> None:
        """Goes back or forward to a snapshot of any simulation of this scene and seed."""
        if not isinstance(snapshot, Snapshot):
            raise _arguments.wrong_type("snapshot", "a Snapshot", snapshot)
        self._native.restore(snapshot._native)

    def _named(self, columns: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        for column, names in self._scene._names.items():
            if column in columns:
                columns[column] = names.take(columns[column])
        return columns

    def people(self, *columns: str, full: bool = False) -> dict[str, NDArray[Any]]:
        """Everyone who is in the place, in order of id, as a new array for each column.

        Name some columns to get only those. Otherwise it gives these, which are quick:

            id
            x, y                        in metres
            floor                       the name of the floor or the stair underfoot
            group                       its name
            vx, vy, speed               in metres a second
            happiness, stress, anger    from -1 to 1
            down                        whether they are overcome

        With `full`, it also gives these:

            z                           the height of the ground underfoot
            facing_x, facing_y          a unit vector
            radius                      of the body
            personality                 its name
            dose                        the harm taken; 1 puts the median person down
            load                        the force of other bodies, in newtons
            held_up                     whether they are on their way at a crawl
            in_lift                     whether they ride a lift; `floor` is where they got in
        """
        if columns and full:
            raise TypeError("name some columns or give full, not both")
        names = [_arguments.text("a column", name) for name in columns]
        return self._named(self._native.people(names or (_QUICK + _FURTHER if full else _QUICK)))

    def positions(self) -> NDArray[np.float64]:
        """The x and y of `people`, as an array with a row a person. It is the quickest read."""
        return self._native.positions().reshape(-1, 2)

    def count(
        self,
        *,
        floor: str | None = None,
        room: str | None = None,
        group: str | None = None,
        area: BaseGeometry | None = None,
    ) -> int:
        """How many are in the place, and on this floor or stair, in this room, group and area.

        An `area` with no `floor` counts on all floors and stairs.
        Those who are down count. Those in a lift are on no floor, and in no room or area.
        """
        facts = self._scene._facts
        is_placed = not (floor is None and room is None and area is None)
        lifts = ["in_lift"] if is_placed and facts["has_lifts"] else []
        people = self._native.people(["x", "y", "floor", "group", *lifts])
        chosen = np.ones(len(people["x"]), dtype=bool)
        if group is not None:
            chosen &= people["group"] == _arguments.matching("group", group, facts["groups"])[0]
        if floor is not None:
            chosen &= np.isin(people["floor"], _surfaces.named(facts["surfaces"], floor))
        if room is not None:
            known = [one["name"] for one in facts["rooms"]]
            found = facts["rooms"][_arguments.matching("room", room, known)[0]]
            chosen &= people["floor"] == found["floor"]
            chosen &= shapely.intersects_xy(to_shapely(found["outline"]), people["x"], people["y"])
        if area is not None:
            if not isinstance(area, shapely.Polygon | shapely.MultiPolygon):
                raise _arguments.wrong_type("area", "a Shapely polygon", area)
            chosen &= shapely.intersects_xy(area, people["x"], people["y"])
        if lifts:
            chosen &= ~people["in_lift"]
        return int(chosen.sum())

    def inspect(self, id: Whole) -> dict[str, Any]:
        """What the window tells of one person: `facts` by label, and their last timed `reasons`."""
        found = json.loads(self._native.inspect(_arguments.whole("id", id, 1, MOST_U32)))
        reasons = [(round(time, 3), reason) for time, reason in found["reasons"]]
        return {"facts": dict(found["facts"]), "reasons": reasons}

    def results(self) -> dict[str, Any]:
        """The results so far: what `throng run --json` prints."""
        results: dict[str, Any] = json.loads(self._native.results())
        return results

    def table(self, branch: str) -> pd.DataFrame:
        """A branch of the results, such as `"groups"` or `"exits"`, with a row for each name."""
        tables = {
            name: rows
            for name, rows in self.results().items()
            if isinstance(rows, dict) and all(isinstance(row, dict) for row in rows.values())
        }
        rows = list(tables.values())[_arguments.matching("table", branch, list(tables))[0]]
        return pd.json_normalize(list(rows.values())).set_axis(pd.Index(list(rows), name="name"))

    def accounts(self) -> pd.DataFrame:
        """What has become of each person who has entered: the table of `throng run --people`.

        A time is NaN if the thing did not happen, and a dose if it is not known.

            id, group, personality      who they are
            entered, alerted            when they came in, and had their first cue
            set_off, safe               when they made for safety, and reached it
            safe_at, way                the exit or shelter, and the floors and stairs used
            x, y                        where they left, or now are
            toxic_dose, heat_dose       their two fractional effective doses
            exposed, exposed_seconds    when they were first in untenable conditions; how long
            exposed_to, not_assessed    the criteria that failed, and those that were unknown
            overcome, cause             when they went down, and why
            stuck                       if they are stuck, what they are trying to do
            stranded                    whether they know of no way out
        """
        table = pd.DataFrame(json.loads(self._native.accounts()))
        return table.astype({name: float for name in _SPARSE_NUMBERS if name in table})

    def _rate(self, fps: Number | None) -> float:
        return (self._fps or _USUAL_FPS) if fps is None else _arguments.number("fps", fps)

    def trajectories(self, *, fps: Number | None = None) -> pd.DataFrame:
        """A row for each person in each frame so far.

        The columns are `id`, `frame`, `time`, `x`, `y`, `z`, `speed`, `floor` and `group`.

        Args:
            fps: By default the simulation's own, or else 10. At any but its own, the run is
                made again, which takes as long as it did.
        """
        rate = self._rate(fps)
        table = pd.DataFrame(self._named(self._native.trajectories(rate)))
        table.insert(2, "time", table["frame"] / rate)
        return table

    def to_pedpy(
        self, floor: str | None = None, *, fps: Number | None = None
    ) -> pedpy.TrajectoryData:
        """The `trajectories` on one floor or stair, by default the first floor, for PedPy.

        Where a stairwell's storeys lie over each other, name one flight or landing, such as
        `"stair flight 1 above ground"`.
        """
        _pedpy.require()
        surfaces = _surfaces.on_one_plane(self._scene._facts["surfaces"], floor)
        rate = self._rate(fps)
        rows = pd.DataFrame(self._native.trajectories(rate))
        return _pedpy.trajectory_data(rows[rows["floor"].isin(surfaces)], rate)

    def save(self, path: StrPath, *, fps: Number | None = None) -> None:
        """Makes the run so far again, and writes what the name's ending asks for.

        `.sqlite` is a recording, `.txt` and `.csv` are trajectories, and `.html` is a report.
        """
        file = _arguments.path("path", path)
        rate = self._rate(fps)
        match file.suffix.lower():
            case ".sqlite":
                _recording.save(file, lambda draft: self._native.write(rate, draft, None, None))
            case ".txt" | ".csv":
                self._native.write(rate, None, file, None)
            case ".html":
                self._native.write(rate, None, None, file)
            case _:
                raise ValueError(f"{file} must end in .sqlite, .txt, .csv or .html")

    def show(self) -> None:
        """Opens the run so far in the `throng` program's window, and waits until that is closed."""
        _window.show("run.sqlite", self.save, self._scene._native.folder)

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a simulation cannot be pickled or copied; restore its snapshot in a new simulation"
        )

    def _standing(self) -> str:
        results = self.results()
        people = _drawing.counted(results["people"], "person", "people")
        counts = ", ".join(
            f"{results[key]} {key}"
            for key in ("waiting", "inside", "out", "down")
            if results[key] or key == "inside"
        )
        return f"{results['time']:g} s, of {people}: {counts}"

    def __repr__(self) -> str:
        return f"<throng.Simulation of {self._scene.name!r} at {self.time:g} s>"

    def _repr_html_(self) -> str:
        return _drawing.html(self._scene._facts, self._native, f"After {self._standing()}.")
