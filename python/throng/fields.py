"""The types of a scene's fields, for type checkers and editors.

No key is marked as required, since a scene may take it from its base.
python/tools/generate.py writes this file from the Rust types.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias, TypedDict

import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from . import keywords
from ._arguments import Number as Number
from ._arguments import Whole as Whole


class Table(Protocol):
    """A data frame. Without stubs, pandas's own class is `Any`, and would let anything pass."""

    def itertuples(self) -> Iterable[Any]: ...


Point: TypeAlias = Sequence[Number] | NDArray[Any] | shapely.Point
Points: TypeAlias = (
    Sequence[Point] | NDArray[Any] | Table | shapely.Point | shapely.MultiPoint | shapely.LineString
)
Aid: TypeAlias = Literal["Arm", "Wheelchair", "EvacuationChair", "Bed"]
Choice: TypeAlias = Literal["Nearest", "Alternative", "Emptiest", "Quickest"]
Class: TypeAlias = Literal["Building", "Amenity", "Natural", "Office", "Shop", "Sport"]
Distribution: TypeAlias = (
    keywords.Fixed | keywords.Uniform | keywords.Normal | keywords.LogNormal | keywords.Exponential
)
DoorState: TypeAlias = Literal["Open", "Closed", "Locked"]
Emotion: TypeAlias = Literal["Happy", "Sad", "Stressed", "Relaxed", "Angry", "Calm"]
Entry: TypeAlias = Literal["Front", "Back"]
Expectation: TypeAlias = (
    keywords.AllOutWithin | keywords.Always | keywords.OnAverage | keywords.InSeeds
)
Flow: TypeAlias = Literal["Measured", "Sfpe"]
FurnitureKind: TypeAlias = Literal[
    "Desk", "Table", "Counter", "Bench", "Bed", "Shelves", "Gates", "Stage", "Train"
]
Goal: TypeAlias = (
    Literal["AnyExit", "Stay", "Stroll"]
    | keywords.AnyExit
    | keywords.Exit
    | keywords.Stay
    | keywords.Sit
    | keywords.Visit
    | keywords.Stroll
    | type[keywords.AnyExit]
    | type[keywords.Stay]
    | type[keywords.Stroll]
)
GoalEnding: TypeAlias = (
    Literal["AnyExit", "Stay", "Repeat"]
    | keywords.AnyExit
    | keywords.Exit
    | keywords.Stay
    | keywords.Repeat
    | type[keywords.AnyExit]
    | type[keywords.Stay]
    | type[keywords.Repeat]
)
Hand: TypeAlias = Literal["Left", "Right"]
Haven: TypeAlias = (
    Literal["NextCompartment", "Refuge", "Outside"]
    | keywords.NextCompartment
    | keywords.Compartment
    | keywords.Refuge
    | keywords.Outside
    | type[keywords.NextCompartment]
    | type[keywords.Refuge]
    | type[keywords.Outside]
)
Image: TypeAlias = keywords.File | PathLike[str]
Intervention: TypeAlias = (
    Literal["SoundAlarm", "SilenceAlarm", "Announce", "Redirect"]
    | keywords.Open
    | keywords.Close
    | keywords.Lock
    | keywords.AddBarrier
    | keywords.StartFire
    | keywords.PutOut
    | keywords.Extinguish
    | keywords.Threat
    | keywords.Spill
    | keywords.Flood
    | keywords.EndDanger
    | keywords.SoundAlarm
    | keywords.SoundAlarmIn
    | keywords.SilenceAlarm
    | keywords.Announce
    | keywords.SendSteward
    | keywords.SendTeam
    | keywords.LimitFlow
    | keywords.RunEscalator
    | keywords.Switch
    | keywords.AddPeople
    | keywords.Redirect
    | keywords.Collapse
    | keywords.Accuse
    | keywords.Stir
    | keywords.StirOne
    | keywords.Recast
    | keywords.BeginPhase
    | keywords.OpenLane
    | keywords.CloseLane
    | keywords.Surge
    | keywords.PostStewards
    | keywords.Hold
    | keywords.Meter
    | keywords.Cordon
    | keywords.Divert
    | keywords.Release
    | keywords.SetParameter
    | type[keywords.SoundAlarm]
    | type[keywords.SilenceAlarm]
    | type[keywords.Announce]
    | type[keywords.Redirect]
)
Layer: TypeAlias = keywords.Noise | keywords.Hill | keywords.Image
Measure: TypeAlias = keywords.Line | keywords.Area | keywords.Paths | keywords.Travel
Method: TypeAlias = Literal["Attraction", "Feature"]
Mounting: TypeAlias = Literal["Floor", "Walls", "Ceiling"]
Navigation: TypeAlias = Literal[
    "Waypoints", "Continuum", "ContinuumWithOrca", "Planner", "Aesthetic"
]
Oddity: TypeAlias = Literal["Follow", "Loiter", "Circle"]
OnAlarm: TypeAlias = Literal["Recall", "Evacuate", "EvacuateAll"]
Order: TypeAlias = Literal["NearestFire", "AsListed"]
Party: TypeAlias = keywords.Of | keywords.Named
Period: TypeAlias = keywords.Line | keywords.Seconds
PersonalitySet: TypeAlias = Literal["RealSized", "Published"]
Placement: TypeAlias = (
    keywords.At
    | keywords.Scatter
    | keywords.Room
    | keywords.Seats
    | keywords.Source
    | keywords.Random
    | keywords.Profile
    | keywords.Trains
)
Posture: TypeAlias = Literal[
    "Upright", "Seated", "Down", "Duck", "Crawl", "Jump", "Sitting", "Lying"
]
Sense: TypeAlias = Literal["Outwards", "Inwards"]
Shape: TypeAlias = (
    keywords.Rect
    | keywords.Circle
    | keywords.Polygon
    | keywords.Wall
    | keywords.Wkt
    | keywords.File
    | keywords.Room
    | PathLike[str]
    | BaseGeometry
)
Side: TypeAlias = (
    Literal["South", "East", "North", "West"]
    | keywords.South
    | keywords.East
    | keywords.North
    | keywords.West
    | keywords.Leg
    | type[keywords.South]
    | type[keywords.East]
    | type[keywords.North]
    | type[keywords.West]
)
StairForm: TypeAlias = Literal["DogLeg", "QuarterTurn", "Winding", "Spiral"]
StairKind: TypeAlias = (
    Literal["Steps", "Ramp"]
    | keywords.Steps
    | keywords.Ramp
    | keywords.Escalator
    | type[keywords.Steps]
    | type[keywords.Ramp]
)
TerrainPicture: TypeAlias = keywords.File | keywords.Png | PathLike[str]
Tool: TypeAlias = Literal[
    "Fire",
    "PutOut",
    "Extinguisher",
    "Door",
    "Barrier",
    "People",
    "Steward",
    "Team",
    "Alarm",
    "Announce",
    "Accuse",
]
Use: TypeAlias = Literal[
    "Circulation",
    "Service",
    "Standing",
    "Chairs",
    "Tables",
    "Classroom",
    "Workshop",
    "Library",
    "Gym",
    "Shop",
    "Ward",
    "Office",
    "Dwelling",
    "Kitchen",
    "Store",
]
VehicleEnding: TypeAlias = (
    Literal["Leave", "Stay"]
    | keywords.Leave
    | keywords.Stay
    | keywords.Repeat
    | type[keywords.Leave]
    | type[keywords.Stay]
)
Shapes: TypeAlias = Sequence[Shape] | Shape


