"""The keywords of the scene format, which `throng` also has by these names.

python/tools/generate.py writes this file from the Rust types.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, overload

from ._keyword import Keyword

if TYPE_CHECKING:
    from . import fields

__all__ = [
    "Accuse",
    "AddBarrier",
    "AddPeople",
    "AllOutWithin",
    "Always",
    "Announce",
    "AnyExit",
    "Area",
    "At",
    "BeginPhase",
    "Circle",
    "Close",
    "CloseLane",
    "Collapse",
    "Compartment",
    "Cordon",
    "Divert",
    "East",
    "EndDanger",
    "Escalator",
    "Exit",
    "Exponential",
    "Extinguish",
    "File",
    "Fixed",
    "Flood",
    "Hill",
    "Hold",
    "Image",
    "InSeeds",
    "Leave",
    "Leg",
    "LimitFlow",
    "Line",
    "Lock",
    "LogNormal",
    "Meter",
    "Named",
    "NextCompartment",
    "Noise",
    "Normal",
    "North",
    "Of",
    "OnAverage",
    "Open",
    "OpenLane",
    "Outside",
    "Paths",
    "Png",
    "Polygon",
    "PostStewards",
    "Profile",
    "PutOut",
    "Ramp",
    "Random",
    "Recast",
    "Rect",
    "Redirect",
    "Refuge",
    "Release",
    "Repeat",
    "Room",
    "RunEscalator",
    "Scatter",
    "Seats",
    "Seconds",
    "SendSteward",
    "SendTeam",
    "SetParameter",
    "SilenceAlarm",
    "Sit",
    "SoundAlarm",
    "SoundAlarmIn",
    "Source",
    "South",
    "Spill",
    "StartFire",
    "Stay",
    "Steps",
    "Stir",
    "StirOne",
    "Stroll",
    "Surge",
    "Switch",
    "Threat",
    "Trains",
    "Travel",
    "Uniform",
    "Visit",
    "Wall",
    "West",
    "Wkt",
]


class Accuse(Keyword):
    """Names the person with this id as the stranger among the strollers.

    One form of `fields.Intervention`.
    """

    def __init__(self, id: fields.Whole, /) -> None: ...


class AddBarrier(Keyword):
    """Puts up a low barrier.

    One form of `fields.Intervention`.

    Args:
        name: What `Open` calls it.
        from_: One end.
        to: The other end.
        floor: The floor's name.
    """

    def __init__(
        self, name: str, from_: fields.Point, to: fields.Point, *, floor: str | None = None
    ) -> None: ...


class AddPeople(Keyword):
    """Scatters more people, who enter as they find room.

    One form of `fields.Intervention`.

    Args:
        count: How many.
        area: Where.
        group: The group that they join; otherwise they are ordinary adults bound for any
            exit.
        floor: The floor's name.
    """

    def __init__(
        self,
        count: fields.Whole,
        area: fields.Shape,
        *,
        group: str | None = None,
        floor: str | None = None,
    ) -> None: ...


class AllOutWithin(Keyword):
    """Everyone leaves within this many seconds, in every run.

    One form of `fields.Expectation`.
    """

    def __init__(self, seconds: fields.Number, /) -> None: ...


class Always(Keyword):
    """The claim holds in every run.

    One form of `fields.Expectation`.
    """

    def __init__(self, claim: str, /) -> None: ...


class Announce(Keyword):
    """Tells people to leave.

    One form of `fields.Intervention`.

    Args:
        area: Where it is heard; on the whole floor if left out.
        floor: The floor's name; with no area either, it is heard everywhere.
        exit: The exit that people are sent to; their nearest if left out.
    """

    def __init__(
        self, *, area: fields.Shape | None = None, floor: str | None = None, exit: str | None = None
    ) -> None: ...


class AnyExit(Keyword):
    """One form of `fields.GoalEnding` or `fields.Goal`."""

    def __init__(self) -> None: ...


class Area(Keyword):
    """Measures density and speed in the walkable part of an `area`. Its means are taken
    `during` a period: `Seconds(10, 60)`, or `Line("name")` for the period of steady flow
    over a line. The default is from the first person's entry to the last one's exit.

    One form of `fields.Measure`.
    """

    def __init__(
        self,
        name: str,
        area: fields.Shape,
        *,
        floor: str | None = None,
        during: fields.Period | None = None,
    ) -> None: ...


class At(Keyword):
    """One person at each point.

    One form of `fields.Placement`.
    """

    def __init__(self, points: fields.Points, /) -> None: ...


class BeginPhase(Keyword):
    """Begins the phase of this name.

    One form of `fields.Intervention`.
    """

    def __init__(self, name: str, /) -> None: ...


class Circle(Keyword):
    """By centre and radius.

    One form of `fields.Shape`.
    """

    def __init__(self, centre: fields.Point, radius: fields.Number, /) -> None: ...


class Close(Keyword):
    """Closes a door or a window, which people can still get through, or shuts an exit.

    One form of `fields.Intervention`.
    """

    def __init__(self, name: str, /) -> None: ...


class CloseLane(Keyword):
    """Closes a lane of a service, once the person at its desk is served.

    One form of `fields.Intervention`.
    """

    def __init__(self, service: str, lane: fields.Whole, /) -> None: ...


class Collapse(Keyword):
    """Makes the person with this id fall, unable to go on, if they are in the place.

    One form of `fields.Intervention`.
    """

    def __init__(self, id: fields.Whole, /) -> None: ...


class Compartment(Keyword):
    """One form of `fields.Haven`."""

    def __init__(self, name: str, /) -> None: ...


class Cordon(Keyword):
    """Has a post close the way, so that people look for another.

    One form of `fields.Intervention`.
    """

    def __init__(self, name: str, /) -> None: ...


class Divert(Keyword):
    """Has a post send those who come to it to the exit or focus of this name.

    One form of `fields.Intervention`.
    """

    def __init__(self, post: str, to: str, /) -> None: ...


class East(Keyword):
    """One form of `fields.Side`."""

    def __init__(self) -> None: ...


class EndDanger(Keyword):
    """Ends the threat, spill or flood of this name.

    One form of `fields.Intervention`.
    """

    def __init__(self, name: str, /) -> None: ...


class Escalator(Keyword):
    """It carries people at this speed along its slope: positive upwards. At 0 it is steps.

    One form of `fields.StairKind`.
    """

    def __init__(self, speed: fields.Number, /) -> None: ...


class Exit(Keyword):
    """One form of `fields.GoalEnding` or `fields.Goal`."""

    def __init__(self, name: str, /) -> None: ...


class Exponential(Keyword):
    """By mean.

    One form of `fields.Distribution`.
    """

    def __init__(self, mean: fields.Number, /) -> None: ...


class Extinguish(Keyword):
    """Uses an extinguisher on the fire of this name, which puts it out only while it is small.

    One form of `fields.Intervention`.
    """

    def __init__(self, name: str, /) -> None: ...


class File(Keyword):
    """A file of well-known text, relative to the scene's file.

    A PNG or JPEG, relative to the scene's file.

    A PNG file, relative to the scene's file.

    One form of `fields.Shape` or `fields.Image` or `fields.TerrainPicture`.
    """

    def __init__(self, path: str, /) -> None: ...


class Fixed(Keyword):
    """The same for everyone.

    One form of `fields.Distribution`.
    """

    def __init__(self, value: fields.Number, /) -> None: ...


class Flood(Keyword):
    """Water that rises from a floor.

    One form of `fields.Intervention`.

    Args:
        name: What `EndDanger` calls it.
        rise: How fast, in metres a second.
        depth: The depth at which it stops, in metres.
        floor: The floor's name.
    """

    def __init__(
        self, name: str, rise: fields.Number, depth: fields.Number, *, floor: str | None = None
    ) -> None: ...


class Hill(Keyword):
    """A round hill, or a hollow if its height is negative.

    One form of `fields.Layer`.
    """

    def __init__(self, at: fields.Point, radius: fields.Number, height: fields.Number) -> None: ...


class Hold(Keyword):
    """Has a post make people wait.

    One form of `fields.Intervention`.
    """

    def __init__(self, name: str, /) -> None: ...


class Image(Keyword):
    """A picture with north at the top, stretched between two opposite corners; by default the
    floor's.

    One form of `fields.Layer`.

    Args:
        low: The heights of black and of white.
    """

    def __init__(
        self,
        picture: fields.TerrainPicture,
        high: fields.Number,
        *,
        low: fields.Number | None = None,
        corners: tuple[fields.Point, fields.Point] | None = None,
    ) -> None: ...


class InSeeds(Keyword):
    """The claim holds in at least the first number of seeds, out of the second.

    One form of `fields.Expectation`.
    """

    def __init__(self, least: fields.Whole, seeds: fields.Whole, claim: str, /) -> None: ...


class Leave(Keyword):
    """One form of `fields.VehicleEnding`."""

    def __init__(self) -> None: ...


class Leg(Keyword):
    """From the corner of this number, counted from 1, to the next.

    One form of `fields.Side`.
    """

    def __init__(self, corner: fields.Whole, /) -> None: ...


class LimitFlow(Keyword):
    """Limits the flow through a door.

    One form of `fields.Intervention`.

    Args:
        door: The door's name.
        rate: In persons a second; no limit if left out.
    """

    def __init__(self, door: str, *, rate: fields.Number | None = None) -> None: ...


class Line(Keyword):
    """Counts those who cross between `from` and `to`.

    Between the 20th and the 80th percentile crossing of the line of this name.

    One form of `fields.Measure` or `fields.Period`.
    """

    @overload
    def __init__(
        self, name: str, from_: fields.Point, to: fields.Point, *, floor: str | None = None
    ) -> None: ...
    @overload
    def __init__(self, name: str, /) -> None: ...
    def __init__(self, *values: object, **named: object) -> None: ...


class Lock(Keyword):
    """Shuts a door, barrier, window or exit so that nobody passes.

    One form of `fields.Intervention`.
    """

    def __init__(self, name: str, /) -> None: ...


class LogNormal(Keyword):
    """By the mean and standard deviation of its natural logarithm.

    One form of `fields.Distribution`.
    """

    def __init__(self, mean: fields.Number, deviation: fields.Number, /) -> None: ...


class Meter(Keyword):
    """Has a post let this many people a second through, and make the rest wait.

    One form of `fields.Intervention`.
    """

    def __init__(self, post: str, rate: fields.Number, /) -> None: ...


class Named(Keyword):
    """Everyone in every group with this name for its party.

    One form of `fields.Party`.
    """

    def __init__(self, name: str, /) -> None: ...


class NextCompartment(Keyword):
    """The nearest on the same floor, or else the outside, or else a refuge.

    One form of `fields.Haven`.
    """

    def __init__(self) -> None: ...


class Noise(Keyword):
    """Rolling ground between 0 and `height`, with hills about `spacing` apart.

    One form of `fields.Layer`.

    Args:
        octaves: Each adds detail of half the size and half the height.
    """

    def __init__(
        self,
        height: fields.Number,
        spacing: fields.Number,
        *,
        seed: fields.Whole | None = None,
        octaves: fields.Whole | None = None,
    ) -> None: ...


class Normal(Keyword):
    """By mean and standard deviation, cut off at three deviations.

    One form of `fields.Distribution`.
    """

    def __init__(self, mean: fields.Number, deviation: fields.Number, /) -> None: ...


class North(Keyword):
    """One form of `fields.Side`."""

    def __init__(self) -> None: ...


class Of(Keyword):
    """The group splits into parties of this size.

    One form of `fields.Party`.
    """

    def __init__(self, count: fields.Whole, /) -> None: ...


class OnAverage(Keyword):
    """The claim holds for the means of its figures over this many seeds.

    One form of `fields.Expectation`.
    """

    def __init__(self, seeds: fields.Whole, claim: str, /) -> None: ...


class Open(Keyword):
    """Opens the door, barrier, window or exit of this name.

    One form of `fields.Intervention`.
    """

    def __init__(self, name: str, /) -> None: ...


class OpenLane(Keyword):
    """Opens a lane of a service. Lanes are numbered from 1.

    One form of `fields.Intervention`.
    """

    def __init__(self, service: str, lane: fields.Whole, /) -> None: ...


class Outside(Keyword):
    """One form of `fields.Haven`."""

    def __init__(self) -> None: ...


class Paths(Keyword):
    """The shapes of people's paths across an area.

    One form of `fields.Measure`.
    """

    def __init__(self, name: str, area: fields.Shape, *, floor: str | None = None) -> None: ...


class Png(Keyword):
    """The bytes of a PNG file in hexadecimal, as a recording keeps them.

    One form of `fields.TerrainPicture`.
    """

    def __init__(self, hexadecimal: str, /) -> None: ...


class Polygon(Keyword):
    """By corners, in either direction.

    One form of `fields.Shape`.
    """

    def __init__(self, points: fields.Points, /) -> None: ...


class PostStewards(Keyword):
    """Sets up a post: a line of stewards, who stand aside until they get an order.

    One form of `fields.Intervention`.

    Args:
        name: What orders call it.
        from_: One end.
        to: The other end.
        facing: A point on the side whose people they stop; both sides if left out.
        floor: The floor's name.
    """

    def __init__(
        self,
        name: str,
        from_: fields.Point,
        to: fields.Point,
        *,
        facing: fields.Point | None = None,
        floor: str | None = None,
    ) -> None: ...


class Profile(Keyword):
    """At random times, in proportion to a line through `levels`: each a time and a relative
    rate.

    One form of `fields.Placement`.
    """

    def __init__(
        self,
        count: fields.Whole,
        area: fields.Shape,
        levels: Sequence[tuple[fields.Number, fields.Number]],
    ) -> None: ...


class PutOut(Keyword):
    """Puts out the fire of this name.

    One form of `fields.Intervention`.
    """

    def __init__(self, name: str, /) -> None: ...


class Ramp(Keyword):
    """Wheelchairs can take it.

    One form of `fields.StairKind`.
    """

    def __init__(self) -> None: ...


class Random(Keyword):
    """As `Source`, but each at a random time.

    One form of `fields.Placement`.
    """

    def __init__(self, count: fields.Whole, area: fields.Shape, rate: fields.Number) -> None: ...


class Recast(Keyword):
    """Gives another personality to some of those who are in the place.

    One form of `fields.Intervention`.

    Args:
        personality: Its name.
        share: The chance that each has of getting it, from 0 to 1.
        group: The group; everyone if left out.
    """

    def __init__(
        self, personality: str, share: fields.Number, *, group: str | None = None
    ) -> None: ...


class Rect(Keyword):
    """By two opposite corners.

    One form of `fields.Shape`.
    """

    def __init__(self, corner: fields.Point, opposite: fields.Point, /) -> None: ...


class Redirect(Keyword):
    """Sends people to an exit, whatever they were doing.

    One form of `fields.Intervention`.

    Args:
        group: The group; everyone if left out.
        exit: The exit; any if left out.
    """

    def __init__(self, *, group: str | None = None, exit: str | None = None) -> None: ...


class Refuge(Keyword):
    """One form of `fields.Haven`."""

    def __init__(self) -> None: ...


class Release(Keyword):
    """Has a post stand aside.

    One form of `fields.Intervention`.
    """

    def __init__(self, name: str, /) -> None: ...


class Repeat(Keyword):
    """Start again this many seconds after each start.

    One form of `fields.GoalEnding` or `fields.VehicleEnding`.
    """

    @overload
    def __init__(self) -> None: ...
    @overload
    def __init__(self, seconds: fields.Number, /) -> None: ...
    def __init__(self, *values: object, **named: object) -> None: ...


class Room(Keyword):
    """The room of this name, on its floor.

    As many as the use of the room of this name gives, at random in it.

    One form of `fields.Shape` or `fields.Placement`.
    """

    def __init__(self, name: str, /) -> None: ...


class RunEscalator(Keyword):
    """Starts, stops or reverses an escalator.

    One form of `fields.Intervention`.

    Args:
        name: Its name.
        speed: Along its slope, in metres a second: positive upwards, and 0 to stop it.
    """

    def __init__(self, name: str, speed: fields.Number) -> None: ...


class Scatter(Keyword):
    """This many, at random over the walkable part of a shape.

    One form of `fields.Placement`.
    """

    def __init__(self, count: fields.Whole, area: fields.Shape, /) -> None: ...


class Seats(Keyword):
    """Sitting in a block of seats, from the front; by default in all that are still free.

    One form of `fields.Placement`.
    """

    def __init__(self, in_: str, *, count: fields.Whole | None = None) -> None: ...


class Seconds(Keyword):
    """One form of `fields.Period`."""

    def __init__(self, start: fields.Number, end: fields.Number, /) -> None: ...


class SendSteward(Keyword):
    """Posts the nearest free steward at a spot, or a new one if there is none.

    One form of `fields.Intervention`.

    Args:
        at: Where.
        floor: The floor's name.
        exit: The exit that people are sent to, if any.
    """

    def __init__(
        self, at: fields.Point, *, floor: str | None = None, exit: str | None = None
    ) -> None: ...


class SendTeam(Keyword):
    """Sends a team to an area, to bring out those in it before anybody else.

    One form of `fields.Intervention`.

    Args:
        area: Where, such as `Room("bedroom 3")`.
        floor: The floor's name.
        team: The name of a group that `assists`; the nearest if left out.
    """

    def __init__(
        self, area: fields.Shape, *, floor: str | None = None, team: str | None = None
    ) -> None: ...


class SetParameter(Keyword):
    """Sets a parameter of the model, such as `"walking.time_gap"`.

    One form of `fields.Intervention`.
    """

    def __init__(self, path: str, value: fields.Number, /) -> None: ...


class SilenceAlarm(Keyword):
    """Stops the alarm. Those who have heard it still leave.

    One form of `fields.Intervention`.
    """

    def __init__(self) -> None: ...


class Sit(Keyword):
    """Go to a seat in the block of this name, and sit down.

    One form of `fields.Goal`.
    """

    def __init__(self, name: str, /) -> None: ...


class SoundAlarm(Keyword):
    """Sounds the alarm.

    One form of `fields.Intervention`.

    Args:
        floor: The one floor where it is heard; every floor if left out.
    """

    def __init__(self, *, floor: str | None = None) -> None: ...


class SoundAlarmIn(Keyword):
    """Sounds the alarm in the room of this name alone. It works no doors or vents.

    One form of `fields.Intervention`.
    """

    def __init__(self, name: str, /) -> None: ...


class Source(Keyword):
    """`rate` people a second, each waiting until there is room.

    One form of `fields.Placement`.
    """

    def __init__(self, count: fields.Whole, area: fields.Shape, rate: fields.Number) -> None: ...


class South(Keyword):
    """One form of `fields.Side`."""

    def __init__(self) -> None: ...


class Spill(Keyword):
    """Fills an area with smoke, gas or heat.

    One form of `fields.Intervention`.

    Args:
        name: What `EndDanger` calls it.
        area: Where.
        air: The air there.
        floor: The floor's name.
    """

    def __init__(
        self, name: str, area: fields.Shape, air: fields.Air, *, floor: str | None = None
    ) -> None: ...


class StartFire(Keyword):
    """Lights a fire.

    One form of `fields.Intervention`.

    Args:
        name: What `PutOut` calls it.
        at: Where it starts.
        fuel: The fuel's name; `fast` if left out.
        age: For how many seconds it has already grown.
        floor: The floor's name.
    """

    def __init__(
        self,
        name: str,
        at: fields.Point,
        *,
        fuel: str | None = None,
        age: fields.Number | None = None,
        floor: str | None = None,
    ) -> None: ...


class Stay(Keyword):
    """Stay near where they are, or in their seats.

    Stand about where they are.

    One form of `fields.GoalEnding` or `fields.Goal` or `fields.VehicleEnding`.
    """

    def __init__(self) -> None: ...


class Steps(Keyword):
    """One form of `fields.StairKind`."""

    def __init__(self) -> None: ...


class Stir(Keyword):
    """Raises an emotion at once, as a shout or a bang does. It then fades like any other.

    One form of `fields.Intervention`.

    Args:
        emotion: Which.
        amount: The share of the way to its extreme, from 0 to 1.
        group: The group; everyone if left out.
        area: Where; anywhere if left out.
        floor: The name of the area's floor.
    """

    def __init__(
        self,
        emotion: fields.Emotion,
        amount: fields.Number,
        *,
        group: str | None = None,
        area: fields.Shape | None = None,
        floor: str | None = None,
    ) -> None: ...


class StirOne(Keyword):
    """As `Stir`, for the person with this id alone.

    One form of `fields.Intervention`.
    """

    def __init__(
        self, id: fields.Whole, emotion: fields.Emotion, amount: fields.Number, /
    ) -> None: ...


class Stroll(Keyword):
    """Walk about the floor's town.

    One form of `fields.Goal`.

    Args:
        length: Of each trip, in metres.
        walk: The seconds from one pause to the next.
        stranger: If there are any, one of the group does one of these in place of strolling.
    """

    def __init__(
        self,
        *,
        length: fields.Distribution | None = None,
        method: fields.Method | None = None,
        alpha: fields.Number | None = None,
        tastes: fields.Tastes | None = None,
        variety: fields.Number | None = None,
        walk: fields.Distribution | None = None,
        pause: fields.Distribution | None = None,
        stranger: Sequence[fields.Oddity] | None = None,
    ) -> None: ...


class Surge(Keyword):
    """Makes everyone in an area lunge forward for a moment.

    One form of `fields.Intervention`.

    Args:
        area: Where.
        floor: The floor's name.
    """

    def __init__(self, area: fields.Shape, *, floor: str | None = None) -> None: ...


class Switch(Keyword):
    """Opens or shuts a vent, or puts sprinklers or a lift in or out of service.

    One form of `fields.Intervention`.

    Args:
        name: Its name.
        on: Whether it works.
    """

    def __init__(self, name: str, on: bool) -> None: ...


class Threat(Keyword):
    """Something that people flee and keep away from.

    One form of `fields.Intervention`.

    Args:
        name: What `EndDanger` calls it.
        at: Where it is.
        radius: How far from it people keep, in metres.
        floor: The floor's name.
    """

    def __init__(
        self, name: str, at: fields.Point, radius: fields.Number, *, floor: str | None = None
    ) -> None: ...


class Trains(Keyword):
    """`loads` has each train's time and passengers, who step off at `rate` people a second.

    One form of `fields.Placement`.
    """

    def __init__(
        self,
        area: fields.Shape,
        loads: Sequence[tuple[fields.Number, fields.Whole]],
        rate: fields.Number,
    ) -> None: ...


class Travel(Keyword):
    """From first reaching one line or area to first reaching another.

    One form of `fields.Measure`.
    """

    def __init__(self, name: str, from_: str, to: str) -> None: ...


class Uniform(Keyword):
    """Even between two values.

    One form of `fields.Distribution`.
    """

    def __init__(self, low: fields.Number, high: fields.Number, /) -> None: ...


class Visit(Keyword):
    """Go to each stop in turn.

    One form of `fields.Goal`.
    """

    def __init__(
        self,
        stops: Sequence[fields.GoalStop] | fields.Table,
        *,
        then: fields.GoalEnding | None = None,
    ) -> None: ...


class Wall(Keyword):
    """A line through some points, with a thickness.

    One form of `fields.Shape`.
    """

    def __init__(self, points: fields.Points, thickness: fields.Number, /) -> None: ...


class West(Keyword):
    """One form of `fields.Side`."""

    def __init__(self) -> None: ...


class Wkt(Keyword):
    """Well-known text that holds polygons.

    One form of `fields.Shape`.
    """

    def __init__(self, text: str, /) -> None: ...
