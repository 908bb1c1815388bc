import itertools
import pickle
import shutil
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import shapely
from shapely import affinity, box

import throng
from throng import Scene, SceneError

TRIANGLE = "POLYGON ((0 0, 30 0, 30 30, 0 0))"


def test_keywords_are_saved_as_readable_ron(room):
    room(
        name="Hall", doors=[{"name": "d", "from_": (15, 0), "to": (15, 10), "state": "Closed"}]
    ).save("a.ron")
    assert Path("a.ron").read_text().splitlines() == [
        "(",
        "    version: 1,",
        "    floors: [(walkable: [Rect((0, 0), (20, 10))])],",
        '    exits: [(name: "east", area: Rect((19, 4), (20, 6)))],',
        '    groups: [(name: "guests", place: Scatter(20, Rect((1, 1), (10, 9))))],',
        '    name: "Hall",',
        '    doors: [(name: "d", from: (15, 0), to: (15, 10), state: Closed)],',
        ")",
    ]


def test_a_saved_scene_has_the_same_results_in_the_command(room, command_results, final_results):
    ring = shapely.Point(10, 5).buffer(12.3456789) - shapely.Point(12, 5).buffer(1 / 3)
    scene = room(
        floors=[{"walkable": ring}],
        groups=[
            {
                "name": 'the "guests"\n\\ é',
                "place": throng.Source(count=20, area=box(1, 1, 4, 9), rate=np.float32(2.1)),
                "personality": {"shy": 1, "neutral": Fraction(1, 3)},
                "mood": {"stress": 0.2},
                "familiar": ("east",),
                "goal": throng.Visit([{"area": throng.Circle((8, 5), 2), "wait": "Fixed(2)"}]),
            }
        ],
        events=[{"at": 3, "do": throng.Stir("Angry", 0.5)}, {"at": 4, "do": throng.SilenceAlarm}],
        parameters={"walking.time_gap": 0.7},
    )
    scene.save("a.ron")
    assert scene.groups == ['the "guests"\n\\ é']
    assert final_results(scene) == command_results("a.ron")


@pytest.mark.parametrize(
    "walkable",
    [
        box(0, 0, 9, 9) - box(3, 3, 4, 4),
        shapely.MultiPolygon([box(0, 0, 4, 4), box(6, 0, 9, 4) - box(7, 1, 8, 2)]),
        shapely.GeometryCollection([box(0, 0, 4, 4), box(6, 0, 9, 4)]),
        shapely.Polygon([(0, 0, 1), (4, 0, 2), (2, 3, 3)]),
        affinity.rotate(box(0, 0, 4, 2), 30),
        box(500_000.125, 6_000_000.5, 500_010, 6_000_010),
    ],
)
def test_shapely_areas_keep_their_shape(walkable):
    for given in walkable, [walkable], np.array([walkable]):
        found = Scene(floors=[{"walkable": given}]).walkable_area()
        assert found.symmetric_difference(walkable).area < 1e-3


@pytest.mark.parametrize(
    "points",
    [
        [(1, 2), [3, 4]],
        np.array([[1, 2], [3, 4]], dtype=np.int16),
        np.array([[1, 2], [3, 4]], dtype=np.float32),
        shapely.MultiPoint([(1, 2), (3, 4)]),
        shapely.LineString([(1, 2, 9), (3, 4, 9)]),
        shapely.points([(1, 2), (3, 4)]),
        pd.DataFrame({"x": [1, 3], "y": [2.0, 4.0]}),
        pd.DataFrame({"id": [7, 8], "y": [2, 4], "floor": "ground", "x": [1, 3]}),
        pd.DataFrame({"east": [1, 3], "north": [2, 4]}),
        [pd.Series({"y": 2, "x": 1}), pd.Series({"Y": 4, "X": 3, "name": "b"})],
        ((np.int64(1), np.array(2.0)), (3, 4)),
    ],
)
def test_points_come_in_many_forms(room, points):
    scene = room(groups=[{"name": "two", "place": throng.At(points)}])
    assert "At([(1, 2), (3, 4)])" in scene.to_ron()