class Air(TypedDict, total=False):
    """Each field has a default."""

    smoke: Number | None
    temperature: Number | None
    co: Number | None
    co2: Number | None
    o2: Number | None
    hcn: Number | None
    nox: Number | None
    irritants: Number | None
    radiation: Number | None


class Alarm(TypedDict, total=False):
    """It needs `name`, `at`."""

    name: str
    floor: str | None
    at: Point
    start: Number | None
    rooms: Sequence[str] | None


class Atrium(TypedDict, total=False):
    """It needs `name`, `area`, `height`."""

    name: str
    repeat: tuple[Whole, Whole] | None
    floor: str | None
    area: Shape
    height: Number


Barrier = TypedDict(
    "Barrier",
    {
        "name": "str",
        "floor": "str | None",
        "from": "Point",
        "to": "Point",
        "heights": "tuple[Number, Number] | None",
        "from_": "Point",
    },
    total=False,
)


class Behaviour(TypedDict, total=False):
    """It needs `name`, `next`, `clips`."""

    name: str
    posture: Posture | None
    lift: Number | None
    height: Number | None
    next: Sequence[str]
    clips: Sequence[Clip] | Table


class Bookmark(TypedDict, total=False):
    """It needs `name`, `at`."""

    name: str
    at: Number


class Build(TypedDict, total=False):
    """Each field has a default."""

    share: Number | None
    speed: Distribution | None
    downstairs: Number | None
    upstairs: Number | None
    radius: Distribution | None
    stature: Distribution | None
    wheelchair: bool | None
    child: bool | None


