"""The types of a scene's fields, for type checkers and editors.

No key is marked as required, since a scene may take it from its base.
python/tools/generate.py writes this file from the Rust types.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict

import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from . import keywords

Point: TypeAlias = Sequence[float] | NDArray[Any] | shapely.Point
Points: TypeAlias = (
    Sequence[Point] | NDArray[Any] | shapely.Point | shapely.MultiPoint | shapely.LineString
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
    Literal["AnyExit", "Stay"]
    | keywords.AnyExit
    | keywords.Exit
    | keywords.Stay
    | keywords.Sit
    | keywords.Visit
    | keywords.Stroll
    | type[keywords.AnyExit]
    | type[keywords.Stay]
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
    Literal["SilenceAlarm"]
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
    | type[keywords.SilenceAlarm]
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
Shapes: TypeAlias = Sequence[Shape] | BaseGeometry


class Air(TypedDict, total=False):
    """Each field has a default."""

    smoke: float
    temperature: float
    co: float
    co2: float
    o2: float
    hcn: float
    nox: float
    irritants: float
    radiation: float


class Alarm(TypedDict, total=False):
    """It needs `name`, `at`."""

    name: str
    floor: str | None
    at: Point
    start: float
    rooms: Sequence[str]


class Atrium(TypedDict, total=False):
    """It needs `name`, `area`, `height`."""

    name: str
    repeat: tuple[int, int] | None
    floor: str | None
    area: Shape
    height: float


Barrier = TypedDict(
    "Barrier",
    {
        "name": "str",
        "floor": "str | None",
        "from": "Point",
        "to": "Point",
        "heights": "tuple[float, float]",
    },
    total=False,
)


class Behaviour(TypedDict, total=False):
    """It needs `name`, `next`, `clips`."""

    name: str
    posture: Posture
    lift: float
    height: float
    next: Sequence[str]
    clips: Sequence[Clip]


class Bookmark(TypedDict, total=False):
    """It needs `name`, `at`."""

    name: str
    at: float


class Build(TypedDict, total=False):
    """Each field has a default."""

    share: float
    speed: Distribution
    downstairs: float
    upstairs: float
    radius: Distribution
    stature: Distribution
    wheelchair: bool
    child: bool


class Building(TypedDict, total=False):
    """It needs `height`, `area`."""

    height: float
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
    do: Sequence[Intervention]


class Clip(TypedDict, total=False):
    """It needs `seconds`, `cost`."""

    forward: float
    left: float
    turn: float
    seconds: float
    cost: float


class Combustible(TypedDict, total=False):
    """It needs `name`, `area`."""

    name: str
    repeat: tuple[int, int] | None
    floor: str | None
    area: Shape
    fuel: str | None
    on: Mounting


class Control(TypedDict, total=False):
    """It needs `name`, `do`."""

    name: str
    do: Sequence[Intervention]


class Decision(TypedDict, total=False):
    """It needs `name`, `any_of`."""

    name: str
    any_of: Sequence[Intervention]
    cue: str | None
    within: float | None


class Detector(TypedDict, total=False):
    """It needs `name`, `at`."""

    name: str
    repeat: tuple[int, int] | None
    floor: str | None
    at: Point
    delay: float


class Discomfort(TypedDict, total=False):
    """It needs `area`, `level`."""

    area: Shape
    floor: str | None
    level: float
    during: tuple[float, float] | None
    every: float | None


Door = TypedDict(
    "Door",
    {
        "name": "str",
        "repeat": "tuple[int, int] | None",
        "floor": "str | None",
        "from": "Point",
        "to": "Point",
        "state": "DoorState",
        "on_alarm": "DoorState | None",
        "only_towards": "Point | None",
        "flow_limit": "float | None",
        "height": "float",
        "rating_minutes": "float",
    },
    total=False,
)


class Drill(TypedDict, total=False):
    """It needs `briefing`, `objectives`."""

    briefing: str
    tools: Sequence[Tool]
    cameras: Sequence[Camera]
    order_time: float
    injects: Sequence[Inject]
    objectives: Sequence[Objective]
    decisions: Sequence[Decision]
    mistakes: Sequence[Decision]
    figures: Sequence[Row]
    lesson: str


class Event(TypedDict, total=False):
    """It needs `at`, `do`."""

    at: float
    do: Intervention


class Exit(TypedDict, total=False):
    """It needs `name`, `area`."""

    name: str
    floor: str | None
    area: Shape
    shut: bool


class Fds(TypedDict, total=False):
    """It needs `smv`."""

    smv: str
    origin: Point
    elevation: float
    start: float


class Fire(TypedDict, total=False):
    """It needs `name`, `at`."""

    name: str
    floor: str | None
    at: Point
    start: float
    fuel: str | None
    age: float
    radius: float | None
    height: float


class Floor(TypedDict, total=False):
    """Each field has a default."""

    name: str
    repeat: tuple[int, int] | None
    elevation: float | None
    storey: float
    ceiling: float
    walkable: Shapes
    obstacles: Shapes
    picture: Picture | None
    terrain: Sequence[Layer]
    town: Town | None


class Focus(TypedDict, total=False):
    """It needs `name`, `at`, `area`."""

    name: str
    floor: str | None
    at: Point
    area: Shape


class Fuel(TypedDict, total=False):
    """It needs `growth`, `peak`, `intensity`, `load`, `heat`, `soot`, `co`, `co2`, `ignites`."""

    growth: float
    peak: float
    intensity: float
    load: float
    heat: float
    soot: float
    co: float
    co2: float
    ignites: float
    nitrogen: float


class Furniture(TypedDict, total=False):
    """It needs `kind`, `area`."""

    name: str | None
    repeat: tuple[int, int] | None
    floor: str | None
    kind: FurnitureKind
    area: Shape
    grid: tuple[int, int] | None
    size: tuple[float, float] | None
    height: float | None
    only_towards: Point | None


class GoalStop(TypedDict, total=False):
    """It needs `area`."""

    area: Shape
    floor: str | None
    wait: Distribution
    pleasure: float


class Group(TypedDict, total=False):
    """It needs `name`, `place`."""

    name: str
    repeat: tuple[int, int] | None
    floor: str | None
    place: Placement
    start: float
    goal: Goal
    through: Sequence[str]
    keenness: Distribution | None
    navigation: Navigation
    costs: Mapping[str, float]
    personality: str | Mapping[str, float] | None
    population: str | Mapping[str, float] | None
    speed: Distribution | None
    radius: Distribution | None
    pre_movement: Distribution | None
    assembly: str | None
    sweep: Sequence[Sweep]
    directs_to: str | None
    needs: Need | None
    assists: Team | None
    mood: Mood
    deadline: Distribution | None
    steward: bool
    stranger: bool
    familiar: Sequence[str] | Mapping[str, float]
    party: Party | None
    mingles: bool


class HeldDoor(TypedDict, total=False):
    """Each field has a default."""

    name: str | None
    side: Side
    at: float | None
    width: float
    exit: bool
    state: DoorState
    on_alarm: DoorState | None
    only: Sense | None
    flow_limit: float | None
    height: float
    rating_minutes: float


class HeldWindow(TypedDict, total=False):
    """Each field has a default."""

    name: str | None
    side: Side
    at: float | None
    width: float
    sill: float
    head: float
    open: bool
    escape: bool | None


Inject = TypedDict(
    "Inject",
    {"name": "str | None", "from": "float", "until": "float | None", "one_of": "Sequence[Case]"},
    total=False,
)


class Lane(TypedDict, total=False):
    """It needs `at`."""

    at: Point
    line: Points
    out: Point | None
    shut: bool


class Lift(TypedDict, total=False):
    """It needs `name`, `area`, `serves`."""

    name: str
    floor: str | None
    area: Shape
    serves: Sequence[str]
    capacity: int
    speed: float
    stop_time: float
    transfer_time: float
    on_alarm: OnAlarm


class Mood(TypedDict, total=False):
    """Each field has a default."""

    happiness: float
    stress: float
    anger: float


class Need(TypedDict, total=False):
    """It needs `aid`."""

    aid: Aid
    helpers: int | None
    preparation: Distribution | None


class Objective(TypedDict, total=False):
    """It needs `name`, `claim`."""

    name: str
    claim: str


class Ocean(TypedDict, total=False):
    """Each field has a default."""

    openness: float
    conscientiousness: float
    extraversion: float
    agreeableness: float
    neuroticism: float


class Personality(TypedDict, total=False):
    """Each field has a default."""

    name: str
    like: str | None
    traits: Mapping[str, float] | None
    pen: Mapping[str, float] | None
    ocean: Ocean | None
    colour: tuple[int, int, int] | None
    sight: float | None
    neighbours: int | None
    horizon: float | None
    space: float | None
    speed: float | None
    push: float | None
    trailing: float | None
    choice: Choice | None
    thresholds: Mapping[str, tuple[float, float]]
    reactivity: tuple[float, float, float] | None
    empathy: float | None
    recovery: float | None
    curiosity: float | None
    aggression: tuple[float, float] | None


class Phase(TypedDict, total=False):
    """It needs `name`."""

    name: str
    at: float | None
    delay: Distribution
    wants: Sequence[Want]


class Picture(TypedDict, total=False):
    """It needs `image`, `corner`, `width`."""

    image: Image
    corner: Point
    width: float


Places = TypedDict("Places", {"class": "Class", "at": "Points"}, total=False)


class Population(TypedDict, total=False):
    """It needs `name`, `kinds`."""

    name: str
    kinds: Sequence[Build]


Post = TypedDict(
    "Post",
    {
        "name": "str",
        "floor": "str | None",
        "from": "Point",
        "to": "Point",
        "facing": "Point | None",
    },
    total=False,
)


class Probe(TypedDict, total=False):
    """It needs `name`, `at`."""

    name: str
    repeat: tuple[int, int] | None
    floor: str | None
    at: Point
    height: float


class Recipe(TypedDict, total=False):
    """It needs `blocks`."""

    blocks: tuple[int, int]
    seed: int


class Room(TypedDict, total=False):
    """It needs `name`, `area`."""

    name: str
    repeat: tuple[int, int] | None
    floor: str | None
    area: Shape
    use: Use
    thickness: float
    doors: Sequence[HeldDoor]
    windows: Sequence[HeldWindow]


class Row(TypedDict, total=False):
    """It needs `name`, `figure`."""

    name: str
    figure: str


class SceneFields(TypedDict, total=False):
    """It needs `floors`."""

    version: int
    name: str
    description: str
    seed: int
    time_limit: float
    time_step: float
    flow: Flow
    floors: Sequence[Floor]
    rooms: Sequence[Room]
    walls: Sequence[Wall]
    stairs: Sequence[Stair]
    stairwells: Sequence[Stairwell]
    seating: Sequence[Seating]
    furniture: Sequence[Furniture]
    doors: Sequence[Door]
    barriers: Sequence[Barrier]
    exits: Sequence[Exit]
    windows: Sequence[Window]
    atria: Sequence[Atrium]
    waypoints: Sequence[Waypoint]
    signs: Sequence[Sign]
    vehicles: Sequence[Vehicle]
    discomfort: Sequence[Discomfort]
    behaviours: Sequence[Behaviour]
    personality_set: PersonalitySet
    personalities: Sequence[Personality]
    populations: Sequence[Population]
    groups: Sequence[Group]
    fires: Sequence[Fire]
    services: Sequence[Service]
    foci: Sequence[Focus]
    phases: Sequence[Phase]
    posts: Sequence[Post]
    crush: bool | None
    fuels: Mapping[str, Fuel]
    combustibles: Sequence[Combustible]
    vents: Sequence[Vent]
    sprinklers: Sequence[Sprinklers]
    probes: Sequence[Probe]
    fds: Fds | None
    detectors: Sequence[Detector]
    alarms: Sequence[Alarm]
    refuges: Sequence[Shelter]
    compartments: Sequence[Shelter]
    lifts: Sequence[Lift]
    assembly_points: Sequence[Shelter]
    events: Sequence[Event]
    bookmarks: Sequence[Bookmark]
    controls: Sequence[Control]
    drill: Drill | None
    parameters: Mapping[str, float]
    measures: Sequence[Measure]
    expect: Sequence[Expectation]


Seating = TypedDict(
    "Seating",
    {
        "name": "str",
        "repeat": "tuple[int, int] | None",
        "floor": "str | None",
        "from": "Point",
        "to": "Point",
        "facing": "Point",
        "rows": "int",
        "curve": "float",
        "pitch": "float",
        "rise": "float",
        "seat_width": "float",
        "aisles": "Sequence[float]",
        "aisle_width": "float",
        "entry": "Entry",
        "leads_to": "str | None",
    },
    total=False,
)


class SecondCheck(TypedDict, total=False):
    """It needs `service`, `share`."""

    service: str
    share: float


class Service(TypedDict, total=False):
    """It needs `name`, `time`, `lanes`."""

    name: str
    floor: str | None
    time: Distribution
    lanes: Sequence[Lane]
    line: Points
    spacing: float
    patience: Distribution | None
    turn_back: str | None
    second_check: SecondCheck | None


class Shelter(TypedDict, total=False):
    """It needs `name`, `area`."""

    name: str
    repeat: tuple[int, int] | None
    floor: str | None
    area: Shape


class Sign(TypedDict, total=False):
    """It needs `at`, `to`."""

    repeat: tuple[int, int] | None
    floor: str | None
    at: Point
    to: Point
    to_floor: str | None
    height: float
    lit: bool


class Sprinklers(TypedDict, total=False):
    """It needs `name`."""

    name: str
    repeat: tuple[int, int] | None
    floor: str | None
    area: Shape | None
    spacing: float
    temperature: float
    rti: float
    density: float
    shut: bool


class Stair(TypedDict, total=False):
    """It needs `name`, `lower`, `upper`, `foot`, `head`, `width`."""

    name: str
    repeat: tuple[int, int] | None
    kind: StairKind
    lower: str
    upper: str
    foot: Point
    head: Point
    width: float
    riser: float | None
    tread: float | None


class Stairwell(TypedDict, total=False):
    """It needs `name`, `lower`, `upper`, `foot`, `back`, `width`."""

    name: str
    lower: str
    upper: str
    form: StairForm
    foot: Point
    back: Point
    width: float
    turn: Hand
    well: float


class Street(TypedDict, total=False):
    """It needs `width`, `along`."""

    width: float
    along: Points


class Sweep(TypedDict, total=False):
    """It needs `area`."""

    area: Shape
    floor: str | None


class Tastes(TypedDict, total=False):
    """Each field has a default."""

    building: float
    amenity: float
    natural: float
    office: float
    shop: float
    sport: float


class Team(TypedDict, total=False):
    """Each field has a default."""

    order: Order
    to: Haven
    fetches: Sequence[str]
    firefighters: bool
    evacuation_chairs: bool


class Town(TypedDict, total=False):
    """Each field has a default."""

    generate: Recipe | None
    credit: str
    latitude: float
    longitude: float
    streets: Sequence[Street]
    squares: Shapes
    buildings: Sequence[Building]
    greens: Shapes
    waters: Shapes
    places: Sequence[Places]


class Trip(TypedDict, total=False):
    """It needs `to`, `every`."""

    to: str
    every: float


class Vehicle(TypedDict, total=False):
    """It needs `name`, `path`."""

    name: str
    floor: str | None
    size: tuple[float, float, float]
    path: Sequence[VehicleStop]
    then: VehicleEnding


class VehicleStop(TypedDict, total=False):
    """It needs `time`, `at`."""

    time: float
    at: Point


class Vent(TypedDict, total=False):
    """It needs `name`, `area`."""

    name: str
    repeat: tuple[int, int] | None
    floor: str | None
    area: Shape
    fan: float | None
    shut: bool
    opens_on_alarm: bool


class Wall(TypedDict, total=False):
    """It needs `name`, `along`."""

    name: str
    repeat: tuple[int, int] | None
    floor: str | None
    along: Points
    thickness: float
    doors: Sequence[HeldDoor]
    windows: Sequence[HeldWindow]


class Want(TypedDict, total=False):
    """Each field has a default."""

    group: str | None
    watch: str | None
    trips: Sequence[Trip]
    urge: float
    pleasure: float


class Waypoint(TypedDict, total=False):
    """It needs `name`, `at`."""

    name: str
    floor: str | None
    at: Point
    links: Sequence[str]


Window = TypedDict(
    "Window",
    {
        "name": "str",
        "repeat": "tuple[int, int] | None",
        "floor": "str | None",
        "from": "Point",
        "to": "Point",
        "sill": "float",
        "head": "float",
        "open": "bool",
        "escape": "bool | None",
    },
    total=False,
)