def test_a_data_frame_is_a_list_of_things_and_a_series_a_map(room):
    exits = pd.DataFrame({"name": ["a", "b"], "area": [box(0, 4, 1, 6), box(19, 4, 20, 6)]})
    shares = pd.Series({"shy": 1, "tense": 2})
    group = {"name": "g", "place": throng.At(shapely.Point(5, 5)), "personality": shares}
    scene = room(exits=exits, groups=[group])
    assert scene.exits["b"].equals(box(19, 4, 20, 6))
    assert '{"shy": 1, "tense": 2}' in scene.to_ron()


@pytest.mark.parametrize("blank", [None, np.nan, pd.NA])
def test_a_blank_cell_is_a_field_that_is_not_given(room, blank):
    first = {"name": "a", "place": throng.At([(1, 1)]), "start": 2, "goal": "Stay"}
    second = {"name": "b", "place": throng.At([(2, 2)])}
    table = pd.DataFrame([first, second | {"start": blank, "goal": blank}])
    right = room(groups=[first, second]).to_ron()
    assert room(groups=table).to_ron() == right
    assert room(groups=[row for _, row in table.iterrows()]).to_ron() == right


def test_none_is_the_default_unless_the_field_takes_none(room):
    exit = {"name": "east", "area": box(19, 4, 20, 6)}
    assert room(time_limit=None, doors=None).to_ron() == room().to_ron()
    assert Scene(base=room(time_limit=9), time_limit=None).time_limit == 9
    assert "floor: None" in room(exits=[exit | {"floor": None}]).to_ron()


@pytest.mark.parametrize(
    "shape", [Path("plan.wkt"), throng.Rect((0, 0), (9, 9)), throng.Circle((0, 0), 5)]
)
def test_one_shape_stands_for_a_list_of_one(shape):
    Path("plan.wkt").write_text(TRIANGLE)
    right = Scene(floors=[{"walkable": [shape]}]).to_ron()
    assert Scene(floors=[{"walkable": shape}]).to_ron() == right
    other = Scene(floors=[{"walkable": box(0, 0, 1, 1)}])
    assert other.replace(set={"floors.0.walkable": shape}).to_ron() == right


def with_a_door(area, **door):
    return Scene(floors=[{"name": "f"}], rooms=[{"name": "r", "area": area, "doors": [door]}])


@pytest.mark.parametrize("turn", [1, -1])
@pytest.mark.parametrize("first", range(4))
def test_a_rooms_walls_are_numbered_by_its_corners(first, turn):
    corners = np.roll([(0, 0), (8, 0), (8, 4), (0, 4)], first, axis=0)[::turn]
    door = {"side": throng.Leg(2), "at": 1, "exit": True}
    right = with_a_door(throng.Polygon(corners), **door).exits["r door"]
    assert right.distance(shapely.LineString(corners[1:3])) < 1.5
    polygon = shapely.Polygon(corners)
    changed = with_a_door(throng.Rect((0, 0), (5, 5)), **door).replace(
        set={"rooms.r.area": polygon}
    )
    for scene in with_a_door(polygon, **door), changed:
        assert scene.exits["r door"].equals(right)


def test_a_door_with_no_side_in_a_box_warns_of_where_it_is():
    with pytest.warns(throng.SceneWarning, match=r"rooms\.r\.doors: .* is the east") as caught:
        scene = with_a_door(box(0, 0, 8, 4), exit=True)
    assert caught[0].filename == __file__
    assert scene.exits["r door"].centroid.x > 8
    scene = with_a_door(box(0, 0, 8, 4), side="South", exit=True)
    assert scene.replace(set={"rooms.r.doors.0.side": "West"}).exits["r door"].centroid.x < 0