class Building(TypedDict, total=False):
    """It needs `height`, `area`."""

    height: Number
    area: Shape


class Camera(TypedDict, total=False):
    """It needs `name`, `at`, `towards`."""

    name: str
    floor: str | None
    at: Point
    towards: Point


class Case(TypedDict, total=False):
    """It needs `name`."""

    name: str
    do: Sequence[Intervention] | None


class Clip(TypedDict, total=False):
    """It needs `seconds`, `cost`."""

    forward: Number | None
    left: Number | None
    turn: Number | None
    seconds: Number
    cost: Number


class Combustible(TypedDict, total=False):
    """It needs `name`, `area`."""

    name: str
    repeat: tuple[Whole, Whole] | None
    floor: str | None
    area: Shape
    fuel: str | None
    on: Mounting | None


class Control(TypedDict, total=False):
    """It needs `name`, `do`."""

    name: str
    do: Sequence[Intervention]


class Decision(TypedDict, total=False):
    """It needs `name`, `any_of`."""

    name: str
    any_of: Sequence[Intervention]
    cue: str | None
    within: Number | None


class Detector(TypedDict, total=False):
    """It needs `name`, `at`."""

    name: str
    repeat: tuple[Whole, Whole] | None
    floor: str | None
    at: Point
    delay: Number | None


class Discomfort(TypedDict, total=False):
    """It needs `area`, `level`."""

    area: Shape
    floor: str | None
    level: Number
    during: tuple[Number, Number] | None
    every: Number | None


Door = TypedDict(
    "Door",
    {
        "name": "str",
        "repeat": "tuple[Whole, Whole] | None",
        "floor": "str | None",
        "from": "Point",
        "to": "Point",
        "state": "DoorState | None",
        "on_alarm": "DoorState | None",
        "only_towards": "Point | None",
        "flow_limit": "Number | None",
        "height": "Number | None",
        "rating_minutes": "Number | None",
        "from_": "Point",
    },
    total=False,
)


class Drill(TypedDict, total=False):
    """It needs `briefing`, `objectives`."""

    briefing: str
    tools: Sequence[Tool] | None
    cameras: Sequence[Camera] | Table | None
    order_time: Number | None
    injects: Sequence[Inject] | Table | None
    objectives: Sequence[Objective] | Table
    decisions: Sequence[Decision] | Table | None
    mistakes: Sequence[Decision] | Table | None
    figures: Sequence[Row] | Table | None
    lesson: str | None


class Event(TypedDict, total=False):
    """It needs `at`, `do`."""

    at: Number
    do: Intervention


class Exit(TypedDict, total=False):
    """It needs `name`, `area`."""

    name: str
    floor: str | None
    area: Shape
    shut: bool | None


class Fds(TypedDict, total=False):
    """It needs `smv`."""

    smv: str
    origin: Point | None
    elevation: Number | None
    start: Number | None


class Fire(TypedDict, total=False):
    """It needs `name`, `at`."""

    name: str
    floor: str | None
    at: Point
    start: Number | None
    fuel: str | None
    age: Number | None
    radius: Number | None
    height: Number | None


class Floor(TypedDict, total=False):
    """Each field has a default."""

    name: str | None
    repeat: tuple[Whole, Whole] | None
    elevation: Number | None
    storey: Number | None
    ceiling: Number | None
    walkable: Shapes | None
    obstacles: Shapes | None
    picture: Picture | None
    terrain: Sequence[Layer] | None
    town: Town | None


class Focus(TypedDict, total=False):
    """It needs `name`, `at`, `area`."""

    name: str
    floor: str | None
    at: Point
    area: Shape


class Fuel(TypedDict, total=False):
    """It needs `growth`, `peak`, `intensity`, `load`, `heat`, `soot`, `co`, `co2`, `ignites`."""

    growth: Number
    peak: Number
    intensity: Number
    load: Number
    heat: Number
    soot: Number
    co: Number
    co2: Number
    ignites: Number
    nitrogen: Number | None