def test_the_messages_are_those_of_a_file(room, command):
    Path("a.ron").write_text(
        """(version: 1, floors: [(walkable: [Rect((0, 0), (20, 10))])],
        exits: [(name: "east", aera: Rect((19, 4), (20, 6)))],
        groups: [(name: "all", place: Scatter(900, Rect((0, 0), (2, 2))), goal: Exit("eats"))])"""
    )
    with pytest.raises(SceneError) as from_file:
        Scene.load("a.ron")
    with pytest.raises(SceneError) as from_keywords:
        room(
            exits=[{"name": "east", "aera": box(19, 4, 20, 6)}],
            groups=[
                {
                    "name": "all",
                    "place": throng.Scatter(900, box(0, 0, 2, 2)),
                    "goal": throng.Exit("eats"),
                }
            ],
        )
    placed = str(from_file.value).splitlines()
    assert placed[0] == "a.ron:2:32: exits.east: unknown field `aera`; did you mean `area`?"
    assert str(from_keywords.value).splitlines() == [line.split(": ", 1)[1] for line in placed]
    assert len(placed) == 3
    assert "unknown field `aera`" in command("check", "a.ron").stderr


def holds_itself():
    floors = []
    floors.append({"walkable": floors})
    return floors


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


def placed(place):
    return {"groups": [{"name": "g", "place": place}]}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"flors": []}, "unknown field `flors`; did you mean `floors`?"),
        ({"flow": "Spfe"}, "flow: unknown keyword `Spfe`; did you mean `Sfpe`?"),
        ({"flow": "Sfpe, seed: 4"}, "flow: expected one of `Measured`, `Sfpe`"),
        ({"time_limit": float("nan")}, "time_limit: expected a finite number, found `NaN`"),
        ({"time_limit": np.inf}, "time_limit: expected a finite number"),
        ({"time_limit": "60"}, "time_limit: expected a finite number, found the text"),
        ({"time_limit": True}, "time_limit: expected a finite number, found `true`"),
        ({"time_limit": np.timedelta64(1, "m")}, "time_limit: a scene cannot hold"),
        ({"time_limit": Fraction(10**400)}, "time_limit: this number is too large"),
        ({"seed": 10**5000}, "seed: this whole number is too large"),
        ({"seed": -1}, "`-1`, expected a whole number from 0 to"),
        (placed(throng.Scatter(-3, box(1, 1, 2, 2))), "a whole number from 0 to 4294967295"),
        (placed(box(1, 1, 2, 2)), "groups.g.place: expected a placement, found a shape; use"),
        (placed(throng.Circle((1, 1), 1)), "use `throng.Scatter(count, shape)`"),
        (placed(shapely.Point(1, 1)), "use `throng.At(points)`"),
        (placed("Scatter"), "groups.g.place: `Scatter` needs values; use `throng.Scatter(…)`"),
        (placed(None), "groups.g: the field `place` is missing"),
        ({"groups": [{"name": "g", "speed": 1.2}]}, "use `throng.Fixed(1.2)`"),
        ({"flors": None}, "unknown field `flors`"),
        ({"seed": 1.5}, "seed: expected a whole number"),
        ({"name": b"hall"}, "name: a scene cannot hold a value of type `bytes`"),
        ({"name": "\ud800"}, "name: '\\ud800' is not valid Unicode"),
        ({"floors": holds_itself()}, "floors.0.walkable: this list holds itself"),
        ({"floors": nested(100_000)}, "values are nested more than 32 deep"),
        ({"floors": itertools.repeat(None)}, "more than 2000000 values"),
        ({"floors": [{1: 2}]}, "floors.0: expected a string as a key, found `int`"),
        ({"floors": [{"a b": 2}]}, "floors.0: unknown field `a b`"),
        ({"floors": {"walkable": []}}, "floors: expected a list"),
        ({"floors": [{"walkable": {box(0, 0, 1, 1)}}]}, "floors.0.walkable: a set has no order"),
        ({"floors": [{"walkable": [shapely.Polygon()]}]}, "floors.0.walkable.0: this holds no"),
        (
            {"floors": [{"walkable": [shapely.Polygon([(0, 0), (4, 4), (4, 0), (0, 4)])]}]},
            "the outline crosses itself at (2, 2)",
        ),
        (
            placed(throng.Scatter(5, shapely.LineString([(1, 1), (2, 2)]))),
            "groups.g.place: a LineString has no area; use `throng.Wall",
        ),
        (placed(throng.At(box(1, 1, 2, 2))), "expected a LineString or a MultiPoint"),
        (placed(throng.At([shapely.Point()])), "groups.g.place.0: this Point is empty"),
        (placed(throng.At(np.array([[1, np.nan]]))), "expected a finite number"),
        (placed(throng.At(np.zeros((2, 3)))), "expected a point `(x, y)`"),
        (placed(throng.Lock("east")), "groups.g.place: unknown keyword `Lock`"),
        (placed(throng.Scatter), "groups.g.place: expected 2 values"),
        (placed(object()), "groups.g.place: a scene cannot hold a value of type `object`"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_bad_value_is_refused_with_its_place(room, fields, message):
    with pytest.raises(SceneError) as refused:
        room(**fields)
    assert message in str(refused.value)


def test_a_keyword_suggests_the_field_that_was_meant():
    with pytest.raises(TypeError, match="Source: unknown field `rat`; did you mean `rate`"):
        throng.Source(count=4, area=box(0, 0, 1, 1), rat=1)
    with pytest.raises(TypeError, match="required positional argument: 'area'"):
        throng.Scatter(4)
    assert repr(throng.Seats(in_="stalls", count=None)) == "Seats(in_='stalls')"


def test_a_doubtful_scene_warns_at_the_callers_line(room):
    with pytest.warns(throng.SceneWarning, match="has no part in smoke") as caught:
        scene = Scene.load("hall", set={"parameters.smoke.mixing": 1})
    assert caught[0].filename == __file__
    assert scene.warnings == [str(caught[0].message)]


def test_seed_variant_and_set_are_the_commands(command_results, final_results):
    changes = {
        "groups.guests.speed": throng.Fixed(1.1),
        "groups.guests.place.0": np.int64(12),
        "groups.guests.place.1": box(2, 2, 8, 8),
        "groups.host.place.0": (17, 7),
        "groups.guests.personality": "tense",
        "groups.*.radius": "Fixed(0.21)",
        "parameters.walking.time_gap": 0.8,
        "flow": "Sfpe",
    }
    flags = [
        "groups.guests.speed=Fixed(1.1)",
        "groups.guests.place=Scatter(12, Rect((2, 2), (8, 8)))",
        "groups.host.place=At([(17, 7)])",
        "groups.guests.personality=tense",
        "groups.*.radius=Fixed(0.21)",
        "parameters.walking.time_gap=0.8",
        "flow=Sfpe",
    ]
    right = command_results("hall", "--seed", 3, *(f"--set={flag}" for flag in flags))
    assert final_results(Scene.load("hall", seed=3, set=changes)) == right
    assert final_results(Scene.load("hall").replace(seed=3, set=flags)) == right


def test_variants_are_kept_until_one_is_chosen(room):
    scene = room(variants=[{"name": "few", "time_limit": 9, "set": {"groups.guests.place.0": 3}}])
    scene.save("a.ron")
    for few in scene.replace(variant="few"), Scene.load("a.ron", variant="few"):
        assert (few.time_limit, throng.Simulation(few).count(), few.variants) == (9, 3, [])
    assert Scene(base=scene).variants == Scene(base="a.ron").variants == []
    with pytest.raises(SceneError, match=r"^the scene has no variant `fev`; did you mean `few`"):
        scene.replace(variant="fev")


@pytest.mark.parametrize("base", ["hall", Path("base.ron"), Scene.load("hall")])
def test_fields_are_laid_over_a_base(base):
    Scene.load("hall").save("base.ron")
    scene = Scene(base=base, groups=[{"name": "guests", "place": throng.At([(1, 1)])}])
    assert (scene.groups, throng.Simulation(scene).count()) == (["guests", "host"], 2)
    assert "base" not in scene.to_ron()


def test_side_files_go_with_a_scene(tmp_path, monkeypatch, command_results, final_results):
    for folder in "first", "second":
        Path(folder).mkdir()
    Path("first/plan.wkt").write_text(TRIANGLE)
    monkeypatch.chdir("first")
    Scene(
        floors=[
            {
                "walkable": [Path("plan.wkt")],
                "picture": {"image": Path("plan.png"), "corner": (0, 0), "width": 30},
            }
        ],
        exits=[{"name": "out", "area": box(28, 0, 30, 2)}],
        groups=[{"name": "g", "place": throng.At([(20, 5)])}],
    ).save("a.ron")
    Path("b.ron").write_text('(base: "a.ron", floors: [(walkable: [File("plan.wkt")])])')
    pictured, scene = Scene.load("a.ron"), Scene.load("b.ron")
    monkeypatch.chdir(tmp_path)
    shutil.rmtree("first")
    scene.save("second/b.ron")
    pictured.save("second/a.ron")
    assert final_results(scene) == command_results("second/b.ron")
    assert str(tmp_path / "first" / "plan.png") in Path("second/a.ron").read_text()


def test_every_shipped_scene_is_saved_as_it_runs():
    names = throng.shipped_scenes()
    assert {"hall", "verification/rimea-01"} <= set(names)
    for name in names:
        scene = Scene.load(name)
        again = pickle.loads(pickle.dumps(scene))
        assert again.to_ron() == scene.to_ron(), name
        assert throng.Simulation(again).state_hash == throng.Simulation(scene).state_hash, name


def test_what_cannot_be_read_or_written_says_why(room):
    with pytest.raises(SceneError, match="no file or shipped scene `hal`; did you mean `hall`"):
        Scene.load("hal")
    with pytest.raises(SceneError, match=r"^scene:1:"):
        Scene.from_ron("(" * 100_000)
    with pytest.raises(TypeError, match="path must be a string or a path, not int"):
        Scene.load(3)
    with pytest.raises(ValueError, match="seed must be from 0 to"):
        Scene.load("hall", seed=-1)
    with pytest.raises(throng.FileError, match="its folder does not exist"):
        room().save("nowhere/a.ron")
    with pytest.raises(SceneError, match=r"plan\.DXF is a plan.*`Scene.import_file`"):
        Scene.load("plan.DXF")
    with pytest.raises(SceneError, match=r"run\.sqlite is a recording, not a scene"):
        Scene.load("run.sqlite")
    with pytest.raises(SceneError, match=r"groups.guests.speed: .*`throng.Fixed\(1.2\)`"):
        Scene.load("hall", set={"groups.guests.speed": 1.2})


def test_a_scene_is_not_saved_over_another_kind_of_file(room):
    Path("run.sqlite").write_text("a recording")
    with pytest.raises(ValueError, match=r"run\.sqlite must end in \.ron"):
        room().save("run.sqlite")
    assert Path("run.sqlite").read_text() == "a recording"


@pytest.mark.filterwarnings("ignore::throng.SceneWarning")
def test_an_import_is_the_commands(root, command, command_results, final_results):
    drawing = root / "tests/fixtures/office.dxf"
    scene = Scene.import_file(drawing, people=3, gap=0.2)
    said = command("import", drawing, "-o", "a.ron", "--people", 3, "--gap", 0.2)
    assert scene.to_ron() == Path("a.ron").read_text(encoding="utf-8")
    assert scene.import_report.splitlines()[0] in said.stdout
    for copy in scene.replace(seed=2), pickle.loads(pickle.dumps(scene)):
        assert copy.import_report == scene.import_report
    results = final_results(scene)
    assert results == command_results("a.ron")
    assert results["out"] > 0


@pytest.mark.parametrize(
    ("flags", "error", "message"),
    [
        ({"units": "yd"}, ValueError, "units: `yd` is unknown"),
        ({"gap": 5}, ValueError, "gap: expected a number from 0 to 2"),
        ({"layers": {"A": "wals"}}, ValueError, "did you mean `walls`"),
        ({"box": (1, 2, 3)}, ValueError, "WEST,SOUTH,EAST,NORTH"),
        ({"box": 1}, TypeError, r"box must be \(west, south"),
        ({"plans": 2}, TypeError, "plans must be a list of plans' numbers"),
        ({}, throng.FileError, "cannot read plan.dxf"),
    ],
)
def test_a_bad_import_is_refused(flags, error, message):
    with pytest.raises(error, match=message):
        Scene.import_file("plan.dxf", **flags)