class Furniture(TypedDict, total=False):
    """It needs `kind`, `area`."""

    name: str | None
    repeat: tuple[Whole, Whole] | None
    floor: str | None
    kind: FurnitureKind
    area: Shape
    grid: tuple[Whole, Whole] | None
    size: tuple[Number, Number] | None
    height: Number | None
    only_towards: Point | None


class GoalStop(TypedDict, total=False):
    """It needs `area`."""

    area: Shape
    floor: str | None
    wait: Distribution | None
    pleasure: Number | None


class Group(TypedDict, total=False):
    """It needs `name`, `place`."""

    name: str
    repeat: tuple[Whole, Whole] | None
    floor: str | None
    place: Placement
    start: Number | None
    goal: Goal | None
    through: Sequence[str] | None
    keenness: Distribution | None
    navigation: Navigation | None
    costs: Mapping[str, Number] | None
    personality: str | Mapping[str, Number] | None
    population: str | Mapping[str, Number] | None
    speed: Distribution | None
    radius: Distribution | None
    pre_movement: Distribution | None
    assembly: str | None
    sweep: Sequence[Sweep] | Table | None
    directs_to: str | None
    needs: Need | None
    assists: Team | None
    mood: Mood | None
    deadline: Distribution | None
    steward: bool | None
    stranger: bool | None
    familiar: Sequence[str] | Mapping[str, Number] | None
    party: Party | None
    mingles: bool | None


class HeldDoor(TypedDict, total=False):
    """Each field has a default."""

    name: str | None
    side: Side | None
    at: Number | None
    width: Number | None
    exit: bool | None
    state: DoorState | None
    on_alarm: DoorState | None
    only: Sense | None
    flow_limit: Number | None
    height: Number | None
    rating_minutes: Number | None


class HeldWindow(TypedDict, total=False):
    """Each field has a default."""

    name: str | None
    side: Side | None
    at: Number | None
    width: Number | None
    sill: Number | None
    head: Number | None
    open: bool | None
    escape: bool | None


Inject = TypedDict(
    "Inject",
    {
        "name": "str | None",
        "from": "Number | None",
        "until": "Number | None",
        "one_of": "Sequence[Case] | Table",
        "from_": "Number | None",
    },
    total=False,
)


class Lane(TypedDict, total=False):
    """It needs `at`."""

    at: Point
    line: Points | None
    out: Point | None
    shut: bool | None


class Lift(TypedDict, total=False):
    """It needs `name`, `area`, `serves`."""

    name: str
    floor: str | None
    area: Shape
    serves: Sequence[str]
    capacity: Whole | None
    speed: Number | None
    stop_time: Number | None
    transfer_time: Number | None
    on_alarm: OnAlarm | None


class Mood(TypedDict, total=False):
    """Each field has a default."""

    happiness: Number | None
    stress: Number | None
    anger: Number | None


class Need(TypedDict, total=False):
    """It needs `aid`."""

    aid: Aid
    helpers: Whole | None
    preparation: Distribution | None


class Objective(TypedDict, total=False):
    """It needs `name`, `claim`."""

    name: str
    claim: str


class Ocean(TypedDict, total=False):
    """Each field has a default."""

    openness: Number | None
    conscientiousness: Number | None
    extraversion: Number | None
    agreeableness: Number | None
    neuroticism: Number | None


class Personality(TypedDict, total=False):
    """Each field has a default."""

    name: str | None
    like: str | None
    traits: Mapping[str, Number] | None
    pen: Mapping[str, Number] | None
    ocean: Ocean | None
    colour: tuple[Whole, Whole, Whole] | None
    sight: Number | None
    neighbours: Whole | None
    horizon: Number | None
    space: Number | None
    speed: Number | None
    push: Number | None
    trailing: Number | None
    choice: Choice | None
    thresholds: Mapping[str, tuple[Number, Number]] | None
    reactivity: tuple[Number, Number, Number] | None
    empathy: Number | None
    recovery: Number | None
    curiosity: Number | None
    aggression: tuple[Number, Number] | None


class Phase(TypedDict, total=False):
    """It needs `name`."""

    name: str
    at: Number | None
    delay: Distribution | None
    wants: Sequence[Want] | Table | None


class Picture(TypedDict, total=False):
    """It needs `image`, `corner`, `width`."""

    image: Image
    corner: Point
    width: Number


Places = TypedDict("Places", {"class": "Class", "at": "Points", "class_": "Class"}, total=False)


class Population(TypedDict, total=False):
    """It needs `name`, `kinds`."""

    name: str
    kinds: Sequence[Build] | Table


Post = TypedDict(
    "Post",
    {
        "name": "str",
        "floor": "str | None",
        "from": "Point",
        "to": "Point",
        "facing": "Point | None",
        "from_": "Point",
    },
    total=False,
)


class Probe(TypedDict, total=False):
    """It needs `name`, `at`."""

    name: str
    repeat: tuple[Whole, Whole] | None
    floor: str | None
    at: Point
    height: Number | None


class Recipe(TypedDict, total=False):
    """It needs `blocks`."""

    blocks: tuple[Whole, Whole]
    seed: Whole | None


class Room(TypedDict, total=False):
    """It needs `name`, `area`."""

    name: str
    repeat: tuple[Whole, Whole] | None
    floor: str | None
    area: Shape
    use: Use | None
    thickness: Number | None
    doors: Sequence[HeldDoor] | Table | None
    windows: Sequence[HeldWindow] | Table | None


class Row(TypedDict, total=False):
    """It needs `name`, `figure`."""

    name: str
    figure: str


class SceneFields(TypedDict, total=False):
    """It needs `floors`."""

    version: Whole
    name: str | None
    description: str | None
    seed: Whole | None
    time_limit: Number | None
    time_step: Number | None
    flow: Flow | None
    floors: Sequence[Floor] | Table
    rooms: Sequence[Room] | Table | None
    walls: Sequence[Wall] | Table | None
    stairs: Sequence[Stair] | Table | None
    stairwells: Sequence[Stairwell] | Table | None
    seating: Sequence[Seating] | Table | None
    furniture: Sequence[Furniture] | Table | None
    doors: Sequence[Door] | Table | None
    barriers: Sequence[Barrier] | Table | None
    exits: Sequence[Exit] | Table | None
    windows: Sequence[Window] | Table | None
    atria: Sequence[Atrium] | Table | None
    waypoints: Sequence[Waypoint] | Table | None
    signs: Sequence[Sign] | Table | None
    vehicles: Sequence[Vehicle] | Table | None
    discomfort: Sequence[Discomfort] | Table | None
    behaviours: Sequence[Behaviour] | Table | None
    personality_set: PersonalitySet | None
    personalities: Sequence[Personality] | Table | None
    populations: Sequence[Population] | Table | None
    groups: Sequence[Group] | Table | None
    fires: Sequence[Fire] | Table | None
    services: Sequence[Service] | Table | None
    foci: Sequence[Focus] | Table | None
    phases: Sequence[Phase] | Table | None
    posts: Sequence[Post] | Table | None
    crush: bool | None
    fuels: Mapping[str, Fuel] | None
    combustibles: Sequence[Combustible] | Table | None
    vents: Sequence[Vent] | Table | None
    sprinklers: Sequence[Sprinklers] | Table | None
    probes: Sequence[Probe] | Table | None
    fds: Fds | None
    detectors: Sequence[Detector] | Table | None
    alarms: Sequence[Alarm] | Table | None
    refuges: Sequence[Shelter] | Table | None
    compartments: Sequence[Shelter] | Table | None
    lifts: Sequence[Lift] | Table | None
    assembly_points: Sequence[Shelter] | Table | None
    events: Sequence[Event] | Table | None
    bookmarks: Sequence[Bookmark] | Table | None
    controls: Sequence[Control] | Table | None
    drill: Drill | None
    parameters: Mapping[str, Number] | None
    measures: Sequence[Measure] | None
    expect: Sequence[Expectation] | None


Seating = TypedDict(
    "Seating",
    {
        "name": "str",
        "repeat": "tuple[Whole, Whole] | None",
        "floor": "str | None",
        "from": "Point",
        "to": "Point",
        "facing": "Point",
        "rows": "Whole",
        "curve": "Number | None",
        "pitch": "Number | None",
        "rise": "Number | None",
        "seat_width": "Number | None",
        "aisles": "Sequence[Number] | None",
        "aisle_width": "Number | None",
        "entry": "Entry | None",
        "leads_to": "str | None",
        "from_": "Point",
    },
    total=False,
)


class SecondCheck(TypedDict, total=False):
    """It needs `service`, `share`."""

    service: str
    share: Number


class Service(TypedDict, total=False):
    """It needs `name`, `time`, `lanes`."""

    name: str
    floor: str | None
    time: Distribution
    lanes: Sequence[Lane] | Table
    line: Points | None
    spacing: Number | None
    patience: Distribution | None
    turn_back: str | None
    second_check: SecondCheck | None


class Shelter(TypedDict, total=False):
    """It needs `name`, `area`."""

    name: str
    repeat: tuple[Whole, Whole] | None
    floor: str | None
    area: Shape


class Sign(TypedDict, total=False):
    """It needs `at`, `to`."""

    repeat: tuple[Whole, Whole] | None
    floor: str | None
    at: Point
    to: Point
    to_floor: str | None
    height: Number | None
    lit: bool | None


class Sprinklers(TypedDict, total=False):
    """It needs `name`."""

    name: str
    repeat: tuple[Whole, Whole] | None
    floor: str | None
    area: Shape | None
    spacing: Number | None
    temperature: Number | None
    rti: Number | None
    density: Number | None
    shut: bool | None


class Stair(TypedDict, total=False):
    """It needs `name`, `lower`, `upper`, `foot`, `head`, `width`."""

    name: str
    repeat: tuple[Whole, Whole] | None
    kind: StairKind | None
    lower: str
    upper: str
    foot: Point
    head: Point
    width: Number
    riser: Number | None
    tread: Number | None


class Stairwell(TypedDict, total=False):
    """It needs `name`, `lower`, `upper`, `foot`, `back`, `width`."""

    name: str
    lower: str
    upper: str
    form: StairForm | None
    foot: Point
    back: Point
    width: Number
    turn: Hand | None
    well: Number | None


class Street(TypedDict, total=False):
    """It needs `width`, `along`."""

    width: Number
    along: Points


class Sweep(TypedDict, total=False):
    """It needs `area`."""

    area: Shape
    floor: str | None


class Tastes(TypedDict, total=False):
    """Each field has a default."""

    building: Number | None
    amenity: Number | None
    natural: Number | None
    office: Number | None
    shop: Number | None
    sport: Number | None


class Team(TypedDict, total=False):
    """Each field has a default."""

    order: Order | None
    to: Haven | None
    fetches: Sequence[str] | None
    firefighters: bool | None
    evacuation_chairs: bool | None


class Town(TypedDict, total=False):
    """Each field has a default."""

    generate: Recipe | None
    credit: str | None
    latitude: Number | None
    longitude: Number | None
    streets: Sequence[Street] | Table | None
    squares: Shapes | None
    buildings: Sequence[Building] | Table | None
    greens: Shapes | None
    waters: Shapes | None
    places: Sequence[Places] | Table | None


class Trip(TypedDict, total=False):
    """It needs `to`, `every`."""

    to: str
    every: Number


class Vehicle(TypedDict, total=False):
    """It needs `name`, `path`."""

    name: str
    floor: str | None
    size: tuple[Number, Number, Number] | None
    path: Sequence[VehicleStop] | Table
    then: VehicleEnding | None


class VehicleStop(TypedDict, total=False):
    """It needs `time`, `at`."""

    time: Number
    at: Point


class Vent(TypedDict, total=False):
    """It needs `name`, `area`."""

    name: str
    repeat: tuple[Whole, Whole] | None
    floor: str | None
    area: Shape
    fan: Number | None
    shut: bool | None
    opens_on_alarm: bool | None


class Wall(TypedDict, total=False):
    """It needs `name`, `along`."""

    name: str
    repeat: tuple[Whole, Whole] | None
    floor: str | None
    along: Points
    thickness: Number | None
    doors: Sequence[HeldDoor] | Table | None
    windows: Sequence[HeldWindow] | Table | None


class Want(TypedDict, total=False):
    """Each field has a default."""

    group: str | None
    watch: str | None
    trips: Sequence[Trip] | Table | None
    urge: Number | None
    pleasure: Number | None


class Waypoint(TypedDict, total=False):
    """It needs `name`, `at`."""

    name: str
    floor: str | None
    at: Point
    links: Sequence[str] | None


Window = TypedDict(
    "Window",
    {
        "name": "str",
        "repeat": "tuple[Whole, Whole] | None",
        "floor": "str | None",
        "from": "Point",
        "to": "Point",
        "sill": "Number | None",
        "head": "Number | None",
        "open": "bool | None",
        "escape": "bool | None",
        "from_": "Point",
    },
    total=False,
)
